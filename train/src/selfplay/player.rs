//! Self-play by any agent, outside a run.

#![allow(missing_docs)]

use std::ops::Range;

use evenboard_agent::plumbing::GuideNetwork;
use evenboard_agent::{AgentError, Contestant};
use evenboard_env::Game;
use evenboard_support::names::normalise;
use rayon::prelude::*;

use super::guided::{GuidedRules, Lessons};
use super::moment::PlayedGame;
use super::table::{Inference, Table};
use crate::config::keys::TrainingKeys;
use crate::{Config, TrainError};

/// Games for each thread between two waits for the last of them, where each is played alone.
const GAMES_FOR_A_THREAD: u64 = 32;

/// An agent with a network explores by the trainer's own search. Any other plays as it would in a match.
pub struct SelfPlayer<G: Game> {
    pub(crate) table: Table<G>,
    pub(crate) settings: TrainingKeys,
}

impl<G: Game> SelfPlayer<G> {
    /// As [`GuidedRules::new`]. An outside network is asked about `batch` games at once.
    pub fn new(
        game: &G,
        agent: &Contestant<G>,
        seed: u64,
        batch: usize,
        assignments: &[String],
    ) -> Result<Self, TrainError> {
        let mut config = Config::general(game.variant());
        config.settings.seed = seed;
        config.settings.selfplay.tch_batch = batch;
        Self::over(config, game, agent, assignments)
    }

    /// With the keys of `config`, the agent's own simulations, and then the assignments.
    pub(crate) fn over(
        mut config: Config,
        game: &G,
        agent: &Contestant<G>,
        assignments: &[String],
    ) -> Result<Self, TrainError> {
        let sets_simulations =
            |assignment: &String| normalise(assignment).trim_start().starts_with("selfplay.simulations");
        let sets_simulations = assignments.iter().any(sets_simulations);
        let guide = agent.guide().filter(|guide| guide.simulations > 1 || sets_simulations);
        match (guide, sets_simulations) {
            (Some(guide), false) => config.set(&format!("selfplay.simulations={}", guide.simulations))?,
            (None, true) => {
                let reason = format!("`{}` searches in its own way, so set that in its text", agent.name());
                return Err(TrainError::setting("selfplay.simulations", reason));
            }
            _ => {}
        }
        let GuidedRules(settings) = GuidedRules::over(config, assignments)?;
        let (inference, keeps_chance) = match guide.map(|guide| &guide.network) {
            Some(GuideNetwork::Own(network)) => {
                (Inference::of_network(network, &settings), network.architecture().values_chance)
            }
            Some(GuideNetwork::Outside(outside)) => {
                (Inference::Outside(outside.clone()), outside.values_chance)
            }
            None => (Inference::Agent(agent.clone()), false),
        };
        let table = Table {
            game: guide.map_or(game, |guide| &guide.game).clone(),
            inference,
            keeps_chance: keeps_chance && game.encoding().observes_chance,
            shaping: settings.targets.shaping as f32,
            opponent: None,
        };
        Ok(Self { table, settings })
    }

    /// How many games keep the current pool busy.
    pub fn round_len(&self) -> u64 {
        self.table.inference.batch_len(&self.settings).max(GAMES_FOR_A_THREAD)
            * rayon::current_num_threads() as u64
    }

    /// Plays on the current pool. Once `is_stopped`, it gives the games that came before the first that it left out.
    pub fn lessons(
        &self,
        numbers: Range<u64>,
        is_stopped: impl Fn() -> bool + Sync,
    ) -> Result<Vec<Lessons<G::State>>, AgentError> {
        self.play(numbers, is_stopped, |played| Lessons::new(&self.table.game, played, &self.settings))
    }

    /// The same, with each game as `convert` makes it.
    pub(crate) fn play<T: Send>(
        &self,
        numbers: Range<u64>,
        is_stopped: impl Fn() -> bool + Sync,
        convert: impl Fn(PlayedGame<G::State>) -> T + Sync,
    ) -> Result<Vec<T>, AgentError> {
        let numbers: Vec<_> = numbers.collect();
        let batch_len = self.table.inference.batch_len(&self.settings);
        let batches: Vec<_> = numbers.chunk_by(|one, next| one / batch_len == next / batch_len).collect();
        let play = |batch: &[u64]| {
            let played = (!is_stopped()).then(|| self.table.play(&self.settings, batch)).transpose()?;
            Ok(played.map(|games| games.into_iter().map(&convert).collect::<Vec<_>>()))
        };
        let batches: Vec<_> =
            batches.into_par_iter().with_max_len(1).map(play).collect::<Result<_, AgentError>>()?;
        Ok(batches.into_iter().map_while(|batch| batch).flatten().collect())
    }
}
