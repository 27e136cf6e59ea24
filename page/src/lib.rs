//! The page for playing in a browser: its files, and a back end that answers its requests with no I/O.
//!
//! It serves Evenboard's own front ends, and may change in any release.
//!
//! ```
//! use evenboard_env::AnyGame;
//! use evenboard_page::Backend;
//!
//! let backend = Backend::new(AnyGame::catalogue(), None, Vec::new(), 1).unwrap();
//! let answer = backend.call("act", br#"{"variant": "first-to-8", "action": "a3a4"}"#, &Default::default());
//! assert_eq!(answer.unwrap()["frame"]["turn"], "black");
//! ```

#![doc(hidden)]

#[cfg(not(target_family = "wasm"))]
mod assets;
mod backend;
#[cfg(not(target_family = "wasm"))]
mod bundle;
mod credit;
mod dice;
mod exported;
mod frame;
mod guest_names;
mod insight;
mod link;
mod listing;
mod prose;
mod refusal;
mod roster;

pub use backend::{Backend, MAX_RECORD_FILE_BYTES, picture, read};
pub use frame::drawn;
pub use listing::game_json;
pub use prose::rules_html;
pub use refusal::{Answer, Refusal};
#[cfg(not(target_family = "wasm"))]
pub use {
    assets::{file, media_type},
    bundle::Bundle,
};
