//! What a set of games was like, beyond who won.

use serde::{Deserialize, Serialize};

use super::Lead;

/// What a designer asks after the score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Games played.
    pub games: u64,
    /// Games that White won.
    pub white: u64,
    /// Games drawn, with those that were cut off.
    pub draws: u64,
    /// Games that Black won.
    pub black: u64,
    /// The share of the games that were drawn.
    pub draw_rate: f64,
    /// The share that were cut off at the length limit.
    pub truncation_rate: f64,
    /// How many different games there were.
    pub distinct_games: u64,
    /// The mean number of actions, chance included.
    pub mean_length: f64,
    /// How that number was spread.
    pub lengths: Lengths,
    /// The mean number of legal actions in a decision.
    pub branching: f64,
    /// The share of decisions that offered no choice.
    pub forced_rate: f64,
    /// The rules that ended games, the commonest first.
    pub endings: Vec<Ending>,
    /// How the lead moved.
    pub lead: Lead,
    /// White's score by the first decision that offered a choice, the commonest first.
    pub first_moves: Vec<FirstMove>,
    /// The commonest first actions, exactly as they were played.
    pub main_line: MainLine,
    /// The commonest first moves, whatever the set-up, the rolls and the order of the moves.
    #[serde(default)]
    pub common_opening: Option<MainLine>,
    /// How often each of the game's special rules was used.
    pub rules: Vec<RuleUse>,
}

impl Profile {
    /// Whether bots and the solver can come near perfect play: the number of games like these has at most 50 digits.
    pub(crate) fn is_of_small_game(&self) -> bool {
        self.mean_length * self.branching.log10() <= 50.0
    }

    /// The opening to tell a reader of.
    pub fn opening(&self) -> &MainLine {
        self.common_opening.as_ref().unwrap_or(&self.main_line)
    }
}

/// The distribution of the number of actions in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    /// The shortest game.
    pub min: usize,
    /// The 10th percentile.
    pub p10: usize,
    /// The median.
    pub median: usize,
    /// The 90th percentile.
    pub p90: usize,
    /// The longest game.
    pub max: usize,
    /// How many lengths one bin of the histogram holds.
    pub bin_width: usize,
    /// Games in each bin. The first bin begins at `min`.
    pub histogram: Vec<u64>,
}

/// The games that one rule ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// The game's name for it, or `truncated`.
    pub ending: String,
    /// Its share of all games.
    pub share: f64,
    /// Those that White won.
    pub white: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those that Black won.
    pub black: u64,
}

/// The games that began with one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstMove {
    /// The action.
    pub action: String,
    /// Games that began with it.
    pub games: u64,
    /// White's mean score in them.
    pub score: f64,
    /// Its 95% interval over those games.
    pub interval: [f64; 2],
    /// How many different players chose it, where that was counted.
    #[serde(default)]
    pub players: Option<usize>,
}

/// A way for games to begin. A large share means that the score rests on one opening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MainLine {
    /// The first few actions, rolls included.
    pub actions: Vec<String>,
    /// The share of the games that began so.
    pub share: f64,
}

/// The use of one special rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleUse {
    /// The game's name for it.
    pub rule: String,
    /// Mean uses in a game.
    pub per_game: f64,
    /// The share of the games that used it at all.
    pub share: f64,
}
