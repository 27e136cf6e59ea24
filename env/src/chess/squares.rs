//! Sets of squares: ranks, shifts and iteration.

use cozy_chess::{BitBoard, File, Square};

/// The squares of a rank, counted from 1.
#[inline]
pub(crate) const fn rank(number: u32) -> BitBoard {
    BitBoard(0xFF << (8 * (number - 1)))
}

#[inline]
pub(crate) const fn up(squares: BitBoard) -> BitBoard {
    BitBoard(squares.0 << 8)
}

#[inline]
pub(super) const fn down(squares: BitBoard) -> BitBoard {
    BitBoard(squares.0 >> 8)
}

/// The squares directly left and right of `squares`.
#[inline]
pub(super) fn beside(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1)
}

/// The squares of a set, lowest first. Unlike with `BitBoard`'s own iterator, no step waits for the last bit scan.
#[inline]
pub(crate) fn each(BitBoard(mut squares): BitBoard) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || (squares != 0).then(|| take_lowest(&mut squares)))
}

/// As [`each`], but counted first, so that a `Vec` can take the items with one check of its capacity.
#[inline]
pub(super) fn each_counted(BitBoard(mut squares): BitBoard) -> impl Iterator<Item = Square> {
    (0..squares.count_ones()).map(move |_| take_lowest(&mut squares))
}

#[inline]
fn take_lowest(squares: &mut u64) -> Square {
    let square = Square::index_const(squares.trailing_zeros() as usize % 64);
    *squares &= squares.wrapping_sub(1);
    square
}

/// The number of the square that has `skipped` of `squares` below it. There must be one.
#[inline]
pub(super) fn nth_square(squares: u64, skipped: u32) -> u32 {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    // Given running totals in the bytes of a word, how many of them `limit` reaches. No loop, so no misprediction.
    let reached = |totals: u64, limit: u64| {
        ((((limit * BYTES) | (BYTES << 7)) - totals) >> 7 & BYTES).wrapping_mul(BYTES) >> 56
    };
    let pairs = squares - ((squares >> 1) & (0x55 * BYTES));
    let nibbles = (pairs & (0x33 * BYTES)) + ((pairs >> 2) & (0x33 * BYTES));
    let by_rank = ((nibbles + (nibbles >> 4)) & (0x0F * BYTES)).wrapping_mul(BYTES);
    let rank_start = 8 * reached(by_rank, skipped.into());
    let skipped_in_rank = u64::from(skipped) - (by_rank << 8 >> rank_start & 0xFF);
    let file_per_byte = ((squares >> rank_start & 0xFF) * BYTES) & 0x8040_2010_0804_0201;
    let by_file = ((file_per_byte + 0x7F * BYTES) >> 7 & BYTES).wrapping_mul(BYTES);
    (rank_start + reached(by_file, skipped_in_rank)) as u32
}
