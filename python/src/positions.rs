//! What can be asked about one position. Each function gives the JSON that its command prints.

use std::sync::Arc;

use evenboard_agent::plumbing::{Analyst, usual_analyst};
use evenboard_agent::{AgentError, Solver};
use evenboard_env::Game;
use evenboard_eval::EvalError;
use evenboard_train::TrainError;
use evenboard_train::plumbing::{SolveRequest, run_solve};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::bot::PyBot;
use crate::convert::{self, Object, json, maybe_number, maybe_whole, raise, raise_training};
use crate::host::Host;
use crate::state::PyState;

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    state: PyState,
    agent: Option<PyRef<'_, PyBot>>,
    max_minutes: &Object<'_>,
    memory: &Object<'_>,
    threads: &Object<'_>,
    watcher: &Object<'_>,
) -> PyResult<String> {
    let host = Host::new(Some(watcher));
    let herald = host.herald.clone();
    let request = SolveRequest {
        memory_mib: maybe_whole("memory", memory, 1..=1 << 20)?.unwrap_or(Solver::DEFAULT_MEMORY_MIB),
        max_minutes: maybe_number("max_minutes", max_minutes)?,
        guide: agent.map(|agent| agent.bot.clone()),
        stop: herald.stop.clone(),
        on_progress: Arc::new(move |spent, text| herald.progress("solve", spent, text)),
    };
    let remedy = "raise memory or max_minutes, give a smaller board or a later position, or use study()";
    let work = || {
        run_solve(state.rules(), &state.state, &request, &evenboard::catalogue()).map_err(|error| match error
        {
            TrainError::Eval(EvalError::Agent(error)) => with_remedy(error, remedy),
            other => raise_training(other),
        })
    };
    Ok(json(&host.run(py, convert::threads(threads)?, work)?))
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    state: PyState,
    agent: Option<Object<'_>>,
    seed: &Object<'_>,
    watcher: &Object<'_>,
) -> PyResult<String> {
    let (game, seed, mut host) = (state.rules(), convert::seed(seed)?, Host::new(Some(watcher)));
    let usual = || PyString::new(py, usual_analyst(evenboard_bots::shipped(game.variant()).is_some()));
    let contestant = host.seat(&agent.unwrap_or_else(|| usual().into_any()), &state.game)?;
    let herald = host.herald.clone();
    let work = || {
        let mut agent = contestant.spawn().map_err(raise)?;
        agent.stop_on(herald.stop.clone());
        let mut analyst = Analyst::new(game, contestant.name(), &mut *agent, seed).stopped_by(&herald.stop);
        let (mut done, moves) = (0, game.actions(&state.state).len());
        let on_move = || {
            done += 1;
            herald.progress("analyze", done as f64 / moves as f64, format!("{done} of {moves} moves"));
        };
        evenboard_agent::plumbing::analyze(&mut analyst, &state.state, on_move)
            .map_err(|error| with_remedy(error, "make a bot with train(), and give its file as the agent"))
    };
    Ok(json(&host.run(py, Some(1), work)?))
}

fn with_remedy(error: AgentError, remedy: &str) -> PyErr {
    match error {
        AgentError::TooLarge(reason) => PyValueError::new_err(format!("{reason}; {remedy}")),
        other => raise(other),
    }
}
