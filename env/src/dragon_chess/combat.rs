//! Which actions need a roll, and how high.

use cozy_chess::{BitBoard, Square, get_king_moves};

use super::{Board, DragonChess, State};
use crate::chess::{Kind, Move};

pub(super) const HIGHEST_ROLL: u8 = 6;
/// An even chance.
const ABDUCTION_ROLL: u8 = 4;
/// So many flankers cancel a tower's bonus.
const SIEGE: u32 = 3;

#[inline]
pub(super) fn is_dragon(kind: Kind) -> bool {
    matches!(kind, Kind::DRAGON | Kind::Tower | Kind::Carrier)
}

/// Both sides' dragons, in any form.
#[inline]
pub(super) fn dragons(board: &Board) -> BitBoard {
    board.all(Kind::DRAGON) | board.all(Kind::Tower) | board.all(Kind::Carrier)
}

/// Whether these pawns are down to Farmer Giles.
#[inline]
pub(super) fn is_last_pawn(pawns: BitBoard) -> bool {
    pawns.0.is_power_of_two()
}

/// Whether a legal move is an abduction, or an attack that does not hit at once.
#[inline]
pub(super) fn needs_roll(board: &Board, action: Move) -> bool {
    let piece = || board.kind_at(action.from());
    match board.enemy_at(action.to()) {
        Some(Kind::Queen) => is_dragon(piece()),
        Some(victim) => is_dragon(victim) && !matches!(piece(), Kind::King | Kind::Queen),
        None => false,
    }
}

#[inline]
fn flankers(board: &Board, target: Square) -> BitBoard {
    get_king_moves(target) & board.own
}

impl DragonChess {
    /// The lowest roll that hits, for a move that [needs one](needs_roll).
    #[inline]
    pub(super) fn roll_needed(&self, state: &State, from: Square, target: Square) -> u8 {
        let (board, options) = (&state.board, &self.options);
        if board.kind_at(target) == Kind::Queen {
            return ABDUCTION_ROLL;
        }
        let roll = match board.kind_at(from) {
            Kind::Pawn if options.any_pawn_is_giles || is_last_pawn(board.ours(Kind::Pawn)) => {
                options.giles_roll
            }
            Kind::Bishop if state.aggressive_squares(board.side).has(from) => options.aggressive_roll,
            Kind::Bishop => options.intimidated_roll,
            _ => options.attack_roll,
        };
        roll + self.defence_bonus(board, target)
    }

    #[inline]
    pub(super) fn defence_bonus(&self, board: &Board, target: Square) -> u8 {
        let sheltered = board.kind_at(target) == Kind::Tower && flankers(board, target).len() < SIEGE;
        if sheltered { self.options.rook_bonus } else { 0 }
    }

    /// Whether a piece other than a dragon may attack a dragon that it reaches, the king's safety aside.
    #[inline]
    pub(super) fn may_attack(&self, state: &State, from: Square, target: Square) -> bool {
        let board = &state.board;
        let intimidated = || !state.aggressive_squares(board.side).has(from);
        match board.kind_at(from) {
            Kind::King | Kind::Queen => true,
            Kind::Bishop if intimidated() && flankers(board, target).is_subset(from.bitboard()) => false,
            _ => self.roll_needed(state, from, target) <= HIGHEST_ROLL,
        }
    }
}
