//! The statistics, apart from any game. docs/measuring.md gives the methods.

mod elo;
mod estimate;
mod ratings;
mod sample;
mod sprt;

pub(crate) use elo::elo_of_score;
pub use estimate::Estimate;
pub(crate) use estimate::contrast;
pub(crate) use ratings::{Pairing, rate};
pub(crate) use sample::Sample;
pub use sprt::{Sprt, SprtResult, SprtVerdict};
