//! What the solver can prove of a cell.

use evenboard_agent::plumbing::AgentFile;
use evenboard_agent::{AgentError, Bot, Contestant, Solver};
use evenboard_env::{Action, Game, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Cell;
use crate::balance::level;
use crate::play::solved::{PERFECT_PLAY_STEPS, quick_steps};
use crate::stats::Goal;
use crate::study::{Measurement, MoveValue, Proof, Rung};
use crate::{Estimate, EvalError, Profile, Verdict};

/// The result of perfect play.
#[derive(Serialize, Deserialize)]
pub(crate) struct Proven {
    value: f64,
    proof: Proof,
    first_moves: Vec<MoveValue>,
    /// Of games between perfect players, if those are quick to play.
    profile: Option<Profile>,
}

impl Proven {
    /// Without chance, a proof says little of how ordinary players fare, so their verdict must be decided too.
    pub fn goal_for_ordinary_play(&self, margin: f64) -> Option<Goal> {
        self.proof.result.map(|_| Goal::Verdict { margin })
    }

    /// The measurement with this as its score.
    pub fn into_headline_of(self, mut measurement: Measurement) -> Measurement {
        let estimate = Estimate::exact(self.value);
        let draw_rate = self.proof.result.map(|result| f64::from(result == Outcome::Draw));
        let draw_rate = draw_rate.or(self.profile.as_ref().map(|profile| profile.draw_rate));
        measurement.ladder.push(Rung { level: "perfect".to_owned(), estimate, draw_rate });
        Measurement {
            estimate,
            adjusted: None,
            variance_shares: None,
            to_halve: None,
            draw_rate,
            proof: Some(self.proof),
            best_play: None,
            first_move_values: self.first_moves,
            first_move_position: None,
            profile: self.profile,
            ..measurement
        }
    }
}

impl<G: Game> Cell<'_, G> {
    /// The value of the start says nothing of games that begin elsewhere.
    pub fn may_solve(&self) -> bool {
        self.spec.method.solve && self.spec.method.opening == 0
    }

    /// The first try, which takes a second or two.
    pub fn prove_quickly(&self) -> Result<Option<Proven>, EvalError> {
        if !self.may_solve() {
            return Ok(None);
        }
        self.steps.stored_beside("proof", json!(null), || {
            let Some((mut proven, is_easy)) = self.solve(quick_steps(self.game), None)? else {
                return Ok(None);
            };
            // A short forced win can be proven in a game whose other lines are too large to play perfectly.
            if is_easy {
                proven.profile = self.perfect_play()?;
            }
            Ok(Some(proven))
        })
    }

    /// A longer try, with a bot to put the actions in order.
    pub fn prove(&self, steps: u64, guide: &AgentFile) -> Result<Option<Proven>, EvalError> {
        let prove = || Ok(self.solve(steps, guide.bot())?.map(|(proven, _)| proven));
        self.steps.stored_beside(&format!("proof-{steps}"), json!(guide.hash()), prove)
    }

    /// With the result, whether it was so easy that `perfect` can play the whole game.
    fn solve(&self, steps: u64, guide: Option<&Bot>) -> Result<Option<(Proven, bool)>, EvalError> {
        let game = self.game;
        let mut solver = Solver::new(game, Solver::DEFAULT_MEMORY_MIB).with_max_steps(steps);
        if let Some(guide) = guide {
            solver = solver.guided_by(guide)?;
        }
        if let Some(stop) = &self.host.stop {
            solver = solver.stopped_by(stop.clone());
        }
        let start = game.start();
        let (value, result) = match solver.value_and_result(&start) {
            Err(_) if self.is_stopped() => return Err(EvalError::Stopped),
            Err(AgentError::TooLarge(_)) => return Ok(None),
            value => value?,
        };
        let positions = solver.positions().max(1);
        let actions = self.first_moves();
        let mut solver = solver.with_max_steps(steps / actions.len().max(1) as u64);
        let judge = |&action: &Action| {
            let score = solver.value(&game.after(&start, action)).ok()?;
            Some(MoveValue {
                action: game.action_text(&start, action),
                score,
                proven: true,
                games: 0,
                fairest: false,
            })
        };
        let mut first_moves = MoveValue::ranked(actions.iter().filter_map(judge).collect(), game, &start);
        // The moves that are nearest to even tend to be the hardest to judge.
        if first_moves.len() < actions.len() {
            first_moves.iter_mut().for_each(|one| one.fairest &= one.score == 0.5);
        }
        // When the time is up, the proof stands with the first moves that were judged by then.
        if self.is_stopped() && self.steps.seconds_left() > 0.0 {
            return Err(EvalError::Stopped);
        }
        let is_easy = first_moves.len() == actions.len() && solver.steps() <= PERFECT_PLAY_STEPS;
        let best =
            first_moves.iter().filter(|one| one.score == value).map(|one| one.action.clone()).collect();
        let proven = Proven { value, proof: Proof { result, best, positions }, first_moves, profile: None };
        Ok(Some((proven, is_easy)))
    }

    fn perfect_play(&self) -> Result<Option<Profile>, EvalError> {
        let schedule = self.schedule("perfect", 0, self.spec.method.pairing_games).unadjusted();
        let perfect = Contestant::parse("perfect", self.game, |_| None)?;
        match level(self.game, &perfect, &schedule, Verdict::DEFAULT_MARGIN) {
            Err(EvalError::Agent(AgentError::TooLarge(_))) => Ok(None),
            level => Ok(Some(level?.profile)),
        }
    }
}
