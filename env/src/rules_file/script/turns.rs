//! From one step to the next, and from one turn to the next.

use std::sync::atomic::Ordering;

use super::directions::each_bit;
use super::frame::Frame;
use super::machine::Machine;
use super::position::{Position, ScriptState};
use super::step_move::StepMove;
use crate::geometry::BitBoard;
use crate::rules_file::engine::{DoubleStep, Move, Phase};
use crate::rules_file::rules::{Act, EndingId, Kinds, MAX_ACTIONS_IN_A_TURN, REMOVED};
use crate::{Action, Player};

/// How a turn stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    GoesOn,
    /// Only steps in which nobody acts can follow.
    Declined,
    Ends,
}

impl<const N: usize> Machine<N> {
    pub fn play_step(&self, state: &mut ScriptState<N>, action: Action) {
        self.remember(state);
        let position = &mut state.position;
        let mut frame = self.frame(position, &state.history);
        let played = StepMove::unpacked(position, action);
        let stage = if played != StepMove::DECLINE {
            self.act(position, &mut frame, played);
            self.stage_after_change(position)
        } else {
            if position.actions > 0 {
                frame.begin_action(position.last_from, position.last);
                *frame.slot(REMOVED) = position.last_removed;
            }
            let counts = self.engine().rules.endings.quiet.is_some() && position.actions == 0;
            position.base.quiet = position.base.quiet.saturating_add(counts.into());
            if position.due == 0 { Stage::Ends } else { Stage::Declined }
        };
        self.note_action(position, &mut frame, played);
        self.advance(position, &mut frame, stage);
    }

    pub fn resume_steps(&self, state: &mut ScriptState<N>, tests_endings: bool) {
        let position = &mut state.position;
        let mut frame = self.frame(position, &state.history);
        let mover = !position.side();
        position.base.allowed = Kinds::NONE;
        if tests_endings && position.after.is_none() {
            let met = self
                .engine()
                .goal_met_no_inline(&position.base, mover)
                .or_else(|| self.formula_met_somewhere(position, &mut frame, mover));
            if let Some(met) = met {
                return self.finish(position, &mut frame, met);
            }
        }
        frame.begin_action(None, None);
        self.advance(position, &mut frame, Stage::GoesOn);
    }

    #[inline]
    fn stage_after_change(&self, position: &Position<N>) -> Stage {
        let goes_on = self.engine().rules.endings.goals == 0
            || self.engine().goal_met_no_inline(&position.base, position.side()).is_none();
        if goes_on { Stage::GoesOn } else { Stage::Ends }
    }

    /// Goes on to the next decision, roll or end.
    fn advance(&self, position: &mut Position<N>, frame: &mut Frame<'_, N>, mut stage: Stage) {
        let mut autos = 0;
        loop {
            if stage == Stage::Ends || autos == MAX_ACTIONS_IN_A_TURN || self.offered(position) == 0 {
                if stage != Stage::Ends && autos.max(position.actions) == MAX_ACTIONS_IN_A_TURN {
                    self.passed_limits.turn_length.store(true, Ordering::Relaxed);
                }
                let has_goal = stage == Stage::Ends;
                if let Some(met) = self.end_turn(position, frame, has_goal) {
                    return self.finish(position, frame, met);
                }
                stage = Stage::GoesOn;
                autos = 0;
                frame.begin_action(None, None);
            }
            frame.side = position.side();
            let touched = frame.touched();
            position.due = if stage == Stage::GoesOn { self.due(position, frame) } else { 0 };
            let auto = if position.due == 0 { self.auto(position, frame) } else { None };
            let is_beginning = position.after.is_none() && position.actions == 0;
            if is_beginning
                && let Some(met) =
                    self.ending_before_turn(position, frame, position.due == 0 && auto.is_none())
            {
                return self.finish(position, frame, met);
            }
            frame.side = position.side();
            frame.restore(touched);
            match auto {
                Some(step) => {
                    if let Some(effects) = &self.step(step).effects {
                        effects(position, frame);
                    }
                    if frame.touched().removed != touched.removed {
                        position.base.quiet = 0;
                    }
                    self.note_action(position, frame, StepMove { step, action: Move::PASS });
                    stage = self.stage_after_change(position);
                    autos += 1;
                }
                None if position.due == 0 && !is_beginning => stage = Stage::Ends,
                None => {
                    let is_random = each_bit(position.due).any(|step| self.step(step).rules.is_random);
                    position.base.phase = if is_random { Phase::Rolling } else { Phase::Moving };
                    return;
                }
            }
        }
    }

    fn auto(&self, position: &Position<N>, frame: &mut Frame<'_, N>) -> Option<u8> {
        each_bit(self.offered(position))
            .find(|&step| self.step(step).rules.act == Act::Auto && self.is_open(position, frame, step))
    }

    /// Gives the ending that the turn has brought about, if any.
    fn end_turn(
        &self,
        position: &mut Position<N>,
        frame: &mut Frame<'_, N>,
        may_have_goal: bool,
    ) -> Option<(EndingId, Player)> {
        let engine = self.engine();
        let mover = position.side();
        let base = &mut position.base;
        engine.count_check(base);
        base.move_number = base.move_number.saturating_add(engine.counts_moves.into());
        if position.goes_again || !base.board.of(mover).has(base.en_passant.victim) {
            base.en_passant = DoubleStep::NONE;
        }
        if !position.goes_again {
            position.hand_over(!mover, self.world.neutral);
        }
        position.begin_turn();
        if !self.memory.between_turns {
            position.last = None;
            position.last_from = None;
            position.last_removed = BitBoard::EMPTY;
        }
        let goal = if may_have_goal || engine.counts_checks {
            engine.goal_met_no_inline(&position.base, mover)
        } else {
            None
        };
        goal.or_else(|| self.formula_met(position, frame, mover))
    }

    fn ending_before_turn(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        is_stuck: bool,
    ) -> Option<(EndingId, Player)> {
        let engine = self.engine();
        let endings = &engine.rules.endings;
        let side = position.side();
        if let Some(checkmate) =
            endings.checkmate.filter(|_| is_stuck && engine.in_check(&position.base, side))
        {
            return Some((checkmate, side));
        }
        if is_stuck && !endings.passes {
            return Some((endings.no_move, side));
        }
        if is_stuck || endings.either {
            let mut other = position.clone();
            other.hand_over(!side, self.world.neutral);
            frame.side = !side;
            if self.due(&other, frame) == 0 && self.auto(&other, frame).is_none() {
                return Some((endings.no_move, !side));
            }
        }
        self.repeated(position, frame.history)
            .or(engine.limit_reached(&position.base))
            .map(|ending| (ending, !side))
    }
}
