//! Pages: each is one file with no script, which opens offline.

mod boards;
mod charts;
mod curves;
mod effects;
mod elements;
mod explanation;
mod games;
mod intervals;
mod run;
mod seeds;
mod study;
mod variant;

pub use explanation::explanation_page;
pub(super) use run::run_page;
pub use seeds::ComparedRun;
pub(super) use seeds::runs_page;
pub(super) use study::study_page;
