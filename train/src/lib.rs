//! Self-play training of Evenboard bots. This is the only crate that links libtorch.
//!
//! Work goes in rounds on the current rayon pool: while one thread learns from the games so far, the others play
//! the next games with the weights from before. With a budget in games, the bot does not depend on the number of
//! threads, nor on being stopped and resumed.
//!
//! ```
//! use evenboard_env::AnyGame;
//! use evenboard_train::{Config, Run, train};
//!
//! let mut config = Config::load("first-to-8:width=3,height=4,rows=1")?;
//! config.set("games=200")?;
//! let game = AnyGame::new(config.variant().clone())?;
//! let trained = train(&game, &config, &Run::in_memory())?;
//! assert_eq!(trained.games, 200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod collector;
mod config;
mod dataset;
mod error;
mod first_network;
mod jobs;
mod learner;
mod model;
mod module;
mod replay;
mod round;
mod run;
mod selfplay;
mod setup;
mod training_loop;
mod variants;

pub use config::{Budget, Config};
pub use error::TrainError;
pub use run::{Progress, Run, Trained, train, train_in};

/// Shared between Evenboard's own crates. Not a public interface: it may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::collector::evaluations_per_second;
    pub use crate::config::config_keys;
    pub use crate::jobs::{
        ConfigChanges, ExplainRequest, Explained, FixJob, Frontend, RunSummary, StudyJob, StudyRequest,
        TrainRequest, compute_unit, finished_bot, resume_command, run_explain, run_explain_with, run_folder,
        run_training, snapshot_bot,
    };
    pub use crate::jobs::{
        DataRequest, DataSummary, SeedsSummary, run_seeds, run_training_with, variant_of_data, write_data,
    };
    pub use crate::jobs::{SolveRequest, run_solve};
    #[cfg(feature = "tch")]
    pub use crate::learner::TchEvaluator;
    pub use crate::module::{Module, ModuleBatch, ModuleMaker};
    pub use crate::selfplay::{GuidedGame, GuidedRules, Lesson, Lessons, SelfPlayer};
}
