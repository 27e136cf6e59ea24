//! Short matches against baselines, to watch a run by.

use evenboard_agent::{AgentError, Contestant};
use evenboard_env::{Game, Variant};
use evenboard_eval::plumbing::longest_opening;
use evenboard_eval::{Schedule, play_match};

use super::metrics::BaselineScore;
use super::options::Run;
use crate::config::keys::TrainingKeys;
use crate::config::seat_opponent;
use crate::{Config, TrainError};

pub(super) struct Monitor<G: Game> {
    opponents: Vec<Contestant<G>>,
    /// The one that the run learns to beat, if any. It is watched too.
    pub fixed_opponent: Option<Contestant<G>>,
    schedule: Schedule,
}

impl<G: Game> Monitor<G> {
    pub fn new(game: &G, config: &Config, run: &Run) -> Result<Self, TrainError> {
        let TrainingKeys { monitor, seed, .. } = &config.settings;
        let shipped = |variant: &Variant| run.shipped_bot.or_else(|| evenboard_bots::shipped(variant));
        let fixed_opponent = config.against.as_deref().map(|text| seat_opponent(text, game, shipped));
        let fixed_opponent =
            fixed_opponent.transpose().map_err(|error| TrainError::setting("against", error))?;
        let mut opponents: Vec<Contestant<G>> = Vec::new();
        for text in monitor.opponents.iter().filter(|&text| Some(text) != config.against.as_ref()) {
            match seat_opponent(text, game, shipped) {
                Ok(opponent) => opponents.push(opponent),
                // What a run learns does not rest on these matches, so a missing file does not stop it.
                Err(error @ AgentError::BotFile { .. }) if run.resume => {
                    run.warn(&format!("{error}; the run is not scored against it"));
                }
                Err(error) => return Err(TrainError::setting("monitor.opponents", error)),
            }
        }
        // A tiny board may be too short for the opening, which must not stop the run.
        let opening = longest_opening(game, monitor.opening);
        Ok(Self {
            opponents,
            fixed_opponent,
            schedule: Schedule::new(monitor.games).with_opening(opening).with_seed(*seed).unadjusted(),
        })
    }

    pub fn check(&self, game: &G, bot: &Contestant<G>) -> Result<Vec<BaselineScore>, TrainError> {
        let score = |opponent: &Contestant<G>| {
            let result = play_match(game, bot, opponent, &self.schedule, None)?;
            Ok(BaselineScore {
                agent: opponent.name().to_owned(),
                games: result.games,
                score: result.score,
                interval: result.interval,
            })
        };
        self.fixed_opponent.iter().chain(&self.opponents).map(score).collect()
    }
}
