//! The search tree, and how values move up it.

use std::ops::Range;

use evenboard_env::{Action, Game, Outcome, Player, Turn};

use crate::Wdl;
use crate::search::params::PARAMS;
use crate::search::ring::Span;
use crate::softmax::{exp_of_negative, largest, normalise};

pub(super) type NodeId = usize;
pub(super) type EdgeId = usize;

pub(super) const ROOT: NodeId = 0;

/// Always from White's side: turns need not alternate, so a sign can only come from the player to move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    pub reward: f32,
    pub draw: f32,
}

impl Value {
    fn of(outcome: Outcome) -> Self {
        Self { reward: outcome.reward(Player::White), draw: f32::from(outcome == Outcome::Draw) }
    }

    pub fn from_wdl(wdl: Wdl, side: Player) -> Self {
        let value = Self { reward: side.sign() * (wdl.win - wdl.loss), draw: wdl.draw };
        if (value.reward + value.draw).is_finite() { value } else { Self::default() }
    }

    pub fn wdl(self, side: Player) -> Wdl {
        let (decided, reward) = (1.0 - self.draw, side.sign() * self.reward);
        Wdl {
            win: ((decided + reward) / 2.0).max(0.0),
            draw: self.draw,
            loss: ((decided - reward) / 2.0).max(0.0),
        }
    }
}

/// A weighted mean of values.
#[derive(Default)]
pub(super) struct Mean {
    sum: Value,
    pub weight: f32,
}

impl Mean {
    pub fn add(&mut self, value: Value, weight: f32) {
        self.sum.reward += weight * value.reward;
        self.sum.draw += weight * value.draw;
        self.weight += weight;
    }

    pub fn get(&self) -> Option<Value> {
        (self.weight > 0.0)
            .then(|| Value { reward: self.sum.reward / self.weight, draw: self.sum.draw / self.weight })
    }
}

/// The actions of a decision that no simulation has taken.
#[derive(Clone, Copy)]
pub(super) struct Unvisited {
    pub likeliest: EdgeId,
    /// The sum of their priors; 0 if there are none.
    pub mass: f32,
}

pub(super) struct Node<S> {
    pub state: S,
    pub turn: Turn,
    pub edges: Range<EdgeId>,
    pub visits: u32,
    /// The evaluator's own value, once it has been asked.
    pub estimate: Option<Value>,
    pub memo: Span,
    pub value: Value,
    /// Whether `value` is exact.
    pub proven: bool,
    /// Whether its edges have their priors.
    pub expanded: bool,
    /// Its unvisited actions, as of when they were last looked at.
    unvisited: Unvisited,
    /// Its parent's edge to it.
    edge: u32,
    /// The visited children form a list, which is much shorter than the edges. The root's id ends it.
    first_child: u32,
    next_sibling: u32,
}

/// Edges are stored by column, so that a query can borrow a node's actions and logits as slices. The buffers are
/// kept from one search to the next, which then allocates nothing.
pub(super) struct Tree<S> {
    pub nodes: Vec<Node<S>>,
    pub actions: Vec<Action>,
    pub logits: Vec<f32>,
    /// The policy's probability at a decision; the outcome's at a chance node.
    pub priors: Vec<f32>,
    /// The node that each edge leads to. The root is no node's child, so its id stands for none.
    children: Vec<u32>,
    scratch: Vec<Action>,
}

impl<S> Default for Tree<S> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            actions: Vec::new(),
            logits: Vec::new(),
            priors: Vec::new(),
            children: Vec::new(),
            scratch: Vec::new(),
        }
    }
}

impl<S> Tree<S> {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.actions.clear();
    }

    #[inline]
    pub fn child_id(&self, edge: EdgeId) -> Option<NodeId> {
        Some(self.children[edge] as NodeId).filter(|&id| id != ROOT)
    }

    #[inline]
    pub fn child(&self, edge: EdgeId) -> Option<&Node<S>> {
        self.child_id(edge).map(|id| &self.nodes[id])
    }

    /// A node's edges that have been visited, with where they lead.
    #[inline]
    pub fn visited(&self, id: NodeId) -> impl Iterator<Item = (EdgeId, &Node<S>)> {
        let mut next = self.nodes[id].first_child as NodeId;
        std::iter::from_fn(move || {
            let child = self.nodes.get(next).filter(|_| next != ROOT)?;
            next = child.next_sibling as NodeId;
            Some((child.edge as EdgeId, child))
        })
    }

    /// Adds a node with its edges. With `look_ahead`, one where the mover can win at once is proven, and has that
    /// action alone. Below the root, only an obvious win is looked for.
    pub fn add<G: Game<State = S>>(&mut self, game: &G, state: S, look_ahead: bool) -> NodeId {
        let turn = game.turn(&state);
        let mut outcome = turn.outcome();
        game.legal_actions(&state, &mut self.scratch);
        if let (Turn::Player(player), true) = (turn, look_ahead) {
            let is_root = self.nodes.is_empty();
            let win = if is_root {
                game.winning_action(&state, &self.scratch)
            } else {
                game.obvious_win(&state, &self.scratch)
            };
            if let Some(win) = win {
                self.scratch.clear();
                self.scratch.push(win);
                outcome = Some(Outcome::win(player));
            }
        }
        let edges = self.actions.len()..self.actions.len() + self.scratch.len();
        self.actions.extend_from_slice(&self.scratch);
        if self.logits.len() < edges.end {
            self.logits.resize(edges.end, 0.0);
            self.priors.resize(edges.end, 0.0);
            self.children.resize(edges.end, ROOT as u32);
        }
        // Most decisions are never expanded, so their other columns are left as they are until then.
        if edges.len() == 1 {
            (self.logits[edges.start], self.priors[edges.start]) = (0.0, 1.0);
            self.children[edges.start] = ROOT as u32;
        } else if turn == Turn::Chance {
            self.children[edges.clone()].fill(ROOT as u32);
            edges
                .clone()
                .for_each(|edge| self.priors[edge] = game.chance_weight(&state, self.actions[edge]) as f32);
            normalise(&mut self.priors[edges.clone()]);
        }
        self.nodes.push(Node {
            state,
            turn,
            expanded: turn == Turn::Chance || edges.len() <= 1,
            unvisited: Unvisited { likeliest: edges.start, mass: 1.0 },
            edges,
            visits: 0,
            estimate: None,
            memo: Span::default(),
            value: outcome.map(Value::of).unwrap_or_default(),
            proven: outcome.is_some(),
            edge: 0,
            first_child: ROOT as u32,
            next_sibling: ROOT as u32,
        });
        self.nodes.len() - 1
    }

    /// The node that an edge of `parent` leads to, added if it is new.
    pub fn follow<G: Game<State = S>>(&mut self, game: &G, parent: NodeId, edge: EdgeId) -> NodeId {
        self.child_id(edge).unwrap_or_else(|| {
            let id = self.add(game, game.after(&self.nodes[parent].state, self.actions[edge]), true);
            self.children[edge] = id as u32;
            self.nodes[id].edge = edge as u32;
            self.nodes[id].next_sibling = std::mem::replace(&mut self.nodes[parent].first_child, id as u32);
            id
        })
    }

    /// Turns the logits that the evaluator wrote into priors.
    pub fn expand(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        node.expanded = true;
        let (logits, priors) = (&mut self.logits[node.edges.clone()], &mut self.priors[node.edges.clone()]);
        let largest = largest(logits).min(f32::MAX);
        for (logit, prior) in logits.iter_mut().zip(priors.iter_mut()) {
            // Written so that a NaN goes to the bottom of the range.
            *logit = if *logit - largest > -PARAMS.logit_range {
                (*logit - largest).min(0.0)
            } else {
                -PARAMS.logit_range
            };
            *prior = exp_of_negative(*logit);
        }
        normalise(priors);
        self.children[node.edges.clone()].fill(ROOT as u32);
        self.find_unvisited(id);
    }

    /// An expanded decision's unvisited actions.
    #[inline]
    pub fn unvisited(&mut self, id: NodeId) -> Unvisited {
        let Unvisited { likeliest, mass } = self.nodes[id].unvisited;
        if mass > 0.0 && self.child_id(likeliest).is_some() {
            self.find_unvisited(id);
        }
        self.nodes[id].unvisited
    }

    fn find_unvisited(&mut self, id: NodeId) {
        let edges = self.nodes[id].edges.clone();
        // Positive floats are in the order of their bits, so one maximum finds the prior and the first edge with it.
        let (mut best, mut mass) = (0u64, 0.0);
        for ((place, &prior), &child) in
            (0u32..).zip(&self.priors[edges.clone()]).zip(&self.children[edges.clone()])
        {
            let bits = prior.to_bits() * u32::from(child == ROOT as u32);
            mass += f32::from_bits(bits);
            best = best.max(u64::from(bits) << 32 | u64::from(!place));
        }
        self.nodes[id].unvisited = Unvisited { likeliest: edges.start + !(best as u32) as usize, mass };
    }

    /// Counts a visit to a node and works its value out again from its children.
    pub fn back_up(&mut self, id: NodeId, sharpness: f32) {
        self.nodes[id].visits += 1;
        if !self.nodes[id].proven {
            let (value, proven) = match self.nodes[id].turn {
                Turn::Player(player) => self.decision_value(id, player, sharpness),
                _ => self.chance_value(id),
            };
            (self.nodes[id].value, self.nodes[id].proven) = (value, proven);
        }
    }

    /// The mean over the unproven children and the estimate, or the best proven child if that is better.
    fn decision_value(&self, id: NodeId, player: Player, sharpness: f32) -> (Value, bool) {
        let weight = |value: Value| {
            if sharpness == 0.0 {
                1.0
            } else {
                exp_of_negative(sharpness * (player.sign() * value.reward - 1.0))
            }
        };
        let node = &self.nodes[id];
        let better = |a: Value, b: Value| if player.sign() * (b.reward - a.reward) > 0.0 { b } else { a };
        let (mut open, mut best_proven, mut proven_edges) = (Mean::default(), None, 0);
        if let Some(estimate) = node.estimate {
            open.add(estimate, weight(estimate));
        }
        for (_, child) in self.visited(id) {
            if child.proven {
                best_proven = Some(best_proven.map_or(child.value, |best| better(best, child.value)));
                proven_edges += 1;
            } else {
                open.add(child.value, child.visits as f32 * weight(child.value));
            }
        }
        match best_proven {
            Some(best) if proven_edges == node.edges.len() || player.sign() * best.reward >= 1.0 => {
                (best, true)
            }
            Some(best) => (open.get().map_or(best, |mean| better(best, mean)), false),
            None => (open.get().unwrap_or_default(), false),
        }
    }

    /// Outcomes count by their probability, not their visits. The estimate stands in for those not yet seen.
    fn chance_value(&self, id: NodeId) -> (Value, bool) {
        let node = &self.nodes[id];
        let (mut mean, mut proven_edges) = (Mean::default(), 0);
        for (edge, child) in self.visited(id) {
            mean.add(child.value, self.priors[edge]);
            proven_edges += usize::from(child.proven);
        }
        let proven = proven_edges == node.edges.len();
        if let (Some(estimate), false) = (node.estimate, proven) {
            mean.add(estimate, (1.0 - mean.weight).max(0.0));
        }
        (mean.get().unwrap_or_default(), proven)
    }
}
