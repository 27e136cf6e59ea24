//! The `perfect` agent.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use evenboard_env::{Action, Game, GameRng, Outcome, Player};
use evenboard_support::clock::Instant;

use super::budget::Interrupt;
use super::distance::{DistanceSearch, Distances};
use super::expectimax::ANY_VALUE;
use super::forced_win::SHORT_WIN_BUDGET;
use super::{Solution, Solver};
use crate::agent::require_decision;
use crate::baselines::Mcts;
use crate::{Agent, AgentError, Contestant, Effort, Wdl};

/// The most steps for one position, which take some tens of seconds.
const MAX_STEPS: u64 = 50_000_000;
/// The share of a time limit that the solver gets. Its table can take a while to grow, and a search may follow.
const SOLVER_TIME_SHARE: f64 = 0.6;
/// The simulations of the search that stands in for the solver, where no clock limits it.
const FALLBACK_SIMULATIONS: u32 = 1000;

/// Keeps the exact value, wins as soon as it can and loses as late as it can. Among equals it plays at random.
///
/// An effort that can be cut short demands an answer, so Monte Carlo search then plays what cannot be solved.
/// All its agents share their tables, so the memory limit holds whatever the number of threads.
pub(crate) fn perfect<G: Game>(game: &G, name: &str, effort: Effort) -> Contestant<G> {
    let solver = Solver::new(game, Solver::DEFAULT_MEMORY_MIB).with_max_steps(MAX_STEPS);
    let oracle = Arc::new(Mutex::new(Oracle { solver, distances: Distances::default(), is_fresh: true }));
    Contestant::new(name, move || {
        Ok(Box::new(Perfect {
            oracle: Arc::clone(&oracle),
            effort: effort.clone(),
            stop: None,
            estimate: None,
        }))
    })
}

struct Oracle<G: Game> {
    solver: Solver<G>,
    distances: Distances,
    is_fresh: bool,
}

impl<G: Game> Oracle<G> {
    /// A solution whose best actions are only those of the best distance.
    fn solve(&mut self, state: &G::State) -> Result<Solution, AgentError> {
        let solver = &mut self.solver;
        let mover = solver.game.mover(state);
        // A tiny game is proven sooner than it is searched for a short win, and the proof serves every later position.
        if std::mem::take(&mut self.is_fresh) {
            solver.prover.budget.allow(SHORT_WIN_BUDGET);
            solver.skips_short_wins = solver.prover.value(&solver.game.start(), ANY_VALUE).is_ok();
        }
        // A short win settles the position without a proof for each of the other actions.
        let (solution, candidates) = match solver.short_win(state) {
            Some((winner, line)) => (Solution::of_win(winner, line[0]), solver.game.actions(state)),
            None => {
                let solution = solver.solve(state)?;
                let candidates = [&solution.best[..], &solution.undecided].concat();
                (solution, candidates)
            }
        };
        let winner = Player::BOTH.into_iter().find(|&side| solution.result == Some(Outcome::win(side)));
        let Some(winner) = winner.filter(|_| candidates.len() > 1) else { return Ok(solution) };
        let mut search = DistanceSearch {
            game: &solver.game,
            winner,
            distances: &mut self.distances,
            prover: &solver.prover,
        };
        let best = if mover == winner {
            search.fastest_wins(state, &candidates).unwrap_or(solution.best)
        } else {
            search.longest_defences(state, candidates)
        };
        Ok(Solution { best, ..solution })
    }
}

struct Perfect<G: Game> {
    oracle: Arc<Mutex<Oracle<G>>>,
    effort: Effort,
    stop: Option<Arc<AtomicBool>>,
    estimate: Option<Wdl>,
}

impl<G: Game> Perfect<G> {
    fn search_instead(
        &self,
        game: &G,
        state: &G::State,
        began: Instant,
        rng: &mut GameRng,
    ) -> Result<Action, AgentError> {
        let time = self.effort.time.map(|time| time.saturating_sub(began.elapsed()));
        let work = time.is_none().then_some(FALLBACK_SIMULATIONS);
        let stop = self.effort.stop.clone().or_else(|| self.stop.clone());
        Mcts::new(Effort { work, time, stop }).act(game, state, rng)
    }
}

impl<G: Game> Agent<G> for Perfect<G> {
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        if let Some(action) = game.winning_action(state, &game.actions(state)) {
            self.estimate = Some(Wdl { win: 1.0, draw: 0.0, loss: 0.0 });
            return Ok(action);
        }
        self.estimate = None;
        let mut oracle = self.oracle.lock().unwrap_or_else(PoisonError::into_inner);
        let began = Instant::now();
        oracle.solver.prover.budget.interrupt = Interrupt {
            flags: self.stop.iter().chain(&self.effort.stop).cloned().collect(),
            clock: self.effort.time.map(|time| (began, time.mul_f64(SOLVER_TIME_SHARE))),
        };
        let solved = oracle.solve(state);
        drop(oracle);
        let error = match solved {
            Ok(solution) if !solution.best.is_empty() => {
                self.estimate = Some(chances(&solution, game.mover(state)));
                return Ok(solution.best[rng.below(solution.best.len())]);
            }
            Ok(_) => {
                AgentError::TooLarge(format!("no action could be proven best in `{}`", game.position(state)))
            }
            Err(error) => error,
        };
        if self.effort.is_interruptible() { self.search_instead(game, state, began, rng) } else { Err(error) }
    }

    fn estimate(&self) -> Option<Wdl> {
        self.estimate
    }

    fn set_effort(&mut self, effort: Effort) {
        self.effort = effort;
    }

    fn stop_on(&mut self, stop: Arc<AtomicBool>) {
        self.stop = Some(stop);
    }

    fn exact_value(&mut self, _: &G, state: &G::State) -> Result<Option<f64>, AgentError> {
        let solver = &mut self.oracle.lock().unwrap_or_else(PoisonError::into_inner).solver;
        solver.prover.budget.interrupt =
            Interrupt { flags: self.stop.iter().cloned().collect(), clock: None };
        Ok(Some(solver.value(state)?))
    }
}

/// The chances of `side`. Where the dice decide, only the expected score is known, and not the share of draws.
fn chances(solution: &Solution, side: Player) -> Wdl {
    let draw = f32::from(solution.result == Some(Outcome::Draw));
    let win = solution.value as f32 - draw / 2.0;
    let for_white = Wdl { win, draw, loss: 1.0 - win - draw };
    if side == Player::White { for_white } else { for_white.flipped() }
}
