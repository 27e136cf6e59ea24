//! Which edge a simulation takes below the root. Sections are those of Danihelka et al. (2022).

use std::hint::select_unpredictable;

use evenboard_env::{GameRng, Player};

use super::tree::{EdgeId, Mean, NodeId, Tree};

/// `c_visit` of the paper.
const VISIT_OFFSET: f32 = 50.0;

/// The completed Q-values of one decision (section 4), as the amounts that σ adds to the logits.
pub(super) struct Completed {
    /// Turns a reward for White into σ(q) for the player to move. q is not min-max rescaled: that would blow
    /// the noise between nearly equal actions up to full strength.
    sigma: f32,
    /// The mixed value that stands in for unvisited actions (appendix D), for White.
    unvisited: f32,
    visits: f32,
}

impl Completed {
    pub fn at<S>(tree: &Tree<S>, id: NodeId, player: Player, value_scale: f32) -> Self {
        let (mut by_prior, mut visits, mut most) = (Mean::default(), 0, 0);
        for (edge, child) in tree.visited(id) {
            by_prior.add(child.value, tree.priors[edge]);
            visits += child.visits;
            most = most.max(child.visits);
        }
        let (estimate, visits) = (tree.nodes[id].estimate.unwrap_or_default().reward, visits as f32);
        Self {
            sigma: player.sign() * (VISIT_OFFSET + most as f32) * value_scale,
            unvisited: (estimate + visits * by_prior.get().unwrap_or_default().reward) / (1.0 + visits),
            visits,
        }
    }

    #[inline]
    pub fn bonus<S>(&self, tree: &Tree<S>, edge: EdgeId) -> f32 {
        self.sigma * tree.child(edge).map_or(self.unvisited, |child| child.value.reward)
    }
}

/// The unproven action whose share of the visits lags most behind the improved policy (section 5).
pub(super) fn decision_edge<S>(tree: &Tree<S>, id: NodeId, player: Player, value_scale: f32) -> EdgeId {
    let edges = tree.nodes[id].edges.clone();
    if edges.len() == 1 {
        return edges.start;
    }
    // Unvisited actions share one bonus, so only the likeliest of them can win, and one `exp` serves them all.
    let (mut likeliest, mut fresh_prior, mut fresh_mass) = (edges.start, 0.0, 0.0);
    for edge in edges.clone() {
        let prior = tree.priors[edge] * f32::from(tree.child_id(edge).is_none());
        fresh_mass += prior;
        likeliest = select_unpredictable(prior > fresh_prior, edge, likeliest);
        fresh_prior = if prior > fresh_prior { prior } else { fresh_prior };
    }
    if tree.visited(id).next().is_none() {
        return likeliest;
    }
    let fresh = (fresh_prior > 0.0).then_some(likeliest);
    let completed = Completed::at(tree, id, player, value_scale);
    let open =
        || tree.visited(id).filter(|(_, child)| !child.proven).map(|(edge, child)| (edge, child.visits));
    let contenders = || open().chain(fresh.map(|edge| (edge, 0)));
    let largest = contenders().map(|(edge, _)| completed.bonus(tree, edge)).fold(f32::MIN, f32::max);
    let boost = |edge: EdgeId| (completed.bonus(tree, edge) - largest).exp();
    let total = open().map(|(edge, _)| tree.priors[edge] * boost(edge)).sum::<f32>()
        + fresh.map_or(0.0, |edge| fresh_mass * boost(edge));
    let lag = |(edge, visits): (EdgeId, u32)| {
        (edge, tree.priors[edge] * boost(edge) / total - visits as f32 / (1.0 + completed.visits))
    };
    argmax(contenders().map(lag)).unwrap_or(edges.start)
}

/// A roll by its probability at first; after that, the unproven outcome that lags most behind its share.
pub(super) fn chance_edge<S>(tree: &Tree<S>, id: NodeId, rng: &mut GameRng) -> EdgeId {
    let edges = tree.nodes[id].edges.clone();
    if tree.visited(id).next().is_none() {
        return sample(edges.clone().map(|edge| (edge, tree.priors[edge])), rng).unwrap_or(edges.start);
    }
    // A random starting point breaks the ties between the faces of a die.
    let first = edges.start + rng.below(edges.len());
    let lags = (first..edges.end).chain(edges.start..first).filter_map(|edge| match tree.child(edge) {
        None => Some((edge, 1.0 + tree.priors[edge])),
        Some(child) => (!child.proven).then(|| (edge, tree.priors[edge] / child.visits as f32)),
    });
    argmax(lags).unwrap_or(first)
}

/// The first item with the highest score.
#[inline]
pub(crate) fn argmax<T>(scored: impl Iterator<Item = (T, f32)>) -> Option<T> {
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(item, _)| item)
}

/// An item at random, by weight.
pub(super) fn sample<T>(weighted: impl Iterator<Item = (T, f32)> + Clone, rng: &mut GameRng) -> Option<T> {
    let mut ticket =
        rand::RngExt::random::<f32>(rng) * weighted.clone().map(|(_, weight)| weight).sum::<f32>();
    let mut chosen = None;
    for (item, weight) in weighted {
        chosen = Some(item);
        ticket -= weight;
        if ticket < 0.0 {
            break;
        }
    }
    chosen
}
