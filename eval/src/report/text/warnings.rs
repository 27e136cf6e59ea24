//! A study's warnings in words.

use evenboard_support::words::{percent, points, whole_percent};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::commands::Place;
use crate::Estimate;
use crate::explain::Names;
use crate::study::results::warnings::Cause;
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
            Cause::WeakBots { strength, reference } => format!(
                "The bots may be weak, or the game may leave little room for skill: they are not shown to beat a simple \
                 opponent, `{reference}`, against which they score {}.",
                whole_percent(strength.score)
            ),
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

    /// What to do about it in the study's folder, where something can be done.
    pub fn remedy_text(&self) -> Option<String> {
        Some(Place::Inside.remedy(self.remedy?))
    }
}

fn disagreement(when: &str, other: &Estimate) -> String {
    format!("{when} White scores {}, which disagrees with ordinary play.", other.with_interval())
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({ "kind": self.kind(), "text": self.text(), "remedy": self.remedy_text() })
            .serialize(serializer)
    }
}
