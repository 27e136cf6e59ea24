//! A file's formulas, compiled, and the endings and scores that they give.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::compile::{Cells, Compiler, Number};
use super::directions::Directions;
use super::effects::Effect;
use super::frame::{Frame, World};
use super::position::{Position, ScriptState};
use crate::geometry::BitBoard;
use crate::rules_file::engine::{Engine, MoveType, Phase};
use crate::rules_file::rules::{
    Act, EndingId, Expr, FROM, Fact, Formula, HERE, Op, REMOVED, Script, Step, Steps, Verdict, When,
};
use crate::{Outcome, Player};

/// A rule on repetition looks back this many turns.
pub const MAX_HISTORY: usize = 128;

pub struct CompiledStep<const N: usize> {
    pub rules: Step,
    /// The steps of its priority in which somebody acts.
    pub level: Steps,
    pub condition: Option<Number<N>>,
    pub from: Option<Cells<N>>,
    pub to: Option<Cells<N>>,
    pub onto: Option<Cells<N>>,
    pub effects: Option<Effect<N>>,
    pub requirement: Option<Number<N>>,
    pub exempt: Option<Cells<N>>,
    pub most: Option<Number<N>>,
}

/// What a position keeps of the past, since some formula reads it.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub last: bool,
    pub last_from: bool,
    pub last_removed: bool,
    /// Whether those three outlast the turn.
    pub between_turns: bool,
    pub passes: bool,
    pub history: bool,
}

/// The limits that some game has run into, which `check` reports. Play cannot fail, so it goes on without the rest.
#[derive(Default)]
pub struct PassedLimits {
    pub look_ahead: AtomicBool,
    pub turn_length: AtomicBool,
}

pub struct Machine<const N: usize> {
    pub world: World<N>,
    pub script: Script,
    pub steps: Vec<CompiledStep<N>>,
    pub memory: Memory,
    pub start: ScriptState<N>,
    pub passed_limits: PassedLimits,
    /// In the order of the script's.
    endings: Vec<Number<N>>,
    score: Option<Number<N>>,
    scores: Vec<(EndingId, Number<N>)>,
    repetition: Option<EndingId>,
}

impl<const N: usize> std::fmt::Debug for Machine<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.script.fmt(f)
    }
}

impl Memory {
    fn of(script: &Script, has_repetition: bool) -> Self {
        let reads_last = |formula: &Expr| {
            [Fact::Last, Fact::LastFrom, Fact::LastRemoved].iter().any(|&fact| formula.uses(&Op::Fact(fact)))
        };
        // A roll leaves `last` as it is, for the steps that follow.
        let looks_back = |step: &Step| {
            matches!(step.act, Act::Roll | Act::Auto) || step.is_optional || step.formulas().any(reads_last)
        };
        let keeps = |fact, slot| script.reads(fact) || script.reads_after_declining(slot);
        Self {
            last: keeps(Fact::Last, HERE),
            last_from: keeps(Fact::LastFrom, FROM),
            last_removed: keeps(Fact::LastRemoved, REMOVED),
            between_turns: script.steps_in(script.first).any(looks_back)
                || script.judging_formulas().any(reads_last),
            passes: script.reads(Fact::Passes),
            history: has_repetition || script.reads(Fact::Repeats),
        }
    }
}

impl<const N: usize> Machine<N> {
    pub fn new(engine: Engine<N>, script: Script) -> Self {
        let endings = &engine.rules.endings;
        let repetition = endings
            .all
            .iter()
            .position(|ending| ending.when == When::Repetition)
            .map(|place| EndingId(place as u8));
        let world = World {
            directions: Directions::new(&engine.rules.geometry),
            engine: Arc::new(engine),
            neutral: script.neutral,
            max_height: script.max_height,
            captured: script.captured,
        };
        let compiler = Compiler { world: &world };
        let number =
            |formula: &Option<Formula>| formula.as_ref().map(|formula| compiler.number(&formula.expr));
        let cells = |formula: &Option<Formula>| formula.as_ref().map(|formula| compiler.cells(&formula.expr));
        let effect =
            |formula: &Option<Formula>| formula.as_ref().map(|formula| compiler.effect(&formula.expr));
        let step = |step: &Step| CompiledStep {
            rules: step.clone(),
            level: (0..)
                .zip(&script.steps)
                .filter(|(_, other)| other.priority == step.priority && other.act != Act::Auto)
                .map(|(place, _)| 1 << place)
                .sum(),
            condition: number(&step.condition),
            from: cells(&step.from),
            to: cells(&step.to),
            onto: cells(&step.onto),
            effects: effect(&step.effects),
            requirement: number(&step.requirement),
            exempt: cells(&step.exempt),
            most: number(&step.most),
        };
        let mut machine = Self {
            steps: script.steps.iter().map(step).collect(),
            memory: Memory::of(&script, repetition.is_some()),
            start: ScriptState {
                position: first_position(&world, &script, effect(&script.set_up)),
                history: Vec::new(),
            },
            endings: script.endings.iter().map(|ending| compiler.number(&ending.condition.expr)).collect(),
            score: number(&script.score),
            scores: script.scores.iter().map(|(id, score)| (*id, compiler.number(&score.expr))).collect(),
            passed_limits: PassedLimits::default(),
            repetition,
            script,
            world,
        };
        let mut start = machine.start.clone();
        // No turn has ended yet, so no ending is tested.
        machine.resume(&mut start, false);
        machine.start = start;
        machine
    }

    #[inline(always)]
    pub fn engine(&self) -> &Engine<N> {
        &self.world.engine
    }

    #[inline]
    pub fn frame<'a>(&'a self, position: &Position<N>, history: &'a [u64]) -> Frame<'a, N> {
        Frame::new(&self.world, history, position.side())
    }

    /// The first ending of a formula that holds, tested for `mover` before the other player.
    pub fn formula_met(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        mover: Player,
    ) -> Option<(EndingId, Player)> {
        for side in [mover, !mover] {
            frame.side = side;
            for (ending, holds) in self.script.endings.iter().zip(&self.endings) {
                let applies = if ending.is_for_mover {
                    side == mover
                } else {
                    self.engine().rules.endings.get(ending.id).applies_to(side)
                };
                if applies && frame.after_turn(|frame| holds(position, frame)) != 0 {
                    return Some((ending.id, side));
                }
            }
        }
        None
    }

    /// The same where nothing says what the last action was, so that it may have ended on any piece of the mover's.
    pub fn formula_met_somewhere(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        mover: Player,
    ) -> Option<(EndingId, Player)> {
        let reads_here = self.script.endings.iter().any(|ending| ending.condition.expr.uses(&Op::Slot(HERE)));
        let cells = frame.owned(position, mover).when(reads_here).into_iter().map(Some);
        [None].into_iter().chain(cells).find_map(|here| {
            frame.begin_action(None, here);
            self.formula_met(position, frame, mover)
        })
    }

    /// The ending by repetition, if this position between turns has come often enough.
    pub fn repeated(&self, position: &Position<N>, history: &[u64]) -> Option<EndingId> {
        self.repetition.filter(|&id| {
            self.repeats(position, history) + 1 >= self.engine().rules.endings.get(id).count[0].into()
        })
    }

    pub fn repeats(&self, position: &Position<N>, history: &[u64]) -> usize {
        let key = if history.is_empty() { 0 } else { self.key(position) };
        history.iter().filter(|&&earlier| earlier == key).count()
    }

    fn key(&self, position: &Position<N>) -> u64 {
        let takes_en_passant = || {
            self.engine()
                .safe_moves(&position.base)
                .iter()
                .any(|action| action.move_type() == MoveType::EnPassant)
        };
        position.key(
            position.side(),
            self.world.neutral,
            position.base.double_step().is_some() && takes_en_passant(),
        )
    }

    /// Notes the position with which a turn began, as its first action is played.
    #[inline]
    pub fn remember(&self, state: &mut ScriptState<N>) {
        if self.memory.history && state.position.actions == 0 {
            if state.history.len() == MAX_HISTORY {
                state.history.remove(0);
            }
            state.history.push(self.key(&state.position));
        }
    }

    pub fn finish(
        &self,
        position: &mut Position<N>,
        frame: &mut Frame<'_, N>,
        (id, player): (EndingId, Player),
    ) {
        let endings = &self.engine().rules.endings;
        let outcome = match endings.get(id).verdict {
            Verdict::Win => Outcome::win(player),
            Verdict::Loss => Outcome::win(!player),
            Verdict::Draw => Outcome::Draw,
            Verdict::Count => endings.outcome_of_count(self.scores(position, frame, Some(id))),
        };
        position.end(outcome, id);
    }

    /// Each side's, by the score of an ending if it has its own.
    pub fn scores(
        &self,
        position: &Position<N>,
        frame: &mut Frame<'_, N>,
        ending: Option<EndingId>,
    ) -> [i32; 2] {
        let formula = match ending {
            Some(ending) => self
                .scores
                .iter()
                .find(|(id, _)| *id == ending)
                .map(|(_, score)| score)
                .or(self.score.as_ref()),
            None => self.score.as_ref().or(self.scores.first().map(|(_, score)| score)),
        };
        match formula {
            Some(score) => Player::BOTH.map(|side| {
                frame.side = side;
                frame.after_turn(|frame| score(position, frame))
            }),
            None => self.engine().counts(&position.base.board).map(|count| count as i32),
        }
    }

    pub fn has_score(&self) -> bool {
        self.score.is_some() || !self.scores.is_empty()
    }

    /// Finds the phase of a position that was read. `tests_endings` says whether the last turn's endings are tested.
    pub fn resume(&self, state: &mut ScriptState<N>, tests_endings: bool) {
        if self.steps.is_empty() {
            self.resume_without_steps(state, tests_endings)
        } else {
            self.resume_steps(state, tests_endings)
        }
    }
}

fn first_position<const N: usize>(
    world: &World<N>,
    script: &Script,
    set_up: Option<Effect<N>>,
) -> Position<N> {
    let mut position = Position::new(world.engine.start, script.max_height > 1);
    let neutral: BitBoard<N> =
        Player::BOTH.map(|side| position.base.board.pieces_among(side, script.neutral)).into_iter().collect();
    position.base.board.give(neutral, position.side());
    position.counters = script.counters_at_start();
    position.marks.iter_mut().zip(&script.marks).for_each(|(mark, (_, cells))| *mark = cells.resized());
    if let Some(set_up) = set_up {
        Player::BOTH.into_iter().for_each(|side| set_up(&mut position, &mut Frame::new(world, &[], side)));
        position.goes_again = false;
        position.base.phase = Phase::Moving;
        world.engine.settle(&mut position.base);
    }
    position
}
