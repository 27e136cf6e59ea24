//! Players for Evenboard's games: trained bots with their search and inference, and the baselines that they are
//! measured against. Nothing here needs libtorch.
//!
//! ```
//! use evenboard_agent::Contestant;
//! use evenboard_env::{AnyGame, Game, GameRng};
//!
//! let game = AnyGame::parse("first-to-8")?;
//! let mut agent = Contestant::parse("mcts:sims=100", &game, |_| None)?.spawn()?;
//! let action = agent.act(&game, &game.start(), &mut GameRng::new(1))?;
//! assert!(game.actions(&game.start()).contains(&action));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod analysis;
mod baselines;
mod bot;
mod contestant;
mod engines;
mod error;
mod evaluator;
mod given_effort;
mod guide;
mod loans;
mod loopholes;
mod luck;
mod network;
mod outside;
mod search;
mod softmax;
mod solver;
mod spec;
mod style;

pub use agent::{Agent, Effort};
pub use bot::{Bot, Precision};
pub use contestant::Contestant;
pub use error::AgentError;
pub use evaluator::{Evaluator, Query, Wdl};
pub use search::{SearchAgent, SearchMethod};
pub use solver::{Solution, Solver};
pub use style::PlayStyle;

/// Shared between Evenboard's own crates. Not a public interface: it may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::agent::visits_and_policy;
    pub use crate::analysis::{
        Analysis, Analyst, MoveScore, Review, RollScore, TurningKind, TurningPoint, analyze, review,
        usual_analyst,
    };
    pub use crate::bot::{AgentFile, ExportFormat, OnnxFile, install_onnx_runtime, serialize_tensors};
    pub use crate::given_effort::{GivenEffort, WorkUnit};
    pub use crate::guide::{Guide, GuideNetwork};
    pub use crate::loans::Loan;
    pub use crate::loopholes::{GameEnd, find_loopholes, one_length, wins_by_giving_away};
    pub use crate::luck::{Appraiser, AppraisingNetwork};
    pub use crate::network::{
        Aligned, Architecture, Network, NetworkEvaluator, PolicyRows, QuantisedNetwork, RowSet, TensorSlot,
        VALUE_OUTPUTS, cells, kernels,
    };
    pub use crate::outside::{Answers, Leaves, Outline, Outside, OutsideNetwork, answer, recall};
    pub use crate::search::{MAX_SIMULATIONS, Search, SearchSettings};
    pub use crate::softmax::softmax;
    pub use crate::solver::forced_win_within;
    pub use crate::spec::{AgentSpec, is_bot_file, is_engine, is_network_file};
}
