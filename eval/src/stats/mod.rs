//! The statistics, apart from any game. docs/measuring.md gives the methods.

mod control_variate;
mod crosstable;
mod elo;
mod estimate;
mod quantiles;
mod ratings;
mod scores;
mod sequential;
#[cfg(test)]
mod simulations;
mod sprt;
mod variance_components;
mod variance_shares;

pub use control_variate::Adjusted;
pub(crate) use control_variate::ControlVariate;
pub(crate) use crosstable::{Crosstable, pair_index, pairs};
pub(crate) use elo::elo_of_score;
pub use estimate::Estimate;
pub(crate) use estimate::{contrast, unbounded_contrast};
pub(crate) use quantiles::{ALPHA, t_quantile};
pub(crate) use ratings::{Pairing, rate};
pub(crate) use scores::Scores;
pub(crate) use sequential::{Goal, Look, RoundRobinSize};
pub use sprt::{Sprt, SprtResult, SprtVerdict};
pub(crate) use variance_shares::Matchups;
pub use variance_shares::VarianceShares;
