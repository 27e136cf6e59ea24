//! Checks and pins.

use cozy_chess::{BitBoard, Square, get_between_rays, get_bishop_rays, get_line_rays, get_rook_rays};

use super::{Board, Kind, each};

/// What the safety of the mover's king demands of the other pieces.
#[derive(Clone, Copy)]
pub(crate) struct Guard {
    /// `None` where a king may be left attacked.
    pub king: Option<Square>,
    /// The squares on which a piece ends every check: all of them when there is none.
    pub evasions: BitBoard,
    pub pinned: BitBoard,
}

impl Guard {
    pub const OFF: Self = Self { king: None, evasions: BitBoard::FULL, pinned: BitBoard::EMPTY };

    #[inline]
    pub fn in_check(&self) -> bool {
        self.evasions != BitBoard::FULL
    }

    /// Where a piece other than the king may go from `from`.
    #[inline]
    pub fn allows(&self, from: Square) -> BitBoard {
        match self.king {
            Some(king) if self.pinned.has(from) => self.evasions & get_line_rays(king, from),
            _ => self.evasions,
        }
    }

    /// Whether the king would be out of check with the piece on `square` gone.
    #[inline]
    pub fn can_spare(&self, square: Square) -> bool {
        !self.in_check() && !self.pinned.has(square) && self.king != Some(square)
    }
}

impl<const DRAGONS: bool> Board<DRAGONS> {
    #[inline]
    pub fn guard(&self) -> Guard {
        let Some(king) = self.ours(Kind::King).next_square() else { return Guard::OFF };
        let mut guard = Guard { king: Some(king), ..Guard::OFF };
        for checker in each(self.steppers_to(king) & self.enemy) {
            guard.evasions &= checker.bitboard();
        }
        for slider in each(self.sliders_in_line(king) & self.enemy) {
            let line = get_between_rays(king, slider);
            let blockers = line & self.occupied();
            if blockers.is_empty() {
                guard.evasions &= line | slider.bitboard();
            }
            guard.pinned |= if_alone(blockers) & self.own;
        }
        guard
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        self.guard().in_check()
    }

    /// The mover's pieces that give check by getting out of another's way.
    #[inline]
    pub fn discoverers(&self, enemy_king: Square) -> BitBoard {
        each(self.sliders_in_line(enemy_king) & self.own).fold(BitBoard::EMPTY, |all, slider| {
            all | if_alone(get_between_rays(enemy_king, slider) & self.occupied()) & self.own
        })
    }

    #[inline]
    fn sliders_in_line(&self, square: Square) -> BitBoard {
        get_rook_rays(square) & self.straight_sliders() | get_bishop_rays(square) & self.diagonal_sliders()
    }
}

#[inline]
fn if_alone(squares: BitBoard) -> BitBoard {
    if squares.0 & squares.0.wrapping_sub(1) == 0 { squares } else { BitBoard::EMPTY }
}
