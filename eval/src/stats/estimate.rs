//! Scores whose uncertainty comes from the bots that were drawn as much as from the games that they played.

use serde::{Deserialize, Serialize};

use super::quantiles::{ALPHA, t_quantile, z_quantile};
use super::{Crosstable, Scores};

/// A score over independently trained bots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean score.
    pub score: f64,
    /// Its 95% interval: over bots, and never narrower than that over games.
    pub interval: [f64; 2],
    /// The bots that it rests on; 0 for a statistic that needed none.
    pub bots: usize,
    /// The games that it rests on; 0 for a proof.
    pub games: u64,
    /// The standard error over bots.
    pub bot_error: f64,
    /// The standard error if every game were independent.
    pub game_error: f64,
}

impl Estimate {
    pub(crate) fn exact(score: f64) -> Self {
        Self { score, interval: [score; 2], bots: 0, games: 0, bot_error: 0.0, game_error: 0.0 }
    }

    /// For players that were not trained, so that the games are the only source of variance.
    pub(crate) fn over_games(sample: Scores) -> Self {
        Self {
            interval: sample.interval(),
            games: sample.count as u64,
            game_error: sample.proportion_error(),
            ..Self::exact(sample.mean())
        }
    }

    /// From a round robin, and all its games as one sample.
    pub(crate) fn over_pairs(table: &Crosstable, games: Scores) -> Self {
        Self::over_pairs_with(table, games, ALPHA)
    }

    /// The jackknife's t interval, widened to hold Wilson's for the number of games that its variance is worth (Kott and
    /// Carr, 1997). That one leans away from 0 and 1, as a skewed score does.
    pub(super) fn over_pairs_with(table: &Crosstable, games: Scores, alpha: f64) -> Self {
        let bot_error = Self::of_table(table).bot_error;
        let plain = Self { bots: table.bots, bot_error, ..Self::over_games(games) };
        if table.bots < 3 {
            return plain.widened([0.0, 1.0]);
        }
        let score = plain.score;
        let over_games = z_quantile(alpha) * plain.game_error;
        let plain = plain.widened([score - over_games, score + over_games]);
        let spread = score * (1.0 - score);
        if spread <= 0.0 {
            return plain;
        }
        let half_width = t_quantile(alpha, table.bots as f64 - 1.0) * bot_error;
        let weight = half_width.powi(2) / spread;
        let reach = (weight * spread + weight.powi(2) / 4.0).sqrt();
        let wilson = [-reach, reach].map(|reach| (score + weight / 2.0 + reach) / (1.0 + weight));
        plain.widened([score - half_width, score + half_width]).widened(wilson)
    }

    /// The mean of any statistic with its errors, to be [compared](unbounded_contrast). It has no interval of its own.
    pub(crate) fn of_table(table: &Crosstable) -> Self {
        // Two bots make one pair, so nothing is known of how bots differ.
        let unknown = table.mean().abs().max(1.0);
        let bot_error = table.jackknife_variance().map_or(unknown, f64::sqrt);
        Self { bots: table.bots, bot_error, game_error: table.game_error, ..Self::exact(table.mean()) }
    }

    /// Student's t interval over the bots' means, for games that each bot played apart from the others.
    pub(crate) fn over_bots(samples: &[Scores]) -> Self {
        let mut means = Scores::default();
        let degrees_of_freedom = samples.len() as f64 - 1.0;
        samples.iter().for_each(|sample| means.add(sample.mean()));
        let bot_error = (means.variance() / degrees_of_freedom).sqrt();
        let plain =
            Self { bots: samples.len(), bot_error, ..Self::over_games(samples.iter().copied().sum()) };
        let half_width = t_quantile(ALPHA, degrees_of_freedom) * bot_error;
        plain.widened([plain.score - half_width, plain.score + half_width])
    }

    /// The same with an interval that also holds this one.
    fn widened(self, [low, high]: [f64; 2]) -> Self {
        let interval = [self.interval[0].min(low), self.interval[1].max(high)];
        Self { interval: interval.map(|end| end.clamp(0.0, 1.0)), ..self }
    }

    /// Half the width of the interval.
    pub fn half_width(&self) -> f64 {
        (self.interval[1] - self.interval[0]) / 2.0
    }

    /// The largest distance from one half that the interval does not rule out.
    pub fn largest_edge(&self) -> f64 {
        (0.5 - self.interval[0]).max(self.interval[1] - 0.5)
    }

    /// Whether the interval lies wholly within the margin of one half, or wholly beyond it.
    pub fn is_decided(&self, margin: f64) -> bool {
        let [low, high] = self.interval;
        self.largest_edge() <= margin || low > 0.5 + margin || high < 0.5 - margin
    }

    /// Whether the interval is narrower than the margin either way, and holds one of its ends but not one half.
    pub(crate) fn is_on_margin(&self, margin: f64) -> bool {
        let [low, high] = self.interval;
        !self.is_decided(margin) && self.half_width() < margin && !(low..=high).contains(&0.5)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.interval[0] <= other.interval[1] && other.interval[0] <= self.interval[1]
    }

    /// About how many more bots would give a verdict, if the score and the variance between bots stayed as they are.
    pub(crate) fn more_bots_needed(&self, margin: f64) -> Option<usize> {
        const MOST: usize = 1000;
        let edge = (self.score - 0.5).abs();
        let is_enough = |&more: &usize| {
            let now = self.bots as f64;
            let then = (self.bots + more) as f64;
            let over_bots = t_quantile(ALPHA, then - 1.0) * self.bot_error * (now / then).sqrt();
            let pairings = now * (now - 1.0) / (then * (then - 1.0));
            over_bots.max(z_quantile(ALPHA) * self.game_error * pairings.sqrt()) < edge.max(margin - edge)
        };
        if self.bots > 2 { (1..=MOST).find(is_enough) } else { None }
    }
}

/// A weighted sum of independent scores, such as a difference, and its interval. The intervals of `comparisons`
/// such sums hold all at once 95% of the time (Bonferroni).
pub(crate) fn contrast(terms: &[(f64, &Estimate)], comparisons: usize) -> (f64, [f64; 2]) {
    let (value, half_width) = unbounded_contrast(terms, comparisons);
    let [least, most] =
        [f64::min, f64::max].map(|side| terms.iter().map(|&(weight, _)| side(weight, 0.0)).sum());
    (value, [(value - half_width).max(least), (value + half_width).min(most)])
}

/// The same for any statistic, with the interval's half-width.
pub(crate) fn unbounded_contrast(terms: &[(f64, &Estimate)], comparisons: usize) -> (f64, f64) {
    let sum = |term: &dyn Fn(f64, &Estimate) -> f64| -> f64 {
        terms.iter().map(|&(weight, estimate)| term(weight, estimate)).sum()
    };
    let value = sum(&|weight, of| weight * of.score);
    let alpha = ALPHA / comparisons as f64;
    let over_games = z_quantile(alpha) * sum(&|weight, of| (weight * of.game_error).powi(2)).sqrt();
    let variance = sum(&|weight, of| (weight * of.bot_error).powi(2));
    // The Welch–Satterthwaite equation, since the variance between bots differs from variant to variant.
    let degrees_of_freedom =
        variance.powi(2) / sum(&|weight, of| (weight * of.bot_error).powi(4) / (of.bots.max(2) - 1) as f64);
    let over_bots = if degrees_of_freedom.is_finite() {
        t_quantile(alpha, degrees_of_freedom) * variance.sqrt()
    } else {
        0.0
    };
    (value, over_games.max(over_bots))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_on_the_margin_only_if_a_side_is_shown_to_have_an_edge() {
        let is_on_margin = |interval| Estimate { interval, ..Estimate::exact(0.5) }.is_on_margin(0.05);
        assert!(is_on_margin([0.532, 0.588]));
        assert!(is_on_margin([0.44, 0.49]));
        assert!(!is_on_margin([0.444, 0.501]), "it may be even");
        assert!(!is_on_margin([0.51, 0.7]), "it may be far beyond the margin");
        assert!(!is_on_margin([0.51, 0.54]));
        assert!(!is_on_margin([0.56, 0.6]));
    }
}
