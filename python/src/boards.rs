//! The boards behind all three environments. Play and array filling run with the GIL released.

use evenboard_env::plumbing::Entry;
use evenboard_env::{GameRng, Player};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray4};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::agents::Opponent;
use crate::convert::{self, Object, maybe_text, no_such_action, raise, whole};
use crate::episode::{End, Episode, Terms};
use crate::game::PyGame;
use crate::observations::Rows;
use crate::state::PyState;

const MAX_BOARDS: usize = 1 << 16;
/// About this many bytes are filled in the time that clearing a single one takes.
const FILLED_FASTER: usize = 64;

/// A board's number, its last state, the reward, the result (none if truncated) and the ending.
type Finished = (usize, PyState, f32, Option<String>, &'static str);

/// When a board whose game has ended gets a new one.
#[derive(Clone, Copy, PartialEq)]
enum Autoreset {
    Never,
    SameStep,
    NextStep,
}

/// The planes and the scalars.
#[derive(FromPyObject)]
enum Observations<'py> {
    Floats(PyReadwriteArray4<'py, f32>, PyReadwriteArray2<'py, f32>),
    Bytes(PyReadwriteArray4<'py, u8>, PyReadwriteArray2<'py, u8>),
}

#[pyclass(module = "evenboard._core")]
pub struct Boards {
    game: PyGame,
    episodes: Vec<Episode>,
    terms: Terms,
    sampler: GameRng,
    /// Whether every board awaits the caller's decision. An opponent's exception leaves this false.
    ready: bool,
    /// The entries that were set in the masks of the last call of `observe`.
    last_legal: Vec<usize>,
}

#[pymethods]
impl Boards {
    #[new]
    fn new(
        game: &PyGame,
        count: &Object<'_>,
        opponent: Option<&Object<'_>>,
        side: &Object<'_>,
        max_steps: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let count = whole("num_envs", count, 1..=MAX_BOARDS)?;
        let max_steps = max_steps.map(|steps| whole("max_steps", steps, 1..=u64::MAX)).transpose()?;
        let side = match side.to_string().as_str() {
            "white" => Some(Player::White),
            "black" => Some(Player::Black),
            "random" => None,
            other => {
                return Err(PyValueError::new_err(format!("side `{other}` is not white, black or random")));
            }
        };
        if opponent.is_none() && side.is_some() {
            return Err(PyValueError::new_err("side needs an opponent"));
        }
        let opponent = opponent.map(|opponent| Opponent::new(opponent, game)).transpose()?;
        let seed = convert::seed_or_fresh(None)?;
        let episodes =
            (0..count as u64).map(|board| Episode::new(&game.0, seed.wrapping_add(board))).collect();
        let sampler = GameRng::stream(seed, 0, "sampler");
        Ok(Self {
            game: game.clone(),
            episodes,
            terms: Terms { opponent, side, max_steps },
            sampler,
            ready: false,
            last_legal: Vec::new(),
        })
    }

    /// Starts a game on each board. Without its seed, a board's generators go on from where they were.
    ///
    /// These games begin from `position`, and so do those that follow by themselves.
    fn reset(
        &mut self,
        py: Python<'_>,
        seeds: Vec<Option<Object<'_>>>,
        position: &Object<'_>,
    ) -> PyResult<()> {
        self.check_count(seeds.len(), "seeds")?;
        let seeds = seeds.iter().map(|seed| seed.as_ref().map(convert::seed).transpose());
        let seeds = seeds.collect::<PyResult<Vec<_>>>()?;
        let game = &self.game.0;
        let start = match maybe_text("position", position)? {
            Some(text) => game.parse_position(&text).map_err(raise)?,
            None => game.start(),
        };
        if game.turn(&start).outcome().is_some() {
            return Err(PyValueError::new_err(format!(
                "the game is already over in `{}`",
                game.position(&start)
            )));
        }
        self.episodes.iter_mut().for_each(|episode| episode.env.set_start(start.clone()));
        if let Some(seed) = seeds[0] {
            self.sampler = GameRng::stream(seed, 0, "sampler");
        }
        self.ready = false;
        let Self { episodes, terms, .. } = self;
        py.detach(|| {
            episodes.iter_mut().zip(seeds).try_for_each(|(episode, seed)| episode.reset(seed, terms))
        })?;
        self.ready = true;
        Ok(())
    }

    /// Plays an action on each board. One that finishes starts again at once, or else in place of its next action.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: PyReadonlyArray1<'_, i64>,
        at_once: bool,
    ) -> PyResult<Vec<Finished>> {
        let actions = actions.as_array().to_vec();
        self.check_count(actions.len(), "actions")?;
        self.play(py, &actions, if at_once { Autoreset::SameStep } else { Autoreset::NextStep })
    }

    /// Plays an action on the only board.
    fn step_one(&mut self, py: Python<'_>, action: &Object<'_>) -> PyResult<Option<Finished>> {
        let index =
            convert::natural("an action", action, "an index")?.and_then(|index| index.try_into().ok());
        let index = index.ok_or_else(|| no_such_action(action, self.game.0.encoding().actions))?;
        Ok(self.play(py, &[index], Autoreset::Never)?.pop())
    }

    /// Overwrites the arrays, which have a row for each board. If `masks` are still as the last call left them,
    /// `are_last` spares clearing them whole.
    fn observe(
        &mut self,
        py: Python<'_>,
        mut observations: Observations<'_>,
        mut masks: PyReadwriteArray2<'_, i8>,
        mut players: PyReadwriteArray1<'_, i8>,
        are_last: bool,
    ) -> PyResult<()> {
        self.check_ready()?;
        let (masks, players) = (masks.as_slice_mut()?, players.as_slice_mut()?);
        let encoding = self.game.0.encoding();
        match &mut observations {
            Observations::Floats(planes, scalars) => {
                let rows = Rows::new(&encoding, scalars.as_slice_mut()?, planes.as_slice_mut()?);
                self.write(py, rows, masks, players, are_last);
            }
            Observations::Bytes(planes, scalars) => {
                let rows = Rows::new(&encoding, scalars.as_slice_mut()?, planes.as_slice_mut()?);
                self.write(py, rows, masks, players, are_last);
            }
        }
        Ok(())
    }

    /// A uniformly random legal action for each board; 0 where the game is over.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.check_ready()?;
        let sample = |episode: &Episode| {
            let legal = episode.env.legal_indices();
            legal.get(self.sampler.below(legal.len())).map_or(0, |&index| index as i64)
        };
        Ok(PyArray1::from_iter(py, self.episodes.iter().map(sample)))
    }

    /// A copy of each board's state.
    fn states(&self) -> Vec<PyState> {
        self.episodes.iter().map(|episode| PyState::new(&self.game, episode.env.state().clone())).collect()
    }

    /// Takes over the games and generators of other boards that were made with the same arguments.
    fn copy_from(&mut self, other: &Self) {
        self.episodes.clone_from(&other.episodes);
        (self.sampler, self.ready) = (other.sampler.clone(), other.ready);
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        match &self.terms.opponent {
            Some(Opponent::Python(_, policy)) => visit.call(&policy.callable),
            Some(Opponent::Network(_, direct, _)) => visit.call(&direct.function),
            _ => Ok(()),
        }
    }

    fn __clear__(&mut self) {
        self.terms.opponent = None;
    }
}

impl Boards {
    fn write<T: Entry + Default + Send>(
        &mut self,
        py: Python<'_>,
        mut rows: Rows<'_, T>,
        masks: &mut [i8],
        players: &mut [i8],
        are_last: bool,
    ) {
        let Self { game, episodes, last_legal, .. } = self;
        let encoding = game.0.encoding();
        py.detach(|| {
            if are_last && masks.len() > FILLED_FASTER * last_legal.len() {
                last_legal.iter().for_each(|&entry| masks[entry] = 0);
            } else {
                masks.fill(0);
            }
            last_legal.clear();
            for (board, (Episode { env, .. }, player)) in episodes.iter().zip(players).enumerate() {
                rows.write(board, env.observation_bits());
                *player = env.player().index() as i8;
                last_legal.extend(env.legal_indices().iter().map(|index| board * encoding.actions + index));
            }
            last_legal.iter().for_each(|&entry| masks[entry] = 1);
        });
    }

    fn play(&mut self, py: Python<'_>, actions: &[i64], autoreset: Autoreset) -> PyResult<Vec<Finished>> {
        self.check_ready()?;
        let count = self.game.0.encoding().actions;
        if let Some(index) = actions.iter().find(|index| !(0..count as i64).contains(index)) {
            return Err(no_such_action(index, count));
        }
        self.ready = false;
        let Self { game, episodes, terms, .. } = self;
        let finished = py.detach(|| {
            let mut finished = Vec::new();
            for (board, (episode, &index)) in episodes.iter_mut().zip(actions).enumerate() {
                if episode.has_ended {
                    episode.reset(None, terms)?;
                } else if let Some(End { outcome, ending, reward }) = episode.step(index as usize, terms)? {
                    let (state, result) =
                        (episode.env.state().clone(), outcome.map(|outcome| outcome.to_string()));
                    finished.push((board, PyState::new(game, state), reward, result, ending));
                    episode.has_ended = true;
                    if autoreset == Autoreset::SameStep {
                        episode.reset(None, terms)?;
                    }
                }
            }
            PyResult::Ok(finished)
        })?;
        self.ready = autoreset != Autoreset::Never || finished.is_empty();
        Ok(finished)
    }

    fn check_ready(&self) -> PyResult<()> {
        self.ready.then_some(()).ok_or_else(|| PyRuntimeError::new_err("no game is under way; call reset()"))
    }

    fn check_count(&self, given: usize, what: &str) -> PyResult<()> {
        let needed = self.episodes.len();
        let error = || PyValueError::new_err(format!("{given} {what} were given for {needed} environments"));
        (given == needed).then_some(()).ok_or_else(error)
    }
}
