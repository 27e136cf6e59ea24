use evenboard_env::testing::{check_game, random_states};
use evenboard_env::{AnyGame, Game, GameRng, Variant, VecEnv};

use crate::{game, random_game};

#[test]
fn every_game_passes_under_its_default_rules() {
    for spec in AnyGame::specs() {
        check_game(&AnyGame::new(Variant::new(spec)).unwrap(), 1, 10);
    }
}

#[test]
fn every_game_passes_under_random_options() {
    for spec in AnyGame::specs() {
        for seed in 0..40 {
            let game = random_game(spec, &mut GameRng::new(seed));
            assert_eq!(game.encoding(), crate::game(spec.name).encoding(), "one shape for all variants");
            check_game(&game, seed, 2);
        }
    }
}

#[test]
fn every_game_passes_from_a_start_of_its_own() {
    for spec in AnyGame::specs() {
        let mut rng = GameRng::new(2);
        let usual = random_game(spec, &mut rng);
        let states = random_states(&usual, &mut rng);
        let start = states[states.len() / 2];
        let game = AnyGame::new(usual.variant().with("start", &usual.position(&start)).unwrap()).unwrap();
        assert_eq!(game.start(), start);
        check_game(&game, 2, 2);
    }
}

/// On a tiny board observations recur all the time, and komi makes the mover's colour matter.
#[test]
fn recurring_observations_agree() {
    check_game(&game("first-to-8:width=3,height=4,rows=1,komi=0.5,capture=optional,blocked=pass"), 3, 1500);
}

#[test]
fn one_illegal_action_leaves_the_whole_batch_as_it_was() {
    let game = game("first-to-8");
    let mut batch = VecEnv::new(game.clone(), 2, 0).unwrap();
    let legal = batch.envs()[0].legal_indices()[0];
    assert!(batch.step(&[legal, usize::MAX]).unwrap_err().to_string().starts_with("environment 1: "));
    assert!(batch.step(&[legal]).is_err());
    assert!(batch.envs().iter().all(|env| *env.state() == game.start()));
    assert!(VecEnv::new(game, 0, 0).is_err());
}
