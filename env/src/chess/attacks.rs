//! Which squares the pieces attack. Dragons are left to their own game.

use cozy_chess::{BitBoard, Square, get_king_moves, get_knight_moves};

use super::sliders::bishop_moves;
use super::squares::{beside, down};
use super::{Board, Kind, each, queen_moves, rook_moves, up};

#[inline]
fn union(squares: BitBoard, reach: impl Fn(Square) -> BitBoard) -> BitBoard {
    each(squares).fold(BitBoard::EMPTY, |all, square| all | reach(square))
}

/// The squares that one side attacks.
#[derive(Clone, Copy)]
pub(crate) struct Attacks {
    pub by_kind: [BitBoard; 8],
    /// By any piece but a dragon.
    pub all: BitBoard,
}

impl<const DRAGONS: bool> Board<DRAGONS> {
    #[inline]
    pub(super) fn knights(&self) -> BitBoard {
        if DRAGONS { BitBoard::EMPTY } else { self.all(Kind::Knight) }
    }

    #[inline]
    pub(super) fn straight_sliders(&self) -> BitBoard {
        self.all(Kind::Rook) | self.all(Kind::Queen)
    }

    #[inline]
    pub(super) fn diagonal_sliders(&self) -> BitBoard {
        self.all(Kind::Bishop) | self.all(Kind::Queen)
    }

    /// The bishops, rooks and queens of both sides that attack `square` when only `blockers` are in the way.
    #[inline]
    pub fn sliders_to(&self, square: Square, blockers: BitBoard) -> BitBoard {
        rook_moves(square, blockers) & self.straight_sliders()
            | bishop_moves(square, blockers) & self.diagonal_sliders()
    }

    /// The knights, kings and pawns of both sides that attack `square`.
    #[inline]
    pub(super) fn steppers_to(&self, square: Square) -> BitBoard {
        let flanks = beside(square.bitboard());
        get_knight_moves(square) & self.knights()
            | get_king_moves(square) & self.all(Kind::King)
            | (up(flanks) & self.enemy | down(flanks) & self.own) & self.all(Kind::Pawn)
    }

    /// The pieces of both sides that attack `square` when only `blockers` are in the way.
    #[inline]
    pub fn attackers(&self, square: Square, blockers: BitBoard) -> BitBoard {
        self.sliders_to(square, blockers) | self.steppers_to(square)
    }

    /// What these pieces of the mover attack.
    #[inline]
    pub fn attacks(&self, pieces: BitBoard) -> Attacks {
        let of = |kind| self.all(kind) & pieces;
        self.spread(up(beside(of(Kind::Pawn))), of)
    }

    /// What the opponent's `pieces` attack when only `blockers` are in the way.
    #[inline]
    pub fn enemy_attacks(&self, pieces: BitBoard, blockers: BitBoard) -> BitBoard {
        down(beside(self.all(Kind::Pawn) & pieces))
            | union(self.knights() & pieces, get_knight_moves)
            | union(self.all(Kind::King) & pieces, get_king_moves)
            | union(self.straight_sliders() & pieces, |square| rook_moves(square, blockers))
            | union(self.diagonal_sliders() & pieces, |square| bishop_moves(square, blockers))
    }

    /// For each kind, the squares from which such a piece of the mover could go to one of `goals`.
    #[inline]
    pub fn approaches(&self, goals: BitBoard) -> [BitBoard; 8] {
        self.spread(down(beside(goals & self.enemy) | (goals - self.occupied())), |_| goals).by_kind
    }

    /// Where each kind of piece gets to from its `origins`. Only pawns do not move the same way back.
    #[inline]
    fn spread(&self, pawns: BitBoard, origins: impl Fn(Kind) -> BitBoard) -> Attacks {
        let (occupied, none) = (self.occupied(), BitBoard::EMPTY);
        let knights = if DRAGONS { none } else { union(origins(Kind::Knight), get_knight_moves) };
        let bishops = union(origins(Kind::Bishop), |square| bishop_moves(square, occupied));
        let rooks = union(origins(Kind::Rook), |square| rook_moves(square, occupied));
        let queens = union(origins(Kind::Queen), |square| queen_moves(square, occupied));
        let kings = union(origins(Kind::King), get_king_moves);
        Attacks {
            by_kind: [pawns, knights, bishops, rooks, queens, kings, none, none],
            all: pawns | knights | bishops | rooks | queens | kings,
        }
    }
}
