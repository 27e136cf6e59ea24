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

mod config;
mod error;
mod learner;
mod replay;
mod run;
mod selfplay;
mod trainer;

pub use config::{Budget, Config};
pub use error::TrainError;
pub use run::{Progress, Run, Trained, train};

/// Shared between Evenboard's own crates. Not a public interface: it may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::learner::TchEvaluator;
    pub use crate::run::{CONFIG_FILE, FINAL_BOT_FILE};
    pub use crate::selfplay::evaluations_per_second;
}
