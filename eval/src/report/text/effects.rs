//! Effects and trends in words.

use evenboard_support::words::{percent, signed_range};

use crate::explain::quoted;
use crate::study::{Basis, Difference, Direction, Evidence, Metric, SideEffect, Strengthening, Trend};

/// Only in a game that is shorter than this does a fraction of an action matter.
const SHORT_GAME_ACTIONS: f64 = 30.0;

impl Metric {
    fn name(self) -> &'static str {
        match self {
            Self::Score => "White's score",
            Self::Draws => "the share of draws",
            Self::Length => "the length of a game",
            Self::Skill => "the better player's score",
            Self::Ending => "the share of an ending",
        }
    }

    fn number(self, value: f64) -> String {
        match self {
            Self::Length if value < SHORT_GAME_ACTIONS => format!("{value:.1}"),
            Self::Length => format!("{value:.0}"),
            _ => percent(value.clamp(0.0, 1.0)),
        }
    }

    /// Such as `from 152 to 58 actions`.
    fn change_text(self, from: f64, to: f64) -> String {
        let unit = if self == Self::Length { " actions" } else { "" };
        format!("from {} to {}{unit}", self.number(from), self.number(to))
    }
}

impl Difference {
    /// The interval of a change in a share, for a reader.
    pub fn range(&self) -> String {
        if self.interval == [-1.0, 1.0] { "unknown".to_owned() } else { signed_range(self.interval) }
    }
}

impl SideEffect {
    /// Such as `18.0% → 0.0%`.
    pub(crate) fn arrow(&self) -> String {
        format!(
            "{} → {}",
            self.metric.number(self.from),
            self.metric.number(self.from + self.difference.change)
        )
    }

    /// Such as `the share of draws from 18.0% to 0.0%`.
    pub fn words(&self) -> String {
        let name = match &self.ending {
            Some(ending) => format!("games that end by {}", quoted(ending)),
            None => self.metric.name().to_owned(),
        };
        format!("{name} {}", self.metric.change_text(self.from, self.from + self.difference.change))
    }
}

impl Evidence {
    /// The marks that belong beside its effect.
    pub fn marks(&self) -> Vec<&'static str> {
        let basis = match self.measured {
            Basis::Scratch => None,
            Basis::Screened => Some("screened"),
            Basis::Confirmed => Some("confirmed"),
            Basis::Unconfirmed => Some("unconfirmed"),
            Basis::Solver => Some("solver"),
        };
        basis.into_iter().chain((!self.reliable).then_some("unreliable")).collect()
    }
}

impl Trend {
    /// What is followed, what it does, and its values.
    pub fn words(&self) -> [String; 3] {
        let direction = match self.direction {
            Direction::Rising => "still rising",
            Direction::Falling => "still falling",
            Direction::Settled => "settled",
            Direction::Unknown => "not known to have settled",
        };
        let over = if self.over == Strengthening::Training { "training" } else { "search" };
        let subject = format!("{} with more {over}", self.metric.name());
        [subject, direction.to_owned(), self.metric.change_text(self.from, self.to)]
    }
}
