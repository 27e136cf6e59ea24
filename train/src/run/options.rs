//! What a caller gives a run and gets from it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentFile;

type OnProgress = dyn Fn(&Progress) + Send + Sync;
type OnWarning = dyn Fn(&str) + Send + Sync;

/// Where a run is kept and how it is watched. None of this changes the bot.
#[derive(Clone, Default)]
pub struct Run {
    /// The folder for its config, metrics, checkpoints and `final.bot`. With none, nothing is written.
    pub folder: Option<PathBuf>,
    /// Go on with the run that the folder holds, if it holds one.
    pub resume: bool,
    /// Once set, the run saves a checkpoint and ends with [`TrainError::Stopped`](crate::TrainError::Stopped).
    pub stop: Option<Arc<AtomicBool>>,
    /// Called after each round.
    pub on_progress: Option<Arc<OnProgress>>,
    /// Called with what the user should know, such as that a damaged checkpoint was passed over.
    pub on_warning: Option<Arc<OnWarning>>,
    /// What the monitor's opponent `bot` is, if not a built-in game's.
    pub(crate) shipped_bot: Option<&'static [u8]>,
    /// A study's run is never extended, so once it is finished it keeps no checkpoint and no copies of other bots.
    pub(crate) is_in_study: bool,
}

impl Run {
    /// A run that writes nothing.
    pub fn in_memory() -> Self {
        Self::default()
    }

    /// A run in this folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// The same, going on with what the folder holds.
    pub fn resuming(self) -> Self {
        Self { resume: true, ..self }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    pub(crate) fn warn(&self, warning: &str) {
        if let Some(warn) = &self.on_warning {
            warn(warning);
        }
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("folder", &self.folder)
            .field("resume", &self.resume)
            .finish_non_exhaustive()
    }
}

/// Where a run stands.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The share of the budget that is spent, from 0 to 1.
    pub done: f64,
    /// Self-play games so far.
    pub games: u64,
    /// Seconds so far, however often it was resumed.
    pub seconds: f64,
    /// Each baseline with the bot's score against it, if this round ended with a check.
    pub scores: Vec<(String, f64)>,
}

/// A finished run.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The bot.
    pub bot: Bot,
    /// Self-play games played.
    pub games: u64,
    /// Seconds taken, however often it was resumed.
    pub seconds: f64,
}

/// The same for a run that may be of a module.
pub(crate) struct Finished {
    pub file: AgentFile,
    pub games: u64,
    pub seconds: f64,
}
