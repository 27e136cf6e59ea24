use serde::{Deserialize, Serialize};

/// The 97.5th percentile of the standard normal distribution.
const Z_95: f64 = 1.959_963_984_540_054;

/// Independent scores from 0 to 1: single games, or pairs of games with the colours swapped.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Scores {
    pub fn of_results(wins: u64, draws: u64, losses: u64) -> Self {
        let mut sample = Self::default();
        for (score, games) in [(1.0, wins), (0.5, draws), (0.0, losses)] {
            sample.add_weighted(score, games as f64);
        }
        sample
    }

    pub fn add(&mut self, score: f64) {
        self.add_weighted(score, 1.0);
    }

    pub fn add_weighted(&mut self, score: f64, weight: f64) {
        self.count += weight;
        self.sum += weight * score;
        self.sum_of_squares += weight * score * score;
    }

    /// The same with every score weighted by `factor`.
    pub fn times(self, factor: f64) -> Self {
        Self {
            count: factor * self.count,
            sum: factor * self.sum,
            sum_of_squares: factor * self.sum_of_squares,
        }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    pub fn variance(&self) -> f64 {
        (self.sum_of_squares / self.count - self.mean().powi(2)).max(0.0)
    }

    /// Adds `weight` wins and as many losses, so that a run of equal results has a variance above zero.
    pub fn with_pseudocounts(mut self, weight: f64) -> Self {
        self.add_weighted(0.0, weight);
        self.add_weighted(1.0, weight);
        self
    }

    /// The pseudocounts of Agresti and Coull (1998): z²/2 wins and as many losses, which is about two of each.
    pub fn agresti_coull(self) -> Self {
        self.with_pseudocounts(Z_95 * Z_95 / 2.0)
    }

    /// The Agresti–Coull standard error of a proportion, which is never zero.
    pub fn proportion_error(&self) -> f64 {
        self.agresti_coull().standard_error()
    }

    /// The standard error of the mean.
    pub fn standard_error(&self) -> f64 {
        (self.variance() / self.count).sqrt()
    }

    /// The 95% interval of the mean. For wins and losses alone it is the Agresti–Coull interval.
    pub fn interval(&self) -> [f64; 2] {
        let adjusted = self.agresti_coull();
        let half_width = Z_95 * adjusted.standard_error();
        [(adjusted.mean() - half_width).max(0.0), (adjusted.mean() + half_width).min(1.0)]
    }
}

impl std::iter::Sum for Scores {
    fn sum<I: Iterator<Item = Self>>(samples: I) -> Self {
        samples.fold(Self::default(), |all, one| Self {
            count: all.count + one.count,
            sum: all.sum + one.sum,
            sum_of_squares: all.sum_of_squares + one.sum_of_squares,
        })
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::GameRng;
    use rand::RngExt;

    use super::*;

    fn sample(scores: &[(f64, usize)]) -> Scores {
        let mut sample = Scores::default();
        scores.iter().for_each(|&(score, times)| (0..times).for_each(|_| sample.add(score)));
        sample
    }

    #[test]
    fn wins_and_losses_give_the_agresti_coull_interval() {
        let [low, high] = sample(&[(1.0, 81), (0.0, 182)]).interval();
        assert!((low - 0.2552).abs() < 1e-4, "{low} {high}");
        assert!((high - 0.3663).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn equal_results_give_an_interval_of_some_width() {
        let [low, high] = sample(&[(0.5, 100)]).interval();
        assert!((0.47..0.49).contains(&low));
        assert!((0.51..0.53).contains(&high));
        let [low, high] = sample(&[(1.0, 100)]).interval();
        assert!((0.95..0.97).contains(&low));
        assert_eq!(high, 1.0);
    }

    #[test]
    fn intervals_cover_the_truth() {
        let mut rng = GameRng::new(1);
        for (win, draw, games) in [(0.5, 0.0, 20), (0.97, 0.02, 100), (0.03, 0.95, 50), (0.3, 0.4, 400)] {
            let covered = (0..4000).filter(|_| {
                let mut sample = Scores::default();
                for _ in 0..games {
                    let roll: f64 = rng.random();
                    sample.add(f64::from(u8::from(roll < win) + u8::from(roll < win + draw)) / 2.0);
                }
                let [low, high] = sample.interval();
                (low..=high).contains(&(win + draw / 2.0))
            });
            assert!(covered.count() >= 3740, "win {win}, draw {draw}");
        }
    }
}
