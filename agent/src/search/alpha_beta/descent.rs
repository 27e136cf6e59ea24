//! The recursion below the root.

use std::hash::{BuildHasher, Hash};

use evenboard_env::plumbing::Patience;
use evenboard_env::{Action, Game, Outcome, Player, Turn};
use evenboard_support::clock::Instant;
use foldhash::quality::FixedState;

use super::table::{Bound, Edge, Entry, Table};
use super::value::{WON, Worth, score_of};
use crate::softmax::largest;
use crate::{Effort, Evaluator, Query, Wdl};

// What things cost, in depth. An action's own `cost` is how many nats less likely it is than the policy's favourite.
// Matches in First To 8 and dragon chess set these.

/// Every action pays this much.
const ACTION_COST: f32 = 1.3;
/// The share of its own cost that an action still pays once it is the best so far.
const BEST_ACTION_SHARE: f32 = 0.15;
/// For each logit by which an estimate lies above the window, below it, or to either side before a roll.
const LEAD_TOLL: f32 = 1.5;
const LAG_TOLL: f32 = 1.0;
const ROLL_TOLL: f32 = 4.0;
/// A wider gap costs no more, so that enough depth still looks into every position.
const MAX_GAP: f32 = 4.0;
/// An action is left out if it costs more than the first of these, plus the second for each unit of depth.
const WIDTH: f32 = 2.5;
const WIDTH_PER_DEPTH: f32 = 1.2;

/// The width of a window that only asks whether one action beats another.
const NULL_WINDOW: f32 = 1e-5;
/// An action that is less likely than e to the minus this costs no more.
const MAX_SURPRISE: f32 = 12.0;
/// Actions in one line, which bounds the stack.
const MAX_PLY: u32 = 300;
/// Positions that may be visited for each evaluation of the budget. Known and forced ones cost none.
const VISITS_PER_EVALUATION: u64 = 64;
const VISITS_PER_CLOCK_CHECK: u64 = 128;

pub(super) fn key_of(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

/// The logits between which a result matters.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: f32,
    pub beta: f32,
}

impl Window {
    const FULL: Self = Self { alpha: f32::NEG_INFINITY, beta: f32::INFINITY };

    fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// Buffers that outlast a search.
#[derive(Default)]
pub(super) struct Stacks {
    /// The edges of each position on the way down.
    edges: Vec<Edge>,
    actions: Vec<Action>,
    logits: Vec<f32>,
}

/// A search under way. Its methods give `None` once it has to stop.
pub(super) struct Descent<'a, G: Game, E> {
    game: &'a G,
    evaluator: &'a mut E,
    table: &'a mut Table,
    stacks: &'a mut Stacks,
    effort: &'a Effort,
    began: Instant,
    evaluations_left: u64,
    visits_left: u64,
    ply: u32,
    /// How often a line has ended in an estimate. While this stands still, results are exact.
    pub horizons: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Descent<'a, G, E> {
    pub fn new(
        game: &'a G,
        evaluator: &'a mut E,
        table: &'a mut Table,
        stacks: &'a mut Stacks,
        budget: u64,
        effort: &'a Effort,
        began: Instant,
    ) -> Self {
        stacks.edges.clear();
        let visits_left = budget.saturating_mul(VISITS_PER_EVALUATION);
        Self {
            game,
            evaluator,
            table,
            stacks,
            effort,
            began,
            evaluations_left: budget,
            visits_left,
            ply: 0,
            horizons: 0,
        }
    }

    /// The root's estimate, and its actions with the most promising first.
    pub fn open_root(&mut self, state: &G::State) -> (Worth, Vec<Edge>) {
        let key = key_of(state);
        let entry = self.table.get(key).or_else(|| self.evaluate(state, Entry { key, ..Entry::default() }));
        let entry =
            entry.and_then(|entry| self.push_edges(state, entry)).expect("a budget has one evaluation");
        (entry.estimate, std::mem::take(&mut self.stacks.edges))
    }

    /// The worth of an action for its mover. It pays its `cost` unless it is the first or turns out the best so far.
    pub fn action(
        &mut self,
        state: &G::State,
        action: Action,
        depth: f32,
        cost: f32,
        window: Window,
        is_first: bool,
    ) -> Option<Worth> {
        let (side, next) = (self.game.mover(state), self.game.after(state, action));
        let full_depth = depth - ACTION_COST - BEST_ACTION_SHARE * cost;
        if !is_first {
            let null = Window { alpha: window.alpha, beta: window.beta.min(window.alpha + NULL_WINDOW) };
            let reduced = self.worth_for(side, &next, depth - ACTION_COST - cost, null)?;
            if reduced.logit <= window.alpha {
                return Some(reduced);
            }
        }
        self.worth_for(side, &next, full_depth, window)
    }

    fn worth_for(&mut self, side: Player, state: &G::State, depth: f32, window: Window) -> Option<Worth> {
        self.visits_left = self.visits_left.checked_sub(1)?;
        if self.visits_left.is_multiple_of(VISITS_PER_CLOCK_CHECK) && self.effort.is_spent(self.began) {
            return None;
        }
        self.ply += 1;
        let worth = if self.game.mover(state) == side {
            self.worth(state, depth, window)?
        } else {
            -self.worth(state, depth, window.flipped())?
        };
        self.ply -= 1;
        Some(worth)
    }

    /// The worth of a state for its mover: exact within the window, and a bound outside.
    fn worth(&mut self, state: &G::State, depth: f32, window: Window) -> Option<Worth> {
        let (game, key) = (self.game, key_of(state));
        let (turn, mover) = (game.turn(state), game.mover(state));
        let entry = match (self.table.get(key), turn) {
            (_, Turn::Over(outcome)) => return Some(Worth::of(outcome, mover)),
            (Some(entry), _) => entry,
            (None, Turn::Chance) if !self.evaluator.values_chance() => {
                if self.ply >= MAX_PLY {
                    self.horizons += 1;
                    return Some(Worth::default());
                }
                let entry = Entry { key, estimate: self.roll(state, f32::NEG_INFINITY)?, ..Entry::default() };
                self.table.put(entry);
                entry
            }
            (None, _) => {
                if turn != Turn::Chance {
                    game.legal_actions(state, &mut self.stacks.actions);
                    if game.winning_action(state, &self.stacks.actions).is_some() {
                        return Some(Worth::of(Outcome::win(mover), mover));
                    }
                    if let [forced] = self.stacks.actions[..]
                        && self.ply < MAX_PLY
                    {
                        return self.worth_for(mover, &game.after(state, forced), depth, window);
                    }
                    if let Some(outcome) = game.known_outcome(state, Patience::Brief) {
                        return self.note_known(key, Worth::of(outcome, mover));
                    }
                }
                self.evaluate(state, Entry { key, ..Entry::default() })?
            }
        };

        let known = if entry.bound == Bound::Unsearched { entry.estimate } else { entry.worth };
        let settles = match entry.bound {
            Bound::Unsearched => false,
            Bound::Lower => known.logit >= window.beta,
            Bound::Upper => known.logit <= window.alpha,
            Bound::Exact => true,
        };
        let guess = if settles { known } else { entry.estimate };
        let lead = (guess.logit - window.beta).clamp(0.0, MAX_GAP);
        let lag = (window.alpha - guess.logit).clamp(0.0, MAX_GAP);
        let toll =
            if turn == Turn::Chance { ROLL_TOLL * (lead + lag) } else { LEAD_TOLL * lead + LAG_TOLL * lag };
        if settles && entry.depth >= depth - toll {
            self.horizons += u64::from(entry.depth.is_finite());
            return Some(known);
        }
        if depth <= toll || self.ply >= MAX_PLY {
            self.horizons += 1;
            return Some(guess);
        }

        let horizons = self.horizons;
        let (worth, entry) = if turn == Turn::Chance {
            (self.roll(state, depth)?, entry)
        } else {
            self.choose(state, entry, depth, window)?
        };
        let bound = match worth.logit {
            _ if worth.is_proven() || turn == Turn::Chance => Bound::Exact,
            logit if logit <= window.alpha => Bound::Upper,
            logit if logit >= window.beta => Bound::Lower,
            _ => Bound::Exact,
        };
        let depth = if worth.is_proven() || self.horizons == horizons { f32::INFINITY } else { depth };
        self.table.put(Entry { worth, bound, depth, ..entry });
        Some(worth)
    }

    /// The best of a decision's actions, and its entry brought up to date.
    fn choose(
        &mut self,
        state: &G::State,
        entry: Entry,
        depth: f32,
        mut window: Window,
    ) -> Option<(Worth, Entry)> {
        let first = self.stacks.edges.len();
        let mut entry = self.push_edges(state, entry)?;
        let mut best = Worth { logit: f32::NEG_INFINITY, draw: 0.0 };
        for place in first..self.stacks.edges.len() {
            let Edge { action, cost } = self.stacks.edges[place];
            // A loss counts only once every defence has been tried.
            if best.logit > -WON && cost > WIDTH + WIDTH_PER_DEPTH * depth {
                self.horizons += 1;
                break;
            }
            let worth = self.action(state, action, depth, cost, window, place == first)?;
            if worth.logit > best.logit {
                best = worth;
            }
            if worth.logit > window.alpha {
                window.alpha = worth.logit;
                entry.best = Some(action);
            }
            if worth.logit >= window.beta.min(WON) {
                break;
            }
        }
        self.stacks.edges.truncate(first);
        Some((best, entry))
    }

    /// The mean over a chance node's outcomes.
    fn roll(&mut self, state: &G::State, depth: f32) -> Option<Worth> {
        let (game, first) = (self.game, self.stacks.edges.len());
        game.legal_actions(state, &mut self.stacks.actions);
        let weight = |outcome: Action| f64::from(game.chance_weight(state, outcome));
        let total: f64 = self.stacks.actions.iter().map(|&outcome| weight(outcome)).sum();
        let edge = |&action: &Action| Edge { action, cost: (total / weight(action)).ln() as f32 };
        self.stacks.edges.extend(self.stacks.actions.iter().map(edge));
        let (mut score, mut draw) = (0.0, 0.0);
        let (mut lowest, mut highest) = (WON, -WON);
        for place in first..self.stacks.edges.len() {
            let Edge { action, cost } = self.stacks.edges[place];
            let worth =
                self.worth_for(game.mover(state), &game.after(state, action), depth - cost, Window::FULL)?;
            score += weight(action) / total * score_of(worth.logit);
            draw += (weight(action) / total) as f32 * worth.draw;
            lowest = lowest.min(worth.logit);
            highest = highest.max(worth.logit);
        }
        self.stacks.edges.truncate(first);
        Some(if lowest == highest { Worth { logit: lowest, draw } } else { Worth::expected(score, draw) })
    }

    /// What the game knows takes time to work out, so it counts as an evaluation.
    fn note_known(&mut self, key: u64, worth: Worth) -> Option<Worth> {
        self.evaluations_left = self.evaluations_left.checked_sub(1)?;
        let (bound, depth) = (Bound::Exact, f32::INFINITY);
        self.table.put(Entry { key, estimate: worth, worth, bound, depth, ..Entry::default() });
        Some(worth)
    }

    /// Spends one evaluation on a state.
    fn evaluate(&mut self, state: &G::State, entry: Entry) -> Option<Entry> {
        self.evaluations_left = self.evaluations_left.checked_sub(1)?;
        let (span, memo) = self.table.memos.add(self.evaluator.memo_len()).expect("the ring holds a memo");
        let mut wdl = Wdl::default();
        self.evaluator.evaluate(self.game, &mut [Query::Value { state, memo, wdl: &mut wdl }]);
        let entry = Entry { estimate: Worth::estimated(wdl), memo: span, ..entry };
        self.table.put(entry);
        Some(entry)
    }

    /// Puts a decision's actions on the stack: the best so far, and then the rest by their cost.
    fn push_edges(&mut self, state: &G::State, mut entry: Entry) -> Option<Entry> {
        let first = self.stacks.edges.len();
        if let Some(edges) = self.table.edges.get(entry.edges) {
            self.stacks.edges.extend_from_slice(edges);
        } else {
            if self.table.memos.get(entry.memo).is_none() && self.evaluator.memo_len() > 0 {
                entry = self.evaluate(state, entry)?;
            }
            let Stacks { edges, actions, logits } = &mut *self.stacks;
            self.game.legal_actions(state, actions);
            logits.resize(actions.len(), 0.0);
            let memo = self.table.memos.get(entry.memo).unwrap_or_default();
            self.evaluator.evaluate(self.game, &mut [Query::Policy { state, memo, actions, logits }]);
            let likeliest = largest(logits);
            // Written so that a NaN costs the most.
            let surprise = |logit: f32| {
                if likeliest - logit < MAX_SURPRISE { (likeliest - logit).abs() } else { MAX_SURPRISE }
            };
            edges.extend(
                actions
                    .iter()
                    .zip(logits.iter())
                    .map(|(&action, &logit)| Edge { action, cost: surprise(logit) }),
            );
            edges[first..]
                .sort_unstable_by_key(|edge| u64::from(edge.cost.to_bits()) << 32 | u64::from(edge.action.0));
            if let Some((span, room)) = self.table.edges.add(actions.len()) {
                room.copy_from_slice(&edges[first..]);
                entry.edges = span;
            }
        }
        let edges = &mut self.stacks.edges[first..];
        if let Some(place) = edges.iter().position(|edge| Some(edge.action) == entry.best) {
            edges[..=place].rotate_right(1);
        }
        Some(entry)
    }
}
