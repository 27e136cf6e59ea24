//! The workshop, in which an inventor writes, plays, studies and fixes a game: its page, and a back end that keeps
//! ordinary files in one folder.
//!
//! ```text
//! race.toml                  the rules, as they are now
//! race.workshop/
//!     last-seen.toml         a copy, in case another editor saves over them
//!     version-1.toml         earlier texts
//!     race@1f0c…/            all that was worked out for one set of rules
//!         rules.toml
//!         bot/ study/ fix/   the folders of `train`, `study` and `fix`
//!         page.html          from `export`
//! ```
//!
//! Long work is the `evenboard` command in a child process. This crate serves Evenboard's own front ends, and may
//! change in any release.

#![doc(hidden)]

mod assets;
mod draft;
mod edits;
mod folder;
mod gallery;
mod game_file;
mod jobs;
mod requests;
mod toml_keys;
mod work;

pub use assets::file;
pub use requests::{MAX_REQUEST_BYTES, Workshop};
pub use work::Settings;
