//! A state's features, sorted into what the cell branch looks up.

use evenboard_env::Feature;

use super::CellShape;
use super::patterns::{EMPTY, ENEMY, OFF_BOARD, OWN, PATTERN_TABLES, PATTERNS_PER_CELL};

/// A line reaches this far beyond the board.
const MARGIN: usize = 2;
/// The patterns of this many spots are worked out together, in a vector.
const RUN: usize = 16;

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

    /// For each place, 1 if the mover has a piece there, -1 if the opponent has, and otherwise 0.
    pub fn owners(&self) -> Vec<i8> {
        self.spots
            .iter()
            .map(|&spot| i8::from(self.codes[spot] == OWN) - i8::from(self.codes[spot] == ENEMY))
            .collect()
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
