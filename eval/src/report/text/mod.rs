//! Every sentence that is made from a study's findings, an explanation's figures or a learning curve.

mod advice;
mod commands;
mod confidence;
mod effects;
mod explanation;
mod first_moves;
mod fix;
mod rules;
mod standings;
mod training;
mod verdict;
mod warnings;

use evenboard_env::Game;
use serde::Serialize;

use crate::explain::{Explanation, FlawKind, Names, uncapitalised};
use crate::study::Findings;
pub use commands::Place;
pub(super) use explanation::tenths;
pub use standings::Standing;
pub use training::training_advice;
pub(super) use verdict::Level;

/// What a study's sentences need to know of its game.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub names: Names,
    /// Whether `--screen` would find an option to try.
    has_options: bool,
    pub first_moves: Option<String>,
}

impl Subject {
    pub fn new<G: Game>(game: &G, findings: &Findings) -> Self {
        let names = Names::of(game);
        let variant = game.variant();
        let base = &findings.variants[0].measurement;
        Self {
            has_options: variant
                .spec()
                .options
                .iter()
                .any(|option| !option.study.is_empty() && variant.applies(option)),
            first_moves: first_moves::sentence(
                game,
                &base.first_move_state(game),
                &names,
                &base.first_move_values,
            ),
            names,
        }
    }
}

/// A study's answers in plain words, a point at a time. Backticks mark what is to be typed.
#[derive(Clone, Debug, Serialize)]
pub struct Answers {
    /// Is it fair?
    pub fair: Vec<String>,
    /// How sure are we? Empty for a proof that has no bots beside it.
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
    pub(super) fn new(findings: &Findings, subject: &Subject, place: Place) -> Self {
        let names = &subject.names;
        let explanation = findings.told_explanation();
        let flaws = explanation.iter().flat_map(|explanation| &explanation.warnings);
        let points = explanation.iter().flat_map(|explanation| explanation.points(names));
        let change = advice::what_to_change(findings, names, place);
        let mut sure = confidence::how_sure(findings, names, place);
        sure.retain(|sentence| !change.contains(sentence));
        Self {
            fair: verdict::is_it_fair(findings, names),
            sure,
            rules: rules::which_matter(findings, names, subject.has_options, place),
            change,
            broken: flaws.filter(|flaw| flaw.is_serious()).map(|flaw| flaw.text.clone()).collect(),
            won: points.chain(subject.first_moves.clone()).collect(),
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
        if let Some(profile) = &base.measurement.profile {
            told.results.clone_from(&profile.endings);
        }
        if !base.measurement.first_move_values.is_empty() {
            told.openings.iter_mut().for_each(|first| first.white = None);
        }
        // That one side nearly always wins is the verdict, and a proof leaves nothing to guess about the opening.
        told.warnings
            .retain(|flaw| flaw.kind != FlawKind::ForcedOpening || !base.proven && flaw.subject.is_none());
        // The report's endings come from the best play, and these warnings count those of ordinary players.
        if base.measurement.best_play.is_some() {
            let about_endings = [FlawKind::QuickGames, FlawKind::Shuffling, FlawKind::IdleGoal];
            for flaw in told.warnings.iter_mut().filter(|flaw| about_endings.contains(&flaw.kind)) {
                flaw.text = format!("{}, {}", Level::ORDINARY, uncapitalised(&flaw.text));
            }
        }
        Some(told)
    }
}
