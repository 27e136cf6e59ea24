//! A training or a study from the request to the report. Every front end goes through here, and only shows what
//! it is told.

#![allow(missing_docs)]

mod changes;
mod design;
mod edited_rules;
mod explaining;
mod folders;
mod frontend;
mod kept_bots;
mod recipe;
mod repeating;
mod seeds;
mod selfplay;
mod study;
mod training;

pub use changes::ConfigChanges;
pub use design::StudyRequest;
pub use explaining::{ExplainRequest, Explained, run_explain, run_explain_with};
pub use frontend::Frontend;
pub use kept_bots::{finished_bot, resume_command, snapshot_bot};
pub use seeds::{SeedsSummary, run_seeds};
pub use selfplay::{DataRequest, DataSummary, variant_of_data, write_data};
pub use study::{PlannedCell, StudyJob, compute_cell};
pub use training::{RunSummary, TrainRequest, run_folder, run_training, run_training_with};
