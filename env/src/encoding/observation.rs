//! An observation as bits.

use super::Feature;
use crate::native::natively;

/// The entries that a game is asked for, all 0 at first. Entry `i` is bit `i % 64` of word `i / 64`.
///
/// A search asks only for the [inputs](super::Encoding::inputs), and then the entries beyond them are ignored.
#[derive(Debug)]
pub struct Observation<'a> {
    words: &'a mut [u64],
    wanted: usize,
}

impl<'a> Observation<'a> {
    /// Clears `words`, which must hold the first `wanted` entries.
    #[inline(always)]
    pub fn new(words: &'a mut [u64], wanted: usize) -> Self {
        words.fill(0);
        Self { words, wanted }
    }

    /// Makes an entry 1.
    #[inline(always)]
    pub fn set(&mut self, entry: usize) {
        if entry < self.wanted {
            self.words[entry / 64] |= 1 << (entry % 64);
        }
    }

    /// How many leading entries are asked for.
    #[inline(always)]
    pub fn wanted(&self) -> usize {
        self.wanted
    }

    /// For a game that writes 64 entries at a time.
    #[inline(always)]
    pub(crate) fn words(&mut self) -> &mut [u64] {
        self.words
    }

    /// Lets `write` fill the first `wanted` entries as an observation of their own.
    #[inline(always)]
    pub(crate) fn leading(&mut self, wanted: usize, write: impl FnOnce(&mut Observation<'_>)) {
        write(&mut Observation { words: &mut self.words[..wanted.div_ceil(64)], wanted });
    }
}

/// Lists the entries that `observe` sets among the first `wanted`.
pub(crate) fn list_entries(
    wanted: usize,
    features: &mut Vec<Feature>,
    observe: impl FnOnce(&mut Observation<'_>),
) {
    const USUAL_WORDS: usize = 96;
    let mut on_stack = [0; USUAL_WORDS];
    let mut on_heap = Vec::new();
    let words = on_stack.get_mut(..wanted.div_ceil(64)).unwrap_or_else(|| {
        on_heap.resize(wanted.div_ceil(64), 0);
        &mut on_heap
    });
    observe(&mut Observation { words, wanted });
    list_bits(words, features);
}

/// Lists the entries that are 1.
pub fn list_bits(words: &[u64], features: &mut Vec<Feature>) {
    features.clear();
    natively(
        #[inline(always)]
        || {
            for (word, mut bits) in words.iter().copied().enumerate() {
                // An iterator of known length spares the check of capacity on every push.
                features.extend((0..bits.count_ones()).map(|_| {
                    let bit = bits.trailing_zeros() as Feature;
                    bits &= bits.wrapping_sub(1);
                    64 * word as Feature + bit
                }));
            }
        },
    );
}
