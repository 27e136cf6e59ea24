//! Where the cells lie in the branch's buffers, and which of them an action names.

use evenboard_env::ActionShape;

use super::CellShape;
use super::lanes::TILE;
use super::shape::{MAX_OFFSET, OFFSETS};
use crate::network::architecture::{PARTS, table_starts};

/// A channel's mean varies much less than its maximum does. Scaled up, it is read sooner.
const MEAN_GAIN: f32 = 4.0;

/// The board within a frame of zeros, so that a 3×3 filter needs no test for the edge. One column of the frame serves
/// both sides:
///
/// ```text
/// . . . .
/// . a b c      stride 4
/// . d e f
/// . . . . .
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    /// From a slot to the one in the next rank.
    pub stride: usize,
    /// The slots, the frame included.
    pub len: usize,
    /// The place of each cell on a plane.
    pub places: Vec<usize>,
    /// The slot of each cell. The last is repeated to fill a [tile](TILE).
    pub slots: Vec<usize>,
    /// The slot of each place.
    pub slot_of_place: Vec<usize>,
    /// The slots of the places that are no cell.
    pub gap_slots: Vec<usize>,
    /// The rank and the file of each place.
    coordinates: Vec<[i16; 2]>,
    table_starts: [usize; PARTS],
    classes_of_kind: usize,
}

/// An action as the branch reads it. A cell is its place plus 1, and 0 is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellAction {
    /// The cell that it leaves.
    pub from: usize,
    /// The cell that it goes to.
    pub to: usize,
    /// Its kind, with its offset if it has both cells, and with the piece that it names if it leaves none.
    pub class: usize,
}

impl Grid {
    /// The grid of a branch's board.
    pub fn new(shape: &CellShape) -> Self {
        let stride = shape.files + 1;
        let coordinates = |place: usize| [place / shape.files, place % shape.files];
        let slot_of_place: Vec<_> =
            (0..shape.area()).map(coordinates).map(|[rank, file]| (rank + 1) * stride + file + 1).collect();
        let places: Vec<_> =
            (0..shape.area()).filter(|place| shape.gaps.binary_search(place).is_err()).collect();
        let mut slots: Vec<_> = places.iter().map(|&place| slot_of_place[place]).collect();
        slots.resize(places.len().next_multiple_of(TILE), slots[slots.len() - 1]);
        Self {
            stride,
            len: (shape.ranks + 2) * stride + 1,
            places,
            slots,
            gap_slots: shape.gaps.iter().map(|&place| slot_of_place[place]).collect(),
            slot_of_place,
            coordinates: (0..shape.area()).map(|place| coordinates(place).map(|at| at as i16)).collect(),
            table_starts: table_starts(shape.area(), shape.pieces, shape.kinds),
            classes_of_kind: shape.classes_of_kind(),
        }
    }

    /// The slot of each cell, once.
    #[inline(always)]
    pub fn cell_slots(&self) -> &[usize] {
        &self.slots[..self.places.len()]
    }

    /// What a channel's sum over the cells is multiplied by when it is pooled.
    #[inline(always)]
    pub fn mean_factor(&self) -> f32 {
        MEAN_GAIN / self.places.len() as f32
    }

    /// The actions that have these [policy rows](crate::plumbing::PolicyRows).
    #[inline(always)]
    pub fn actions<R: Copy + Into<u32>>(&self, rows: &[R]) -> impl Iterator<Item = CellAction> {
        let [_, to_start, _, kind_start, _] = self.table_starts.map(|start| start as u32);
        let codes = self.coordinates.len() as u32 + 1;
        rows.as_chunks::<PARTS>().0.iter().map(move |&[from, piece_and_to, _, kind, _]| {
            let piece_and_to = piece_and_to.into() - to_start;
            let parts = [from.into(), piece_and_to % codes, piece_and_to / codes, kind.into() - kind_start];
            let [from, to, piece, kind] = parts.map(|part| part as usize);
            CellAction { from, to, class: self.class(from, to, piece, kind) }
        })
    }

    /// The same from the shape of an action's index.
    pub(crate) fn action(&self, shape: ActionShape) -> CellAction {
        let [from, to, piece] = [shape.from, shape.to, shape.piece.map(u16::from)]
            .map(|part| part.map_or(0, |part| usize::from(part) + 1));
        CellAction { from, to, class: self.class(from, to, piece, shape.kind.into()) }
    }

    /// Cells and pieces count from 1, and 0 is none.
    #[inline(always)]
    fn class(&self, from: usize, to: usize, piece: usize, kind: usize) -> usize {
        const MOST: i16 = MAX_OFFSET as i16;
        let within = if from == 0 {
            OFFSETS + piece
        } else if to == 0 {
            OFFSETS
        } else {
            let along = |axis: usize| {
                (self.coordinates[to - 1][axis] - self.coordinates[from - 1][axis]).clamp(-MOST, MOST) + MOST
            };
            (along(0) * (2 * MOST + 1) + along(1)) as usize
        };
        kind * self.classes_of_kind + within
    }
}
