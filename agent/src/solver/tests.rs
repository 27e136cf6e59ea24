use std::collections::HashMap;

use evenboard_env::{AnyState, GameRng};

use super::*;

/// The definition: no pruning, no ordering and no shortcuts.
fn expectimax(game: &AnyGame, state: &AnyState, memo: &mut HashMap<AnyState, f64>) -> f64 {
    if let Some(&value) = memo.get(state) {
        return value;
    }
    let actions = game.actions(state);
    let values = actions.iter().map(|&action| expectimax(game, &game.after(state, action), memo));
    let value = match game.turn(state) {
        Turn::Over(outcome) => outcome.score(Player::White),
        Turn::Player(Player::White) => values.fold(0.0, f64::max),
        Turn::Player(Player::Black) => values.fold(1.0, f64::min),
        Turn::Chance => {
            let weights = actions.iter().map(|&outcome| f64::from(game.chance_weight(state, outcome)));
            values.zip(weights.clone()).map(|(value, weight)| value * weight).sum::<f64>()
                / weights.sum::<f64>()
        }
    };
    memo.insert(*state, value);
    value
}

#[test]
fn values_and_best_actions_follow_the_definition() {
    let variants = [
        "first-to-8:width=3,height=4,rows=1,blocked=pass",
        "first-to-8:width=3,height=4,rows=1,capture=optional,komi=1",
        "dice-chess:mode=throne,quiet_limit=4,start=8/8/2K5/8/6n1/2k5/8/8 w",
        "dragon-chess:checks_needed=0,flight=empty-squares,quiet_limit=1,start=7k/8/8/3d4/2P5/8/8/K7 w - - 0 1 ll",
    ];
    let (mut rng, mut gambles) = (GameRng::new(1), 0);
    for variant in variants {
        let game = AnyGame::parse(variant).unwrap();
        let (mut solver, mut memo) = (Solver::new(&game, 64), HashMap::new());
        for _ in 0..20 {
            let mut state = game.start();
            while game.turn(&state).outcome().is_none() {
                let (solution, value) = (solver.solve(&state).unwrap(), expectimax(&game, &state, &mut memo));
                let mut best =
                    if game.turn(&state) == Turn::Chance { Vec::new() } else { game.actions(&state) };
                best.retain(|&action| (memo[&game.after(&state, action)] - value).abs() < TIE);
                assert!((solution.value - value).abs() <= TIE, "{}", game.position(&state));
                assert_eq!((solution.best, solution.undecided), (best, vec![]), "{}", game.position(&state));
                gambles += usize::from(solution.result.is_none());
                state = game.after(&state, game.random_action(&state, &mut rng, &mut Vec::new()));
            }
        }
    }
    assert!(gambles > 20);
}

#[test]
fn a_short_mate_is_proven_in_a_game_that_is_far_too_large() {
    let game = AnyGame::parse("dice-chess:setup=standard,dice=false").unwrap();
    let mut solver = Solver::new(&game, 1);
    let state = game.parse_position("rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2").unwrap();
    let solution = solver.solve(&state).unwrap();
    assert_eq!(solution.result, Some(Outcome::Black));
    assert_eq!(solution.best, [game.parse_action(&state, "d8h4").unwrap()]);
    assert!(!solution.undecided.is_empty());
    assert!(matches!(solver.solve(&game.start()), Err(AgentError::TooLarge(_))));
}
