//! Best responses: bots that are trained for nothing but beating one of a cell's.

use std::path::Path;

use evenboard_agent::plumbing::AgentFile;
use evenboard_env::{Game, Player};
use serde_json::json;

use super::context::{Cell, Host};
use super::level::Level;
use super::narrowing::Sample;
use super::round_robin::Fixtures;
use super::runs::{bot_file, stage_folder};
use crate::stats::Scores;
use crate::study::results::warnings::ONE_SIDED;
use crate::study::{BotOrder, CellSpec, Parent};
use crate::{Estimate, EvalError};

/// Against each of the other bots.
const GAMES: u64 = 32;

/// A bot that begins as the one in `file`, and trains against it at these simulations for an ordinary bot's budget.
pub(crate) fn best_response<G: Game>(
    game: &G,
    spec: &CellSpec,
    host: &Host<G>,
    file: &Path,
    sims: u32,
    folder: &Path,
) -> Result<AgentFile, EvalError> {
    host.train(&BotOrder {
        game,
        recipe: &spec.recipe,
        seed: spec.seed_for("exploit", 0),
        number: 0,
        folder,
        parent: Some(Parent { file: file.to_owned(), share: 1.0 }),
        against: Some(format!("{}:sims={sims},search={}", file.display(), spec.method.search_name())),
        stop: host.stop.clone(),
    })
}

impl<G: Game> Cell<'_, G> {
    /// The side that nearly always loses, if a best response does better with it than the bots do. They may never have
    /// learned it, since they seldom saw it win.
    ///
    /// It trains against one bot with little search, so that it sees some wins. It is tested against the others, so
    /// that a trick which works on that one alone counts for nothing.
    pub fn unplayed_side(&self, level: Level, sample: &Sample) -> Result<Option<Player>, EvalError> {
        let side = if sample.estimate.score < 0.5 { Player::White } else { Player::Black };
        let own = |score: f64| 0.5 + f64::from(side.sign()) * (score - 0.5);
        if own(sample.estimate.score) > 0.5 - ONE_SIDED {
            return Ok(None);
        }
        let name = format!("{}-response", level.name);
        let test = || self.score_of_response(level, sample, side);
        let (response, _) = self.steps.stored(&name, json!([sample.runs.hashes(), side]), test)?;
        let [low, high] = sample.estimate.interval.map(own);
        Ok((response.interval[0] > low.max(high)).then_some(side))
    }

    fn score_of_response(&self, level: Level, sample: &Sample, side: Player) -> Result<Estimate, EvalError> {
        self.tell("Training a bot to beat the others, in case they cannot play the losing side.");
        let runs = stage_folder(self.folder, level.stage);
        let sims = self.spec.method.less_search();
        let folder = runs.join(format!("response_{sims}_{}", self.spec.method.search_name()));
        let response = best_response(self.game, self.spec, &self.host, &bot_file(&runs, 0), sims, &folder)?;
        let response = self.team(&[vec![response]], level.sims)?;
        let others = self.team(&sample.runs.late[1..], level.sims)?;
        let mut teams = [&response, &others];
        let mut pairings: Vec<_> = (0..others.len()).map(|other| [0, other]).collect();
        if side == Player::Black {
            teams.reverse();
            pairings.iter_mut().for_each(|pairing| pairing.reverse());
        }
        let mut scores = Scores::default();
        let schedule = self.schedule("response games", level.stage, GAMES).unadjusted();
        let refutations = level.refutations();
        Fixtures { refutations: Some(&refutations), ..Fixtures::new(teams, &pairings) }.play(
            self.game,
            schedule,
            |_, played| {
                scores.add(played.outcome.score(side));
            },
        )?;
        Ok(Estimate::over_games(scores))
    }
}
