//! Encoding 2 of the built-in games. They work out their features 64 at a time, and a table gives each its name
//! and its place.

use std::fmt::Display;

use super::observer::moved_places;
use super::{Encoding, Layout, Namer, Observation, Observer, Schema};
use crate::geometry::{BitBoard, CellSet, Geometry};
use crate::{Player, Variant};

/// No built-in game has more words of features.
const MAX_FEATURE_WORDS: usize = 40;

#[derive(Clone, Copy)]
enum Target {
    Plane(usize),
    Scalar(usize),
}

/// Builds a [`Relabelling`]. Features that it is not told of are left out.
pub(crate) struct Relabeller {
    namer: Namer,
    /// By the word and the bit that a feature comes from.
    targets: Vec<(usize, Target)>,
}

impl Relabeller {
    pub fn new(variant: &Variant, action_kinds: &[&str]) -> Self {
        Self { namer: Namer::new(variant, action_kinds.iter().map(ToString::to_string)), targets: Vec::new() }
    }

    /// A word that is a set of squares.
    pub fn plane(&mut self, word: usize, name: impl Display) {
        let plane = Target::Plane(self.namer.planes());
        self.targets.extend((0..64).map(|bit| (64 * word + bit, plane)));
        self.namer.plane(name, CellSet::EMPTY);
    }

    /// Bits of a word from `first` on, one for each name.
    pub fn flags(&mut self, word: usize, first: usize, names: impl IntoIterator<Item = impl Display>) {
        for (bit, name) in (first..).zip(names) {
            self.targets.push((64 * word + bit, Target::Scalar(self.namer.scalars())));
            self.namer.flag(name, false);
        }
    }

    /// Bits of a word from `first` on, one for each number from `min` to `max`.
    pub fn count(&mut self, word: usize, first: usize, name: impl Display, [min, max]: [i32; 2]) {
        let scalars = self.namer.scalars()..;
        let bits = first..=first + (max - min) as usize;
        self.targets.extend(bits.zip(scalars).map(|(bit, scalar)| (64 * word + bit, Target::Scalar(scalar))));
        self.namer.count(name, None, min, max);
    }

    pub fn begin_cues(&mut self) {
        self.namer.begin_cues();
    }

    /// As [`Layout::encoding`]. The game's words are already from the mover's side.
    pub fn finish(self, geometry: &Geometry, pieces: usize, actions: usize) -> Relabelling {
        let mut layout = Layout::new(self.namer, geometry, |cell| cell);
        let opposites = geometry.opposites();
        layout.schema.black_places = moved_places(geometry, |cell| opposites[cell].unwrap_or(cell));
        let encoding = layout.encoding(pieces, actions);
        let mut entries = vec![None; 64 * MAX_FEATURE_WORDS];
        for (source, target) in self.targets {
            let cell = geometry.cells.into_iter().find(|cell| cell.index() == source % 64);
            entries[source] = match target {
                Target::Scalar(scalar) => Some(scalar),
                Target::Plane(plane) => cell.map(|cell| {
                    encoding.scalars + plane * layout.area() + usize::from(layout.places[0][cell])
                }),
            };
        }
        Relabelling { layout, encoding, entries }
    }
}

#[derive(Debug)]
pub(crate) struct Relabelling {
    layout: Layout,
    pub encoding: Encoding,
    /// By the word and the bit that a feature comes from.
    entries: Vec<Option<usize>>,
}

impl Relabelling {
    pub fn schema(&self) -> Schema {
        self.layout.schema.clone()
    }

    /// `write` fills the game's own words. `words` has their number without the cues, and with them.
    pub fn observe(
        &self,
        mover: Player,
        observation: &mut Observation<'_>,
        words: [usize; 2],
        write: impl FnOnce(&mut [u64]),
    ) {
        let has_cues = observation.wanted() > self.encoding.inputs;
        let own = &mut [0; MAX_FEATURE_WORDS][..words[usize::from(has_cues)]];
        write(own);
        // Making a writer writes the scalars of the options.
        self.layout.writer(mover, observation);
        for (word, &bits) in own.iter().enumerate() {
            let entries =
                BitBoard([bits]).into_iter().filter_map(|bit| self.entries[64 * word + bit.index()]);
            entries.for_each(|entry| observation.set(entry));
        }
    }
}
