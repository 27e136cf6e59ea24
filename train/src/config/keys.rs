//! Every key of a config that always has a value. `evenboard keys` lists them.

use evenboard_agent::PlayStyle;
use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, is_engine};
use evenboard_support::tunables;
use evenboard_support::tunables::{Any, OneOf, Rule};
use serde::{Deserialize, Serialize};

use crate::TrainError;

pub(super) const MAX_BATCH_SIZE: usize = 16_384;
/// The learner that this build has by default.
const DEFAULT_LEARNER: Backend = if cfg!(feature = "tch") { Backend::Tch } else { Backend::Native };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Backend {
    Native,
    Tch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Device {
    Cpu,
    Cuda,
}

tunables! {
    pub(crate) struct TrainingKeys {
        /// The seed of the weights, the games and the batches.
        seed: u64 = 1, Any;
        /// What runs the network in self-play: our own vector code, or tch in batches.
        inference: Backend = Backend::Native, OneOf(&["native", "tch"]);
        /// Where tch runs. `cuda` needs tch as the learner or for inference, and a libtorch with CUDA.
        device: Device = Device::Cpu, OneOf(&["cpu", "cuda"]);
    }
    tables {
        network: NetworkKeys = "network.";
        selfplay: SelfPlayKeys = "selfplay.";
        targets: TargetKeys = "targets.";
        learner: LearnerKeys = "learner.";
        play: PlayKeys = "play.";
        monitor: MonitorKeys = "monitor.";
        checkpoints: CheckpointKeys = "checkpoints.";
    }
}

tunables! {
    pub(crate) struct NetworkKeys {
        /// The version of the game's encoding that the network reads. With 0 it is the one that environments give,
        /// or the latest if there is a branch over cells. Unless they are given, this key and the next three are those of `init`, or follow from the game and the
        /// budget.
        encoding: u32 = 0, Any;
        /// The widths of the sparse branch's hidden layers. With none, there is no such branch.
        layers: Vec<usize> = vec![128, 32],
            Rule("up to 4 multiples of 16, up to 2048", |layers: &Vec<usize>| Architecture::check_layers(layers));
        /// The channels of the branch whose weights are shared over cells. With 0, there is no such branch.
        channels: usize = 0, Rule("a multiple of 16, up to 512", |&channels: &usize| CellShape::check_channels(channels));
        /// That branch's residual blocks.
        blocks: usize = 4, CellShape::BLOCKS;
        /// Value positions before the roll, in games that can observe them.
        values_chance: bool = true, Any;
        /// Let the policy read the local patterns around each action, in games that have them.
        patterns: bool = true, Any;
    }
}

tunables! {
    pub(crate) struct SelfPlayKeys {
        /// Simulations for each decision.
        simulations: u32 = 16, 2..=10_000;
        /// Root actions that are tried.
        candidates: u32 = 8, 2..=1024;
        /// In σ(q) = (50 + most visits) × scale × q, with q from −1 to 1.
        value_scale: f64 = 1.0, 0.001..=100.0;
        /// The share of decisions that get a cheap search, with no noise.
        cheap_share: f64 = 0.0, 0.0..=0.99;
        /// Simulations in a cheap search.
        cheap_simulations: u32 = 4, 2..=10_000;
        /// Whether the policy learns from cheap searches too. The value always does.
        cheap_policy: bool = false, Any;
        /// The value also learns from positions that a search visited this often and the game did not take. 0 is off.
        side_visits: u32 = 0, 0..=100;
        /// A side whose expected score is below this soon resigns, except in one game of ten.
        resign_below: f64 = 0.0, 0.0..=0.4;
        /// The share of games that start with random decisions.
        opening_share: f64 = 0.25, 0.0..=1.0;
        /// The most such decisions. The number is uniform, and is halved until it fits the game.
        opening_length: u32 = 8, 1..=1000;
        /// The share of games that branch off: the raw policy plays a game, and the search takes over at a random
        /// point of it, half of the time after a random action.
        branch_share: f64 = 0.0, 0.0..=1.0;
        /// The share of games in which one side plays some of its early actions at random, so that the bot meets
        /// lopsided positions.
        careless_share: f64 = 0.0, 0.0..=1.0;
        /// The most actions for which it does.
        careless_length: usize = 100, 1..=10_000;
        /// About how many positions a round plays. A round has at least 8 games.
        round_positions: u64 = 4096, 16..=1_000_000;
        /// With `tch` inference or a module, the games that are played together. All threads advance them, and one pass
        /// answers them. Give a round at least that many games.
        tch_batch: usize = 32, 1..=4096;
    }
}

tunables! {
    pub(crate) struct TargetKeys {
        /// 1 is the game's result, and 0 the search's value.
        lambda: f64 = 0.9, 0.0..=1.0;
        /// The policy target is softmax(weight × logits + σ(q)). Below 1 it keeps the policy broad.
        prior_weight: f64 = 1.0, 0.0..=1.0;
        /// How far ahead the material target looks: its decay with each decision.
        material_decay: f64 = 0.9, 0.0..=1.0;
        /// The share of the value target that comes from material at first. It falls to nothing by halfway.
        shaping: f64 = 0.0, 0.0..=1.0;
        /// Also learn from mirror images.
        symmetries: bool = true, Any;
    }
}

tunables! {
    pub(crate) struct LearnerKeys {
        /// What works out the gradients. The default is `tch` in a build that has libtorch.
        backend: Backend = DEFAULT_LEARNER, OneOf(&["tch", "native"]);
        /// The most recent positions that batches are drawn from. One takes 0.3 to 3 KB on a board of 64 cells, and
        /// a larger board gets a smaller window by default.
        window: usize = 20_000, 16..=2_000_000;
        /// The share of all positions so far that the window holds at most, though never less than two rounds.
        window_share: f64 = 1.0, 0.0..=1.0;
        /// How often each position is learned from, on average.
        reuse: f64 = 2.0, 0.01..=100.0;
        /// Positions in each step.
        batch_size: usize = 512, 1..=MAX_BATCH_SIZE;
        /// The rate at first.
        learning_rate: f64 = 0.002, 0.0..=1.0;
        /// The share of the run after which the rate falls, in a straight line.
        decay_from: f64 = 0.5, 0.0..=1.0;
        /// The share of the rate that is left at the end.
        final_rate_share: f64 = 0.03, 0.0..=1.0;
        /// AdamW's decay.
        weight_decay: f64 = 0.01, 0.0..=1.0;
        /// The weight of the value loss. The policy's is 1.
        value_weight: f64 = 4.0, 0.0..=1000.0;
        /// The weight of the material loss.
        material_weight: f64 = 1.0, 0.0..=1000.0;
        /// The weight of the loss on whose piece stands on each cell at the end. Only the branch over cells learns it.
        owner_weight: f64 = 0.0, 0.0..=1000.0;
        /// The share of the last round's weights in those that play.
        averaging: f64 = 0.0, 0.0..=0.999;
    }
}

tunables! {
    pub(crate) struct PlayKeys {
        /// Root actions that the finished bot tries at 32 simulations. It grows with their square root.
        candidates: u32 = PlayStyle::default().candidates, 2..=1024;
        /// As in self-play, for the finished bot.
        value_scale: f64 = decimal(PlayStyle::default().value_scale), 0.001..=100.0;
        /// The expected score that it may give up to vary its play.
        tolerance: f64 = decimal(PlayStyle::default().tolerance), 0.0..=1.0;
        /// From this many evaluations on, it searches by alpha-beta in place of Gumbel search.
        alpha_beta_from: u32 = PlayStyle::default().alpha_beta_from, Any;
    }
}

tunables! {
    pub(crate) struct MonitorKeys {
        /// Agents that the bot is scored against during the run. A bot's path is relative to the config.
        opponents: Vec<String> = vec!["greedy".to_owned(), "minimax:depth=2".to_owned()],
            Rule("no outside engine", |agents: &Vec<String>| refuse_engines(agents));
        /// How often in the run.
        checks: u32 = 8, 0..=100;
        /// Games against each.
        games: u64 = 40, 2..=10_000;
        /// Their random opening.
        opening: u32 = 4, 0..=1000;
    }
}

tunables! {
    pub(crate) struct CheckpointKeys {
        /// The time between checkpoints.
        every_seconds: f64 = 30.0, 0.0..=86_400.0;
        /// How many are kept during the run. A finished run keeps the last, so that it can be extended.
        keep: usize = 2, 0..=1000;
        /// The equal parts that the run is cut into. After each but the last, its bot is kept at half precision.
        snapshots: u32 = 8, 0..=100;
    }
}

impl TrainingKeys {
    /// The learner that this build runs.
    pub fn learner_in_use(&self) -> Backend {
        if cfg!(feature = "tch") { self.learner.backend } else { Backend::Native }
    }

    /// Refuses a GPU that nothing would run on.
    pub fn check_device_is_used(&self) -> Result<(), TrainError> {
        let uses_tch = self.learner.backend == Backend::Tch || self.inference == Backend::Tch;
        if self.device == Device::Cuda && !uses_tch {
            let reason = "the native learner and native inference run on the CPU; set learner.backend = \"tch\", or \
                          device = \"cpu\"";
            return Err(TrainError::setting("device", reason));
        }
        Ok(())
    }
}

/// The number that `value` is written as, without the digits that widening would add.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().expect("a number reads back")
}

pub(super) fn refuse_engines(agents: &[String]) -> Result<(), String> {
    match agents.iter().find(|agent| is_engine(agent)) {
        Some(engine) => {
            Err(format!("`{engine}` is refused, since a config must not start a program; use `match` for it"))
        }
        None => Ok(()),
    }
}
