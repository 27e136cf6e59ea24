//! Self-play games, each from its own random streams.

mod episode;
mod guided;
mod lead_in;
mod moment;
mod opponent;
mod targets;

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use episode::Episode;
use evenboard_agent::plumbing::{Network, NetworkEvaluator, QuantisedNetwork, Search};
use evenboard_agent::{AgentError, Bot, Contestant, Evaluator};
use evenboard_env::{Game, Outcome};
pub use guided::{GuidedGame, GuidedRules, Lesson, Lessons};
use opponent::Opponent;

use crate::config::keys::{Backend, TrainingKeys};
use crate::first_network::{first_network, in_run_encoding};
#[cfg(feature = "tch")]
use crate::learner::TchEvaluator;
use crate::replay::Sample;
use crate::{Config, TrainError};

pub(crate) struct FinishedGame {
    pub samples: Vec<Sample>,
    pub outcome: Outcome,
    pub length: usize,
    pub evaluations: u64,
}

/// The network as a round's searches ask it.
enum Inference {
    Native(QuantisedNetwork),
    #[cfg(feature = "tch")]
    Tch(Box<TchEvaluator>),
}

/// What the games of one round share.
pub(crate) struct Collector<'a, G: Game> {
    game: &'a G,
    settings: &'a TrainingKeys,
    network: Arc<Network>,
    inference: Inference,
    /// The share of the value target that comes from material.
    shaping: f32,
    pub opponent: Option<Contestant<G>>,
}

impl<'a, G: Game> Collector<'a, G> {
    pub fn new(game: &'a G, settings: &'a TrainingKeys, network: &Arc<Network>, shaping: f32) -> Self {
        Self {
            game,
            settings,
            network: Arc::clone(network),
            inference: match settings.inference {
                #[cfg(feature = "tch")]
                Backend::Tch => Inference::Tch(Box::new(TchEvaluator::new(network, settings.device.into()))),
                _ => Inference::Native(QuantisedNetwork::new(network)),
            },
            shaping,
            opponent: None,
        }
    }

    /// How many games are played together. Batches are cut by game number, not by thread, since their make-up
    /// can change the last bit of a result.
    pub fn batch_len(&self) -> u64 {
        if self.settings.inference == Backend::Tch { self.settings.selfplay.tch_batch as u64 } else { 1 }
    }

    /// Plays the games with these numbers, and gives them in that order.
    pub fn play(&self, numbers: Range<u64>) -> Result<Vec<FinishedGame>, AgentError> {
        match &self.inference {
            Inference::Native(network) => {
                let mut evaluator = NetworkEvaluator::quantised(network);
                numbers.map(|number| self.play_alone(number, &mut evaluator)).collect()
            }
            #[cfg(feature = "tch")]
            Inference::Tch(evaluator) => self.play_together(numbers, evaluator),
        }
    }

    fn episode(&self, number: u64, evaluator: &impl Evaluator<G>) -> Result<Episode<G>, AgentError> {
        let episode = Episode::new(self.game, self.settings, number, Search::new(evaluator));
        Ok(match &self.opponent {
            Some(opponent) => episode.against(Opponent::for_game(opponent, number)?),
            None => episode,
        })
    }

    fn play_alone(&self, number: u64, evaluator: &mut impl Evaluator<G>) -> Result<FinishedGame, AgentError> {
        let mut episode = self.episode(number, evaluator)?;
        while episode.advance(self.game, self.settings, evaluator.values_chance())? {
            evaluator.begin_search();
            evaluator.evaluate(self.game, &mut [episode.search.query()]);
            episode.finish_search(self.game, evaluator);
        }
        Ok(self.finish(episode))
    }

    /// Every free thread takes some of the games to their next leaf and encodes it, and one pass answers them all.
    #[cfg(feature = "tch")]
    fn play_together(
        &self,
        numbers: Range<u64>,
        evaluator: &TchEvaluator,
    ) -> Result<Vec<FinishedGame>, AgentError> {
        use evenboard_agent::Query;
        use rayon::prelude::*;

        /// Fewer are not worth waking one.
        const FEWEST_GAMES_FOR_A_THREAD: usize = 32;

        let Self { game, settings, .. } = *self;
        let mut episodes: Vec<_> =
            numbers.map(|number| self.episode(number, evaluator)).collect::<Result<_, _>>()?;
        let values_chance = self.network.architecture().values_chance;
        loop {
            let to_next_leaf = |episode: &mut Episode<G>| {
                while episode.advance(game, settings, values_chance)? {
                    match episode.search.query() {
                        Query::Value { .. } => return Ok(true),
                        mut policy => drop(evaluator.prepare(game, &mut policy)),
                    }
                }
                Ok(false)
            };
            let mut queries: Vec<_> = (episodes.par_iter_mut().with_min_len(FEWEST_GAMES_FOR_A_THREAD))
                .filter_map(|episode| {
                    to_next_leaf(episode).map(|waits| waits.then(|| episode.search.query())).transpose()
                })
                .collect::<Result<_, AgentError>>()?;
            if queries.is_empty() {
                return Ok(episodes.into_par_iter().map(|episode| self.finish(episode)).collect());
            }
            let leaves = queries.par_iter_mut().with_min_len(FEWEST_GAMES_FOR_A_THREAD);
            evaluator.answer(leaves.filter_map(|query| evaluator.prepare(game, query)).collect());
        }
    }

    fn finish(&self, episode: Episode<G>) -> FinishedGame {
        let (outcome, result) = episode.result(self.game);
        let Episode { state, moments, length, search, .. } = episode;
        let samples = targets::samples(
            self.game,
            self.network.architecture(),
            moments,
            &state,
            result,
            &self.settings.targets,
            self.shaping,
        );
        FinishedGame { samples, outcome, length, evaluations: search.evaluations() }
    }
}

/// The rate of self-play on this thread, search and targets included. A `bot` lends its weights, since a trained
/// network plays other positions than a random one.
pub fn evaluations_per_second<G: Game>(
    game: &G,
    config: &Config,
    bot: Option<&Bot>,
    duration: Duration,
) -> Result<f64, TrainError> {
    let game =
        &bot.map_or_else(|| in_run_encoding(game, &config.settings), |bot| Ok(bot.in_own_encoding(game)))?;
    let network = bot.map_or_else(|| first_network(game, config), |bot| Ok(bot.network_for(game)?))?;
    let collector = Collector::new(game, &config.settings, &network, 0.0);
    let began = Instant::now();
    let numbers = (0..).take_while(|&number| number == 0 || began.elapsed() < duration);
    let mut evaluations = 0;
    for number in numbers {
        evaluations += collector.play(number..number + 1)?.iter().map(|game| game.evaluations).sum::<u64>();
    }
    Ok(evaluations as f64 / began.elapsed().as_secs_f64())
}
