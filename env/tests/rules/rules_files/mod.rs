//! Games from a rules file.

mod identity;
mod library;
mod mistakes;
mod parts;
mod random_files;
mod short_cuts;

use evenboard_env::plumbing::remember;
use evenboard_env::{AnyGame, EnvError, Variant};

/// The game of a file's text.
fn try_file(text: &str) -> Result<AnyGame, EnvError> {
    AnyGame::new(Variant::new(remember(text)?))
}

fn extending(parent: &str, changes: &str) -> AnyGame {
    try_file(&format!("name = \"test\"\nextends = \"{parent}\"\n{changes}"))
        .unwrap_or_else(|error| panic!("{error}"))
}
