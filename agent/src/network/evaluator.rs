use std::sync::Arc;

use evenboard_env::{Feature, Game};
use pulp::{Arch, Simd, WithSimd};

use super::kernels::{dot, positive_entries, relu, sum_rows};
use super::{Network, PolicyRows, VALUE_OUTPUTS};
use crate::{Evaluator, Query, Wdl};

/// Plays a [`Network`] with the widest vectors that this CPU has. Its memo is the first hidden layer.
#[derive(Clone, Debug)]
pub struct NetworkEvaluator {
    network: Arc<Network>,
    arch: Arch,
    features: Vec<Feature>,
    policy_rows: PolicyRows,
    scratch: Scratch,
}

#[derive(Clone, Debug)]
struct Scratch {
    activations: [Vec<f32>; 2],
    active: Vec<u16>,
    /// Many actions share rows, so each row's score is worked out once in a query.
    row_scores: Vec<f32>,
    scored_in_query: Vec<u64>,
    query: u64,
    unscored: Vec<u32>,
}

impl NetworkEvaluator {
    /// An evaluator for one thread.
    pub fn new(network: Arc<Network>) -> Self {
        let (layers, rows) = (&network.architecture().layers, network.architecture().policy_rows);
        let widest = layers.iter().copied().max().unwrap_or_default();
        let scratch = Scratch {
            activations: [vec![0.0; widest], vec![0.0; widest]],
            active: vec![0; widest],
            row_scores: vec![0.0; rows],
            scored_in_query: vec![0; rows],
            query: 0,
            unscored: vec![0; rows + 1],
        };
        Self { network, arch: Arch::new(), features: Vec::new(), policy_rows: PolicyRows::default(), scratch }
    }

    /// The same, with only the instructions that every CPU of the build's target has.
    pub fn portable(self) -> Self {
        Self { arch: Arch::Scalar, ..self }
    }

    // Not generic over the game, so that the kernels are compiled once, with this crate's optimisation.
    fn value(&mut self, trunk: &mut [f32]) -> Wdl {
        let Self { network, arch, features, scratch, .. } = self;
        let [win, draw, loss, _] = arch.dispatch(ValuePass { network, features, trunk, scratch });
        Wdl::from_logits([win, draw, loss])
    }
}

impl<G: Game> Evaluator<G> for NetworkEvaluator {
    fn evaluate(&mut self, game: &G, queries: &mut [Query<'_, G>]) {
        for query in queries {
            match query {
                Query::Value { state, memo, wdl } => {
                    game.input_features(state, &mut self.features);
                    **wdl = self.value(memo);
                }
                Query::Policy { state, memo, actions, logits } => {
                    let rows = self.policy_rows.list(game, state, actions);
                    PolicyPass {
                        network: &self.network,
                        trunk: memo,
                        rows,
                        logits,
                        scratch: &mut self.scratch,
                    }
                    .run(self.arch);
                }
            }
        }
    }

    fn memo_len(&self) -> usize {
        self.network.architecture().width()
    }

    fn values_chance(&self) -> bool {
        self.network.architecture().values_chance
    }
}

struct ValuePass<'a> {
    network: &'a Network,
    features: &'a [Feature],
    trunk: &'a mut [f32],
    scratch: &'a mut Scratch,
}

impl WithSimd for ValuePass<'_> {
    type Output = [f32; VALUE_OUTPUTS];

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let Self { network, features, trunk, scratch: Scratch { activations: [this, next], active, .. } } =
            self;
        let (weights, bias) = network.layer(0);
        sum_rows(weights, bias, features.iter().map(|&feature| (feature.into(), 1.0)), trunk);
        relu(trunk);

        let (mut this, mut next, mut width) = (this, next, trunk.len());
        this[..width].copy_from_slice(trunk);
        for layer in 1..=network.architecture().layers.len() {
            // Skipping the entries that are not positive is the ReLU.
            let (weights, bias) = network.layer(layer);
            let rows = positive_entries(&this[..width], active).iter().map(|&unit| usize::from(unit));
            width = bias.len();
            sum_rows(weights, bias, rows.map(|unit| (unit, this[unit])), &mut next[..width]);
            std::mem::swap(&mut this, &mut next);
        }
        std::array::from_fn(|output| this[output])
    }
}

struct PolicyPass<'a> {
    network: &'a Network,
    trunk: &'a [f32],
    rows: &'a [u32],
    logits: &'a mut [f32],
    scratch: &'a mut Scratch,
}

impl PolicyPass<'_> {
    fn run(self, arch: Arch) {
        arch.dispatch(self);
    }
}

impl WithSimd for PolicyPass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { network, trunk, rows, logits, scratch } = self;
        let Scratch { row_scores, scored_in_query, query, unscored, .. } = scratch;
        *query += 1;
        let mut count = 0;
        for &row in rows {
            // Written always and kept only if new: a branch here could not be predicted.
            unscored[count] = row;
            count += usize::from(std::mem::replace(&mut scored_in_query[row as usize], *query) != *query);
        }
        let (weights, bias) = network.layer(network.architecture().layers.len() + 1);
        for &row in &unscored[..count] {
            let row = row as usize;
            row_scores[row] = bias[row] + dot(&weights[row * trunk.len()..][..trunk.len()], trunk);
        }
        let per_action = (rows.len() / logits.len().max(1)).max(1);
        for (logit, rows) in logits.iter_mut().zip(rows.chunks_exact(per_action)) {
            *logit = rows.iter().map(|&row| row_scores[row as usize]).sum();
        }
    }
}
