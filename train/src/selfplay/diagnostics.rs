//! How a network fares in its own games: how sure its policy is, how far its search moves it, and whether its values
//! and its resignations come true.

use std::ops::AddAssign;

use evenboard_agent::Wdl;
use evenboard_env::{Outcome, Player};
use serde::{Deserialize, Serialize};

const BINS: usize = 10;

/// Sums over some games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Diagnostics {
    decisions: u64,
    entropy: f64,
    distance: f64,
    /// By the expected score that the network gave.
    bins: [Bin; BINS],
    /// Games that were played out although a side was hopeless, and those that it did not lose.
    hopeless_games: u64,
    saved_games: u64,
}

/// Positions with about the same forecast: sums in [`Diagnostics`], and means in the metrics.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bin {
    positions: u64,
    forecast: f64,
    score: f64,
}

impl Diagnostics {
    /// The mean of −Σ p ln p over the network's policy p.
    pub fn policy_entropy(&self) -> Option<f64> {
        mean(self.entropy, self.decisions)
    }

    /// The mean of Σ π ln(π / p), the Kullback-Leibler divergence of the search's policy π from the network's.
    pub fn search_distance(&self) -> Option<f64> {
        mean(self.distance, self.decisions)
    }

    /// The expected calibration error (Naeini et al., 2015): each bin's gap between forecast and score, by its size.
    pub fn calibration_error(&self) -> Option<f64> {
        let gaps = self.bins.iter().map(|bin| (bin.forecast - bin.score).abs());
        mean(gaps.sum(), self.bins.iter().map(|bin| bin.positions).sum())
    }

    /// The means of each bin that has positions.
    pub fn calibration(&self) -> Vec<Bin> {
        let means = |&Bin { positions, forecast, score }: &Bin| {
            let rounded = |sum: f64| Some((1e3 * mean(sum, positions)?).round() / 1e3);
            Some(Bin { positions, forecast: rounded(forecast)?, score: rounded(score)? })
        };
        self.bins.iter().filter_map(means).collect()
    }

    pub fn wrong_resignations(&self) -> Option<f64> {
        mean(self.saved_games as f64, self.hopeless_games)
    }
}

fn mean(sum: f64, count: u64) -> Option<f64> {
    (count > 0).then(|| sum / count as f64)
}

impl AddAssign for Diagnostics {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.entropy += other.entropy;
        self.distance += other.distance;
        self.hopeless_games += other.hopeless_games;
        self.saved_games += other.saved_games;
        for (bin, other) in self.bins.iter_mut().zip(other.bins) {
            bin.positions += other.positions;
            bin.forecast += other.forecast;
            bin.score += other.score;
        }
    }
}

/// What one game shows before its result is known.
#[derive(Default)]
pub(super) struct Notes {
    sums: Diagnostics,
    forecasts: Vec<(Player, f32)>,
    /// The first side that could have resigned, in a game that is played out.
    pub hopeless: Option<Player>,
}

impl Notes {
    pub fn add_decision(&mut self, mover: Player, (chances, prior): (Wdl, &[f32]), searched: &[f32]) {
        let mut entropy = 0.0;
        let mut distance = 0.0;
        for (&own, &target) in prior.iter().zip(searched) {
            let log_own = own.max(f32::MIN_POSITIVE).ln();
            entropy -= own * log_own;
            distance += target * (target.max(f32::MIN_POSITIVE).ln() - log_own);
        }
        self.sums.decisions += 1;
        self.sums.entropy += f64::from(entropy);
        self.sums.distance += f64::from(distance);
        self.forecasts.push((mover, chances.score()));
    }

    /// After a random action, the result says nothing of the forecasts before it.
    pub fn forget_forecasts(&mut self) {
        self.forecasts.clear();
        self.hopeless = None;
    }

    pub fn finish(self, outcome: Outcome) -> Diagnostics {
        let Self { mut sums, forecasts, hopeless } = self;
        for (mover, forecast) in forecasts {
            let bin = &mut sums.bins[((forecast * BINS as f32) as usize).min(BINS - 1)];
            bin.positions += 1;
            bin.forecast += f64::from(forecast);
            bin.score += outcome.score(mover);
        }
        sums.hopeless_games = hopeless.is_some().into();
        sums.saved_games = hopeless.is_some_and(|side| outcome != Outcome::win(!side)).into();
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(outcome: Outcome) -> Diagnostics {
        let mut notes = Notes { hopeless: Some(Player::Black), ..Notes::default() };
        let chances = Wdl { win: 0.75, draw: 0.0, loss: 0.25 };
        notes.add_decision(Player::White, (chances, &[0.25; 4]), &[0.5, 0.5, 0.0, 0.0]);
        notes.finish(outcome)
    }

    #[test]
    fn the_figures_are_those_of_their_formulas() {
        let mut sums = game(Outcome::White);
        sums += game(Outcome::Black);
        assert!((sums.policy_entropy().unwrap() - 4f64.ln()).abs() < 1e-6);
        assert!((sums.search_distance().unwrap() - 2f64.ln()).abs() < 1e-6);
        assert_eq!(sums.calibration_error(), Some(0.25));
        assert_eq!(sums.wrong_resignations(), Some(0.5));
        sums += game(Outcome::White);
        sums += game(Outcome::White);
        assert_eq!(sums.calibration_error(), Some(0.0));
    }
}
