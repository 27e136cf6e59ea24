//! What Python may give as an agent: a text, a `Bot`, a `Network` or a callable.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use evenboard_agent::plumbing::{GivenEffort, WorkUnit};
use evenboard_agent::{Agent, Contestant};
use evenboard_env::{Action, AnyState, GameRng};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::bot::PyBot;
use crate::convert::{Object, name_of, raise, unlocked, wrong_type};
use crate::game::PyGame;
use crate::network::{Direct, PyNetwork};
use crate::signals::watching_signals;
use crate::state::PyState;

/// Up to these, a decision is too quick to be worth the thread that lets Ctrl-C end it.
const QUICK_SIMULATIONS: u32 = 10_000;
const QUICK_DEPTH: u32 = 3;

pub enum Entrant {
    Native(Contestant),
    Python(Policy),
    Network(Py<PyNetwork>),
}

impl Entrant {
    /// Reads an agent, and warns of what the user should know about it.
    pub fn new(agent: &Object<'_>, game: &PyGame) -> PyResult<Self> {
        let contestant = if let Ok(bot) = agent.cast::<PyBot>() {
            bot.get().contestant(&game.0)
        } else if let Ok(text) = agent.extract::<PathBuf>() {
            Contestant::parse(&text.to_string_lossy(), &*game.0, evenboard_bots::shipped)
        } else if let Ok(network) = agent.cast::<PyNetwork>() {
            return Ok(Self::Network(network.clone().unbind()));
        } else if agent.is_callable() {
            return Ok(Self::Python(Policy { name: name_of(agent)?, callable: agent.clone().unbind() }));
        } else {
            return Err(wrong_type("an agent", agent, "text, a path, a Bot, a Network or a callable"));
        };
        let (contestant, py) = (contestant.map_err(raise)?, agent.py());
        if let Some(note) = contestant.note() {
            // Level 2 is the caller of the package's Python wrapper.
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note)?, 2)?;
        }
        Ok(Self::Native(contestant))
    }
}

/// An environment's other player. One answers on all its boards.
pub enum Opponent {
    /// With the flag that stops it, if a decision can take long.
    Native(PyGame, Mutex<Box<dyn Agent>>, Option<Arc<AtomicBool>>),
    Python(PyGame, Policy),
    Network(PyGame, Arc<Direct>, Mutex<Box<dyn Agent>>),
}

impl Opponent {
    pub fn new(agent: &Object<'_>, game: &PyGame) -> PyResult<Self> {
        Ok(match Entrant::new(agent, game)? {
            Entrant::Native(contestant) => {
                let mut agent = contestant.spawn().map_err(raise)?;
                let stop = contestant.given_effort().is_some_and(can_take_long).then(Arc::default);
                if let Some(stop) = &stop {
                    agent.stop_on(Arc::clone(stop));
                }
                Self::Native(game.clone(), agent.into(), stop)
            }
            Entrant::Python(policy) => Self::Python(game.clone(), policy),
            Entrant::Network(network) => {
                let direct = network.get().direct(agent.py());
                let agent =
                    network.get().contestant(&game.0, Arc::clone(&direct) as _).spawn().map_err(raise)?;
                Self::Network(game.clone(), direct, agent.into())
            }
        })
    }

    pub fn new_game(&mut self) -> PyResult<()> {
        match self {
            Self::Native(_, agent, _) => unlocked(agent).new_game().map_err(raise),
            Self::Network(_, _, agent) => unlocked(agent).new_game().map_err(raise),
            Self::Python(..) => Ok(()),
        }
    }

    pub fn decide(&mut self, state: &AnyState, rng: &mut GameRng) -> PyResult<Action> {
        match self {
            Self::Native(game, agent, None) => unlocked(agent).act(&game.0, state, rng).map_err(raise),
            Self::Native(game, agent, Some(stop)) => {
                watching_signals(stop, || unlocked(agent).act(&game.0, state, rng))?.map_err(raise)
            }
            Self::Network(game, direct, agent) => {
                unlocked(agent).act(&game.0, state, rng).map_err(|error| direct.cause(error))
            }
            Self::Python(game, policy) => policy.decide(game, state),
        }
    }
}

fn can_take_long(given: &GivenEffort) -> bool {
    given
        .effort
        .work
        .is_none_or(|work| work > if given.unit == WorkUnit::Depth { QUICK_DEPTH } else { QUICK_SIMULATIONS })
}

/// A Python callable from a `State` to an action's index or text.
pub struct Policy {
    pub name: String,
    pub callable: Py<PyAny>,
}

impl Policy {
    /// What the callable raises passes through unchanged.
    pub fn decide(&self, game: &PyGame, state: &AnyState) -> PyResult<Action> {
        Python::attach(|py| {
            // The callable gets a copy, which it is free to play on.
            let state = PyState::new(game, state.clone());
            let answer = self.callable.bind(py).call1((state.clone(),))?;
            state.action(&answer).map_err(|error| {
                PyErr::from_type(error.get_type(py), format!("agent `{}`: {}", self.name, error.value(py)))
            })
        })
    }
}
