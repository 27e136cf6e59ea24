use std::collections::HashMap;

use evenboard_env::testing::random_states;
use evenboard_env::{AnyState, GameRng};

use super::*;
use crate::{Contestant, Effort};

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
    memo.insert(state.clone(), value);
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
    let mut solver = Solver::new(&game, 1).with_max_steps(200_000);
    let state = game.parse_position("rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2").unwrap();
    let solution = solver.solve(&state).unwrap();
    assert_eq!(solution.result, Some(Outcome::Black));
    assert_eq!(solution.best, [game.parse_action(&state, "d8h4").unwrap()]);
    assert!(!solution.undecided.is_empty());
    assert!(matches!(solver.solve(&game.start()), Err(AgentError::TooLarge(_))));
}

/// The definition of the distance to `winner`'s win, in a game without dice.
fn distance(game: &AnyGame, state: &AnyState, winner: Player, memo: &mut HashMap<AnyState, u32>) -> u32 {
    if let Some(&known) = memo.get(state) {
        return known;
    }
    let actions = game.actions(state);
    let next = actions.iter().map(|&action| distance(game, &game.after(state, action), winner, memo));
    let found = match game.turn(state) {
        Turn::Over(outcome) if outcome == Outcome::win(winner) => 0,
        Turn::Over(_) => u32::MAX,
        turn if turn == Turn::Player(winner) => next.min().unwrap().saturating_add(1),
        _ => next.max().unwrap().saturating_add(1),
    };
    memo.insert(state.clone(), found);
    found
}

#[test]
fn perfect_wins_soonest_and_resists_longest() {
    let mut rng = GameRng::new(1);
    let mut choices = [0; 2];
    for variant in ["first-to-8:width=3,height=4,rows=1,blocked=pass", "connect-four:width=4,height=4"] {
        let game = AnyGame::parse(variant).unwrap();
        let mut agent = perfect(&game, "perfect", Effort::default()).spawn().unwrap();
        for winner in Player::BOTH {
            let mut memo = HashMap::new();
            for state in (0..20).flat_map(|_| random_states(&game, &mut rng)).collect::<Vec<_>>() {
                let before = distance(&game, &state, winner, &mut memo);
                if (1..u32::MAX).contains(&before) {
                    let action = agent.act(&game, &state, &mut rng).unwrap();
                    assert_eq!(memo[&game.after(&state, action)], before - 1, "{}", game.position(&state));
                    let is_worse = |&other: &Action| memo[&game.after(&state, other)] != before - 1;
                    let has_worse = game.actions(&state).iter().any(is_worse);
                    choices[usize::from(game.mover(&state) == winner)] += usize::from(has_worse);
                }
            }
        }
    }
    assert!(choices.iter().all(|&count| count > 20), "{choices:?}");
}

#[test]
fn perfect_plays_a_short_mate_without_solving_the_other_moves() {
    let game = AnyGame::parse("chess").unwrap();
    let state = game.parse_position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1").unwrap();
    let mut agent = perfect(&game, "perfect", Effort::default()).spawn().unwrap();
    let action = agent.act(&game, &state, &mut GameRng::new(1)).unwrap();
    assert_eq!(game.action_text(&state, action), "a1a6");
}

#[test]
fn a_stop_ends_every_long_search() {
    let game = AnyGame::parse("chess").unwrap();
    let stopped = |text| {
        let mut agent = Contestant::parse(text, &game, |_| None).unwrap().spawn().unwrap();
        agent.stop_on(Arc::new(AtomicBool::new(true)));
        agent.act(&game, &game.start(), &mut GameRng::new(1))
    };
    assert_eq!(stopped("perfect").unwrap_err().to_string(), "the solver was stopped");
    for text in ["perfect:ms=3600000", "minimax:depth=64", "mcts:ms=3600000", "untrained:ms=3600000"] {
        assert!(game.actions(&game.start()).contains(&stopped(text).unwrap()), "{text}");
    }
}
