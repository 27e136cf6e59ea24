use std::collections::HashMap;

use evenboard_env::{AnyGame, AnyState, Game, GameRng, Turn};

use crate::game;
use crate::probes::assert_refused;

#[test]
fn worked_cases() {
    assert_eq!(crate::cases::check_cases("first-to-8"), 156);
}

#[test]
fn perft_from_the_start() {
    let game = game("first-to-8");
    let counts: Vec<_> = (0..=6).map(|depth| game.perft(&game.start(), depth)).collect();
    assert_eq!(counts, [1, 22, 484, 10242, 184906, 3281596, 52513014]);
}

/// Each solved board with its number of positions, and how often random play gives White, a draw and Black.
fn solved_boards() -> impl Iterator<Item = (AnyGame, usize, [f64; 3])> {
    include_str!("../data/solved.csv").lines().skip(1).map(|line| {
        let (variant, figures) = line[1..].split_once("\",").unwrap();
        let figures: Vec<_> = figures.split(',').collect();
        (game(variant), figures[1].parse().unwrap(), [2, 3, 4].map(|column| figures[column].parse().unwrap()))
    })
}

fn exact_odds(game: &AnyGame, state: AnyState, known: &mut HashMap<AnyState, [f64; 3]>) -> [f64; 3] {
    if let Some(&odds) = known.get(&state) {
        return odds;
    }
    let mut odds = [0.0; 3];
    if let Turn::Over(outcome) = game.turn(&state) {
        odds[outcome as usize] = 1.0;
    }
    let actions = game.actions(&state);
    for &action in &actions {
        let after = exact_odds(game, game.after(&state, action), known);
        (0..3).for_each(|result| odds[result] += after[result] / actions.len() as f64);
    }
    known.insert(state, odds);
    odds
}

#[test]
fn the_game_tree_gives_the_exact_odds_of_random_play() {
    for (game, positions, expected) in solved_boards().filter(|&(_, positions, _)| positions < 1_000_000) {
        let mut known = HashMap::new();
        let odds = exact_odds(&game, game.start(), &mut known);
        assert_eq!(known.len(), positions, "{}", game.variant());
        assert!((0..3).all(|i| (odds[i] - expected[i]).abs() < 1e-6), "{}: {odds:?}", game.variant());
    }
}

#[test]
fn playouts_match_the_exact_odds_of_random_play() {
    const GAMES: f64 = 200_000.0;
    for (game, _, expected) in solved_boards() {
        let (mut rng, mut counts) = (GameRng::new(1), [0.0; 3]);
        for _ in 0..GAMES as usize {
            counts[game.playout(&mut game.start(), &mut rng, &mut Vec::new()).0 as usize] += 1.0;
        }
        for (count, p) in counts.into_iter().zip(expected) {
            let four_sigma = 4.0 * (p * (1.0 - p) / GAMES).sqrt();
            assert!((count / GAMES - p).abs() <= four_sigma, "{}: {counts:?}", game.variant());
        }
    }
}

#[test]
fn impossible_positions_name_their_field() {
    for (position, field) in [
        ("", "BOARD"),
        ("ppp/3/PPP w -", "BOARD"),
        ("pppp/3/3/PPP w -", "BOARD"),
        ("pkp/3/3/PPP w -", "BOARD"),
        ("PPP/3/3/ppp w -", "BOARD"),
        ("ppp/3/3/PPP x -", "SIDE"),
        ("ppp/3/3/PPP w a1", "JUMPER"),
        ("ppp/3/3/PPP b h8", "JUMPER"),
        ("ppp/3/3/PPP w - 0", "JUMPER"),
    ] {
        assert_refused("first-to-8:width=3,height=4,rows=1", position, field);
    }
}
