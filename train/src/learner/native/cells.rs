//! The gradient of the branch over cells. A name that begins with `by_` is the objective's slope by that thing.

use std::ops::Range;

use evenboard_agent::plumbing::cells::lanes::{
    LANE, Lane, TILE, ZERO, add, depthwise, filter, lanes, lanes_mut, mul, mul_add, pointwise, total,
};
use evenboard_agent::plumbing::cells::{CellAction, CellForward, READERS, TAPS};
use evenboard_agent::plumbing::{Aligned, Architecture, Network, VALUE_OUTPUTS};
use pulp::Simd;

use super::sparse::transpose;
use crate::replay::Example;

pub(super) struct CellBackprop {
    forward: CellForward,
    memo: Aligned<f32>,
    by_memo: Aligned<f32>,
    by_readers: Aligned<f32>,
    by_hidden: Aligned<f32>,
    by_pooled: Aligned<f32>,
    /// By the layer under way, as groups × slots.
    by_layer: Aligned<f32>,
    /// By its sums before the ReLU, as groups × cells.
    by_sums: Aligned<f32>,
    /// By its block's depthwise sums, as groups × slots.
    by_filtered: Aligned<f32>,
    /// Each block's pointwise weights, as outputs × inputs.
    transposed: Vec<Aligned<f32>>,
}

impl CellBackprop {
    pub fn new(architecture: &Architecture) -> Option<Self> {
        let forward = CellForward::keeping_layers(architecture)?;
        let channels = forward.groups * LANE;
        let rows = |count: usize| Aligned::zeros(count * channels);
        Some(Self {
            memo: Aligned::zeros(forward.memo_len()),
            by_memo: Aligned::zeros(forward.memo_len()),
            by_readers: rows(READERS),
            by_hidden: Aligned::zeros(forward.hidden.len()),
            by_pooled: Aligned::zeros(forward.pooled.len()),
            by_layer: rows(forward.grid.len),
            by_sums: rows(forward.grid.slots.len()),
            by_filtered: rows(forward.grid.len),
            transposed: forward.tensors.blocks.iter().map(|_| rows(channels)).collect(),
            forward,
        })
    }

    pub fn begin(&mut self, network: &Network) {
        for (block, out) in self.forward.tensors.blocks.iter().zip(&mut self.transposed) {
            transpose(&network.parameters()[block.pointwise.clone()], self.forward.groups * LANE, out);
        }
    }

    /// Gives its part of the value outputs, and adds its part to the logits.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        logits: &mut [f32],
    ) -> [f32; VALUE_OUTPUTS] {
        let outputs = self.forward.value(simd, network.parameters(), example.features, &mut self.memo);
        self.forward.add_logits(simd, network.parameters(), &self.memo, example.rows, logits);
        self.by_memo.fill(0.0);
        outputs
    }

    #[inline(always)]
    pub fn policy_backward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        by_logits: &[f32],
        gradient: &mut [f32],
    ) {
        let CellForward { grid, tensors, groups, .. } = &self.forward;
        let classes = lanes(&network.parameters()[tensors.classes.clone()]);
        let by_classes = lanes_mut(&mut gradient[tensors.classes.clone()]);
        let memo = lanes(&self.memo);
        let by_memo = lanes_mut(&mut self.by_memo);
        let [u, v, _] = self.forward.reader_rows();
        for (CellAction { from, to, class }, &slope) in grid.actions(example.rows).zip(by_logits) {
            for group in (0..*groups).filter(|_| slope != 0.0) {
                let [from, to, u, v] = [from, to, u, v].map(|row| row * groups + group);
                let [a, b, p] = [0, 1, 2].map(|row| (READERS * class + row) * groups + group);
                let for_to = mul_add(simd, memo[from], classes[p], add(simd, memo[u], classes[a]));
                let for_from = mul_add(simd, memo[to], classes[p], add(simd, memo[v], classes[b]));
                for (row, factor) in [(to, for_to), (from, for_from), (u, memo[to]), (v, memo[from])] {
                    by_memo[row] = mul_add(simd, [slope; LANE], factor, by_memo[row]);
                }
                for (row, factor) in [(a, memo[to]), (b, memo[from]), (p, mul(simd, memo[to], memo[from]))] {
                    by_classes[row] = mul_add(simd, [slope; LANE], factor, by_classes[row]);
                }
            }
        }
    }

    /// Gives the mean squared error over the cells.
    #[inline(always)]
    pub fn owner_backward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        factor: f32,
        gradient: &mut [f32],
    ) -> f64 {
        let CellForward { grid, tensors, groups, .. } = &self.forward;
        let weights = lanes(&network.parameters()[tensors.owner.clone()]);
        let by_weights = lanes_mut(&mut gradient[tensors.owner.clone()]);
        let per_cell = 1.0 / grid.places.len() as f32;
        let mut loss = 0.0;
        for &place in grid.places.iter().filter(|_| factor > 0.0) {
            let cell = &lanes(&self.memo)[(place + 1) * groups..][..*groups];
            let miss = dot(simd, cell, weights) - f32::from(example.owners[place]);
            loss += miss * miss;
            let slope = 2.0 * factor * per_cell * miss;
            add_scaled(simd, by_weights, slope, cell);
            add_scaled(simd, &mut lanes_mut(&mut self.by_memo)[(place + 1) * groups..], slope, weights);
        }
        (loss * per_cell).into()
    }

    /// Takes the slopes by the memo and by the value outputs back to the inputs.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        by_outputs: [f32; VALUE_OUTPUTS],
        gradient: &mut [f32],
    ) {
        self.head_backward(simd, network.parameters(), by_outputs, gradient);
        // With a constant for the usual size, the loops over groups fall away.
        match self.forward.groups {
            1 => self.trunk_backward(simd, network.parameters(), 1, gradient),
            groups => self.trunk_backward(simd, network.parameters(), groups, gradient),
        }
    }

    #[inline(always)]
    fn head_backward<S: Simd>(
        &mut self,
        simd: S,
        parameters: &[f32],
        by_outputs: [f32; VALUE_OUTPUTS],
        gradient: &mut [f32],
    ) {
        let Self { forward, by_memo, by_readers, by_hidden, by_pooled, .. } = self;
        let CellForward { tensors, hidden, pooled, .. } = &*forward;
        let channels = forward.groups * LANE;
        for (by_reader, row) in by_readers.chunks_exact_mut(channels).zip(forward.reader_rows()) {
            by_reader.copy_from_slice(&by_memo[row * channels..][..channels]);
        }
        dense_backward(simd, parameters, &tensors.readers, hidden, by_readers, by_hidden, gradient);
        let [weights, bias] = &tensors.value;
        for (output, slope) in by_outputs.into_iter().enumerate() {
            gradient[bias.start + output] += slope;
            for (unit, (by_unit, &activation)) in by_hidden.iter_mut().zip(hidden.iter()).enumerate() {
                let weight = weights.start + unit * VALUE_OUTPUTS + output;
                gradient[weight] += slope * activation;
                *by_unit += slope * parameters[weight];
            }
        }
        for (by_units, &units) in lanes_mut(by_hidden).iter_mut().zip(lanes(hidden)) {
            *by_units = where_positive(units, *by_units);
        }
        dense_backward(simd, parameters, &tensors.hidden, pooled, by_hidden, by_pooled, gradient);
    }

    #[inline(always)]
    fn trunk_backward<S: Simd>(&mut self, simd: S, parameters: &[f32], groups: usize, gradient: &mut [f32]) {
        self.pool_backward(simd, groups);
        for block in (0..self.transposed.len()).rev() {
            self.relu_backward(groups, block + 1);
            self.pointwise_backward(simd, groups, block, gradient);
            self.depthwise_backward(simd, parameters, groups, block, gradient);
        }
        self.embedding_backward(simd, groups, gradient);
    }

    #[inline(always)]
    fn pool_backward<S: Simd>(&mut self, simd: S, groups: usize) {
        let grid = &self.forward.grid;
        let [memo, by_memo, pooled, by_pooled] =
            [&self.memo, &self.by_memo, &self.forward.pooled, &self.by_pooled].map(|values| lanes(values));
        for (group, by_layer) in lanes_mut(&mut self.by_layer).chunks_exact_mut(grid.len).enumerate() {
            let by_mean = mul(simd, by_pooled[group], [grid.mean_factor(); LANE]);
            let largest = pooled[groups + group];
            let mut by_largest = by_pooled[groups + group];
            for (&place, &slot) in grid.places.iter().zip(&grid.slots) {
                let row = (place + 1) * groups + group;
                let cell = memo[row];
                let mut share = ZERO;
                // The first of equal cells takes all of the maximum's slope.
                for i in 0..LANE {
                    share[i] = if cell[i] == largest[i] { by_largest[i] } else { 0.0 };
                    by_largest[i] -= share[i];
                }
                by_layer[slot] = add(simd, add(simd, by_memo[row], by_mean), share);
            }
        }
    }

    #[inline(always)]
    fn relu_backward(&mut self, groups: usize, layer: usize) {
        let grid = &self.forward.grid;
        for group in 0..groups {
            let [layer, by_layer] = [&self.forward.layers[layer], &self.by_layer]
                .map(|values| &lanes(values)[group * grid.len..]);
            for (by_sum, &slot) in
                lanes_mut(&mut self.by_sums)[group * grid.slots.len()..].iter_mut().zip(&grid.slots)
            {
                *by_sum = where_positive(layer[slot], by_layer[slot]);
            }
        }
    }

    #[inline(always)]
    fn pointwise_backward<S: Simd>(&mut self, simd: S, groups: usize, block: usize, gradient: &mut [f32]) {
        let CellForward { grid, tensors, filtered, .. } = &self.forward;
        let by_sums = lanes(&self.by_sums);
        let by_weights = lanes_mut(&mut gradient[tensors.blocks[block].pointwise.clone()]);
        for group in 0..groups {
            let by_filtered = &mut lanes_mut(&mut self.by_filtered)[group * grid.len..][..grid.len];
            for (tile, slots) in grid.slots.as_chunks::<TILE>().0.iter().enumerate() {
                let place = [groups, group, tile * TILE];
                let sums = pointwise(simd, lanes(&self.transposed[block]), by_sums, place, [ZERO; TILE]);
                for cell in 0..TILE {
                    by_filtered[slots[cell]] = sums[cell];
                }
            }
            let by_sums = &by_sums[group * grid.slots.len()..][..grid.places.len()];
            for (input_group, inputs) in lanes(&filtered[block]).chunks_exact(grid.slots.len()).enumerate() {
                for first in (0..LANE).step_by(TILE) {
                    let mut sums = [ZERO; TILE];
                    for (input, &by_sum) in inputs.iter().zip(by_sums) {
                        for i in 0..TILE {
                            sums[i] = mul_add(simd, [input[first + i]; LANE], by_sum, sums[i]);
                        }
                    }
                    for (i, sum) in sums.into_iter().enumerate() {
                        let by_row = &mut by_weights[(input_group * LANE + first + i) * groups + group];
                        *by_row = add(simd, *by_row, sum);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn depthwise_backward<S: Simd>(
        &mut self,
        simd: S,
        parameters: &[f32],
        groups: usize,
        block: usize,
        gradient: &mut [f32],
    ) {
        let CellForward { grid, tensors, layers, .. } = &self.forward;
        let tensors = &tensors.blocks[block];
        for group in 0..groups {
            let [input, by_filtered] = [&layers[block], &self.by_filtered]
                .map(|values| &lanes(values)[group * grid.len..][..grid.len]);
            for rank in 0..3 {
                let mut sums = [ZERO; 3];
                for &slot in grid.cell_slots() {
                    let row = &input[slot + rank * grid.stride - grid.stride - 1..][..3];
                    for file in 0..3 {
                        sums[file] = mul_add(simd, row[file], by_filtered[slot], sums[file]);
                    }
                }
                for (file, sum) in sums.into_iter().enumerate() {
                    add_to(simd, gradient, &tensors.depthwise, (3 * rank + file) * groups + group, sum);
                }
            }
            // A cell feeds each neighbour through the tap on the opposite side.
            let mut taps: [Lane; TAPS] = filter(lanes(&parameters[tensors.depthwise.clone()]), group);
            taps.reverse();
            let by_layer = &mut lanes_mut(&mut self.by_layer)[group * grid.len..][..grid.len];
            let mut by_bias = ZERO;
            for (&slot, &by_sum) in
                grid.cell_slots().iter().zip(&lanes(&self.by_sums)[group * grid.slots.len()..])
            {
                by_layer[slot] = depthwise(simd, &taps, by_filtered, [slot, grid.stride], by_sum);
                by_bias = add(simd, by_bias, by_filtered[slot]);
            }
            add_to(simd, gradient, &tensors.bias, group, by_bias);
        }
    }

    #[inline(always)]
    fn embedding_backward<S: Simd>(&mut self, simd: S, groups: usize, gradient: &mut [f32]) {
        let CellForward { grid, tensors, inputs, layers, .. } = &self.forward;
        for (group, by_layer) in lanes_mut(&mut self.by_layer).chunks_exact_mut(grid.len).enumerate() {
            let layer = &lanes(&layers[0])[group * grid.len..];
            let mut everywhere = ZERO;
            for (&place, &slot) in grid.places.iter().zip(&grid.slots) {
                let by_sum = where_positive(layer[slot], by_layer[slot]);
                by_layer[slot] = by_sum;
                everywhere = add(simd, everywhere, by_sum);
                add_to(simd, gradient, &tensors.places, place * groups + group, by_sum);
                for pattern in inputs.patterns(place) {
                    add_to(simd, gradient, &tensors.patterns, pattern * groups + group, by_sum);
                }
            }
            for &[plane, place] in &inputs.entries {
                let by_sum = by_layer[grid.slot_of_place[usize::from(place)]];
                add_to(simd, gradient, &tensors.planes, usize::from(plane) * groups + group, by_sum);
            }
            for &scalar in &inputs.scalars {
                add_to(simd, gradient, &tensors.scalars, scalar * groups + group, everywhere);
            }
        }
    }
}

/// Adds a dense layer's gradient, and writes the slopes by its inputs.
#[inline(always)]
fn dense_backward<S: Simd>(
    simd: S,
    parameters: &[f32],
    [weights, bias]: &[Range<usize>; 2],
    inputs: &[f32],
    by_outputs: &[f32],
    by_inputs: &mut [f32],
    gradient: &mut [f32],
) {
    let by_outputs = lanes(by_outputs);
    add_scaled(simd, lanes_mut(&mut gradient[bias.clone()]), 1.0, by_outputs);
    let rows = lanes(&parameters[weights.clone()]).chunks_exact(by_outputs.len());
    let by_rows = lanes_mut(&mut gradient[weights.clone()]).chunks_exact_mut(by_outputs.len());
    for (((row, by_row), &input), by_input) in rows.zip(by_rows).zip(inputs).zip(by_inputs) {
        add_scaled(simd, by_row, input, by_outputs);
        *by_input = dot(simd, row, by_outputs);
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, one: &[Lane], other: &[Lane]) -> f32 {
    let mut sum = ZERO;
    for (&one, &other) in one.iter().zip(other) {
        sum = mul_add(simd, one, other, sum);
    }
    total(simd, sum)
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut [Lane], factor: f32, values: &[Lane]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = mul_add(simd, [factor; LANE], value, *sum);
    }
}

/// Adds to one lane of a tensor's gradient. Every tensor begins on a lane.
#[inline(always)]
fn add_to<S: Simd>(simd: S, gradient: &mut [f32], tensor: &Range<usize>, lane: usize, value: Lane) {
    let sum = &mut lanes_mut(gradient)[tensor.start / LANE + lane];
    *sum = add(simd, *sum, value);
}

#[inline(always)]
fn where_positive(activations: Lane, mut slopes: Lane) -> Lane {
    for i in 0..LANE {
        slopes[i] = if activations[i] > 0.0 { slopes[i] } else { 0.0 };
    }
    slopes
}
