//! The report of a search for fairer rules.

use std::path::Path;

use evenboard_env::Game;
use evenboard_support::refresh::refresh;
use evenboard_support::words::{counted, percent, percent_range};
use maud::html;
use serde::Serialize;

use crate::fix::Fix;
use crate::study::{Builder, Decide, store};
use crate::{EvalError, Verdict};

/// A search's findings with their sentences. This is what fix.json holds.
#[derive(Clone, Debug, Serialize)]
pub struct FixReport {
    /// The version of this format.
    pub format_version: u32,
    /// The answer in plain words.
    pub summary: String,
    /// What it is made from.
    #[serde(flatten)]
    pub fix: Fix,
}

impl FixReport {
    /// Puts the findings into words.
    pub fn new(fix: Fix) -> Self {
        Self { format_version: 1, summary: summary(&fix), fix }
    }

    /// Writes fix.json and report.html into the search's folder. `base` is the game as it is.
    pub fn write<G: Game>(&self, folder: &Path, _base: &G, _build: Builder<G>) -> Result<(), EvalError> {
        // The files name nothing outside their folder, so that they can be shared.
        let mut stored = self.clone();
        for proposal in &mut stored.fix.proposals {
            proposal.variant = proposal.variant.replace(&folder.join("").display().to_string(), "");
        }
        refresh(&folder.join("fix.json"), store::text(&stored).as_bytes())?;
        refresh(&folder.join("report.html"), html! { p { (stored.summary) } }.into_string().as_bytes())?;
        Ok(())
    }
}

fn summary(fix: &Fix) -> String {
    let ordinary = fix.base.measurement.ordinary.as_ref().zip(fix.base.ordinary_verdict);
    let (play, estimate, verdict) = match ordinary.filter(|_| fix.aim == Decide::Ordinary) {
        Some((rung, verdict)) => ("Between ordinary players", rung.estimate, verdict),
        None => ("With the best play found", fix.base.measurement.estimate, fix.base.verdict),
    };
    let now =
        format!("{play}, White scores {} ({}).", percent(estimate.score), percent_range(estimate.interval));
    let answer = match fix.proposals.first() {
        Some(best) => {
            let claim = if best.verdict == Verdict::Fair {
                "This makes it fair"
            } else {
                "This comes nearest to making it fair"
            };
            let figure = format!("{} ({})", percent(best.score), percent_range(best.interval));
            format!("{claim}: {} With fresh bots, White then scores {figure}.", best.change)
        }
        None if verdict == Verdict::Fair => "That is fair, so nothing needs to change.".to_owned(),
        None if fix.tried.is_empty() && fix.finished => {
            "That is not shown to be unfair, so no change is proposed.".to_owned()
        }
        None => {
            let more = if fix.finished { "" } else { " in the time; resume the search to go on" };
            format!(
                "None of the {} that were tried was shown to make it fair{more}.",
                counted(fix.tried.len() as u64, "change")
            )
        }
    };
    format!("{now} {answer}")
}
