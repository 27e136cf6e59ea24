//! What every part of a cell's computation works with.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use evenboard_agent::plumbing::AgentFile;
use evenboard_env::{Action, Game, Turn};
use serde::Serialize;

use super::steps::Steps;
use crate::study::{BotOrder, CellSpec};
use crate::{Balance, Estimate, EvalError, Schedule};

/// Is called for each ordinary bot that was trained from scratch, with its run's folder and its games against itself,
/// before its cell is stored.
pub type OnSelfPlay = fn(&Path, &AgentFile, &Balance) -> Result<(), EvalError>;

/// As a [`Trainer`](crate::study::Trainer), but its bot may be an ONNX network.
pub type Supplier<'a, G> = dyn Fn(&BotOrder<G>) -> Result<AgentFile, EvalError> + Sync + 'a;

/// How far long work has come.
#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    /// What it does now, as a sentence.
    pub doing: String,
    /// The share of the work that is done, or of the time that it may take.
    pub done: f64,
    /// White's score, as far as it is known.
    pub score: Option<f64>,
    /// The interval of that.
    pub interval: Option<[f64; 2]>,
    /// Whether it is one of many small steps, which a log leaves out.
    #[serde(skip)]
    pub is_detail: bool,
}

impl Progress {
    pub(crate) fn new(doing: impl Into<String>, done: f64) -> Self {
        Self { doing: doing.into(), done, score: None, interval: None, is_detail: false }
    }

    pub(crate) fn knowing(self, estimate: &Estimate) -> Self {
        Self { score: Some(estimate.score), interval: Some(estimate.interval), ..self }
    }
}

/// What a study's caller does for it. Only the trainer changes a result.
pub struct Host<'a, G> {
    /// Trains a bot, or hands over one that the user brought.
    pub trainer: &'a Supplier<'a, G>,
    /// Hears of each bot's games against itself.
    pub on_self_play: OnSelfPlay,
    /// Hears of each step.
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
    /// Once set, the work fails as soon as it can.
    pub stop: Option<Arc<AtomicBool>>,
}

impl<'a, G> Host<'a, G> {
    /// One that only trains.
    pub fn new(trainer: &'a Supplier<'a, G>) -> Self {
        Self { trainer, on_self_play: |_, _, _| Ok(()), on_progress: &|_| {}, stop: None }
    }

    pub(crate) fn schedule(&self, spec: &CellSpec, purpose: &str, number: usize, games: u64) -> Schedule {
        Schedule { stop: self.stop.clone(), ..Schedule::new(games) }
            .with_opening(spec.method.opening)
            .with_seed(spec.seed_for(purpose, number))
    }

    pub(crate) fn train(&self, order: &BotOrder<G>) -> Result<AgentFile, EvalError> {
        (self.trainer)(order)
    }
}

impl<G> Clone for Host<'_, G> {
    fn clone(&self) -> Self {
        Self { stop: self.stop.clone(), ..*self }
    }
}

/// A cell that is being computed.
pub(crate) struct Cell<'a, G> {
    pub game: &'a G,
    pub spec: &'a CellSpec,
    pub folder: &'a Path,
    pub host: Host<'a, G>,
    pub steps: &'a Steps,
}

impl<G: Game> Cell<'_, G> {
    pub fn schedule(&self, purpose: &str, number: usize, games: u64) -> Schedule {
        self.host.schedule(self.spec, purpose, number, games)
    }

    /// None if the game begins with a roll.
    pub fn first_moves(&self) -> Vec<Action> {
        let start = self.game.start();
        if self.game.turn(&start) == Turn::Chance { Vec::new() } else { self.game.actions(&start) }
    }

    pub fn is_stopped(&self) -> bool {
        self.host.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// The same cell, whose games end when this other flag is set.
    pub fn stopped_by(&self, stop: Arc<AtomicBool>) -> Self {
        Self { host: Host { stop: Some(stop), ..self.host.clone() }, ..*self }
    }

    pub fn progress(&self, doing: impl Into<String>) -> Progress {
        Progress::new(doing, self.steps.share_spent())
    }

    pub fn tell(&self, doing: impl Into<String>) {
        (self.host.on_progress)(self.progress(doing));
    }
}
