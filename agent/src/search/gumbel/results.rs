//! What a finished search has found.

use evenboard_env::{Action, Game, GameRng, Turn};

use super::Search;
use super::select::{CompletedQ, sample};
use super::tree::{EdgeId, Mean, Node, ROOT};
use crate::Wdl;
use crate::search::params::PARAMS;
use crate::softmax::{exp_of_negative, softmax};

impl<G: Game> Search<G> {
    /// The root's legal actions, or just one that is sure to win.
    pub fn actions(&self) -> &[Action] {
        &self.tree.actions[self.tree.nodes[ROOT].edges.clone()]
    }

    /// The simulations that each of [`actions`](Self::actions) got.
    pub fn visits(&self) -> impl Iterator<Item = u32> {
        self.tree.nodes[ROOT].edges.clone().map(|edge| self.tree.child(edge).map_or(0, |child| child.visits))
    }

    /// The evaluator's own view of the root, if it was asked: the mover's chances, and a probability for each of
    /// [`actions`](Self::actions).
    pub fn prior(&self) -> Option<(Wdl, &[f32])> {
        let root = &self.tree.nodes[ROOT];
        Some((root.estimate?.wdl(self.player), &self.tree.priors[root.edges.clone()]))
    }

    /// The action that the search settled on, root noise included.
    pub fn best_action(&self) -> Action {
        self.tree.actions[self.best_edge()]
    }

    /// An action at random, by the improved policy, among those that were searched at least half as much as the
    /// best and are within `tolerance` of its expected score.
    pub fn varied_action(&self, tolerance: f32, rng: &mut GameRng) -> Action {
        let (tree, best) = (&self.tree, self.best_edge());
        if tolerance == 0.0 || self.actions().len() == 1 {
            return tree.actions[best];
        }
        let is_close = |&edge: &EdgeId| match (tree.child(best), tree.child(edge)) {
            _ if edge == best => true,
            (Some(best), Some(other)) if best.proven || other.proven => {
                best.proven && other.proven && best.value.reward == other.value.reward
            }
            (Some(best), Some(other)) => {
                let shortfall = self.player.sign() * (best.value.reward - other.value.reward) / 2.0;
                2 * other.visits >= best.visits && shortfall <= tolerance
            }
            _ => {
                self.settings.simulations == 0
                    && tree.priors[edge] >= PARAMS.raw_policy_share * tree.priors[best]
            }
        };
        let completed = self.completed();
        let logit = |edge: EdgeId| tree.logits[edge] + completed.bonus(tree, edge);
        let close = tree.nodes[ROOT].edges.clone().filter(is_close);
        let weighted = close.map(|edge| (edge, (logit(edge) - logit(best)).min(0.0).exp()));
        tree.actions[sample(weighted, rng).unwrap_or(best)]
    }

    /// Writes softmax(`prior_weight` × logits + σ(completed q)) for each of [`actions`](Self::actions).
    pub fn improved_policy(&self, prior_weight: f32, policy: &mut Vec<f32>) {
        let (tree, completed) = (&self.tree, self.completed());
        let edges = tree.nodes[ROOT].edges.clone();
        policy.clear();
        policy.extend(edges.map(|edge| prior_weight * tree.logits[edge] + completed.bonus(tree, edge)));
        softmax(policy);
    }

    /// The mover's chances under the improved policy; `None` after a forced action, which is not evaluated.
    pub fn value(&self) -> Option<Wdl> {
        let (tree, root) = (&self.tree, &self.tree.nodes[ROOT]);
        if root.proven {
            return Some(root.value.wdl(self.player));
        }
        let completed = self.completed();
        let logits = || {
            tree.visited(ROOT).map(|(edge, child)| (child, tree.logits[edge] + completed.bonus(tree, edge)))
        };
        let largest = logits().map(|(_, logit)| logit).fold(f32::MIN, f32::max);
        let mut mean = Mean::default();
        logits().for_each(|(child, logit)| mean.add(child.value, exp_of_negative(logit - largest)));
        mean.get().or(root.estimate).map(|value| value.wdl(self.player))
    }

    /// Writes `action`, and then the most searched replies up to the next roll.
    pub fn line(&self, action: Action, line: &mut Vec<Action>) {
        let tree = &self.tree;
        line.clear();
        let mut next = tree.nodes[ROOT].edges.clone().find(|&edge| tree.actions[edge] == action);
        while let Some(edge) = next {
            line.push(tree.actions[edge]);
            let Some(id) = tree.child_id(edge) else { return };
            let node = &tree.nodes[id];
            let replies = tree
                .visited(id)
                .filter(|(_, reply)| !node.proven || reply.proven && reply.value.reward == node.value.reward);
            next = match node.turn {
                Turn::Player(_) if node.edges.len() == 1 => Some(node.edges.start),
                Turn::Player(_) => replies.max_by_key(|(_, reply)| reply.visits).map(|(edge, _)| edge),
                _ => None,
            };
        }
    }

    /// The states after the root's actions other than `played` that had this many visits, each with its mover's chances.
    pub fn side_lines(
        &self,
        game: &G,
        played: Action,
        visits: u32,
    ) -> impl Iterator<Item = (&G::State, Wdl)> {
        let is_wanted = move |&(edge, child): &(EdgeId, &Node<G::State>)| {
            self.tree.actions[edge] != played && child.visits >= visits && child.estimate.is_some()
        };
        self.tree
            .visited(ROOT)
            .filter(is_wanted)
            .map(|(_, child)| (&child.state, child.value.wdl(game.mover(&child.state))))
    }

    fn best_edge(&self) -> EdgeId {
        if self.actions().len() == 1 {
            0
        } else {
            self.halving.winner(&self.tree, self.player, &self.settings)
        }
    }

    fn completed(&self) -> CompletedQ {
        CompletedQ::at(&self.tree, ROOT, self.player, self.settings.value_scale)
    }
}
