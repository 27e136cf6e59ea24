//! What a compiled formula works with, and the changes that effects make to a position.

use std::sync::Arc;

use super::directions::Directions;
use super::position::{Beneath, Pile, Position};
use crate::Player;
use crate::geometry::{BitBoard, Cell};
use crate::rules_file::engine::Engine;
use crate::rules_file::rules::{CONVERTED, Captured, FROM, HERE, Kind, Kinds, REMOVED, SLOTS};

/// All that is fixed for a game.
#[derive(Debug)]
pub struct World<const N: usize> {
    pub engine: Arc<Engine<N>>,
    pub directions: Directions<N>,
    pub neutral: Kinds,
    pub max_height: u8,
    pub captured: Captured,
}

pub struct Frame<'a, const N: usize> {
    pub world: &'a World<N>,
    /// The keys of earlier positions.
    pub history: &'a [u64],
    /// The one that `mine` and `forward` are about.
    pub side: Player,
    /// Endings and scores look back on a turn from the position in which the next one begins.
    pub is_turn_over: bool,
    pub sets: [BitBoard<N>; SLOTS],
    /// Truths and directions are kept as numbers.
    pub numbers: [i32; SLOTS],
}

/// The cells of the action under way, by their names in formulas.
#[derive(Clone, Copy)]
pub struct Touched<const N: usize> {
    pub here: BitBoard<N>,
    pub from: BitBoard<N>,
    pub removed: BitBoard<N>,
    pub converted: BitBoard<N>,
}

impl<'a, const N: usize> Frame<'a, N> {
    #[inline]
    pub fn new(world: &'a World<N>, history: &'a [u64], side: Player) -> Self {
        Self {
            world,
            history,
            side,
            is_turn_over: false,
            sets: [BitBoard::EMPTY; SLOTS],
            numbers: [0; SLOTS],
        }
    }

    #[inline(always)]
    pub fn slot(&mut self, slot: u8) -> &mut BitBoard<N> {
        &mut self.sets[usize::from(slot) % SLOTS]
    }

    #[inline]
    pub fn begin_action(&mut self, from: Option<Cell>, to: Option<Cell>) {
        *self.slot(FROM) = from.map_or(BitBoard::EMPTY, BitBoard::of);
        *self.slot(HERE) = to.map_or(BitBoard::EMPTY, BitBoard::of);
        *self.slot(REMOVED) = BitBoard::EMPTY;
        *self.slot(CONVERTED) = BitBoard::EMPTY;
    }

    #[inline]
    pub fn touched(&mut self) -> Touched<N> {
        Touched {
            here: *self.slot(HERE),
            from: *self.slot(FROM),
            removed: *self.slot(REMOVED),
            converted: *self.slot(CONVERTED),
        }
    }

    #[inline]
    pub fn restore(&mut self, touched: Touched<N>) {
        *self.slot(HERE) = touched.here;
        *self.slot(FROM) = touched.from;
        *self.slot(REMOVED) = touched.removed;
        *self.slot(CONVERTED) = touched.converted;
    }

    #[inline(always)]
    pub fn after_turn<T>(&mut self, judge: impl FnOnce(&mut Self) -> T) -> T {
        self.is_turn_over = true;
        let judged = judge(self);
        self.is_turn_over = false;
        judged
    }

    /// A side's pieces, without the neutral ones.
    #[inline(always)]
    pub fn owned(&self, position: &Position<N>, side: Player) -> BitBoard<N> {
        position.base.board.of(side) - position.neutral(self.world.neutral)
    }

    /// A single piece of `side`, unless its kind is neutral.
    #[inline]
    pub fn piece(&self, position: &Position<N>, side: Player, kind: Kind) -> Pile {
        Pile::of_one(if self.world.neutral.has(kind) { position.side() } else { side }, kind)
    }

    /// Empties cells, and counts nothing as removed.
    #[inline]
    pub fn lift(&self, position: &mut Position<N>, cells: BitBoard<N>) {
        self.world.engine.lift(&mut position.base, cells);
        position.forget(cells);
    }

    #[inline]
    pub fn remove(&mut self, position: &mut Position<N>, cells: BitBoard<N>) {
        let cells = cells & position.base.board.occupied();
        if cells.any() {
            self.note_removal(position, cells);
            self.lift(position, cells);
        }
    }

    /// Does all that removing these pieces brings, but leaves them on the board.
    pub fn note_removal(&mut self, position: &mut Position<N>, cells: BitBoard<N>) {
        *self.slot(REMOVED) |= cells;
        let hand = match self.world.captured {
            Captured::Leave => return,
            Captured::ToCaptor => self.side,
            Captured::ToOwner => !self.side,
        };
        self.fill_hand(position, cells & self.owned(position, !self.side), hand);
    }

    pub fn take(&mut self, position: &mut Position<N>, cells: BitBoard<N>) {
        let cells = cells & position.base.board.occupied();
        *self.slot(REMOVED) |= cells;
        self.fill_hand(position, cells, self.side);
        self.lift(position, cells);
    }

    fn fill_hand(&self, position: &mut Position<N>, cells: BitBoard<N>, hand: Player) {
        let engine = &self.world.engine;
        for cell in cells {
            let Some(pile) = position.pile(cell) else { continue };
            let before = engine.rules.kinds_where(|piece| {
                pile.is_promoted && piece.promotes_to.iter().any(|kinds| kinds.has(pile.kind))
            });
            let kind = before.iter().next().unwrap_or(pile.kind);
            position.base.hands = engine.hands.with_more(position.base.hands, hand, kind, pile.height());
        }
    }

    /// Puts a pile on a cell, in place of what was there.
    #[inline]
    pub fn land(&mut self, position: &mut Position<N>, cell: Cell, pile: Pile) {
        self.remove(position, BitBoard::of(cell));
        position.put(cell, pile);
    }

    #[inline]
    pub fn shift(&mut self, position: &mut Position<N>, from: Cell, to: Cell) {
        if let Some(pile) = position.pile(from).filter(|_| from != to) {
            self.lift(position, BitBoard::of(from));
            self.land(position, to, pile);
        }
    }

    /// Changes a cell's pile, or empties the cell.
    pub fn replace(&self, position: &mut Position<N>, cell: Cell, pile: Option<Pile>) {
        self.lift(position, BitBoard::of(cell));
        if let Some(mut pile) = pile {
            if self.world.neutral.has(pile.kind) {
                pile.side = position.side();
                pile.beneath.changes = 0;
            }
            position.put(cell, pile);
        }
    }

    pub fn convert(&mut self, position: &mut Position<N>, cells: BitBoard<N>) {
        let cells = cells & self.owned(position, !self.side);
        *self.slot(CONVERTED) |= cells;
        self.world.engine.end_rights(&mut position.base, cells);
        position.base.board.give(cells, self.side);
        for cell in cells.when(!position.stacks.is_empty()) {
            position.stacks[cell.index()].changes = 0;
        }
    }

    pub fn change_kind(&self, position: &mut Position<N>, cells: BitBoard<N>, kind: Kind) {
        for cell in cells {
            let is_neutral = |pile: &Pile| self.world.neutral.has(pile.kind);
            let changed = position.pile(cell).map(|pile| Pile {
                kind,
                side: if is_neutral(&pile) { self.side } else { pile.side },
                ..pile
            });
            self.replace(position, cell, changed);
        }
    }

    pub fn swap(&self, position: &mut Position<N>, one: Cell, other: Cell) {
        let piles = [position.pile(other), position.pile(one)];
        [one, other].into_iter().zip(piles).for_each(|(cell, pile)| self.replace(position, cell, pile));
    }

    /// All go at once, and what they land on is removed.
    pub fn push(&mut self, position: &mut Position<N>, cells: BitBoard<N>, way: usize) {
        let next = |cell| self.world.directions.next(cell, way);
        let mut waiting = cells & position.base.board.occupied();
        while let Some(first) = waiting.first() {
            // The foremost goes first. On a full loop there is none, and nothing moves.
            let mut line = std::iter::successors(Some(first), |&cell| next(cell)).take(64 * N);
            let Some(foremost) = line.find(|&cell| next(cell).is_none_or(|ahead| !waiting.has(ahead))) else {
                return;
            };
            waiting -= BitBoard::of(foremost);
            match next(foremost) {
                Some(ahead) => self.shift(position, foremost, ahead),
                None => self.remove(position, BitBoard::of(foremost)),
            }
        }
    }

    pub fn stack(&self, position: &mut Position<N>, from: Cell, to: Cell, count: i32) {
        let Some(pile) = position.pile(from).filter(|_| from != to) else { return };
        if let (Some(top), rest) = pile.split(count.max(0) as u32) {
            self.replace(position, from, rest);
            self.replace(position, to, Some(top.on(position.pile(to), self.world.max_height)));
        }
    }

    /// Adds pieces like the top one, or takes some off the top. An empty cell gets a neutral kind, or else the first.
    pub fn grow(&self, position: &mut Position<N>, cell: Cell, count: i32) {
        let pile = position.pile(cell);
        if count <= 0 {
            return self.replace(position, cell, pile.and_then(|pile| pile.split(count.unsigned_abs()).1));
        }
        let mut more = pile.map_or_else(
            || self.piece(position, self.side, self.world.neutral.iter().next().unwrap_or_default()),
            |top| Pile::of_one(top.side, top.kind),
        );
        more.beneath.count = (count.min(self.world.max_height.into()) - 1) as u8;
        self.replace(position, cell, Some(more.on(pile, self.world.max_height)));
    }

    /// One piece from the top goes into each of `pits` ahead, and the last of them becomes `here`.
    pub fn sow(&mut self, position: &mut Position<N>, from: Cell, pits: BitBoard<N>) {
        let directions = &self.world.directions;
        let way = directions.forward(self.side);
        let mut seeds = position.pile(from);
        self.lift(position, BitBoard::of(from));
        let mut at = from;
        while let Some(pile) = seeds {
            let mut ahead =
                std::iter::successors(directions.next(at, way), |&cell| directions.next(cell, way))
                    .take(64 * N);
            let Some(pit) = ahead.find(|&cell| pits.has(cell)) else { break };
            let like = position.base.board.pieces(pile.side, pile.kind);
            match position.stacks.get_mut(pit.index()) {
                // Most seeds land on their like, where only the height changes.
                Some(old) if like.has(pit) && old.changes | pile.beneath.changes == 0 => {
                    old.count = (old.count + 1).min(self.world.max_height - 1);
                    seeds = pile
                        .beneath
                        .count
                        .checked_sub(1)
                        .map(|count| Pile { beneath: Beneath { count, changes: 0 }, ..pile });
                }
                _ => {
                    let (seed, rest) = pile.split(1);
                    let sown = seed.map(|seed| seed.on(position.pile(pit), self.world.max_height));
                    self.replace(position, pit, sown);
                    seeds = rest;
                }
            }
            at = pit;
        }
        *self.slot(HERE) = BitBoard::of(at);
    }
}
