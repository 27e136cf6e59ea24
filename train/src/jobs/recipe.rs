//! A study's recipe: the text of the config that all its bots are trained by.

use std::path::Path;

use evenboard_env::{Catalogue, Game};
use evenboard_support::toml_file::TomlFile;

use crate::{Config, TrainError};

pub(super) fn read_recipe<G: Game>(recipe: &str, catalogue: &Catalogue<G>) -> Result<Config, TrainError> {
    let file = TomlFile::parse(Path::new("the study's recipe"), recipe)?;
    let config = Config::stored(&file, Config::game_of(&file, catalogue)?.variant())?;
    check_recipe(&config)?;
    Ok(config)
}

/// Refuses a config that cannot train a study's bots, before any work is planned for it.
pub(super) fn check_recipe(config: &Config) -> Result<(), TrainError> {
    if config.init.is_some() {
        let reason = "a study's bots must share no weights, or its intervals would be too narrow; remove it";
        return Err(TrainError::setting("init", reason));
    }
    if config.against.is_some() {
        let reason =
            "a study's bots learn by self-play; remove it, and add --exploit for a best response to them";
        return Err(TrainError::setting("against", reason));
    }
    if let Some(key) = config.special_key() {
        return Err(TrainError::setting(
            key,
            "a study's bots each learn one variant by self-play; remove it",
        ));
    }
    config.settings.check_device_is_used()
}
