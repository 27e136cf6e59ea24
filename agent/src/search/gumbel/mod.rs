//! Gumbel AlphaZero search (Danihelka et al., 2022), with chance nodes and proven results.

mod batches;
mod halving;
mod results;
mod schedule;
mod select;
mod tree;

use batches::Waiting;
use evenboard_env::{Game, GameRng, Player, Turn};
use halving::Halving;
use select::Candidate;
pub(crate) use select::argmax;
use tree::{Node, NodeId, ROOT, Tree, Value};

use super::params::PARAMS;
use super::ring::Ring;
use crate::{Evaluator, Query, Wdl};

/// The most simulations in one decision. Each keeps a node, so this bounds memory.
pub const MAX_SIMULATIONS: u32 = 200_000;

/// How one decision is searched.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchSettings {
    /// Each evaluates at most one new state. With none, the policy alone decides.
    pub simulations: u32,
    /// The root actions that are tried.
    pub candidates: u32,
    /// `c_scale` of the paper: how far values outweigh the policy.
    pub value_scale: f32,
    /// The scale of the Gumbel noise at the root: 1 to explore, 0 to play one's best.
    pub noise: f32,
    /// How much a node's value leans towards its better actions: each counts e^(sharpness × q) times for each visit.
    /// With 0 it is the plain mean of the paper.
    pub sharpness: f32,
}

#[derive(Clone, Copy)]
enum Pending {
    Value(NodeId),
    /// The value again, for the sake of a memo that has been overwritten.
    Memo(NodeId),
    Policy(NodeId),
}

/// One decision's search. It is suspended whenever it needs its evaluator, so that a caller can batch the queries
/// of many. Use it again for the next decision to keep its buffers.
pub struct Search<G: Game> {
    tree: Tree<G::State>,
    halving: Halving,
    settings: SearchSettings,
    player: Player,
    simulations_left: u32,
    /// The nodes of the simulation under way, from the root.
    path: Vec<NodeId>,
    waiting: Vec<Waiting>,
    candidates: Vec<Candidate>,
    pending: Option<Pending>,
    answer: Wdl,
    /// `memo_len` numbers for each node and `memo_len_per_action` for each of its edges.
    memos: Ring<f32>,
    memo_len: usize,
    memo_len_per_action: usize,
    values_chance: bool,
    evaluations: u64,
}

impl<G: Game> Search<G> {
    /// A search for the answers of this kind of evaluator.
    pub fn new(evaluator: &impl Evaluator<G>) -> Self {
        Self {
            tree: Tree::default(),
            halving: Halving::default(),
            settings: SearchSettings::default(),
            player: Player::White,
            simulations_left: 0,
            path: Vec::new(),
            waiting: Vec::new(),
            candidates: Vec::new(),
            pending: None,
            answer: Wdl::default(),
            memos: Ring::new(PARAMS.max_memo_numbers.max(evaluator.memo_len())),
            memo_len: evaluator.memo_len(),
            memo_len_per_action: evaluator.memo_len_per_action(),
            values_chance: evaluator.values_chance(),
            evaluations: 0,
        }
    }

    /// Starts on a state in which a player decides.
    pub fn begin(&mut self, game: &G, state: &G::State, settings: SearchSettings) {
        self.tree.clear();
        self.path.clear();
        self.memos.clear();
        self.tree.add(game, state.clone(), settings.simulations > 0);
        (self.settings, self.player, self.pending) = (settings, game.mover(state), None);
        self.simulations_left = settings.simulations;
    }

    /// Goes on with a finished search for more simulations, on the tree that it has.
    pub fn extend(&mut self, settings: SearchSettings) {
        self.settings = settings;
        if !self.is_settled() {
            self.halving.start(&self.tree, self.player, &self.settings);
            self.simulations_left = settings.simulations;
        }
    }

    /// Lets the simulation under way be the last.
    pub fn cut_short(&mut self) {
        self.simulations_left = 0;
    }

    /// Whether more simulations could change nothing: the action is forced, or the result is proven.
    pub fn is_settled(&self) -> bool {
        self.tree.nodes[ROOT].proven || self.actions().len() == 1
    }

    /// The evaluations that it has asked for, over all its decisions.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// Searches to the end.
    pub fn run(&mut self, game: &G, evaluator: &mut impl Evaluator<G>, rng: &mut GameRng) {
        while self.ask(game, evaluator, rng) > 0 {}
    }

    /// Searches on, and has `evaluator` answer what comes next. Gives the number of queries, which is 0 at the end.
    #[inline]
    pub fn ask(&mut self, game: &G, evaluator: &mut impl Evaluator<G>, rng: &mut GameRng) -> u32 {
        if evaluator.prefers_batches() {
            return self.ask_batch(game, evaluator, rng);
        }
        if !self.advance(game, rng) {
            return 0;
        }
        evaluator.evaluate(game, &mut [self.query()]);
        1
    }

    /// Takes in the answer to the last query and searches on. True if there is a new [`query`](Self::query), false
    /// if the search is finished.
    pub fn advance(&mut self, game: &G, rng: &mut GameRng) -> bool {
        match self.pending.take() {
            Some(Pending::Value(id)) => self.take_value(game, id, self.answer),
            Some(Pending::Policy(id)) => {
                self.tree.expand(id);
                if id == ROOT {
                    self.halving.draw_noise(&self.tree, self.settings.noise, rng);
                    self.halving.start(&self.tree, self.player, &self.settings);
                }
            }
            Some(Pending::Memo(_)) => self.evaluations += 1,
            None => {}
        }
        self.pending = self.next_query(game, rng);
        self.pending.is_some()
    }

    /// What the search is waiting for. Panics unless [`advance`](Self::advance) has just returned true.
    pub fn query(&mut self) -> Query<'_, G> {
        let pending = self.pending.expect("the search is waiting for an answer");
        let (Pending::Value(id) | Pending::Memo(id) | Pending::Policy(id)) = pending;
        let Node { state, edges, memo, .. } = &self.tree.nodes[id];
        let memo = self.memos.get_mut(*memo);
        match pending {
            Pending::Value(_) | Pending::Memo(_) => Query::Value { state, memo, wdl: &mut self.answer },
            Pending::Policy(_) => Query::Policy {
                state,
                memo,
                actions: &self.tree.actions[edges.clone()],
                logits: &mut self.tree.logits[edges.clone()],
            },
        }
    }

    /// Ends the simulation under way with the value of its leaf.
    #[inline]
    fn take_value(&mut self, game: &G, id: NodeId, wdl: Wdl) {
        let node = &mut self.tree.nodes[id];
        node.value = Value::from_wdl(wdl, game.mover(&node.state));
        node.estimate = Some(node.value);
        self.evaluations += 1;
        self.finish_simulation();
    }

    fn memo_len_of(&self, id: NodeId) -> usize {
        self.memo_len + self.tree.nodes[id].edges.len() * self.memo_len_per_action
    }

    fn make_room_for_memo(&mut self, id: NodeId) {
        self.tree.nodes[id].memo = self.memos.add(self.memo_len_of(id)).expect("the ring holds a memo").0;
    }

    fn next_query(&mut self, game: &G, rng: &mut GameRng) -> Option<Pending> {
        loop {
            let id = self.path.last().copied().unwrap_or(ROOT);
            let node = &self.tree.nodes[id];
            if id == ROOT && self.is_settled() {
                return None;
            }
            if node.proven {
                self.finish_simulation();
                continue;
            }
            // A forced action is played without evaluation.
            let needs_value =
                if node.turn == Turn::Chance { self.values_chance } else { node.edges.len() > 1 };
            if needs_value && node.estimate.is_none() {
                self.make_room_for_memo(id);
                return Some(Pending::Value(id));
            }
            if !node.expanded {
                if self.memo_len + self.memo_len_per_action > 0 && self.memos.get(node.memo).is_none() {
                    self.make_room_for_memo(id);
                    return Some(Pending::Memo(id));
                }
                return Some(Pending::Policy(id));
            }
            let edge = match node.turn {
                _ if id == ROOT && self.tree.actions.len() >= PARAMS.max_tree_edges => return None,
                _ if id == ROOT && self.must_wait() => return None,
                _ if id == ROOT => {
                    self.simulations_left = self.simulations_left.checked_sub(1)?;
                    self.path.push(ROOT);
                    self.halving.next(&self.tree, self.player, &self.settings)
                }
                Turn::Player(player) => select::decision_edge(
                    &mut self.tree,
                    id,
                    player,
                    self.settings.value_scale,
                    &mut self.candidates,
                ),
                _ => select::chance_edge(&self.tree, id, rng),
            };
            self.path.push(self.tree.follow(game, id, edge));
        }
    }

    fn finish_simulation(&mut self) {
        let mut child_is_proven = false;
        while let Some(id) = self.path.pop() {
            // Results are read from the root's children, so its own value matters only once it may be proven.
            if id != ROOT || child_is_proven {
                self.tree.back_up(id, self.settings.sharpness);
            }
            child_is_proven = self.tree.nodes[id].proven;
        }
    }
}
