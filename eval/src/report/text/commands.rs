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
        match remedy {
            Remedy::Seeds(seeds) => self.resume("To add bots", &format!("--seeds {seeds}")),
            Remedy::HalfWidth => self.resume("To make the figure surer", "--half-width 0.05"),
            Remedy::Simulations(sims) => {
                self.resume("To measure with more search", &format!("--set study.sims={sims}"))
            }
            Remedy::Minutes(minutes) => {
                self.resume("To go on for longer", &format!("--max-minutes {minutes}"))
            }
            Remedy::TrainingGames(games) => {
                let out = path_word(&self.path("longer"));
                self.advise(
                    "To study it with more training",
                    &format!("study {} --games {games} --out {out}", self.folder()),
                )
            }
        }
    }

    /// A variant of the study's game. One from a rules file is named by the study's copy of that.
    fn variant(self, variant: &str) -> String {
        let options = &variant[variant.find(':').unwrap_or(variant.len())..];
        variant_word(variant, &format!("{}{options}", self.path(RULES_FILE).display()))
    }

    pub(super) fn fix(self, purpose: &str, variant: &str) -> String {
        self.advise(purpose, &format!("fix {} --out {}", self.variant(variant), path_word(&self.path("fix"))))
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
