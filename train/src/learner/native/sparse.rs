//! The gradient of the sparse branch.
//!
//! Every layer after the first is treated as rows that each give one output, which is how the policy is stored. The
//! dense layers are transposed to that form, since their outputs are too few to fill a vector.

use std::ops::Range;

use evenboard_agent::plumbing::kernels::{add_to_rows, dots, relu, sum_rows};
use evenboard_agent::plumbing::{Aligned, Architecture, Network, RowSet, TensorSlot, VALUE_OUTPUTS};
use pulp::Simd;

use crate::replay::Example;

/// A dense layer, as outputs × inputs.
struct Dense {
    weights: Aligned<f32>,
    gradient: Aligned<f32>,
    weight_place: Range<usize>,
    bias_place: Range<usize>,
}

pub(super) struct SparseBackprop {
    slots: Vec<TensorSlot>,
    dense: Vec<Dense>,
    /// For each layer and last the value outputs: its activations, and the loss's slope by them.
    activations: Vec<Aligned<f32>>,
    slopes: Vec<Aligned<f32>>,
    zeros: Aligned<f32>,
    sums: Aligned<f32>,
    row_set: RowSet,
    /// The rows of a layer that have a slope, with it.
    live_rows: Vec<(usize, f32)>,
}

impl SparseBackprop {
    pub fn new(architecture: &Architecture) -> Option<Self> {
        let mut slots = architecture.tensors();
        slots.truncate(architecture.sparse_tensors());
        let dense = |[weight, bias]: &[TensorSlot; 2]| Dense {
            weights: Aligned::zeros(weight.range.len()),
            gradient: Aligned::zeros(weight.range.len()),
            weight_place: weight.range.clone(),
            bias_place: bias.range.clone(),
        };
        let widths = || architecture.layers.iter().copied().chain([VALUE_OUTPUTS]);
        let widest = widths().max().unwrap_or_default();
        Some(Self {
            dense: slots.get(2..slots.len().saturating_sub(2))?.as_chunks().0.iter().map(dense).collect(),
            slots,
            activations: widths().map(Aligned::zeros).collect(),
            slopes: widths().map(Aligned::zeros).collect(),
            zeros: Aligned::zeros(widest),
            sums: Aligned::zeros(widest),
            row_set: RowSet::new(architecture.policy_rows),
            live_rows: vec![(0, 0.0); widest],
        })
    }

    pub fn begin(&mut self, network: &Network) {
        for dense in &mut self.dense {
            transpose(
                &network.parameters()[dense.weight_place.clone()],
                dense.bias_place.len(),
                &mut dense.weights,
            );
            dense.gradient.fill(0.0);
        }
    }

    /// Writes the dense layers' gradients in their stored form.
    pub fn finish(&self, gradient: &mut [f32]) {
        for dense in &self.dense {
            let inputs = dense.gradient.len() / dense.bias_place.len();
            transpose(&dense.gradient, inputs, &mut gradient[dense.weight_place.clone()]);
        }
    }

    /// Gives its part of the value outputs, and writes its part of the logits.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        logits: &mut [f32],
    ) -> [f32; VALUE_OUTPUTS] {
        let (weights, bias) = network.layer(0);
        let sums = &mut self.sums[..bias.len()];
        sum_rows(simd, weights, bias, example.features.iter().map(|&feature| (feature.into(), 1.0)), sums);
        relu(sums, &mut self.activations[0]);
        for (layer, dense) in self.dense.iter().enumerate() {
            let (before, after) = self.activations.split_at_mut(layer + 1);
            let floor = if layer + 1 == self.dense.len() { f32::NEG_INFINITY } else { 0.0 };
            let bias = network.layer(layer + 1).1.as_chunks::<4>().0;
            for ((group, outputs), bias) in (0..).zip(after[0].as_chunks_mut::<4>().0).zip(bias) {
                let products =
                    dots(simd, &dense.weights, [0, 1, 2, 3].map(|row| 4 * group + row), &before[layer]);
                for i in 0..4 {
                    // Written so that a NaN stays one.
                    outputs[i] = if products[i] + bias[i] < floor { floor } else { products[i] + bias[i] };
                }
            }
        }
        let (weights, bias) = network.layer(self.dense.len() + 1);
        let trunk = &*self.activations[0];
        self.row_set.score(
            example.rows,
            bias,
            #[inline(always)]
            |group| dots(simd, weights, group, trunk),
            logits,
        );
        std::array::from_fn(|output| self.activations[self.dense.len()][output])
    }

    #[inline(always)]
    pub fn backward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        by_outputs: [f32; VALUE_OUTPUTS],
        by_logits: &[f32],
        gradient: &mut [f32],
    ) {
        self.value_backward(simd, by_outputs, gradient);
        if !by_logits.is_empty() {
            self.policy_backward(simd, network, example, by_logits, gradient);
        }
        self.first_layer_backward(simd, example, gradient);
    }

    /// Leaves the value outputs' slope by the first layer's activations.
    #[inline(always)]
    fn value_backward<S: Simd>(&mut self, simd: S, by_outputs: [f32; VALUE_OUTPUTS], gradient: &mut [f32]) {
        let last = self.dense.len();
        self.slopes[last].copy_from_slice(&by_outputs);
        for (layer, dense) in self.dense.iter_mut().enumerate().rev() {
            let (before, after) = self.slopes.split_at_mut(layer + 1);
            let (bias_gradient, mut count) = (&mut gradient[dense.bias_place.clone()], 0);
            for (row, (&slope, &activation)) in
                after[0].iter().zip(self.activations[layer + 1].iter()).enumerate()
            {
                let is_live = layer + 1 == last || activation > 0.0;
                bias_gradient[row] += f32::from(is_live) * slope;
                self.live_rows[count] = (row, slope);
                count += usize::from(is_live);
            }
            let rows = self.live_rows[..count].iter().copied();
            add_to_rows(simd, &mut dense.gradient, rows.clone(), &self.activations[layer]);
            sum_rows(simd, &dense.weights, &self.zeros, rows, &mut before[layer]);
        }
    }

    /// Adds the policy's slope to that of the first layer's activations.
    #[inline(always)]
    fn policy_backward<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        example: &Example<'_>,
        by_logits: &[f32],
        gradient: &mut [f32],
    ) {
        let trunk = &*self.activations[0];
        let (weights, _) = network.layer(self.dense.len() + 1);
        let (rows, slopes) = self.row_set.latest();
        rows.iter().for_each(|&row| slopes[row as usize] = 0.0);
        for (own_rows, slope) in
            example.rows.chunks_exact(example.rows.len() / by_logits.len()).zip(by_logits)
        {
            own_rows.iter().for_each(|&row| slopes[usize::from(row)] += slope);
        }
        let rows = rows.iter().map(|&row| (row as usize, slopes[row as usize]));
        let [.., weight_slot, bias_slot] = &self.slots[..] else {
            unreachable!("a network has a policy head")
        };
        rows.clone().for_each(|(row, slope)| gradient[bias_slot.range.start + row] += slope);
        add_to_rows(simd, &mut gradient[weight_slot.range.clone()], rows.clone(), trunk);
        let sums = &mut self.sums[..trunk.len()];
        sum_rows(simd, weights, &self.slopes[0], rows, sums);
        self.slopes[0].copy_from_slice(sums);
    }

    #[inline(always)]
    fn first_layer_backward<S: Simd>(&mut self, simd: S, example: &Example<'_>, gradient: &mut [f32]) {
        let slopes = &mut *self.slopes[0];
        for (slope, &activation) in slopes.iter_mut().zip(self.activations[0].iter()) {
            *slope = if activation > 0.0 { *slope } else { 0.0 };
        }
        let rows = example.features.iter().map(|&feature| (feature.into(), 1.0));
        add_to_rows(simd, &mut gradient[self.slots[0].range.clone()], rows, slopes);
        add_to_rows(simd, &mut gradient[self.slots[1].range.clone()], [(0, 1.0)].into_iter(), slopes);
    }
}

pub(super) fn transpose(matrix: &[f32], columns: usize, out: &mut [f32]) {
    for (column, out) in out.chunks_exact_mut(matrix.len() / columns).enumerate() {
        out.iter_mut().zip(matrix.chunks_exact(columns)).for_each(|(out, row)| *out = row[column]);
    }
}
