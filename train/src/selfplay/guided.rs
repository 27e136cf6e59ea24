//! Self-play for a network that is not ours: the caller answers each query, and gets states with their targets.

#![allow(missing_docs)]

use evenboard_agent::plumbing::Search;
use evenboard_agent::{Evaluator, Query, Wdl};
use evenboard_env::{Action, Game, Outcome};
use evenboard_support::names::normalise;

use super::episode::Episode;
use super::moment::PlayedGame;
use crate::config::keys::TrainingKeys;
use crate::{Config, TrainError};

/// They only say how our own learner's rounds are cut.
const IDLE_KEYS: [&str; 2] = ["selfplay.round_positions", "selfplay.tch_batch"];

/// How the games are played and their targets worked out.
pub struct GuidedRules(pub(super) TrainingKeys);

/// One game under way.
pub struct GuidedGame<G: Game> {
    episode: Episode<G>,
    values_chance: bool,
}

/// What a network should have said of one state.
pub struct Lesson<S> {
    pub state: S,
    /// Empty if only the value is learned.
    pub policy: Vec<(Action, f32)>,
    /// For the mover.
    pub chances: Wdl,
}

/// A finished game.
pub struct Lessons<S> {
    pub number: u64,
    pub outcome: Outcome,
    /// Its actions, rolls included.
    pub length: usize,
    pub evaluations: u64,
    /// In the order of play, each before its mirror images.
    pub lessons: Vec<Lesson<S>>,
}

impl GuidedRules {
    /// The general defaults, changed by assignments to keys of `selfplay` and `targets`. A game's preset is left
    /// out, since it is tuned for our own network.
    pub fn new<G: Game>(game: &G, seed: u64, assignments: &[String]) -> Result<Self, TrainError> {
        let mut config = Config::general(game.variant());
        config.settings.seed = seed;
        Self::over(config, assignments)
    }

    pub(super) fn over(mut config: Config, assignments: &[String]) -> Result<Self, TrainError> {
        for assignment in assignments {
            let key = assignment.split('=').next().unwrap_or_default().trim();
            let name = normalise(key);
            let is_ours = name.starts_with("selfplay.") || name.starts_with("targets.");
            if !is_ours || IDLE_KEYS.iter().any(|idle| normalise(idle) == name) {
                let reason =
                    "has no effect here; only keys that shape games (selfplay) or samples (targets) do";
                return Err(TrainError::setting(key, reason));
            }
            config.set(assignment)?;
        }
        Ok(Self(config.settings))
    }

    /// The most simulations in one decision.
    pub fn simulations(&self) -> u32 {
        self.0.selfplay.simulations.max(self.0.selfplay.cheap_simulations)
    }
}

impl<G: Game> GuidedGame<G> {
    /// The game with this number, for the answers of this kind of evaluator.
    pub fn new(game: &G, rules: &GuidedRules, number: u64, evaluator: &impl Evaluator<G>) -> Self {
        let episode = Episode::new(game, &rules.0, number, Search::new(evaluator));
        Self { episode, values_chance: evaluator.values_chance() }
    }

    /// Takes in the last answer and plays on. True if there is a new query, false if the game is over.
    pub fn advance(&mut self, game: &G, rules: &GuidedRules) -> bool {
        self.episode
            .advance(game, &rules.0, self.values_chance)
            .expect("only an opponent can fail, and there is none")
    }

    pub fn query(&mut self) -> Query<'_, G> {
        self.episode.search.query()
    }

    pub fn finish(self, game: &G, GuidedRules(keys): &GuidedRules) -> Lessons<G::State> {
        Lessons::new(game, self.episode.finish(game, &keys.targets, keys.targets.shaping as f32), keys)
    }
}

impl<S> Lessons<S> {
    pub(super) fn new<G: Game<State = S>>(game: &G, played: PlayedGame<S>, keys: &TrainingKeys) -> Self {
        let PlayedGame { number, outcome, length, evaluations, moments, .. } = played;
        let symmetries = if keys.targets.symmetries { game.symmetries() } else { 0 };
        let mut lessons = Vec::new();
        for moment in moments {
            let [win, draw, loss, _] = moment.target;
            let chances = Wdl { win, draw, loss };
            let policy: Vec<_> = moment.actions.into_iter().zip(moment.policy).collect();
            let image = |symmetry| {
                let state = game.map_state(&moment.state, symmetry)?;
                let mapped = |&(action, share)| (game.map_action(&moment.state, action, symmetry), share);
                Some(Lesson { state, policy: policy.iter().map(mapped).collect(), chances })
            };
            let images: Vec<_> = (0..symmetries).filter_map(image).collect();
            lessons.push(Lesson { state: moment.state, policy, chances });
            lessons.extend(images);
        }
        Self { number, outcome, length, evaluations, lessons }
    }
}
