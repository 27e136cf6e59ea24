//! One statistic of a round robin, by the pair of bots that played.

use serde::{Deserialize, Serialize};

use super::Scores;
use super::quantiles::{ALPHA, t_quantile, z_quantile};
use super::variance_components::VarianceComponents;

/// Each two of the bots, in the order of [`pair_index`].
pub(crate) fn pairs(bots: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..bots).flat_map(|high| (0..high).map(move |low| [low, high]))
}

/// The index of a pair of different bots, given in either order.
pub(crate) fn pair_index([one, other]: [usize; 2]) -> usize {
    let high = one.max(other);
    high * (high - 1) / 2 + one.min(other)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crosstable {
    pub(super) bots: usize,
    /// Each pair's mean over both seats.
    means: Vec<f64>,
    /// The standard error of the whole mean if every game were independent.
    pub(super) game_error: f64,
}

impl Crosstable {
    /// For a statistic from 0 to 1.
    pub fn of_shares(bots: usize, pairs: &[Scores]) -> Self {
        Self { game_error: pairs.iter().copied().sum::<Scores>().proportion_error(), ..Self::of(bots, pairs) }
    }

    pub fn of(bots: usize, pairs: &[Scores]) -> Self {
        let game_error = pairs.iter().copied().sum::<Scores>().standard_error();
        Self { bots, means: pairs.iter().map(Scores::mean).collect(), game_error }
    }

    /// A table of zeros, for an event that never happened in the same games.
    pub fn zeroed(&self) -> Self {
        Self { bots: self.bots, means: vec![0.0; self.means.len()], game_error: 0.0 }
    }

    /// Whether it has a mean for each pair, as one from a damaged file may not.
    pub fn is_complete(&self) -> bool {
        (2..=self.means.len() + 1).contains(&self.bots) && pairs(self.bots).count() == self.means.len()
    }

    pub fn mean(&self) -> f64 {
        self.means.iter().sum::<f64>() / self.means.len() as f64
    }

    /// A paired contrast: a weighted sum of tables of the same runs, in which a bot effect that they share cancels.
    /// `None` if they differ in size, or have fewer than three bots.
    pub fn paired(terms: &[(f64, &Self)]) -> Option<Self> {
        let bots = terms.first()?.1.bots;
        if bots < 3 || terms.iter().any(|(_, table)| table.bots != bots) {
            return None;
        }
        let at = |pair: usize| terms.iter().map(|(weight, table)| weight * table.means[pair]).sum();
        let variance: f64 = terms.iter().map(|(weight, table)| (weight * table.game_error).powi(2)).sum();
        Some(Self { bots, means: (0..terms[0].1.means.len()).map(at).collect(), game_error: variance.sqrt() })
    }

    /// The jackknife's variance of the mean, from leaving out one bot at a time. `None` for two bots, which make one pair.
    ///
    /// With n bots, of which bot i has the mean r(i), it is 4(n − 1) / (n(n − 2)²) · Σ (r(i) − mean)². Its expectation
    /// is never below the true variance (Efron and Stein, 1981).
    pub(super) fn jackknife_variance(&self) -> Option<f64> {
        if self.bots < 3 {
            return None;
        }
        let bots = self.bots as f64;
        let squares: f64 = self.deviations().iter().map(|sum| (sum / (bots - 1.0)).powi(2)).sum();
        Some(4.0 * (bots - 1.0) / (bots * (bots - 2.0).powi(2)) * squares)
    }

    /// For each bot, the sum of its pairs' distances from the mean.
    fn deviations(&self) -> Vec<f64> {
        let mean = self.mean();
        let mut sums = vec![0.0; self.bots];
        for (pair, value) in pairs(self.bots).zip(&self.means) {
            pair.into_iter().for_each(|bot| sums[bot] += value - mean);
        }
        sums
    }

    /// The half-width with which `comparisons` such means hold all at once 95% of the time (Bonferroni).
    ///
    /// Among many tables, some underestimate their variance by chance. So it is moderated (Smyth, 2004): raised to its
    /// mean with that of the k `peers`, which measure the same statistic. That has (n − 1) · 4k / (k + 3) degrees of
    /// freedom by Satterthwaite's rule.
    pub fn half_width_among(&self, peers: &[Self], comparisons: usize) -> f64 {
        let Some(own) = self.jackknife_variance() else { return f64::INFINITY };
        let variances: Vec<_> = peers.iter().filter_map(Self::jackknife_variance).collect();
        let count = variances.len().max(1) as f64;
        let variance = own.max((own + variances.iter().sum::<f64>() / count) / 2.0);
        let degrees_of_freedom = (self.bots - 1) as f64 * 4.0 * count / (count + 3.0);
        let alpha = ALPHA / comparisons as f64;
        (t_quantile(alpha, degrees_of_freedom) * variance.sqrt()).max(z_quantile(alpha) * self.game_error)
    }

    /// The analysis of variance of a half diallel (Griffing, 1956, method 4). `None` for two bots, which make one pair.
    pub(super) fn variance_components(&self) -> Option<VarianceComponents> {
        if self.bots < 3 {
            return None;
        }
        let bots = self.bots as f64;
        let mean = self.mean();
        let bot_effects: Vec<_> = self.deviations().iter().map(|sum| sum / (bots - 2.0)).collect();
        let bot_squares: f64 = bot_effects.iter().map(|effect| effect * effect).sum();
        let bot_mean_square = (bots - 2.0) * bot_squares / (bots - 1.0);

        let residual =
            |([low, high], value): ([usize; 2], &f64)| value - mean - bot_effects[low] - bot_effects[high];
        let residual_squares: f64 =
            pairs(self.bots).zip(&self.means).map(|pair| residual(pair).powi(2)).sum();
        let sampling_variance = self.game_error.powi(2) * self.means.len() as f64;
        // Three bots leave the residual no degrees of freedom.
        let residual_mean_square =
            if self.bots == 3 { sampling_variance } else { residual_squares / (bots * (bots - 3.0) / 2.0) };

        // If the bots' mean square is the smaller, both estimate the residual variance, so they are averaged.
        let excess = bot_mean_square - residual_mean_square;
        Some(VarianceComponents {
            bots: self.bots,
            bot_variance: excess.max(0.0) / (bots - 2.0),
            residual_variance: residual_mean_square + excess.min(0.0) / 2.0,
            sampling_variance,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bot_effects_that_add_up_are_recovered_and_cancel_when_paired() {
        let bot_effects = [-0.1, -0.05, 0.0, 0.05, 0.1];
        let table = |level: f64| Crosstable {
            bots: 5,
            means: pairs(5).map(|[low, high]| level + bot_effects[low] + bot_effects[high]).collect(),
            game_error: 0.0,
        };
        let components = table(0.5).variance_components().unwrap();
        assert!((components.bot_variance - 0.00625).abs() < 1e-12);
        assert!(components.residual_variance < 1e-12);
        let change = Crosstable::paired(&[(1.0, &table(0.6)), (-1.0, &table(0.5))]).unwrap();
        assert!((change.mean() - 0.1).abs() < 1e-12);
        assert!(change.half_width_among(&[], 1) < 1e-6);
        assert!(pairs(5).map(pair_index).eq(0..10));
    }

    #[test]
    fn the_formula_of_the_jackknife_is_that_of_leaving_out_each_bot() {
        let means = vec![0.1, 0.7, 0.4, 0.9, 0.3, 0.35, 0.6, 0.2, 0.8, 0.55];
        let without = |bot: usize| {
            let kept = pairs(5).zip(&means).filter(|(pair, _)| !pair.contains(&bot));
            kept.map(|(_, mean)| mean).sum::<f64>() / 6.0
        };
        let mut left_out = Scores::default();
        (0..5).for_each(|bot| left_out.add(without(bot)));
        let variance = Crosstable { bots: 5, means: means.clone(), game_error: 0.0 }.jackknife_variance();
        assert!((variance.unwrap() - 4.0 * left_out.variance()).abs() < 1e-12);
    }
}
