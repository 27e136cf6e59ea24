//! White's score when one agent plays both seats, and what its games look like.

mod lead;
mod openings;
mod profile;
mod tally;
mod verdict;

use std::ops::ControlFlow;

use evenboard_agent::Contestant;
use evenboard_env::{Game, Player};
pub use lead::{Lead, LeadSource};
pub use profile::{Ending, FirstMove, Lengths, MainLine, Profile, RuleUse};
use serde::{Deserialize, Serialize};
pub(crate) use tally::Tally;
pub use verdict::Verdict;

use crate::matches::match_so_far;
use crate::play::arena::{Arena, Seating};
use crate::play::repeats::repeats_warning;
use crate::play::unfinished::Unfinished;
use crate::stats::ControlVariate;
use crate::{Adjusted, EvalError, MatchResult, Schedule, VERSION};

/// One agent's games against itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// The agent's text.
    pub agent: String,
    /// The hash of its weights, if it is a bot.
    pub hash: Option<String>,
    /// White's mean score.
    pub score: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// In a game with dice, the score with their luck taken out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Adjusted>,
    /// What the interval says.
    pub verdict: Verdict,
    /// What the games were like.
    #[serde(flatten)]
    pub profile: Profile,
}

/// One level against the level before it. Where luck decides the game, more search scores near one half.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillStep {
    /// The agent whose score is given.
    pub agent: String,
    /// Its opponent.
    pub against: String,
    /// Games played, half in each seat.
    pub games: u64,
    /// The mean score.
    pub score: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

/// White's score at each of several levels of play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Balance {
    /// The variant, in canonical form.
    pub variant: String,
    /// One for each agent.
    pub levels: Vec<Level>,
    /// Each agent against the one before it.
    pub skill: Vec<SkillStep>,
    /// What makes an interval or a verdict doubtful.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Who makes the first move, once any set-up is over.
    pub first_mover: Player,
    /// How near one half an interval must lie to be fair.
    pub margin: f64,
    /// The position that games began from, if not the variant's start.
    pub position: Option<String>,
    /// Random decisions at the start of each game.
    pub opening: u32,
    /// The number of actions at which games were cut off, if there was one.
    pub max_length: Option<usize>,
    /// The seed.
    pub seed: u64,
    /// Evenboard's version.
    pub version: String,
}

impl Balance {
    /// All the games that [`balance`] plays for this many agents and games for each.
    pub fn total_games(agents: usize, games: u64) -> u64 {
        let agents = agents as u64;
        games
            .saturating_mul(agents)
            .saturating_add(skill_games(games).saturating_mul(agents.saturating_sub(1)))
    }
}

/// Plays the schedule with each agent in both seats, and a quarter as many games between each agent and the next.
pub fn balance<G: Game>(
    game: &G,
    agents: &[Contestant<G>],
    schedule: &Schedule,
    margin: f64,
) -> Result<Balance, EvalError> {
    balance_so_far(game, agents, schedule, margin).map_err(|unfinished| unfinished.error)
}

/// As [`balance`], but a failure comes with the result of the games before it.
pub fn balance_so_far<G: Game>(
    game: &G,
    agents: &[Contestant<G>],
    schedule: &Schedule,
    margin: f64,
) -> Result<Balance, Unfinished<Balance>> {
    Verdict::check_margin(margin).map_err(EvalError::Setting)?;
    if schedule.book.is_some() {
        return Err(
            EvalError::Setting("a balance is that of one position, so it takes no book".to_owned()).into()
        );
    }
    let start = schedule.start(game)?;
    let between =
        Schedule { games: skill_games(schedule.games), record: None, ..schedule.clone() }.unadjusted();
    let mut levels = Vec::new();
    let mut steps = Vec::new();
    let mut play = || {
        for agent in agents {
            Unfinished::keep(level_so_far(game, agent, schedule, margin), &mut levels)?;
        }
        for pair in agents.windows(2) {
            Unfinished::keep(match_so_far(game, &pair[1], &pair[0], &between, None), &mut steps)?;
        }
        Ok::<_, EvalError>(())
    };
    let error = match play() {
        Err(error) if levels.is_empty() => return Err(error.into()),
        played => played.err(),
    };
    let step = |MatchResult { agents: [agent, against], games, score, interval, .. }| SkillStep {
        agent: agent.agent,
        against: against.agent,
        games,
        score,
        interval,
    };
    let repeats = |Level { agent, profile, .. }: &Level| {
        repeats_warning(agent, profile.distinct_games, profile.games, "games")
    };
    let notes = agents.iter().filter_map(Contestant::note).map(str::to_owned);
    let result = Balance {
        variant: game.variant().to_string(),
        warnings: notes.chain(levels.iter().filter_map(repeats)).collect(),
        levels,
        skill: steps.into_iter().map(step).collect(),
        first_mover: game.first_mover(&start),
        margin,
        position: schedule.position.as_ref().map(|_| game.position(&start)),
        opening: schedule.opening,
        max_length: schedule.max_length,
        seed: schedule.seed,
        version: VERSION.to_owned(),
    };
    Unfinished::from_parts(result, error)
}

fn skill_games(games: u64) -> u64 {
    2 * games.div_ceil(8)
}

pub(crate) fn level<G: Game>(
    game: &G,
    agent: &Contestant<G>,
    schedule: &Schedule,
    margin: f64,
) -> Result<Level, EvalError> {
    level_so_far(game, agent, schedule, margin).map_err(|unfinished| unfinished.error)
}

fn level_so_far<G: Game>(
    game: &G,
    agent: &Contestant<G>,
    schedule: &Schedule,
    margin: f64,
) -> Result<Level, Unfinished<Level>> {
    let arena = Arena::new(game, &[agent], schedule)?;
    let mut tally = Tally::new(game, arena.start.clone());
    let mut control_variate = ControlVariate::default();
    let ended = arena.play(
        |opening_id| Seating { seats: [0, 0], opening_id },
        |played| {
            tally.add(&played, [0, 0]);
            control_variate.add(played.outcome.score(Player::White), played.luck, 1.0);
            Ok(ControlFlow::Continue(()))
        },
    );
    let error = match ended {
        Err(error) if tally.scores.count == 0.0 => return Err(error.into()),
        ended => ended.err(),
    };
    let interval = tally.scores.interval();
    let level = Level {
        agent: agent.name().to_owned(),
        hash: agent.hash().map(str::to_owned),
        score: tally.scores.mean(),
        interval,
        adjusted: control_variate.result(),
        verdict: Verdict::of(interval, margin),
        profile: tally.profile(),
    };
    Unfinished::from_parts(level, error)
}
