//! The defaults that suit a job, and a study's recipe: the text of the config that all its bots are trained by.

use std::path::Path;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::study::{is_narrow, is_short};
use evenboard_support::names::normalise;
use evenboard_support::toml_file::TomlFile;

use crate::config::flatten;
use crate::{Budget, Config, TrainError};

/// A study needs many bots, so each gets this share of the games of a single run.
const BUDGET_SHARE: f64 = 0.25;
const SHORT_GAME: &str = include_str!("short-game.toml");
const NARROW_GAME: &str = include_str!("narrow-game.toml");

/// Whether a key is one that `file` leaves to the defaults.
fn open_keys(file: Option<&TomlFile>) -> impl Fn(&str) -> bool {
    let given = file.iter().flat_map(|file| flatten(&file.table));
    let given: Vec<_> = given.map(|(key, _)| normalise(&key).replace("minutes", "games")).collect();
    move |key| !given.contains(&normalise(key))
}

/// Changes the defaults of self-play into those of a best response. What the user's `file` gives stays.
pub(super) fn suit_a_best_response(
    config: &mut Config,
    file: Option<&TomlFile>,
    is_short: bool,
) -> Result<(), TrainError> {
    // It must stay near the lines that the opponent really plays, and still try them all.
    let openings = [("selfplay.opening_share", "0.5"), ("selfplay.opening_length", "3")];
    // The search credits the opponent with good replies. In a long game, results alone are too noisy to replace it.
    let results_alone = is_short.then_some(("targets.lambda", "1"));
    let is_open = open_keys(file);
    let mut defaults = openings.into_iter().chain(results_alone).filter(|(key, _)| is_open(key));
    defaults.try_for_each(|(key, value)| config.set(&format!("{key}={value}")))
}

/// Changes the defaults of a single run into those of a study. What the user's `file` gives stays.
pub(super) fn suit_a_study<G: Game>(
    config: &mut Config,
    file: Option<&TomlFile>,
    base: Option<&G>,
) -> Result<(), TrainError> {
    let is_open = open_keys(file);
    if is_open("games") && matches!(config.budget(), Budget::Games(_)) {
        config.set_budget(config.budget().times(BUDGET_SHARE))?;
    }
    let Some(game) = base.filter(|game| is_short(*game)) else { return Ok(()) };
    for text in [SHORT_GAME].into_iter().chain(is_narrow(game).then_some(NARROW_GAME)) {
        let defaults = flatten(&TomlFile::parse(Path::new("the defaults for a short game"), text)?.table);
        for (key, value) in defaults.iter().filter(|(key, _)| is_open(key)) {
            config.set(&format!("{key}={value}"))?;
        }
    }
    Ok(())
}

pub(super) fn read_recipe<G: Game>(recipe: &str, catalogue: &Catalogue<G>) -> Result<Config, TrainError> {
    let config = Config::from_file(&TomlFile::parse(Path::new("the study's recipe"), recipe)?, catalogue)?;
    check_independent(&config)?;
    Ok(config)
}

pub(super) fn check_independent(config: &Config) -> Result<(), TrainError> {
    if config.init.is_some() {
        let reason = "a study's bots must share no weights, or its intervals would be too narrow; remove it";
        return Err(TrainError::setting("init", reason));
    }
    if config.against.is_some() {
        let reason =
            "a study's bots learn by self-play; remove it, and add --exploit for a best response to them";
        return Err(TrainError::setting("against", reason));
    }
    Ok(())
}
