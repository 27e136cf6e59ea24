//! From a config, a stored study and a request to one design.

use std::path::{Path, PathBuf};

use evenboard_env::{Catalogue, Game};
use evenboard_eval::study::{Design, Settings, holds_work};
use evenboard_support::toml_file::TomlFile;

use super::folders::numbered_folder;
use super::recipe::{check_recipe, read_recipe};
use super::{ConfigChanges, Frontend};
use crate::config::{Inputs, Purpose};
use crate::{Config, TrainError};

/// The arguments of `evenboard study`.
#[derive(Clone, Debug, Default)]
pub struct StudyRequest {
    /// A config's path, a variant, or a study's folder.
    pub source: String,
    pub out: Option<PathBuf>,
    pub changes: ConfigChanges,
    /// Bots, ONNX files or runs' folders to judge, in place of trained bots.
    pub agents: Vec<PathBuf>,
    /// The variant that each of those is for. If there are none, their files tell.
    pub agent_variants: Vec<String>,
    pub vary: Vec<String>,
    pub grid: bool,
    pub screen: bool,
    pub exploit: bool,
    pub half_width: Option<f64>,
    pub max_minutes: Option<f64>,
    pub seeds: Option<u32>,
    pub margin: Option<f64>,
    pub opening: Option<u32>,
    pub no_solve: bool,
    pub resume: bool,
    /// Open the study whether or not it is there yet.
    pub plan: bool,
}

impl StudyRequest {
    /// The design, the folder that it belongs in, and the bots that it needs copies of there.
    pub(super) fn design<G: Game>(
        &self,
        catalogue: &Catalogue<G>,
        frontend: &dyn Frontend,
    ) -> Result<(Design, PathBuf, Inputs), TrainError> {
        let (mut design, folder) = self.design_as_asked(catalogue, frontend)?;
        let config = read_recipe(&design.recipe, catalogue)?;
        let inputs = Inputs::read(&config);
        design.recipe = inputs.naming_copies(&config).to_toml();
        // A study tells its cells by the recipe's text, which another release may write with more keys.
        if let Some(stored) = Design::stored_in(&folder)?
            && (self.resume || self.plan)
            && read_recipe(&stored.recipe, catalogue)?.is_same_but_for_bot_files(&config)
        {
            design.recipe = stored.recipe;
            design.brought = stored.brought;
        }
        Ok((design, folder, inputs))
    }

    /// The study's folder, if that is the source.
    pub(super) fn source_folder<G: Game>(&self, catalogue: &Catalogue<G>) -> Option<&Path> {
        Some(Path::new(&self.source)).filter(|path| catalogue.names_file(&self.source) && path.is_dir())
    }

    fn design_as_asked<G: Game>(
        &self,
        catalogue: &Catalogue<G>,
        frontend: &dyn Frontend,
    ) -> Result<(Design, PathBuf), TrainError> {
        let source = Path::new(&self.source);
        let is_path = catalogue.names_file(&self.source);
        if self.source_folder(catalogue).is_some() {
            let no_study = || TrainError::refused(format!("{} is a folder that holds no study", self.source));
            let stored = Design::stored_in(source)?.ok_or_else(no_study)?;
            let config = read_recipe(&stored.recipe, catalogue)?;
            let mut design = self.adjusted(config, stored.settings, catalogue)?;
            // A recipe of the first release has every option, given or not.
            design.pinned = stored.pinned;
            return Ok((design, self.out.clone().unwrap_or_else(|| source.to_owned())));
        }
        let file = is_path.then(|| TomlFile::read(source)).transpose()?;
        let design = self.fresh(file.clone(), None, catalogue)?;

        let folder = self.out.clone().map_or_else(|| self.default_folder(&design), Ok)?;
        let stored = if self.resume || self.plan { Design::stored_in(&folder)? } else { None };
        let stored = stored.filter(|stored| stored.variant == design.variant);
        let Some(Design { recipe, mut settings, .. }) = stored else { return Ok((design, folder)) };
        // What is not said again comes from the study itself, not from today's defaults.
        let mut config =
            read_recipe(&recipe, catalogue)?.with_variant(read_recipe(&design.recipe, catalogue)?.variant());
        if let Some(mut file) = file {
            let own = config.clone();
            let seeds = settings.method.seeds;
            settings.take_from(&mut file)?;
            config.overlay(&file)?;
            if config.budget() != own.budget() && self.changes.budget.is_none() {
                frontend.note(&format!("the study keeps its own budget, not that of {}", self.source));
            }
            config.keep_budget_of(&own);
            config.settings.seed = own.seed();
            settings.method.seeds = settings.method.seeds.max(seeds);
        }
        Ok((self.adjusted(config, settings, catalogue)?, folder))
    }

    /// The design from the defaults that suit the game, with another default for its limit of time if that is given.
    pub(super) fn fresh<G: Game>(
        &self,
        file: Option<TomlFile>,
        max_minutes: Option<f64>,
        catalogue: &Catalogue<G>,
    ) -> Result<Design, TrainError> {
        let game = self.changes.game(&self.source, file.as_ref(), catalogue)?;
        let mut settings = Settings::for_game(&game);
        settings.method.max_minutes = max_minutes.unwrap_or(settings.method.max_minutes);
        let mut config = Config::defaults(&game, Purpose::Study, catalogue)?;
        let usual_budget = config.budget();
        if let Some(mut rest) = file.clone() {
            settings.clone().take_from(&mut rest)?;
            config.overlay(&rest)?;
        }
        let mut asked = config.clone();
        self.changes.apply(&mut asked, Some(&mut settings.clone()))?;
        // This comes before the keys that were given, so that one of them can still switch it on.
        settings.method.train_further = asked.budget() == usual_budget && self.changes.budget.is_none();
        if let Some(mut file) = file {
            settings.take_from(&mut file)?;
        }
        self.adjusted(config, settings, catalogue)
    }

    pub(super) fn adjusted<G: Game>(
        &self,
        mut config: Config,
        mut settings: Settings,
        catalogue: &Catalogue<G>,
    ) -> Result<Design, TrainError> {
        self.changes.apply(&mut config, Some(&mut settings))?;
        let flags = [
            ("seeds", self.seeds.map(f64::from)),
            ("margin", self.margin),
            ("opening", self.opening.map(f64::from)),
            ("half-width", self.half_width),
            ("max-minutes", self.max_minutes),
        ];
        for (key, value) in flags.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            settings
                .set(key, &value.to_string())
                .map_err(|error| TrainError::refused(format!("--{key}: {error}")))?;
        }
        if !self.vary.is_empty() {
            settings.vary.clone_from(&self.vary);
        }
        settings.grid |= self.grid;
        settings.screen |= self.screen;
        settings.exploit |= self.exploit;
        if self.screen && settings.vary.is_empty() {
            settings.vary.push("all".to_owned());
        }
        settings.method.solve &= !self.no_solve;
        check_recipe(&config)?;
        let game = catalogue.build(config.variant().clone())?;
        Ok(Design::new(
            game.variant(),
            config.seed(),
            settings,
            config.with_variant(game.variant()).to_toml(),
        ))
    }

    fn default_folder(&self, design: &Design) -> Result<PathBuf, TrainError> {
        let game = design.variant.split([':', '@']).next().unwrap_or_default();
        let is_ours = |folder: &Path| {
            Design::stored_in(folder).ok().flatten().is_some_and(|old| old.variant == design.variant)
        };
        let prefix = format!("study-{game}-");
        let wanted = format!("study of {}", design.variant);
        // A later plan does not hide a study that has done work.
        numbered_folder(&prefix, self.resume, &wanted, |folder| is_ours(folder) && holds_work(folder))
            .or_else(|_| numbered_folder(&prefix, self.resume, &wanted, is_ours))
    }
}
