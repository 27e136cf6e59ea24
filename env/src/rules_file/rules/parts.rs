//! The parts that a game may do without.

use super::sets::{Kind, Kinds, MAX_KINDS, Region};
use crate::Player;
use crate::geometry::{Cell, CellSet, Geometry};

#[derive(Clone, Copy, Debug)]
pub struct Castling {
    pub king: Kind,
    pub rooks: Kinds,
    /// Where each side's king starts, if the side has one.
    pub homes: [Option<Cell>; 2],
    /// The king's file after castling toward the a-file, and away from it.
    pub lands_on: [u8; 2],
    /// The rooks that start with the right.
    pub rights: CellSet,
}

impl Castling {
    /// The outermost of `rooks` on the king's rank, on the side that FEN's `letter` names.
    pub fn partner(geometry: &Geometry, home: Cell, rooks: CellSet, letter: char) -> Option<Cell> {
        let beside = rooks & geometry.rank(geometry.square(home).rank);
        if letter.eq_ignore_ascii_case(&'k') {
            beside.last().filter(|&rook| rook > home)
        } else {
            beside.first().filter(|&rook| rook < home)
        }
    }

    /// Where the king and the rook land.
    #[inline]
    pub fn landings(&self, geometry: &Geometry, home: Cell, rook: Cell) -> [Cell; 2] {
        let a_file = home.0 - u16::from(geometry.square(home).file);
        let king = a_file + u16::from(self.lands_on[usize::from(rook > home)]);
        [Cell(king), Cell(if rook > home { king - 1 } else { king + 1 })]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropping {
    AnyTime,
    First,
    SetUp,
}

#[derive(Clone, Copy, Debug)]
pub struct Hands {
    /// By side and kind.
    pub counts: [[u8; MAX_KINDS]; 2],
    pub endless: [Kinds; 2],
    /// The kinds that play can bring into a hand.
    pub gained: Kinds,
    /// For each of those, the bits of its count.
    pub room: [u8; MAX_KINDS],
    pub dropping: Dropping,
    pub region: Region,
    pub gravity: bool,
}

impl Hands {
    /// The bits that the state has for a count.
    pub fn bits(&self, side: Player, kind: Kind) -> u32 {
        let at_start = u8::BITS - self.counts[side.index()][kind.index()].leading_zeros();
        if self.endless[side.index()].has(kind) { 0 } else { at_start.max(self.room[kind.index()].into()) }
    }

    /// Gives each kind that can be gained room for all its pieces, and shares out what is left, for those that play adds.
    pub fn with_room(mut self, on_board: impl Fn(Kind) -> u32) -> Self {
        for kind in self.gained.iter() {
            let all = on_board(kind)
                + self.counts.iter().map(|counts| u32::from(counts[kind.index()])).sum::<u32>();
            self.room[kind.index()] = (u32::BITS - all.leading_zeros()).clamp(1, u8::BITS) as u8;
        }
        while let Some(kind) = self.gained.iter().min_by_key(|kind| self.room[kind.index()]) {
            let mut wider = self;
            wider.room[kind.index()] += 1;
            if u32::from(wider.room[kind.index()]) > u8::BITS || !wider.fit() {
                break;
            }
            self = wider;
        }
        self
    }

    /// Whether the state's one word holds all the counts.
    pub fn fit(&self) -> bool {
        let bits = |side| Kinds::first(MAX_KINDS).iter().map(move |kind| self.bits(side, kind));
        Player::BOTH.into_iter().flat_map(bits).sum::<u32>() <= u64::BITS
    }

    /// The kinds that a side can ever hold.
    pub fn held(&self, side: Player) -> Kinds {
        let counted =
            Kinds::first(MAX_KINDS).iter().filter(|kind| self.counts[side.index()][kind.index()] > 0);
        self.endless[side.index()] | self.gained | counted.collect()
    }
}

#[derive(Clone, Debug)]
pub struct Dice {
    /// `None` allows any piece.
    pub faces: Vec<Option<Kind>>,
    pub count: u8,
    pub moves_for_each: bool,
    pub any_if_missing: bool,
    pub any_if_stuck: bool,
    pub frozen_counts: bool,
    pub free_in_check: bool,
}

impl Dice {
    /// The kind on a face, counted from 1.
    #[inline]
    pub fn kind_on(&self, face: u8) -> Option<Kind> {
        self.faces[usize::from(face - 1)]
    }
}

/// Captures that need a roll.
#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub by: Kinds,
    pub on: Kinds,
    pub needs: u8,
    pub loses_attacker: bool,
}

impl Attack {
    #[inline]
    pub fn covers(&self, attacker: Kind, victim: Kind) -> bool {
        self.by.has(attacker) && self.on.has(victim)
    }
}
