//! The 96-bit hashes that stand for positions in the solver's tables.

use std::hash::{Hash, Hasher};

use evenboard_env::{Game, TurnsLeft};

/// The same on every machine, so that a full table forgets the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key([u32; 3]);

impl Key {
    #[inline]
    fn of(value: &impl Hash) -> Self {
        let mut hasher = WideHasher::default();
        value.hash(&mut hasher);
        hasher.write_u64(0);
        let [first, second] = hasher.0;
        Self([first as u32, (first >> 32) as u32, (second >> 16) as u32])
    }

    /// Bits that a hash map does not see, for choosing among maps.
    #[inline]
    pub fn spare_bits(self) -> u32 {
        self.0[2]
    }
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.0[0]) << 32 | u64::from(self.0[1]));
    }
}

/// What a position is filed under.
#[derive(Clone, Copy, Debug)]
pub(super) struct Keys {
    pub exact: Key,
    /// Shared with the positions that differ only in their counts of turns.
    pub timeless: Key,
    /// Until the nearest limit on turns.
    pub turns_left: u32,
}

/// Makes the keys of one game's positions.
#[derive(Clone, Copy)]
pub(super) struct KeyMaker {
    /// Other games are spared a copy of each state.
    has_turn_limit: bool,
}

impl KeyMaker {
    pub fn new<G: Game>(game: &G) -> Self {
        Self { has_turn_limit: game.take_turn_counts(&mut game.start()) != TurnsLeft::UNLIMITED }
    }

    #[inline]
    pub fn keys<G: Game>(self, game: &G, state: &G::State) -> Keys {
        if !self.has_turn_limit {
            let key = Key::of(state);
            return Keys { exact: key, timeless: key, turns_left: u32::MAX };
        }
        let mut state = state.clone();
        let turns_left = game.take_turn_counts(&mut state);
        let timeless = Key::of(&state);
        Keys { exact: Key::of(&(timeless.0, turns_left)), timeless, turns_left: turns_left.fewest() }
    }
}

/// Two independent lanes, each of which multiplies into 128 bits and folds the halves together.
struct WideHasher([u64; 2]);

/// These and the first values of the lanes are digits of pi.
const MULTIPLIERS: [u64; 2] = [0xA409_3822_299F_31D1, 0xC0AC_29B7_C97C_50DD];

impl Default for WideHasher {
    #[inline]
    fn default() -> Self {
        Self([0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344])
    }
}

#[inline(always)]
fn folded_product(left: u64, right: u64) -> u64 {
    let product = u128::from(left).wrapping_mul(right.into());
    product as u64 ^ (product >> 64) as u64
}

impl Hasher for WideHasher {
    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0[0] = folded_product(self.0[0] ^ word, MULTIPLIERS[0]);
        self.0[1] = folded_product(self.0[1] ^ word, MULTIPLIERS[1]);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline(always)]
    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    #[inline(always)]
    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    #[inline(always)]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline(always)]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0[0]
    }
}
