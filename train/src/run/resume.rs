//! Taking up the run that a folder holds. Whatever is refused leaves the folder as it was.

use evenboard_env::Game;
use evenboard_support::files::read_bytes;

use super::checkpoint::{self, History, Restored, Unusable};
use super::folder::{CONFIG_FILE, FINAL_BOT_FILE, Folder};
use super::options::{Finished, Run};
use crate::setup::Setup;
use crate::training_loop::{Totals, learning_rate};
use crate::{Budget, Config, TrainError};

const MAX_CHECKPOINT_BYTES: u64 = 32 << 30;

/// The run's result and the config that led to it, if it is finished and `config` asks for no more.
pub(super) fn finished_before(folder: &Folder, config: &Config) -> Option<(Finished, Config)> {
    let bot = folder.final_bot()?;
    let earlier = config.of_recipe(&bot.training()["config"])?;
    config.check_can_resume(&earlier).ok().filter(|()| earlier.budget() == config.budget())?;
    let latest = folder.checkpointed_games().unwrap_or(0);
    let games = bot.training()["games"].as_u64().filter(|&games| games >= latest)?;
    let seconds = bot.training()["seconds"].as_f64()?;
    Some((Finished { file: bot, games, seconds }, earlier))
}

/// Goes on from the last checkpoint that is whole.
pub(super) fn restore<'a, G: Game>(
    folder: &Folder,
    setup: &'a Setup<G>,
    config: &Config,
    run: &Run,
) -> Result<Option<Restored<'a, G>>, TrainError> {
    if let Some(bot) = folder.latest_bot() {
        let refuse = |reason| TrainError::Folder { path: folder.path.join(CONFIG_FILE), reason };
        config.check_can_resume_recipe(&bot.training()["config"]).map_err(refuse)?;
    }
    for path in folder.checkpoints().into_iter().rev() {
        let refuse = |reason: String| TrainError::Folder { path: path.clone(), reason };
        let bytes = read_bytes(&path, MAX_CHECKPOINT_BYTES)
            .map_err(|error| refuse(format!("cannot be read: {error}")))?;
        match checkpoint::decode(&bytes, setup, config) {
            Ok(mut restored) => {
                let games = restored.training.counters.games;
                check_budget(folder, config, games, &restored.history, run)?;
                if finished_at(folder, games) {
                    take_up_last_metrics(folder, &mut restored);
                }
                return Ok(Some(restored));
            }
            Err(Unusable::Refused(reason)) => return Err(refuse(reason)),
            Err(Unusable::Damaged(reason)) => {
                folder.set_aside(&path)?;
                run.warn(&format!(
                    "{} is set aside, since {reason}; going back to before it",
                    path.display()
                ));
            }
        }
    }
    if folder.final_bot().is_some() {
        let reason = format!(
            "is finished and has no checkpoint to go on from; start a new run with init = its {FINAL_BOT_FILE}"
        );
        return Err(TrainError::Folder { path: folder.path.clone(), reason });
    }
    Ok(None)
}

fn finished_at(folder: &Folder, games: u64) -> bool {
    folder.final_bot().is_some_and(|bot| bot.training()["games"] == games)
}

/// A run's last checkpoint comes before its last steps, so only `metrics.jsonl` has the line that it finished with.
fn take_up_last_metrics<G: Game>(folder: &Folder, Restored { training, history, .. }: &mut Restored<'_, G>) {
    let next = folder.read_metrics().into_iter().nth(history.metrics.len());
    if let Some(line) = next.filter(|line| line.games == training.counters.games) {
        history.seconds = history.seconds.max(line.seconds);
        history.metrics.push(line);
        training.totals = Totals::default();
    }
}

/// Refuses a budget that is overspent already, and says what a larger one does to the learning rate.
fn check_budget(
    folder: &Folder,
    config: &Config,
    games: u64,
    history: &History,
    run: &Run,
) -> Result<(), TrainError> {
    let [spent, all] = config.budget().spent_of_all(games, history.seconds);
    // A run on the clock ends a little after its time.
    let is_own_time =
        matches!(config.budget(), Budget::Minutes(_)) && folder.stored_budget() == Some(config.budget());
    if spent > all && !is_own_time {
        let reason = format!(
            "the run has played {games} games in {:.2} minutes, which is more than this budget; give a larger one, or \
             take an earlier bot with `evenboard export --at`",
            history.seconds / 60.0
        );
        return Err(TrainError::Folder { path: folder.path.clone(), reason });
    }
    let [before, now] = [if finished_at(folder, games) { 1.0 } else { history.reported }, spent / all]
        .map(|done| learning_rate(&config.settings.learner, done));
    let is_repeating = config.budget_at(games) != config.budget();
    if spent < all && now > before && !is_repeating {
        run.warn(&format!(
            "the larger budget takes the learning rate from {before:.6} back up to {now:.6}, so the bot may play worse \
             until the rate has fallen again"
        ));
    }
    Ok(())
}
