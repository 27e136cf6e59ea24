//! The network's shape, and where each tensor lies among its parameters.

use std::ops::Range;

use evenboard_env::Encoding;

use super::cells::{CellShape, CellTensors};
use super::kernels::VALUE_OUTPUTS;

/// The parts of an action, in a game that has them.
pub(super) const PARTS: usize = 5;

const WIDTH_STEP: usize = 16;
const MAX_WIDTH: usize = 2048;
const MAX_LAYERS: usize = 4;

/// A sparse branch, a branch over cells, or both. Their value outputs are added, and so are their logits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The number of input features.
    pub inputs: usize,
    /// The widths of the sparse branch's hidden layers; empty if there is no such branch.
    pub layers: Vec<usize>,
    /// The branch over cells.
    pub cells: Option<CellShape>,
    /// The number of rows that action logits are summed from.
    pub policy_rows: usize,
    /// Whether it is trained to value chance nodes.
    pub values_chance: bool,
    /// Whether the policy has a row for each of the game's local patterns, after those of the action indices.
    pub reads_patterns: bool,
}

/// A named tensor within the flat parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorSlot {
    /// Its name in a bot file.
    pub name: String,
    /// Its dimensions.
    pub shape: Vec<usize>,
    /// Its place.
    pub range: Range<usize>,
}

impl Architecture {
    /// The names that a bot file may give: with neither patterns nor cells, with patterns, and with cells.
    pub const NAMES: [&str; 3] = ["sparse-mlp", "sparse-mlp-patterns", "cells"];

    /// Its name in a bot file.
    pub fn name(&self) -> &'static str {
        Self::NAMES[if self.cells.is_some() { 2 } else { self.reads_patterns.into() }]
    }

    /// The network with these branches for an encoding. With `patterns`, it reads any that the game has.
    pub fn new(
        encoding: &Encoding,
        layers: &[usize],
        cells: Option<CellShape>,
        patterns: bool,
    ) -> Result<Self, String> {
        if layers.is_empty() && cells.is_none() {
            return Err("a network with no branch over cells needs at least one layer".to_owned());
        }
        Self::check_layers(layers)?;
        let Encoding { inputs, observes_chance: values_chance, .. } = *encoding;
        let reads_patterns = patterns && encoding.patterns > 0 && encoding.parts.is_none();
        let policy_rows = match encoding.parts {
            Some(layout) => table_sizes(layout.places, layout.pieces, layout.kinds).iter().sum(),
            None => encoding.actions + if reads_patterns { encoding.patterns } else { 0 },
        };
        Ok(Self { inputs, layers: layers.to_vec(), cells, policy_rows, values_chance, reads_patterns })
    }

    /// Says what is wrong with a list of hidden layers.
    pub fn check_layers(layers: &[usize]) -> Result<(), String> {
        let fits = |&width: &usize| (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP);
        if layers.len() <= MAX_LAYERS && layers.iter().all(fits) {
            return Ok(());
        }
        Err(format!(
            "{layers:?} is not up to {MAX_LAYERS} widths, each a multiple of {WIDTH_STEP} up to {MAX_WIDTH}"
        ))
    }

    /// Whether it has the sparse branch.
    pub fn has_sparse_branch(&self) -> bool {
        !self.layers.is_empty()
    }

    /// The width of the sparse branch's first layer.
    pub fn width(&self) -> usize {
        self.layers.first().copied().unwrap_or_default()
    }

    /// How many of the [`tensors`](Self::tensors) are the sparse branch's.
    pub fn sparse_tensors(&self) -> usize {
        if self.has_sparse_branch() { 2 * (self.layers.len() + 2) } else { 0 }
    }

    /// Where the tensors of its branch over `cells` lie among the parameters.
    pub fn cell_tensors(&self, cells: &CellShape) -> CellTensors<Range<usize>> {
        CellTensors::new(cells, self.tensors().into_iter().skip(self.sparse_tensors()).map(|slot| slot.range))
    }

    /// First the sparse branch's: weight then bias, for each layer from the input to the value, and last for the
    /// policy. A layer's weight is inputs × outputs, and the policy's is rows × width. The cells' follow.
    pub fn tensors(&self) -> Vec<TensorSlot> {
        let mut slots: Vec<TensorSlot> = Vec::new();
        let mut add = |name: String, shape: Vec<usize>| {
            // Each starts on a cache line, so that no vector load straddles two.
            let start = slots.last().map_or(0, |slot| slot.range.end.next_multiple_of(WIDTH_STEP));
            slots.push(TensorSlot { name, range: start..start + shape.iter().product::<usize>(), shape });
        };
        if self.has_sparse_branch() {
            let mut inputs = self.inputs;
            for (index, &outputs) in self.layers.iter().chain(&[VALUE_OUTPUTS]).enumerate() {
                let name =
                    if index < self.layers.len() { format!("layer{index}") } else { "value".to_owned() };
                add(format!("{name}.weight"), vec![inputs, outputs]);
                add(format!("{name}.bias"), vec![outputs]);
                inputs = outputs;
            }
            add("policy.weight".to_owned(), vec![self.policy_rows, self.width()]);
            add("policy.bias".to_owned(), vec![self.policy_rows]);
        }
        self.cells.iter().flat_map(CellShape::tensors).for_each(|(name, shape)| add(name, shape));
        slots
    }

    /// The length of the flat parameters.
    pub fn parameter_len(&self) -> usize {
        self.tensors().last().map_or(0, |slot| slot.range.end)
    }
}

/// The policy's tables of parts in their order: from, piece × to, piece × taken piece, kind, piece × threatens × exposed.
pub(crate) fn table_sizes(places: usize, pieces: usize, kinds: usize) -> [usize; PARTS] {
    let pieces = pieces + 1;
    let places = places + 1;
    [places, pieces * places, pieces * pieces, kinds, pieces * 4]
}

/// The row at which each of those tables begins.
#[inline]
pub(crate) fn table_starts(places: usize, pieces: usize, kinds: usize) -> [usize; PARTS] {
    let sizes = table_sizes(places, pieces, kinds);
    std::array::from_fn(|table| sizes[..table].iter().sum())
}
