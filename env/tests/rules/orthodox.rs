//! Dice chess with no dice and the orthodox array is chess, for which others' answers exist.

use std::ops::RangeBounds;

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, GameStatus};
use evenboard_env::{Game, GameRng, Outcome};

use crate::game;

const CHESS: &str = "dice-chess:setup=standard,dice=false";
const QUICK_NODES: u64 = 5_000_000;

/// Checks the counts of the standard test positions that lie in `sizes`, and gives their number.
fn check_perft(sizes: impl RangeBounds<u64>) -> usize {
    let (game, mut checked) = (game(CHESS), 0);
    for line in include_str!("../data/perft.csv").lines().skip(1) {
        let [name, position, counts] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let state = game.parse_position(position).unwrap();
        let counts = counts.split(' ').map(|count| count.parse::<u64>().unwrap());
        for (depth, nodes) in (1..).zip(counts).filter(|(_, nodes)| sizes.contains(nodes)) {
            assert_eq!(game.perft(&state, depth), nodes, "{name}, depth {depth}");
            checked += 1;
        }
    }
    checked
}

#[test]
fn shallow_perft_of_the_standard_positions() {
    assert_eq!(check_perft(..QUICK_NODES), 30);
}

#[test]
#[ignore = "1.5 billion leaves"]
fn deep_perft_of_the_standard_positions() {
    assert_eq!(check_perft(QUICK_NODES..), 9);
}

#[test]
fn random_games_agree_with_cozy_chess_move_for_move() {
    let (game, mut rng, mut mates) = (game(CHESS), GameRng::new(1), 0);
    for _ in 0..200 {
        let (mut state, mut board) = (game.start(), Board::default());
        loop {
            assert_eq!(game.position(&state), format!("{board} -"));
            let outcome = game.turn(&state).outcome();
            let status = match outcome {
                None => GameStatus::Ongoing,
                Some(Outcome::Draw) => GameStatus::Drawn,
                Some(_) => GameStatus::Won,
            };
            assert_eq!(status, board.status(), "{board}");
            if outcome.is_some() {
                mates += usize::from(outcome == Some(Outcome::win(!game.mover(&state))));
                break;
            }

            let mut theirs = Vec::new();
            board.generate_moves(|moves| {
                theirs.extend(moves.into_iter().map(|played| display_uci_move(&board, played).to_string()));
                false
            });
            let mut ours: Vec<_> =
                game.actions(&state).iter().map(|&action| game.action_text(&state, action)).collect();
            theirs.sort();
            ours.sort();
            assert_eq!(ours, theirs, "{board}");

            let action = game.random_action(&state, &mut rng, &mut Vec::new());
            board.play(parse_uci_move(&board, &game.action_text(&state, action)).unwrap());
            game.apply(&mut state, action);
        }
    }
    assert!(mates > 0, "some games end in mate");
}
