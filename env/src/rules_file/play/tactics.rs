//! Inputs that spare a small network some reckoning. What they mean depends on the sort of game.

use super::Engine;
use super::facts::Facts;
use super::state::{Phase, State};
use crate::rules_file::rules::{Verdict, When};

const TACTIC_PLANES: usize = 5;
pub(super) const TACTIC_WORDS: usize = TACTIC_PLANES + 2;

/// Squares as White sees them.
pub(super) type Marks = [u64; TACTIC_PLANES];

impl Engine {
    #[inline(always)]
    pub(super) fn write_tactics(&self, state: &State, words: &mut [u64; TACTIC_WORDS]) {
        let (planes, facts) = words.split_at_mut(TACTIC_PLANES);
        let facts = &mut Facts::new(facts);
        let row = |side| {
            let (index, goal) = self.goal(side, When::Row)?;
            (goal.verdict == Verdict::Win && goal.pieces == self.rules.every_kind()).then_some(index)
        };
        let rows = || Some([row(state.side)?, row(!state.side)?]);
        let marks = if !self.has_only_moves || matches!(state.phase, Phase::Over(..)) {
            Marks::default()
        } else if let Some(last_move) = &self.last_move {
            last_move.write_groups(state, facts)
        } else if let Some(rows) = rows().filter(|_| self.mobile == 0) {
            self.write_threats(state, rows, facts)
        } else if self.rules.forced_captures && self.royal == 0 {
            self.write_shots(state, facts)
        } else {
            Marks::default()
        };
        for (plane, marks) in planes.iter_mut().zip(marks) {
            *plane = self.outlook.squares(state.side, marks);
        }
    }
}
