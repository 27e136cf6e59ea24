//! How a study has its bots trained.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use evenboard_agent::Bot;

use crate::EvalError;

/// What a study asks its [`Trainer`] for.
#[derive(Debug)]
pub struct BotOrder<'a, G> {
    /// The rules to train on.
    pub game: &'a G,
    /// The study's [recipe](crate::study::Design::recipe).
    pub recipe: &'a str,
    /// The seed of the bot's weights and games.
    pub seed: u64,
    /// Which of the variant's bots it is, from 0.
    pub number: usize,
    /// The run's own folder. It may hold a run that was interrupted, to go on with.
    pub folder: &'a Path,
    /// The bot to go on from, if it does not begin from nothing.
    pub parent: Option<Parent>,
    /// The agent to learn a best response to, in place of self-play.
    pub against: Option<String>,
    /// Once set, the bot is no longer waited for. The trainer may then fail with [`EvalError::Stopped`].
    pub stop: Option<Arc<AtomicBool>>,
}

/// A bot to fine-tune.
#[derive(Clone, Debug)]
pub struct Parent {
    /// Its file.
    pub file: PathBuf,
    /// The share of the recipe's budget to spend.
    pub share: f64,
}

/// Trains a bot on the current rayon pool. It may be called from several threads at once.
pub type Trainer<'a, G> = dyn Fn(&BotOrder<G>) -> Result<Bot, EvalError> + Sync + 'a;
