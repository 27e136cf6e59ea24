//! The variance components of a round robin, which say what more bots or more games would give.
//!
//! The model has random effects. The mean of bots i and j is y(i, j) = μ + b(i) + b(j) + e(i, j). With n bots and
//! m = n(n − 1)/2 pairs, the grand mean has the variance 4·Var(b)/n + Var(e)/m.

use super::quantiles::t_quantile;

#[derive(Clone, Copy, Debug)]
pub(super) struct VarianceComponents {
    pub bots: usize,
    /// Var(b), the variance of a bot's main effect.
    pub bot_variance: f64,
    /// Var(e): the interaction of a pair's two bots, plus the sampling variance of its games.
    pub residual_variance: f64,
    /// The sampling variance of a pair's mean.
    pub sampling_variance: f64,
}

impl VarianceComponents {
    fn pairs(&self) -> f64 {
        (self.bots * (self.bots - 1) / 2) as f64
    }

    fn interaction_variance(&self) -> f64 {
        (self.residual_variance - self.sampling_variance).max(0.0)
    }

    /// The two terms of the grand mean's variance: 4·Var(b)/n and Var(e)/m.
    pub fn of_mean(&self) -> [f64; 2] {
        [4.0 * self.bot_variance / self.bots as f64, self.residual_variance / self.pairs()]
    }

    /// The half-width of the jackknife's interval, whose variance has the expectation 4/n · (Var(b) + Var(e)/(n − 2)).
    pub fn expected_half_width(&self, alpha: f64) -> f64 {
        let bots = self.bots as f64;
        let variance = 4.0 / bots * (self.bot_variance + self.residual_variance / (bots - 2.0));
        t_quantile(alpha, bots - 1.0) * variance.sqrt()
    }

    /// The components to expect with this many bots, and `times` as many games for each pair.
    pub fn projected(&self, bots: usize, times: f64) -> Self {
        let sampling_variance = self.sampling_variance / times;
        let residual_variance = self.interaction_variance() + sampling_variance;
        Self { bots, bot_variance: self.bot_variance, residual_variance, sampling_variance }
    }
}
