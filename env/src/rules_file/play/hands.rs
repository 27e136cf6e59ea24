//! The pieces that wait to be dropped.

use super::Engine;
use super::state::State;
use crate::Player;
use crate::rules_file::rules::{Hands, Kinds, MAX_KINDS};
use crate::rules_file::squares::{and_above, each};

/// Where each count stands in [`State::hands`].
#[derive(Clone, Debug, Default)]
pub(super) struct HandFields {
    masks: [[u64; MAX_KINDS]; 2],
    /// The kinds that have a field.
    counted: [Kinds; 2],
    endless: [Kinds; 2],
    pub at_start: u64,
}

impl HandFields {
    pub fn new(hands: &Hands) -> Self {
        let mut fields = Self { endless: hands.endless, ..Self::default() };
        let mut shift = 0;
        for (side, counts) in hands.counts.iter().enumerate() {
            for (kind, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                fields.masks[side][kind] = ((1 << Hands::bits_for(count)) - 1) << shift;
                fields.counted[side] |= 1 << kind;
                fields.at_start |= u64::from(count) << shift;
                shift += Hands::bits_for(count);
            }
        }
        fields
    }

    /// What one piece adds to the hands; 0 for a kind that has no count.
    #[inline(always)]
    pub fn unit(&self, side: Player, kind: u8) -> u64 {
        let mask = self.masks[side.index()][usize::from(kind % 16)];
        mask & mask.wrapping_neg()
    }

    /// A kind that never runs out counts as one piece.
    #[inline]
    pub fn count(&self, hands: u64, side: Player, kind: u8) -> u32 {
        let mask = self.masks[side.index()][usize::from(kind % 16)];
        ((hands & mask) >> (mask.trailing_zeros() % 64)) as u32 + u32::from(self.is_endless(side, kind))
    }

    #[inline(always)]
    pub fn is_endless(&self, side: Player, kind: u8) -> bool {
        self.endless[side.index()] >> kind & 1 == 1
    }

    #[inline(always)]
    pub fn held(&self, hands: u64, side: Player) -> Kinds {
        let mut held = self.endless[side.index()];
        if hands != 0 {
            for kind in each(self.counted[side.index()].into()) {
                held |= Kinds::from(hands & self.masks[side.index()][usize::from(kind % 16)] != 0) << kind;
            }
        }
        held
    }
}

impl Engine {
    /// Where a side may drop a piece, before its kind narrows that.
    #[inline(always)]
    pub(super) fn drop_squares(&self, state: &State, side: Player) -> u64 {
        self.landings(self.rules.grid.all & !state.board.occupied(), side)
    }

    /// The same among these empty squares.
    #[inline(always)]
    pub(super) fn landings(&self, empty: u64, side: Player) -> u64 {
        let Some(hands) = &self.rules.hands else { return 0 };
        empty & hands.region[side.index()] & !(if hands.gravity { and_above(empty << 8) } else { 0 })
    }
}
