//! Self-play by an agent that does not learn on the way, so that rounds of games can be played ahead on all threads.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use evenboard_agent::Contestant;
use evenboard_env::AnyState;
use evenboard_train::plumbing::{Lessons, SelfPlayer};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::agents::Entrant;
use crate::convert::{self, Object, maybe_whole, raise, raise_training, whole};
use crate::game::PyGame;
use crate::host::Host;
use crate::self_play::{MAX_BATCH, fields};

#[pyclass(module = "evenboard._core")]
pub struct AgentGames {
    game: PyGame,
    agent: Py<PyAny>,
    /// The agent, unless it is a policy, which needs a new seat for each round.
    native: Option<Contestant>,
    seed: u64,
    batch: usize,
    assignments: Vec<String>,
    threads: Option<usize>,
    /// The games that have yet to be played.
    numbers: Range<u64>,
    finished: VecDeque<Lessons<AnyState>>,
}

#[pymethods]
impl AgentGames {
    #[new]
    fn new(
        game: PyGame,
        agent: &Object<'_>,
        games: &Object<'_>,
        batch: &Object<'_>,
        seed: &Object<'_>,
        assignments: Vec<String>,
        threads: &Object<'_>,
    ) -> PyResult<Self> {
        let games = Self {
            native: match Entrant::new(agent, &game)? {
                Entrant::Native(contestant) => Some(contestant),
                _ => None,
            },
            game,
            agent: agent.clone().unbind(),
            seed: convert::seed(seed)?,
            batch: whole("batch", batch, 1..=MAX_BATCH)?,
            assignments,
            threads: convert::threads(threads)?,
            numbers: 0..maybe_whole("games", games, 0..=u64::MAX)?.unwrap_or(u64::MAX),
            finished: VecDeque::new(),
        };
        games.player(agent.py(), &mut Host::new(None))?;
        Ok(games)
    }

    /// The next game's fields; None after the last. After an exception it plays the round again.
    fn next_game<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        if self.finished.is_empty() && !self.numbers.is_empty() {
            let mut host = Host::new(None);
            let player = self.player(py, &mut host)?;
            let stop = Arc::clone(&host.herald.stop);
            let Range { start, end } = self.numbers;
            let work = || {
                let numbers = start..end.min(start.saturating_add(player.round_len()));
                player.lessons(numbers, || stop.load(Ordering::Relaxed)).map_err(raise)
            };
            self.finished = host.run(py, self.threads, work)?.into();
            self.numbers.start += self.finished.len() as u64;
        }
        self.finished.pop_front().map(|lessons| fields(py, &self.game.0, &lessons)).transpose()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.agent)
    }
}

impl AgentGames {
    fn player(&self, py: Python<'_>, host: &mut Host) -> PyResult<SelfPlayer<evenboard_env::AnyGame>> {
        let agent = self.native.clone().map_or_else(|| host.seat(self.agent.bind(py), &self.game), Ok)?;
        SelfPlayer::new(&*self.game.0, &agent, self.seed, self.batch, &self.assignments)
            .map_err(raise_training)
    }
}
