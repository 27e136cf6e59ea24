//! Distance to mate: the number of actions in a won game, if the winner hurries and the loser delays.
//!
//! It is found by iterative deepening on the question "is there a win within `limit` actions?". A roll counts as an
//! action, and takes its slowest outcome.

use std::collections::HashMap;
use std::hash::BuildHasher;

use evenboard_env::{Action, Game, Outcome, Player, Turn};
use foldhash::quality::FixedState;

use super::budget::Exhausted;
use super::prover::Prover;

/// The distance where there is no win.
const NEVER: u16 = u16::MAX;
/// This bounds the recursion.
const MAX_DISTANCE: u16 = 1000;
/// A table of this many entries takes 136 MiB.
const MAX_ENTRIES: usize = 7 << 20;

/// What is known of a position's distance.
#[derive(Clone, Copy)]
struct Entry {
    at_least: u16,
    at_most: u16,
    /// The action that settled the last search, which the next one tries first.
    cutoff: Action,
}

impl Entry {
    fn between(at_least: u16, at_most: u16) -> Self {
        Self { at_least, at_most, cutoff: Action::default() }
    }

    fn exactly(distance: u16) -> Self {
        Self::between(distance, distance)
    }
}

/// The distances found so far. The keys are hashes, since a collision could only pick a slower move.
#[derive(Default)]
pub(super) struct Distances(HashMap<u64, Entry, FixedState>);

/// A search for the distances to one side's win.
pub(super) struct DistanceSearch<'a, G: Game> {
    pub game: &'a G,
    pub winner: Player,
    pub distances: &'a mut Distances,
    /// Its proofs rule out lines that do not win, and its interrupt applies here too.
    pub prover: &'a Prover<G>,
}

impl<G: Game> DistanceSearch<'_, G> {
    /// Those of the winner's `actions` that win soonest, unless a limit is met first.
    pub fn fastest_wins(&mut self, state: &G::State, actions: &[Action]) -> Option<Vec<Action>> {
        for limit in 0..=MAX_DISTANCE {
            let wins = self.split(state, actions, limit)?.0;
            if !wins.is_empty() {
                return Some(wins);
            }
        }
        None
    }

    /// Those of the loser's `actions` that hold out longest. If a limit is met, those that have held out until then.
    pub fn longest_defences(&mut self, state: &G::State, mut actions: Vec<Action>) -> Vec<Action> {
        for limit in 0..=MAX_DISTANCE {
            if actions.len() == 1 {
                break;
            }
            match self.split(state, &actions, limit) {
                Some((_, holding)) if !holding.is_empty() => actions = holding,
                _ => break,
            }
        }
        actions
    }

    /// The actions after which there is a win within `limit` more, and the others.
    fn split(
        &mut self,
        state: &G::State,
        actions: &[Action],
        limit: u16,
    ) -> Option<(Vec<Action>, Vec<Action>)> {
        let mut within = Vec::new();
        let mut beyond = Vec::new();
        for &action in actions {
            let entry = self.search(&self.game.after(state, action), limit).ok()?;
            if entry.at_most <= limit { within.push(action) } else { beyond.push(action) }
        }
        Some((within, beyond))
    }

    /// Bounds that put the distance either within `limit` or beyond it.
    fn search(&mut self, state: &G::State, limit: u16) -> Result<Entry, Exhausted> {
        let turn = self.game.turn(state);
        if let Turn::Over(outcome) = turn {
            return Ok(Entry::exactly(if outcome == Outcome::win(self.winner) { 0 } else { NEVER }));
        }
        let unknown = Entry::between(1, NEVER);
        if limit == 0 {
            return Ok(unknown);
        }
        let key = FixedState::default().hash_one((state, self.winner.index()));
        let mut entry = self.distances.0.get(&key).copied().unwrap_or(unknown);
        if entry.at_most <= limit || entry.at_least > limit {
            return Ok(entry);
        }
        if self.prover.rules_out_win(state, self.winner) {
            return Ok(Entry::exactly(NEVER));
        }
        self.prover.budget.interrupt.check()?;

        let actions = self.game.actions(state);
        if let Turn::Player(player) = turn
            && self.game.winning_action(state, &actions).is_some()
        {
            return Ok(Entry::exactly(if player == self.winner { 1 } else { NEVER }));
        }
        let is_winners_turn = turn == Turn::Player(self.winner);
        if is_winners_turn && limit == 1 {
            return Ok(Entry::between(2, NEVER));
        }
        let actions = self.ordered(state, actions, entry.cutoff);
        self.search_actions(state, &actions, is_winners_turn, limit, &mut entry)?;

        if self.distances.0.len() >= MAX_ENTRIES {
            self.distances.0.clear();
            return Err(Exhausted::Memory);
        }
        self.distances.0.insert(key, entry);
        Ok(entry)
    }

    /// Tightens `entry`. The winner needs one action that wins in time, and anyone else one that does not.
    fn search_actions(
        &mut self,
        state: &G::State,
        actions: &[Action],
        is_winners_turn: bool,
        limit: u16,
        entry: &mut Entry,
    ) -> Result<(), Exhausted> {
        let mut nearest = NEVER;
        let mut furthest = 0;
        for &action in actions {
            let next = self.search(&self.game.after(state, action), limit - 1)?;
            nearest = nearest.min(next.at_least);
            furthest = furthest.max(next.at_most);
            match (is_winners_turn, next.at_most < limit) {
                (true, true) => entry.at_most = next.at_most + 1,
                (false, false) => entry.at_least = next.at_least.saturating_add(1),
                _ => continue,
            }
            entry.cutoff = action;
            return Ok(());
        }
        if is_winners_turn {
            entry.at_least = nearest.saturating_add(1);
        } else {
            entry.at_most = furthest + 1;
        }
        Ok(())
    }

    /// `first`, and then the rest by the plain evaluation, the mover's best first.
    fn ordered(&self, state: &G::State, actions: Vec<Action>, first: Action) -> Vec<Action> {
        let sign = self.game.mover(state).sign();
        let priority = |action| {
            if action == first {
                return f32::INFINITY;
            }
            sign * self.game.plain_evaluation(&self.game.after(state, action))
        };
        let mut ranked: Vec<_> = actions.into_iter().map(|action| (priority(action), action)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, action)| action).collect()
    }
}
