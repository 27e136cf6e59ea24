//! Every sentence that is made from a study's findings, an explanation's figures or a learning curve.

mod advice;
mod effects;
mod explanation;
mod rules;
mod training;
mod verdict;
mod warnings;

use serde::Serialize;

use crate::explain::{Explanation, FlawKind, Names};
use crate::study::{Exploit, Findings};
pub use training::training_advice;

/// A study's answers in plain words, a point at a time.
#[derive(Clone, Debug, Serialize)]
pub struct Answers {
    /// Is it fair?
    pub fair: Vec<String>,
    /// How sure are we? Empty for a proof.
    pub sure: Vec<String>,
    /// Which rules matter?
    pub rules: Vec<String>,
    /// What should I change?
    pub change: Vec<String>,
    /// What may be broken?
    pub broken: Vec<String>,
    /// How is it won?
    pub won: Vec<String>,
}

impl Answers {
    pub(super) fn new(findings: &Findings, names: &Names) -> Self {
        let base = &findings.variants[0];
        let explanation = findings.told_explanation();
        let flaws = explanation.iter().flat_map(|explanation| &explanation.warnings);
        Self {
            fair: vec![format!("{}.", base.title()), base.evidence()],
            sure: base.confidence().into_iter().chain(findings.exploit.iter().map(Exploit::words)).collect(),
            rules: rules::which_matter(findings),
            change: advice::what_to_change(findings),
            broken: flaws.filter(|flaw| flaw.is_serious()).map(|flaw| flaw.text.clone()).collect(),
            won: explanation.iter().flat_map(|explanation| explanation.points(names)).collect(),
        }
    }

    /// Each question that has an answer, with it.
    pub fn with_questions(&self) -> Vec<(&'static str, &[String])> {
        let all = [
            ("Is it fair?", &*self.fair),
            ("How sure are we?", &self.sure),
            ("Which rules matter?", &self.rules),
            ("What should I change?", &self.change),
            ("What may be broken?", &self.broken),
            ("How is it won?", &self.won),
        ];
        all.into_iter().filter(|(_, answer)| !answer.is_empty()).collect()
    }
}

impl Findings {
    /// The explanation without what the study knows better. Its own games are a second, smaller sample, and a reader
    /// is to meet one figure for each thing.
    pub(super) fn told_explanation(&self) -> Option<Explanation> {
        let base = &self.variants[0];
        let mut told = self.explanation.clone()?;
        told.white = None;
        told.cautions.clear();
        if let Some(profile) = &base.measurement.profile {
            told.results.clone_from(&profile.endings);
        }
        // That one side nearly always wins is the verdict, and a proof leaves nothing to guess about the opening.
        told.warnings
            .retain(|flaw| flaw.kind != FlawKind::ForcedOpening || !base.proven && flaw.subject.is_none());
        Some(told)
    }
}
