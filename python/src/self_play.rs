//! Self-play games of a `Network` in step, each handed over as arrays when it ends.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use evenboard_agent::plumbing::{Leaves, Outline, answer};
use evenboard_env::{AnyGame, AnyState};
use evenboard_train::plumbing::{GuidedGame, GuidedRules, Lessons};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{self, Object, maybe_whole, raise_training, unlocked, whole};
use crate::game::PyGame;
use crate::network::{Arrays, PyNetwork, check_room};

pub const MAX_BATCH: usize = 4096;

#[pyclass(module = "evenboard._core")]
pub struct SelfPlay {
    game: PyGame,
    network: Py<PyNetwork>,
    rules: GuidedRules,
    batch: usize,
    /// The games that have yet to begin.
    numbers: Range<u64>,
    /// Each waits for its answer, unless `leaves` is empty.
    boards: Mutex<Vec<GuidedGame<AnyGame>>>,
    leaves: Leaves,
    finished: VecDeque<Lessons<AnyState>>,
}

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(
        game: PyGame,
        network: Py<PyNetwork>,
        games: &Object<'_>,
        batch: &Object<'_>,
        seed: &Object<'_>,
        assignments: Vec<String>,
    ) -> PyResult<Self> {
        let rules = GuidedRules::new(&*game.0, convert::seed(seed)?, &assignments).map_err(raise_training)?;
        let batch = whole("batch", batch, 1..=MAX_BATCH)?;
        check_room(batch, rules.simulations())?;
        Ok(Self {
            game,
            network,
            rules,
            batch,
            numbers: 0..maybe_whole("games", games, 0..=u64::MAX)?.unwrap_or(u64::MAX),
            boards: Mutex::default(),
            leaves: Leaves::default(),
            finished: VecDeque::new(),
        })
    }

    /// Plays until a game ends, and gives its fields; None after the last. After an exception it asks again.
    fn next_game<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        loop {
            if let Some(lessons) = self.finished.pop_front() {
                return fields(py, &self.game.0, &lessons).map(Some);
            }
            py.check_signals()?;
            if !self.leaves.is_empty() {
                let answers = self.network.get().ask(py, &self.game.0.encoding(), &self.leaves)?;
                for (board, row) in unlocked(&mut self.boards).iter_mut().zip(self.leaves.rows(&answers)) {
                    answer(&mut board.query(), row);
                }
                self.leaves.clear();
            } else if self.numbers.is_empty() {
                return Ok(None);
            }
            py.detach(|| self.play_on());
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.network)
    }
}

impl SelfPlay {
    /// Begins games on the free boards, and plays each game to its next leaf or its end.
    fn play_on(&mut self) {
        let Self { game: PyGame(game), network, rules, batch, numbers, boards, leaves, finished } = self;
        let boards = unlocked(boards);
        let outline = Outline::new(&**game, network.get().settings.values_chance);
        let begin = |number| GuidedGame::new(&**game, rules, number, &outline);
        boards.extend(numbers.take(*batch - boards.len()).map(begin));
        let ended = boards.extract_if(.., |board| {
            while board.advance(game, rules) {
                if leaves.take(&**game, &mut board.query()) {
                    return false;
                }
            }
            true
        });
        finished.extend(ended.map(|board| board.finish(game, rules)));
    }
}

pub fn fields<'py>(
    py: Python<'py>,
    game: &AnyGame,
    played: &Lessons<AnyState>,
) -> PyResult<Bound<'py, PyDict>> {
    let (lessons, encoding) = (&played.lessons, game.encoding());
    let mut positions = Leaves::default();
    lessons.iter().for_each(|lesson| positions.push(game, &lesson.state));
    let Arrays { observations, scalars, masks } = Arrays::new(py, &encoding, &positions)?;
    let policies = PyArray2::<f32>::zeros(py, [lessons.len(), encoding.actions], false);
    for (row, lesson) in policies.readwrite().as_slice_mut()?.chunks_exact_mut(encoding.actions).zip(lessons)
    {
        lesson
            .policy
            .iter()
            .for_each(|&(action, share)| row[game.action_index(&lesson.state, action)] = share);
    }
    let chances = lessons.iter().map(|lesson| lesson.chances);
    let wdl = chances.clone().flat_map(|chances| [chances.win, chances.draw, chances.loss]);

    let fields = PyDict::new(py);
    fields.set_item("observations", observations)?;
    fields.set_item("scalars", scalars)?;
    fields.set_item("masks", masks)?;
    fields.set_item("policies", policies)?;
    fields.set_item("values", PyArray1::from_iter(py, chances.map(|chances| chances.win - chances.loss)))?;
    fields.set_item("wdl", PyArray1::from_iter(py, wdl).reshape([lessons.len(), 3])?)?;
    fields.set_item("number", played.number)?;
    fields.set_item("result", played.outcome.to_string())?;
    fields.set_item("length", played.length)?;
    fields.set_item("evaluations", played.evaluations)?;
    Ok(fields)
}
