//! Games from a rules file.

mod boards;
mod cookbook;
mod designers;
mod dialects;
mod dragon_chess;
mod encoding_2;
mod formula_mistakes;
mod identity;
mod invariants;
mod library;
mod meetings;
mod mistakes;
mod parts;
mod random_files;
mod random_formulas;
mod tactics;
mod turn_ends;
mod worked_positions;
mod written;

use evenboard_env::plumbing::remember;
use evenboard_env::{AnyGame, EnvError, Game, Turn, Variant};

/// The game of a file's text.
fn try_file(text: &str) -> Result<AnyGame, EnvError> {
    AnyGame::new(Variant::new(&remember(text)?))
}

fn extending(parent: &str, changes: &str) -> AnyGame {
    try_file(&format!("name = \"test\"\nextends = \"{parent}\"\n{changes}"))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// The sorted actions, and the position, after some actions from a position.
fn after(game: &AnyGame, position: &str, actions: &str) -> (String, String) {
    let play = |state, text| game.after(&state, game.parse_action(&state, text).unwrap());
    let state = actions.split_whitespace().fold(game.parse_position(position).unwrap(), play);
    let mut texts: Vec<_> =
        game.actions(&state).into_iter().map(|action| game.action_text(&state, action)).collect();
    texts.sort();
    if let Turn::Over(outcome) = game.turn(&state) {
        texts.push(outcome.to_string());
    }
    (texts.join(" "), game.position(&state))
}
