//! One agent against another, each opening played from both sides.

pub(crate) mod learning_curve;
pub(crate) mod snapshots;
pub(crate) mod tournament;

use std::collections::HashSet;
use std::ops::ControlFlow;

use evenboard_agent::Contestant;
use evenboard_env::{Game, Player};
use evenboard_support::growing_file::GrowingFile;
use serde::{Deserialize, Serialize};

use crate::play::arena::{Arena, PlayedGame, Seating};
use crate::play::repeats::repeats_warning;
use crate::play::unfinished::Unfinished;
use crate::stats::{ControlVariate, Scores, elo_of_score};
use crate::{Adjusted, EvalError, Record, Schedule, Sprt, SprtResult, SprtVerdict, VERSION};

/// An agent as a result names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    /// Its text.
    pub agent: String,
    /// The hash of its weights, if it is a bot.
    pub hash: Option<String>,
}

impl<G: Game> From<&Contestant<G>> for Participant {
    fn from(contestant: &Contestant<G>) -> Self {
        Self { agent: contestant.name().to_owned(), hash: contestant.hash().map(str::to_owned) }
    }
}

/// A match, from the first agent's side.
#[derive(Clone, Debug, Serialize)]
pub struct MatchResult {
    /// The variant, in canonical form.
    pub variant: String,
    /// The first agent and the second.
    pub agents: [Participant; 2],
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The mean score, a draw counting half.
    pub score: f64,
    /// The score's 95% interval. A colour-swapped pair of games is one observation.
    pub interval: [f64; 2],
    /// In a game with dice, the score with their luck taken out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Adjusted>,
    /// The lead in Elo.
    pub elo: f64,
    /// The interval in Elo.
    pub elo_interval: [f64; 2],
    /// How many different games there were.
    pub distinct_games: u64,
    /// The sequential test, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtResult>,
    /// What makes the interval or the verdict doubtful.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The position that games began from, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// The file that they began from, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    /// Random decisions at the start of each game.
    pub opening: u32,
    /// The seed.
    pub seed: u64,
    /// Evenboard's version.
    pub version: &'static str,
    #[serde(skip)]
    pub(crate) pairs: Scores,
}

/// The first game of a pair whose second is still to come.
#[derive(Clone, Copy)]
struct HalfPair {
    score: f64,
    luck: Option<f64>,
    fingerprint: u64,
}

#[derive(Default)]
struct MatchTally {
    /// Losses, draws and wins.
    results: [u64; 3],
    pairs: Scores,
    control_variate: ControlVariate,
    half_pair: Option<HalfPair>,
    fingerprints: HashSet<u64>,
    pair_fingerprints: HashSet<u64>,
}

impl MatchTally {
    fn add(&mut self, game: &PlayedGame) {
        let seat = if game.seating.seats[0] == 0 { Player::White } else { Player::Black };
        let score = game.outcome.score(seat);
        let luck = game.luck.map(|luck| f64::from(seat.sign()) * luck);
        self.results[(2.0 * score) as usize] += 1;
        self.fingerprints.insert(game.fingerprint());
        match self.half_pair.take() {
            Some(first) => {
                self.pair_fingerprints.insert(first.fingerprint.rotate_left(1) ^ game.fingerprint());
                let both = first.luck.into_iter().chain(luck).reduce(|a, b| a + b);
                self.observe((first.score + score) / 2.0, both.map(|both| both / 2.0), 1.0);
            }
            None => self.half_pair = Some(HalfPair { score, luck, fingerprint: game.fingerprint() }),
        }
    }

    fn observe(&mut self, score: f64, luck: Option<f64>, weight: f64) {
        self.pairs.add_weighted(score, weight);
        self.control_variate.add(score, luck, weight);
    }
}

/// Plays `first` against `second`. The two games of a pair share their opening and their stream of dice.
///
/// With a sequential test, the schedule's games are the most that it may take.
pub fn play_match<G: Game>(
    game: &G,
    first: &Contestant<G>,
    second: &Contestant<G>,
    schedule: &Schedule,
    sprt: Option<Sprt>,
) -> Result<MatchResult, EvalError> {
    match_so_far(game, first, second, schedule, sprt).map_err(|unfinished| unfinished.error)
}

/// As [`play_match`], but a failure comes with the result of the games before it.
pub fn match_so_far<G: Game>(
    game: &G,
    first: &Contestant<G>,
    second: &Contestant<G>,
    schedule: &Schedule,
    sprt: Option<Sprt>,
) -> Result<MatchResult, Unfinished<MatchResult>> {
    let contestants = [first, second];
    let arena = Arena::new(game, &contestants, schedule)?;
    let mut record_file =
        schedule.record.as_deref().map(GrowingFile::create).transpose().map_err(EvalError::from)?;
    let mut tally = MatchTally::default();
    let mut test = None;
    let seating =
        |number: u64| Seating { seats: [[0, 1], [1, 0]][number as usize % 2], opening_id: number / 2 };
    let ended = arena.play(seating, |played| {
        tally.add(&played);
        if let Some(file) = &mut record_file {
            let names = played.seating.seats.map(|seat| contestants[seat].name());
            let record =
                Record::new(game, &arena.start_of(played.seating.opening_id)?, &played.actions, names);
            if let Err(error) = file.append(record.to_line().as_bytes()) {
                record_file = None;
                return Err(error.into());
            }
        }
        if tally.half_pair.is_none() {
            test = sprt.map(|sprt| sprt.judge(&tally.pairs));
        }
        let decided = test.is_some_and(|test| test.verdict != SprtVerdict::Undecided);
        Ok(if decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    let recorded = record_file.map_or(Ok(()), GrowingFile::finish);
    let error = match ended {
        Err(error) if tally.fingerprints.is_empty() => return Err(error.into()),
        Err(error) => Some(error),
        Ok(()) => recorded.err().map(EvalError::from),
    };

    if let Some(HalfPair { score, luck, .. }) = tally.half_pair {
        tally.observe(score, luck, 0.5);
    }
    let MatchTally {
        results: [losses, draws, wins],
        pairs,
        control_variate,
        fingerprints,
        pair_fingerprints,
        ..
    } = tally;
    let games = wins + draws + losses;
    let who = format!("{} against {}", first.name(), second.name());
    let notes = contestants.into_iter().filter_map(Contestant::note).map(str::to_owned);
    let repeats = repeats_warning(&who, pair_fingerprints.len() as u64, games / 2, "pairs of games");
    let result = MatchResult {
        variant: game.variant().to_string(),
        agents: contestants.map(Participant::from),
        games,
        wins,
        draws,
        losses,
        score: pairs.mean(),
        interval: pairs.interval(),
        adjusted: control_variate.result(),
        elo: elo_of_score(pairs.mean(), games),
        elo_interval: pairs.interval().map(|score| elo_of_score(score, games)),
        distinct_games: fingerprints.len() as u64,
        sprt: sprt.map(|sprt| sprt.judge(&pairs)),
        warnings: notes.chain(repeats).collect(),
        position: schedule.position.as_ref().map(|_| game.position(&arena.start)),
        book: schedule.book.as_ref().map(|book| book.name().to_owned()),
        opening: schedule.opening,
        seed: schedule.seed,
        version: VERSION,
        pairs,
    };
    Unfinished::from_parts(result, error)
}
