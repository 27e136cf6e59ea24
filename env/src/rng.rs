use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The seeded generator behind every roll and random choice. It works with all of `rand`.
///
/// Work that runs in parallel stays repeatable by giving each piece its own [`stream`](Self::stream).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRng(Xoshiro256PlusPlus);

impl GameRng {
    /// A generator for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// An independent generator for one `purpose` of one numbered piece of work, such as a game's dice.
    pub fn stream(seed: u64, number: u64, purpose: &str) -> Self {
        let mix = |key: u64, word: u64| SplitMix64::seed_from_u64(key ^ word).next_u64();
        Self::new(purpose.bytes().map(u64::from).fold(mix(mix(0, seed), number), mix))
    }

    /// A number in `0..bound`, uniform to within `bound / 2^64`; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}

impl TryRng for GameRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn streams_differ_in_seed_number_and_purpose() {
        let mut firsts = HashSet::new();
        for (seed, number) in (0..20).flat_map(|seed| (0..20).map(move |number| (seed, number))) {
            for purpose in ["dice", "search"] {
                assert!(firsts.insert(GameRng::stream(seed, number, purpose).next_u64()));
            }
        }
    }
}
