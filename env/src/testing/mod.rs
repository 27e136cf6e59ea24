//! The random-play test that every game must pass, under any options. Its functions panic on a broken promise.

mod gym;
mod states;

use crate::{Game, GameRng, Turn};

/// Plays `games` seeded random games and checks all that [`Game`] and the gym-style layer promise.
pub fn check_game<G: Game>(game: &G, seed: u64, games: usize) {
    let mut checker = states::Checker::new(game);
    for number in 0..games as u64 {
        checker.check_playout(game.start(), &mut GameRng::stream(seed, number, "check"));
    }
    gym::check_automatic_reset(game, seed);
    gym::check_truncation(game, seed);
}

/// As [`check_game`], for one random game from any accepted position.
pub fn check_position<G: Game>(game: &G, state: &G::State, seed: u64) {
    states::Checker::new(game).check_playout(state.clone(), &mut GameRng::new(seed));
}

/// The states of one random game, from its start to its end.
pub fn random_states<G: Game>(game: &G, rng: &mut GameRng) -> Vec<G::State> {
    let mut scratch = Vec::new();
    let next = |state: &G::State| match game.turn(state) {
        Turn::Over(_) => None,
        _ => Some(game.after(state, game.random_action(state, rng, &mut scratch))),
    };
    std::iter::successors(Some(game.start()), next).collect()
}
