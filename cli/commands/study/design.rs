//! From a config, a stored study and the flags to one design.

use std::path::{Path, PathBuf};

use evenboard_env::plumbing::{TomlFile, normalise};
use evenboard_env::{AnyGame, Game};
use evenboard_eval::study::{Design, Settings};
use evenboard_train::{Budget, Config};

use super::Args;
use super::trainer::{check_independent, read_recipe};
use crate::failure::{Failure, Result};
use crate::folders::numbered_folder;
use crate::output::log;

impl Args {
    /// The design, and the folder that it belongs in.
    pub(super) fn design(&self) -> Result<(Design, PathBuf)> {
        let (mut design, folder) = self.design_as_asked()?;
        // A study tells its cells by the recipe's text, which another release may write with more keys.
        if let Some(stored) = Design::stored_in(&folder)?
            && read_recipe(&stored.recipe)? == read_recipe(&design.recipe)?
        {
            design.recipe = stored.recipe;
        }
        Ok((design, folder))
    }

    fn design_as_asked(&self) -> Result<(Design, PathBuf)> {
        let (source, is_file) = (Path::new(&self.source), AnyGame::names_file(&self.source));
        if is_file && source.is_dir() {
            let refuse = |reason| Failure::BadInput(format!("{} {reason}", self.source));
            let stored =
                Design::stored_in(source)?.ok_or_else(|| refuse("is a folder that holds no study"))?;
            let design = self.adjusted(read_recipe(&stored.recipe)?, stored.settings)?;
            return Ok((design, self.out.clone().unwrap_or_else(|| source.to_owned())));
        }
        let mut file = is_file.then(|| TomlFile::read(source)).transpose()?;
        let mut settings = Settings::default();
        let table = file.as_ref().cloned();
        file.as_mut().map(|file| settings.take_from(file)).transpose()?;
        let config = file.as_ref().map_or_else(|| Config::load(&self.source), Config::from_file)?;
        let design = self.adjusted(config, settings)?;

        let folder = self.out.clone().map_or_else(|| self.default_folder(&design), Ok)?;
        let stored = if self.resume || self.plan { Design::stored_in(&folder)? } else { None };
        let Some(Design { recipe, mut settings, .. }) = stored else { return Ok((design, folder)) };
        // What is not said again comes from the study itself, not from today's defaults.
        let mut config = read_recipe(&recipe)?.with_variant(AnyGame::parse(&design.variant)?.variant());
        if let Some(mut file) = table {
            let (budget, seed, had) = (config.budget(), config.seed(), settings.clone());
            settings.take_from(&mut file)?;
            config.overlay(&file)?;
            if config.budget() != budget && self.games.is_none() && self.minutes.is_none() {
                log(format_args!("note: the study keeps its own budget, not that of {}", self.source));
            }
            config.set_budget(budget)?;
            config.set(&format!("seed={seed}"))?;
            settings.method.seeds = settings.method.seeds.max(had.method.seeds);
        }
        Ok((self.adjusted(config, settings)?, folder))
    }

    fn adjusted(&self, mut config: Config, mut settings: Settings) -> Result<Design> {
        for assignment in &self.set {
            let own = assignment.split_once('=').and_then(|(key, value)| Some((key.split_once('.')?, value)));
            let done = match own {
                Some(((table, key), value)) if normalise(table) == "study" => {
                    settings.set(key, value).map_err(|error| error.to_string())
                }
                _ => config.set(assignment).map_err(|error| error.to_string()),
            };
            done.map_err(|reason| Failure::BadInput(format!("--set {assignment}: {reason}")))?;
        }
        let flags = [
            ("seeds", self.seeds.map(f64::from)),
            ("margin", self.margin),
            ("opening", self.opening.map(f64::from)),
        ];
        for (key, value) in flags.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            settings
                .set(key, &value.to_string())
                .map_err(|error| Failure::BadInput(format!("--{key}: {error}")))?;
        }
        if !self.vary.is_empty() {
            settings.vary.clone_from(&self.vary);
        }
        settings.grid |= self.grid;
        settings.method.solve &= !self.no_solve;
        self.seed.map(|seed| config.set(&format!("seed={seed}"))).transpose()?;
        let budget = self.games.map(Budget::Games).or(self.minutes.map(Budget::Minutes));
        budget.map(|budget| config.set_budget(budget)).transpose()?;
        check_independent(&config)?;
        let game = AnyGame::new(config.variant().clone())?;
        Ok(Design::new(
            game.variant(),
            config.seed(),
            settings,
            config.with_variant(game.variant()).to_toml(),
        ))
    }

    fn default_folder(&self, design: &Design) -> Result<PathBuf> {
        let game = design.variant.split(':').next().unwrap_or_default();
        let is_ours = |folder: &Path| {
            Design::stored_in(folder).ok().flatten().is_some_and(|old| old.variant == design.variant)
        };
        numbered_folder(
            &format!("study-{game}-"),
            self.resume,
            &format!("study of {}", design.variant),
            is_ours,
        )
    }
}
