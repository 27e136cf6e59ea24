//! Exact values: proof-number search, and expectimax where dice are rolled.

mod budget;
mod distance;
mod expectimax;
mod forced_win;
mod judging;
mod key;
mod perfect;
mod proof;
mod prover;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use budget::Exhausted;
pub(crate) use budget::{Budget, Interrupt};
use evenboard_env::{Action, AnyGame, Game, Outcome, Player};
use evenboard_support::clock::Instant;
pub(crate) use expectimax::{ANY_VALUE, Expectimax};
pub use forced_win::forced_win_within;
use forced_win::{SHORT_WIN_BUDGET, forced_win};
use judging::{TIE, judge_actions};
pub(crate) use perfect::perfect;
use proof::Guide;
use prover::Prover;

use crate::{AgentError, Bot};

/// What perfect play makes of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// White's expected score.
    pub value: f64,
    /// The result, or `None` where chance decides it.
    pub result: Option<Outcome>,
    /// The actions that keep the value. Empty unless a player is to act.
    pub best: Vec<Action>,
    /// Actions that could not be judged within the limits, although the value is proven.
    pub undecided: Vec<Action>,
    /// The positions that the solver holds. Pruning keeps it far below those that can be reached.
    pub positions: u64,
}

impl Solution {
    fn of_win(winner: Player, best: Action) -> Self {
        let result = Outcome::win(winner);
        let value = result.score(Player::White);
        Self { value, result: Some(result), best: vec![best], undecided: Vec::new(), positions: 1 }
    }
}

/// Solves positions of one game, and remembers what it has proven from one call to the next.
///
/// ```
/// use evenboard_agent::Solver;
/// use evenboard_env::{AnyGame, Game, Outcome};
///
/// let game = AnyGame::parse("first-to-8:width=3,height=3,rows=1")?;
/// let solution = Solver::new(&game, 64).solve(&game.start())?;
/// assert_eq!(solution.result, Some(Outcome::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<G: Game = AnyGame> {
    game: G,
    prover: Prover<G>,
    memory_mib: u32,
    max_steps: u64,
    /// True while the full search gives each value that it is asked for.
    skips_short_wins: bool,
}

impl Solver {
    /// The memory of the `perfect` agent, and of `solve` unless it is told otherwise, in MiB. With it, the whole
    /// program stays within 1 GiB.
    pub const DEFAULT_MEMORY_MIB: u32 = 700;
}

impl<G: Game> Solver<G> {
    /// A solver whose table of positions grows with use, up to `memory_mib` MiB.
    pub fn new(game: &G, memory_mib: u32) -> Self {
        let prover = Prover::new(game, u64::from(memory_mib) << 20);
        Self { game: game.clone(), prover, memory_mib, max_steps: u64::MAX, skips_short_wins: false }
    }

    /// The same, but each call gives up after this many steps. A step is an action tried, and a guide's look at a
    /// position counts as the steps that take as long.
    pub fn with_max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// The same, but it gives up once this much time has passed from now.
    pub fn with_max_time(mut self, time: Duration) -> Self {
        self.prover.budget.interrupt.clock = Some((Instant::now(), time));
        self
    }

    /// The same, but it gives up once `stop` is set.
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.prover.budget.interrupt.flags.push(stop);
        self
    }

    /// The same, but it calls `report` now and then with its [steps](Self::steps).
    pub fn on_progress(mut self, report: impl Fn(u64) + Send + Sync + 'static) -> Self {
        self.prover.budget.on_progress = Some(Box::new(report));
        self
    }

    /// The same, with all that it has proven, but it tries first what the bot's network favours. A guide changes the
    /// work that a proof takes, and never a value.
    pub fn guided_by(mut self, bot: &Bot) -> Result<Self, AgentError> {
        self.prover.set_guide(Guide::new(&self.game, bot)?);
        Ok(self)
    }

    /// False once the search has met a roll. Expectimax must try every outcome, and takes no guide.
    pub fn can_use_guide(&self) -> bool {
        !self.prover.has_met_chance()
    }

    /// The steps taken in all calls so far.
    pub fn steps(&self) -> u64 {
        self.prover.budget.steps()
    }

    /// The positions that it holds.
    pub fn positions(&self) -> u64 {
        self.prover.positions()
    }

    /// Proves White's expected score, or fails with [`AgentError::TooLarge`]. A later call goes on from what it has
    /// proven either way.
    pub fn value(&mut self, state: &G::State) -> Result<f64, AgentError> {
        Ok(self.value_and_result(state)?.0)
    }

    /// The [value](Self::value), with the result unless chance decides that. A game of dice that is worth one half is
    /// no draw.
    pub fn value_and_result(&mut self, state: &G::State) -> Result<(f64, Option<Outcome>), AgentError> {
        let (value, _) = self.prove(state)?;
        Ok((rounded(value), forced_result(value)))
    }

    /// Proves the [value](Self::value), and then judges the actions as far as the limits allow.
    pub fn solve(&mut self, state: &G::State) -> Result<Solution, AgentError> {
        let (value, short_win) = self.prove(state)?;
        let judged = judge_actions(&self.game, &mut self.prover, state, value, short_win);
        let [best, undecided] = judged.map_err(|limit| self.too_large(state, limit))?;
        let result = forced_result(value);
        Ok(Solution { value: rounded(value), result, best, undecided, positions: self.positions().max(1) })
    }

    /// The value, and the first action of the short win that gave it, if one did.
    fn prove(&mut self, state: &G::State) -> Result<(f64, Option<Action>), AgentError> {
        self.prover.budget.allow(self.max_steps);
        let of_win = |(winner, line): (Player, Vec<Action>)| {
            (Outcome::win(winner).score(Player::White), line.first().copied())
        };
        if let Some(win) = self.short_win(state) {
            return Ok(of_win(win));
        }
        let value = self.prover.value(state, ANY_VALUE);
        let has_skipped_look = std::mem::replace(&mut self.skips_short_wins, value.is_ok());
        match value {
            Ok(value) => Ok((value, None)),
            Err(limit) => has_skipped_look
                .then(|| self.short_win(state))
                .flatten()
                .map(of_win)
                .ok_or_else(|| self.too_large(state, limit)),
        }
    }

    /// A depth-first search would never come back from the first quiet move to find a mate in two. While the full
    /// search keeps succeeding, the game is small enough to do without this look.
    fn short_win(&self, state: &G::State) -> Option<(Player, Vec<Action>)> {
        if self.skips_short_wins {
            return None;
        }
        forced_win(&self.game, state, SHORT_WIN_BUDGET, &self.prover.budget.interrupt)
    }

    fn too_large(&self, state: &G::State, limit: Exhausted) -> AgentError {
        let limit = match limit {
            Exhausted::Memory => format!("{} MiB of memory", self.memory_mib),
            Exhausted::Steps => format!("{} steps", self.max_steps),
            Exhausted::Time => {
                let time = self.prover.budget.interrupt.clock.map(|(_, time)| time);
                format!("{} seconds", time.unwrap_or_default().as_secs_f32())
            }
            Exhausted::Stopped => return AgentError::Failed("the solver was stopped".to_owned()),
        };
        AgentError::TooLarge(format!(
            "{} is too large to solve from `{}` within the limit of {limit}",
            self.game.variant(),
            self.game.position(state),
        ))
    }
}

/// `value` must not be rounded. Where chance decides, expectimax moves it by a last bit away from 0, ½ and 1.
fn forced_result(value: f64) -> Option<Outcome> {
    [Outcome::White, Outcome::Draw, Outcome::Black]
        .into_iter()
        .find(|outcome| outcome.score(Player::White) == value)
}

fn rounded(value: f64) -> f64 {
    (value / TIE).round() / TIE.recip()
}
