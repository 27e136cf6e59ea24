//! A position of a game with formulas, and how its pieces are put, lifted and stacked.

use crate::geometry::{BitBoard, Cell};
use crate::rules_file::engine::{Phase, State};
use crate::rules_file::rules::{EndingId, Kind, Kinds, MAX_COUNTERS, MAX_MARKS, Steps};
use crate::{Outcome, Player};

/// What lies beneath the top piece of a cell. All of a stack has the kind of its top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Beneath {
    pub count: u8,
    /// From the top down, a bit for each piece whose owner is not that of the one above.
    pub changes: u32,
}

/// All that stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    pub side: Player,
    pub kind: Kind,
    pub beneath: Beneath,
    pub is_promoted: bool,
}

impl Pile {
    pub fn of_one(side: Player, kind: Kind) -> Self {
        Self { side, kind, beneath: Beneath::default(), is_promoted: false }
    }

    pub fn height(self) -> u32 {
        u32::from(self.beneath.count) + 1
    }

    /// From the top down.
    pub fn owners(self) -> impl Iterator<Item = Player> {
        (0..self.height()).map(move |depth| {
            let changes = (u64::from(self.beneath.changes) & ((1 << depth.min(32)) - 1)).count_ones();
            if changes % 2 == 0 { self.side } else { !self.side }
        })
    }

    /// The top `count` pieces, and what is left.
    pub fn split(self, count: u32) -> (Option<Self>, Option<Self>) {
        let count = count.min(self.height());
        let part = |side, height: u32, changes: u32| {
            let changes = changes & !u32::MAX.unbounded_shl(height - 1);
            Self { side, beneath: Beneath { count: (height - 1) as u8, changes }, ..self }
        };
        let rest = self
            .owners()
            .nth(count as usize)
            .map(|side| part(side, self.height() - count, self.beneath.changes.unbounded_shr(count)));
        ((count > 0).then(|| part(self.side, count, self.beneath.changes)), rest)
    }

    /// This pile on top of another. What is past `max_height` is lost from the bottom.
    pub fn on(self, lower: Option<Self>, max_height: u8) -> Self {
        let Some(lower) = lower else { return self };
        let changes = u32::from(self.owners().last() != Some(lower.side)) | lower.beneath.changes << 1;
        let changes = self.beneath.changes | changes.unbounded_shl(self.height() - 1);
        let count = (self.height() + lower.height()).min(max_height.into()) - 1;
        Self {
            beneath: Beneath { count: count as u8, changes: changes & !u32::MAX.unbounded_shl(count) },
            ..self
        }
    }
}

/// Only what some formula reads is kept, so that equal positions are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position<const N: usize> {
    /// Neutral pieces count as those of the side to move, so that they block and are never captured.
    pub base: State<N>,
    /// By cell; empty in a game without stacks.
    pub stacks: Vec<Beneath>,
    pub marks: [BitBoard<N>; MAX_MARKS],
    /// The pieces that go back to what they were when they change hands.
    pub promoted: BitBoard<N>,
    pub last: Option<Cell>,
    pub last_from: Option<Cell>,
    pub last_removed: BitBoard<N>,
    pub counters: [[i16; MAX_COUNTERS]; 2],
    /// The step that was taken last in this turn.
    pub after: Option<u8>,
    /// The steps among which the choice lies. It follows from the rest.
    pub due: Steps,
    pub actions: u8,
    pub passes: u8,
    pub die: u8,
    pub goes_again: bool,
}

impl<const N: usize> Position<N> {
    pub fn new(base: State<N>, has_stacks: bool) -> Self {
        Self {
            base,
            stacks: vec![Beneath::default(); if has_stacks { 64 * N } else { 0 }],
            marks: [BitBoard::EMPTY; MAX_MARKS],
            promoted: BitBoard::EMPTY,
            last: None,
            last_from: None,
            last_removed: BitBoard::EMPTY,
            counters: [[0; MAX_COUNTERS]; 2],
            after: None,
            due: 0,
            actions: 0,
            passes: 0,
            die: 0,
            goes_again: false,
        }
    }

    #[inline(always)]
    pub fn side(&self) -> Player {
        self.base.side
    }

    #[inline(always)]
    pub fn neutral(&self, kinds: Kinds) -> BitBoard<N> {
        self.base.board.pieces_among(self.side(), kinds)
    }

    #[inline]
    pub fn pile(&self, cell: Cell) -> Option<Pile> {
        let (side, kind) = self.base.board.piece_at(cell)?;
        let beneath = self.stacks.get(cell.index()).copied().unwrap_or_default();
        Some(Pile { side, kind, beneath, is_promoted: self.promoted.has(cell) })
    }

    #[inline]
    pub fn height(&self, cells: BitBoard<N>) -> i32 {
        let occupied = cells & self.base.board.occupied();
        let beneath = |cell: Cell| i32::from(self.stacks[cell.index()].count);
        occupied.len() as i32
            + if self.stacks.is_empty() { 0 } else { occupied.into_iter().map(beneath).sum() }
    }

    /// The cell must be empty.
    #[inline]
    pub fn put(&mut self, cell: Cell, pile: Pile) {
        self.base.board.put(cell, pile.side, pile.kind);
        self.promoted |= BitBoard::of(cell).when(pile.is_promoted);
        if let Some(beneath) = self.stacks.get_mut(cell.index()) {
            *beneath = pile.beneath;
        }
    }

    /// Forgets what lay beneath pieces that have gone from these cells.
    #[inline]
    pub fn forget(&mut self, cells: BitBoard<N>) {
        self.promoted -= cells;
        if !self.stacks.is_empty() {
            cells.into_iter().for_each(|cell| self.stacks[cell.index()] = Beneath::default());
        }
    }

    /// Makes `side` the one to move.
    #[inline]
    pub fn hand_over(&mut self, side: Player, neutral: Kinds) {
        self.base.board.give(self.neutral(neutral), side);
        self.base.side = side;
    }

    /// Stands for all that makes two positions the same to a rule on repetition, with `side` to move.
    pub fn key(&self, side: Player, neutral: Kinds, can_take_en_passant: bool) -> u64 {
        let mut board = self.base.board;
        board.give(self.neutral(neutral), side);
        let mut hasher = StableHasher(0);
        hasher.write_u64(side.index() as u64);
        let sets = board.sets().chain([self.base.unmoved, self.promoted]).chain(self.marks);
        sets.flat_map(|set| set.0).for_each(|word| hasher.write_u64(word));
        hasher.write_u64(self.base.hands);
        hasher.write_u64(if can_take_en_passant { self.base.en_passant.skipped.0.into() } else { 0 });
        hasher.write_u64(self.base.checks.into());
        self.counters.as_flattened().iter().for_each(|&count| hasher.write_u64(count as u64));
        self.stacks
            .iter()
            .for_each(|beneath| hasher.write_u64(u64::from(beneath.changes) << 8 | u64::from(beneath.count)));
        // 48 bits keep a position's text short.
        hasher.0 >> 16
    }

    /// Forgets the turn that was under way.
    #[inline]
    pub fn begin_turn(&mut self) {
        self.after = None;
        self.actions = 0;
        self.die = 0;
        self.goes_again = false;
    }

    pub fn end(&mut self, outcome: Outcome, ending: EndingId) {
        self.base.phase = Phase::Over(outcome, ending);
        self.base.allowed = Kinds::NONE;
        self.due = 0;
    }
}

/// Stored positions hold keys, so they must be the same on every machine and in every release. This is SplitMix64.
struct StableHasher(u64);

impl StableHasher {
    fn write_u64(&mut self, word: u64) {
        let mut mixed = (self.0 ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        self.0 = mixed ^ mixed >> 31;
    }
}

/// A position with the past that its rules look back on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScriptState<const N: usize> {
    pub position: Position<N>,
    /// The keys of the positions with which the latest turns began; empty in a game that ignores repetition.
    pub history: Vec<u64>,
}
