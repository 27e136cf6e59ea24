//! The branch that sees the whole board at once: active features → a wide ReLU layer, which the policy reads linearly
//! → narrow ReLU layers → the value. Its memo is the wide layer.

mod accumulator;
mod floats;
mod integers;
mod rounded;
mod rounding;
mod row_set;

pub(super) use floats::FloatBranch;
pub(super) use rounded::RoundedBranch;
pub(super) use rounding::RoundedWeights;
pub use row_set::RowSet;
