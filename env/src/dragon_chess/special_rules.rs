//! Which of the game's own rules an action uses.

use super::combat::{is_dragon, needs_roll};
use super::{DragonChess, HIT, Phase, State};
use crate::chess::facts::flags;
use crate::chess::{Kind, Manner, Move};

pub(super) const NAMES: &[&str] = &[
    "castling",
    "en-passant",
    "promotion",
    "flight",
    "sweep",
    "seize",
    "tower-move",
    "carry",
    "abduction",
    "abduction-miss",
    "queen-won-over",
    "queen-released",
    "attack-hit",
    "attack-miss",
];

/// The way of moving counts for the player's action; what comes of it counts for the roll, if there is one.
pub(super) fn used(game: &DragonChess, state: &State, action: Move) -> u32 {
    let board = &state.board;
    let (played, chosen, hit) = match state.phase {
        Phase::Pending(pending) => (pending, false, action == HIT),
        Phase::Moving => (action, true, !needs_roll(board, action)),
        _ => return 0,
    };
    let (manner, victim, missed) = (played.manner(), board.enemy_at(played.to()), !chosen && !hit);
    let flies = manner == Manner::Plain && is_dragon(board.kind_at(played.from()));
    let (abducts, attacks) = (flies && victim == Some(Kind::Queen), victim.is_some_and(is_dragon));
    let arrives = hit && victim != Some(Kind::Carrier);
    flags([
        manner == Manner::Castle,
        manner == Manner::EnPassant,
        arrives && manner.promotion().is_some(),
        chosen && flies,
        manner == Manner::Sweep,
        flies && victim == Some(Kind::Rook) && game.options.seize_rooks,
        chosen && manner == Manner::WithRook,
        chosen && manner == Manner::WithQueen,
        abducts && hit,
        abducts && missed,
        arrives && manner == Manner::WithQueen && game.options.queen_home.has(played.to()),
        hit && !arrives,
        attacks && hit,
        attacks && missed,
    ]) as u32
}
