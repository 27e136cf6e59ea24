//! The shapes around a cell that each have an embedding.

/// What a pattern sees on a place, in two bits. Pieces of all kinds look alike, and the planes tell them apart.
pub(super) const EMPTY: u16 = 0;
pub(crate) const OWN: u16 = 1;
pub(crate) const ENEMY: u16 = 2;
pub(crate) const OFF_BOARD: u16 = 3;

/// The three rows of the 3×3 square around a cell, and the four lines of five through it.
pub const PATTERNS_PER_CELL: usize = 7;
const ROW_PATTERNS: usize = 1 << 6;
const LINE_PATTERNS: usize = 1 << 10;
/// The number of patterns.
pub const PATTERN_ROWS: usize = 3 * ROW_PATTERNS + 4 * LINE_PATTERNS;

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

/// This defines the patterns, and [`CellInputs::patterns`](super::CellInputs::patterns) is the fast way to them.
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
