//! The network in tch: the sum of its branches.

use evenboard_agent::plumbing::cells::{CellInputs, Grid};
use evenboard_agent::plumbing::{Architecture, TensorSlot};
use tch::{Device, Tensor};

use super::batch::{Outputs, Position};
use super::cells::CellPass;
use super::sparse::SparsePass;
use crate::config::keys;

impl From<keys::Device> for Device {
    fn from(device: keys::Device) -> Self {
        match device {
            keys::Device::Cpu => Self::Cpu,
            keys::Device::Cuda => Self::Cuda(0),
        }
    }
}

/// libtorch keeps this setting for each thread.
pub(super) fn leave_cores_to_rayon() {
    if tch::get_num_threads() != 1 {
        tch::set_num_threads(1);
    }
}

/// Views of a flat tensor, in the order of [`Architecture::tensors`].
pub(super) fn split(flat: &Tensor, architecture: &Architecture) -> Vec<Tensor> {
    let view = |slot: TensorSlot| {
        let shape: Vec<i64> = slot.shape.iter().map(|&size| size as i64).collect();
        flat.narrow(0, slot.range.start as i64, slot.range.len() as i64).view(&shape[..]).detach()
    };
    architecture.tensors().into_iter().map(view).collect()
}

pub(super) struct Model {
    architecture: Architecture,
    tensors: Vec<Tensor>,
    board: Option<(Grid, CellInputs)>,
}

/// A forward pass, with what its backward pass needs.
pub(super) struct Pass {
    sparse: Option<SparsePass>,
    cells: Option<CellPass>,
}

impl Model {
    /// It reads the flat `parameters` as they change.
    pub fn new(architecture: &Architecture, parameters: &Tensor) -> Self {
        Self {
            architecture: architecture.clone(),
            tensors: split(parameters, architecture),
            board: architecture.cells.as_ref().map(|shape| (Grid::new(shape), CellInputs::new(shape))),
        }
    }

    /// The same, with gradients.
    pub fn learning(self) -> Self {
        Self { tensors: self.tensors.iter().map(|tensor| tensor.set_requires_grad(true)).collect(), ..self }
    }

    /// The places of a plane that are cells of the board, if the network reads those.
    pub fn cell_places(&self) -> &[usize] {
        self.board.as_ref().map_or(&[], |(grid, _)| &grid.places)
    }

    pub fn forward(&mut self, positions: &[Position<'_>], wants_owners: bool) -> Pass {
        leave_cores_to_rayon();
        let Self { architecture, tensors, board } = self;
        let (sparse, cells) = tensors.split_at(architecture.sparse_tensors());
        let of_cells = |(shape, (grid, inputs)): (_, &mut (Grid, CellInputs))| {
            CellPass::new(shape, grid, inputs, cells, positions, wants_owners)
        };
        Pass {
            sparse: (!sparse.is_empty()).then(|| SparsePass::new(architecture, sparse, positions)),
            cells: architecture.cells.as_ref().zip(board.as_mut()).map(of_cells),
        }
    }

    /// The gradient of each tensor in order, from the slopes by the outputs.
    pub fn backward(&self, pass: Pass, by: &Outputs) -> Vec<Tensor> {
        let (sparse, cells) = self.tensors.split_at(self.architecture.sparse_tensors());
        let by_sparse = pass.sparse.map(|pass| pass.backward(&self.architecture, sparse, by));
        let by_cells = pass.cells.map(|pass| pass.backward(cells, by));
        by_sparse.into_iter().chain(by_cells).flatten().collect()
    }
}

impl Pass {
    /// Cut off from the graph that led to them.
    pub fn outputs(&self) -> Outputs {
        let branches = || {
            self.sparse.iter().map(|pass| &pass.outputs).chain(self.cells.iter().map(|pass| &pass.outputs))
        };
        let sum = |part: fn(&Outputs) -> Option<&Tensor>| {
            branches().filter_map(part).map(Tensor::detach).reduce(|sum, term| sum + term)
        };
        Outputs {
            values: sum(|outputs| Some(&outputs.values)).expect("a network has a branch"),
            logits: sum(|outputs| Some(&outputs.logits)).expect("a network has a branch"),
            owners: sum(|outputs| outputs.owners.as_ref()),
        }
    }
}
