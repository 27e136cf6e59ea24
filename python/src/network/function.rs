//! Calling a network's Python function.

use std::sync::{Arc, Mutex, PoisonError};

use evenboard_agent::AgentError;
use evenboard_agent::plumbing::{Answers, Leaves, OutsideNetwork};
use evenboard_env::Encoding;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::arrays::Arrays;
use super::checks;
use crate::convert::{Object, raise};

/// Calls the function once, for all the leaves. What it raises passes through unchanged.
pub fn ask(function: &Object<'_>, name: &str, encoding: &Encoding, leaves: &Leaves) -> PyResult<Answers> {
    let Arrays { observations, scalars, masks } = Arrays::new(function.py(), encoding, leaves)?;
    let returned = if encoding.scalars == 0 {
        function.call1((observations, masks))?
    } else {
        function.call1((observations, masks, scalars))?
    };
    checks::read(name, &returned, leaves, encoding.actions)
}

/// Calls a function on whichever thread asks, and keeps its exception for the caller.
pub struct Direct {
    pub function: Py<PyAny>,
    name: String,
    exception: Mutex<Option<PyErr>>,
}

impl Direct {
    pub fn new(function: Py<PyAny>, name: &str) -> Arc<Self> {
        Arc::new(Self { function, name: name.to_owned(), exception: Mutex::default() })
    }

    /// The exception behind the error of an agent that asked it.
    pub fn cause(&self, error: AgentError) -> PyErr {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_else(|| raise(error))
    }
}

impl OutsideNetwork for Direct {
    fn answer(&self, encoding: &Encoding, leaves: &Leaves) -> Result<Answers, AgentError> {
        Python::attach(|py| ask(self.function.bind(py), &self.name, encoding, leaves)).map_err(|exception| {
            *self.exception.lock().unwrap_or_else(PoisonError::into_inner) = Some(exception);
            AgentError::Failed("the network gave no answer".to_owned())
        })
    }
}

/// A session of onnxruntime. Its callers know nothing of Python, so its exceptions become errors.
struct Session {
    function: Py<PyAny>,
    name: String,
}

/// The runtime for `.onnx` agents.
pub fn load_onnx(bytes: &[u8], name: &str) -> Result<Arc<dyn OutsideNetwork>, String> {
    Python::attach(|py| {
        let load = || py.import("evenboard._onnx")?.call_method1("load", (PyBytes::new(py, bytes),));
        let function = load().map_err(|error| format!("cannot be run: {}", error.value(py)))?;
        Ok(Arc::new(Session { function: function.unbind(), name: name.to_owned() }) as _)
    })
}

impl OutsideNetwork for Session {
    fn answer(&self, encoding: &Encoding, leaves: &Leaves) -> Result<Answers, AgentError> {
        Python::attach(|py| {
            ask(self.function.bind(py), &self.name, encoding, leaves).map_err(|exception| {
                if exception.is_instance_of::<PyKeyboardInterrupt>(py) {
                    // Python then raises it again, once it has its thread back.
                    _ = py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main"));
                }
                AgentError::Mismatch(format!("{}: {}", self.name, exception.value(py)))
            })
        })
    }
}
