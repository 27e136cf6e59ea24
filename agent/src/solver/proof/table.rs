//! The table of proofs and proof numbers. It grows with use up to a limit, and then forgets what took least work.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::knowledge::{Costs, Finding, Proven, Question};
use crate::solver::key::{Key, Keys};

/// The table is in at least this many parts, so that growing or thinning one takes little time and extra memory.
const FEWEST_PARTS: u64 = 64;
/// A full part forgets one entry in this many.
const FORGOTTEN_ONE_IN: usize = 3;

#[derive(Clone, Copy)]
struct Entry {
    proven: Proven,
    /// The upper halves of the floats.
    costs: [u16; 2],
    /// What the costs are about, as [`Table::tag`] says. It is 0 if there are none.
    tag: u8,
    /// The positions expanded for its sake.
    work: u16,
}

impl Entry {
    const BLANK: Self = Self { proven: Proven::NOTHING, costs: [0; 2], tag: 0, work: 0 };
}

type Part = HashMap<Key, Entry, FixedState>;

pub(super) struct Table {
    parts: Vec<Part>,
    part_capacity: usize,
    forgotten: u64,
    /// Costs from an earlier generation are ignored.
    generation: u8,
}

impl Table {
    pub fn new(max_bytes: u64) -> Self {
        // A map has a power of two of slots, of which it fills seven in eight. One part is held twice as it is thinned.
        let all_slots = max_bytes / (size_of::<(Key, Entry)>() as u64 + 1);
        let slots = 1 << (all_slots / FEWEST_PARTS).max(8).ilog2();
        let parts = (all_slots / slots).max(2) - 1;
        Self {
            parts: (0..parts).map(|_| Part::default()).collect(),
            part_capacity: usize::try_from(slots / 8 * 7).unwrap_or(usize::MAX),
            forgotten: 0,
            generation: 0,
        }
    }

    pub fn len(&self) -> u64 {
        self.parts.iter().map(|part| part.len() as u64).sum()
    }

    pub fn capacity(&self) -> u64 {
        self.parts.len() as u64 * self.part_capacity as u64
    }

    /// The entries that it has dropped to make room.
    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    pub fn clear(&mut self) {
        self.parts.fill(Part::default());
    }

    /// A proof that holds for the position, or else its proof numbers.
    pub fn find(&self, keys: &Keys, question: Question) -> Option<Finding> {
        if keys.timeless != keys.exact
            && let Some(Entry { proven, .. }) = self.get(keys.timeless)
            && proven.answer(question).is_some()
            && proven.fits_within(keys.turns_left)
        {
            return Some(Finding::Settled(*proven));
        }
        let entry = self.get(keys.exact)?;
        if entry.proven.answer(question).is_some() {
            return Some(Finding::Settled(entry.proven));
        }
        let costs = entry.costs.map(|half| f32::from_bits(u32::from(half) << 16));
        (entry.tag == self.tag(question)).then_some(Finding::Open(costs))
    }

    /// Gives all the work that has now gone into the position.
    pub fn keep_proof(&mut self, keys: &Keys, proven: Proven, work: u64) -> u64 {
        let is_timeless = keys.timeless != keys.exact && proven.fits_within(keys.turns_left);
        let work_before = if is_timeless { self.get(keys.exact).map_or(0, |entry| entry.work) } else { 0 };
        let key = if is_timeless { keys.timeless } else { keys.exact };
        let entry = self.entry(key, work + u64::from(work_before));
        entry.proven = proven.and(entry.proven);
        entry.work.into()
    }

    pub fn keep_costs(&mut self, keys: &Keys, question: Question, costs: Costs, work: u64) {
        let tag = self.tag(question);
        let entry = self.entry(keys.exact, work);
        entry.costs = costs.map(|cost| (cost.to_bits() >> 16) as u16);
        entry.tag = tag;
    }

    pub fn forget_costs(&mut self) {
        self.generation = (self.generation + 1) % (u8::MAX / 2);
    }

    fn tag(&self, Question(side): Question) -> u8 {
        1 + 2 * self.generation + side.index() as u8
    }

    fn get(&self, key: Key) -> Option<&Entry> {
        self.parts[self.part_of(key)].get(&key)
    }

    /// The key's entry, with more work to its name.
    fn entry(&mut self, key: Key, work: u64) -> &mut Entry {
        let place = self.part_of(key);
        let part = &mut self.parts[place];
        // A machine with less memory than the limit makes the table smaller.
        if part.len() >= self.part_capacity || part.try_reserve(1).is_err() {
            self.forgotten += thin(part);
        }
        let entry = part.entry(key).or_insert(Entry::BLANK);
        entry.work = entry.work.saturating_add(u16::try_from(work).unwrap_or(u16::MAX));
        entry
    }

    fn part_of(&self, key: Key) -> usize {
        ((u64::from(key.spare_bits()) * self.parts.len() as u64) >> 32) as usize
    }
}

/// Forgets the entries that took least work, and gives their number.
#[cold]
fn thin(part: &mut Part) -> u64 {
    // Removing entries in place would leave marks that make the map grow.
    let mut entries: Vec<_> = part.drain().collect();
    let forgotten = entries.len() / FORGOTTEN_ONE_IN;
    if forgotten > 0 {
        entries.select_nth_unstable_by_key(forgotten, |&(key, entry)| (entry.work, key));
    }
    part.extend(entries.drain(forgotten..));
    forgotten as u64
}
