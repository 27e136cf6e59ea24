//! Every key of a config that always has a value, with its default and its limits. docs/training.md explains them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use evenboard_agent::plumbing::Architecture;
use serde::{Deserialize, Serialize};

use crate::TrainError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub seed: u64,
    pub inference: Inference,
    pub device: Device,
    pub network: Network,
    pub selfplay: SelfPlay,
    pub targets: Targets,
    pub learner: Learner,
    pub play: Play,
    pub monitor: Monitor,
    pub checkpoints: Checkpoints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Inference {
    Native,
    Tch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Device {
    Cpu,
    Cuda,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    pub layers: Vec<usize>,
    pub values_chance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SelfPlay {
    pub simulations: u32,
    pub candidates: u32,
    pub value_scale: f64,
    pub opening_share: f64,
    pub opening_length: u32,
    pub careless_share: f64,
    pub careless_length: usize,
    pub round_positions: u64,
    pub tch_batch: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Targets {
    pub lambda: f64,
    pub prior_weight: f64,
    pub material_decay: f64,
    pub shaping: f64,
    pub symmetries: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Learner {
    pub window: usize,
    pub reuse: f64,
    pub batch_size: usize,
    pub learning_rate: f64,
    pub decay_from: f64,
    pub final_rate_share: f64,
    pub weight_decay: f64,
    pub value_weight: f64,
    pub material_weight: f64,
    pub averaging: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Play {
    pub candidates: u32,
    pub value_scale: f64,
    pub tolerance: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Monitor {
    pub opponents: Vec<String>,
    pub checks: u32,
    pub games: u64,
    pub opening: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checkpoints {
    pub every_seconds: f64,
    pub keep: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 1,
            inference: Inference::Native,
            device: Device::Cpu,
            network: Network { layers: vec![128, 32], values_chance: true },
            selfplay: SelfPlay {
                simulations: 16,
                candidates: 8,
                value_scale: 1.0,
                opening_share: 0.25,
                opening_length: 8,
                careless_share: 0.0,
                careless_length: 100,
                round_positions: 4096,
                tch_batch: 32,
            },
            targets: Targets {
                lambda: 0.9,
                prior_weight: 1.0,
                material_decay: 0.9,
                shaping: 0.0,
                symmetries: true,
            },
            learner: Learner {
                window: 20_000,
                reuse: 2.0,
                batch_size: 512,
                learning_rate: 0.002,
                decay_from: 0.5,
                final_rate_share: 0.03,
                weight_decay: 0.01,
                value_weight: 4.0,
                material_weight: 1.0,
                averaging: 0.0,
            },
            play: Play { candidates: 12, value_scale: 1.5, tolerance: 0.01 },
            monitor: Monitor {
                opponents: vec!["greedy".to_owned(), "minimax:depth=2".to_owned()],
                checks: 8,
                games: 40,
                opening: 4,
            },
            checkpoints: Checkpoints { every_seconds: 30.0, keep: 2 },
        }
    }
}

pub(super) fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), TrainError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(TrainError::setting(
        key,
        format!("{value} is out of range (allowed: {} to {})", range.start(), range.end()),
    ))
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), TrainError> {
        macro_rules! limits {
            ($($table:ident.$key:ident in $range:expr),+ $(,)?) => {
                $(within(concat!(stringify!($table), ".", stringify!($key)), self.$table.$key, $range)?;)+
            };
        }
        limits![
            selfplay.simulations in 2..=10_000,
            selfplay.candidates in 2..=1024,
            selfplay.value_scale in 0.001..=100.0,
            selfplay.opening_share in 0.0..=1.0,
            selfplay.opening_length in 1..=1000,
            selfplay.careless_share in 0.0..=1.0,
            selfplay.careless_length in 1..=10_000,
            selfplay.round_positions in 16..=1_000_000,
            selfplay.tch_batch in 1..=4096,
            targets.lambda in 0.0..=1.0,
            targets.prior_weight in 0.0..=1.0,
            targets.material_decay in 0.0..=1.0,
            targets.shaping in 0.0..=1.0,
            learner.window in 16..=2_000_000,
            learner.reuse in 0.01..=100.0,
            learner.batch_size in 1..=16_384,
            learner.learning_rate in 0.0..=1.0,
            learner.decay_from in 0.0..=1.0,
            learner.final_rate_share in 0.0..=1.0,
            learner.weight_decay in 0.0..=1.0,
            learner.value_weight in 0.0..=1000.0,
            learner.material_weight in 0.0..=1000.0,
            learner.averaging in 0.0..=0.999,
            play.candidates in 2..=1024,
            play.value_scale in 0.001..=100.0,
            play.tolerance in 0.0..=1.0,
            monitor.checks in 0..=100,
            monitor.games in 2..=10_000,
            monitor.opening in 0..=1000,
            checkpoints.every_seconds in 0.0..=86_400.0,
            checkpoints.keep in 0..=1000,
        ];
        let is_engine = |agent: &&String| agent.trim().to_lowercase().starts_with("ugi:");
        if let Some(engine) = self.monitor.opponents.iter().find(is_engine) {
            let reason =
                format!("`{engine}` is refused, since a config must not start a program; use `match` for it");
            return Err(TrainError::setting("monitor.opponents", reason));
        }
        Architecture::check_layers(&self.network.layers)
            .map_err(|why| TrainError::setting("network.layers", why))
    }
}
