//! Encoding 2 of a game with formulas: that of a plain game, the sets that its formulas name, and what it remembers.

use std::fmt::Display;
use std::sync::Arc;

use super::compile::{Cells, Compiler};
use super::frame::Frame;
use super::machine::{CompiledStep, Machine};
use super::position::{Beneath, Position, ScriptState};
use super::space::StepSpace;
use crate::encoding::{Layout, Namer, Observer};
use crate::geometry::{BitBoard, Symmetry};
use crate::rules_file::encode::encoding_2::{self, Describer};
use crate::rules_file::encode::{mapped_state, symmetry};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{Act, Expr, FROM, Fact, HERE, Op, Step, Type};
use crate::{Encoding, Player, Variant};

/// A height up to this has a plane of its own, and so has the owner of a piece this deep.
const LEVELS: u32 = 8;
const MAX_COUNT: i32 = 16;
/// Of the sets that the file names.
const MAX_NAMED_PLANES: usize = 12;
/// With the other limits, this keeps the entries of the largest board within a [`Feature`](crate::Feature).
const MAX_DESCRIBED_STEPS: usize = 8;
/// Groups with more empty neighbours than this look alike.
const MAX_LIBERTIES: usize = 3;

pub struct ScriptEncoder<const N: usize> {
    pub encoding: Encoding,
    pub layout: Layout,
    pub space: StepSpace<N>,
    pub symmetries: Vec<Symmetry>,
    pub features: Features<N>,
}

pub struct Features<const N: usize> {
    plain: Describer<N>,
    machine: Arc<Machine<N>>,
    named: Vec<(&'static str, Cells<N>)>,
    /// The directions that join a group, if groups decide what a step may do or does.
    group_ways: Option<u8>,
    reads_turn: bool,
}

impl<const N: usize> std::fmt::Debug for ScriptEncoder<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.encoding.fmt(f)
    }
}

impl<const N: usize> ScriptEncoder<N> {
    pub fn new(variant: &Variant, machine: &Arc<Machine<N>>, evaluation: &Arc<Evaluation<N>>) -> Self {
        let rules = &machine.engine().rules;
        let script = &machine.script;
        let compiler = Compiler { world: &machine.world };
        let sets = script.named.iter().filter(|(_, formula)| {
            formula.expr.of_type == Type::Cells && script.is_of_position(&formula.expr)
        });
        let named = sets
            .take(MAX_NAMED_PLANES)
            .map(|(name, formula)| (*name, compiler.cells(&formula.expr)))
            .collect();
        let features = Features {
            plain: Describer::new(&machine.world.engine, evaluation),
            machine: machine.clone(),
            named,
            group_ways: script.steps.iter().flat_map(Step::formulas).find_map(group_ways),
            reads_turn: script.reads(Fact::Turn),
        };

        let mut kinds = encoding_2::action_kinds(rules);
        let first_kind = Layout::action_kind(kinds.len() as u8);
        kinds.extend(script.steps.iter().map(|step| format!("step {}", step.name)));
        kinds.push("decline".to_owned());
        let mut namer = Namer::new(variant, kinds);
        features.describe(&machine.start, &mut namer);
        let black_view = symmetry::black_view(rules);
        let layout = Layout::new(namer, &rules.geometry, |cell| black_view[cell]);
        let space = StepSpace::new(rules, &script.steps, &layout, first_kind);
        // The keys of earlier positions cannot be turned.
        let symmetries = if machine.memory.history { Vec::new() } else { symmetry::of_rules(rules) };
        Self {
            encoding: layout.encoding(rules.pieces.len(), space.len()),
            layout,
            space,
            symmetries,
            features,
        }
    }
}

impl<const N: usize> Features<N> {
    pub fn describe(&self, state: &ScriptState<N>, observer: &mut impl Observer) {
        let position = &state.position;
        self.plain.describe_inputs(&position.base, observer);
        self.describe_formulas(state, observer);
        self.describe_memory(state, observer);
        if self.machine.script.max_height > 1 {
            self.describe_stacks(position, observer);
        }
        if observer.begin_cues() {
            self.plain.describe_cues(&position.base, observer);
        }
    }

    fn describe_formulas(&self, state: &ScriptState<N>, observer: &mut impl Observer) {
        let machine = &*self.machine;
        let position = &state.position;
        let frame = &mut machine.frame(position, &state.history);
        for (whose, side) in [("my", position.side()), ("their", !position.side())] {
            frame.side = side;
            for step in machine.steps.iter().filter(|step| step.to.is_some()).take(MAX_DESCRIBED_STEPS) {
                describe_step(whose, step, position, frame, observer);
            }
            for (name, cells) in &self.named {
                observer.plane(format_args!("{whose} {name}"), cells(position, frame));
            }
            if let Some(ways) = self.group_ways {
                for (count, cells) in (1..).zip(self.by_liberties(position, frame, ways)) {
                    observer.plane(format_args!("{whose} groups with liberties = {count}"), cells);
                }
            }
        }
        if machine.has_score() {
            let [white, black] = machine.scores(position, frame, None);
            let lead = white.saturating_sub(black).saturating_mul(position.side().sign() as i32);
            observer.count("my lead in score", Some(lead), -MAX_COUNT, MAX_COUNT);
        }
    }

    /// One side's pieces whose group has one empty neighbour, two, and so on.
    fn by_liberties(
        &self,
        position: &Position<N>,
        frame: &Frame<'_, N>,
        ways: u8,
    ) -> [BitBoard<N>; MAX_LIBERTIES] {
        let directions = &self.machine.world.directions;
        let empty = self.machine.engine().cells - position.base.board.occupied();
        let mut planes = [BitBoard::EMPTY; MAX_LIBERTIES];
        let mut pieces = frame.owned(position, frame.side);
        while let Some(first) = pieces.first() {
            let group = directions.group(BitBoard::of(first), pieces, ways);
            let liberties = (directions.neighbours(group, ways) & empty).len() as usize;
            if let Some(plane) = planes.get_mut(liberties.wrapping_sub(1)) {
                *plane |= group;
            }
            pieces -= group;
        }
        planes
    }

    fn describe_memory(&self, state: &ScriptState<N>, observer: &mut impl Observer) {
        let machine = &*self.machine;
        let Machine { script, memory, .. } = machine;
        let position = &state.position;
        for (whose, side) in [("my", position.side()), ("their", !position.side())] {
            for (&(name, _), count) in script.counters.iter().zip(position.counters[side.index()]) {
                describe_exactly(format_args!("{whose} {name}"), count.into(), i16::BITS, observer);
            }
        }
        script.marks.iter().zip(position.marks).for_each(|(mark, cells)| observer.plane(mark.0, cells));
        let planes = [
            ("promoted", script.has_captures_to_hand(), position.promoted),
            ("last", memory.last, position.last.into_iter().collect()),
            ("last-from", memory.last_from, position.last_from.into_iter().collect()),
            ("last-removed", memory.last_removed, position.last_removed),
        ];
        planes.into_iter().filter(|plane| plane.1).for_each(|(name, _, cells)| observer.plane(name, cells));
        for (place, step) in (0..).zip(&script.steps).filter(|_| script.steps.len() > 1) {
            observer.flag(format_args!("{} is due", step.name), position.due >> place & 1 == 1);
        }
        if script.steps.iter().any(|step| step.next != 0) {
            describe_exactly("actions in this turn", position.actions.into(), u8::BITS, observer);
            observer.flag("another turn follows", position.goes_again);
        }
        if self.reads_turn {
            describe_exactly("turn", position.base.move_number.into(), u16::BITS, observer);
        }
        if let Some(highest) =
            script.steps.iter().filter(|step| step.act == Act::Roll).flat_map(|step| &step.faces).max()
        {
            observer.count("die", Some(position.die.into()), 0, (*highest).into());
        }
        if memory.passes {
            observer.count("passes", Some(position.passes.into()), 0, 3);
        }
        if memory.history {
            observer.count("repeats", Some(machine.repeats(position, &state.history) as i32), 0, 3);
            observer.count("turns remembered", Some(state.history.len() as i32), 0, MAX_COUNT);
        }
    }

    fn describe_stacks(&self, position: &Position<N>, observer: &mut impl Observer) {
        let script = &self.machine.script;
        let occupied = position.base.board.occupied();
        let those = |holds: &dyn Fn(Beneath) -> bool| {
            occupied.into_iter().filter(|cell| holds(position.stacks[cell.index()])).collect::<BitBoard<N>>()
        };
        let max_height = u32::from(script.max_height);
        for height in 2..=max_height.min(2 * LEVELS) {
            observer.plane(
                format_args!("height = {height}"),
                those(&|beneath| u32::from(beneath.count) + 1 == height),
            );
        }
        for bit in (0..u8::BITS).filter(|&bit| max_height > 2 * LEVELS && max_height >> bit != 0) {
            observer.plane(
                format_args!("bit {bit} of the height, if it is more"),
                those(&|beneath| {
                    u32::from(beneath.count) >= 2 * LEVELS && (u32::from(beneath.count) + 1) >> bit & 1 == 1
                }),
            );
        }
        for depth in
            (1..max_height.min(LEVELS)).filter(|_| script.neutral != self.machine.engine().rules.every_kind())
        {
            observer.plane(
                format_args!("the owner changes at depth {depth}"),
                those(&|beneath| beneath.changes >> (depth - 1) & 1 == 1),
            );
        }
    }
}

/// The directions of the first group that a formula asks for.
fn group_ways(formula: &Expr) -> Option<u8> {
    match (&formula.op, formula.args.last().map(|ways| &ways.op)) {
        (Op::Flood | Op::Groups, Some(&Op::Directions(ways))) => Some(ways),
        _ => formula.args.iter().find_map(group_ways),
    }
}

/// The cells of a step that says where it is played, and what its effects take there. Its formulas are evaluated once,
/// for all origins and all ends together, which costs no more than one action does.
fn describe_step<const N: usize>(
    whose: &str,
    step: &CompiledStep<N>,
    position: &Position<N>,
    frame: &mut Frame<'_, N>,
    observer: &mut impl Observer,
) {
    let Some(to) = &step.to else { return };
    let name = step.rules.name;
    if step.rules.has_two_cells() {
        let own = frame.owned(position, frame.side);
        *frame.slot(FROM) = step.from.as_ref().map_or(own, |from| from(position, frame));
    }
    let cells = to(position, frame);
    observer.plane(format_args!("{whose} cells for {name}"), cells);
    observer.count(
        format_args!("the number of {whose} cells for {name}"),
        Some(cells.len() as i32),
        0,
        MAX_COUNT,
    );
    if let Some(effects) = &step.effects {
        let mut after = position.clone();
        *frame.slot(HERE) = cells;
        effects(&mut after, frame);
        let taken = frame.owned(position, !frame.side) - frame.owned(&after, !frame.side);
        observer.plane(format_args!("what {whose} step {name} can take"), taken);
    }
    frame.begin_action(None, None);
}

/// A scalar for each small value, which a network learns from, and the bits, which tell all values apart.
fn describe_exactly(name: impl Display, number: i32, bits: u32, observer: &mut impl Observer) {
    observer.count(&name, Some(number), 0, MAX_COUNT);
    for bit in 0..bits {
        observer.flag(format_args!("bit {bit} of {name}"), number >> bit & 1 == 1);
    }
}

pub fn mapped<const N: usize>(
    machine: &Machine<N>,
    state: &ScriptState<N>,
    symmetry: &Symmetry,
) -> Option<ScriptState<N>> {
    let old = &state.position;
    let mut position = Position {
        base: mapped_state(machine.engine(), &old.base, symmetry)?,
        marks: old.marks.map(|cells| symmetry.cells(cells)),
        promoted: symmetry.cells(old.promoted),
        last: old.last.map(|cell| symmetry.cell(cell)),
        last_from: old.last_from.map(|cell| symmetry.cell(cell)),
        last_removed: symmetry.cells(old.last_removed),
        ..old.clone()
    };
    for cell in machine.engine().cells.when(!old.stacks.is_empty()) {
        position.stacks[symmetry.cell(cell).index()] = old.stacks[cell.index()];
    }
    Some(ScriptState { position, history: Vec::new() })
}

/// White's lead in score, or else in material.
pub fn evaluate<const N: usize>(
    machine: &Machine<N>,
    evaluation: &Evaluation<N>,
    state: &ScriptState<N>,
) -> f32 {
    let position = &state.position;
    if machine.has_score() {
        let [white, black] = machine.scores(position, &mut machine.frame(position, &state.history), None);
        let sign =
            if machine.engine().rules.endings.fewer_wins { Player::Black } else { Player::White }.sign();
        return sign * (white as f32 - black as f32);
    }
    let mut base = position.base;
    base.board.clear(position.neutral(machine.world.neutral));
    evaluation.of(machine.engine(), &base)
}
