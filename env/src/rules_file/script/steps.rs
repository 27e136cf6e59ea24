//! The actions that a turn's steps offer.

use std::sync::atomic::Ordering;

use super::directions::each_bit;
use super::frame::Frame;
use super::machine::{CompiledStep, Machine};
use super::position::Position;
use super::step_move::StepMove;
use crate::Action;
use crate::geometry::{BitBoard, Cell};
use crate::rules_file::engine::{Flow, Move, MoveFilter, MoveSet, MoveType, Phase, stop_if};
use crate::rules_file::rules::{Act, Kind, MAX_ACTIONS_IN_A_TURN, REMOVED, Steps};

/// The look-ahead of `most` goes through this many positions for each action.
pub const MAX_LOOK_AHEAD: u32 = 2000;

/// Takes moves of one step, and those ends among them that must be tried to know if they are legal.
pub type Visitor<'a, const N: usize> = dyn FnMut(&mut Frame<'_, N>, MoveSet<N>, BitBoard<N>) -> Flow + 'a;

impl<const N: usize> Machine<N> {
    #[inline]
    pub fn step(&self, step: u8) -> &CompiledStep<N> {
        &self.steps[usize::from(step)]
    }

    /// The steps that may come now, whether or not they have an action.
    #[inline]
    pub fn offered(&self, position: &Position<N>) -> Steps {
        let steps = position.after.map_or(self.script.first, |step| self.step(step).rules.next);
        if position.actions < MAX_ACTIONS_IN_A_TURN { steps } else { 0 }
    }

    #[inline]
    pub fn is_open(&self, position: &Position<N>, frame: &mut Frame<'_, N>, step: u8) -> bool {
        self.step(step).condition.as_ref().is_none_or(|holds| holds(position, frame) != 0)
    }

    /// The open steps of the highest priority at which there is an action. One that chance decides stands alone.
    pub fn due(&self, position: &Position<N>, frame: &mut Frame<'_, N>) -> Steps {
        let mut waiting = self.offered(position);
        // The steps stand in the order of their priority, and those in which nobody acts come last.
        while let Some(first) =
            each_bit(waiting).next().filter(|&step| self.step(step).rules.act != Act::Auto)
        {
            let level = waiting & self.step(first).level;
            waiting &= !level;
            let mut open = 0;
            let mut passes = 0;
            for step in each_bit(level) {
                let rules = &self.step(step).rules;
                if !self.is_open(position, frame, step) {
                    continue;
                }
                if !rules.is_random {
                    open |= 1 << step;
                    passes |= Steps::from(rules.act == Act::Pass) << step;
                } else if rules.act == Act::Roll || self.has_action(position, frame, step) {
                    return 1 << step;
                }
            }
            // A pass is the quickest to find.
            for steps in [passes, open & !passes] {
                if each_bit(steps).any(|step| self.has_action(position, frame, step)) {
                    return open;
                }
            }
        }
        0
    }

    pub fn has_action(&self, position: &Position<N>, frame: &mut Frame<'_, N>, step: u8) -> bool {
        let mut any_legal = |frame: &mut Frame<'_, N>, set: MoveSet<N>, to_test| {
            stop_if(
                (set.to - to_test).any()
                    || set.moves().any(|action| self.is_legal(position, frame, StepMove { step, action })),
            )
        };
        self.generate(position, frame, step, &mut any_legal).is_break()
    }

    /// Hands over a step's moves, before `only-if`, check and `most` are considered.
    pub fn generate(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: u8,
        visit: &mut Visitor<'_, N>,
    ) -> Flow {
        let step = self.step(step);
        let to_test = self.ends_to_test(position, frame, step);
        let mut visit = |frame: &mut Frame<'_, N>, set| visit(frame, set, to_test);
        let without_cells = |move_type, numbers| MoveSet::from_cell(move_type, Kind(0), Cell(0), numbers);
        match step.rules.act {
            Act::Auto => Flow::Continue(()),
            Act::Pass => visit(frame, without_cells(MoveType::Pass, BitBoard::of(Cell(0)))),
            Act::Roll => {
                let faces = step.rules.faces.iter().map(|&face| Cell(face.into())).collect();
                visit(frame, without_cells(MoveType::Roll, faces))
            }
            Act::Place => self.placements(position, frame, step, visit),
            _ if step.rules.uses_own_moves() => self.piece_moves(position, frame, step, visit),
            _ if step.rules.has_two_cells() => self.two_cell_actions(position, frame, step, visit),
            act => {
                let cells = step.to.as_ref().map_or(BitBoard::EMPTY, |to| to(position, frame));
                let cells = if act == Act::Remove { cells & position.base.board.occupied() } else { cells };
                visit(frame, MoveSet::drops(Kind(0), cells))
            }
        }
    }

    /// The cells on which an action of this step must be tried to know whether it is legal.
    fn ends_to_test(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: &CompiledStep<N>,
    ) -> BitBoard<N> {
        match &step.exempt {
            _ if step.rules.act == Act::Roll => BitBoard::EMPTY,
            _ if self.engine().royal.any() => BitBoard::FULL,
            _ if step.requirement.is_none() => BitBoard::EMPTY,
            Some(exempt) => !exempt(position, frame),
            None => BitBoard::FULL,
        }
    }

    fn placements(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: &CompiledStep<N>,
        mut visit: impl FnMut(&mut Frame<'_, N>, MoveSet<N>) -> Flow,
    ) -> Flow {
        let engine = self.engine();
        let side = position.side();
        let empty = engine.cells - position.base.board.occupied();
        let cells = match &step.to {
            Some(to) => to(position, frame),
            None if engine.rules.hands.is_some() => engine.drop_cells(empty, side),
            None => empty,
        };
        let used_up = engine.hands.kinds() - engine.hands.held(position.base.hands, side);
        for kind in (step.rules.pieces - used_up).iter() {
            visit(frame, MoveSet::drops(kind, cells & engine.tables(side, kind).drop_region))?;
        }
        Flow::Continue(())
    }

    fn piece_moves(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: &CompiledStep<N>,
        mut visit: impl FnMut(&mut Frame<'_, N>, MoveSet<N>) -> Flow,
    ) -> Flow {
        let origins = step.from.as_ref().map(|from| from(position, frame));
        let onto = step.onto.as_ref().map_or(BitBoard::FULL, |onto| onto(position, frame));
        let filter = MoveFilter::all(position.side(), step.rules.pieces);
        self.engine().generate(&position.base, filter, &mut |mut set: MoveSet<N>| {
            set.to &= onto;
            if let Some(origins) = origins {
                set.to = set.moves().filter(|action| origins.has(action.from())).map(Move::to).collect();
            }
            let is_on_board = set.moves().next().is_some_and(Move::has_from);
            if is_on_board { visit(frame, set) } else { Flow::Continue(()) }
        })
    }

    /// Those of a `move` or a `choose` whose `to` is worked out for each origin.
    fn two_cell_actions(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: &CompiledStep<N>,
        mut visit: impl FnMut(&mut Frame<'_, N>, MoveSet<N>) -> Flow,
    ) -> Flow {
        let engine = self.engine();
        let board = &position.base.board;
        let side = position.side();
        let is_move = step.rules.act == Act::Move;
        let mut origins = step.from.as_ref().map_or(board.of(side), |from| from(position, frame));
        if is_move {
            let pieces =
                board.pieces_among(side, step.rules.pieces) | board.pieces_among(!side, step.rules.pieces);
            origins &= pieces - engine.frozen(board);
        }
        for from in origins {
            let kind = board.kind_at(from);
            frame.begin_action(Some(from), None);
            let mut ends =
                step.to.as_ref().map_or(BitBoard::EMPTY, |to| to(position, frame)) - BitBoard::of(from);
            if is_move {
                ends &= engine.rules.piece(kind).stays_in.of(side);
            }
            visit(frame, MoveSet::from_cell(MoveType::Plain, kind, from, ends))?;
        }
        Flow::Continue(())
    }

    /// Whether `only-if` holds after a move, and the player is out of check.
    pub fn is_legal(&self, position: &Position<N>, frame: &mut Frame<'_, N>, action: StepMove) -> bool {
        let engine = self.engine();
        let step = self.step(action.step);
        let side = position.side();
        let is_exempt = engine.royal.any()
            && step
                .exempt
                .as_ref()
                .zip(action.to())
                .is_some_and(|(exempt, to)| exempt(position, frame).has(to));
        let mut next = position.clone();
        self.act(&mut next, frame, action);
        let takes_royal = |frame: &mut Frame<'_, N>| {
            frame.slot(REMOVED).intersects(engine.royals(&position.base.board, !side))
        };
        (engine.royal.is_empty() || !engine.in_check(&next.base, side) || takes_royal(frame))
            && (is_exempt || step.requirement.as_ref().is_none_or(|holds| holds(&next, frame) != 0))
    }

    /// Visits the legal moves of a step, before `most` is considered.
    pub fn each_legal(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        step: u8,
        mut visit: impl FnMut(&mut Frame<'_, N>, StepMove),
    ) {
        let _ = self.generate(position, frame, step, &mut |frame, set, to_test| {
            for action in set.moves().map(|action| StepMove { step, action }) {
                if !to_test.has(action.action.to()) || self.is_legal(position, frame, action) {
                    visit(frame, action);
                }
            }
            Flow::Continue(())
        });
    }

    pub fn list_steps(&self, position: &Position<N>, frame: &mut Frame<'_, N>, actions: &mut Vec<Action>) {
        actions.clear();
        if position.base.is_over() {
            return;
        }
        for step in each_bit(position.due) {
            let first = actions.len();
            let mut best = i32::MIN;
            self.each_legal(position, frame, step, |frame, action| {
                let value = self.step(step).most.as_ref().map_or(best, |_| {
                    self.best_after(position, frame, action, step, &mut { MAX_LOOK_AHEAD })
                });
                if value > best {
                    best = value;
                    actions.truncate(first);
                }
                actions.extend((value == best).then_some(action.packed()));
            });
        }
        actions.extend(self.may_decline(position).then_some(StepMove::DECLINE.packed()));
    }

    #[inline]
    pub fn may_decline(&self, position: &Position<N>) -> bool {
        let is_optional = || each_bit(position.due).any(|step| self.step(step).rules.is_optional);
        position.due == 0
            || position.base.phase == Phase::Moving
                && is_optional()
                && !self.engine().in_check(&position.base, position.side())
    }

    /// The greatest value that the `most` of step `judge` can have when the player's choices in this turn run out.
    fn best_after(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        action: StepMove,
        judge: u8,
        budget: &mut u32,
    ) -> i32 {
        let mut next = position.clone();
        self.act(&mut next, frame, action);
        let value = self.step(judge).most.as_ref().map_or(0, |most| most(&next, frame));
        self.note_action(&mut next, frame, action);
        let mut best = None;
        for step in each_bit(self.due(&next, frame)).filter(|&step| !self.step(step).rules.is_random) {
            self.each_legal(&next, frame, step, |frame, action| {
                if let Some(left) = budget.checked_sub(1) {
                    *budget = left;
                    best = best.max(Some(self.best_after(&next, frame, action, judge, budget)));
                } else {
                    self.passed_limits.look_ahead.store(true, Ordering::Relaxed);
                }
            });
        }
        best.unwrap_or(value)
    }
}
