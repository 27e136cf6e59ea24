//! Answers many searches at once with the tch network.

use std::sync::{Mutex, PoisonError};

use evenboard_agent::plumbing::{Architecture, Network, PolicyRows, VALUE_OUTPUTS};
use evenboard_agent::{Evaluator, Query, Wdl};
use evenboard_env::{Feature, Game, Turn};
use tch::{Device, Tensor, no_grad};

use super::batch::{Outputs, Position, to_vec};
use super::model::Model;

/// The route for a GPU. The weights go to the device once. One pass gives a state's value and its logits, which are
/// its memo.
pub struct TchEvaluator {
    architecture: Architecture,
    /// A tensor cannot be shared between threads, though what it holds can.
    parameters: Mutex<Tensor>,
}

/// A state that awaits its value, already encoded, so that any thread can prepare it.
pub(crate) struct Leaf<'a> {
    features: Vec<Feature>,
    rows: Vec<u16>,
    logits: &'a mut [f32],
    wdl: &'a mut Wdl,
}

impl TchEvaluator {
    pub(crate) fn new(network: &Network, device: Device) -> Self {
        let parameters = Mutex::new(Tensor::from_slice(network.parameters()).to_device(device));
        Self { architecture: network.architecture().clone(), parameters }
    }

    /// An evaluator on the CPU.
    pub fn on_cpu(network: &Network) -> Self {
        Self::new(network, Device::Cpu)
    }

    /// Encodes a query for a value. One for a policy needs no network, and is answered at once.
    pub(crate) fn prepare<'a, G: Game>(&self, game: &G, query: &'a mut Query<'_, G>) -> Option<Leaf<'a>> {
        match query {
            Query::Policy { memo, logits, .. } => {
                logits.copy_from_slice(memo);
                None
            }
            Query::Value { state, memo, wdl } => {
                let mut features = Vec::new();
                game.input_features(state, &mut features);
                let actions = if game.turn(state) == Turn::Chance { Vec::new() } else { game.actions(state) };
                let mut policy_rows = PolicyRows::new(&self.architecture);
                let rows = policy_rows.list(game, state, &actions).iter().map(|&row| row as u16).collect();
                Some(Leaf { features, rows, logits: &mut memo[..actions.len()], wdl })
            }
        }
    }

    /// Answers all the leaves in one pass.
    pub(crate) fn answer(&self, leaves: Vec<Leaf<'_>>) {
        if leaves.is_empty() {
            return;
        }
        let mut model =
            Model::new(&self.architecture, &self.parameters.lock().unwrap_or_else(PoisonError::into_inner));
        let positions: Vec<_> = (leaves.iter())
            .map(|leaf| Position { features: &leaf.features, rows: &leaf.rows, actions: leaf.logits.len() })
            .collect();
        let Outputs { values, logits, .. } = no_grad(|| model.forward(&positions, false).outputs());
        let mut logits = to_vec(&logits).into_iter();
        for (leaf, &[win, draw, loss, _]) in
            leaves.into_iter().zip(to_vec(&values).as_chunks::<VALUE_OUTPUTS>().0)
        {
            leaf.logits.iter_mut().zip(&mut logits).for_each(|(slot, logit)| *slot = logit);
            *leaf.wdl = Wdl::from_logits([win, draw, loss]);
        }
    }
}

impl<G: Game> Evaluator<G> for TchEvaluator {
    fn evaluate(&mut self, game: &G, queries: &mut [Query<'_, G>]) {
        self.answer(queries.iter_mut().filter_map(|query| self.prepare(game, query)).collect());
    }

    fn memo_len_per_action(&self) -> usize {
        1
    }

    fn values_chance(&self) -> bool {
        self.architecture.values_chance
    }
}
