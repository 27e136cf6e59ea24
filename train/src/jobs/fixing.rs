//! A search for fairer rules with the training that it needs.

use std::path::{Path, PathBuf};

use evenboard_env::{Catalogue, Game};
use evenboard_eval::fix::{Fixer, stored_design};
use evenboard_eval::report::FixReport;
use evenboard_eval::study::{Design, Method, PlannedUnit};
use evenboard_support::refresh::stand_in_notes;
use evenboard_support::toml_file::TomlFile;

use super::folders::numbered_folder;
use super::recipe::read_recipe;
use super::study_host::with_host;
use super::{Frontend, StudyRequest};
use crate::config::Inputs;
use crate::{Config, TrainError};

const FOLDER_IN_STUDY: &str = "fix";

/// A search that is open.
pub struct FixJob<'a, G: Game> {
    pub fixer: Fixer<G>,
    pub design: Design,
    pub folder: PathBuf,
    /// How each bot is trained.
    pub recipe: Config,
    catalogue: &'a Catalogue<G>,
}

impl<'a, G: Game> FixJob<'a, G> {
    /// The request is a study's, and varies nothing. Its source may be the folder of an earlier search, or of a study.
    pub fn open(request: &StudyRequest, catalogue: &'a Catalogue<G>) -> Result<Self, TrainError> {
        let (mut design, folder) = design_of(request, catalogue)?;
        if !design.settings.vary.is_empty() {
            return Err(TrainError::setting(
                "study.vary",
                "`fix` finds the changes to try by itself; remove it",
            ));
        }
        let config = read_recipe(&design.recipe, catalogue)?;
        let inputs = Inputs::read(&config);
        design.recipe = inputs.naming_copies(&config).to_toml();
        // Cells are told by the recipe's text, which another release may write with more keys.
        if let Some(stored) = stored_design(&folder)?
            && read_recipe(&stored.recipe, catalogue)?.is_same_but_for_bot_files(&config)
        {
            design.recipe = stored.recipe;
        }
        let recipe = read_recipe(&design.recipe, catalogue)?;
        let fixer = Fixer::open(
            &folder,
            design.clone(),
            recipe.variant().spec(),
            catalogue.builder(),
            request.resume || request.plan,
        )?;
        inputs.copy_to(&folder)?;
        Ok(Self { fixer, design, recipe: recipe.with_copies_in(&folder), folder, catalogue })
    }

    /// The units of work that other machines can do now.
    pub fn pending(&self, frontend: &dyn Frontend) -> Result<Vec<PlannedUnit>, TrainError> {
        Ok(with_host(&self.folder, &self.recipe, self.catalogue, frontend, |host| self.fixer.pending(host))?)
    }

    /// Searches, and writes the reports.
    pub fn run(&self, frontend: &dyn Frontend) -> Result<FixReport, TrainError> {
        let fix =
            with_host(&self.folder, &self.recipe, self.catalogue, frontend, |host| self.fixer.run(host))?;
        let base = self.catalogue.parse(&self.design.variant)?;
        let report = FixReport::new(fix, &base);
        report.write(&self.folder, &base, self.catalogue.builder(), self.design.settings.margin)?;
        stand_in_notes(&self.folder).iter().for_each(|note| frontend.note(note));
        Ok(report.with_paths_from(&self.folder))
    }
}

/// A study's game, recipe and margin, with the time of a search and none of the study's own variants.
fn of_study<G: Game>(mut design: Design) -> Design {
    design.settings.vary.clear();
    // Agents that were brought have set the method, and a search trains bots of its own.
    if !design.brought.is_empty() {
        let Method { decide, seeds, .. } = Method::default();
        design.settings.method = Method { decide, seeds, ..design.settings.method };
    }
    design.settings.method.max_minutes = Fixer::<G>::DEFAULT_MINUTES;
    design
}

fn design_of<G: Game>(
    request: &StudyRequest,
    catalogue: &Catalogue<G>,
) -> Result<(Design, PathBuf), TrainError> {
    // What is not said again comes from the search itself, not from today's defaults.
    let adjusted = |stored: Design| {
        let mut design =
            request.adjusted(read_recipe(&stored.recipe, catalogue)?, stored.settings, catalogue)?;
        design.pinned = stored.pinned;
        Ok::<_, TrainError>(design)
    };
    if let Some(source) = request.source_folder(catalogue) {
        if let Some(stored) = stored_design(source)? {
            return Ok((adjusted(stored)?, request.out.clone().unwrap_or_else(|| source.to_owned())));
        }
        let no_search = || {
            TrainError::refused(format!(
                "{} is a folder that holds no search for a fix, and no study",
                request.source
            ))
        };
        let study = Design::stored_in(source)?.ok_or_else(no_search)?;
        let folder = request.out.clone().unwrap_or_else(|| source.join(FOLDER_IN_STUDY));
        let stored = stored_design(&folder)?.filter(|_| request.resume || request.plan);
        return Ok((adjusted(stored.unwrap_or_else(|| of_study::<G>(study)))?, folder));
    }
    let file = catalogue
        .names_file(&request.source)
        .then(|| TomlFile::read(Path::new(&request.source)))
        .transpose()?;
    let design = request.fresh(file, Some(Fixer::<G>::DEFAULT_MINUTES), catalogue)?;
    let stored_in =
        |folder: &Path| stored_design(folder).ok().flatten().filter(|old| old.variant == design.variant);
    let prefix = format!("fix-{}-", design.variant.split([':', '@']).next().unwrap_or_default());
    let wanted = format!("search for a fix of {}", design.variant);
    let default_folder =
        || numbered_folder(&prefix, request.resume, &wanted, |folder| stored_in(folder).is_some());
    let folder = request.out.clone().map_or_else(default_folder, Ok)?;
    match stored_in(&folder).filter(|_| request.resume || request.plan) {
        Some(stored) => Ok((adjusted(stored)?, folder)),
        None => Ok((design, folder)),
    }
}
