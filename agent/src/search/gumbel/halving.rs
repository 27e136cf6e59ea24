//! Sequential halving with Gumbel noise, which spends the root's simulations (section 3 of the paper).

use evenboard_env::{GameRng, Player};
use rand::RngExt;

use super::SearchSettings;
use super::schedule::halving_round;
use super::select::{CompletedQ, argmax};
use super::tree::{EdgeId, ROOT, Tree};

#[derive(Default)]
pub(super) struct Halving {
    /// Logit plus noise, for each of the root's edges, which are the first in the tree.
    noisy_logits: Vec<f32>,
    /// Each with its score when the round began.
    survivors: Vec<(f32, EdgeId)>,
    /// The rounds that have begun.
    rounds: u32,
    /// Visits made in this round, and how many it has.
    made: usize,
    planned: usize,
}

impl Halving {
    pub fn draw_noise<S>(&mut self, tree: &Tree<S>, scale: f32, rng: &mut GameRng) {
        let mut gumbel = || -(-rng.random::<f32>().max(f32::MIN_POSITIVE).ln()).ln();
        let logits = tree.logits[tree.nodes[ROOT].edges.clone()].iter();
        self.noisy_logits.clear();
        self.noisy_logits
            .extend(logits.map(|logit| logit + if scale > 0.0 { scale * gumbel() } else { 0.0 }));
    }

    /// Starts over from the best candidates, by whatever the tree already knows.
    pub fn start<S>(&mut self, tree: &Tree<S>, player: Player, settings: &SearchSettings) {
        self.survivors.clear();
        self.survivors.extend(tree.nodes[ROOT].edges.clone().map(|edge| (0.0, edge)));
        self.rounds = 0;
        self.start_round(tree, player, settings);
    }

    fn start_round<S>(&mut self, tree: &Tree<S>, player: Player, settings: &SearchSettings) {
        let actions = tree.nodes[ROOT].edges.len();
        let round = halving_round(settings.simulations, settings.candidates, actions, self.rounds);
        let completed = CompletedQ::at(tree, ROOT, player, settings.value_scale);
        for (score, edge) in &mut self.survivors {
            *score = self.noisy_logits[*edge] + completed.bonus(tree, *edge);
        }
        let best_first = |a: &(f32, EdgeId), b: &(f32, EdgeId)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        self.survivors.select_nth_unstable_by(round.survivors - 1, best_first);
        self.survivors.truncate(round.survivors);
        self.survivors.sort_unstable_by(best_first);
        self.rounds += 1;
        self.made = 0;
        self.planned = round.survivors * round.visits_each;
    }

    /// The root edge of the next simulation. The root must not be proven.
    pub fn next<S>(&mut self, tree: &Tree<S>, player: Player, settings: &SearchSettings) -> EdgeId {
        if self.made == self.planned {
            self.start_round(tree, player, settings);
        }
        let (_, planned) = self.survivors[self.made % self.survivors.len()];
        self.made += 1;
        let is_open = |edge: &EdgeId| tree.child(*edge).is_none_or(|child| !child.proven);
        if is_open(&planned) {
            return planned;
        }
        // A proven action needs no more visits, so this one goes to the most promising of the others.
        let completed = CompletedQ::at(tree, ROOT, player, settings.value_scale);
        let open = tree.nodes[ROOT].edges.clone().filter(is_open);
        argmax(open.map(|edge| (edge, self.score(tree, &completed, edge)))).unwrap_or(planned)
    }

    /// What [`next`](Self::next) will give, if that does not depend on any value.
    pub fn settled_next<S>(&self, tree: &Tree<S>) -> Option<EdgeId> {
        let (_, planned) = self.survivors[self.made % self.survivors.len()];
        (self.made < self.planned && tree.child(planned).is_none_or(|child| !child.proven)).then_some(planned)
    }

    /// The action that the search settles on.
    pub fn winner<S>(&self, tree: &Tree<S>, player: Player, settings: &SearchSettings) -> EdgeId {
        let root = &tree.nodes[ROOT];
        let completed = CompletedQ::at(tree, ROOT, player, settings.value_scale);
        let best_of = |wanted: &dyn Fn(EdgeId) -> bool| {
            let edges = root.edges.clone().filter(|&edge| wanted(edge));
            argmax(edges.map(|edge| (edge, self.score(tree, &completed, edge))))
        };
        let exact =
            |edge: EdgeId| tree.child(edge).filter(|child| child.proven).map(|child| child.value.reward);
        if root.proven {
            return best_of(&|edge| exact(edge) == Some(root.value.reward)).unwrap_or(root.edges.start);
        }
        let is_lost = |edge: EdgeId| exact(edge).is_some_and(|reward| player.sign() * reward <= -1.0);
        let is_finalist =
            |edge: EdgeId| self.survivors.iter().any(|survivor| survivor.1 == edge) || exact(edge).is_some();
        (best_of(&|edge| is_finalist(edge) && !is_lost(edge)).or_else(|| best_of(&|edge| !is_lost(edge))))
            .unwrap_or(root.edges.start)
    }

    fn score<S>(&self, tree: &Tree<S>, completed: &CompletedQ, edge: EdgeId) -> f32 {
        self.noisy_logits[edge] + completed.bonus(tree, edge)
    }
}
