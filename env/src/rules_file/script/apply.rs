//! What an action of a step does to a position.

use super::frame::{Frame, Touched};
use super::machine::Machine;
use super::position::{Beneath, Position};
use super::step_move::StepMove;
use crate::geometry::BitBoard;
use crate::rules_file::engine::{DoubleStep, Move, MoveType};
use crate::rules_file::rules::{Act, Captured, Progress, REMOVED};

impl<const N: usize> Machine<N> {
    /// Makes a move and its step's effects.
    pub fn act(&self, position: &mut Position<N>, frame: &mut Frame<'_, N>, played: StepMove) {
        let engine = self.engine();
        let step = self.step(played.step);
        let action = played.action;
        let side = position.side();
        frame.begin_action(played.from(), played.to());
        let quiet = position.base.quiet;
        let mut is_progress = false;
        if position.actions == 0 && step.rules.act != Act::Roll && !step.rules.uses_own_moves() {
            position.base.en_passant = DoubleStep::NONE;
        }
        match step.rules.act {
            Act::Place => {
                position.base.hands -= engine.hands.unit(side, action.kind());
                let owner = if step.rules.places_theirs { !side } else { side };
                let piece = frame.piece(position, owner, action.kind());
                frame.land(position, action.to(), piece);
                is_progress = true;
            }
            Act::Move if step.to.is_none() => {
                self.carry(position, frame, action);
                engine.make_no_inline(&mut position.base, action);
                is_progress = position.base.quiet == 0;
            }
            Act::Move => {
                let piece = engine.rules.piece(action.kind());
                is_progress = piece.progress == Progress::Always && piece.is_mobile();
                frame.shift(position, action.from(), action.to());
            }
            Act::Remove => frame.remove(position, BitBoard::of(action.to())),
            Act::Roll => position.die = action.face(),
            Act::Choose | Act::Pass | Act::Auto => {}
        }
        if let Some(effects) = &step.effects {
            effects(position, frame);
        }
        if engine.rules.endings.quiet.is_some() {
            let is_first = position.actions == 0 && step.rules.act != Act::Auto;
            position.base.quiet = if is_progress || frame.slot(REMOVED).any() {
                0
            } else {
                quiet.saturating_add(is_first.into())
            };
        }
    }

    /// Before the engine makes a move: takes along what it does not know of, which is stacks, hands and promotions.
    pub fn carry(&self, position: &mut Position<N>, frame: &mut Frame<'_, N>, action: Move) {
        let victim = self.engine().victim(&position.base, position.side(), action);
        frame.note_removal(position, victim);
        let Some(pile) = position.pile(action.from()) else { return };
        position.forget(victim | BitBoard::of(action.from()) | BitBoard::of(action.to()));
        if action.move_type() != MoveType::Castle {
            let is_promoted =
                pile.is_promoted || action.promotion().is_some() && self.world.captured != Captured::Leave;
            position.promoted |= BitBoard::of(action.to()).when(is_promoted);
            if let Some(beneath) = position.stacks.get_mut(action.to().index()) {
                let is_neutral = action.promotion().is_some_and(|kind| self.world.neutral.has(kind));
                *beneath =
                    Beneath { changes: if is_neutral { 0 } else { pile.beneath.changes }, ..pile.beneath };
            }
        }
    }

    /// Keeps what later formulas will ask about an action.
    pub fn note_action(&self, position: &mut Position<N>, frame: &mut Frame<'_, N>, played: StepMove) {
        let act = self.steps.get(usize::from(played.step)).map_or(Act::Pass, |step| step.rules.act);
        let is_declined = played == StepMove::DECLINE;
        let keeps_last = matches!(act, Act::Roll | Act::Auto) || is_declined && position.actions > 0;
        if !keeps_last {
            self.note_cells(position, frame);
            let has_only_rolled = position.actions == 1
                && position.after.is_some_and(|step| self.step(step).rules.act == Act::Roll);
            let is_pass = act == Act::Pass && (position.actions == 0 || has_only_rolled);
            position.passes =
                if is_pass && self.memory.passes { position.passes.saturating_add(1) } else { 0 };
        }
        position.actions += u8::from(act != Act::Auto);
        position.after = if is_declined { position.after } else { Some(played.step) };
        let occupied = position.base.board.occupied();
        if position
            .base
            .double_step()
            .is_some_and(|step| occupied.has(step.skipped) || !occupied.has(step.victim))
        {
            position.base.en_passant = DoubleStep::NONE;
        }
    }

    #[inline]
    pub fn note_cells(&self, position: &mut Position<N>, frame: &mut Frame<'_, N>) {
        let Touched { here, from, removed, .. } = frame.touched();
        position.last = here.when(self.memory.last).first();
        position.last_from = from.when(self.memory.last_from).first();
        position.last_removed = removed.when(self.memory.last_removed);
    }
}
