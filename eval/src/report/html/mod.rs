//! Pages: each is one file with no script, which opens offline.

mod boards;
mod charts;
mod curves;
mod effects;
mod elements;
mod explanation;
mod fix;
mod games;
mod intervals;
mod maps;
mod run;
mod seeds;
mod stepper;
mod study;
mod variant;

pub use explanation::explanation_page;
pub(super) use fix::fix_page;
pub(super) use run::run_page;
pub use seeds::ComparedRun;
pub(super) use seeds::runs_page;
pub(super) use study::study_page;
