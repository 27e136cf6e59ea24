//! Random games of a rules file, and what they show to be amiss.

mod reach;
mod tally;
mod warnings;

use serde::Serialize;
use tally::Tally;
pub use warnings::Warning;

use super::registry::{build, rules_in_words, rules_of};
use crate::{EnvError, Outcome, Rules, Variant};

/// What `evenboard check` reports.
#[derive(Debug, Serialize)]
pub struct Review {
    /// In canonical form.
    pub variant: String,
    /// Markdown.
    pub rules: String,
    /// The random games played.
    pub games: usize,
    /// In actions, with rolls.
    pub mean_length: f64,
    /// Those that White won.
    pub white_wins: usize,
    /// Those that nobody won.
    pub draws: usize,
    /// Those that Black won.
    pub black_wins: usize,
    /// Each ending's name, and the games that it ended.
    pub endings: Vec<(&'static str, usize)>,
    /// The games that a searching agent has played, to find loopholes.
    pub searched_games: usize,
    /// What looks like a mistake.
    pub warnings: Vec<Warning>,
}

/// Plays a variant of a rules file at random.
pub fn review(variant: &Variant, seed: u64) -> Result<Review, EnvError> {
    let game = build(variant.clone())?;
    let rules = rules_of(variant)?;
    let tally = Tally::play(&game, &rules, seed);
    let count = |outcome| tally.outcomes.iter().filter(|&&other| other == outcome).count();
    Ok(Review {
        searched_games: 0,
        variant: game.variant().to_string(),
        rules: rules_in_words(variant).unwrap_or_default(),
        games: tally.games,
        mean_length: tally.actions as f64 / tally.games as f64,
        white_wins: count(Outcome::White),
        draws: count(Outcome::Draw),
        black_wins: count(Outcome::Black),
        endings: rules.endings.all.iter().map(|ending| (ending.name, tally.ended_by(ending.name))).collect(),
        warnings: warnings::warnings(variant, &game, &rules, &tally),
    })
}
