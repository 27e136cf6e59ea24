//! A trained network's view of which actions to try, and of who will succeed.

use evenboard_env::{Action, Game};

use crate::network::{Architecture, NetworkEvaluator, QuantisedNetwork};
use crate::{AgentError, Bot, Evaluator, Query, Wdl};

pub(in crate::solver) struct Guide<G> {
    /// The game in the encoding that the network reads.
    game: G,
    evaluator: NetworkEvaluator,
    memo: Vec<f32>,
    /// The steps that an evaluation is charged as.
    pub(super) steps: u64,
}

impl<G: Game> Guide<G> {
    pub fn new(game: &G, bot: &Bot) -> Result<Self, AgentError> {
        let game = bot.in_own_encoding(game);
        let network = bot.network_for(&game)?;
        let evaluator = NetworkEvaluator::quantised(&QuantisedNetwork::new(&network));
        let memo = vec![0.0; Evaluator::<G>::memo_len(&evaluator)];
        Ok(Self { game, evaluator, memo, steps: steps_for(network.architecture()) })
    }

    /// The mover's chances, and a logit for each of the `actions`.
    pub(super) fn evaluate(&mut self, state: &G::State, actions: &[Action], logits: &mut [f32]) -> Wdl {
        let Self { game, evaluator, memo, .. } = self;
        let mut wdl = Wdl::default();
        evaluator.evaluate(game, &mut [Query::Value { state, memo, wdl: &mut wdl }]);
        evaluator.evaluate(game, &mut [Query::Policy { state, memo, actions, logits }]);
        wdl
    }
}

/// About as many steps as take the time of one evaluation.
fn steps_for(architecture: &Architecture) -> u64 {
    let sparse = architecture.layers.first().map_or(0, |width| 1 + width / 64);
    let cells = architecture
        .cells
        .as_ref()
        .map_or(0, |shape| shape.ranks * shape.files * shape.channels * (1 + shape.blocks) / 256);
    (sparse + cells) as u64
}
