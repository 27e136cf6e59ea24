//! Our search over the caller's network, which is a Python function of arrays.

mod arrays;
mod checks;
mod function;
mod settings;

use std::sync::Arc;

pub use arrays::Arrays;
use evenboard_agent::plumbing::{Answers, Leaves, Outside, OutsideNetwork};
use evenboard_agent::{Contestant, Effort};
use evenboard_env::{AnyGame, Encoding, GameRng};
pub use function::{Direct, ask, load_onnx};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};
pub use settings::{Settings, check_room, style_keywords};

use crate::convert::{self, Object, raise, wrong_type};
use crate::state::PyState;

/// A function of yours with our search around it: an agent, like a `Bot`.
///
/// `function(observations, masks)` gives `(logits, values)`, a row for each position. In encoding 2 it also gets the scalars.
#[pyclass(name = "Network", module = "evenboard", frozen)]
pub struct PyNetwork {
    /// What it was made from.
    #[pyo3(get)]
    function: Py<PyAny>,
    /// What results call it.
    #[pyo3(get)]
    pub name: String,
    pub settings: Settings,
}

impl PyNetwork {
    /// Calls the function once, for all the leaves. What it raises passes through unchanged.
    pub fn ask(&self, py: Python<'_>, encoding: &Encoding, leaves: &Leaves) -> PyResult<Answers> {
        ask(self.function.bind(py), &self.name, encoding, leaves)
    }

    /// The agent in `game`, with `network` as the way to its function.
    pub fn contestant(&self, game: &AnyGame, network: Arc<dyn OutsideNetwork>) -> Contestant {
        let Settings { sims, method, style, values_chance } = self.settings;
        let name = format!("{}:sims={sims}", self.name);
        Contestant::of_outside(
            game,
            &name,
            Outside { network, values_chance },
            style,
            Effort::work(sims),
            method,
        )
    }

    pub fn direct(&self, py: Python<'_>) -> Arc<Direct> {
        Direct::new(self.function.clone_ref(py), &self.name)
    }
}

#[pymethods]
impl PyNetwork {
    #[new]
    #[pyo3(signature = (
        function, sims = None, *, name = None, search = "auto", values_chance = false,
        candidates = None, value_scale = None, tolerance = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        function: &Object<'_>,
        sims: Option<&Object<'_>>,
        name: Option<String>,
        search: &str,
        values_chance: bool,
        candidates: Option<&Object<'_>>,
        value_scale: Option<f32>,
        tolerance: Option<f32>,
    ) -> PyResult<Self> {
        if !function.is_callable() {
            return Err(wrong_type("a network", function, "a function of observations and masks"));
        }
        let settings = Settings {
            sims: settings::sims(sims)?,
            method: settings::method(search)?,
            style: settings::style(candidates, value_scale, tolerance)?,
            values_chance,
        };
        Ok(Self {
            function: function.clone().unbind(),
            name: name.map_or_else(|| convert::name_of(function), Ok)?,
            settings,
        })
    }

    /// The simulations that it searches for each decision.
    #[getter]
    fn sims(&self) -> u32 {
        self.settings.sims
    }

    /// The same with another number of simulations; 1 is its raw policy.
    fn with_sims(&self, py: Python<'_>, sims: &Object<'_>) -> PyResult<Self> {
        let settings = Settings { sims: settings::sims(Some(sims))?, ..self.settings };
        Ok(Self { function: self.function.clone_ref(py), name: self.name.clone(), settings })
    }

    /// Searches, and gives the index of a legal action. A seed makes the choice repeatable.
    #[pyo3(signature = (state, *, seed = None))]
    fn act(&self, py: Python<'_>, state: PyState, seed: Option<&Object<'_>>) -> PyResult<usize> {
        let mut rng = GameRng::new(convert::seed_or_fresh(seed)?);
        let direct = self.direct(py);
        let mut agent = self.contestant(state.rules(), Arc::clone(&direct) as _).spawn().map_err(raise)?;
        let action = py.detach(|| agent.act(state.rules(), &state.state, &mut rng));
        Ok(state.index_of(action.map_err(|error| direct.cause(error))?))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, Bound<'py, PyDict>)> {
        let keywords = style_keywords(py, self.settings.style, self.settings.values_chance)?;
        keywords.set_item("name", &self.name)?;
        keywords.set_item("search", self.settings.method_name())?;
        Ok(((&self.function, self.settings.sims).into_pyobject(py)?.into_any(), keywords))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.function)
    }

    fn __repr__(&self) -> String {
        format!("<Network {}:sims={}>", self.name, self.settings.sims)
    }
}
