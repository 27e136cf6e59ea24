//! Rounds of training, and all that carries over from one to the next.
//!
//! A round is queued before the one ahead of it ends, so no thread waits for a last game or for the learner. A
//! module has only one set of weights, so it learns and plays in turn.

use std::time::Instant;

use evenboard_agent::Contestant;
use evenboard_env::Game;
use rayon::ScopeFifo;
use serde::{Deserialize, Serialize};

use crate::TrainError;
use crate::collector::{Collector, FinishedGame};
use crate::config::keys;
use crate::learner::Losses;
use crate::model::Model;
use crate::replay::Replay;
use crate::round::Round;
use crate::selfplay::Diagnostics;
use crate::setup::Setup;

/// The first round's games, and the fewest in any: enough to keep a few threads busy.
const FEWEST_ROUND_GAMES: u64 = 8;
/// Shaping falls to nothing at this share of the run.
const SHAPING_ENDS: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Counters {
    pub rounds: u64,
    pub games: u64,
    pub positions: u64,
    /// Examples that the positions so far entitle the learner to, and that it has not had.
    examples_due: f64,
    /// The games of the round that follows those counted here.
    next_round_games: u64,
    /// How many games fill a round, going by the last one.
    suitable_round_games: u64,
}

/// Sums since they were last reported.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    /// Games won by White, drawn, and won by Black.
    pub outcomes: [u64; 3],
    pub actions: u64,
    pub evaluations: u64,
    pub steps: u64,
    pub losses: Losses,
    pub diagnostics: Diagnostics,
    /// The time that the thread in charge spent on work that any thread can take.
    pub parallel_seconds: f64,
}

pub(crate) struct TrainingLoop<'a, G: Game> {
    pub setup: &'a Setup<G>,
    pub model: Model,
    pub replay: Replay,
    pub counters: Counters,
    pub totals: Totals,
    /// Takes one side of every game, if there is one.
    pub opponent: Option<Contestant<G>>,
    playing: Option<Round>,
}

impl<'a, G: Game> TrainingLoop<'a, G> {
    pub fn new(setup: &'a Setup<G>, model: Model) -> Self {
        Self {
            setup,
            model,
            replay: Replay::default(),
            counters: Counters::default(),
            totals: Totals::default(),
            opponent: None,
            playing: None,
        }
    }

    /// Learns from the games so far, queues the round after the one in play, and takes that one in.
    ///
    /// `done` gives the share of the run that is over after a number of games, and no game is played past `last_game`.
    pub fn round(
        &mut self,
        scope: &ScopeFifo<'a>,
        done: impl Fn(u64) -> f64,
        last_game: u64,
    ) -> Result<(), TrainError> {
        // A round depends on nothing but what a checkpoint holds, so one that was given up is simply played again.
        let first = self.counters.games;
        let early = self
            .model
            .plays_a_copy()
            .then(|| self.playing.take().unwrap_or_else(|| self.launch(scope, first, &done, last_game)));
        self.learn(done(first))?;
        self.counters.next_round_games = self.counters.suitable_round_games;
        self.playing = early.as_ref().map(|early| self.launch(scope, early.numbers.end, &done, last_game));
        let playing = early.unwrap_or_else(|| self.launch(scope, first, &done, last_game));
        let began = Instant::now();
        let finished = playing.wait()?;
        self.totals.parallel_seconds += began.elapsed().as_secs_f64();
        self.take_in(scope, finished);
        Ok(())
    }

    /// Gives up the round in play, as a stop and a resumption would.
    pub fn give_up_round(&mut self) {
        self.playing = None;
    }

    /// Takes the steps that are due, and makes their weights the ones that play.
    pub fn learn(&mut self, done: f64) -> Result<(), TrainError> {
        let Self { setup, model, replay, counters, totals, .. } = self;
        let keys = &setup.settings.learner;
        let steps = (counters.examples_due / keys.batch_size as f64) as u64;
        let (losses, parallel_seconds) = model.learn(setup, replay, steps, learning_rate(keys, done))?;
        totals.losses += losses;
        totals.parallel_seconds += parallel_seconds;
        totals.steps += steps;
        counters.examples_due -= (steps * keys.batch_size as u64) as f64;
        self.model.play_learned_weights(keys)
    }

    fn launch(&self, scope: &ScopeFifo<'a>, first: u64, done: impl Fn(u64) -> f64, last_game: u64) -> Round {
        let end = (first + self.counters.next_round_games.max(FEWEST_ROUND_GAMES)).min(last_game);
        let shaping = self.setup.settings.targets.shaping * (1.0 - done(first) / SHAPING_ENDS).max(0.0);
        let inference = |layout| self.model.inference(self.setup, layout);
        let collector =
            Collector::new(self.setup, done(first), shaping as f32, self.opponent.as_ref(), inference);
        Round::launch(scope, collector, first..end)
    }

    fn take_in(&mut self, scope: &ScopeFifo<'a>, finished: Vec<FinishedGame>) {
        let Self { setup: Setup { settings, .. }, replay, counters, totals, .. } = self;
        let (games, mut positions) = (finished.len() as u64, 0);
        for FinishedGame { samples, outcome, length, evaluations, diagnostics } in finished {
            totals.outcomes[outcome as usize] += 1;
            totals.actions += length as u64;
            totals.evaluations += evaluations;
            totals.diagnostics += diagnostics;
            positions += samples.len() as u64;
            replay.samples.extend(samples);
        }
        counters.rounds += 1;
        counters.games += games;
        counters.positions += positions;
        let grown = (settings.learner.window_share * counters.positions as f64) as u64;
        let window = grown.max(2 * positions).max(2 * settings.selfplay.round_positions) as usize;
        let stale = replay.trim(window.min(settings.learner.window));
        // Freeing them is much of a round's serial work, and any thread can do it.
        scope.spawn_fifo(move |_| drop(stale));
        counters.examples_due += settings.learner.reuse * positions as f64;
        counters.suitable_round_games =
            settings.selfplay.round_positions * games / positions.max(games).max(1);
    }
}

/// Constant at first, then falling in a straight line to its final share.
pub(crate) fn learning_rate(settings: &keys::LearnerKeys, done: f64) -> f64 {
    let fallen = if done > settings.decay_from {
        (done.min(1.0) - settings.decay_from) / (1.0 - settings.decay_from).max(1e-9)
    } else {
        0.0
    };
    settings.learning_rate * (1.0 - fallen * (1.0 - settings.final_rate_share))
}
