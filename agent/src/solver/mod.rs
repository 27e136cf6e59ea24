//! Exact values: proof-number search, and expectimax where dice are rolled.

mod budget;
mod distance;
mod expectimax;
mod forced_win;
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
use evenboard_env::{Action, AnyGame, Game, Outcome, Player, Turn};
use evenboard_support::clock::Instant;
pub(crate) use expectimax::{ANY_VALUE, Expectimax};
use forced_win::forced_win;
pub use forced_win::forced_win_within;
pub(crate) use perfect::perfect;
use proof::Guide;
use prover::Prover;

use crate::{AgentError, Bot};

/// Values closer than this count as equal, since sums of sixths depend on their order.
const TIE: f64 = 1e-12;
/// The positions that a look for a short win visits for each side.
const SHORT_WIN_BUDGET: u64 = 100_000;
/// The same for all of a position's actions together, where the full search could not judge them.
const UNDECIDED_BUDGET: u64 = 256 * SHORT_WIN_BUDGET;
/// Judging a position's actions may take this many steps, or this many times all the steps before, if that is more.
const JUDGING_STEPS: u64 = 20_000_000;
const JUDGING_FACTOR: u64 = 3;
/// The steps for each action in the first round of judging, which is enough to find those that are already proven.
const FIRST_ROUND_STEPS: u64 = 1000;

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
    /// Whether the full search gave the last value that it was asked for.
    is_within_reach: bool,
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
        Self { game: game.clone(), prover, memory_mib, max_steps: u64::MAX, is_within_reach: false }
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
        Ok(rounded(self.prove(state)?.0))
    }

    /// Proves the [value](Self::value), and then judges the actions as far as the limits allow.
    pub fn solve(&mut self, state: &G::State) -> Result<Solution, AgentError> {
        let (value, short_win) = self.prove(state)?;
        let judged = self.judge_actions(state, value, short_win);
        let [best, undecided] = judged.map_err(|limit| self.too_large(state, limit))?;
        let mut outcomes = [Outcome::White, Outcome::Draw, Outcome::Black].into_iter();
        let result = outcomes.find(|outcome| outcome.score(Player::White) == value);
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
        let has_skipped_look = std::mem::replace(&mut self.is_within_reach, value.is_ok());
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
        if self.is_within_reach {
            return None;
        }
        forced_win(&self.game, state, SHORT_WIN_BUDGET, &self.prover.budget.interrupt)
    }

    /// The actions that keep the value, and those that could not be judged. They take turns, with ever more steps, so
    /// that a hard one does not starve the rest.
    fn judge_actions(
        &mut self,
        state: &G::State,
        value: f64,
        known_best: Option<Action>,
    ) -> Result<[Vec<Action>; 2], Exhausted> {
        let Turn::Player(player) = self.game.turn(state) else { return Ok(Default::default()) };
        let actions = self.game.actions(state);
        if value == Outcome::win(!player).score(Player::White) {
            return Ok([actions, Vec::new()]);
        }
        let sign = f64::from(player.sign());
        let enough = value - sign * TIE;
        let is_enough = |bound: f64| sign * (bound - enough) >= 0.0;
        let window = [enough - TIE / 2.0, enough + TIE / 2.0];
        let allowed = JUDGING_STEPS.max(JUDGING_FACTOR * self.steps()).min(self.prover.budget.steps_left());
        let last_step = self.steps() + allowed;

        let mut verdicts: Vec<_> = actions
            .iter()
            .map(|&action| if known_best == Some(action) { Ok(true) } else { Err(Exhausted::Steps) })
            .collect();
        let mut share = FIRST_ROUND_STEPS;
        loop {
            for (&action, verdict) in actions.iter().zip(&mut verdicts) {
                if *verdict == Err(Exhausted::Steps) {
                    self.prover.budget.allow(share);
                    *verdict = self.prover.value(&self.game.after(state, action), window).map(is_enough);
                }
            }
            if verdicts.contains(&Err(Exhausted::Stopped)) {
                return Err(Exhausted::Stopped);
            }
            let waiting = verdicts.iter().filter(|&&verdict| verdict == Err(Exhausted::Steps)).count() as u64;
            share = last_step.saturating_sub(self.steps()).checked_div(waiting).unwrap_or(0).min(4 * share);
            if share < FIRST_ROUND_STEPS {
                break;
            }
        }

        let look = SHORT_WIN_BUDGET.min(UNDECIDED_BUDGET / actions.len() as u64);
        let mut best = Vec::new();
        let mut undecided = Vec::new();
        for (action, verdict) in actions.into_iter().zip(verdicts) {
            let by_short_win = || {
                let next = self.game.after(state, action);
                let (winner, _) = forced_win(&self.game, &next, look, &self.prover.budget.interrupt)?;
                Some(is_enough(Outcome::win(winner).score(Player::White)))
            };
            match verdict.ok().or_else(by_short_win) {
                Some(true) => best.push(action),
                Some(false) => {}
                None => undecided.push(action),
            }
        }
        Ok([best, undecided])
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

fn rounded(value: f64) -> f64 {
    (value / TIE).round() / TIE.recip()
}
