//! A slow evaluator of formulas, cell by cell, which the compiled one must agree with.

use std::collections::{BTreeSet, HashMap};

use crate::Player;
use crate::geometry::{Cell, Lattice, Offset};
use crate::rules_file::rules::{Expr, Fact, Fold, Kinds, Op, Ruleset};
use crate::rules_file::script::position::Position;

type Cells = BTreeSet<Cell>;
/// Each step, with the side along whose track it goes.
type Ways = BTreeSet<(usize, Offset)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Cells(Cells),
    Number(i32),
    Ways(Ways),
    Groups(Vec<Cells>),
}

#[derive(Clone)]
pub struct Plain<'a, const N: usize> {
    pub rules: &'a Ruleset,
    pub neutral: Kinds,
    pub position: &'a Position<N>,
    pub side: Player,
    pub slots: HashMap<u8, Value>,
}

fn truth(holds: bool) -> Value {
    Value::Number(holds.into())
}

fn reversed(ways: &Ways) -> Ways {
    ways.iter().map(|&(side, (files, ranks))| (side, (-files, -ranks))).collect()
}

impl<const N: usize> Plain<'_, N> {
    pub fn value(&self, expr: &Expr) -> Value {
        let arg = |place: usize| self.value(&expr.args[place]);
        match expr.op {
            Op::Number(number) => Value::Number(number),
            Op::Region(ref region) => Value::Cells(region[self.side].into_iter().collect()),
            Op::Directions(bits) => Value::Ways(self.ways(bits)),
            Op::Kind(kind) => {
                self.cells_where(|cell| self.position.pile(cell).is_some_and(|pile| pile.kind == kind))
            }
            Op::Mark(mark) => Value::Cells(self.position.marks[usize::from(mark)].into_iter().collect()),
            Op::Counter(counter) => {
                Value::Number(self.position.counters[self.side.index()][usize::from(counter)].into())
            }
            Op::Fact(fact) => self.fact(fact),
            Op::Slot(slot) => self.slots[&slot].clone(),
            Op::Let(slot) => self.with(slot, arg(0)).value(&expr.args[1]),
            Op::If => arg(if arg(0) == truth(true) { 1 } else { 2 }),
            Op::Their => Self { side: !self.side, ..self.clone() }.value(&expr.args[0]),
            Op::Fold(fold, slot) => self.fold(fold, slot, arg(0), &expr.args[1]),
            ref op => self.apply(op, &(0..expr.args.len()).map(arg).collect::<Vec<_>>()),
        }
    }

    fn with(&self, slot: u8, value: Value) -> Self {
        let mut inner = self.clone();
        inner.slots.insert(slot, value);
        inner
    }

    fn cells_where(&self, holds: impl Fn(Cell) -> bool) -> Value {
        Value::Cells(self.rules.geometry.cells.into_iter().filter(|&cell| holds(cell)).collect())
    }

    fn fact(&self, fact: Fact) -> Value {
        let owner =
            |cell| self.position.pile(cell).map(|pile| (!self.neutral.has(pile.kind)).then_some(pile.side));
        match fact {
            Fact::Empty => self.cells_where(|cell| owner(cell).is_none()),
            Fact::Occupied => self.cells_where(|cell| owner(cell).is_some()),
            Fact::Neutral => self.cells_where(|cell| owner(cell) == Some(None)),
            Fact::Mine => self.cells_where(|cell| owner(cell) == Some(Some(self.side))),
            Fact::Theirs => self.cells_where(|cell| owner(cell) == Some(Some(!self.side))),
            Fact::Last => self.cells_where(|cell| self.position.last == Some(cell)),
            Fact::LastFrom => self.cells_where(|cell| self.position.last_from == Some(cell)),
            Fact::LastRemoved => self.cells_where(|cell| self.position.last_removed.has(cell)),
            Fact::White => truth(self.side == Player::White),
            Fact::Turn => Value::Number(self.position.base.move_number.into()),
            Fact::Actions => Value::Number(self.position.actions.into()),
            Fact::Die => Value::Number(self.position.die.into()),
            other => unreachable!("the random formulas do not ask for {other:?}"),
        }
    }

    fn ways(&self, bits: u8) -> Ways {
        let geometry = &self.rules.geometry;
        let steps = geometry
            .directions()
            .iter()
            .enumerate()
            .filter(|(place, _)| bits >> place & 1 == 1)
            .map(|(_, &step)| step);
        match (geometry.lattice, self.side) {
            (Lattice::Track, side) => steps.map(|step| (side.index(), step)).collect(),
            (_, Player::White) => steps.map(|step| (0, step)).collect(),
            (_, Player::Black) => reversed(&steps.map(|step| (0, step)).collect()),
        }
    }

    fn next(&self, cell: Cell, (side, step): (usize, Offset)) -> Option<Cell> {
        self.rules.geometry.step(Player::BOTH[side], cell, step)
    }

    /// The cells that follow one in a line, with repeats on a loop.
    fn line(&self, cell: Cell, way: (usize, Offset)) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.next(cell, way), move |&cell| self.next(cell, way)).take(255)
    }

    fn along(cells: &Cells, ways: &Ways, reached: impl Fn(Cell, (usize, Offset)) -> Vec<Cell>) -> Cells {
        cells
            .iter()
            .flat_map(|&cell| ways.iter().map(move |&way| (cell, way)))
            .flat_map(|(cell, way)| reached(cell, way))
            .collect()
    }

    fn neighbours(&self, cells: &Cells, ways: &Ways) -> Cells {
        Self::along(cells, ways, |cell, way| self.next(cell, way).into_iter().collect())
    }

    fn flood(&self, seeds: &Cells, within: &Cells, ways: &Ways) -> Cells {
        let mut reached = seeds & within;
        loop {
            let wider = &reached | &(&self.neighbours(&reached, ways) & within);
            if wider == reached {
                return reached;
            }
            reached = wider;
        }
    }

    fn apply(&self, op: &Op, args: &[Value]) -> Value {
        use Value::{Cells as C, Groups as G, Number as I, Ways as W};
        match (op, args) {
            (Op::And, [C(one), C(other)]) => C(one & other),
            (Op::Or, [C(one), C(other)]) => C(one | other),
            (Op::Minus, [C(one), C(other)]) => C(one - other),
            (Op::Not, [C(cells)]) => self.cells_where(|cell| !cells.contains(&cell)),
            (Op::And, [W(one), W(other)]) => W(one & other),
            (Op::Or, [W(one), W(other)]) => W(one | other),
            (Op::Minus, [W(one), W(other)]) => W(one - other),
            (Op::Reverse, [W(ways)]) => W(reversed(ways)),
            (Op::Equal, [one, other]) => truth(one == other),
            (Op::Not, [I(holds)]) => truth(*holds == 0),
            (_, &[I(one), I(other)]) => I(arithmetic(op, one, other)),
            (Op::Any, [C(cells)]) => truth(!cells.is_empty()),
            (Op::Count, [C(cells)]) => I(cells.len() as i32),
            (Op::Count, [W(ways)]) => I(ways.len() as i32),
            (Op::Count, [G(groups)]) => I(groups.len() as i32),
            (Op::Height, [C(cells)]) => I(cells
                .iter()
                .filter_map(|&cell| self.position.pile(cell))
                .map(|pile| pile.height() as i32)
                .sum()),
            (Op::Sides, [C(cells)]) => I(self
                .rules
                .geometry
                .sides()
                .iter()
                .filter(|side| cells.iter().any(|&cell| side.has(cell)))
                .count() as i32),
            (Op::Shift, [C(cells), W(ways)]) => C(self.neighbours(cells, ways)),
            (Op::Shift, [C(cells), W(ways), I(steps)]) => {
                let ways = if *steps < 0 { reversed(ways) } else { ways.clone() };
                let steps = steps.unsigned_abs().min(255) as usize;
                C(Self::along(cells, &ways, |cell, way| {
                    [cell].into_iter().chain(self.line(cell, way)).nth(steps).into_iter().collect()
                }))
            }
            (Op::Slide, [C(cells), C(through), W(ways)]) => C(Self::along(cells, ways, |cell, way| {
                self.line(cell, way).take_while(|cell| through.contains(cell)).collect()
            })),
            (Op::Flood, [C(seeds), C(within), W(ways)]) => C(self.flood(seeds, within, ways)),
            (Op::Groups, [C(cells), W(ways)]) => {
                let groups =
                    cells.iter().map(|&cell| self.flood(&[cell].into(), cells, &(ways | &reversed(ways))));
                G(groups.collect::<BTreeSet<_>>().into_iter().collect())
            }
            (Op::Rows, [C(cells), I(length), W(ways)]) => C(Self::along(cells, ways, |cell, way| {
                let row: Vec<_> = [cell]
                    .into_iter()
                    .chain(self.line(cell, way))
                    .take_while(|cell| cells.contains(cell))
                    .collect();
                if row.len() as i32 >= (*length).min(255) { row } else { Vec::new() }
            })),
            (Op::Distance, [C(from), C(to), W(ways)]) => {
                let rings = std::iter::successors(Some(from.clone()), |reached| {
                    Some(reached | &self.neighbours(reached, ways))
                });
                let steps = rings
                    .take(self.rules.geometry.cells.len() as usize)
                    .position(|reached| !reached.is_disjoint(to));
                I(steps.map_or(-1, |steps| steps as i32))
            }
            (Op::Toward, [C(from), C(to)]) => {
                let leads_there =
                    |&way: &_| from.iter().any(|&cell| self.line(cell, way).any(|cell| to.contains(&cell)));
                W(self.ways(u8::MAX).into_iter().filter(leads_there).collect())
            }
            _ => unreachable!("the random formulas do not use {op:?} of {args:?}"),
        }
    }

    fn fold(&self, fold: Fold, slot: u8, domain: Value, body: &Expr) -> Value {
        let nothing = if matches!(domain, Value::Ways(_)) {
            Value::Ways(Ways::new())
        } else {
            Value::Cells(Cells::new())
        };
        let items: Vec<_> = match domain {
            Value::Cells(cells) => cells.into_iter().map(|cell| Value::Cells([cell].into())).collect(),
            Value::Ways(ways) => ways.into_iter().map(|way| Value::Ways([way].into())).collect(),
            Value::Groups(groups) => groups.into_iter().map(Value::Cells).collect(),
            Value::Number(_) => unreachable!("a number has no items"),
        };
        let mut values = items.iter().map(|item| self.with(slot, item.clone()).value(body));
        let join = |op| move |one, other| self.apply(op, &[one, other]);
        match fold {
            Fold::Where => items
                .iter()
                .zip(values)
                .filter(|(_, holds)| *holds == truth(true))
                .map(|(item, _)| item.clone())
                .fold(nothing, join(&Op::Or)),
            Fold::Union => values.fold(Value::Cells(Cells::new()), join(&Op::Or)),
            Fold::Sum => values.fold(Value::Number(0), join(&Op::Plus)),
            Fold::Max => values.reduce(join(&Op::Max)).unwrap_or(Value::Number(0)),
            Fold::Min => values.reduce(join(&Op::Min)).unwrap_or(Value::Number(0)),
            Fold::Any => truth(values.any(|holds| holds == truth(true))),
            Fold::All => truth(values.all(|holds| holds == truth(true))),
            Fold::Each => unreachable!("an effect has no value"),
        }
    }
}

fn arithmetic(op: &Op, one: i32, other: i32) -> i32 {
    let [one, other] = [one, other].map(i64::from);
    let exact = match op {
        Op::And => one * other,
        Op::Or | Op::Max => one.max(other),
        Op::Min => one.min(other),
        Op::Less => (one < other).into(),
        Op::Plus => one + other,
        Op::Minus => one - other,
        Op::Times => one * other,
        Op::Divide | Op::Modulo if other == 0 => 0,
        Op::Divide => (one as f64 / other as f64).floor() as i64,
        Op::Modulo => one - other * (one as f64 / other as f64).floor() as i64,
        _ => unreachable!("{op:?} takes no two numbers"),
    };
    exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
