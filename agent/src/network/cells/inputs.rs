//! A state's features, sorted into what the cell branch looks up.

use evenboard_env::Feature;

use super::CellShape;

/// What a pattern sees on a place, in two bits. Pieces of all kinds look alike, and the planes tell them apart.
const EMPTY: u16 = 0;
pub(crate) const OWN: u16 = 1;
pub(crate) const ENEMY: u16 = 2;
pub(crate) const OFF_BOARD: u16 = 3;

/// The three rows of the 3×3 square around a cell, and the four lines of five through it.
pub const PATTERNS_PER_CELL: usize = 7;
const ROW_PATTERNS: usize = 1 << 6;
const LINE_PATTERNS: usize = 1 << 10;
/// The number of patterns.
pub const PATTERN_ROWS: usize = 3 * ROW_PATTERNS + 4 * LINE_PATTERNS;
/// A line reaches this far beyond the board.
const MARGIN: usize = 2;
/// The patterns of this many spots are worked out together, in a vector.
const RUN: usize = 16;

/// One of a cell's patterns. Its row is `first_row`, plus 4ⁱ times the code of the `i`th of its places.
#[derive(Clone, Copy, Debug)]
pub struct PatternTable {
    /// Where its rows begin.
    pub first_row: usize,
    /// The ranks and files from the cell to its first place.
    pub start: [isize; 2],
    /// The same from each place to the next.
    pub step: [isize; 2],
    /// The number of its places.
    pub len: usize,
}

/// This defines the patterns, and [`CellInputs::patterns`] is the fast way to them.
pub const PATTERN_TABLES: [PatternTable; PATTERNS_PER_CELL] = {
    const fn row(index: usize) -> PatternTable {
        PatternTable {
            first_row: index * ROW_PATTERNS,
            start: [index as isize - 1, -1],
            step: [0, 1],
            len: 3,
        }
    }
    const fn line(index: usize, step: [isize; 2]) -> PatternTable {
        let first_row = 3 * ROW_PATTERNS + index * LINE_PATTERNS;
        PatternTable { first_row, start: [-2 * step[0], -2 * step[1]], step, len: 5 }
    }
    [row(0), row(1), row(2), line(0, [0, 1]), line(1, [1, 0]), line(2, [1, 1]), line(3, [1, -1])]
};

/// The inputs of one state. Read another into it to keep its buffers.
#[derive(Clone, Debug)]
pub struct CellInputs {
    /// The scalars that are set.
    pub scalars: Vec<usize>,
    /// The plane and the place of each other feature.
    pub entries: Vec<[u16; 2]>,
    first_plane: usize,
    area: usize,
    pieces: usize,
    stride: usize,
    /// For each place, its index among the `codes`.
    spots: Vec<usize>,
    empty_board: Vec<u16>,
    codes: Vec<u16>,
    /// For each run of spots from the first place's on, each table's rows.
    rows: Vec<[[u16; RUN]; PATTERNS_PER_CELL]>,
}

impl CellInputs {
    /// Room for the inputs of this branch.
    pub fn new(shape: &CellShape) -> Self {
        let stride = shape.files + MARGIN;
        let spot = |place: usize| (place / shape.files + MARGIN) * stride + place % shape.files + MARGIN;
        let spots: Vec<_> = (0..shape.area()).map(spot).collect();
        let mut empty_board = vec![OFF_BOARD; (shape.ranks + 2 * MARGIN) * stride + MARGIN + RUN];
        for (place, &spot) in spots.iter().enumerate() {
            empty_board[spot] = if shape.gaps.binary_search(&place).is_ok() { OFF_BOARD } else { EMPTY };
        }
        let span = spots[spots.len() - 1] - spots[0] + 1;
        Self {
            scalars: Vec::new(),
            entries: Vec::new(),
            first_plane: shape.scalars,
            area: shape.area(),
            pieces: shape.pieces,
            stride,
            spots,
            codes: empty_board.clone(),
            empty_board,
            rows: vec![Default::default(); span.div_ceil(RUN)],
        }
    }

    /// The `features` must be in order.
    #[inline(always)]
    pub fn read(&mut self, features: &[Feature]) {
        let (scalars, on_planes) =
            features.split_at(features.partition_point(|&feature| usize::from(feature) < self.first_plane));
        self.scalars.clear();
        self.scalars.extend(scalars.iter().map(|&scalar| usize::from(scalar)));
        self.codes.copy_from_slice(&self.empty_board);
        self.entries.resize(on_planes.len(), [0; 2]);
        let mut plane = 0;
        let mut plane_start = self.first_plane;
        for (entry, &feature) in self.entries.iter_mut().zip(on_planes) {
            while usize::from(feature) >= plane_start + self.area {
                plane += 1;
                plane_start += self.area;
            }
            let place = usize::from(feature) - plane_start;
            *entry = [plane as u16, place as u16];
            if plane < 2 * self.pieces {
                self.codes[self.spots[place]] = if plane < self.pieces { OWN } else { ENEMY };
            }
        }
        for (index, table) in PATTERN_TABLES.into_iter().enumerate() {
            let distance = |[ranks, files]: [isize; 2]| ranks * self.stride as isize + files;
            let first = self.spots[0].wrapping_add_signed(distance(table.start));
            for (run, rows) in self.rows.iter_mut().enumerate() {
                let mut sums = [0; RUN];
                for digit in (0..table.len).rev() {
                    let codes =
                        &self.codes[first + run * RUN + digit * distance(table.step) as usize..][..RUN];
                    for i in 0..RUN {
                        sums[i] = 4 * sums[i] + codes[i];
                    }
                }
                for sum in &mut sums {
                    *sum += table.first_row as u16;
                }
                rows[index] = sums;
            }
        }
    }

    /// The rows of the patterns around a place.
    #[inline(always)]
    pub fn patterns(&self, place: usize) -> [usize; PATTERNS_PER_CELL] {
        let spot = self.spots[place] - self.spots[0];
        let mut patterns = [0; PATTERNS_PER_CELL];
        for (pattern, rows) in patterns.iter_mut().zip(&self.rows[spot / RUN]) {
            *pattern = rows[spot % RUN].into();
        }
        patterns
    }
}
