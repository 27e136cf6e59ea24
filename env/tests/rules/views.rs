use std::collections::HashSet;

use evenboard_env::testing::random_states;
use evenboard_env::view::{Square, View};
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Player, Turn};

use crate::{game, random_game};

/// The board field of a position, as the view has it.
fn board_text(view: &View) -> String {
    let letter = |file, rank| view.piece_at(Square { file, rank }).map_or('.', |placed| placed.piece.letter);
    let ranks: Vec<String> =
        (0..view.height).rev().map(|rank| (0..view.width).map(|file| letter(file, rank)).collect()).collect();
    (1..=19).rev().fold(ranks.join("/"), |text, gap| text.replace(&".".repeat(gap), &gap.to_string()))
}

fn check_view(game: &AnyGame, state: &AnyState) {
    let (view, position) = (game.view(state), game.position(state));
    let hands: String =
        view.hands.iter().map(|(piece, n)| piece.letter.to_string().repeat(*n as usize)).collect();
    let hands = if hands.is_empty() { hands } else { format!("[{hands}]") };
    assert!(position.starts_with(&format!("{}{hands} ", board_text(&view))), "{position}\n{view}");
    assert!(game.turn(state).outcome().is_none() || !view.detail.is_empty(), "{position}");

    let mut seen = HashSet::new();
    for action in game.actions(state) {
        let (shown, text) = (game.action_view(state, action), game.action_text(state, action));
        let squares: String = shown.squares().map(|square| square.to_string()).collect();
        assert!(text.contains(&squares), "{text} in {position}");
        let owner = shown.from.map(|from| view.piece_at(from).unwrap().piece.side);
        assert!(owner.is_none_or(|side| side == game.mover(state)), "{text} in {position}");
        assert!(seen.insert((squares, shown.label)), "{text} has a twin in {position}");

        let next = game.after(state, action);
        let hit = (game.turn(&next) == Turn::Chance).then(|| game.parse_action(&next, "hit").ok()).flatten();
        assert_eq!(shown.odds, hit.map(|hit| (game.chance_weight(&next, hit), 6)), "{text} in {position}");
    }
}

#[test]
fn views_agree_with_the_notation_and_the_dice() {
    for spec in AnyGame::specs() {
        for seed in 0..12 {
            let mut rng = GameRng::new(seed);
            let game = random_game(spec, &mut rng);
            random_states(&game, &mut rng).iter().rev().step_by(3).for_each(|state| check_view(&game, state));
        }
    }
}

#[test]
fn a_drawing_shows_the_board_from_either_side() {
    let game = game("first-to-8:width=3,height=5,rows=1,komi=0.5");
    let view = game.view(&game.parse_position("2P/3/1p1/P2/3 w -").unwrap());
    let drawing = "   +---------+\n 1 | *  *  * |\n 2 | .  .  P |\n 3 | . [p] . |\n 4 | .  .  . |\n 5 | P  *  * |\n   \
                   +---------+\n     c  b  a\nWhite: arrived 1/3\nBlack: arrived 0/3; komi +0.5\n(arrived: c5)\n\
                   (must jump: a2)\nWhite to move. A jump must be taken.";
    assert_eq!(view.draw(Player::Black, &[Square { file: 1, rank: 2 }]), drawing);
    assert!(view.to_string().contains("5 | *  *  P |\n 4"));
}

#[test]
fn views_say_what_is_going_on() {
    for (variant, position, words) in [
        ("first-to-8:width=2,height=3,rows=1", "PP/p1/2 b -", "White wins. White brought 2 men"),
        ("first-to-8:width=2,height=3,rows=1,komi=1", "P1/p1/2 w -", "Draw. White cannot move, so"),
        ("dice-chess", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 5", "There is no queen to move, so any piece may."),
        ("dice-chess:setup=standard", "4k3/8/8/8/8/4p3/4P3/4K3 w - - 0 1 1", "No pawn can move: pass."),
        ("dice-chess", "R3k3/8/4K3/8/8/8/8/8 b", "(in check: e8)\nWhite wins. Checkmate: Black"),
        ("dice-chess:mode=throne", "8/8/8/8/8/8/K7/4q3 w", "Black reached the throne."),
        ("dice-chess:mode=home-row", "R7/7k/8/8/8/8/K7/8 b - - 100 90", "counted: White 1, Black 0."),
        ("dragon-chess", "4k3/8/8/8/8/8/P7/2B1KB2 w - - 0 1 dl 2+0", "checks 2/5; aggressive on dark"),
        ("dragon-chess", "2b1k3/8/8/8/8/8/P7/2B1KB2 w - - 0 1 dl", "(aggressive: c1 c8)\n(intimidated: f1)"),
    ] {
        let game = game(variant);
        let drawing = game.view(&game.parse_position(position).unwrap()).to_string();
        assert!(drawing.contains(words), "{variant} at {position}:\n{drawing}");
    }
}

#[test]
fn opposite_cells_follow_the_rules() {
    for (variant, opposite) in [("chess", "b8"), ("hex:size=5", "a2"), ("connect-four", "b1")] {
        let game = game(variant);
        let drawing = game.view(&game.start()).drawing;
        assert_eq!(
            drawing.cell(Square { file: 1, rank: 0 }).unwrap().opposite.to_string(),
            opposite,
            "{variant}"
        );
    }
}
