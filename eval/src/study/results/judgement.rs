//! From a measurement to a verdict, with the reasons to doubt it.

use serde::Serialize;

use super::warnings::{Warning, WarningKind, warnings};
use crate::Verdict;
use crate::study::design::cell_spec::BOT_FILE;
use crate::study::{CellSpec, Measurement};

/// One variant's verdict.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    /// What the interval says, unless stronger play might overturn it.
    pub verdict: Verdict,
    /// What the interval between ordinary players says.
    pub ordinary_verdict: Option<Verdict>,
    /// Whether the verdict is settled: the interval lies wholly within the margin, or wholly beyond it.
    pub decided: bool,
    /// Whether a side is shown to have an edge, and the edge is about as large as the margin.
    pub on_margin: bool,
    /// Whether the solver gave the score.
    pub proven: bool,
    /// Whether its bots are the base's, fine-tuned.
    pub screened: bool,
    /// False if a warning is about the width of the interval, weak bots or a score that moves with stronger play.
    pub reliable: bool,
    /// The largest distance from one half that is not ruled out.
    pub largest_edge: f64,
    /// For an unclear verdict: about how many more bots would settle it, if that can be told.
    pub more_bots: Option<usize>,
    /// Its index by `largest_edge`, from 1 for the fairest; `None` for a confirmation.
    pub rank: Option<usize>,
    /// How it differs from the base, as `option=value,...`.
    pub change: String,
    /// Its cell's folder within the study's.
    pub cell: String,
    /// The file of its best bot within the study's folder; `None` if it has no bots.
    pub bot: Option<String>,
    /// What a reader should know before relying on it.
    pub warnings: Vec<Warning>,
    /// The score and the evidence.
    #[serde(flatten)]
    pub measurement: Measurement,
}

impl Judgement {
    pub(crate) fn new(
        spec: &CellSpec,
        cell: String,
        measurement: Measurement,
        change: String,
        margin: f64,
    ) -> Self {
        let estimate = measurement.estimate;
        let is_open = measurement.open_question().is_some();
        let verdict = measurement.verdict(margin);
        let is_base = change.is_empty() && !spec.confirmation && spec.tuning.is_none();
        let warnings = warnings(&measurement, &spec.method, margin, is_base);
        let bots = measurement.diagnostics.iter().flat_map(|diagnostics| &diagnostics.bots);
        let best = bots.min_by(|a, b| b.score.total_cmp(&a.score));
        let file = if best.is_some_and(|bot| bot.is_onnx) { "final.onnx" } else { BOT_FILE };
        let strongest = measurement.best_play.as_ref().filter(|best| best.training > 1).map(|best| &best.run);
        Self {
            verdict,
            ordinary_verdict: measurement
                .ordinary
                .as_ref()
                .map(|rung| Verdict::of(rung.estimate.interval, margin)),
            decided: !is_open && estimate.is_decided(margin),
            on_margin: !is_open && estimate.is_on_margin(margin),
            proven: measurement.proof.is_some(),
            screened: spec.tuning.is_some() && measurement.ordinary.is_some(),
            reliable: !warnings.iter().any(|warning| warning.kind().is_serious()),
            largest_edge: estimate.largest_edge(),
            more_bots: estimate.more_bots_needed(margin).filter(|_| verdict == Verdict::Unclear && !is_open),
            rank: None,
            change,
            bot: strongest.or(best.map(|bot| &bot.run)).map(|run| format!("{cell}/{run}/{file}")),
            cell,
            warnings,
            measurement,
        }
    }

    /// Whether most games are drawn.
    pub(crate) fn is_drawish(&self) -> bool {
        self.has(WarningKind::Drawish)
    }

    /// Whether its bots are shown to play well enough to speak for the game.
    pub(crate) fn has_sound_bots(&self) -> bool {
        !self
            .warnings
            .iter()
            .any(|warning| warning.kind().is_serious() && warning.kind() != WarningKind::Wide)
    }

    pub(crate) fn has(&self, kind: WarningKind) -> bool {
        self.warnings.iter().any(|warning| warning.kind() == kind)
    }

    /// The warnings for a reader. Two bots give no intervals, so nothing is learned by holding those together.
    pub fn shown_warnings(&self) -> impl Iterator<Item = &Warning> {
        let has_intervals = self.measurement.estimate.bots != 2;
        self.warnings.iter().filter(move |warning| has_intervals || warning.kind() != WarningKind::WeakBots)
    }
}
