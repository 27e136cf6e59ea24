//! Games of one variant by one player, whatever evaluates its positions.

use std::sync::Arc;

use evenboard_agent::plumbing::{
    Leaves, Network, NetworkEvaluator, Outline, Outside, QuantisedNetwork, Search, answer,
};
use evenboard_agent::{AgentError, Contestant, Evaluator};
use evenboard_env::Game;

use super::episode::Episode;
use super::moment::PlayedGame;
use super::opponent::Opponent;
#[cfg(feature = "tch")]
use crate::config::keys::Backend;
use crate::config::keys::TrainingKeys;
#[cfg(feature = "tch")]
use crate::learner::TchEvaluator;

/// Who makes the decisions.
#[derive(Clone)]
pub(crate) enum Inference<G: Game> {
    Native(Arc<QuantisedNetwork>),
    #[cfg(feature = "tch")]
    Tch(Arc<TchEvaluator>),
    Outside(Outside),
    /// An agent whose search is not ours to run.
    Agent(Contestant<G>),
}

impl<G: Game> Inference<G> {
    #[cfg_attr(not(feature = "tch"), expect(unused_variables, reason = "only tch is a choice"))]
    pub fn of_network(network: &Arc<Network>, settings: &TrainingKeys) -> Self {
        #[cfg(feature = "tch")]
        if settings.inference == Backend::Tch {
            return Self::Tch(Arc::new(TchEvaluator::new(network, settings.device.into())));
        }
        Self::Native(Arc::new(QuantisedNetwork::new(network)))
    }

    /// How many games are played together. Batches are cut by game number, not by thread, since their make-up
    /// can change the last bit of a result.
    pub fn batch_len(&self, settings: &TrainingKeys) -> u64 {
        match self {
            Self::Native(_) | Self::Agent(_) => 1,
            _ => settings.selfplay.tch_batch as u64,
        }
    }
}

pub(crate) struct Table<G: Game> {
    /// In the encoding that the network reads.
    pub game: G,
    pub inference: Inference<G>,
    /// Whether positions before a roll are among the moments.
    pub keeps_chance: bool,
    /// The share of the value target that comes from material.
    pub shaping: f32,
    /// Takes one side of every game, if there is one.
    pub opponent: Option<Contestant<G>>,
}

type Played<G> = Result<Vec<PlayedGame<<G as evenboard_env::Rules>::State>>, AgentError>;

impl<G: Game> Table<G> {
    /// Plays the games with these numbers, and gives them in that order.
    pub fn play(&self, settings: &TrainingKeys, numbers: &[u64]) -> Played<G> {
        let episodes = match &self.inference {
            Inference::Native(network) => {
                self.play_alone(settings, numbers, &mut NetworkEvaluator::quantised(network))?
            }
            #[cfg(feature = "tch")]
            Inference::Tch(evaluator) => self.play_on_tch(settings, numbers, evaluator)?,
            Inference::Outside(outside) => self.play_in_step(settings, numbers, outside)?,
            Inference::Agent(_) => {
                self.play_alone(settings, numbers, &mut Outline::new(&self.game, false))?
            }
        };
        Ok(episodes
            .into_iter()
            .map(|episode| episode.finish(&self.game, &settings.targets, self.shaping))
            .collect())
    }

    fn episodes(
        &self,
        settings: &TrainingKeys,
        numbers: &[u64],
        evaluator: &impl Evaluator<G>,
    ) -> Result<Vec<Episode<G>>, AgentError> {
        let begin = |&number: &u64| {
            let episode = Episode::new(&self.game, settings, number, Search::new(evaluator));
            Ok(match (&self.inference, &self.opponent) {
                (Inference::Agent(agent), _) => episode.against(Opponent::on_both_sides(agent)?),
                (_, Some(opponent)) => episode.against(Opponent::for_game(opponent, number)?),
                (_, None) => episode,
            })
        };
        numbers.iter().map(begin).collect()
    }

    fn play_alone(
        &self,
        settings: &TrainingKeys,
        numbers: &[u64],
        evaluator: &mut impl Evaluator<G>,
    ) -> Result<Vec<Episode<G>>, AgentError> {
        let mut episodes = self.episodes(settings, numbers, evaluator)?;
        for episode in &mut episodes {
            while episode.advance(&self.game, settings, self.keeps_chance)? {
                evaluator.begin_search();
                evaluator.evaluate(&self.game, &mut [episode.search.query()]);
                episode.finish_search(&self.game, evaluator);
            }
        }
        Ok(episodes)
    }

    /// Each call of the network has a leaf of every game that is not over.
    fn play_in_step(
        &self,
        settings: &TrainingKeys,
        numbers: &[u64],
        outside: &Outside,
    ) -> Result<Vec<Episode<G>>, AgentError> {
        let game = &self.game;
        let mut episodes = self.episodes(settings, numbers, &Outline::new(game, outside.values_chance))?;
        let mut leaves = Leaves::default();
        let mut waiting: Vec<_> = episodes.iter_mut().collect();
        loop {
            leaves.clear();
            for episode in std::mem::take(&mut waiting) {
                while episode.advance(game, settings, self.keeps_chance)? {
                    if leaves.take(game, &mut episode.search.query()) {
                        waiting.push(episode);
                        break;
                    }
                }
            }
            if waiting.is_empty() {
                return Ok(episodes);
            }
            let answers = outside.network.answer(&game.encoding(), &leaves)?;
            for (episode, row) in waiting.iter_mut().zip(leaves.rows(&answers)) {
                answer(&mut episode.search.query(), row);
            }
        }
    }

    /// Every free thread takes some of the games to their next leaf and encodes it, and one pass answers them all.
    #[cfg(feature = "tch")]
    fn play_on_tch(
        &self,
        settings: &TrainingKeys,
        numbers: &[u64],
        evaluator: &TchEvaluator,
    ) -> Result<Vec<Episode<G>>, AgentError> {
        use evenboard_agent::Query;
        use rayon::prelude::*;

        /// Fewer are not worth waking one.
        const FEWEST_GAMES_FOR_A_THREAD: usize = 32;

        let game = &self.game;
        let mut episodes = self.episodes(settings, numbers, evaluator)?;
        loop {
            let to_next_leaf = |episode: &mut Episode<G>| {
                while episode.advance(game, settings, self.keeps_chance)? {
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
                return Ok(episodes);
            }
            let leaves = queries.par_iter_mut().with_min_len(FEWEST_GAMES_FOR_A_THREAD);
            evaluator.answer(leaves.filter_map(|query| evaluator.prepare(game, query)).collect());
        }
    }
}
