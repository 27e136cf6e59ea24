//! Exact values: minimax with alpha-beta pruning, and expectimax where dice are rolled.

mod distance;
mod forced_win;
mod interrupt;
mod perfect;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use evenboard_env::{Action, AnyGame, Game, Outcome, Player, Turn};
use forced_win::forced_win;
pub use forced_win::forced_win_within;
use interrupt::Exhausted;
pub(crate) use interrupt::Interrupt;
pub(crate) use perfect::perfect;
pub(crate) use search::{ANY_VALUE, ExactSearch};

use crate::AgentError;

/// Values closer than this count as equal, since sums of sixths depend on their order.
const TIE: f64 = 1e-12;
/// The positions that a look for a short win visits for each side.
const SHORT_WIN_BUDGET: u64 = 100_000;
/// The same for all of a position's actions together, where the full search could not judge them.
const UNDECIDED_BUDGET: u64 = 256 * SHORT_WIN_BUDGET;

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
    /// The distinct positions that the solver holds. Pruning keeps it far below those that can be reached.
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
    search: ExactSearch<G>,
    memory_mib: u32,
    max_steps: u64,
}

impl Solver {
    /// The memory of the `perfect` agent, and of `solve` unless it is told otherwise, in MiB.
    pub const DEFAULT_MEMORY_MIB: u32 = 1024;
}

impl<G: Game> Solver<G> {
    /// A solver whose table of positions stays within `memory_mib` MiB.
    pub fn new(game: &G, memory_mib: u32) -> Self {
        let search = ExactSearch::new(u64::from(memory_mib) << 20);
        Self { game: game.clone(), search, memory_mib, max_steps: u64::MAX }
    }

    /// The same, but it gives up on a position after trying this many actions.
    pub fn with_max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// The same, but it gives up once `stop` is set.
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.search.interrupt.flags.push(stop);
        self
    }

    /// Solves a position, or fails with [`AgentError::TooLarge`].
    pub fn solve(&mut self, state: &G::State) -> Result<Solution, AgentError> {
        let had_table = self.search.positions() > 0;
        let mut solution = self.attempt(state);
        if !solution.as_ref().is_ok_and(|solution| solution.undecided.is_empty()) {
            self.search.clear();
            if had_table {
                // Earlier positions may have taken the room that this one needs.
                return self.solve(state);
            }
        }
        if let Ok(solution) = &mut solution {
            solution.value = (solution.value / TIE).round() / TIE.recip();
        }
        solution.map_err(|limit| self.too_large(state, limit))
    }

    /// A depth-first search would never come back from the first quiet move to find a mate in two. Once the table
    /// holds proofs, the game is small enough to do without this look.
    fn short_win(&self, state: &G::State) -> Option<(Player, Vec<Action>)> {
        if self.search.positions() > 0 {
            return None;
        }
        forced_win(&self.game, state, SHORT_WIN_BUDGET, &self.search.interrupt)
    }

    fn attempt(&mut self, state: &G::State) -> Result<Solution, Exhausted> {
        let short_win = self.short_win(state);
        let Self { game, search, .. } = self;
        search.steps_left = self.max_steps;
        let score_of_win = |(winner, _)| Outcome::win(winner).score(Player::White);
        let value = short_win.map(score_of_win).map_or_else(|| search.value(game, state, ANY_VALUE), Ok)?;
        let mut best = Vec::new();
        let mut undecided = Vec::new();
        if let Turn::Player(player) = game.turn(state) {
            let sign = f64::from(player.sign());
            let enough = value - sign * TIE;
            let actions = game.actions(state);
            let budget = SHORT_WIN_BUDGET.min(UNDECIDED_BUDGET / actions.len() as u64);
            for action in actions {
                let next = game.after(state, action);
                let bound = match search.value(game, &next, [enough - TIE / 2.0, enough + TIE / 2.0]) {
                    Ok(bound) => Some(bound),
                    Err(Exhausted::Stopped) => return Err(Exhausted::Stopped),
                    Err(_) => forced_win(game, &next, budget, &search.interrupt).map(score_of_win),
                };
                match bound {
                    Some(bound) if sign * (bound - enough) >= 0.0 => best.push(action),
                    Some(_) => {}
                    None => undecided.push(action),
                }
            }
        }
        let mut outcomes = [Outcome::White, Outcome::Draw, Outcome::Black].into_iter();
        let result = outcomes.find(|outcome| outcome.score(Player::White) == value);
        Ok(Solution { value, result, best, undecided, positions: search.positions().max(1) })
    }

    fn too_large(&self, state: &G::State, limit: Exhausted) -> AgentError {
        let limit = match limit {
            Exhausted::Memory => format!("{} MiB of memory", self.memory_mib),
            Exhausted::Steps => format!("{} steps", self.max_steps),
            Exhausted::Stopped => return AgentError::Failed("the solver was stopped".to_owned()),
        };
        AgentError::TooLarge(format!(
            "{} is too large to solve from `{}` within the limit of {limit}",
            self.game.variant(),
            self.game.position(state),
        ))
    }
}
