//! White's score when one agent plays both seats.

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;

use evenboard_agent::Contestant;
use evenboard_env::{Game, Player};
use serde::{Deserialize, Serialize};

use crate::arena::{Arena, Seating};
use crate::stats::Sample;
use crate::{EvalError, Schedule, VERSION};

/// What an interval of White's score says about fairness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval lies within the margin of one half.
    Fair,
    /// The interval lies above one half.
    White,
    /// The interval lies below one half.
    Black,
    /// The interval holds one half, but also edges larger than the margin.
    Unclear,
}

impl Verdict {
    /// The margin that is used unless another is given.
    pub const DEFAULT_MARGIN: f64 = 0.05;

    /// Judges an interval of White's score.
    pub fn of([low, high]: [f64; 2], margin: f64) -> Self {
        match () {
            () if 0.5 - margin <= low && high <= 0.5 + margin => Self::Fair,
            () if low > 0.5 => Self::White,
            () if high < 0.5 => Self::Black,
            () => Self::Unclear,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["fair", "white", "black", "unclear"][*self as usize])
    }
}

/// What a verdict is true of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// Of one player's games only: it shows that player's habits as much as the rules.
    Agent,
    /// Of the game, as independently trained bots play it.
    Game,
}

/// One agent's games against itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The agent's text.
    pub agent: String,
    /// The hash of its weights, if it is a bot.
    pub hash: Option<String>,
    /// Games played.
    pub games: u64,
    /// Games that White won.
    pub white: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games that Black won.
    pub black: u64,
    /// White's mean score.
    pub score: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// What the interval says.
    pub verdict: Verdict,
    /// Always [`Scope::Agent`].
    pub scope: Scope,
    /// How many different games there were.
    pub distinct_games: u64,
    /// The mean number of actions, chance included.
    pub mean_length: f64,
}

/// White's score at each of several levels of play.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Balance {
    /// The variant, in canonical form.
    pub variant: String,
    /// One for each agent.
    pub levels: Vec<Level>,
    /// The side to move where the games begin.
    pub first_mover: Player,
    /// How near one half an interval must lie to be fair.
    pub margin: f64,
    /// Random decisions at the start of each game.
    pub opening: u32,
    /// The seed.
    pub seed: u64,
    /// Evenboard's version.
    pub version: String,
}

/// Plays the schedule with each agent in both seats.
pub fn balance<G: Game>(
    game: &G,
    agents: &[Contestant<G>],
    schedule: &Schedule,
    margin: f64,
) -> Result<Balance, EvalError> {
    if !(margin > 0.0 && margin < 0.5) {
        return Err(EvalError::Setting(format!("the margin {margin} is not above 0 and below 0.5")));
    }
    Ok(Balance {
        variant: game.variant().to_string(),
        first_mover: game.mover(&schedule.start(game)?),
        levels: agents.iter().map(|agent| level(game, agent, schedule, margin)).collect::<Result<_, _>>()?,
        margin,
        opening: schedule.opening,
        seed: schedule.seed,
        version: VERSION.to_owned(),
    })
}

fn level<G: Game>(
    game: &G,
    agent: &Contestant<G>,
    schedule: &Schedule,
    margin: f64,
) -> Result<Level, EvalError> {
    let (mut results, mut scores, mut actions, mut fingerprints) =
        ([0; 3], Sample::default(), 0, HashSet::new());
    Arena::new(game, &[agent], schedule)?.play(
        |deal| Seating { seats: [0, 0], deal },
        |played| {
            results[played.outcome as usize] += 1;
            scores.add(played.outcome.score(Player::White));
            actions += played.actions.len();
            fingerprints.insert(played.fingerprint());
            Ok(ControlFlow::Continue(()))
        },
    )?;
    let [white, draws, black] = results;
    Ok(Level {
        agent: agent.name().to_owned(),
        hash: agent.hash().map(str::to_owned),
        games: schedule.games,
        white,
        draws,
        black,
        score: scores.mean(),
        interval: scores.interval(),
        verdict: Verdict::of(scores.interval(), margin),
        scope: Scope::Agent,
        distinct_games: fingerprints.len() as u64,
        mean_length: actions as f64 / schedule.games as f64,
    })
}
