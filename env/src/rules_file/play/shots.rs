//! The tactics of a game with forced captures, where giving up a piece can win more.

use super::Engine;
use super::facts::Facts;
use super::movegen::{Flow, Scope};
use super::state::{Move, MoveSet, Phase, State};
use super::tactics::Marks;
use crate::Player;
use crate::rules_file::squares::each;

/// The captures that are followed up for one position.
const MAX_CAPTURES: u32 = 200;
/// What the end of the game counts for, in pieces.
const WIN: f32 = 4.0;

/// Follows the lines in which every reply is a capture, for what they win one side.
struct Exchange<'a> {
    engine: &'a Engine,
    side: Player,
    /// Its lead in material before them.
    lead: f32,
    captures_left: u32,
}

impl Exchange<'_> {
    /// What a move gains, once the captures that follow it are over.
    #[inline(always)]
    fn gain(&mut self, state: &State, action: Move) -> f32 {
        let (engine, mut next) = (self.engine, *state);
        engine.move_pieces(&mut next, state.side, action);
        let is_quiet = engine.victim(state, action) == 0 && !engine.can_capture(&next, !state.side);
        if is_quiet { 0.0 } else { self.follow(state, action) }
    }

    fn follow(&mut self, before: &State, action: Move) -> f32 {
        let (engine, mut state) = (self.engine, *before);
        engine.play(&mut state, action);
        if let Phase::Over(outcome, _) = state.phase {
            return WIN * outcome.reward(self.side);
        }
        let (sign, mut best) = (if state.side == self.side { 1.0 } else { -1.0 }, None);
        engine.each_move(&state, true, |capture| {
            if let Some(left) = self.captures_left.checked_sub(1) {
                self.captures_left = left;
                best = Some((sign * self.follow(&state, capture)).max(best.unwrap_or(f32::MIN)));
            }
        });
        best.map_or_else(|| engine.material_lead(&state, self.side) - self.lead, |best| sign * best)
    }
}

impl Engine {
    /// Visits the mover's captures, or its other moves.
    #[inline(always)]
    fn each_move(&self, state: &State, captures: bool, mut visit: impl FnMut(Move)) {
        let scope = Scope { captures, others: !captures, ..Scope::all(state.side, state.allowed) };
        let _ = self.scan_mover(state, scope, &mut |set: MoveSet| {
            set.moves().for_each(&mut visit);
            Flow::Continue(())
        });
    }

    #[inline(always)]
    fn material_lead(&self, state: &State, side: Player) -> f32 {
        let count = |side, kind| state.board.pieces(side, kind).count_ones() as f32;
        each(self.rules.every_kind().into())
            .map(|kind| self.worth[usize::from(kind)] * (count(side, kind) - count(!side, kind)))
            .sum()
    }

    /// Marks the pieces that have a move which loses nothing, and the squares where a move wins or loses material.
    #[inline(always)]
    pub(super) fn write_shots(&self, state: &State, facts: &mut Facts) -> Marks {
        let (side, board) = (state.side, &state.board);
        let lead = self.material_lead(state, side);
        let mut exchange = Exchange { engine: self, side, lead, captures_left: MAX_CAPTURES };
        let must_capture = matches!(state.phase, Phase::Chain(_)) || self.can_capture(state, side);
        let (mut best, mut safe_moves, mut marks) = (-WIN, 0, Marks::default());
        self.each_move(state, must_capture, |action| {
            let gain = exchange.gain(state, action);
            best = best.max(gain);
            safe_moves += u32::from(gain >= 0.0);
            if action.travels() {
                marks[0] |= u64::from(gain >= 0.0) << action.from();
                marks[1] |= u64::from(gain > 0.0) << action.to();
                marks[2] |= u64::from(gain < 0.0) << action.to();
            }
        });
        facts.flags(must_capture.into(), 1);
        facts.lead(Some(best.round() as i32), 4);
        facts.lead(Some((lead + best).round() as i32), 8);
        facts.one_of(Some(safe_moves), 12);
        // Captures need contact, which a side that is ahead must seek.
        for side in [side, !side] {
            let mut near = board.of(!side);
            for _ in 0..3 {
                near = self.rules.grid.spread(near);
                facts.one_of(Some((board.of(side) & near).count_ones()), 8);
            }
        }
        marks
    }
}
