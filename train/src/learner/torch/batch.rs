//! What goes into the network in tch, and what comes out.

use evenboard_env::Feature;
use tch::{Device, Tensor};

/// One position's inputs.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub features: &'a [Feature],
    /// The policy rows of each action in turn.
    pub rows: &'a [u16],
    pub actions: usize,
}

impl Position<'_> {
    pub fn parts_per_action(&self) -> Option<usize> {
        self.rows.len().checked_div(self.actions)
    }
}

/// What a branch or the whole network gives for a batch, or the objective's slopes by that.
pub(super) struct Outputs {
    /// Positions × value outputs.
    pub values: Tensor,
    /// For every action of every position in turn.
    pub logits: Tensor,
    /// For every place of every position in turn.
    pub owners: Option<Tensor>,
}

pub(super) fn to_vec(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor.to_device(Device::Cpu).contiguous().copy_data(&mut values, tensor.numel());
    values
}
