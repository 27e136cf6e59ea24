use serde::{Deserialize, Serialize};

/// How a bot searches and varies its play outside training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayStyle {
    /// The root actions tried at 32 simulations. It grows with the square root of the simulations.
    pub candidates: u32,
    /// How far the search's values outweigh the policy.
    pub value_scale: f32,
    /// The expected score that a bot may give up to vary its play.
    pub tolerance: f32,
    /// From this many evaluations on, it searches by alpha-beta in place of Gumbel search.
    pub alpha_beta_from: u32,
}

impl PlayStyle {
    /// As `alpha_beta_from`, it keeps to Gumbel search however long it thinks.
    pub const NEVER: u32 = u32::MAX;

    /// What is wrong with the style that a file holds, if anything is.
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_in_range = (0.0..=100.0).contains(&self.value_scale) && (0.0..=1.0).contains(&self.tolerance);
        if is_in_range { Ok(()) } else { Err("metadata `play` is out of range".to_owned()) }
    }
}

impl Default for PlayStyle {
    fn default() -> Self {
        Self { candidates: 12, value_scale: 1.5, tolerance: 0.01, alpha_beta_from: 300 }
    }
}
