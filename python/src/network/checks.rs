//! What a network returned, as answers or as an exception that says what is wrong with it.

use evenboard_agent::Wdl;
use evenboard_agent::plumbing::{Answers, Leaves};
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::convert::{Object, wrong_type};

/// How far rounding, in 16-bit floats too, may take a value out of its range.
const SLACK: f32 = 0.02;
/// The logarithm of a probability of 0 is raised to this, so that differences stay finite.
const LEAST_LOGIT: f32 = -1e30;

pub fn read(name: &str, returned: &Object<'_>, leaves: &Leaves, actions: usize) -> PyResult<Answers> {
    let is_sequence = returned.is_instance_of::<PyTuple>() || returned.is_instance_of::<PyList>();
    if !is_sequence || returned.len()? != 2 {
        return Err(wrong_type(
            &format!("what network `{name}` returns"),
            returned,
            "the pair (logits, values)",
        ));
    }
    let logits = floats(name, "logits", &returned.get_item(0)?)?;
    let values = floats(name, "values", &returned.get_item(1)?)?;
    let refuse = |reason: String| PyValueError::new_err(format!("network `{name}` returned {reason}"));
    let logits =
        legal_logits(logits.shape(), logits.readonly().as_slice()?, leaves, actions).map_err(refuse)?;
    let chances = chances(values.shape(), values.readonly().as_slice()?, leaves.len()).map_err(refuse)?;
    Ok(Answers { logits, chances })
}

fn floats<'py>(name: &str, what: &str, given: &Object<'py>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
    let py = given.py();
    if given.is_none() {
        return Err(wrong_type(&format!("the {what} of network `{name}`"), given, "an array"));
    }
    let array = py.import("numpy")?.call_method1("require", (given, "float32", "CAE")).map_err(|cause| {
        let error = format!("network `{name}` returned {what} that NumPy cannot read: {}", cause.value(py));
        PyTypeError::new_err(error)
    })?;
    Ok(array.cast_into()?)
}

fn legal_logits(shape: &[usize], all: &[f32], leaves: &Leaves, actions: usize) -> Result<Vec<f32>, String> {
    if shape != [leaves.len(), actions] {
        return Err(format!(
            "logits of shape {}, where ({}, {actions}) is needed",
            tuple(shape),
            leaves.len()
        ));
    }
    let mut logits = Vec::new();
    for (number, (row, legal)) in all.chunks_exact(actions).zip(leaves.legal()).enumerate() {
        // A roll's logits mean nothing. Not stopping early lets the check run in vectors.
        if !legal.is_empty() && row.iter().fold(false, |is_bad, logit| is_bad | is_unusable(*logit)) {
            let kind = if row.iter().any(|logit| logit.is_nan()) { "NaN" } else { "infinity" };
            return Err(format!("{kind} in row {number} of its logits"));
        }
        if !legal.is_empty() && legal.iter().all(|&index| row[index as usize] == f32::NEG_INFINITY) {
            return Err(format!("-infinity for every legal action in row {number} of its logits"));
        }
        if are_probabilities(row, legal) {
            return Err(format!(
                "probabilities in row {number}, where logits are needed; return their logarithm"
            ));
        }
        logits.extend(legal.iter().map(|&index| row[index as usize].max(LEAST_LOGIT)));
    }
    Ok(logits)
}

/// Whether the row is a masked policy. Even and one-hot rows also make sense as logits, and are let through.
fn are_probabilities(row: &[f32], legal: &[u32]) -> bool {
    let shares = || legal.iter().map(|&index| row[index as usize]);
    legal.len() > 2
        && shares().all(|share| share > 0.0)
        && (shares().sum::<f32>() - 1.0).abs() < 1e-4
        && shares().any(|share| share != row[legal[0] as usize])
        && row.iter().filter(|&&entry| entry != 0.0).count() == legal.len()
}

fn is_unusable(logit: f32) -> bool {
    logit.is_nan() | (logit == f32::INFINITY)
}

fn chances(shape: &[usize], values: &[f32], rows: usize) -> Result<Vec<Wdl>, String> {
    let width = match *shape {
        [count] if count == rows => 1,
        [count, width @ (1 | 3)] if count == rows => width,
        _ => {
            return Err(format!(
                "values of shape {}, where ({rows},) or ({rows}, 3) is needed",
                tuple(shape)
            ));
        }
    };
    let read = |(number, row): (usize, &[f32])| match *row {
        _ if row.iter().any(|value| value.is_nan()) => Err(format!("NaN in row {number} of its values")),
        [value] if value.abs() <= 1.0 + SLACK => {
            let win = (1.0 + value.clamp(-1.0, 1.0)) / 2.0;
            Ok(Wdl { win, draw: 0.0, loss: 1.0 - win })
        }
        [value] => Err(format!("the value {value} in row {number}, which is not from -1 to 1")),
        [win, draw, loss] if win.min(draw).min(loss) >= 0.0 && (win + draw + loss - 1.0).abs() <= SLACK => {
            Ok(Wdl { win, draw, loss })
        }
        _ => Err(format!("the values {row:?} in row {number}, which are not probabilities that add up to 1")),
    };
    values.chunks_exact(width).enumerate().map(read).collect()
}

/// As Python writes a shape.
fn tuple(shape: &[usize]) -> String {
    let sizes: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}
