//! A search for fairer rules with the training that it needs.

use std::path::{Path, PathBuf};

use evenboard_env::{Catalogue, Game};
use evenboard_eval::fix::{Fixer, stored_design};
use evenboard_eval::report::FixReport;
use evenboard_eval::study::Design;
use evenboard_support::refresh::stand_in_notes;
use evenboard_support::toml_file::TomlFile;

use super::folders::numbered_folder;
use super::recipe::read_recipe;
use super::study_host::with_host;
use super::{Frontend, StudyRequest};
use crate::config::InputBots;
use crate::{Config, TrainError};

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
    /// The request is a study's, and varies nothing. Its source may be the folder of an earlier search.
    pub fn open(request: &StudyRequest, catalogue: &'a Catalogue<G>) -> Result<Self, TrainError> {
        let (mut design, folder) = design_of(request, catalogue)?;
        if !design.settings.vary.is_empty() {
            return Err(TrainError::setting(
                "study.vary",
                "`fix` finds the changes to try by itself; remove it",
            ));
        }
        let config = read_recipe(&design.recipe, catalogue)?;
        let inputs = InputBots::read(&config);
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
            request.resume,
        )?;
        inputs.copy_to(&folder)?;
        Ok(Self { fixer, design, recipe: recipe.with_copies_in(&folder), folder, catalogue })
    }

    /// Searches, and writes the reports.
    pub fn run(&self, frontend: &dyn Frontend) -> Result<FixReport, TrainError> {
        let fix =
            with_host(&self.folder, &self.recipe, self.catalogue, frontend, |host| self.fixer.run(host))?;
        let report = FixReport::new(fix);
        report.write(&self.folder, &self.catalogue.parse(&self.design.variant)?, self.catalogue.builder())?;
        stand_in_notes(&self.folder).iter().for_each(|note| frontend.note(note));
        Ok(report)
    }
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
        let no_search =
            || TrainError::refused(format!("{} is a folder that holds no search for a fix", request.source));
        let design = adjusted(stored_design(source)?.ok_or_else(no_search)?)?;
        return Ok((design, request.out.clone().unwrap_or_else(|| source.to_owned())));
    }
    let file = catalogue
        .names_file(&request.source)
        .then(|| TomlFile::read(Path::new(&request.source)))
        .transpose()?;
    let max_minutes = request.max_minutes.or(Some(Fixer::<G>::DEFAULT_MINUTES));
    let design = StudyRequest { max_minutes, ..request.clone() }.fresh(file, catalogue)?;
    let stored_in =
        |folder: &Path| stored_design(folder).ok().flatten().filter(|old| old.variant == design.variant);
    let prefix = format!("fix-{}-", design.variant.split([':', '@']).next().unwrap_or_default());
    let wanted = format!("search for a fix of {}", design.variant);
    let default_folder =
        || numbered_folder(&prefix, request.resume, &wanted, |folder| stored_in(folder).is_some());
    let folder = request.out.clone().map_or_else(default_folder, Ok)?;
    match stored_in(&folder).filter(|_| request.resume) {
        Some(stored) => Ok((adjusted(stored)?, folder)),
        None => Ok((design, folder)),
    }
}
