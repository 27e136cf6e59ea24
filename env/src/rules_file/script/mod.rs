//! Playing a file that has formulas, on top of the engine of plain games.
//!
//! `compile` and `effects` turn formulas into closures, which work on a `position` through a `frame` and `directions`.
//! `machine` holds them. `steps` lists a turn's actions, `apply` plays one, and `turns` goes on to the next decision.
//! A file that gives no steps is played by `without_steps`.

mod apply;
mod compile;
mod directions;
mod effects;
mod encode;
mod frame;
mod game;
mod machine;
mod operand;
mod playout;
mod position;
mod space;
mod step_move;
mod steps;
#[cfg(test)]
mod tests;
mod text;
mod turns;
mod view;
mod without_steps;

pub use game::ScriptGame;
pub use machine::{Machine, PassedLimits};
pub use position::ScriptState;
pub use steps::MAX_LOOK_AHEAD;
