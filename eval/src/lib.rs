//! Measuring agents and games: matches, ratings and balance, each with a 95% interval.
//!
//! Games run on the current rayon pool. With a fixed seed, results do not depend on its size.
//!
//! ```
//! use evenboard_agent::Contestant;
//! use evenboard_env::AnyGame;
//! use evenboard_eval::{Schedule, play_match};
//!
//! let game = AnyGame::parse("first-to-8")?;
//! let [mcts, random] = ["mcts:sims=100", "random"].map(|text| Contestant::parse(text, &game, |_| None));
//! let result = play_match(&game, &mcts?, &random?, &Schedule::new(20), None)?;
//! assert!(result.interval[0] > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balance;
mod error;
mod explain;
pub mod fix;
mod matches;
mod play;
mod records;
pub mod report;
mod stats;
pub mod study;

pub use balance::{
    Balance, Ending, FirstMove, Lead, LeadSource, Lengths, Level, MainLine, Profile, RuleUse, SkillStep,
    Verdict, balance,
};
pub use error::EvalError;
pub use matches::tournament::{Rating, Tournament, tournament};
pub use matches::{MatchResult, Participant, play_match};
pub use play::book::Book;
pub use play::schedule::Schedule;
pub use records::Record;
pub use stats::{Adjusted, Estimate, Sprt, SprtResult, SprtVerdict, VarianceShares};

/// Evenboard's version, which every result names.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Shared between Evenboard's own crates. Not a public interface: it may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::balance::balance_so_far;
    pub use crate::explain::{
        Answer, Example, Explanation, Flaw, FlawKind, Games, Milestone, Names, Opening, PieceValue,
        ScoreEstimate, SetUp, SetUps, SquareMap, explain,
    };
    pub use crate::matches::learning_curve::{EloPoint, elo_curve};
    pub use crate::matches::match_so_far;
    pub use crate::matches::snapshots::{numbered_players, snapshot_file, snapshots_in};
    pub use crate::matches::tournament::tournament_so_far;
    pub use crate::play::game_profile::GameProfile;
    pub use crate::play::random_opening::{fitted_opening, longest_opening};
    pub use crate::play::solved::{Solved, fallback_player, solve};
    pub use crate::play::unfinished::Unfinished;
    pub use crate::records::file::{
        check_result, in_either_edition, parse_actions, parse_each_record, parse_records,
    };
}
