//! Self-play games, each from its own random streams.

mod diagnostics;
mod episode;
mod guided;
mod lead_in;
mod moment;
mod opponent;
mod player;
mod samples;
mod table;
mod targets;

pub(crate) use diagnostics::{Bin, Diagnostics};
pub use guided::{GuidedGame, GuidedRules, Lesson, Lessons};
pub(crate) use moment::{Moment, PlayedGame};
pub use player::SelfPlayer;
pub(crate) use samples::samples;
pub(crate) use table::{Inference, Table};
