//! How a network is searched, from Python's keywords and back.

use std::ops::RangeInclusive;

use evenboard_agent::{Bot, PlayStyle, SearchMethod};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Object, whole};

/// Each simulation keeps its logits, so these bound the memory of one search and of all that run together.
const MAX_SIMULATIONS: u32 = 10_000;
const MAX_SIMULATIONS_AT_ONCE: usize = 1 << 18;

const METHODS: [(&str, SearchMethod); 3] =
    [("auto", SearchMethod::Auto), ("gumbel", SearchMethod::Gumbel), ("alpha-beta", SearchMethod::AlphaBeta)];

#[derive(Clone, Copy)]
pub struct Settings {
    pub sims: u32,
    pub method: SearchMethod,
    pub style: PlayStyle,
    /// Whether the function is also asked about positions before a roll, in games that can observe them.
    pub values_chance: bool,
}

impl Settings {
    pub(super) fn method_name(&self) -> Option<&'static str> {
        METHODS.iter().find(|(_, method)| *method == self.method).map(|(name, _)| *name)
    }
}

pub(super) fn sims(sims: Option<&Object<'_>>) -> PyResult<u32> {
    sims.map_or(Ok(Bot::DEFAULT_SIMULATIONS), |sims| whole("sims", sims, 1..=MAX_SIMULATIONS))
}

pub(super) fn method(text: &str) -> PyResult<SearchMethod> {
    let found = METHODS.iter().find(|(name, _)| *name == text).map(|(_, method)| *method);
    found.ok_or_else(|| PyValueError::new_err(format!("search `{text}` is not auto, gumbel or alpha-beta")))
}

pub(super) fn style(
    candidates: Option<&Object<'_>>,
    value_scale: Option<f32>,
    tolerance: Option<f32>,
) -> PyResult<PlayStyle> {
    let usual = PlayStyle::default();
    Ok(PlayStyle {
        candidates: candidates.map_or(Ok(usual.candidates), |given| whole("candidates", given, 2..=1024))?,
        value_scale: within("value_scale", value_scale.unwrap_or(usual.value_scale), 0.001..=100.0)?,
        tolerance: within("tolerance", tolerance.unwrap_or(usual.tolerance), 0.0..=1.0)?,
        ..usual
    })
}

pub fn style_keywords(py: Python<'_>, style: PlayStyle, values_chance: bool) -> PyResult<Bound<'_, PyDict>> {
    let keywords = PyDict::new(py);
    keywords.set_item("candidates", style.candidates)?;
    keywords.set_item("value_scale", style.value_scale)?;
    keywords.set_item("tolerance", style.tolerance)?;
    keywords.set_item("values_chance", values_chance)?;
    Ok(keywords)
}

pub fn check_room(searches: usize, sims: u32) -> PyResult<()> {
    if searches * sims as usize <= MAX_SIMULATIONS_AT_ONCE {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "{searches} searches of {sims} simulations are more than the {MAX_SIMULATIONS_AT_ONCE} that fit at once"
    )))
}

fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> PyResult<f32> {
    let refusal =
        || PyValueError::new_err(format!("{name}={value} is not from {} to {}", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(refusal)
}
