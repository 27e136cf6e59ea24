//! The gym-style layer: it owns the dice and speaks in tensors and action indices.

mod single;
mod vector;

pub use single::{Env, Step};
pub use vector::VecEnv;
