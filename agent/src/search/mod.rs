//! The searches that an [`Evaluator`](crate::Evaluator) guides.

mod agent;
mod alpha_beta;
mod endgame;
mod gumbel;
mod params;
mod ring;

pub use agent::{SearchAgent, SearchMethod};
pub(crate) use gumbel::argmax;
pub use gumbel::{MAX_SIMULATIONS, Search, SearchSettings};
