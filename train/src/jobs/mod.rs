//! A training or a study from the request to the report. Every front end goes through here, and only shows what
//! it is told.

#![allow(missing_docs)]

mod brought;
mod changes;
mod design;
mod edited_rules;
mod explaining;
mod fixing;
mod folders;
mod frontend;
mod kept_bots;
mod recipe;
mod repeating;
mod seeds;
mod selfplay;
mod solving;
mod study;
mod study_host;
mod training;

pub use changes::ConfigChanges;
pub use design::StudyRequest;
pub use explaining::{ExplainRequest, Explained, run_explain, run_explain_with};
pub use fixing::FixJob;
pub use frontend::Frontend;
pub use kept_bots::{finished_bot, resume_command, snapshot_bot};
pub use seeds::{SeedsSummary, run_seeds};
pub use selfplay::{DataRequest, DataSummary, variant_of_data, write_data};
pub use solving::{SolveRequest, run_solve};
pub use study::{StudyJob, compute_unit};
pub use training::{RunSummary, TrainRequest, run_folder, run_training, run_training_with};
