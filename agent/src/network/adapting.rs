//! A network for one variant, made to read another. Its rows are matched by what they stand for.

use std::collections::HashMap;

use evenboard_env::Game;
use serde::{Deserialize, Serialize};

use super::cells::MAX_COUNT;
use super::cells::{OFFSETS, READERS};
use super::{Architecture, Network, table_sizes};

/// For each row of a new tensor, the old tensor's row that stands for the same, if one does.
type Sources = Vec<Option<usize>>;

/// What a network's inputs and policy rows stand for. A bot file holds it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layout {
    ranks: usize,
    files: usize,
    /// The first planes are the mover's pieces, and name them.
    pieces: usize,
    scalars: Vec<String>,
    /// Without the cues.
    planes: Vec<String>,
    action_kinds: Vec<String>,
}

impl Layout {
    /// `None` for an encoding that has no names.
    pub fn of<G: Game>(game: &G) -> Option<Self> {
        let encoding = game.encoding();
        let mut schema = game.schema()?;
        let [_, ranks, files] = encoding.shape;
        schema.planes.truncate(encoding.input_planes());
        Some(Self {
            ranks,
            files,
            pieces: encoding.parts?.pieces,
            scalars: schema.scalars,
            planes: schema.planes,
            action_kinds: schema.action_kinds,
        })
    }

    /// Whether it names every row of such a network.
    pub fn describes(&self, architecture: &Architecture) -> bool {
        let sizes = [self.ranks, self.files, self.pieces, self.planes.len(), self.action_kinds.len()];
        [self.ranks, self.files, self.pieces].iter().all(|count| (1..=MAX_COUNT).contains(count))
            && self.pieces <= self.planes.len()
            && architecture.inputs == self.scalars.len() + self.planes.len() * self.area()
            && architecture.policy_rows == self.table_sizes().iter().sum::<usize>()
            && (architecture.cells.iter())
                .all(|cells| [cells.ranks, cells.files, cells.pieces, cells.planes, cells.kinds] == sizes)
    }

    fn area(&self) -> usize {
        self.ranks * self.files
    }

    fn table_sizes(&self) -> [usize; 5] {
        table_sizes(self.area(), self.pieces, self.action_kinds.len())
    }

    /// For each place, the one on the `old` board that lies as far from the nearest edges, as far as one does.
    fn places_on(&self, old: &Self) -> Sources {
        let along = |at: usize, len: usize, old_len: usize| {
            let depth = at.min(len - 1 - at).min((old_len - 1) / 2);
            if 2 * at < len { depth } else { old_len - 1 - depth }
        };
        let source = |place: usize| {
            along(place / self.files, self.ranks, old.ranks) * old.files
                + along(place % self.files, self.files, old.files)
        };
        (0..self.area()).map(|place| Some(source(place))).collect()
    }
}

impl Network {
    /// The same weights in an `architecture` that differs only in its layout. What the `old` one lacked gets zeros.
    pub(crate) fn adapted(&self, old: &Layout, new: &Layout, architecture: Architecture) -> Self {
        let scalars = by_name(&old.scalars, &new.scalars);
        let planes = by_name(&old.planes, &new.planes);
        let kinds = by_name(&old.action_kinds, &new.action_kinds);
        let places = new.places_on(old);
        // In the policy's tables, a piece or a place counts from 1, and 0 is none.
        let or_none = |sources: &Sources| joined([(1, all(1)), (0, sources.clone())]);
        let pieces = or_none(&by_name(&old.planes[..old.pieces], &new.planes[..new.pieces]));

        let inputs = joined([(old.scalars.len(), scalars.clone()), (0, pairs(&planes, &places, old.area()))]);
        let tables = [
            or_none(&places),
            pairs(&pieces, &or_none(&places), old.area() + 1),
            pairs(&pieces, &pieces, old.pieces + 1),
            kinds.clone(),
            pairs(&pieces, &all(4), 4),
        ];
        let policy = joined(old.table_sizes().into_iter().zip(tables));
        let classes =
            pairs(&kinds, &joined([(OFFSETS, all(OFFSETS)), (0, pieces)]), OFFSETS + old.pieces + 1);
        let classes = pairs(&classes, &all(READERS), READERS);

        let slots = architecture.tensors();
        Self::new(architecture, |parameters| {
            for (slot, old_slot) in slots.into_iter().zip(&self.slots) {
                let sources = match slot.name.as_str() {
                    "layer0.weight" => &inputs,
                    "policy.weight" | "policy.bias" => &policy,
                    "cells.planes" => &planes,
                    "cells.scalars" => &scalars,
                    "cells.places" => &places,
                    "cells.classes" => &classes,
                    _ => &all(slot.shape[0]),
                };
                let width = slot.shape[1..].iter().product();
                let old_rows = &self.parameters()[old_slot.range.clone()];
                for (row, source) in parameters[slot.range].chunks_exact_mut(width).zip(sources) {
                    if let Some(source) = source {
                        row.copy_from_slice(&old_rows[source * width..][..width]);
                    }
                }
            }
        })
    }
}

fn all(count: usize) -> Sources {
    (0..count).map(Some).collect()
}

fn by_name(old: &[String], new: &[String]) -> Sources {
    let rows: HashMap<_, _> = old.iter().zip(0..).collect();
    new.iter().map(|name| rows.get(name).copied()).collect()
}

/// A row for each pair of a `major` and a `minor` one. The old tensor has `old_minors` for each major.
fn pairs(major: &Sources, minor: &Sources, old_minors: usize) -> Sources {
    let with_minors =
        |&major: &Option<usize>| minor.iter().map(move |&minor| Some(major? * old_minors + minor?));
    major.iter().flat_map(with_minors).collect()
}

/// Tables that follow each other, each with the rows that it has in the old tensor.
fn joined(tables: impl IntoIterator<Item = (usize, Sources)>) -> Sources {
    let mut sources = Vec::new();
    let mut start = 0;
    for (old_len, table) in tables {
        sources.extend(table.into_iter().map(|source| Some(start + source?)));
        start += old_len;
    }
    sources
}
