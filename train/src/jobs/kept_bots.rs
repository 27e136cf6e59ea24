//! The bots that `export` takes from a run's folder.

use std::path::Path;

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentFile;
use evenboard_eval::plumbing::snapshots_in;
use evenboard_support::toml_file::TomlFile;
use evenboard_support::words::path_word;

use crate::run::{CONFIG_FILE, FINAL_BOT_FILE, earlier_final_bots, holds_run};
use crate::{Budget, TrainError};

/// The command that goes on with the run in `folder`, if that holds one.
pub fn resume_command(folder: &Path) -> Option<String> {
    let config = path_word(&folder.join(CONFIG_FILE));
    let command = format!("evenboard train {config} --out {} --resume", path_word(folder));
    holds_run(folder).ok()?.then_some(command)
}

/// The bot of a file, or of a finished run's folder.
pub fn finished_bot(source: &Path) -> Result<Bot, TrainError> {
    if !source.is_dir() {
        return Ok(Bot::load(source)?);
    }
    let file = Some(AgentFile::resolve(source))
        .filter(|file| file != source)
        .unwrap_or_else(|| source.join(FINAL_BOT_FILE));
    let folder = path_word(source);
    let bot = file.exists().then(|| Bot::load(&file)).transpose()?;
    Err(TrainError::refused(match (bot, resume_command(source)) {
        (Some(bot), Some(command)) if has_budget_left(source, &bot) => format!(
            "the run in {folder} was extended and is not finished; go on with: {command}, or name {}, which is its \
             bot after {} games",
            path_word(&file),
            bot.training()["games"]
        ),
        (Some(bot), _) => return Ok(bot),
        (None, Some(command)) => format!("the run in {folder} is not finished; go on with: {command}"),
        (None, None) => format!("{folder} is not a run's folder: it has no {FINAL_BOT_FILE}"),
    }))
}

fn has_budget_left(folder: &Path, bot: &Bot) -> bool {
    let spent_of_all = || {
        let config = TomlFile::read(&folder.join(CONFIG_FILE)).ok()?.table;
        let budget = match config.get("games") {
            Some(games) => Budget::Games(games.as_integer()?.try_into().ok()?),
            None => Budget::Minutes(config.get("minutes")?.as_float()?),
        };
        Some(budget.spent_of_all(bot.training()["games"].as_u64()?, bot.training()["seconds"].as_f64()?))
    };
    spent_of_all().is_some_and(|[spent, all]| spent < all)
}

/// The latest bot that the run in `folder` kept from at most `games` games.
pub fn snapshot_bot(folder: &Path, games: u64) -> Result<Bot, TrainError> {
    let refuse =
        |reason: String| Err(TrainError::refused(format!("--at {games}: {} {reason}", folder.display())));
    if !folder.join(CONFIG_FILE).is_file() {
        return refuse("is not a run's folder".to_owned());
    }
    let mut kept = snapshots_in(folder);
    kept.extend(earlier_final_bots(folder));
    let last = folder.join(FINAL_BOT_FILE);
    kept.extend(
        Bot::load(&last).ok().and_then(|bot| bot.training()["games"].as_u64()).map(|games| (games, last)),
    );
    // The sort is stable, so a final bot wins over a snapshot from the same game.
    kept.sort_by_key(|&(at, _)| at);
    match (kept.iter().rfind(|(at, _)| *at <= games), kept.first()) {
        (Some((_, file)), _) => Ok(Bot::load(file)?),
        (None, Some((first, _))) => {
            refuse(format!("has no snapshot that early; its first is from {first} games"))
        }
        (None, None) => refuse("has no snapshot".to_owned()),
    }
}
