//! Games from a rules file, which docs/rules-files.md describes.
//!
//! 1. `text` merges a file with those that it extends into values by key.
//! 2. `read` checks those and makes a [`rules::Ruleset`] of them.
//! 3. `engine` compiles that into tables, and plays by them.
//! 4. `notation`, `encode`, `evaluation` and `words` derive the rest, and `board_game` puts it all together.
//!
//! A file with formulas also passes through `formula`, and `script` plays it on top of the engine. `registry` declares the game, so that its name stands for its rules.

pub mod betza;
mod board_game;
pub mod editing;
mod encode;
mod engine;
mod evaluation;
mod file_game;
mod formula;
mod names;
mod notation;
mod options;
mod read;
mod registry;
mod review;
mod rules;
mod script;
mod special_rules;
mod template;
mod text;
mod words;
mod written;

pub(crate) use file_game::{FileGame, FileState};
pub use formula::formula_table;
pub(crate) use registry::{build, build_stand_in, find, is_rules_file, library_variants, load};
pub use registry::{check_text, described_rules, library_specs, load_draft, remember, rules_in_words};
pub use review::{Review, Warning, review};
pub use template::template;
pub use text::{MAX_FILE_BYTES, key_table, library_names};
pub use written::as_rules_file;
