//! What a cell finds out about its variant.

use evenboard_env::{Game, Outcome, Player};
use serde::{Deserialize, Serialize};

use super::metrics::Crosstables;
use crate::study::Trend;
use crate::{Adjusted, Estimate, Profile, VarianceShares, Verdict};

/// White's score in one variant, with the evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The variant, in canonical form.
    pub variant: String,
    /// White's score with the best play that was found: perfect play, or that of different bots against each other.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// In a game with dice, that score with their luck taken out.
    #[serde(default)]
    pub adjusted: Option<Adjusted>,
    /// Where the width of the interval comes from, if that can be told.
    #[serde(default, rename = "doubt")]
    pub variance_shares: Option<VarianceShares>,
    /// What should halve that width, if anything within the limits would.
    #[serde(default)]
    pub to_halve: Option<Projection>,
    /// The share of those games that are drawn, where it is known.
    pub draw_rate: Option<f64>,
    /// Who makes the first move, once any set-up is over.
    pub first_mover: Player,
    /// The solver's result.
    pub proof: Option<Proof>,
    /// White's score between ordinary players: the bots of the study's budget, at its `sims`. Variants are compared by
    /// it, unless both are proven, and then there may be none.
    #[serde(default)]
    pub ordinary: Option<Rung>,
    /// How the best play was looked for, if it is stronger than ordinary play and is not proven.
    #[serde(default)]
    pub best_play: Option<BestPlay>,
    /// What each first move is worth with the best play, the best for the mover first.
    #[serde(default)]
    pub first_move_values: Vec<MoveValue>,
    /// The position in which those moves are made, if it follows a set-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_move_position: Option<String>,
    /// White's score from random play up to the strongest.
    pub ladder: Vec<Rung>,
    /// How the score, the draws and the length move as the bots get stronger.
    #[serde(default)]
    pub trends: Vec<Trend>,
    /// The checks on the ordinary bots, if there are bots.
    pub diagnostics: Option<Diagnostics>,
    /// What the games behind the score were like.
    pub profile: Option<Profile>,
    /// Those of ordinary play.
    #[serde(skip)]
    pub(crate) tables: Option<Crosstables>,
}

impl Measurement {
    /// The position of [`Self::first_move_values`].
    pub(crate) fn first_move_state<G: Game>(&self, game: &G) -> G::State {
        let stored = self.first_move_position.as_ref().and_then(|text| game.parse_position(text).ok());
        stored.unwrap_or_else(|| game.start())
    }

    /// A measurement with only a score, and no bots or checks.
    pub(crate) fn bare(
        variant: &str,
        estimate: Estimate,
        draw_rate: Option<f64>,
        first_mover: Player,
    ) -> Self {
        Self {
            variant: variant.to_owned(),
            estimate,
            adjusted: None,
            variance_shares: None,
            to_halve: None,
            draw_rate,
            first_mover,
            proof: None,
            ordinary: None,
            best_play: None,
            first_move_values: Vec::new(),
            first_move_position: None,
            ladder: Vec::new(),
            trends: Vec::new(),
            diagnostics: None,
            profile: None,
            tables: None,
        }
    }

    /// How many ordinary bots it has.
    pub(crate) fn ordinary_bots(&self) -> usize {
        self.ordinary.as_ref().map_or(0, |ordinary| ordinary.estimate.bots)
    }

    /// How many bots were trained, with those added for the best play. Each of them began as an ordinary bot.
    pub(crate) fn all_bots(&self) -> usize {
        self.ordinary_bots().max(self.estimate.bots)
    }

    /// What its interval says, unless stronger play might overturn that.
    pub fn verdict(&self, margin: f64) -> Verdict {
        if self.open_question().is_some() {
            Verdict::Unclear
        } else {
            Verdict::of(self.estimate.interval, margin)
        }
    }

    /// Why its score cannot be taken for the game's, however narrow the interval is.
    pub fn open_question(&self) -> Option<OpenQuestion> {
        self.best_play.as_ref()?.open_question
    }
}

/// The strongest play that a study reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestPlay {
    /// The simulations that its bots play with.
    pub sims: u32,
    /// How many times as long as the ordinary bots they were trained.
    pub training: u32,
    /// The games that its tree of openings was grown from.
    pub opening_games: u64,
    /// The folder of the run of its first bot, within the cell's.
    pub run: String,
    /// Their score against the reference agent.
    pub strength: Estimate,
    /// A side that the ordinary bots could not play, so that all were trained further.
    pub trained_side: Option<Player>,
    /// What keeps it from giving a verdict.
    pub open_question: Option<OpenQuestion>,
}

/// A reason to think that stronger play would give another verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OpenQuestion {
    /// The time was up before any play stronger than the ordinary was measured.
    Unchecked,
    /// A best response does far better with this side than the bots do.
    UnplayedSide(Player),
    /// The last step up in strength moved the score, and another such step would change the verdict.
    StillMoving,
    /// The game is small and has no chance, so that good play would give one result nearly always. The bots' does not.
    NoSteadyResult,
}

/// What one first move is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveValue {
    /// The move, as text.
    pub action: String,
    /// White's score after it.
    pub score: f64,
    /// Whether the solver gave that score.
    pub proven: bool,
    /// The games that it rests on otherwise.
    pub games: u64,
    /// Whether it is the one to open with under the pie rule: the nearest to one half, if any is near.
    pub fairest: bool,
}

impl MoveValue {
    /// Sorts the moves of a position from the mover's best, and marks the fairest.
    pub(crate) fn ranked<G: Game>(mut moves: Vec<Self>, game: &G, state: &G::State) -> Vec<Self> {
        const NEAR: f64 = 0.25;
        let worth = |one: &Self| f64::from(game.mover(state).sign()) * one.score;
        moves.sort_by(|a, b| worth(b).total_cmp(&worth(a)).then_with(|| a.action.cmp(&b.action)));
        // A move that few games tried is not preferred for its luck.
        let edge = |one: &Self| {
            (one.score - 0.5).abs() + if one.proven { 0.0 } else { NEAR / (one.games as f64).sqrt() }
        };
        if let Some(fairest) = moves.iter_mut().min_by(|a, b| edge(a).total_cmp(&edge(b))) {
            // The pie rule waits for the end of the set-up.
            fairest.fairest = (fairest.score - 0.5).abs() <= NEAR && !game.is_setting_up(state);
        }
        moves
    }
}

/// The size and cost of a larger measurement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projection {
    /// Its bots, with those that there are.
    pub bots: usize,
    /// The games behind its score.
    pub games: u64,
    /// The work that it adds, as a multiple of the work so far.
    pub cost: f64,
}

/// What the solver proved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// The result of perfect play, or `None` where chance decides it.
    pub result: Option<Outcome>,
    /// First actions that keep it.
    pub best: Vec<String>,
    /// The distinct positions that it stored.
    pub positions: u64,
}

/// White's score at one level of play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    /// `random`, `perfect`, or `sims=N` for the study's bots against each other, with what else makes them stronger.
    pub level: String,
    /// White's score.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The share of the games that were drawn, where it is known.
    pub draw_rate: Option<f64>,
}

impl Rung {
    pub(crate) fn of_bots(sims: u32, estimate: Estimate, draw_rate: f64) -> Self {
        Self { level: format!("sims={sims}"), estimate, draw_rate: Some(draw_rate) }
    }
}

/// Other views of the same bots, to hold against the primary estimate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics {
    /// White's score when each bot plays itself.
    pub self_play: Estimate,
    /// White's score after random openings; `None` if the game is too short for them.
    pub varied_openings: Option<Estimate>,
    /// The bots' score against each other with a quarter of the search; `None` if they do not search.
    pub skill: Option<Estimate>,
    /// The bots' score against the reference agent, in both seats.
    pub strength: Estimate,
    /// Each bot.
    pub bots: Vec<StudyBot>,
    /// How many stages of each bot played.
    #[serde(default)]
    pub snapshots: Option<usize>,
    /// The mean number of games that a bot was trained or fine-tuned for, if its file says.
    #[serde(default)]
    pub training_games: Option<f64>,
}

/// One of a cell's bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyBot {
    /// Its run's folder within the cell's.
    pub run: String,
    /// The seed that it was trained from.
    pub seed: u64,
    /// The hash of its weights.
    pub hash: String,
    /// Whether it is an ONNX network that the user brought.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_onnx: bool,
    /// The expected score that it may give up to vary its play.
    pub tolerance: f64,
    /// Its score against the other bots, in both seats.
    pub score: f64,
    /// Its score as White against each bot, itself included.
    pub as_white: Vec<f64>,
}
