//! A `Learner` of Python's as the module of a run. Every call of it is made on the thread that called `train`.

use std::sync::Arc;

use evenboard_agent::AgentError;
use evenboard_agent::plumbing::{Answers, Leaves, OutsideNetwork};
use evenboard_env::{AnyGame, Encoding};
use evenboard_train::plumbing::{Module, ModuleBatch};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::convert::{Object, wrong_type};
use crate::game::PyGame;
use crate::host::Herald;
use crate::network::{Arrays, ask};

pub struct PyLearner {
    herald: Herald,
    learner: Arc<Py<PyAny>>,
    name: String,
}

impl PyLearner {
    /// `maker(game, seed)` gives the learner.
    pub fn make(
        herald: &Herald,
        maker: &Arc<Py<PyAny>>,
        game: &AnyGame,
        seed: u64,
    ) -> Result<Arc<dyn Module>, AgentError> {
        let maker = Arc::clone(maker);
        let game = PyGame(Arc::new(game.clone()));
        let (learner, name) = herald.call(move |py| {
            let learner = maker.call1(py, (game, seed))?;
            let name = learner.getattr(py, "name")?.extract(py)?;
            Ok((Arc::new(learner), name))
        })?;
        Ok(Arc::new(Self { herald: herald.clone(), learner, name }))
    }

    fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Object<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let learner = Arc::clone(&self.learner);
        self.herald.call(move |py| work(learner.bind(py)))
    }

    fn bytes_from(&self, method: &'static str) -> Result<Vec<u8>, AgentError> {
        self.call(move |learner| {
            let returned = learner.call_method0(method)?;
            let bytes = returned.cast::<PyBytes>();
            Ok(bytes
                .map_err(|_| wrong_type(&format!("what {method}() returns"), &returned, "bytes"))?
                .as_bytes()
                .to_vec())
        })
    }
}

impl OutsideNetwork for PyLearner {
    fn answer(&self, encoding: &Encoding, leaves: &Leaves) -> Result<Answers, AgentError> {
        let name = self.name.clone();
        let encoding = *encoding;
        let leaves = leaves.clone();
        self.call(move |learner| ask(&learner.getattr("predict")?, &name, &encoding, &leaves))
    }
}

impl Module for PyLearner {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn learn(&self, encoding: &Encoding, batch: ModuleBatch) -> Result<[f64; 2], AgentError> {
        let encoding = *encoding;
        self.call(move |learner| {
            let keywords = PyDict::new(learner.py());
            keywords.set_item("learning_rate", batch.learning_rate)?;
            keywords.set_item("weight_decay", batch.weight_decay)?;
            keywords.set_item("value_weight", batch.value_weight)?;
            let losses =
                learner.call_method("learn", (arrays(learner.py(), &encoding, &batch)?,), Some(&keywords))?;
            losses
                .extract()
                .map_err(|_| wrong_type("what learn() returns", &losses, "the policy's and the value's loss"))
        })
    }

    fn save(&self) -> Result<Vec<u8>, AgentError> {
        self.bytes_from("save")
    }

    fn load(&self, state: &[u8]) -> Result<(), AgentError> {
        let state = state.to_vec();
        self.call(move |learner| {
            learner.call_method1("load", (PyBytes::new(learner.py(), &state),)).map(drop)
        })
    }

    fn to_onnx(&self) -> Result<Vec<u8>, AgentError> {
        self.bytes_from("to_onnx")
    }
}

/// An `evenboard.Batch`.
fn arrays<'py>(py: Python<'py>, encoding: &Encoding, batch: &ModuleBatch) -> PyResult<Object<'py>> {
    let count = batch.positions.len();
    let Arrays { observations, scalars, masks } = Arrays::new(py, encoding, &batch.positions)?;
    let policies = PyArray2::<f32>::zeros(py, [count, encoding.actions], false);
    let mut shares = batch.policies.iter();
    for (row, legal) in
        policies.readwrite().as_slice_mut()?.chunks_exact_mut(encoding.actions).zip(batch.positions.legal())
    {
        legal.iter().zip(&mut shares).for_each(|(&index, &share)| row[index as usize] = share);
    }
    let wdl = PyArray1::from_slice(py, &batch.wdl).reshape([count, 3])?;
    py.import("evenboard._types")?.call_method1("Batch", (observations, scalars, masks, policies, wdl))
}
