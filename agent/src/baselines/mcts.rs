use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use evenboard_env::{Action, Game, GameRng, Player, Turn};
use evenboard_support::clock::Instant;
use rand::seq::SliceRandom;

use crate::agent::require_decision;
use crate::search::argmax;
use crate::{Agent, AgentError, Effort};

/// Beyond this the tree stops growing, which bounds its memory to a few hundred MiB.
const MAX_NODES: usize = 1 << 24;
const SIMULATIONS_PER_CLOCK_CHECK: u32 = 8;

struct Node {
    action: Action,
    children: Range<u32>,
    visits: u32,
    /// The sum of White's rewards.
    rewards: f32,
}

/// Plain UCT (Kocsis and Szepesvári, 2006). It selects by mean reward + √(2 ln N / n), makes one random rollout for each
/// simulation, and plays the most visited action.
pub(crate) struct Mcts {
    effort: Effort,
    nodes: Vec<Node>,
    path: Vec<usize>,
    scratch: Vec<Action>,
}

impl Mcts {
    pub const MAX_SIMULATIONS: u32 = 10_000_000;

    pub fn new(effort: Effort) -> Self {
        Self { effort, nodes: Vec::new(), path: Vec::new(), scratch: Vec::new() }
    }

    fn add_children<G: Game>(&mut self, game: &G, state: &G::State, id: usize, rng: &mut GameRng) {
        game.legal_actions(state, &mut self.scratch);
        self.scratch.shuffle(rng);
        let first = self.nodes.len() as u32;
        self.nodes.extend(self.scratch.iter().map(|&action| Node {
            action,
            children: 0..0,
            visits: 0,
            rewards: 0.0,
        }));
        self.nodes[id].children = first..self.nodes.len() as u32;
    }

    fn children(&self, id: usize) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes[id].children.clone().map(|child| (child as usize, &self.nodes[child as usize]))
    }

    fn select_child(&self, id: usize, player: Player) -> Option<usize> {
        let exploration = 2.0 * (self.nodes[id].visits.max(1) as f32).ln();
        argmax(self.children(id).map(|(child, node)| match node.visits as f32 {
            0.0 => (child, f32::INFINITY),
            visits => (child, player.sign() * node.rewards / visits + (exploration / visits).sqrt()),
        }))
    }

    fn simulate<G: Game>(&mut self, game: &G, mut state: G::State, rng: &mut GameRng) {
        let mut id = 0;
        self.path.clear();
        self.path.push(id);
        while id == 0 || self.nodes[id].visits > 0 {
            if self.nodes[id].children.is_empty() && self.nodes.len() < MAX_NODES {
                self.add_children(game, &state, id, rng);
            }
            let child = match game.turn(&state) {
                Turn::Over(_) => None,
                Turn::Player(player) => self.select_child(id, player),
                Turn::Chance => {
                    let outcome = game.random_action(&state, rng, &mut self.scratch);
                    self.children(id).find(|(_, node)| node.action == outcome).map(|(child, _)| child)
                }
            };
            let Some(child) = child else { break };
            game.apply(&mut state, self.nodes[child].action);
            self.path.push(child);
            id = child;
        }
        let reward = game.playout(&mut state, rng, &mut self.scratch).0.reward(Player::White);
        for &id in &self.path {
            self.nodes[id].visits += 1;
            self.nodes[id].rewards += reward;
        }
    }
}

impl<G: Game> Agent<G> for Mcts {
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        let began = Instant::now();
        self.nodes.clear();
        self.nodes.push(Node { action: Action::default(), children: 0..0, visits: 0, rewards: 0.0 });
        self.add_children(game, state, 0, rng);
        let has_choice = self.nodes[0].children.len() > 1;
        for done in (1..=self.effort.work_up_to(Self::MAX_SIMULATIONS)).take_while(|_| has_choice) {
            self.simulate(game, state.clone(), rng);
            if done.is_multiple_of(SIMULATIONS_PER_CLOCK_CHECK) && self.effort.is_spent(began) {
                break;
            }
        }
        let most_visited = argmax(self.children(0).map(|(_, node)| (node.action, node.visits as f32)));
        Ok(most_visited.expect("a decision has an action"))
    }

    fn visits(&self) -> Vec<(Action, u32)> {
        if self.nodes.is_empty() {
            return Vec::new();
        }
        self.children(0).map(|(_, node)| (node.action, node.visits)).collect()
    }

    fn end_game(&mut self) {
        self.nodes = Vec::new();
    }

    fn set_effort(&mut self, effort: Effort) {
        self.effort = effort;
    }

    fn stop_on(&mut self, stop: Arc<AtomicBool>) {
        self.effort.stop = Some(stop);
    }
}
