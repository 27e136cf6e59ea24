//! The luck of a roll: the value after it, less the mean value over its outcomes. It serves as a control variate.

use evenboard_env::{Action, Game, Player, Turn};

use crate::network::{NetworkEvaluator, QuantisedNetwork};
use crate::{Evaluator, Query, Wdl};

/// Forced actions and further rolls that are followed before a position is judged as it stands.
const LOOK_AHEAD: u32 = 3;
/// The lead in plain evaluation that is taken for an expected score of 73%.
const PLAIN_SCALE: f32 = 4.0;

/// A network that values rolls, with the game in the encoding that it reads.
pub struct AppraisingNetwork<G> {
    pub(crate) game: G,
    pub(crate) network: QuantisedNetwork,
}

/// Values rolls. Its values depend on the position alone, so luck averages zero however poor they are.
pub struct Appraiser<G> {
    evaluator: Option<(G, NetworkEvaluator)>,
    memo: Vec<f32>,
}

impl<G: Game> Appraiser<G> {
    /// With no network, it goes by the plain evaluation.
    pub fn new(network: Option<&AppraisingNetwork<G>>) -> Self {
        let evaluator = network.map(|own| (own.game.clone(), NetworkEvaluator::quantised(&own.network)));
        Self { evaluator, memo: Vec::new() }
    }

    /// How much better for White the `outcome` of this chance node is than the average one.
    pub fn luck(&mut self, game: &G, state: &G::State, outcome: Action) -> f64 {
        let mut rolled = 0.0;
        let mean = mean_over_roll(game, state, |face| {
            let value = self.white_score(game, game.after(state, face), LOOK_AHEAD);
            if face == outcome {
                rolled = value;
            }
            value
        });
        rolled - mean
    }

    fn white_score(&mut self, game: &G, state: G::State, ahead: u32) -> f64 {
        match game.turn(&state) {
            Turn::Over(outcome) => return outcome.score(Player::White),
            Turn::Chance if ahead > 0 && !self.values_chance() => {
                return mean_over_roll(game, &state, |face| {
                    self.white_score(game, game.after(&state, face), 0)
                });
            }
            Turn::Chance => {}
            Turn::Player(player) => match game.actions(&state).as_slice() {
                actions if game.winning_action(&state, actions).is_some() => {
                    return f64::from(player == Player::White);
                }
                &[forced] if ahead > 0 => {
                    return self.white_score(game, game.after(&state, forced), ahead - 1);
                }
                _ => {}
            },
        }
        self.static_score(game, &state)
    }

    fn values_chance(&self) -> bool {
        self.evaluator.as_ref().is_none_or(|(_, evaluator)| Evaluator::<G>::values_chance(evaluator))
    }

    fn static_score(&mut self, game: &G, state: &G::State) -> f64 {
        let can_value = self.values_chance() || game.turn(state) != Turn::Chance;
        let Some((game, evaluator)) = self.evaluator.as_mut().filter(|_| can_value) else {
            return f64::from(1.0 / (1.0 + (-game.plain_evaluation(state) / PLAIN_SCALE).exp()));
        };
        let mut wdl = Wdl::default();
        self.memo.resize(Evaluator::<G>::memo_len(evaluator), 0.0);
        evaluator.evaluate(game, &mut [Query::Value { state, memo: &mut self.memo, wdl: &mut wdl }]);
        f64::from(0.5 + game.mover(state).sign() * (wdl.score() - 0.5))
    }
}

fn mean_over_roll<G: Game>(game: &G, state: &G::State, mut value: impl FnMut(Action) -> f64) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for face in game.actions(state) {
        let weight = f64::from(game.chance_weight(state, face));
        (sum, weights) = (sum + weight * value(face), weights + weight);
    }
    sum / weights
}
