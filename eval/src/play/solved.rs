//! A solved position, as front ends report it.

use evenboard_agent::{AgentError, Contestant, Solver};
use evenboard_env::{Action, Game, Outcome, Player};
use serde::Serialize;

use super::game_profile::GameProfile;
use crate::{EvalError, VERSION};

/// A second or two. A limit on work, and not on time, gives the same answer on every machine.
const QUICK_STEPS: u64 = 3_000_000;
/// `perfect` must solve every position that it meets, so it plays only a game that took at most this many steps.
pub(crate) const PERFECT_PLAY_STEPS: u64 = 500_000;

/// The keys of `solve --json`, which docs/balance.md explains.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Solved {
    pub variant: String,
    pub position: String,
    pub first_mover: Player,
    pub value: f64,
    pub result: Option<Outcome>,
    pub best: Vec<String>,
    pub undecided: Vec<String>,
    pub positions: u64,
    pub version: &'static str,
}

/// Solves a position with a solver of its game.
pub fn solve<G: Game>(game: &G, state: &G::State, mut solver: Solver<G>) -> Result<Solved, AgentError> {
    let solution = solver.solve(state)?;
    Ok(Solved {
        variant: game.variant().to_string(),
        position: game.position(state),
        first_mover: game.first_mover(state),
        value: solution.value,
        result: solution.result,
        best: sorted_texts(game, state, &solution.best),
        undecided: sorted_texts(game, state, &solution.undecided),
        positions: solution.positions,
        version: VERSION,
    })
}

fn sorted_texts<G: Game>(game: &G, state: &G::State, actions: &[Action]) -> Vec<String> {
    let mut texts: Vec<_> = actions.iter().map(|&action| game.action_text(state, action)).collect();
    texts.sort();
    texts
}

/// The steps of a quick try at a game.
pub(crate) fn quick_steps<G: Game>(game: &G) -> u64 {
    if GameProfile::measure(game).may_be_provable() { QUICK_STEPS } else { QUICK_STEPS / 32 }
}

pub(crate) fn is_quickly_proven<G: Game>(game: &G) -> bool {
    Solver::new(game, Solver::DEFAULT_MEMORY_MIB)
        .with_max_steps(quick_steps(game))
        .value(&game.start())
        .is_ok()
}

/// Who plays a game that has no bot: `perfect` if the game is small enough, and otherwise a plain search.
pub fn fallback_player<G: Game>(game: &G) -> Result<Contestant<G>, EvalError> {
    let mut solver = Solver::new(game, Solver::DEFAULT_MEMORY_MIB).with_max_steps(PERFECT_PLAY_STEPS);
    let is_small = solver.solve(&game.start()).is_ok_and(|solution| solution.undecided.is_empty());
    Ok(Contestant::parse(if is_small { "perfect" } else { "mcts:sims=200" }, game, |_| None)?)
}
