//! Turns a checked formula into closures over bitboards, which allocate nothing.

use std::panic::RefUnwindSafe;

use super::directions::each_way;
use super::frame::{Frame, World};
use super::operand::{CellsOperand, Compiled, NumberOperand};
use super::position::Position;
use crate::Player;
use crate::geometry::{BitBoard, Cell};
use crate::rules_file::rules::{Expr, Fact, Fold, Op, SLOTS, Type};

pub type Cells<const N: usize> = Compiled<BitBoard<N>, N>;
/// A truth is 0 or 1, and a set of directions is a bit for each way.
pub type Number<const N: usize> = Compiled<i32, N>;

/// Makes a closure of `$body`. A parameter such as `one: cells` compiles the next of `$args` with `Operands::cells`, and
/// binds its value to `one` each time the closure runs.
macro_rules! with {
    ($compiler:ident, $args:expr, |$position:ident, $frame:ident $(, $name:ident: $method:ident)*| $body:expr) => {{
        #[allow(unused_mut, unused_variables, reason = "some have no argument")]
        let mut args = $args.iter();
        $(let $name = $compiler.operands().$method(args.next().expect("the checker has counted them"));)*
        Box::new(move |$position, $frame| {
            $(let $name = $name.get($position, $frame);)*
            $body
        })
    }};
}
pub(super) use with;

/// The cells, groups or directions that an iteration goes through.
pub struct Domain<const N: usize> {
    cells: Option<Cells<N>>,
    ways: Option<Number<N>>,
    slot: u8,
}

/// Those that are still to come.
pub struct Items<const N: usize> {
    cells: Option<BitBoard<N>>,
    ways: Option<u8>,
    slot: u8,
}

impl<const N: usize> Domain<N> {
    #[inline]
    pub fn items(&self, position: &Position<N>, frame: &mut Frame<'_, N>) -> Items<N> {
        Items {
            cells: self.cells.as_ref().map(|cells| cells(position, frame)),
            ways: self.ways.as_ref().map(|ways| ways(position, frame) as u8),
            slot: self.slot,
        }
    }
}

impl<const N: usize> Items<N> {
    /// Puts the next one in its slot, and says whether there was one.
    #[inline(always)]
    pub fn advance(&mut self, frame: &mut Frame<'_, N>) -> bool {
        match (&mut self.cells, &mut self.ways) {
            (Some(cells), ways) => {
                let Some(first) = cells.first().map(BitBoard::of) else { return false };
                let item = ways.map_or(first, |ways| frame.world.directions.group(first, *cells, ways));
                *cells -= item;
                *frame.slot(self.slot) = item;
                true
            }
            (None, Some(ways @ 1..)) => {
                frame.numbers[usize::from(self.slot) % SLOTS] = 1 << ways.trailing_zeros();
                *ways &= *ways - 1;
                true
            }
            (None, _) => false,
        }
    }
}

pub struct Compiler<'a, const N: usize> {
    pub world: &'a World<N>,
}

/// Compiles the arguments of a formula.
pub struct Operands<'a, const N: usize>(Compiler<'a, N>);

impl<const N: usize> Operands<'_, N> {
    pub fn cells(&self, expr: &Expr) -> CellsOperand<N> {
        let world = self.0.world;
        match expr.op {
            Op::Region(ref region) => CellsOperand::Constant(Player::BOTH.map(|side| region.of(side))),
            Op::Slot(slot) => CellsOperand::Slot(slot),
            Op::Fact(Fact::Empty) => CellsOperand::EmptyAmong(world.engine.cells),
            Op::Fact(fact @ (Fact::Mine | Fact::Theirs)) if world.neutral.is_empty() => {
                CellsOperand::Owned { is_mine: fact == Fact::Mine }
            }
            _ => CellsOperand::Call(self.0.cells(expr)),
        }
    }

    pub fn number(&self, expr: &Expr) -> NumberOperand<N> {
        match expr.op {
            Op::Number(number) => NumberOperand::Constant([number; 2]),
            Op::Directions(directions) => NumberOperand::Constant(
                Player::BOTH.map(|side| self.0.world.directions.for_side(side, directions).into()),
            ),
            Op::Slot(slot) => NumberOperand::Slot(slot),
            _ => NumberOperand::Call(self.0.number(expr)),
        }
    }
}

impl<const N: usize> Compiler<'_, N> {
    pub fn operands(&self) -> Operands<'_, N> {
        Operands(Compiler { world: self.world })
    }

    pub fn cells(&self, expr: &Expr) -> Cells<N> {
        let args = &expr.args;
        let board = self.world.engine.cells;
        match expr.op {
            Op::Region(ref region) => {
                let cells = Player::BOTH.map(|side| region.of(side));
                Box::new(move |_, frame| cells[frame.side.index()])
            }
            Op::Kind(kind) => Box::new(move |position, _| {
                position.base.board.pieces(Player::White, kind)
                    | position.base.board.pieces(Player::Black, kind)
            }),
            Op::Mark(mark) => Box::new(move |position, _| position.marks[usize::from(mark)]),
            Op::Slot(slot) => Box::new(move |_, frame| *frame.slot(slot)),
            Op::Fact(Fact::Empty) => Box::new(move |position, _| board - position.base.board.occupied()),
            Op::Fact(Fact::Occupied) => Box::new(|position, _| position.base.board.occupied()),
            Op::Fact(Fact::Mine) => Box::new(|position, frame| frame.owned(position, frame.side)),
            Op::Fact(Fact::Theirs) => Box::new(|position, frame| frame.owned(position, !frame.side)),
            Op::Fact(Fact::Neutral) => Box::new(|position, frame| position.neutral(frame.world.neutral)),
            Op::Fact(Fact::Last) => Box::new(|position, _| position.last.into_iter().collect()),
            Op::Fact(Fact::LastFrom) => Box::new(|position, _| position.last_from.into_iter().collect()),
            Op::Fact(Fact::LastRemoved) => Box::new(|position, _| position.last_removed),
            Op::Or => with!(self, args, |position, frame, one: cells, other: cells| one | other),
            Op::And | Op::Minus => {
                let [one, other] = [&args[0], &args[1]].map(|arg| self.operands().cells(arg));
                let flip = BitBoard::FULL.when(expr.op == Op::Minus);
                Box::new(move |position, frame| match one.get(position, frame) {
                    one if one.is_empty() => one,
                    one => one & (other.get(position, frame) ^ flip),
                })
            }
            Op::Not => with!(self, args, |position, frame, cells: cells| board - cells),
            Op::Shift if args.get(2).is_none_or(|steps| steps.op == Op::Number(1)) => {
                with!(self, args, |position, frame, cells: cells, ways: number| {
                    frame.world.directions.neighbours(cells, ways as u8)
                })
            }
            Op::Shift => {
                with!(self, args, |position, frame, cells: cells, ways: number, steps: number| {
                    frame.world.directions.shift(cells, ways as u8, steps)
                })
            }
            Op::Slide => {
                with!(self, args, |position, frame, cells: cells, through: cells, ways: number| {
                    frame.world.directions.slide(cells, through, ways as u8)
                })
            }
            Op::Flood => {
                with!(self, args, |position, frame, seeds: cells, within: cells, ways: number| {
                    frame.world.directions.flood(seeds, within, ways as u8)
                })
            }
            Op::Rows => {
                with!(self, args, |position, frame, cells: cells, length: number, ways: number| {
                    frame.world.directions.rows(cells, length, ways as u8)
                })
            }
            Op::Reach => with!(self, args, |position, frame, cells: cells| {
                cells.into_iter().map(|cell| reach(position, frame, cell)).collect()
            }),
            Op::Attacks => with!(self, args, |position, frame, cells: cells| {
                cells.into_iter().map(|cell| attacks(position, frame, cell)).collect()
            }),
            Op::Fold(Fold::Where, slot) => {
                self.fold(expr, self.number(&args[1]), BitBoard::EMPTY, move |all, holds, frame| {
                    Ok(all | frame.slot(slot).when(holds != 0))
                })
            }
            Op::Fold(..) => {
                self.fold(expr, self.cells(&args[1]), BitBoard::EMPTY, |all, more, _| Ok(all | more))
            }
            _ => self.form(expr, Self::cells),
        }
    }

    pub fn number(&self, expr: &Expr) -> Number<N> {
        let args = &expr.args;
        let of_cells = args.first().is_some_and(|first| first.of_type == Type::Cells);
        let is_truth = expr.of_type == Type::Truth;
        match expr.op {
            Op::Number(number) => Box::new(move |_, _| number),
            Op::Directions(directions) => {
                let ways = Player::BOTH.map(|side| self.world.directions.for_side(side, directions).into());
                Box::new(move |_, frame| ways[frame.side.index()])
            }
            Op::Counter(counter) => Box::new(move |position, frame| {
                position.counters[frame.side.index()][usize::from(counter)].into()
            }),
            Op::Slot(slot) => Box::new(move |_, frame| frame.numbers[usize::from(slot) % SLOTS]),
            Op::Fact(fact) => Box::new(move |position, frame| number_of(fact, position, frame)),
            Op::And | Op::Or if is_truth => {
                let [one, other] = [&args[0], &args[1]].map(|arg| self.number(arg));
                let decisive = i32::from(expr.op == Op::Or);
                Box::new(
                    move |position, frame| {
                        if one(position, frame) == decisive { decisive } else { other(position, frame) }
                    },
                )
            }
            Op::And => with!(self, args, |position, frame, one: number, other: number| one & other),
            Op::Or => with!(self, args, |position, frame, one: number, other: number| one | other),
            Op::Not => with!(self, args, |position, frame, truth: number| 1 - truth),
            Op::Minus if expr.of_type == Type::Directions => {
                with!(self, args, |position, frame, one: number, other: number| one & !other)
            }
            Op::Plus => {
                with!(self, args, |position, frame, one: number, other: number| one.saturating_add(other))
            }
            Op::Minus => {
                with!(self, args, |position, frame, one: number, other: number| one.saturating_sub(other))
            }
            Op::Times => {
                with!(self, args, |position, frame, one: number, other: number| one.saturating_mul(other))
            }
            Op::Divide => {
                with!(self, args, |position, frame, one: number, other: number| divided(one, other).0)
            }
            Op::Modulo => {
                with!(self, args, |position, frame, one: number, other: number| divided(one, other).1)
            }
            Op::Max => with!(self, args, |position, frame, one: number, other: number| one.max(other)),
            Op::Min => with!(self, args, |position, frame, one: number, other: number| one.min(other)),
            Op::Equal if of_cells => {
                with!(self, args, |position, frame, one: cells, other: cells| (one == other).into())
            }
            Op::Equal => {
                with!(self, args, |position, frame, one: number, other: number| (one == other).into())
            }
            Op::Less => with!(self, args, |position, frame, one: number, other: number| (one < other).into()),
            Op::Any => with!(self, args, |position, frame, cells: cells| cells.any().into()),
            Op::Count if of_cells => with!(self, args, |position, frame, cells: cells| cells.len() as i32),
            Op::Count if args[0].of_type == Type::Directions => {
                with!(self, args, |position, frame, ways: number| ways.count_ones() as i32)
            }
            Op::Count => with!(self, args[0].args, |position, frame, cells: cells, ways: number| {
                let after_first = |&rest: &BitBoard<N>| {
                    Some(rest - frame.world.directions.group(BitBoard::of(rest.first()?), rest, ways as u8))
                };
                std::iter::successors(Some(cells), after_first).count() as i32 - 1
            }),
            Op::Height => with!(self, args, |position, frame, cells: cells| position.height(cells)),
            Op::Pieces => with!(self, args, |position, frame, cells: cells| {
                let piles = (cells - position.neutral(frame.world.neutral))
                    .into_iter()
                    .filter_map(|cell| position.pile(cell));
                piles.flat_map(|pile| pile.owners()).filter(|&owner| owner == frame.side).count() as i32
            }),
            Op::Held => {
                let Op::Kind(kind) = args[0].op else { unreachable!("the checker wants a kind") };
                Box::new(move |position, frame| {
                    frame.world.engine.hands.count(position.base.hands, frame.side, kind) as i32
                })
            }
            Op::Distance => with!(self, args, |position, frame, from: cells, to: cells, ways: number| {
                frame.world.directions.distance(from, to, ways as u8)
            }),
            Op::Sides => with!(self, args, |position, frame, cells: cells| {
                frame.world.directions.sides.iter().filter(|side| side.intersects(cells)).count() as i32
            }),
            Op::Toward => with!(self, args, |position, frame, from: cells, to: cells| {
                frame.world.directions.toward(frame.side, from, to).into()
            }),
            Op::Reverse => with!(self, args, |position, frame, ways: number| {
                frame.world.directions.reverse(ways as u8).into()
            }),
            Op::Fold(fold, slot) => self.fold_numbers(expr, fold, slot),
            _ => self.form(expr, Self::number),
        }
    }

    /// The forms that serve every type.
    fn form<T: 'static>(&self, expr: &Expr, compile: fn(&Self, &Expr) -> Compiled<T, N>) -> Compiled<T, N> {
        let last = compile(self, expr.args.last().expect("a form has arguments"));
        match expr.op {
            Op::If => {
                let condition = self.number(&expr.args[0]);
                let then = compile(self, &expr.args[1]);
                Box::new(move |position, frame| {
                    if condition(position, frame) != 0 {
                        then(position, frame)
                    } else {
                        last(position, frame)
                    }
                })
            }
            Op::Their => Box::new(move |position, frame| {
                frame.side = !frame.side;
                let value = last(position, frame);
                frame.side = !frame.side;
                value
            }),
            Op::Let(slot) => {
                let bind = self.binding(slot, &expr.args[0]);
                Box::new(move |position, frame| {
                    bind(position, frame);
                    last(position, frame)
                })
            }
            ref other => unreachable!("{other:?} does not give {:?}", expr.of_type),
        }
    }

    pub fn binding(&self, slot: u8, value: &Expr) -> Compiled<(), N> {
        match value.of_type {
            Type::Cells => with!(self, std::slice::from_ref(value), |position, frame, cells: cells| {
                *frame.slot(slot) = cells
            }),
            _ => with!(self, std::slice::from_ref(value), |position, frame, number: number| {
                frame.numbers[usize::from(slot) % SLOTS] = number
            }),
        }
    }

    pub fn domain(&self, fold: &Expr) -> Domain<N> {
        let Op::Fold(_, slot) = fold.op else { unreachable!("only an iteration has a domain") };
        let domain = &fold.args[0];
        match domain.of_type {
            Type::Groups => Domain {
                cells: Some(self.cells(&domain.args[0])),
                ways: Some(self.number(&domain.args[1])),
                slot,
            },
            Type::Directions => Domain { cells: None, ways: Some(self.number(domain)), slot },
            _ => Domain { cells: Some(self.cells(domain)), ways: None, slot },
        }
    }

    /// `join` gives an error to stop early with that value.
    fn fold<T: Copy + Send + Sync + RefUnwindSafe + 'static, U: 'static>(
        &self,
        expr: &Expr,
        body: Compiled<U, N>,
        first: T,
        join: impl Fn(T, U, &mut Frame<'_, N>) -> Result<T, T> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Compiled<T, N> {
        let domain = self.domain(expr);
        Box::new(move |position, frame| {
            let mut items = domain.items(position, frame);
            let mut all = first;
            while items.advance(frame) {
                match join(all, body(position, frame), frame) {
                    Ok(more) => all = more,
                    Err(last) => return last,
                }
            }
            all
        })
    }

    fn fold_numbers(&self, expr: &Expr, fold: Fold, slot: u8) -> Number<N> {
        let body = self.number(&expr.args[1]);
        match fold {
            Fold::Where => self.fold(expr, body, 0, move |all, holds, frame| {
                Ok(all | (holds * frame.numbers[usize::from(slot) % SLOTS]))
            }),
            Fold::Any => self.fold(expr, body, 0, |_, holds, _| if holds == 0 { Ok(0) } else { Err(1) }),
            Fold::All => self.fold(expr, body, 1, |_, holds, _| if holds == 0 { Err(0) } else { Ok(1) }),
            Fold::Max | Fold::Min => {
                let best = if fold == Fold::Max { i32::max } else { i32::min };
                let found = self.fold(expr, body, None, move |all, more, _| {
                    Ok(Some(all.map_or(more, |all| best(all, more))))
                });
                Box::new(move |position, frame| found(position, frame).unwrap_or(0))
            }
            _ => self.fold(expr, body, 0i32, |all, more, _| Ok(all.saturating_add(more))),
        }
    }
}

/// The quotient, rounded down as in a spreadsheet, and the remainder. Both are 0 if there is no quotient.
#[inline]
fn divided(one: i32, other: i32) -> (i32, i32) {
    let Some((quotient, rest)) = one.checked_div(other).zip(one.checked_rem(other)) else { return (0, 0) };
    if rest != 0 && (rest < 0) != (other < 0) { (quotient - 1, rest + other) } else { (quotient, rest) }
}

#[inline]
fn number_of<const N: usize>(fact: Fact, position: &Position<N>, frame: &Frame<'_, N>) -> i32 {
    let engine = &frame.world.engine;
    match fact {
        Fact::Die => position.die.into(),
        Fact::Turn => i32::from(position.base.move_number) - i32::from(frame.is_turn_over),
        Fact::Actions => position.actions.into(),
        Fact::Passes => position.passes.into(),
        Fact::Repeats => {
            let next =
                if frame.is_turn_over || position.goes_again { position.side() } else { !position.side() };
            let key = position.key(next, frame.world.neutral, false);
            frame.history.iter().filter(|&&earlier| earlier == key).count() as i32
        }
        Fact::InHand => engine
            .rules
            .every_kind()
            .iter()
            .map(|kind| engine.hands.count(position.base.hands, frame.side, kind) as i32)
            .sum(),
        Fact::White => (frame.side == Player::White).into(),
        Fact::InCheck => engine.in_check(&position.base, frame.side).into(),
        _ => unreachable!("{fact:?} is no number"),
    }
}

fn reach<const N: usize>(position: &Position<N>, frame: &Frame<'_, N>, cell: Cell) -> BitBoard<N> {
    let engine = &frame.world.engine;
    let Some((side, kind)) = position.base.board.piece_at(cell) else { return BitBoard::EMPTY };
    let occupied = position.base.board.occupied();
    let reach = engine.tables(side, kind).reach(
        cell,
        occupied,
        engine.may_move_first(&position.base, side, kind).has(cell),
    );
    (reach.moves - occupied) | reach.captures & frame.owned(position, !side)
}

fn attacks<const N: usize>(position: &Position<N>, frame: &Frame<'_, N>, cell: Cell) -> BitBoard<N> {
    let engine = &frame.world.engine;
    let Some((side, kind)) = position.base.board.piece_at(cell) else { return BitBoard::EMPTY };
    let occupied = position.base.board.occupied();
    let tables = engine.tables(side, kind);
    let is_fresh = engine.may_move_first(&position.base, side, kind).has(cell);
    tables.reach(cell, occupied, is_fresh).captures | tables.jump_victims(BitBoard::of(cell), !occupied)
}

/// The only way of a set, if it has just one.
pub fn single_way(ways: i32) -> Option<usize> {
    each_way(ways as u8).next().filter(|_| ways.count_ones() == 1)
}
