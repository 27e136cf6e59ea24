//! What an explanation holds.

use std::collections::BTreeMap;

use evenboard_env::{Outcome, Player};
use serde::{Deserialize, Serialize};

use crate::Ending;

/// How a game is won, as far as some players' games show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The variant, in canonical form.
    pub variant: String,
    /// The players.
    pub agents: Vec<String>,
    /// Their games from the exact start. As many again began at random, for the pieces and for the set-ups.
    pub games: u64,
    /// White's score in them.
    pub white: Option<ScoreEstimate>,
    /// The rules that ended them with their shares, the commonest first.
    pub endings: Vec<(String, f64)>,
    /// The same, with who won by each.
    #[serde(default)]
    pub results: Vec<Ending>,
    /// For an ending that one kind of piece usually brings about, that kind.
    #[serde(default)]
    pub finishers: BTreeMap<String, String>,
    /// What the side that goes on to win tends to do first, the most telling first.
    #[serde(default)]
    pub milestones: Vec<Milestone>,
    /// What may be wrong with the game.
    pub warnings: Vec<Flaw>,
    /// The common first moves, the commonest first.
    pub openings: Vec<Opening>,
    /// The piece that counts 1.
    pub piece_unit: Option<String>,
    /// Each piece whose worth the games show.
    pub piece_values: BTreeMap<String, PieceValue>,
    /// Where pieces stand well.
    pub squares: Vec<SquareMap>,
    /// Each side's best and worst set-up, in a game that has one.
    pub setups: Vec<SetUps>,
    /// Typical games, and the shortest win.
    pub examples: Vec<Example>,
    /// What is left out since the games cannot support it, as sentences.
    pub notes: Vec<String>,
    /// Why the games may not speak for the game, as sentences.
    #[serde(default)]
    pub cautions: Vec<String>,
    /// The seed.
    pub seed: u64,
    /// Evenboard's version.
    pub version: String,
}

/// A mean score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreEstimate {
    /// The mean.
    pub score: f64,
    /// Its 95% interval: over bots if there are three or more, and never narrower than that over games.
    pub interval: [f64; 2],
}

/// Something that one side does before the other, and how the games then go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    /// A count that the rules keep, with the number that is reached; `None` for the first capture.
    pub count: Option<(String, u32)>,
    /// The share of the games in which it happens before the last move.
    pub share: f64,
    /// The share of those in which White is first.
    pub white_first: f64,
    /// The score of the side that is first.
    #[serde(flatten)]
    pub leader: ScoreEstimate,
}

/// The games that began with the same moves, in any order and after any set-up and rolls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The moves, in one of their orders.
    pub moves: Vec<String>,
    /// The last of them, with the game's names for its pieces.
    #[serde(default)]
    pub words: Option<String>,
    /// The actions of one such game up to here, with its set-up and rolls.
    #[serde(default)]
    pub example: Vec<String>,
    /// How many games.
    pub games: u64,
    /// Their share of all.
    pub share: f64,
    /// How many of the players made the last move.
    pub bots: usize,
    /// White's score, if enough games and bots stand behind it.
    #[serde(flatten)]
    pub white: Option<ScoreEstimate>,
    /// If Black moves next: of the replies that have a score, the one that is shown to leave White least.
    pub best_answer: Option<Answer>,
    /// The common ways to go on, the commonest first. A transposition is listed once.
    pub replies: Vec<Opening>,
}

/// A reply by Black.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The move.
    pub action: String,
    /// The same, with the game's names for its pieces.
    #[serde(default)]
    pub words: Option<String>,
    /// White's score after it.
    #[serde(flatten)]
    pub white: ScoreEstimate,
}

/// What it is worth to have one more of a piece than the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceValue {
    /// In [units](Explanation::piece_unit).
    pub value: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// The expected score that it turns an even game into.
    pub ahead: ScoreEstimate,
}

/// How a piece's square goes with its side's score, once material is allowed for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SquareMap {
    /// The piece; `None` for all pieces alike.
    pub piece: Option<String>,
    /// By rank from White's first, and by file: the score above that of its average square. `None` where it seldom
    /// stands.
    pub ranks: Vec<Vec<Option<f64>>>,
    /// The correlation between the maps from two halves of the games.
    pub agreement: f64,
}

/// One side's set-ups, each against random ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetUps {
    /// Whose they are.
    pub side: Player,
    /// The one that random set-ups suggested is best.
    pub best: SetUp,
    /// The one that they suggested is worst.
    pub worst: SetUp,
    /// How much the set-up decides: the best one's score less the worst one's.
    pub gap: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

/// A set-up, measured in games that had no part in choosing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetUp {
    /// The side's own choices.
    pub actions: Vec<String>,
    /// Those that touch no square, and so show on no board, in words.
    #[serde(default)]
    pub words: Vec<String>,
    /// A position that they lead to.
    pub position: String,
    /// The side's score.
    #[serde(flatten)]
    pub own: ScoreEstimate,
}

/// A game worth stepping through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Why it was picked.
    pub title: String,
    /// Every action from the start, rolls included.
    pub actions: Vec<String>,
    /// How it came out.
    pub result: Outcome,
}

/// Something that may be wrong with a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    /// What it is about.
    pub kind: FlawKind,
    /// The evidence, in words.
    pub text: String,
    /// The piece, the rule, the ending or the winning side that it is about.
    pub subject: Option<String>,
    /// The moves that show it.
    pub line: Vec<String>,
}

/// What a [`Flaw`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlawKind {
    /// An opening wins by force or is played in most games, or one side wins nearly all of them.
    ForcedOpening,
    /// Many games are won in a few moves.
    QuickGames,
    /// Many games end with pieces going to and fro until a limit is reached.
    Shuffling,
    /// A piece has no part in how games go.
    IdlePiece,
    /// A special rule is never used.
    IdleRule,
    /// Good play hardly beats random play.
    Luck,
    /// Most games are won by the side that gives its pieces away.
    WinsByGivingAway,
    /// Every game has the same length, however it is played.
    OneLength,
    /// Games hardly ever end by any of the goals that the rules set.
    IdleGoal,
}

impl Flaw {
    pub(super) fn new(kind: FlawKind, text: String) -> Self {
        Self { kind, text, subject: None, line: Vec::new() }
    }

    pub(super) fn about(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// Whether it may spoil the game. A piece or a rule that is idle only costs words.
    pub fn is_serious(&self) -> bool {
        !matches!(self.kind, FlawKind::IdlePiece | FlawKind::IdleRule)
    }
}
