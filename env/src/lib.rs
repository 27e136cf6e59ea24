//! Rules, notation and reinforcement-learning environments for Evenboard's games.
//!
//! A [`Game`] holds the rules and never changes; its state is a small value. [`AnyGame`] turns the text of a
//! variant into one of the built-in games, and [`Env`] and [`VecEnv`] put a gym-style loop on top.
//!
//! ```
//! use evenboard_env::{AnyGame, Game, Player, Turn};
//!
//! let game = AnyGame::parse("first-to-8:width=4,rows=1")?;
//! let mut state = game.start();
//! let action = game.parse_action(&state, "a1b2")?;
//! game.apply(&mut state, action);
//! assert_eq!(game.turn(&state), Turn::Player(Player::Black));
//! assert_eq!(game.position(&state), "pppp/4/4/4/4/4/1P2/1PPP b -");
//! # Ok::<(), evenboard_env::EnvError>(())
//! ```

mod any_game;
mod catalogue;
mod chess;
mod dice_chess;
mod dragon_chess;
mod encoding;
mod error;
mod first_to_8;
mod game;
mod geometry;
mod gym;
mod native;
mod notation;
mod one_of;
mod pie;
mod rng;
mod rules_file;
pub mod testing;
mod variant;
pub mod view;

pub use any_game::{AnyGame, AnyState};
pub use catalogue::Catalogue;
pub use encoding::{
    ActionParts, ActionShape, Encoding, Feature, Observation, PATTERNS_PER_ACTION, PartLayout, PatternRule,
    Schema,
};
pub use error::EnvError;
pub use game::{Action, Encode, Game, Notation, Outcome, Player, Rules, Turn};
pub use gym::{Env, Step, VecEnv};
pub use pie::{Pie, PieState};
pub use rng::GameRng;
pub use variant::{GameSpec, OptionKind, OptionSpec, OptionValue, Variant};

/// What Evenboard's other crates need. It may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::encoding::list_bits;
    pub use crate::gym::{Entry, write_entries};
    pub use crate::rules_file::{
        Review, Warning, betza, check_text, described_rules, formula_table, key_table, library_names,
        library_specs, remember, review, rules_in_words, template,
    };
    pub use crate::variant::stored_rules;
}
