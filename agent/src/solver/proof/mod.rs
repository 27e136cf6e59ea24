//! Depth-first proof-number search (Nagai, 2002), for play without chance.
//!
//! Where every line makes progress, the search stays with its first choice until that is settled, as alpha-beta does,
//! which measures better. Once it sees play go round in a circle, it changes its mind readily, and so finds short proofs.

mod children;
mod expand;
mod guide;
mod history;
mod knowledge;
mod table;

use children::{Child, Plan, plan};
use evenboard_env::{Game, Outcome, Player};
use expand::{Expander, Expansion, Parent};
pub(super) use guide::Guide;
use history::{History, Line};
use knowledge::{Costs, Finding};
pub(super) use knowledge::{Proven, Question};
use table::Table;

use super::budget::{Budget, Exhausted};
use super::key::Keys;

/// How many times the cost of the next best action the best may reach before the search leaves it.
const PATIENCE: f32 = 1e9;
const PATIENCE_WITH_CIRCLES: f32 = 1.5;
/// Most positions are settled by fewer expansions than this, which is quicker than mapping them.
const WORK_BEFORE_SYMMETRIES: u64 = 4;
/// How far back a line is searched for the same position.
const LONGEST_CIRCLE: usize = 12;
/// A search that has forgotten its whole table this many times over is mostly doing old work again.
const MAX_TURNOVERS: u64 = 16;

/// Why a question got no answer.
pub(super) enum Unanswered {
    MeetsChance,
    Exhausted(Exhausted),
}

/// A position under search. The stack is explicit, since a line can run to thousands of actions.
struct Frame<S> {
    state: S,
    mover: Player,
    keys: Keys,
    /// The least keys among its images and itself, once they have been worked out.
    canonical: Option<Keys>,
    line: Line,
    thresholds: Costs,
    /// Where its children begin on their stack, and which of them is under search.
    first_child: usize,
    current: usize,
    expansions_before: u64,
}

pub(super) struct ProofSearch<G: Game> {
    expander: Expander<G>,
    table: Table,
    frames: Vec<Frame<G::State>>,
    children: Vec<Child>,
    expansions: u64,
    has_seen_circle: bool,
}

impl<G: Game> ProofSearch<G> {
    pub fn new(game: &G, max_bytes: u64) -> Self {
        Self {
            expander: Expander::new(game),
            table: Table::new(max_bytes),
            frames: Vec::new(),
            children: Vec::new(),
            expansions: 0,
            has_seen_circle: false,
        }
    }

    /// Keeps the proofs, and drops the guesses that were made without this guide.
    pub fn set_guide(&mut self, guide: Guide<G>) {
        self.expander.guide = Some(guide);
        self.expander.history = History::new();
        self.table.forget_costs();
    }

    pub fn positions(&self) -> u64 {
        self.table.len()
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// The answer, if the table has it.
    pub fn known(&self, state: &G::State, question: Question) -> Option<Proven> {
        self.table.find(&self.keys(state), question)?.proof()
    }

    /// Bounds on the value of a decision that answer the question.
    pub fn prove(
        &mut self,
        state: &G::State,
        question: Question,
        budget: &mut Budget,
    ) -> Result<Proven, Unanswered> {
        if let Some(proven) = self.known(state, question) {
            return Ok(proven);
        }
        let result = self.search(state, question, budget);
        // With no cost, the unfinished line is the first that a later search takes.
        for frame in self.frames.drain(..) {
            self.table.keep_costs(&frame.keys, question, [0.0; 2], self.expansions - frame.expansions_before);
        }
        self.children.clear();
        result
    }

    fn search(
        &mut self,
        state: &G::State,
        question: Question,
        budget: &mut Budget,
    ) -> Result<Proven, Unanswered> {
        let may_forget = self.table.forgotten() + MAX_TURNOVERS * self.table.capacity();
        let keys = self.keys(state);
        let mut returned =
            self.enter(state.clone(), keys, Line::default(), [f32::INFINITY; 2], question, budget)?;
        while let Some(frame) = self.frames.last() {
            if let Some(finding) = returned {
                self.children[frame.first_child + frame.current].finding = finding;
            }
            if let Some(proven) = self.use_symmetries(question, budget) {
                returned = Some(self.leave(Finding::Settled(proven), question));
                continue;
            }
            let frame = self.frames.last_mut().expect("a frame is open");
            let children = &self.children[frame.first_child..];
            let patience = if self.has_seen_circle { PATIENCE_WITH_CIRCLES } else { PATIENCE };
            returned = match plan(children, frame.mover, question, frame.thresholds, patience) {
                Plan::Succeed(winner, proven) => {
                    for (index, child) in children.iter().enumerate().filter(|(_, child)| child.prior > 0.0) {
                        let error = f32::from(index == winner) - child.prior;
                        self.expander.history.learn(frame.line, frame.mover, child.action, error);
                    }
                    Some(self.leave(Finding::Settled(proven), question))
                }
                Plan::Fail(proven) => Some(self.leave(Finding::Settled(proven), question)),
                Plan::Leave(costs) => Some(self.leave(Finding::Open(costs), question)),
                Plan::Descend(index, thresholds) => {
                    budget.check().map_err(Unanswered::Exhausted)?;
                    if self.table.forgotten() > may_forget {
                        return Err(Unanswered::Exhausted(Exhausted::Memory));
                    }
                    frame.current = index;
                    let Child { action, keys, .. } = children[index];
                    let next = self.expander.game.after(&frame.state, action);
                    let line = frame.line.then(action);
                    self.enter(next, keys, line, thresholds, question, budget)?
                }
            };
        }
        Ok(returned.and_then(Finding::proof).expect("the root has no thresholds"))
    }

    /// Gives the proof where it needs no search, and otherwise opens a frame.
    fn enter(
        &mut self,
        state: G::State,
        keys: Keys,
        line: Line,
        thresholds: Costs,
        question: Question,
        budget: &mut Budget,
    ) -> Result<Option<Finding>, Unanswered> {
        let mover = self.expander.game.mover(&state);
        let first_child = self.children.len();
        let parent = Parent { state: &state, keys, line, question };
        match self.expander.expand(&parent, &self.table, &mut self.children, budget) {
            Expansion::MeetsChance => return Err(Unanswered::MeetsChance),
            Expansion::WinsAtOnce => {
                return Ok(Some(Finding::Settled(Proven::exactly(Outcome::win(mover), 1))));
            }
            Expansion::Succeeds(proven) => {
                self.children.truncate(first_child);
                self.table.keep_proof(&keys, proven, 1);
                return Ok(Some(Finding::Settled(proven)));
            }
            Expansion::Listed => {}
        }
        if !self.has_seen_circle && keys.timeless != keys.exact {
            let mut earlier = self.frames.iter().rev().take(LONGEST_CIRCLE);
            self.has_seen_circle = earlier.any(|frame| frame.keys.timeless == keys.timeless);
        }
        self.frames.push(Frame {
            state,
            mover,
            keys,
            canonical: None,
            line,
            thresholds,
            first_child,
            current: 0,
            expansions_before: self.expansions,
        });
        self.expansions += 1;
        Ok(None)
    }

    /// Closes the top frame, and keeps what it found.
    fn leave(&mut self, finding: Finding, question: Question) -> Finding {
        let frame = self.frames.pop().expect("a frame is open");
        self.children.truncate(frame.first_child);
        let work = self.expansions - frame.expansions_before;
        match finding {
            Finding::Settled(proven) => {
                let work = self.table.keep_proof(&frame.keys, proven, work);
                if let Some(canonical) = frame.canonical.filter(|keys| keys.exact != frame.keys.exact) {
                    self.table.keep_proof(&canonical, proven, work);
                }
            }
            Finding::Open(costs) => self.table.keep_costs(&frame.keys, question, costs, work),
        }
        finding
    }

    /// Once the top frame has proved to be real work, drops its actions that mirror others, and looks for a proof of an
    /// image of it.
    fn use_symmetries(&mut self, question: Question, budget: &mut Budget) -> Option<Proven> {
        let Expander { game, key_maker, .. } = &self.expander;
        let frame = self.frames.last_mut()?;
        let is_small =
            !self.has_seen_circle && self.expansions - frame.expansions_before < WORK_BEFORE_SYMMETRIES;
        if frame.canonical.is_some() || is_small {
            return None;
        }
        let mut canonical = frame.keys;
        for symmetry in 0..game.symmetries() {
            let Some(image) = game.map_state(&frame.state, symmetry) else { continue };
            budget.spend(1);
            let keys = key_maker.keys(game, &image);
            if keys.exact == frame.keys.exact {
                let is_twin = |child: &mut Child| {
                    child.is_open() && game.map_action(&frame.state, child.action, symmetry) < child.action
                };
                self.children.extract_if(frame.first_child.., is_twin).for_each(drop);
            } else if keys.timeless < canonical.timeless {
                canonical = keys;
            }
        }
        frame.canonical = Some(canonical);
        self.table.find(&canonical, question)?.proof()
    }

    fn keys(&self, state: &G::State) -> Keys {
        self.expander.key_maker.keys(&self.expander.game, state)
    }
}
