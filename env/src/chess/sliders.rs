//! The moves of bishops, rooks and queens.
//!
//! cozy-chess's 700 KB table of them is a constant, of which every code unit that inlines a look-up gets its own copy.
//! These functions keep it to one copy, which has a chance of staying in the cache.

use cozy_chess::{BitBoard, Square};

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
