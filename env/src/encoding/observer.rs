//! Encoding 2. A game describes a state to an [`Observer`], which either collects the names or writes the values.
//! So the two cannot drift apart.

use std::fmt::Display;

use super::{Encoding, Observation, PIE_ENTRIES, PartLayout, Schema, fingerprint, options};
use crate::geometry::{BitBoard, Cell, CellMap, Geometry, MAX_WORDS};
use crate::{Player, Variant};

/// Takes the planes and scalars of one state. Every state of a game must give the same ones, in the same order.
pub(crate) trait Observer {
    fn plane<const N: usize>(&mut self, name: impl Display, cells: BitBoard<N>);

    fn flag(&mut self, name: impl Display, holds: bool);

    /// A flag for each of the lowest `count` bits.
    fn flags(&mut self, bits: u32, count: usize, name: impl Fn(usize) -> String);

    /// A scalar for each number from `min` to `max`, of which the nearest to `value` is set.
    fn count(&mut self, name: impl Display, value: Option<i32>, min: i32, max: i32);

    /// Ends the inputs, and says whether the cues that follow are wanted.
    fn begin_cues(&mut self) -> bool;
}

/// Collects the names.
pub(crate) struct Namer {
    schema: Schema,
    input_planes: usize,
    /// For each side to move, the scalars of the options that are set.
    options: [Vec<usize>; 2],
    /// Where the game's own scalars begin.
    first_scalar: usize,
}

impl Namer {
    pub fn new(variant: &Variant, action_kinds: impl IntoIterator<Item = String>) -> Self {
        let mut schema = Schema {
            scalars: ["pie: the first turn is under way", "pie: the choice is due"]
                .map(String::from)
                .to_vec(),
            action_kinds: ["keep", "swap"].map(String::from).into_iter().chain(action_kinds).collect(),
            ..Schema::default()
        };
        let [mut for_white, mut for_black] = [Vec::new(), Vec::new()];
        for (name, holds) in options::scalars(variant) {
            let first = schema.scalars.len();
            if holds {
                for_white.push(first);
                for_black.extend([first, first + 1]);
            }
            // A network sees the board from the mover's side, and an option such as komi favours one colour.
            let with_black = format!("{name}, and Black is to move");
            schema.scalars.extend([name, with_black]);
        }
        let options = [for_white, for_black];
        Self { first_scalar: schema.scalars.len(), schema, input_planes: 0, options }
    }

    pub fn scalars(&self) -> usize {
        self.schema.scalars.len()
    }

    pub fn planes(&self) -> usize {
        self.schema.planes.len()
    }
}

impl Observer for Namer {
    fn plane<const N: usize>(&mut self, name: impl Display, _cells: BitBoard<N>) {
        self.schema.planes.push(name.to_string());
    }

    fn flag(&mut self, name: impl Display, _holds: bool) {
        self.schema.scalars.push(name.to_string());
    }

    fn flags(&mut self, _bits: u32, count: usize, name: impl Fn(usize) -> String) {
        self.schema.scalars.extend((0..count).map(name));
    }

    fn count(&mut self, name: impl Display, _value: Option<i32>, min: i32, max: i32) {
        for number in min..=max {
            let relation = match number {
                _ if number == max => ">=",
                _ if number == min && min < 0 => "<=",
                _ => "=",
            };
            self.flag(format_args!("{name} {relation} {number}"), false);
        }
    }

    fn begin_cues(&mut self) -> bool {
        self.input_planes = self.planes();
        true
    }
}

fn place_of(geometry: &Geometry, cell: Cell) -> u16 {
    let square = geometry.square(cell);
    u16::from(square.rank) * u16::from(geometry.width) + u16::from(square.file)
}

/// For each place of a plane that has a cell, the place of that cell's `image`.
pub(super) fn moved_places(geometry: &Geometry, image: impl Fn(Cell) -> Cell) -> Vec<Option<u16>> {
    let mut places = vec![None; usize::from(geometry.width) * usize::from(geometry.height)];
    for cell in geometry.cells {
        places[usize::from(place_of(geometry, cell))] = Some(place_of(geometry, image(cell)));
    }
    places
}

/// Where each plane and scalar of a variant stands.
#[derive(Debug)]
pub(crate) struct Layout {
    pub schema: Schema,
    /// For each side, the place of each cell on a plane, as that side sees the board.
    pub places: [CellMap<u16, MAX_WORDS>; 2],
    options: [Vec<usize>; 2],
    first_scalar: usize,
    input_planes: usize,
    shape: [usize; 3],
    fingerprint: u64,
}

impl Layout {
    /// `seen_by_black` gives the cell that Black sees in the place of each.
    pub fn new(namer: Namer, geometry: &Geometry, seen_by_black: impl Fn(Cell) -> Cell) -> Self {
        let Namer { mut schema, input_planes, options, first_scalar } = namer;
        let place = |cell| place_of(geometry, cell);
        let on_board = |cell| Some(cell).filter(|&cell| geometry.cells.has(cell));
        let places = [
            CellMap::from_fn(|cell| on_board(cell).map_or(0, place)),
            CellMap::from_fn(|cell| on_board(cell).map_or(0, |cell| place(seen_by_black(cell)))),
        ];
        let shape = [schema.planes.len(), geometry.height.into(), geometry.width.into()];
        schema.black_places = moved_places(geometry, seen_by_black);
        for symmetry in geometry.symmetries() {
            let moved = moved_places(geometry, |cell| symmetry.cell(cell));
            schema.board_symmetries.push((0..).zip(moved).map(|(own, moved)| moved.unwrap_or(own)).collect());
        }
        let names = [&schema.scalars, &schema.planes, &schema.action_kinds].map(|names| names.join("\n"));
        let meaning = format!(
            "{}\n\n{:?} {} {}\n{:?}",
            names.join("\n\n"),
            geometry.lattice,
            shape[1],
            shape[2],
            Vec::from_iter(geometry.cells.into_iter().map(|cell| places[1][cell]))
        );
        Self {
            fingerprint: fingerprint(&meaning),
            schema,
            places,
            options,
            first_scalar,
            input_planes,
            shape,
        }
    }

    /// The planes must begin with the mover's `pieces` and the opponent's. The cues must begin with a plane of threats
    /// for each piece, and the attacked cells.
    pub fn encoding(&self, pieces: usize, actions: usize) -> Encoding {
        let parts = PartLayout {
            places: self.area(),
            first_entry: self.schema.scalars.len(),
            ..PartLayout::on_chessboard(pieces, self.schema.action_kinds.len(), self.input_planes)
        };
        Encoding {
            scalars: self.schema.scalars.len(),
            inputs: self.inputs(),
            observes_chance: true,
            parts: Some(parts),
            fingerprint: self.fingerprint,
            has_pie_entries: true,
            ..Encoding::new(2, self.shape, actions)
        }
    }

    /// The number that encoding 2 gives to one of the game's own kinds of action.
    #[inline(always)]
    pub fn action_kind(own: u8) -> u8 {
        PIE_ENTRIES + own
    }

    #[inline(always)]
    pub fn area(&self) -> usize {
        self.shape[1] * self.shape[2]
    }

    #[inline(always)]
    fn inputs(&self) -> usize {
        self.schema.scalars.len() + self.input_planes * self.area()
    }

    /// Writes the options, and gives the observer that writes a state from the side of `mover`.
    #[inline(always)]
    pub fn writer<'a, 'b>(&'a self, mover: Player, observation: &'a mut Observation<'b>) -> Writer<'a, 'b> {
        self.options[mover.index()].iter().for_each(|&entry| observation.set(entry));
        Writer {
            layout: self,
            places: &self.places[mover.index()],
            observation,
            next_scalar: self.first_scalar,
            next_plane: self.schema.scalars.len(),
        }
    }
}

/// Writes the values.
pub(crate) struct Writer<'a, 'b> {
    layout: &'a Layout,
    places: &'a CellMap<u16, MAX_WORDS>,
    observation: &'a mut Observation<'b>,
    next_scalar: usize,
    /// The entry at which it begins.
    next_plane: usize,
}

impl Observer for Writer<'_, '_> {
    #[inline]
    fn plane<const N: usize>(&mut self, _name: impl Display, cells: BitBoard<N>) {
        for cell in cells {
            self.observation.set(self.next_plane + usize::from(self.places[cell]));
        }
        self.next_plane += self.layout.area();
    }

    #[inline(always)]
    fn flag(&mut self, _name: impl Display, holds: bool) {
        if holds {
            self.observation.set(self.next_scalar);
        }
        self.next_scalar += 1;
    }

    #[inline(always)]
    fn flags(&mut self, bits: u32, count: usize, _name: impl Fn(usize) -> String) {
        for bit in BitBoard([bits.into()]) {
            self.observation.set(self.next_scalar + bit.index());
        }
        self.next_scalar += count;
    }

    #[inline(always)]
    fn count(&mut self, _name: impl Display, value: Option<i32>, min: i32, max: i32) {
        if let Some(value) = value {
            self.observation.set(self.next_scalar + (value.max(min).min(max) - min) as usize);
        }
        self.next_scalar += (max - min + 1) as usize;
    }

    #[inline(always)]
    fn begin_cues(&mut self) -> bool {
        self.observation.wanted() > self.layout.inputs()
    }
}
