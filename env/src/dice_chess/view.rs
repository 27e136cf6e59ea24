//! Dice chess as a person sees it.

use cozy_chess::BitBoard;

use super::movegen::in_hand;
use super::options::Goal;
use super::{Board, DiceChess, Ending, Phase, State, THRONE, face_of};
use crate::chess::{Kind, Manner, Move, rank};
use crate::view::{ActionView, Die, View, title};
use crate::{Action, Game, Outcome, Player};

pub(super) fn of_state(game: &DiceChess, state: &State) -> View {
    let mut view = View::new(game, state, 8, 8);
    for side in Player::BOTH {
        show_side(game, &state.board.seen_by(side), state.phase, &mut view);
    }
    state.board.show_quiet_count(&mut view, game.options.quiet_limit);
    view.aim = match game.options.goal {
        Goal::Checkmate => "Checkmate the enemy king.",
        Goal::CaptureKing => "Capture the enemy king.",
        Goal::Throne => "Land any piece on the enemy's throne.",
        Goal::HomeRow if game.options.target < 8 => {
            "Bring enough pieces to the enemy's home row, where they freeze, or have more there when play ends."
        }
        Goal::HomeRow => "Fill the enemy's home row, where pieces freeze, or have more there when play ends.",
    }
    .to_owned();
    view.detail = match state.phase {
        Phase::Placing => "Place a piece from the hand on one of the two home ranks.".to_owned(),
        Phase::Rolled(kind) => {
            view.die = Some(Die::new(face_of(kind) as u8, state.board.piece(kind)));
            roll_text(game, state, kind)
        }
        Phase::Unrolled if game.options.dice => {
            "In check, so there is no roll: any piece may move.".to_owned()
        }
        Phase::Rolling | Phase::Unrolled => String::new(),
        Phase::Over(outcome, ending) => ending_text(game, &state.board, outcome, ending),
    };
    view
}

pub(super) fn of_action(game: &DiceChess, state: &State, action: Action) -> ActionView {
    let (board, action) = (&state.board, Move::of(action));
    let piece = || board.piece(action.named_kind());
    match action.manner() {
        Manner::Pass => ActionView::new("Pass"),
        Manner::Roll => ActionView {
            piece: Some(piece()),
            ..ActionView::new(format!("Rolled {} ({})", face_of(action.named_kind()), piece().kind))
        },
        Manner::Drop => ActionView {
            to: Some(board.shown(action.to())),
            piece: Some(piece()),
            ..ActionView::new(format!("Place a {}", piece().kind))
        },
        _ if game.freezes(action) => {
            ActionView { detail: "The piece freezes there.".to_owned(), ..board.move_view(action) }
        }
        _ => board.move_view(action),
    }
}

/// Shows what belongs to the side that `board` is seen by.
pub(super) fn goal_name(goal: Goal) -> &'static str {
    match goal {
        Goal::Checkmate => "checkmate",
        Goal::CaptureKing => "king-captured",
        Goal::Throne => "throne",
        Goal::HomeRow => "home-row",
    }
}

fn show_side(game: &DiceChess, board: &Board, phase: Phase, view: &mut View) {
    let (goal, frozen) = (game.options.goal, game.frozen(board) & board.own);
    let in_check = goal == Goal::Checkmate && phase != Phase::Placing && board.in_check();
    board.show_own(view, |square, kind| {
        [("frozen", frozen.has(square)), ("in check", in_check && kind == Kind::King)]
    });
    let goals = match goal {
        Goal::Throne => THRONE.bitboard(),
        Goal::HomeRow => rank(8),
        Goal::Checkmate | Goal::CaptureKing => BitBoard::EMPTY,
    };
    view.goals.extend(goals.into_iter().map(|square| (board.shown(square), board.side)));
    if goal == Goal::HomeRow {
        view.note(Some(board.side), "frozen", format!("{}/{}", frozen.len(), game.options.target));
        if board.side == Player::Black && game.options.komi_halves != 0 {
            view.note(Some(board.side), "komi", format!("{:+}", f64::from(game.options.komi_halves) / 2.0));
        }
    }
    if phase == Phase::Placing {
        let hand = Kind::ORTHODOX.into_iter().rev().map(|kind| (board.piece(kind), in_hand(board, kind)));
        view.hands.extend(hand.filter(|&(_, count)| count > 0));
    }
}

fn roll_text(game: &DiceChess, state: &State, kind: Kind) -> String {
    let (first, name) = (Move::of(game.actions(state)[0]), Board::kind_name(kind));
    let has_one = !game.counted(&state.board).is_disjoint(state.board.all(kind));
    let cause = if has_one { format!("No {name} can move") } else { format!("There is no {name} to move") };
    match first.manner() {
        Manner::Pass => format!("{cause}: pass."),
        _ if state.board.kind_at(first.from()) != kind => format!("{cause}, so any piece may."),
        _ => format!("The die calls for a {name}."),
    }
}

fn ending_text(game: &DiceChess, board: &Board, outcome: Outcome, ending: Ending) -> String {
    let winner = title(if outcome == Outcome::White { Player::White } else { Player::Black });
    let count = if game.options.goal == Goal::HomeRow {
        let [white, black] =
            Player::BOTH.map(|side| board.seen_by(side)).map(|seen| (game.frozen(&seen) & seen.own).len());
        format!(", so the frozen pieces are counted: White {white}, Black {black}")
    } else {
        String::new()
    };
    match (ending, game.options.goal) {
        (Ending::Stalemate, _) => board.stalemate_text(),
        (Ending::Blocked, _) => format!("Neither side can move{count}."),
        (Ending::QuietLimit, _) => format!("{}{count}.", board.quiet_text()),
        (Ending::Goal, Goal::Checkmate) => board.checkmate_text(),
        (Ending::Goal, Goal::CaptureKing) => board.king_taken_text(),
        (Ending::Goal, Goal::Throne) => format!("{winner} reached the throne."),
        (Ending::Goal, Goal::HomeRow) if game.options.target < 8 => {
            format!("{winner} reached the target on the opponent's home row.")
        }
        (Ending::Goal, Goal::HomeRow) => format!("{winner} filled the opponent's home row."),
    }
}
