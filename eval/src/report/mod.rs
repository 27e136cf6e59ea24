//! Results as people read them: sentences, pages and tables. Reports read results, and no result reads a report.

mod csv;
mod fix;
mod html;
mod text;

use std::path::{Path, PathBuf};

use evenboard_env::Game;
use evenboard_support::refresh::refresh;
use serde::Serialize;

use crate::explain::Names;
use crate::matches::learning_curve::EloPoint;
use crate::study::{Findings, store};
use crate::{Balance, EvalError};
pub use fix::FixReport;
pub use html::ComparedRun;
pub use html::explanation_page;
use text::Subject;
pub use text::{Answers, Place, Standing, training_advice};

const PAGE_FILE: &str = "report.html";

/// A study's findings with their sentences. This is what study.json holds.
#[derive(Clone, Debug, Serialize)]
pub struct StudyReport {
    /// The version of this format.
    pub format_version: u32,
    /// The answer in plain words, a paragraph at a time.
    pub summary: Vec<String>,
    /// The same, by question.
    pub answers: Answers,
    /// What the sentences are made from.
    #[serde(flatten)]
    pub findings: Findings,
    #[serde(skip)]
    subject: Subject,
}

impl StudyReport {
    /// Puts the findings into the words of `base`, the game that was studied.
    pub fn new<G: Game>(findings: Findings, base: &G) -> Self {
        let subject = Subject::new(base, &findings);
        let answers = Answers::new(&findings, &subject, Place::Inside);
        let summary = answers.with_questions().into_iter().map(|(_, points)| points.join(" ")).collect();
        Self { format_version: store::FORMAT_VERSION, summary, answers, findings, subject }
    }

    /// The answers, with commands that work from another place than the study's folder.
    pub fn answers_at(&self, place: Place) -> Answers {
        Answers::new(&self.findings, &self.subject, place)
    }

    /// What the game calls its sides.
    pub fn names(&self) -> &Names {
        &self.subject.names
    }

    /// Writes study.json, study.csv and report.html into the study's folder. `base` is the game that was studied, and
    /// `recipe` is how its bots were trained.
    pub fn write<G: Game>(&self, folder: &Path, base: &G, recipe: &str) -> Result<(), EvalError> {
        refresh(&folder.join("study.json"), store::text(self).as_bytes())?;
        refresh(&folder.join("study.csv"), &csv::study_table(self))?;
        refresh(&folder.join(PAGE_FILE), html::study_page(folder, base, self, recipe).as_bytes())?;
        Ok(())
    }
}

/// Writes the report of the run in `folder` from its metrics, its bot's hash and training games, its closing balance and its Elo curve.
/// Returns the file.
pub fn write_run_report(
    folder: &Path,
    hash: &str,
    games: u64,
    balance: &Balance,
    curve: &[EloPoint],
) -> Result<PathBuf, EvalError> {
    Ok(refresh(&folder.join(PAGE_FILE), html::run_page(folder, hash, games, balance, curve).as_bytes())?)
}

/// Writes one report of several runs of a config into `folder`. Returns the file.
pub fn write_runs_report(folder: &Path, runs: &[ComparedRun<'_>]) -> Result<PathBuf, EvalError> {
    Ok(refresh(&folder.join(PAGE_FILE), html::runs_page(runs).as_bytes())?)
}
