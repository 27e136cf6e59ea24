//! The commands that a report advises. Each is whole, so that it can be pasted.

use std::path::{Path, PathBuf};

use evenboard_support::words::{path_word, variant_word};

use crate::study::results::warnings::Remedy;
use crate::study::{Findings, RULES_FILE};

/// Where the reader is.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    /// In the report's folder. A file that may be shared holds no path to it.
    Inside,
    /// Somewhere from which this is the way to the folder.
    Outside(&'a Path),
}

impl Place<'_> {
    pub(super) fn path(self, name: &str) -> PathBuf {
        match self {
            Self::Inside => name.into(),
            Self::Outside(folder) => folder.join(name),
        }
    }

    /// A bare name could be taken for a game's.
    pub(super) fn folder(self) -> String {
        match self {
            Self::Inside => ".".to_owned(),
            Self::Outside(folder) if folder.starts_with(".") => path_word(folder),
            Self::Outside(folder) => path_word(&Path::new(".").join(folder)),
        }
    }

    /// A sentence that begins with `purpose` and ends in the command.
    pub(super) fn advise(self, purpose: &str, command: &str) -> String {
        let place = if matches!(self, Self::Inside) { " in the report's folder" } else { "" };
        format!("{purpose}, run{place}: `evenboard {command}`")
    }

    pub(super) fn resume(self, purpose: &str, flags: &str) -> String {
        self.advise(purpose, &format!("study {} --resume {flags}", self.folder()))
    }

    pub(super) fn remedy(self, remedy: Remedy) -> String {
        let purpose = match remedy {
            Remedy::Seeds(_) => "To add bots",
            Remedy::HalfWidth => "To make the figure surer",
            Remedy::Simulations(_) => "To measure with more search",
            Remedy::Minutes(_) => "To go on for longer",
            Remedy::TrainingGames(_) => "To study it with more training",
        };
        self.advise(purpose, &self.remedy_command(remedy))
    }

    /// Without the program's name.
    pub(super) fn remedy_command(self, remedy: Remedy) -> String {
        let flags = match remedy {
            Remedy::Seeds(seeds) => format!("--resume --seeds {seeds}"),
            Remedy::HalfWidth => "--resume --half-width 0.05".to_owned(),
            Remedy::Simulations(sims) => format!("--resume --set study.sims={sims}"),
            Remedy::Minutes(minutes) => format!("--resume --max-minutes {minutes}"),
            Remedy::TrainingGames(games) => {
                format!("--games {games} --out {}", path_word(&self.path("longer")))
            }
        };
        format!("study {} {flags}", self.folder())
    }

    /// A variant of the study's game. One from a rules file is named by the study's copy of that.
    fn variant(self, variant: &str) -> String {
        let options = &variant[variant.find(':').unwrap_or(variant.len())..];
        variant_word(variant, &format!("{}{options}", self.path(RULES_FILE).display()))
    }

    pub(super) fn fix(self, purpose: &str) -> String {
        self.advise(purpose, &format!("fix {} --out {}", self.folder(), path_word(&self.path("fix"))))
    }
}

impl Findings {
    /// The command that plays the variant [to try out](Self::to_play).
    pub fn play_command(&self, place: Place) -> String {
        let (variant, bot) = self.to_play();
        let opponent = bot.map_or("perfect".to_owned(), |bot| path_word(&place.path(bot)));
        format!("evenboard play {} --vs {opponent}", place.variant(variant))
    }
}
