use evenboard_env::{Action, AnyGame, Game};
use serde::{Deserialize, Serialize};

use crate::softmax::{exp_of_negative, largest};

/// The probabilities of a win, a draw and a loss for one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wdl {
    /// The probability of a win.
    pub win: f32,
    /// The probability of a draw.
    pub draw: f32,
    /// The probability of a loss.
    pub loss: f32,
}

impl Wdl {
    /// The softmax of three logits.
    #[inline]
    pub fn from_logits([win, draw, loss]: [f32; 3]) -> Self {
        // Four, to fill a vector.
        let mut shares = [win, draw, loss, loss];
        let largest = largest(&shares);
        for share in &mut shares {
            *share = exp_of_negative(*share - largest);
        }
        let [win, draw, loss, _] = shares;
        let total = win + draw + loss;
        Self { win: win / total, draw: draw / total, loss: loss / total }
    }

    /// The expected score, from 0 to 1.
    pub fn score(self) -> f32 {
        self.win + self.draw / 2.0
    }

    /// The same for the other side.
    pub fn flipped(self) -> Self {
        Self { win: self.loss, draw: self.draw, loss: self.win }
    }
}

/// What a search needs to know about a leaf.
///
/// Most leaves are never expanded, so the policy is asked for apart from the value, and always after it.
#[derive(Debug)]
pub enum Query<'a, G: Game = AnyGame> {
    /// How good is this state for [`Game::mover`]?
    Value {
        /// A decision, or a chance node if the evaluator [values those](Evaluator::values_chance).
        state: &'a G::State,
        /// Room for whatever makes the policy cheaper to work out later.
        memo: &'a mut [f32],
        /// The answer.
        wdl: &'a mut Wdl,
    },
    /// Which actions look best in this state?
    Policy {
        /// A decision.
        state: &'a G::State,
        /// What the value query left.
        memo: &'a [f32],
        /// The legal actions.
        actions: &'a [Action],
        /// The answer: a logit for each action.
        logits: &'a mut [f32],
    },
}

/// The judgement that guides a search: a network, or anything else that values states and ranks actions.
///
/// ```
/// use evenboard_agent::{Agent, Effort, Evaluator, PlayStyle, Query, SearchAgent, Wdl};
/// use evenboard_env::{AnyGame, Game, GameRng};
///
/// struct ByMaterial;
///
/// impl Evaluator for ByMaterial {
///     fn evaluate(&mut self, game: &AnyGame, queries: &mut [Query<'_>]) {
///         for query in queries {
///             match query {
///                 Query::Value { state, wdl, .. } => {
///                     let lead = game.mover(state).sign() * game.plain_evaluation(state);
///                     **wdl = Wdl::from_logits([lead / 4.0, 0.0, -lead / 4.0]);
///                 }
///                 Query::Policy { logits, .. } => logits.fill(0.0),
///             }
///         }
///     }
/// }
///
/// let chess = AnyGame::parse("dice-chess:setup=standard,dice=false")?;
/// let state = chess.parse_position("4k3/8/8/3q4/4P3/8/8/4K3 w")?;
/// let mut agent = SearchAgent::new(ByMaterial, PlayStyle::default(), Effort::work(64));
/// let action = agent.act(&chess, &state, &mut GameRng::new(1))?;
/// assert_eq!(chess.action_text(&state, action), "e4d5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Evaluator<G: Game = AnyGame> {
    /// Answers every query. They may come from many games.
    fn evaluate(&mut self, game: &G, queries: &mut [Query<'_, G>]);

    /// Called before each search by a caller that runs one at a time. The states that follow are near each other,
    /// and their answers must not depend on any before.
    fn begin_search(&mut self) {}

    /// How many numbers it keeps for a state between the value and the policy.
    fn memo_len(&self) -> usize {
        0
    }

    /// How many more it keeps for each legal action. An evaluator that gets its logits with the value keeps them here.
    fn memo_len_per_action(&self) -> usize {
        0
    }

    /// Whether it values chance nodes. If not, the search rolls and asks about what follows.
    fn values_chance(&self) -> bool {
        false
    }

    /// Whether a call costs so much that a Gumbel search should bring it several leaves. The search finds the same.
    fn prefers_batches(&self) -> bool {
        false
    }
}
