//! The branch whose weights are shared over the cells of the board.
//!
//! 1. Each cell sums an embedding for each of its [patterns](CellInputs::patterns), for each plane that is set on it,
//!    for each scalar that is set, and for its place.
//! 2. Each residual block gives `relu(h + pointwise(depthwise3x3(h) + bias))`.
//! 3. The mean and the maximum over the cells feed one hidden layer. That gives the value, and three *readers*.
//! 4. An action's logit is `t · (u + A) + f · (v + B + t ∘ P)`. Here `t` and `f` are the channels of the cells that it
//!    goes to and comes from, `u` and `v` are two of the readers, and the third stands in for a cell that the action
//!    lacks. `A`, `B` and `P` belong to the action's [class](CellAction::class).

mod forward;
mod grid;
mod inputs;
pub mod lanes;
mod patterns;
mod shape;

pub use forward::CellForward;
pub use grid::{CellAction, Grid};
pub use inputs::CellInputs;
pub use lanes::TAPS;
pub(crate) use patterns::{ENEMY, OFF_BOARD, OWN};
pub use patterns::{PATTERN_ROWS, PATTERN_TABLES, PATTERNS_PER_CELL, PatternTable};
pub use shape::{BlockTensors, CellShape, CellTensors, READERS};
pub(crate) use shape::{MAX_COUNT, OFFSETS};
