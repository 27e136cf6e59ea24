//! The actions of a position under search, and the choice of the one to work on.

use evenboard_env::{Action, Player};

use super::knowledge::{Costs, Finding, Proven, Question};
use crate::solver::key::Keys;

/// Sums of costs are cut here, so that they stay finite.
const MAX_COST: f32 = 1e25;
/// A child's thresholds exceed its costs by this factor, so that rounding never sends the search straight back.
const LEAST_HEADROOM: f32 = 1.05;

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub action: Action,
    pub keys: Keys,
    pub finding: Finding,
    /// The probability that it is the action that settles the position. It is 0 if it was never weighed.
    pub prior: f32,
    /// At least 1. The mover's cost counts this many times in the choice among actions.
    pub handicap: f32,
}

impl Child {
    pub fn is_open(&self) -> bool {
        matches!(self.finding, Finding::Open(_))
    }
}

/// What to do next in a position.
pub(super) enum Plan {
    /// The mover reaches its aim through this child.
    Succeed(usize, Proven),
    /// The mover fails with every action.
    Fail(Proven),
    /// The costs have reached a threshold, so the work is better spent elsewhere.
    Leave(Costs),
    /// Search this child up to these thresholds.
    Descend(usize, Costs),
}

/// The mover needs one child, and the opponent all. The cheapest child is searched until it costs `patience` times as
/// much as the next: the 1 + ε trick of Pawlewicz and Lew (2007).
pub(super) fn plan(
    children: &[Child],
    mover: Player,
    question: Question,
    thresholds: Costs,
    patience: f32,
) -> Plan {
    let own = mover.index();
    let other = (!mover).index();
    let mut cheapest = None;
    let mut least = f32::INFINITY;
    let mut second_least = f32::INFINITY;
    let mut sum = 0.0;
    for (index, child) in children.iter().enumerate() {
        match child.finding {
            Finding::Settled(proven) if proven.answer(question) == Some(mover) => {
                return Plan::Succeed(index, proven.as_option_of(mover));
            }
            Finding::Settled(_) => {}
            Finding::Open(costs) => {
                let cost = costs[own] * child.handicap;
                second_least = second_least.min(cost.max(least));
                if cheapest.is_none() || cost < least {
                    cheapest = Some((index, costs));
                    least = cost;
                }
                sum += costs[other];
            }
        }
    }
    let Some((index, child_costs)) = cheapest else {
        let proofs = children.iter().filter_map(|child| child.finding.proof());
        return Plan::Fail(Proven::best_of(proofs, mover));
    };
    let mut costs = child_costs;
    costs[other] = sum.min(MAX_COST);
    if costs[own] >= thresholds[own] || costs[other] >= thresholds[other] {
        return Plan::Leave(costs);
    }
    let mut next = thresholds;
    next[own] = next[own].min(patience * second_least / children[index].handicap);
    next[other] -= sum - child_costs[other];
    Plan::Descend(index, [0, 1].map(|side| next[side].max(LEAST_HEADROOM * child_costs[side] + f32::EPSILON)))
}
