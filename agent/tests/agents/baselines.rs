use std::collections::HashSet;

use evenboard_agent::Contestant;
use evenboard_env::testing::random_states;
use evenboard_env::{Action, AnyGame, AnyState, Game, GameRng, Player, Turn};

use crate::at;

fn choice(agent: &str, game: &AnyGame, state: &AnyState, seed: u64) -> Action {
    let mut agent = Contestant::parse(agent, game, |_| None).unwrap().spawn().unwrap();
    agent.act(game, state, &mut GameRng::new(seed)).unwrap()
}

/// Expectiminimax for White with no pruning, rolling every die that is due.
fn plain_value(game: &AnyGame, state: &AnyState, depth: u32) -> f32 {
    let actions = game.actions(state);
    let after =
        |depth: u32| actions.iter().map(move |&action| plain_value(game, &game.after(state, action), depth));
    let weights = || actions.iter().map(|&outcome| game.chance_weight(state, outcome) as f32);
    match game.turn(state) {
        Turn::Over(outcome) => outcome.reward(Player::White) * (1000 + depth) as f32,
        Turn::Chance => {
            after(depth).zip(weights()).map(|(value, weight)| value * weight).sum::<f32>()
                / weights().sum::<f32>()
        }
        Turn::Player(_) if depth == 0 => game.plain_evaluation(state),
        Turn::Player(Player::White) => after(depth - 1).fold(f32::MIN, f32::max),
        Turn::Player(Player::Black) => after(depth - 1).fold(f32::MAX, f32::min),
    }
}

#[test]
fn minimax_plays_what_a_search_without_pruning_would() {
    for (variant, depth) in
        [("first-to-8", 3), ("dice-chess:setup=standard,mode=throne", 2), ("dragon-chess", 2)]
    {
        let game = AnyGame::parse(variant).unwrap();
        let states = random_states(&game, &mut GameRng::new(4));
        for state in
            states.iter().filter(|state| matches!(game.turn(state), Turn::Player(_))).step_by(5).take(20)
        {
            for (agent, depth) in [("greedy".to_owned(), 1), (format!("minimax:depth={depth}"), depth)] {
                let reached =
                    plain_value(&game, &game.after(state, choice(&agent, &game, state, 1)), depth - 1);
                assert!(
                    (reached - plain_value(&game, state, depth)).abs() < 1e-3,
                    "{agent}: {}",
                    game.position(state)
                );
            }
        }
    }
}

#[test]
fn ties_fall_at_random() {
    let game = AnyGame::parse("first-to-8").unwrap();
    for agent in ["random", "greedy"] {
        let chosen: HashSet<_> = (0..300).map(|seed| choice(agent, &game, &game.start(), seed)).collect();
        assert_eq!(chosen.len(), 22, "{agent}");
    }
}

#[test]
fn mcts_finds_the_win_for_either_side() {
    for (position, win) in
        [("8/8/8/8/4R3/8/n7/8 w - - 0 1 2", "e4e8"), ("8/N7/8/4r3/8/8/8/8 b - - 0 1 2", "e5e1")]
    {
        let (game, state) = at("dice-chess:mode=throne", position);
        assert_eq!(game.action_text(&state, choice("mcts:sims=2000", &game, &state, 1)), win);
    }
}

#[test]
fn agents_are_named_in_canonical_form() {
    let game = AnyGame::parse("first-to-8").unwrap();
    for (written, canonical) in [
        (" MCTS : Sims = 1_000 ", "mcts:sims=1000"),
        ("minimax", "minimax:depth=2"),
        ("mcts:ms=5", "mcts:ms=5"),
        ("untrained:ms=5,sims=9", "untrained:sims=9,ms=5"),
    ] {
        assert_eq!(Contestant::parse(written, &game, |_| None).unwrap().name(), canonical);
    }
    for wrong in [
        "",
        "random:sims=1",
        "mcts:sims",
        "mcts:sims=-1",
        "mcts:sims=1,sims=2",
        "untrained:sims=200001",
        "bot",
    ] {
        assert!(Contestant::parse(wrong, &game, |_| None).unwrap_err().is_bad_input(), "{wrong}");
    }
}
