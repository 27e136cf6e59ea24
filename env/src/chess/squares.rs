//! Sets of squares: ranks, shifts, iteration and the lines of sliding pieces.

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

// cozy-chess's 700 KB table of slider moves is a constant, of which every code unit that inlines a look-up gets its
// own copy. These three keep it to one copy, which stays in the cache.

#[inline(never)]
pub(crate) fn rook_moves(square: Square, occupied: BitBoard) -> BitBoard {
    cozy_chess::get_rook_moves(square, occupied)
}

#[inline(never)]
pub(super) fn bishop_moves(square: Square, occupied: BitBoard) -> BitBoard {
    cozy_chess::get_bishop_moves(square, occupied)
}

#[inline(never)]
pub(crate) fn queen_moves(square: Square, occupied: BitBoard) -> BitBoard {
    cozy_chess::get_rook_moves(square, occupied) | cozy_chess::get_bishop_moves(square, occupied)
}
