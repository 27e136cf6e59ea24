//! The transposition table, which grows with use up to a fixed size. Anything in it may be overwritten and worked out again.

use evenboard_env::Action;

use super::score::Score;
use crate::search::params::PARAMS;
use crate::search::ring::{Ring, Span};

/// The entries in a bucket.
const WAYS: usize = 4;
/// A game with few positions never needs more, however long its searches are.
const FIRST_SIZE: usize = 1 << 14;

/// An action, with the depth that its search is reduced by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    pub action: Action,
    pub reduction: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Unsearched,
    Lower,
    Upper,
    Exact,
}

/// One position. Scores are for its mover.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub key: u64,
    /// The evaluator's score, with no search.
    pub static_eval: Score,
    pub memo: Span,
    /// The actions, the least reduced first.
    pub edges: Span,
    /// The last search's result: a `bound` that holds at `depth`, which is infinite if every line was played out.
    pub score: Score,
    pub bound: Bound,
    pub depth: f32,
    pub best: Option<Action>,
    /// The decision that last wrote it; 0 if none has.
    pub age: u32,
}

pub(super) struct Table {
    buckets: Vec<[Entry; WAYS]>,
    /// The most entries that it may hold.
    size: usize,
    pub edges: Ring<Edge>,
    pub memos: Ring<f32>,
    pub age: u32,
}

impl Table {
    /// The number of entries that suits a search of this many evaluations.
    pub fn size_for(evaluations: u64) -> usize {
        let entries =
            evaluations.min(PARAMS.tt_max_entries as u64) as usize * PARAMS.tt_entries_per_evaluation;
        entries.next_power_of_two().clamp(PARAMS.tt_min_entries, PARAMS.tt_max_entries)
    }

    /// `longest_memo` is the most numbers that the evaluator keeps for one state.
    pub fn new(size: usize, longest_memo: usize) -> Self {
        let memo_numbers = (size / PARAMS.tt_entries_per_memo).saturating_mul(longest_memo);
        Self {
            buckets: vec![Default::default(); size.min(FIRST_SIZE) / WAYS],
            size,
            edges: Ring::new((size * PARAMS.tt_edges_per_entry).max(PARAMS.tt_min_edges)),
            memos: Ring::new(memo_numbers.min(PARAMS.max_memo_numbers).max(longest_memo)),
            age: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        self.buckets[self.bucket_of(key)].iter().find(|entry| entry.key == key && entry.age > 0).copied()
    }

    /// Keeps an entry in place of the one with the same key, or else of the oldest and shallowest in its bucket.
    pub fn put(&mut self, entry: Entry) {
        let is_other = |old: &Entry| old.age > 0 && old.key != entry.key;
        while self.buckets.len() * WAYS < self.size
            && self.buckets[self.bucket_of(entry.key)].iter().all(is_other)
        {
            self.grow();
        }
        let place = self.bucket_of(entry.key);
        let bucket = &mut self.buckets[place];
        let way = bucket.iter().position(|old| old.key == entry.key).unwrap_or_else(|| {
            let priority = |&way: &usize| (bucket[way].age, bucket[way].depth.max(0.0).to_bits());
            (0..WAYS).min_by_key(priority).unwrap_or_default()
        });
        bucket[way] = Entry { age: self.age, ..entry };
    }

    /// It grows before it loses an entry and keeps their order, so a search goes as it would at the full size.
    #[cold]
    fn grow(&mut self) {
        let count = (4 * self.buckets.len()).min(self.size / WAYS);
        let old = std::mem::replace(&mut self.buckets, vec![Default::default(); count]);
        for &entry in old.as_flattened().iter().filter(|entry| entry.age > 0) {
            let place = self.bucket_of(entry.key);
            if let Some(free) = self.buckets[place].iter_mut().find(|free| free.age == 0) {
                *free = entry;
            }
        }
    }

    fn bucket_of(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::GameRng;

    use super::*;

    #[test]
    fn a_table_that_grows_holds_what_a_full_one_does() {
        let size = 8 * FIRST_SIZE;
        let mut growing = Table { age: 1, ..Table::new(size, 0) };
        let mut full =
            Table { age: 1, buckets: vec![Default::default(); size / WAYS], ..Table::new(size, 0) };
        let mut rng = GameRng::new(1);
        let keys: Vec<_> = (0..size).map(|_| rng.below(1 << 30) as u64).collect();
        for (count, &key) in keys.iter().enumerate() {
            growing.put(Entry { key, ..Entry::default() });
            full.put(Entry { key, ..Entry::default() });
            assert!(count > 100 || growing.buckets.len() * WAYS == FIRST_SIZE);
        }
        assert!(keys.iter().all(|&key| growing.get(key).is_some() == full.get(key).is_some()));
    }
}
