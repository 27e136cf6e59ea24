//! The boards behind all three environments. Play and array filling run with the GIL released.

use evenboard_env::{Game, GameRng, Player};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray4};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::agents::Opponent;
use crate::convert::{self, Object, no_such_action, whole};
use crate::episode::{End, Episode, Terms};
use crate::game::PyGame;
use crate::state::PyState;

const MAX_BOARDS: usize = 1 << 16;

/// A board's number, its last state, the reward, the result (none if truncated) and the ending.
type Finished = (usize, PyState, f32, Option<String>, &'static str);

#[pyclass(module = "evenboard._core")]
pub struct Boards {
    game: PyGame,
    episodes: Vec<Episode>,
    terms: Terms,
    sampler: GameRng,
    /// Whether every board awaits the caller's decision. An opponent's exception leaves this false.
    ready: bool,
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
        let episodes = (0..count).map(|_| Episode::new(&game.0, rand::random())).collect();
        let sampler = GameRng::new(rand::random());
        Ok(Self {
            game: game.clone(),
            episodes,
            terms: Terms { opponent, side, max_steps },
            sampler,
            ready: false,
        })
    }

    /// Starts a game on each board. Without its seed, a board's generators go on from where they were.
    fn reset(&mut self, py: Python<'_>, seeds: Vec<Option<Object<'_>>>) -> PyResult<()> {
        self.check_count(seeds.len(), "seeds")?;
        let seeds = seeds.iter().map(|seed| seed.as_ref().map(convert::seed).transpose());
        let seeds = seeds.collect::<PyResult<Vec<_>>>()?;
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

    /// Plays an action on each board, and starts again on those that finish.
    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>) -> PyResult<Vec<Finished>> {
        let actions = actions.as_array().to_vec();
        self.check_count(actions.len(), "actions")?;
        self.play(py, &actions, true)
    }

    /// Plays an action on the only board.
    fn step_one(&mut self, py: Python<'_>, action: &Object<'_>) -> PyResult<Option<Finished>> {
        let index =
            convert::natural("an action", action, "an index")?.and_then(|index| index.try_into().ok());
        let index = index.ok_or_else(|| no_such_action(action, self.game.0.encoding().actions))?;
        Ok(self.play(py, &[index], false)?.pop())
    }

    /// Overwrites the arrays, which have a row for each board.
    fn observe(
        &self,
        py: Python<'_>,
        mut observations: PyReadwriteArray4<'_, f32>,
        mut masks: PyReadwriteArray2<'_, i8>,
        mut players: PyReadwriteArray1<'_, i8>,
    ) -> PyResult<()> {
        self.check_ready()?;
        let encoding = self.game.0.encoding();
        let observations = observations.as_slice_mut()?.chunks_exact_mut(encoding.observation_len());
        let masks = masks.as_slice_mut()?.chunks_exact_mut(encoding.actions);
        let rows = observations.zip(masks).zip(players.as_slice_mut()?);
        py.detach(|| {
            for (Episode { env, .. }, ((observation, mask), player)) in self.episodes.iter().zip(rows) {
                env.write_observation(observation);
                env.write_mask(mask);
                *player = env.player().index() as i8;
            }
        });
        Ok(())
    }

    /// A uniformly random legal action for each board.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.check_ready()?;
        let legal = self.episodes.iter().map(|episode| episode.env.legal_indices());
        Ok(PyArray1::from_iter(py, legal.map(|legal| legal[self.sampler.below(legal.len())] as i64)))
    }

    /// A copy of each board's state.
    fn states(&self) -> Vec<PyState> {
        self.episodes.iter().map(|episode| PyState::new(&self.game, *episode.env.state())).collect()
    }

    /// Takes over the games and generators of other boards that were made with the same arguments.
    fn copy_from(&mut self, other: &Self) {
        self.episodes.clone_from(&other.episodes);
        (self.sampler, self.ready) = (other.sampler.clone(), other.ready);
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        match &self.terms.opponent {
            Some(Opponent::Python(_, policy)) => visit.call(&policy.callable),
            _ => Ok(()),
        }
    }

    fn __clear__(&mut self) {
        self.terms.opponent = None;
    }
}

impl Boards {
    fn play(&mut self, py: Python<'_>, actions: &[i64], autoreset: bool) -> PyResult<Vec<Finished>> {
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
                if let Some(End { outcome, ending, reward }) = episode.step(index as usize, terms)? {
                    let (state, result) = (*episode.env.state(), outcome.map(|outcome| outcome.to_string()));
                    finished.push((board, PyState::new(game, state), reward, result, ending));
                    if autoreset {
                        episode.reset(None, terms)?;
                    }
                }
            }
            PyResult::Ok(finished)
        })?;
        self.ready = autoreset || finished.is_empty();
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
