//! Alpha-beta search that the evaluator steers, for budgets from a few hundred evaluations.
//!
//! Depth is spent, not counted: an action costs more of it the less the policy likes it, a roll the less likely it
//! is, and a position the further its estimate lies from mattering. Forced actions are free. Each pass has a little
//! more to spend, and a table keeps what earlier passes and earlier decisions found.

mod descent;
mod table;
mod value;

use descent::{Descent, Stacks, Window, key_of};
use evenboard_env::{Action, Game, GameRng, Turn, Variant};
use evenboard_support::clock::Instant;
use rand::RngExt;
use table::Table;
use value::{WON, Worth};

use super::MAX_SIMULATIONS;
use crate::{Effort, Evaluator, PlayStyle, Wdl};

/// A usual rate, which sizes the table for a search against the clock. Making the table takes some of that time.
const EVALUATIONS_PER_SECOND: f64 = 5e5;
const MAX_LINE: usize = 64;
/// Each pass has this much more depth, or this share more. Small steps leave little of a budget unused.
const LEAST_STEP: f32 = 0.5;
const STEP_SHARE: f32 = 0.05;
/// The root trusts the policy less than the positions below it do.
const ROOT_COST_SHARE: f32 = 0.4;

/// What a search settled on.
pub(super) struct Decision {
    pub action: Action,
    /// The mover's chances; `None` for a forced action, which is not evaluated.
    pub estimate: Option<Wdl>,
}

/// One agent's search. It keeps its table from one decision of a game to the next.
#[derive(Default)]
pub(super) struct AlphaBeta {
    table: Option<(Variant, Table)>,
    stacks: Stacks,
}

/// An action at the root.
struct Candidate {
    action: Action,
    cost: f32,
    /// Added to its logit, so that play varies among nearly equal actions.
    favour: f32,
}

impl AlphaBeta {
    pub fn forget(&mut self) {
        self.table = None;
    }

    /// For a decision with no action that wins at once.
    pub fn decide<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        evaluator: &mut impl Evaluator<G>,
        effort: &Effort,
        style: &PlayStyle,
        rng: &mut GameRng,
    ) -> Decision {
        let actions = game.actions(state);
        if let [action] = actions[..] {
            return Decision { action, estimate: None };
        }
        let began = Instant::now();
        let budget = match effort.work {
            None if effort.is_interruptible() => u64::MAX,
            _ => effort.work_up_to(MAX_SIMULATIONS).into(),
        };
        let in_time =
            effort.time.map_or(u64::MAX, |time| (time.as_secs_f64() * EVALUATIONS_PER_SECOND) as u64);
        let size = Table::size_for(budget.min(in_time));
        self.table.take_if(|(variant, table)| variant != game.variant() || table.size() < size);
        let (_, table) = self
            .table
            .get_or_insert_with(|| (game.variant().clone(), Table::new(size, evaluator.memo_len())));
        table.age += 1;

        let mut descent = Descent::new(game, evaluator, table, &mut self.stacks, budget, effort, began);
        let (estimate, edges) = descent.open_root(state);
        // A logit is at least four times as steep as the expected score.
        let favour = |rng: &mut GameRng| 4.0 * style.tolerance * rng.random::<f32>();
        let mut candidates: Vec<_> = edges
            .iter()
            .map(|edge| Candidate { action: edge.action, cost: edge.cost, favour: favour(rng) })
            .collect();
        let worth = deepen(&mut descent, state, &mut candidates, estimate);
        Decision { action: candidates[0].action, estimate: Some(worth.wdl()) }
    }

    /// Writes `action`, and then the best replies that the table has, up to the next roll.
    pub fn line<G: Game>(&self, game: &G, state: &G::State, action: Action, line: &mut Vec<Action>) {
        let mut state = game.after(state, action);
        line.clear();
        line.push(action);
        while matches!(game.turn(&state), Turn::Player(_)) && line.len() < MAX_LINE {
            let actions = game.actions(&state);
            let stored =
                || self.table.as_ref()?.1.get(key_of(&state))?.best.filter(|best| actions.contains(best));
            let forced = (actions.len() == 1).then(|| actions[0]);
            let Some(reply) = game.winning_action(&state, &actions).or(forced).or_else(stored) else {
                return;
            };
            line.push(reply);
            game.apply(&mut state, reply);
        }
    }
}

/// Searches ever deeper until the budget is spent or the result is exact. Leaves the best candidate first.
fn deepen<G: Game, E: Evaluator<G>>(
    descent: &mut Descent<G, E>,
    state: &G::State,
    candidates: &mut [Candidate],
    estimate: Worth,
) -> Worth {
    let (mut worth, mut depth) = (estimate, 0.0_f32);
    loop {
        depth += LEAST_STEP.max(depth * STEP_SHARE);
        let horizons = descent.horizons;
        let mut best = f32::NEG_INFINITY;
        for place in 0..candidates.len() {
            let Candidate { action, cost, favour } = candidates[place];
            // No window may lie beyond a proof, or a search would stop at its first lost action.
            let alpha = if place == 0 { best } else { (best - favour).max(-WON) };
            let window = Window { alpha, beta: f32::INFINITY };
            let Some(found) =
                descent.action(state, action, depth, cost * ROOT_COST_SHARE, window, place == 0)
            else {
                if place > 0 && worth.logit <= -WON {
                    // An action that is not yet refuted is better than those that are.
                    candidates[..=place].rotate_right(1);
                    return estimate;
                }
                return worth;
            };
            // If every action loses, the first stays: it held out longest in the passes before.
            if found.logit > alpha {
                (best, worth) = (found.logit + if found.is_proven() { 0.0 } else { favour }, found);
                candidates[..=place].rotate_right(1);
            }
            if found.logit >= WON {
                return worth;
            }
        }
        if worth.is_proven() || descent.horizons == horizons {
            return worth;
        }
    }
}
