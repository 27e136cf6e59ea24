//! The report of a search for fairer rules.

use std::path::Path;

use evenboard_env::Game;
use evenboard_support::refresh::refresh;
use serde::Serialize;

use super::{PAGE_FILE, html};
use crate::EvalError;
use crate::explain::Names;
use crate::fix::Fix;
use crate::study::{Builder, store};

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
    /// Puts the findings into the words of `base`, the game as it is.
    pub fn new<G: Game>(fix: Fix, base: &G) -> Self {
        Self { format_version: 1, summary: fix.summary(&Names::of(base)), fix }
    }

    /// Writes fix.json and report.html into the search's folder. `margin` is how near one half is fair.
    pub fn write<G: Game>(
        &self,
        folder: &Path,
        base: &G,
        build: Builder<G>,
        margin: f64,
    ) -> Result<(), EvalError> {
        refresh(&folder.join("fix.json"), store::text(self).as_bytes())?;
        refresh(&folder.join(PAGE_FILE), html::fix_page(&self.fix, base, build, margin)?.as_bytes())?;
        Ok(())
    }

    /// The same for a reader who is outside the search's folder. Its own files name no path, so that they can be shared.
    pub fn with_paths_from(mut self, folder: &Path) -> Self {
        for proposal in
            self.fix.proposals.iter_mut().filter(|proposal| proposal.variant != proposal.canonical)
        {
            proposal.variant = folder.join(&proposal.variant).display().to_string();
        }
        self
    }
}
