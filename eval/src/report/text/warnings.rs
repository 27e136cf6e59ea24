//! A study's warnings in words.

use evenboard_support::words::{percent, percent_range, points};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::commands::Place;
use crate::Estimate;
use crate::explain::Names;
use crate::study::results::warnings::{Cause, Remedy};
use crate::study::{OpenQuestion, Warning};

impl OpenQuestion {
    pub(super) fn sentence(self, names: &Names) -> String {
        match self {
            Self::UnplayedSide(side) => format!(
                "The bots cannot play {} well yet: one that was trained to beat them does far better.",
                names.side(side)
            ),
            Self::Unchecked => "There was no time to try stronger play.".to_owned(),
            Self::StillMoving => {
                "The score still moves as the bots get stronger, by enough to change the verdict.".to_owned()
            }
            Self::NoSteadyResult => {
                "Perfect play would always give one result in this game, and the bots have not found which."
                    .to_owned()
            }
        }
    }
}

impl Warning {
    /// The reason, as a sentence.
    pub fn text(&self) -> String {
        match &self.cause {
            Cause::Wide(estimate) => {
                let advice =
                    if estimate.bots < 3 { " It takes three bots to see how far bots differ." } else { "" };
                format!("The interval is wide: {} either way.{advice}", points(estimate.half_width()))
            }
            Cause::StoppedShort { half_width, goal } => format!(
                "It stopped at {} either way, short of {}, at its limit of time or size.",
                points(*half_width),
                points(*goal)
            ),
            Cause::Drawish { draw_rate } => format!(
                "{} of the games are drawn, so an even score does not make it a good game.",
                percent(*draw_rate)
            ),
            Cause::Open(question) => question.sentence(&Names::default()),
            Cause::Untrained => "The bots had no training, so this shows what search alone does.".to_owned(),
            Cause::Moving(trend) => {
                let [subject, direction, values] = trend.words();
                format!("Not settled: {subject} is {direction}, {values}.")
            }
            Cause::WeakBots { strength, reference } => {
                let score = if strength.interval == [0.0, 1.0] && strength.bots > 2 {
                    percent(strength.score)
                } else {
                    format!("{} ({})", percent(strength.score), percent_range(strength.interval))
                };
                format!(
                    "The bots score {score} against {reference}: they may be weak, or the game may leave little room \
                     for skill."
                )
            }
            Cause::Unsettled(rung) => {
                disagreement(&format!("With more search ({})", rung.level), &rung.estimate)
            }
            Cause::Ladder(rung) => {
                disagreement(&format!("With weaker play ({})", rung.level), &rung.estimate)
            }
            Cause::SelfPlay(estimate) => disagreement("When each bot plays itself", estimate),
            Cause::Openings(estimate) => disagreement("After random openings", estimate),
            Cause::Repetitive { distinct, games } => {
                format!(
                    "Only {distinct} of the {games} games differ, so the score rests on few lines of play."
                )
            }
        }
    }

    /// The reason for a reader who has not asked for the statistics.
    pub(crate) fn plain_text(&self) -> String {
        match self.cause {
            Cause::WeakBots { .. } => {
                "The bots are not shown to beat a simple opponent. They may be weak, or the game may leave little room \
                 for skill."
                    .to_owned()
            }
            _ => self.text(),
        }
    }

    /// What to do about it, where something can be done.
    pub fn remedy_text(&self) -> Option<String> {
        Some(match self.remedy? {
            Remedy::Seeds(_) => "Resume the study with more `--seeds`.".to_owned(),
            Remedy::HalfWidth => "Resume the study with `--half-width 0.05`.".to_owned(),
            Remedy::TrainingGames(_) => "Start a new study with more `--games`.".to_owned(),
            Remedy::Simulations(sims) => format!("Measure again with `--set study.sims={sims}`."),
            Remedy::Minutes(_) => "Resume it with a larger `--max-minutes` to go on.".to_owned(),
        })
    }
}

fn disagreement(when: &str, other: &Estimate) -> String {
    format!("{when} White scores {}, which disagrees with ordinary play.", other.with_interval())
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let command = self.remedy.map(|remedy| format!("evenboard {}", Place::Inside.remedy_command(remedy)));
        json!({ "kind": self.kind(), "text": self.text(), "remedy": self.remedy_text(), "command": command })
            .serialize(serializer)
    }
}
