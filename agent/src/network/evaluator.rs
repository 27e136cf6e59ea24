//! Plays a network: the sum of its branches.

use std::sync::Arc;

use evenboard_env::plumbing::list_bits;
use evenboard_env::{Feature, Game, Observation, Player};
use pulp::{Arch, Simd, WithSimd};

use super::cells::CellForward;
use super::sparse::{FloatBranch, RoundedBranch, RoundedWeights};
use super::{Network, PolicyRows, VALUE_OUTPUTS};
use crate::{Evaluator, Query, Wdl};

/// A [`Network`] whose sparse branch is rounded for speed. It never changes, so all threads share one.
#[derive(Debug)]
pub struct QuantisedNetwork {
    unrounded: Arc<Network>,
    sparse: Option<Arc<RoundedWeights>>,
}

impl QuantisedNetwork {
    /// Rounds the weights.
    pub fn new(network: &Arc<Network>) -> Self {
        let sparse =
            network.architecture().has_sparse_branch().then(|| Arc::new(RoundedWeights::new(network)));
        Self { unrounded: Arc::clone(network), sparse }
    }
}

#[derive(Debug)]
enum SparseBranch {
    Absent,
    Floats(Box<FloatBranch>),
    Rounded(Box<RoundedBranch>),
}

/// One thread's evaluator, which uses the widest vectors that this CPU has.
#[derive(Debug)]
pub struct NetworkEvaluator {
    network: Arc<Network>,
    arch: Arch,
    sparse: SparseBranch,
    cells: Option<CellForward>,
    /// The sparse branch's part of a memo, which comes first.
    sparse_memo_len: usize,
    inputs: Vec<u64>,
    features: Vec<Feature>,
    policy_rows: PolicyRows,
}

impl NetworkEvaluator {
    /// Plays the network exactly, in 32-bit floats.
    pub fn new(network: Arc<Network>) -> Self {
        let architecture = network.architecture();
        if !architecture.has_sparse_branch() {
            return Self::with_sparse(network, SparseBranch::Absent, 0);
        }
        let branch = SparseBranch::Floats(Box::new(FloatBranch::new(architecture)));
        let memo_len = architecture.width();
        Self::with_sparse(network, branch, memo_len)
    }

    /// Plays it with the rounded weights.
    pub fn quantised(QuantisedNetwork { unrounded, sparse }: &QuantisedNetwork) -> Self {
        let Some(weights) = sparse else { return Self::new(Arc::clone(unrounded)) };
        let branch = Box::new(RoundedBranch::new(Arc::clone(weights), unrounded.architecture()));
        let memo_len = branch.memo_len();
        Self::with_sparse(Arc::clone(unrounded), SparseBranch::Rounded(branch), memo_len)
    }

    fn with_sparse(network: Arc<Network>, sparse: SparseBranch, sparse_memo_len: usize) -> Self {
        let architecture = network.architecture();
        Self {
            arch: Arch::new(),
            sparse,
            cells: CellForward::new(architecture),
            sparse_memo_len,
            inputs: vec![0; architecture.inputs.div_ceil(64)],
            features: Vec::new(),
            policy_rows: PolicyRows::new(architecture),
            network,
        }
    }

    /// The same, with other instructions than this CPU's best.
    pub fn with_arch(self, arch: Arch) -> Self {
        Self { arch, ..self }
    }

    #[inline]
    fn observe<G: Game>(&mut self, game: &G, state: &G::State) {
        game.observe(state, &mut Observation::new(&mut self.inputs, self.network.architecture().inputs));
    }

    // These two are not generic over the game, so that the kernels are compiled once, with this crate's optimisation.
    fn value(&mut self, mover: Player, memo: &mut [f32]) -> Wdl {
        let Self { network, arch, sparse, cells, inputs, features, .. } = self;
        let (sparse_memo, memo) = memo.split_at_mut(self.sparse_memo_len);
        if cells.is_some() || matches!(sparse, SparseBranch::Floats(_)) {
            list_bits(inputs, features);
        }
        let mut outputs = match sparse {
            SparseBranch::Absent => [0.0; VALUE_OUTPUTS],
            SparseBranch::Floats(branch) => branch.value(*arch, network, features, mover, sparse_memo),
            SparseBranch::Rounded(branch) => branch.value(*arch, network, inputs, mover, sparse_memo),
        };
        if let Some(branch) = cells {
            let own = arch.dispatch(CellValue { branch, parameters: network.parameters(), features, memo });
            outputs.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        }
        Wdl::from_logits([outputs[0], outputs[1], outputs[2]])
    }

    fn policy(&mut self, memo: &[f32], logits: &mut [f32]) {
        let Self { network, arch, sparse, cells, inputs, policy_rows, .. } = self;
        let rows = policy_rows.latest();
        let (sparse_memo, memo) = memo.split_at(self.sparse_memo_len);
        match sparse {
            SparseBranch::Absent => logits.fill(0.0),
            SparseBranch::Floats(branch) => branch.policy(*arch, network, sparse_memo, rows, logits),
            SparseBranch::Rounded(branch) => branch.policy(*arch, network, inputs, sparse_memo, rows, logits),
        }
        if let Some(branch) = cells {
            arch.dispatch(CellPolicy { branch, parameters: network.parameters(), memo, rows, logits });
        }
    }
}

impl<G: Game> Evaluator<G> for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, game: &G, queries: &mut [Query<'_, G>]) {
        for query in queries {
            match query {
                Query::Value { state, memo, wdl } => {
                    self.observe(game, state);
                    **wdl = self.value(game.mover(state), memo);
                }
                Query::Policy { state, memo, actions, logits } => {
                    if matches!(self.sparse, SparseBranch::Rounded(_)) && RoundedBranch::has_overflowed(memo)
                    {
                        self.observe(game, state);
                    }
                    self.policy_rows.list(game, state, actions);
                    self.policy(memo, logits);
                }
            }
        }
    }

    fn begin_search(&mut self) {
        match &mut self.sparse {
            SparseBranch::Absent => {}
            SparseBranch::Floats(branch) => branch.begin_search(),
            SparseBranch::Rounded(branch) => branch.begin_search(),
        }
    }

    fn memo_len(&self) -> usize {
        self.sparse_memo_len + self.cells.as_ref().map_or(0, CellForward::memo_len)
    }

    fn values_chance(&self) -> bool {
        self.network.architecture().values_chance
    }
}

struct CellValue<'a> {
    branch: &'a mut CellForward,
    parameters: &'a [f32],
    features: &'a [Feature],
    memo: &'a mut [f32],
}

impl WithSimd for CellValue<'_> {
    type Output = [f32; VALUE_OUTPUTS];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        self.branch.value(simd, self.parameters, self.features, self.memo)
    }
}

struct CellPolicy<'a> {
    branch: &'a CellForward,
    parameters: &'a [f32],
    memo: &'a [f32],
    rows: &'a [u32],
    logits: &'a mut [f32],
}

impl WithSimd for CellPolicy<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        self.branch.add_logits(simd, self.parameters, self.memo, self.rows, self.logits);
    }
}
