//! The loss of a batch in tch.

use evenboard_agent::plumbing::VALUE_OUTPUTS;
use tch::{Kind, Reduction, Tensor};

use super::bags::indices;
use super::batch::{Outputs, Position};
use super::model::Model;
use crate::learner::loss::{Losses, Objective};
use crate::replay::Example;

/// The logit of the padding beside a position's legal actions.
const PADDING_LOGIT: f64 = -1e4;

/// The sums of the losses, and the objective's gradient for each of the model's tensors in order.
pub(super) fn differentiate(
    model: &mut Model,
    examples: &[Example<'_>],
    Objective { factors, .. }: Objective,
) -> (Losses, Vec<Tensor>) {
    let positions: Vec<_> = (examples.iter())
        .map(|&Example { features, rows, sample, .. }| Position {
            features,
            rows,
            actions: sample.policy.len(),
        })
        .collect();
    let pass = model.forward(&positions, factors.owner > 0.0);
    let Outputs { values, logits, owners } = pass.outputs();
    let leaves: Vec<_> =
        [values, logits].into_iter().chain(owners).map(|output| output.set_requires_grad(true)).collect();

    let [value, material] = value_losses(&leaves[0], examples);
    let policy = policy_loss(&leaves[1], examples);
    let owner = match leaves.get(2) {
        Some(owners) => owner_loss(owners, model.cell_places(), examples),
        None => policy.zeros_like(),
    };
    let weighted = &policy * factors.policy
        + &value * factors.value
        + &material * factors.material
        + &owner * factors.owner;
    let mut slopes = Tensor::run_backward(&[weighted], &leaves, false, false);
    let by = Outputs { values: slopes.remove(0), logits: slopes.remove(0), owners: slopes.pop() };
    let gradients = model.backward(pass, &by);
    let [policy, value, material, owner] =
        [policy, value, material, owner].map(|loss| loss.double_value(&[]));
    (Losses { policy, value, material, owner }, gradients)
}

fn policy_loss(logits: &Tensor, examples: &[Example<'_>]) -> Tensor {
    let device = logits.device();
    let policies =
        || examples.iter().map(|example| &example.sample.policy).filter(|policy| !policy.is_empty());
    let decisions = policies().count() as i64;
    let widest = policies().map(|policy| policy.len()).max().unwrap_or(0) as i64;
    let mut places = Vec::new();
    let mut targets = Vec::new();
    for (row, policy) in (0..).zip(policies()) {
        places.extend(row * widest..row * widest + policy.len() as i64);
        targets.extend_from_slice(policy);
    }
    let places = indices(&places, device);
    let padded =
        Tensor::full([decisions * widest], PADDING_LOGIT, (Kind::Float, device)).scatter(0, &places, logits);
    let log_policy = padded.view([decisions, widest]).log_softmax(1, Kind::Float).view([decisions * widest]);
    -log_policy.gather(0, &places, false).dot(&Tensor::from_slice(&targets).to_device(device))
}

/// Of the chances, and of the material.
fn value_losses(values: &Tensor, examples: &[Example<'_>]) -> [Tensor; 2] {
    let targets: Vec<_> = examples.iter().flat_map(|example| example.sample.value).collect();
    // Outputs × positions, so that the softmax runs along vectors of positions rather than of three.
    let targets =
        Tensor::from_slice(&targets).view([-1, VALUE_OUTPUTS as i64]).to_device(values.device()).tr();
    let outputs = values.tr().contiguous();
    let log_wdl = outputs.narrow(0, 0, 3).log_softmax(0, Kind::Float);
    [
        -(log_wdl * targets.narrow(0, 0, 3)).sum(Kind::Float),
        outputs.get(3).mse_loss(&targets.get(3), Reduction::Sum),
    ]
}

/// Off the board both the output and the target are zero.
fn owner_loss(owners: &Tensor, cell_places: &[usize], examples: &[Example<'_>]) -> Tensor {
    let targets = examples.iter().map(|example| example.owners).collect::<Vec<_>>().concat();
    let targets = Tensor::from_slice(&targets).to_device(owners.device()).to_kind(Kind::Float);
    owners.mse_loss(&targets, Reduction::Sum) / cell_places.len() as f64
}
