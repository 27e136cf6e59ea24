//! Positions as the arrays that a network takes.

use evenboard_agent::plumbing::Leaves;
use evenboard_env::Encoding;
use numpy::{PyArray2, PyArray4, PyArrayMethods};
use pyo3::prelude::*;

use crate::observations::Rows;

/// Each has a row for every position.
pub struct Arrays<'py> {
    pub observations: Bound<'py, PyArray4<f32>>,
    pub scalars: Bound<'py, PyArray2<f32>>,
    pub masks: Bound<'py, PyArray2<i8>>,
}

impl<'py> Arrays<'py> {
    /// New arrays, since the caller may keep them.
    pub fn new(py: Python<'py>, encoding: &Encoding, leaves: &Leaves) -> PyResult<Self> {
        let [planes, ranks, files] = encoding.shape;
        let observations = PyArray4::zeros(py, [leaves.len(), planes, ranks, files], false);
        let scalars = PyArray2::zeros(py, [leaves.len(), encoding.scalars], false);
        let masks = PyArray2::zeros(py, [leaves.len(), encoding.actions], false);
        {
            let mut borrowed = (scalars.readwrite(), observations.readwrite());
            let mut rows = Rows::new(encoding, borrowed.0.as_slice_mut()?, borrowed.1.as_slice_mut()?);
            leaves.observations().enumerate().for_each(|(row, bits)| rows.write(row, bits));
        }
        for (row, legal) in
            masks.readwrite().as_slice_mut()?.chunks_exact_mut(encoding.actions).zip(leaves.legal())
        {
            legal.iter().for_each(|&index| row[index as usize] = 1);
        }
        Ok(Self { observations, scalars, masks })
    }
}
