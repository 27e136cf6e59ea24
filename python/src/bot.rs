use std::path::PathBuf;

use evenboard_agent::plumbing::{ExportFormat, MAX_SIMULATIONS};
use evenboard_agent::{AgentError, Bot, Contestant, Precision};
use evenboard_env::{AnyGame, Game, GameRng};
use evenboard_support::files::write_atomically;
use numpy::PyArray1;
use pyo3::exceptions::{PyFileNotFoundError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{self, Object, check_output, raise, whole};
use crate::game::PyGame;
use crate::network::style_keywords;
use crate::state::PyState;

type Floats<'py> = Bound<'py, PyArray1<f32>>;

/// A network and its search. It never changes, so threads may share one.
#[pyclass(name = "Bot", module = "evenboard", frozen)]
pub struct PyBot {
    pub bot: Bot,
    name: String,
    sims: u32,
}

impl PyBot {
    fn new(bot: Bot, name: &str) -> Self {
        Self { bot, name: name.to_owned(), sims: Bot::DEFAULT_SIMULATIONS }
    }

    pub fn contestant(&self, game: &AnyGame) -> Result<Contestant, AgentError> {
        self.bot.at_simulations(game, &self.name, self.sims)
    }
}

#[pymethods]
impl PyBot {
    /// Reads a .bot file.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        let name = path.display().to_string();
        match Bot::load(&path) {
            Ok(bot) => Ok(Self::new(bot, &name)),
            Err(error) if !path.exists() => Err(PyFileNotFoundError::new_err(error.to_string())),
            Err(error) => Err(raise(error)),
        }
    }

    /// The bot that ships for a variant's game and mode.
    #[staticmethod]
    fn shipped(variant: &Object<'_>) -> PyResult<Self> {
        let game = PyGame::new(variant)?;
        let bytes = evenboard_bots::shipped(game.0.variant())
            .ok_or_else(|| PyValueError::new_err(format!("no bot is shipped for {}", game.variant())))?;
        Ok(Self::new(Bot::from_bytes(bytes, "the shipped bot").map_err(raise)?, "bot"))
    }

    /// A bot with random weights: the control that shows what search alone achieves.
    #[staticmethod]
    fn untrained(variant: &Object<'_>) -> PyResult<Self> {
        Ok(Self::new(Bot::untrained(&*PyGame::new(variant)?.0, 0), "untrained"))
    }

    /// The variant that it was trained on.
    #[getter]
    fn variant(&self) -> &str {
        self.bot.variant()
    }

    /// The hash of its weights, as results give it.
    #[getter]
    fn hash(&self) -> &str {
        self.bot.hash()
    }

    /// The simulations that it searches for each decision.
    #[getter]
    fn sims(&self) -> u32 {
        self.sims
    }

    /// How it searches, as keywords for `Network`.
    #[getter]
    fn style<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        style_keywords(py, self.bot.style(), self.bot.network().architecture().values_chance)
    }

    /// The same bot with another number of simulations; 1 is its raw policy.
    fn with_sims(&self, sims: &Object<'_>) -> PyResult<Self> {
        let sims = whole("sims", sims, 1..=MAX_SIMULATIONS)?;
        Ok(Self { sims, ..Self::new(self.bot.clone(), &self.name) })
    }

    /// Searches, and gives the index of a legal action. A seed makes the choice repeatable.
    #[pyo3(signature = (state, *, seed = None))]
    fn act(&self, py: Python<'_>, state: &Bound<'_, PyState>, seed: Option<&Object<'_>>) -> PyResult<usize> {
        let mut rng = GameRng::new(convert::seed_or_fresh(seed)?);
        let state = state.borrow().clone();
        let search = || self.contestant(state.rules())?.spawn()?.act(state.rules(), &state.state, &mut rng);
        Ok(state.index_of(py.detach(search).map_err(raise)?))
    }

    /// The network's own view, with no search: a probability for each action index, and the mover's chances of a
    /// win, a draw and a loss.
    fn evaluate<'py>(&self, py: Python<'py>, state: &PyState) -> PyResult<(Floats<'py>, Floats<'py>)> {
        let game = state.rules();
        let (wdl, logits) = self.bot.evaluate(game, &state.state).map_err(raise)?;
        let largest = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - largest).exp()).sum();
        let mut policy = vec![0.0; game.encoding().actions];
        for (action, logit) in game.actions(&state.state).into_iter().zip(logits) {
            policy[state.index_of(action)] = (logit - largest).exp() / total;
        }
        Ok((PyArray1::from_vec(py, policy), PyArray1::from_slice(py, &[wdl.win, wdl.draw, wdl.loss])))
    }

    /// Writes a .bot or an .onnx file, by the extension. Only `force` replaces one that exists.
    #[pyo3(signature = (path, *, force = false))]
    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        let format = ExportFormat::of(&path).map_err(PyValueError::new_err)?;
        let bytes = format.encode(&self.bot, &AnyGame::catalogue()).map_err(raise)?;
        check_output(&path, force)?;
        write_atomically(&path, &bytes).map_err(raise)
    }

    #[staticmethod]
    fn _restore(bytes: &[u8], name: &str, sims: u32) -> PyResult<Self> {
        Ok(Self { sims, ..Self::new(Bot::from_bytes(bytes, name).map_err(raise)?, name) })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
        let arguments = (self.bot.to_bytes(Precision::Full), &self.name, self.sims).into_pyobject(py)?;
        Ok((py.get_type::<Self>().getattr("_restore")?, arguments.into_any()))
    }

    fn __repr__(&self) -> String {
        format!("<Bot {}:sims={} for {}, hash {}>", self.name, self.sims, self.variant(), self.hash())
    }
}
