//! A line of `metrics.jsonl`.

use serde::{Deserialize, Serialize};

use crate::selfplay::Bin;
use crate::training_loop::{Counters, Totals};

const FORMAT_VERSION: u32 = 1;

/// How the bot did against one baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BaselineScore {
    pub agent: String,
    pub games: u64,
    pub score: f64,
    pub interval: [f64; 2],
}

/// Counts are since the run began, and means since the line before.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Metrics {
    pub format_version: u32,
    pub games: u64,
    pub positions: u64,
    pub steps: u64,
    pub seconds: f64,
    pub learning_rate: f64,
    pub policy_loss: Option<f64>,
    pub value_loss: Option<f64>,
    pub material_loss: Option<f64>,
    pub owner_loss: Option<f64>,
    /// Of the network's own policy, in nats.
    pub policy_entropy: Option<f64>,
    /// The Kullback-Leibler divergence of the search's policy from that, in nats.
    pub search_distance: Option<f64>,
    /// How far the network's expected scores are from the scores that followed, over ten bins.
    pub calibration_error: Option<f64>,
    /// Those bins.
    pub calibration: Vec<Bin>,
    /// Of the games that were played out after a side could have resigned, the share that it did not lose.
    pub wrong_resignations: Option<f64>,
    pub white_score: Option<f64>,
    pub draw_rate: Option<f64>,
    pub mean_length: Option<f64>,
    pub games_per_s: Option<f64>,
    pub evals_per_s: Option<f64>,
    /// The share of the time that went on work which no other thread can take.
    pub serial_share: Option<f64>,
    pub baselines: Vec<BaselineScore>,
}

impl Metrics {
    pub fn new(
        counters: &Counters,
        totals: &Totals,
        all_steps: u64,
        previous: Option<&Self>,
        seconds: f64,
        learning_rate: f64,
    ) -> Self {
        let elapsed = seconds - previous.map_or(0.0, |previous| previous.seconds);
        let [white, draws, black] = totals.outcomes.map(|games| games as f64);
        let games = white + draws + black;
        let steps = totals.steps as f64;
        let ratio = |sum: f64, count: f64| (count > 0.0).then(|| sum / count);
        Self {
            format_version: FORMAT_VERSION,
            games: counters.games,
            positions: counters.positions,
            steps: all_steps,
            seconds,
            learning_rate,
            policy_loss: ratio(totals.losses.policy, steps),
            value_loss: ratio(totals.losses.value, steps),
            material_loss: ratio(totals.losses.material, steps),
            owner_loss: ratio(totals.losses.owner, steps).filter(|&loss| loss > 0.0),
            policy_entropy: totals.diagnostics.policy_entropy(),
            search_distance: totals.diagnostics.search_distance(),
            calibration_error: totals.diagnostics.calibration_error(),
            calibration: totals.diagnostics.calibration(),
            wrong_resignations: totals.diagnostics.wrong_resignations(),
            white_score: ratio(white + draws / 2.0, games),
            draw_rate: ratio(draws, games),
            mean_length: ratio(totals.actions as f64, games),
            games_per_s: ratio(games, elapsed),
            evals_per_s: ratio(totals.evaluations as f64, elapsed),
            serial_share: ratio((elapsed - totals.parallel_seconds).max(0.0), elapsed),
            baselines: Vec::new(),
        }
    }

    /// The figures under their TensorBoard tags.
    pub fn scalars(&self) -> Vec<(String, f64)> {
        let own = [
            ("loss/policy", self.policy_loss),
            ("loss/value", self.value_loss),
            ("loss/material", self.material_loss),
            ("loss/owner", self.owner_loss),
            ("learner/learning_rate", Some(self.learning_rate)),
            ("network/policy_entropy", self.policy_entropy),
            ("network/search_distance", self.search_distance),
            ("network/calibration_error", self.calibration_error),
            ("selfplay/wrong_resignations", self.wrong_resignations),
            ("selfplay/white_score", self.white_score),
            ("selfplay/draw_rate", self.draw_rate),
            ("selfplay/mean_length", self.mean_length),
            ("speed/games_per_s", self.games_per_s),
            ("speed/evals_per_s", self.evals_per_s),
            ("speed/serial_share", self.serial_share),
        ];
        let baselines =
            self.baselines.iter().map(|baseline| (format!("score/{}", baseline.agent), baseline.score));
        own.into_iter().filter_map(|(tag, value)| Some((tag.to_owned(), value?))).chain(baselines).collect()
    }
}
