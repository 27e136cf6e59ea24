//! The one figure that a reader is given for each variant.

use evenboard_support::words::percent;

use super::verdict::proven_result;
use crate::explain::Names;
use crate::study::{Findings, Judgement};
use crate::{Estimate, Verdict};

/// A variant as it is compared with the others.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    /// Its first measurement.
    pub judged: &'a Judgement,
    /// White's score between ordinary players, or with perfect play if it has no bots or all variants are proven.
    pub estimate: Estimate,
    /// What that score says.
    pub verdict: Verdict,
    /// The share of draws at that level.
    pub draw_rate: Option<f64>,
    /// Whether the figures are from a second test with fresh bots. The first flatters a variant that was picked for it.
    pub is_retested: bool,
    /// Whether the bots behind the figures can be trusted.
    pub is_reliable: bool,
}

impl Standing<'_> {
    /// What else a reader should know of it, in a few words each.
    pub fn remarks(&self, names: &Names) -> Vec<String> {
        let remarks = [
            self.judged.forced_result().map(|result| proven_result(result, names)),
            self.draw_rate.filter(|&rate| rate > 0.0).map(|rate| format!("{} drawn", percent(rate))),
            self.is_retested.then(|| "tested again".to_owned()),
            (self.judged.screened && !self.is_retested).then(|| "a quick test".to_owned()),
            (!self.is_reliable).then(|| "unreliable".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

impl Findings {
    pub(super) fn standing<'a>(&'a self, judged: &'a Judgement) -> Standing<'a> {
        let retest = self.fairest.confirmation.as_ref();
        let retest = retest.filter(|again| {
            again.measurement.variant == judged.measurement.variant && !judged.change.is_empty()
        });
        let last = retest.unwrap_or(judged);
        let measured = &last.measurement;
        let (estimate, draw_rate) = match measured.ordinary.as_ref().filter(|_| !self.are_all_proven()) {
            Some(ordinary) => (ordinary.estimate, ordinary.draw_rate),
            None => (measured.estimate, measured.draw_rate),
        };
        let verdict = Verdict::of(estimate.interval, self.settings.margin);
        Standing {
            judged,
            estimate,
            verdict,
            draw_rate,
            is_retested: retest.is_some(),
            is_reliable: last.reliable,
        }
    }

    fn are_all_proven(&self) -> bool {
        self.variants.iter().all(|judged| judged.proven)
    }

    /// The variants, the nearest to even first.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings: Vec<_> = self.variants.iter().map(|judged| self.standing(judged)).collect();
        standings.sort_by(|a, b| a.estimate.largest_edge().total_cmp(&b.estimate.largest_edge()));
        standings
    }

    /// The level of play at which they are compared.
    pub fn level_of_standings(&self) -> &'static str {
        if self.are_all_proven() { "with perfect play" } else { "between ordinary players" }
    }
}
