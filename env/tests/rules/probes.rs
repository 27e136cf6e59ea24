//! Questions that the tests of each game ask about single positions.

use evenboard_env::{AnyGame, AnyState, EnvError, Game};

use crate::game;

/// The state after `actions`, which are separated by spaces.
pub fn play(variant: &str, position: &str, actions: &str) -> (AnyGame, AnyState) {
    let game = game(variant);
    let mut state = game.parse_position(position).unwrap();
    for text in actions.split_whitespace() {
        let action = game.parse_action(&state, text).unwrap();
        game.apply(&mut state, action);
    }
    (game, state)
}

pub fn perft_from_the_start(variant: &str, depth: usize) -> u64 {
    let game = game(variant);
    game.perft(&game.start(), depth)
}

pub fn assert_refused(variant: &str, position: &str, field: &str) {
    let error = game(variant).parse_position(position).expect_err(position);
    assert!(
        matches!(error, EnvError::Position { field: named, .. } if named == field),
        "{position}: {error}"
    );
}

/// The names of the special rules that the last of `actions` uses.
pub fn rules_used(variant: &str, position: &str, actions: &str) -> String {
    let (earlier, last) = actions.rsplit_once(' ').unwrap_or(("", actions));
    let (game, state) = play(variant, position, earlier);
    let used = game.rules_used(&state, game.parse_action(&state, last).unwrap());
    let names = (0..).zip(game.special_rules()).filter(|(bit, _)| used >> bit & 1 == 1);
    names.map(|(_, &name)| name).collect::<Vec<_>>().join(" ")
}

pub fn ending(variant: &str, position: &str, actions: &str) -> String {
    let (game, state) = play(variant, position, actions);
    format!("{} by {}", game.turn(&state).outcome().expect(position), game.ending(&state))
}

pub fn is_found_to_win(variant: &str, position: &str, action: &str) -> bool {
    let (game, state) = play(variant, position, "");
    game.winning_action(&state, &[game.parse_action(&state, action).unwrap()]).is_some()
}

pub fn evaluation(variant: &str, position: &str, actions: &str) -> f32 {
    let (game, state) = play(variant, position, actions);
    game.plain_evaluation(&state)
}

/// The entries that are 1 on a plane of the observation, named as squares.
pub fn plane(variant: &str, position: &str, plane: u16) -> String {
    let ((game, state), mut features) = (play(variant, position, ""), Vec::new());
    game.features(&state, &mut features);
    features.retain(|feature| feature / 64 == plane);
    features.sort_unstable();
    let names =
        features.iter().map(|&feature| cozy_chess::Square::index(usize::from(feature % 64)).to_string());
    names.collect::<Vec<_>>().join(" ")
}
