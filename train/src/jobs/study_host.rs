//! What a study or a search for fairer rules needs done: its bots trained, and its progress shown.

use std::path::Path;
use std::sync::Mutex;

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentFile;
use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::GameProfile;
use evenboard_eval::report::write_run_report;
use evenboard_eval::study::{BotOrder, Host, Parent, Progress};
use evenboard_eval::{Balance, EvalError};
use evenboard_support::files::{write_atomically, write_error};
use serde::Serialize;

use super::Frontend;
use crate::{Config, Run, TrainError, train};

const PROGRESS_FILE: &str = "progress.json";

#[derive(Serialize)]
struct StoredProgress<'a> {
    format_version: u32,
    #[serde(flatten)]
    progress: &'a Progress,
}

/// Does `work` with a host that trains by `recipe`. Meanwhile, `folder` has a file from which other programs can read
/// how far it has come.
pub(super) fn with_host<G: Game, T>(
    folder: &Path,
    recipe: &Config,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
    work: impl FnOnce(&Host<G>) -> T,
) -> T {
    let file = folder.join(PROGRESS_FILE);
    let known = Mutex::new((None, None));
    let on_progress = |progress: Progress| {
        frontend.study_progress(&progress);
        let Ok(mut known) = known.lock() else { return };
        *known = (progress.score.or(known.0), progress.interval.or(known.1));
        let progress = &Progress { score: known.0, interval: known.1, ..progress };
        let text = serde_json::to_vec(&StoredProgress { format_version: 1, progress }).unwrap_or_default();
        // Nothing rests on this file, so a reader that holds it open must not end the work.
        if folder.is_dir() {
            write_atomically(&file, &text).ok();
        }
    };
    let result = work(&Host {
        trainer: &|order| train_bot(order, recipe, catalogue, frontend).map(Into::into),
        on_self_play: write_bot_report,
        on_progress: &on_progress,
        stop: frontend.stop_flag(),
    });
    std::fs::remove_file(&file).ok();
    result
}

fn write_bot_report(run: &Path, bot: &AgentFile, self_play: &Balance) -> Result<(), EvalError> {
    write_run_report(run, bot.hash(), bot.training()["games"].as_u64().unwrap_or(0), self_play, &[])?;
    Ok(())
}

fn train_bot<G: Game>(
    order: &BotOrder<G>,
    recipe: &Config,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<Bot, EvalError> {
    let name = order.folder.file_name().unwrap_or_default().to_string_lossy();
    let mut config = recipe.clone();
    config.settings.seed = order.seed;
    if let Some(parent) = &order.parent {
        fine_tune(&mut config, parent)?;
    }
    if let Some(agent) = &order.against {
        config.against = Some(agent.clone());
        config.tune_for_best_response(&GameProfile::measure(order.game));
    } else if order.parent.is_some() {
        // Runs that go on from a bot are short, so they keep no checkpoint, and one that was interrupted begins again.
        config.settings.checkpoints.keep = 0;
        if order.folder.exists() {
            std::fs::remove_dir_all(order.folder).map_err(write_error(order.folder))?;
        }
    }
    let mut run = Run {
        shipped_bot: catalogue.bot(order.game.variant()),
        is_in_study: true,
        ..Run::in_folder(order.folder).resuming()
    };
    frontend.watch_run(Some(&name), &mut run);
    run.stop = order.stop.clone().or(run.stop);
    let trained = match train(order.game, &config, &run) {
        Ok(trained) if !run.is_stopped() => trained,
        Ok(_) | Err(TrainError::Stopped { .. }) => return Err(EvalError::Stopped),
        Err(error) => return Err(EvalError::training(&error, error.is_bad_input())),
    };
    drop(run);
    frontend.bot_trained(&name, &trained);
    Ok(trained.bot)
}

fn fine_tune(config: &mut Config, parent: &Parent) -> Result<(), EvalError> {
    config
        .set_budget(config.budget().times(parent.share))
        .map_err(|error| EvalError::training(error, true))?;
    config.init = Some(std::path::absolute(&parent.file).map_err(write_error(&parent.file))?);
    // Shaping would pull a trained value back toward material.
    config.settings.targets.shaping = 0.0;
    config.settings.monitor.checks = 0;
    Ok(())
}
