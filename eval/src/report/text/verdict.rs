//! Is it fair?

use evenboard_env::{Outcome, Player};
use evenboard_support::words::{capitalised, counted, percent, percent_range};

use crate::explain::Names;
use crate::study::{Findings, Judgement, WarningKind};
use crate::{Estimate, Verdict};

/// White's score at one level of play.
pub(crate) struct Level {
    /// Such as `With perfect play`.
    pub name: &'static str,
    pub score: f64,
    /// `None` where the bots leave a question open, so that their interval says nothing of the game.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

impl Level {
    pub const BEST: &str = "With the best play found";
    pub const ORDINARY: &str = "Between ordinary players";
    pub const PERFECT: &str = "With perfect play";

    /// Such as `an edge for the fox`.
    pub fn finding(&self, names: &Names) -> String {
        match self.verdict {
            _ if self.interval == Some([1.0; 2]) => format!("a win for {}", names.side(Player::White)),
            _ if self.interval == Some([0.0; 2]) => format!("a win for {}", names.side(Player::Black)),
            Verdict::Fair => "fair".to_owned(),
            Verdict::White => format!("an edge for {}", names.side(Player::White)),
            Verdict::Black => format!("an edge for {}", names.side(Player::Black)),
            Verdict::Unclear => "not decided".to_owned(),
        }
    }

    pub fn sentence(&self, names: &Names) -> String {
        let range = match self.interval {
            Some([low, high]) if low == high => " (proven)".to_owned(),
            None | Some([0.0, 1.0]) => String::new(),
            Some(interval) => format!(" (very likely {})", percent_range(interval)),
        };
        format!("{}, the score is {} for {}{range}", self.name, percent(self.score), names.white())
    }
}

pub(super) fn is_it_fair(findings: &Findings, names: &Names) -> Vec<String> {
    let base = &findings.variants[0];
    let mut sentences = vec![format!("{}.", base.title(names))];
    sentences.extend(base.what_is_known(names, findings.settings.margin));
    // The title has given the verdict of the first.
    for (index, level) in base.levels().iter().enumerate() {
        let finding = if index == 0 { String::new() } else { format!(": {}", level.finding(names)) };
        sentences.push(format!("{}{finding}.", level.sentence(names)));
    }
    sentences.extend(findings.random_opening());
    sentences.push(format!("A draw counts as half a win. {}", names.introduction()));
    sentences
}

impl Findings {
    /// Says so if the games did not begin from the start.
    pub(crate) fn random_opening(&self) -> Option<String> {
        let decisions = self.settings.method.opening;
        (decisions > 0).then(|| {
            format!(
                "Each game began with {}, so this is not the verdict on the game from its start.",
                counted(decisions.into(), "random decision")
            )
        })
    }
}

/// Who wins a proven game, as a short sentence.
pub(super) fn proven_result(result: Outcome, names: &Names) -> String {
    match result {
        Outcome::White => format!("{} can force a win", names.side(Player::White)),
        Outcome::Black => format!("{} can force a win", names.side(Player::Black)),
        Outcome::Draw => "perfect play is a draw".to_owned(),
    }
}

impl Judgement {
    /// What to call it within its study.
    pub fn label(&self) -> &str {
        match self.change.as_str() {
            "" if self.screened => "control",
            "" => "base",
            change => change,
        }
    }

    /// The marks that belong beside its verdict.
    pub fn marks(&self) -> Vec<&'static str> {
        let marks = [
            (self.proven, "proven"),
            (self.screened, "screened"),
            (!self.reliable, "unreliable"),
            (self.is_drawish(), "drawish"),
            (self.has(WarningKind::Moving), "moving"),
        ];
        marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect()
    }

    /// The result of perfect play, if that is proven and owes nothing to chance.
    pub(crate) fn forced_result(&self) -> Option<Outcome> {
        self.measurement.proof.as_ref()?.result
    }

    /// The verdict as a short sentence.
    pub(crate) fn title(&self, names: &Names) -> String {
        if let Some(result) = self.forced_result() {
            return capitalised(&proven_result(result, names));
        }
        match self.verdict {
            _ if self.on_margin => "The game is on the margin of fair".to_owned(),
            Verdict::White => format!("The rules favour {}", names.side(Player::White)),
            Verdict::Black => format!("The rules favour {}", names.side(Player::Black)),
            Verdict::Fair if self.is_drawish() => "Even, but mostly drawn".to_owned(),
            Verdict::Fair => "The game is fair".to_owned(),
            Verdict::Unclear => "The verdict is still open".to_owned(),
        }
    }

    /// The level that the verdict is for, and then ordinary play if that is another.
    pub(crate) fn levels(&self) -> Vec<Level> {
        let measured = &self.measurement;
        let name = match (&measured.proof, &measured.best_play) {
            (Some(_), _) => Level::PERFECT,
            (None, Some(_)) => Level::BEST,
            (None, None) => Level::ORDINARY,
        };
        let interval = Some(measured.estimate.interval).filter(|_| measured.open_question().is_none());
        let headline = Level { name, score: measured.estimate.score, interval, verdict: self.verdict };
        let ordinary =
            measured.ordinary.as_ref().zip(self.ordinary_verdict).filter(|_| name != Level::ORDINARY);
        let ordinary = ordinary.map(|(rung, verdict)| Level {
            name: Level::ORDINARY,
            score: rung.estimate.score,
            interval: Some(rung.estimate.interval),
            verdict,
        });
        [headline].into_iter().chain(ordinary).collect()
    }

    /// For a verdict that is not decided, the one thing that can be said.
    pub(crate) fn what_is_known(&self, names: &Names, margin: f64) -> Option<String> {
        if self.decided || self.proven {
            return None;
        }
        if let Some(question) = self.measurement.open_question() {
            return Some(question.sentence(names));
        }
        let Estimate { score, interval: [low, high], .. } = self.measurement.estimate;
        let ahead = if score >= 0.5 { Player::White } else { Player::Black };
        // How far the worst case for the side that is ahead lies above one half.
        let least_edge = if ahead == Player::White { low - 0.5 } else { 0.5 - high };
        let [ahead, behind] = [ahead, !ahead].map(|side| names.side(side));
        Some(match least_edge {
            _ if self.on_margin => format!("The edge for {ahead} is about as large as a fair game may have."),
            edge if edge > 0.0 => format!("There is an edge for {ahead}, but it may be too small to matter."),
            edge if edge >= -margin => {
                format!("There is no real edge for {behind}, but there may be one for {ahead}.")
            }
            _ => "An edge for either side is still possible.".to_owned(),
        })
    }
}

impl Estimate {
    /// The score and its interval, in words.
    pub fn with_interval(&self) -> String {
        match self.interval {
            [0.0, 1.0] => percent(self.score),
            [low, high] if low == high => percent(self.score) + " (proven)",
            interval => format!("{} ({})", percent(self.score), percent_range(interval)),
        }
    }
}
