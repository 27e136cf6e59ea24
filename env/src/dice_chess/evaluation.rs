//! The plain evaluation, in pawns.

use cozy_chess::BitBoard;

use super::options::Goal;
use super::{Board, DiceChess, Phase, State, THRONE};
use crate::chess::{Kind, rank};

/// Both kings stay on the board wherever the king is not an ordinary piece, so its value cancels there.
const VALUES: [i32; 6] = [1, 3, 3, 5, 9, 3];
/// On top of the piece's own value, which it keeps, so that even freezing a queen is a clear gain.
const FROZEN_PIECE: f32 = 6.0;
const RANK_TOWARD_HOME_ROW: f32 = 0.1;
const KIND_THREATENING_THRONE: f32 = 2.0;
const RANK_TOWARD_THRONE: f32 = 0.05;

/// The sum of the ranks that the mover's pieces have gone up.
#[inline]
fn advance(board: &Board) -> f32 {
    let on = |ranks: [u32; 4]| ranks.into_iter().fold(BitBoard::EMPTY, |all, number| all | rank(number));
    let count = |ranks| (board.own & on(ranks)).len();
    (count([2, 4, 6, 8]) + 2 * count([3, 4, 7, 8]) + 4 * count([5, 6, 7, 8])) as f32
}

impl DiceChess {
    #[inline]
    pub(super) fn evaluate(&self, state: &State) -> f32 {
        let board = &state.board;
        // With the hands counted, both sides have a full set throughout placement.
        let material = if state.phase == Phase::Placing { 0 } else { board.material_lead(&VALUES) };
        board.side.sign() * (material as f32 + self.progress(board) - self.progress(&board.flipped()))
    }

    #[inline]
    fn progress(&self, board: &Board) -> f32 {
        match self.options.goal {
            Goal::Checkmate | Goal::CaptureKing => 0.0,
            Goal::Throne => {
                let pawn = board.pawn_reach(board.ours(Kind::Pawn)).has(THRONE);
                let pieces = (board.attackers(THRONE, board.occupied()) & board.own) - board.all(Kind::Pawn);
                let kinds = board.kinds_among(pieces).count_ones() + u32::from(pawn);
                KIND_THREATENING_THRONE * kinds as f32 + RANK_TOWARD_THRONE * advance(board)
            }
            Goal::HomeRow => {
                let frozen = (self.frozen(board) & board.own).len();
                FROZEN_PIECE * frozen as f32 + RANK_TOWARD_HOME_ROW * advance(board)
            }
        }
    }
}
