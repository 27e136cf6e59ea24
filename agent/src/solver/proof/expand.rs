//! Expanding a position: its children, what is already known of them, and a first guess at their costs.

use evenboard_env::{Action, Game, Outcome, Player, Turn};

use super::children::Child;
use super::guide::Guide;
use super::history::{History, Line};
use super::knowledge::{Finding, Proven, Question};
use super::table::Table;
use crate::softmax::{exp_of_negative, largest};
use crate::solver::budget::Budget;
use crate::solver::key::{KeyMaker, Keys};

/// Once this many actions allow no win at once, the mover is taken not to be under threat.
const SAFE_ACTIONS: u32 = 2;
/// Added to a side's chances, so that no cost is infinite.
const LEAST_CHANCE: f32 = 0.02;
/// What the plain evaluation counts for where there is no guide.
const LOGITS_PER_PAWN: f32 = 2.0;
const MAX_HANDICAP: f32 = 1000.0;

pub(super) enum Expansion {
    /// The mover wins with one action, which is quicker to see again than to look up.
    WinsAtOnce,
    /// One of the children is known to reach the mover's aim: an enhanced transposition cut-off.
    Succeeds(Proven),
    /// The children have been listed.
    Listed,
    /// Chance decides after one of the actions.
    MeetsChance,
}

/// The position to expand.
pub(super) struct Parent<'a, S> {
    pub state: &'a S,
    pub keys: Keys,
    pub line: Line,
    pub question: Question,
}

pub(super) struct Expander<G: Game> {
    pub game: G,
    pub key_maker: KeyMaker,
    pub history: History,
    pub guide: Option<Guide<G>>,
    /// Each side's latest win at once. A threat usually outlives most replies.
    last_wins: [Option<Action>; 2],
    actions: Vec<Action>,
    /// The state after each of the position's actions.
    states: Vec<G::State>,
    /// The children that have not been searched, each with its number of actions.
    fresh: Vec<(usize, usize)>,
    logits: Vec<f32>,
}

impl<G: Game> Expander<G> {
    pub fn new(game: &G) -> Self {
        Self {
            game: game.clone(),
            key_maker: KeyMaker::new(game),
            history: History::new(),
            guide: None,
            last_wins: [None; 2],
            actions: Vec::new(),
            states: Vec::new(),
            fresh: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Adds to `children`, whatever the result.
    pub fn expand(
        &mut self,
        parent: &Parent<'_, G::State>,
        table: &Table,
        children: &mut Vec<Child>,
        budget: &mut Budget,
    ) -> Expansion {
        let mover = self.game.mover(parent.state);
        budget.spend(1);
        self.game.legal_actions(parent.state, &mut self.actions);
        if self.has_plain_win(parent.state) {
            return Expansion::WinsAtOnce;
        }
        self.states.clear();
        for &action in &self.actions {
            budget.spend(1);
            let next = self.game.after(parent.state, action);
            match self.game.turn(&next) {
                Turn::Chance => return Expansion::MeetsChance,
                Turn::Over(outcome) if outcome == Outcome::win(mover) => {
                    self.last_wins[mover.index()] = Some(action);
                    return Expansion::WinsAtOnce;
                }
                _ => self.states.push(next),
            }
        }
        let first = children.len();
        if let Some(proven) = self.look_up(parent, table, children) {
            return Expansion::Succeeds(proven.as_option_of(mover));
        }
        let children = &mut children[first..];
        self.look_ahead(children);
        if children.iter().filter(|child| child.is_open()).count() > 1 {
            let chance = self.weigh(parent, children, budget);
            self.guess_costs(mover, chance, children);
        }
        Expansion::Listed
    }

    /// Whether one of `self.actions` wins at once, as far as that is cheap to see.
    fn has_plain_win(&mut self, state: &G::State) -> bool {
        let last_win = &mut self.last_wins[self.game.mover(state).index()];
        let again = last_win.filter(|action| self.actions.contains(action));
        let again = again.and_then(|action| self.game.winning_action(state, &[action]));
        let win = again.or_else(|| self.game.obvious_win(state, &self.actions));
        *last_win = win.or(*last_win);
        win.is_some()
    }

    /// Lists the children, unless one of them gives the mover its aim.
    fn look_up(
        &mut self,
        parent: &Parent<'_, G::State>,
        table: &Table,
        children: &mut Vec<Child>,
    ) -> Option<Proven> {
        let mover = self.game.mover(parent.state);
        self.fresh.clear();
        for (index, (&action, state)) in self.actions.iter().zip(&self.states).enumerate() {
            let (keys, found) = match self.game.turn(state).outcome() {
                // The keys of a finished game are never read.
                Some(outcome) => (parent.keys, Some(Finding::Settled(Proven::exactly(outcome, 0)))),
                None => {
                    let keys = self.key_maker.keys(&self.game, state);
                    (keys, table.find(&keys, parent.question))
                }
            };
            match found {
                Some(Finding::Settled(proven)) if proven.answer(parent.question) == Some(mover) => {
                    return Some(proven);
                }
                Some(_) => {}
                None => self.fresh.push((index, 0)),
            }
            // A child with no rival costs nothing, so a forced reply is followed at once.
            let finding = found.unwrap_or(Finding::Open([0.0; 2]));
            children.push(Child { action, keys, finding, prior: 0.0, handicap: 1.0 });
        }
        None
    }

    /// Counts the actions of the fresh children, and settles those that leave a threat unanswered.
    fn look_ahead(&mut self, children: &mut [Child]) {
        let states = std::mem::take(&mut self.states);
        let mut safe = 0;
        for place in 0..self.fresh.len() {
            let index = self.fresh[place].0;
            let state = &states[index];
            self.game.legal_actions(state, &mut self.actions);
            self.fresh[place].1 = self.actions.len();
            if safe < SAFE_ACTIONS && self.has_plain_win(state) {
                let outcome = Outcome::win(self.game.mover(state));
                children[index].finding = Finding::Settled(Proven::exactly(outcome, 1));
            } else {
                safe += 1;
            }
        }
        self.states = states;
    }

    /// Gives the open children their priors, and returns the mover's chance to reach its aim.
    fn weigh(&mut self, parent: &Parent<'_, G::State>, children: &mut [Child], budget: &mut Budget) -> f32 {
        let mover = self.game.mover(parent.state);
        self.actions.clear();
        self.actions.extend(children.iter().filter(|child| child.is_open()).map(|child| child.action));
        self.logits.clear();
        let chance = if let Some(guide) = &mut self.guide {
            budget.spend(guide.steps);
            self.logits.resize(self.actions.len(), 0.0);
            let wdl = guide.evaluate(parent.state, &self.actions, &mut self.logits);
            if parent.question == Question(mover) { wdl.win } else { 1.0 - wdl.loss }
        } else {
            let open = children.iter().zip(&self.states).filter(|(child, _)| child.is_open());
            self.logits.extend(
                open.map(|(_, state)| LOGITS_PER_PAWN * mover.sign() * self.game.plain_evaluation(state)),
            );
            0.5
        };
        for (logit, &action) in self.logits.iter_mut().zip(&self.actions) {
            *logit += self.history.logit(parent.line, mover, action);
        }
        let largest = largest(&self.logits);
        self.logits.iter_mut().for_each(|logit| *logit = exp_of_negative(*logit - largest));
        let total: f32 = self.logits.iter().sum();
        for (child, &odds) in children.iter_mut().filter(|child| child.is_open()).zip(&self.logits) {
            child.prior = odds / total;
            child.handicap = odds.sqrt().recip().min(MAX_HANDICAP);
        }
        chance
    }

    /// An aim costs more the less likely it is, and the more actions must be answered for it.
    fn guess_costs(&self, mover: Player, chance: f32, children: &mut [Child]) {
        for &(index, actions) in &self.fresh {
            if let Finding::Open(costs) = &mut children[index].finding {
                costs[mover.index()] = (chance + LEAST_CHANCE).recip();
                costs[(!mover).index()] = (1.0 - chance + LEAST_CHANCE).recip();
                costs[(!self.game.mover(&self.states[index])).index()] *= actions as f32;
            }
        }
    }
}
