//! The branch's forward pass, for searches and for the native learner.

use std::ops::Range;

use evenboard_env::Feature;
use pulp::Simd;

use super::lanes::{
    LANE, Lane, TILE, ZERO, add, depthwise, filter, lanes, lanes_mut, max, mul, mul_add, pointwise, total,
};
use super::{CellAction, CellInputs, CellShape, CellTensors, Grid, READERS};
use crate::network::kernels::{dense, relu, value_outputs};
use crate::network::{Aligned, Architecture, VALUE_OUTPUTS};

/// One thread's buffers.
///
/// Its *memo* is rows of channels: one for no cell, one for each place, and the readers `u` and `v`.
#[derive(Debug)]
pub struct CellForward {
    /// The board.
    pub grid: Grid,
    /// Where the weights lie among the parameters.
    pub tensors: CellTensors<Range<usize>>,
    /// Those of the latest state.
    pub inputs: CellInputs,
    /// The lanes of a cell.
    pub groups: usize,
    /// The input of each block and the output of the last, as groups × slots. A search takes two in turn.
    pub layers: Vec<Aligned<f32>>,
    /// Each block's depthwise sums, as groups × cells. A search needs only one.
    pub filtered: Vec<Aligned<f32>>,
    /// The scaled mean of each channel, and then its maximum.
    pub pooled: Aligned<f32>,
    /// The hidden layer.
    pub hidden: Aligned<f32>,
    sums: Aligned<f32>,
}

impl CellForward {
    /// For a search, if the architecture has the branch.
    pub fn new(architecture: &Architecture) -> Option<Self> {
        Some(Self::with_layers(architecture, architecture.cells.as_ref()?, 2))
    }

    /// The same for a learner, which needs every layer afterwards.
    pub fn keeping_layers(architecture: &Architecture) -> Option<Self> {
        let shape = architecture.cells.as_ref()?;
        Some(Self::with_layers(architecture, shape, shape.blocks + 1))
    }

    fn with_layers(architecture: &Architecture, shape: &CellShape, layers: usize) -> Self {
        let grid = Grid::new(shape);
        let buffers =
            |count: usize, rows: usize| (0..count).map(|_| Aligned::zeros(rows * shape.channels)).collect();
        Self {
            tensors: architecture.cell_tensors(shape),
            inputs: CellInputs::new(shape),
            groups: shape.channels / LANE,
            layers: buffers(layers, grid.len),
            filtered: buffers(layers - 1, grid.slots.len()),
            pooled: Aligned::zeros(2 * shape.channels),
            hidden: Aligned::zeros(shape.hidden()),
            sums: Aligned::zeros(READERS * shape.channels),
            grid,
        }
    }

    /// The numbers in a memo.
    pub fn memo_len(&self) -> usize {
        (self.grid.slot_of_place.len() + READERS) * self.groups * LANE
    }

    /// The rows of a memo that hold the readers: `u`, `v`, and the one for no cell.
    #[inline(always)]
    pub fn reader_rows(&self) -> [usize; READERS] {
        let area = self.grid.slot_of_place.len();
        [area + 1, area + 2, 0]
    }

    /// Gives the branch's part of the value outputs, and writes the memo.
    #[inline(always)]
    pub fn value<S: Simd>(
        &mut self,
        simd: S,
        parameters: &[f32],
        features: &[Feature],
        memo: &mut [f32],
    ) -> [f32; VALUE_OUTPUTS] {
        self.inputs.read(features);
        // With a constant for the usual size, the loops over groups fall away.
        match self.groups {
            1 => self.trunk(simd, parameters, 1, lanes_mut(memo)),
            groups => self.trunk(simd, parameters, groups, lanes_mut(memo)),
        }
        let layer = |tensors: &[Range<usize>; 2]| tensors.clone().map(|range| &parameters[range]);
        let [weights, bias] = layer(&self.tensors.hidden);
        dense(simd, weights, bias, &self.pooled, &mut self.sums[..bias.len()]);
        relu(&self.sums, &mut self.hidden);
        let [weights, bias] = layer(&self.tensors.readers);
        dense(simd, weights, bias, &self.hidden, &mut self.sums);
        let channels = self.groups * LANE;
        for (row, reader) in self.reader_rows().into_iter().zip(self.sums.chunks_exact(channels)) {
            memo[row * channels..][..channels].copy_from_slice(reader);
        }
        let [weights, bias] = layer(&self.tensors.value);
        value_outputs(weights, bias, &self.hidden)
    }

    #[inline(always)]
    fn trunk<S: Simd>(&mut self, simd: S, parameters: &[f32], groups: usize, memo: &mut [Lane]) {
        self.embed(simd, parameters, groups);
        for block in 0..self.tensors.blocks.len() {
            self.block(simd, parameters, groups, block);
        }
        self.pool(simd, groups, memo);
    }

    #[inline(always)]
    fn embed<S: Simd>(&mut self, simd: S, parameters: &[f32], groups: usize) {
        let Self { grid, tensors, inputs, layers, .. } = self;
        let [patterns, planes, scalars, places] =
            [&tensors.patterns, &tensors.planes, &tensors.scalars, &tensors.places]
                .map(|range| lanes(&parameters[range.clone()]));
        for (group, out) in lanes_mut(&mut layers[0]).chunks_exact_mut(grid.len).enumerate() {
            let mut everywhere = ZERO;
            for &scalar in &inputs.scalars {
                everywhere = add(simd, everywhere, scalars[scalar * groups + group]);
            }
            for (&place, &slot) in grid.places.iter().zip(&grid.slots) {
                let mut sum = add(simd, everywhere, places[place * groups + group]);
                for pattern in inputs.patterns(place) {
                    sum = add(simd, sum, patterns[pattern * groups + group]);
                }
                out[slot] = sum;
            }
            for &[plane, place] in &inputs.entries {
                let sum = &mut out[grid.slot_of_place[usize::from(place)]];
                *sum = add(simd, *sum, planes[usize::from(plane) * groups + group]);
            }
            for &slot in &grid.gap_slots {
                out[slot] = ZERO;
            }
            for sum in out {
                *sum = max(simd, ZERO, *sum);
            }
        }
    }

    #[inline(always)]
    fn block<S: Simd>(&mut self, simd: S, parameters: &[f32], groups: usize, block: usize) {
        let Self { grid, tensors, layers, filtered, .. } = self;
        let tensors = &tensors.blocks[block];
        let [taps, bias, matrix] = [&tensors.depthwise, &tensors.bias, &tensors.pointwise]
            .map(|range| lanes(&parameters[range.clone()]));
        let filtered = lanes_mut(&mut filtered[block % (layers.len() - 1)]);
        let turns = [block % layers.len(), (block + 1) % layers.len()];
        let [input, output] = layers.get_disjoint_mut(turns).expect("a block has two layers");
        let input = lanes(input);
        for group in 0..groups {
            let taps = filter(taps, group);
            let input = &input[group * grid.len..][..grid.len];
            for (sum, &slot) in filtered[group * grid.slots.len()..].iter_mut().zip(&grid.slots) {
                *sum = depthwise(simd, &taps, input, [slot, grid.stride], bias[group]);
            }
        }
        for group in 0..groups {
            let input = &input[group * grid.len..][..grid.len];
            let output = &mut lanes_mut(output)[group * grid.len..][..grid.len];
            for (tile, slots) in grid.slots.as_chunks::<TILE>().0.iter().enumerate() {
                let mut sums = [ZERO; TILE];
                for cell in 0..TILE {
                    sums[cell] = input[slots[cell]];
                }
                let sums = pointwise(simd, matrix, filtered, [groups, group, tile * TILE], sums);
                for cell in 0..TILE {
                    output[slots[cell]] = max(simd, ZERO, sums[cell]);
                }
            }
        }
    }

    #[inline(always)]
    fn pool<S: Simd>(&mut self, simd: S, groups: usize, memo: &mut [Lane]) {
        let Self { grid, tensors, layers, pooled, .. } = self;
        let last = lanes(&layers[tensors.blocks.len() % layers.len()]);
        let pooled = lanes_mut(pooled);
        for (group, last) in last.chunks_exact(grid.len).enumerate() {
            let mut sum = ZERO;
            let mut largest = ZERO;
            for (&place, &slot) in grid.places.iter().zip(&grid.slots) {
                sum = add(simd, sum, last[slot]);
                largest = max(simd, largest, last[slot]);
                memo[(place + 1) * groups + group] = last[slot];
            }
            pooled[group] = mul(simd, sum, [grid.mean_factor(); LANE]);
            pooled[groups + group] = largest;
        }
    }

    /// Adds the branch's part to the logits of the actions that have these policy rows.
    #[inline(always)]
    pub fn add_logits<S: Simd, R: Copy + Into<u32>>(
        &self,
        simd: S,
        parameters: &[f32],
        memo: &[f32],
        rows: &[R],
        logits: &mut [f32],
    ) {
        let classes = lanes(&parameters[self.tensors.classes.clone()]);
        let memo = lanes(memo);
        let groups = self.groups;
        let [u, v, _] = self.reader_rows();
        for (logit, CellAction { from, to, class }) in logits.iter_mut().zip(self.grid.actions(rows)) {
            let mut sum = ZERO;
            for group in 0..groups {
                let of_class = |row: usize| classes[(READERS * class + row) * groups + group];
                let of_memo = |row: usize| memo[row * groups + group];
                let for_to = mul_add(simd, of_memo(from), of_class(2), add(simd, of_memo(u), of_class(0)));
                let for_from = add(simd, of_memo(v), of_class(1));
                sum = mul_add(simd, of_memo(to), for_to, mul_add(simd, of_memo(from), for_from, sum));
            }
            *logit += total(simd, sum);
        }
    }
}
