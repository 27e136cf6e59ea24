//! The sparse branch in tch.
//!
//! Autograd covers the dense middle. The two sparse layers are linear, so their gradients are products with the
//! transposed inputs, which costs a fraction of libtorch's own backward pass for an embedding bag.

use evenboard_agent::plumbing::Architecture;
use tch::{Device, Kind, Tensor, no_grad};

use super::bags::{SparseRows, SparseTensor, indices};
use super::batch::{Outputs, Position, to_vec};

/// A forward pass, with what its backward pass needs.
pub(super) struct SparsePass {
    features: SparseRows,
    policy: PolicyInput,
    policy_tensors: PolicyTensors,
    /// The first hidden layer: positions × width.
    trunk: Tensor,
    pub outputs: Outputs,
}

impl SparsePass {
    pub fn new(architecture: &Architecture, tensors: &[Tensor], positions: &[Position<'_>]) -> Self {
        let [[weight, bias], dense @ .., [policy_weight, policy_bias]] = tensors.as_chunks().0 else {
            unreachable!("the branch has a first layer and a policy head")
        };
        let parts_per_action = positions.iter().find_map(Position::parts_per_action).unwrap_or(1);
        let mut features = SparseRows::default();
        let mut policy = PolicyInput::new(architecture.policy_rows, parts_per_action);
        for position in positions {
            features.push_row(position.features.iter().map(|&feature| feature.into()));
            policy.push_position(position.rows.iter().map(|&row| row.into()));
        }
        let policy_tensors = policy.to_device(weight.device());
        let (trunk, logits) = no_grad(|| {
            let trunk = features.to_device(weight.device()).times(weight, None).g_add_(bias).relu_();
            let PolicyTensors { rows, position_of_entries, .. } = &policy_tensors;
            let scores = rows.sampled_products(&trunk, policy_weight, position_of_entries)
                + policy_bias.index_select(0, &rows.columns);
            (trunk.set_requires_grad(true), policy_tensors.logits(&scores))
        });
        let affine = |input: &Tensor, [weight, bias]: &[Tensor; 2]| bias.addmm(input, weight);
        let values =
            dense[1..].iter().fold(affine(&trunk, &dense[0]), |sums, layer| affine(&sums.relu(), layer));
        Self { features, policy, policy_tensors, trunk, outputs: Outputs { values, logits, owners: None } }
    }

    /// The gradient of each of the `tensors`, from the slopes by the outputs.
    pub fn backward(self, architecture: &Architecture, tensors: &[Tensor], by: &Outputs) -> Vec<Tensor> {
        let Self { features, policy, policy_tensors, trunk, outputs } = self;
        let [_, _, dense @ .., policy_weight, _] = tensors else { unreachable!("as in the forward pass") };
        let device = trunk.device();
        let leaves: Vec<_> = [&trunk].into_iter().chain(dense).collect();
        let mut by_dense =
            Tensor::run_backward(&[(outputs.values * &by.values).sum(Kind::Float)], &leaves, false, false);
        let by_trunk = by_dense.remove(0);
        no_grad(|| {
            let [by_scores, by_bias] =
                policy.gradients(&to_vec(&by.logits)).map(|sums| Tensor::from_slice(&sums).to_device(device));
            let by_trunk = policy_tensors.rows.times(policy_weight, Some(&by_scores)).g_add_(&by_trunk);
            let by_sums = trunk.threshold_backward(&by_trunk, 0.0);
            let (positions_of_rows, origins) = policy.rows.transposed_with_origins(architecture.policy_rows);
            let by_scores_of_rows = by_scores.index_select(0, &indices(&origins, device));
            let first = [
                features.transposed(architecture.inputs).to_device(device).times(&by_sums, None),
                by_sums.sum_dim_intlist(0, false, Kind::Float),
            ];
            let last = [positions_of_rows.to_device(device).times(&trunk, Some(&by_scores_of_rows)), by_bias];
            first.into_iter().chain(by_dense).chain(last).collect()
        })
    }
}

/// The legal actions of a batch of positions. Each position lists a row once, however many actions share it.
struct PolicyInput {
    rows: SparseRows,
    /// For each part of each action in turn, its entry of `rows`.
    entry_of_parts: Vec<i64>,
    /// For each policy row, its latest entry of `rows`.
    latest_entry: Vec<i64>,
    parts_per_action: usize,
}

struct PolicyTensors {
    rows: SparseTensor,
    position_of_entries: Tensor,
    entry_of_parts: Tensor,
    parts_per_action: i64,
}

impl PolicyInput {
    fn new(policy_rows: usize, parts_per_action: usize) -> Self {
        Self {
            rows: SparseRows::default(),
            entry_of_parts: Vec::new(),
            latest_entry: vec![-1; policy_rows],
            parts_per_action,
        }
    }

    fn push_position(&mut self, rows: impl Iterator<Item = usize>) {
        self.rows.start_row();
        let first_entry = self.rows.columns.len() as i64;
        self.entry_of_parts.extend(rows.map(|row| {
            if self.latest_entry[row] < first_entry {
                self.latest_entry[row] = self.rows.columns.len() as i64;
                self.rows.columns.push(row as i64);
            }
            self.latest_entry[row]
        }));
    }

    /// From the gradient for each action's logit, those for each entry's score and for each policy row's bias.
    fn gradients(&self, by_logits: &[f32]) -> [Vec<f32>; 2] {
        let mut by_scores = vec![0.0; self.rows.columns.len()];
        for (entries, by_logit) in self.entry_of_parts.chunks(self.parts_per_action).zip(by_logits) {
            for &entry in entries {
                by_scores[entry as usize] += by_logit;
            }
        }
        let mut by_bias = vec![0.0; self.latest_entry.len()];
        for (&row, by_score) in self.rows.columns.iter().zip(&by_scores) {
            by_bias[row as usize] += by_score;
        }
        [by_scores, by_bias]
    }

    fn to_device(&self, device: Device) -> PolicyTensors {
        PolicyTensors {
            rows: self.rows.to_device(device),
            position_of_entries: indices(&self.rows.row_of_entries(), device),
            entry_of_parts: indices(&self.entry_of_parts, device),
            parts_per_action: self.parts_per_action as i64,
        }
    }
}

impl PolicyTensors {
    /// The logit of every action of every position in turn.
    fn logits(&self, row_scores: &Tensor) -> Tensor {
        let parts = row_scores.index_select(0, &self.entry_of_parts);
        if self.parts_per_action == 1 {
            return parts;
        }
        // A product with ones: libtorch's sum over so short a dimension is several times slower.
        let ones = Tensor::ones([self.parts_per_action], (Kind::Float, parts.device()));
        parts.view([parts.size()[0] / self.parts_per_action, self.parts_per_action]).mv(&ones)
    }
}
