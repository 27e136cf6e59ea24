//! A round robin between runs, and all that is counted in it.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use evenboard_agent::Contestant;
use evenboard_env::{Action, Game, GameRng, Outcome, Player};
use serde::{Deserialize, Serialize};

use crate::balance::Tally;
use crate::play::arena::{Arena, PlayedGame, Seating};
use crate::play::refutations::Refutations;
use crate::stats::{ControlVariate, Crosstable, Matchups, Scores, pair_index, pairs};
use crate::study::results::metrics::Crosstables;
use crate::{Adjusted, Estimate, EvalError, Profile, Schedule, VarianceShares};

/// For each run, equally many of its snapshots as players.
pub(crate) type Team<G> = Vec<Vec<Contestant<G>>>;

/// Who played a game: first the player from the first team.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fixture {
    pub bots: [usize; 2],
    pub snapshots: [usize; 2],
    /// The first player's.
    pub seat: Player,
}

/// Each run against each other, in both orders.
pub(crate) fn pairings(bots: usize) -> Vec<[usize; 2]> {
    pairs(bots).flat_map(|[low, high]| [[low, high], [high, low]]).collect()
}

/// Who meets whom.
pub(crate) struct Fixtures<'a, G: Game> {
    pub teams: [&'a Team<G>; 2],
    pub pairings: &'a [[usize; 2]],
    /// Otherwise the first team has White.
    pub swap_seats: bool,
    /// The actions that each game begins with.
    pub openings: Option<&'a [Vec<Action>]>,
    /// The moves that are overruled.
    pub refutations: Option<&'a Refutations>,
    /// The numbers of the games to play, if not all are.
    pub only: Option<Range<u64>>,
}

impl<'a, G: Game> Fixtures<'a, G> {
    pub fn new(teams: [&'a Team<G>; 2], pairings: &'a [[usize; 2]]) -> Self {
        Self { teams, pairings, swap_seats: false, openings: None, refutations: None, only: None }
    }

    /// Plays the schedule for each pairing, with its snapshots meeting in turn.
    pub fn play(
        &self,
        game: &G,
        schedule: Schedule,
        mut consume: impl FnMut(Fixture, &PlayedGame),
    ) -> Result<(), EvalError> {
        let Self { teams, pairings, swap_seats, openings, refutations, .. } = *self;
        let each = schedule.games as usize;
        let [own, other] = teams.map(|team| team[0].len());
        let schedule = Schedule { games: (each * pairings.len()) as u64, ..schedule };
        let opening = openings.map(|lines| |number: u64, _: &mut GameRng| lines[number as usize].clone());
        let overrule = refutations.map(|all| |line: &[Action], chosen| all.overrule(line, chosen));
        let mut arena =
            Arena::new(game, &teams.into_iter().flatten().flatten().collect::<Vec<_>>(), &schedule)?;
        arena.opening_generator = opening.as_ref().map(|opening| opening as _);
        arena.overruler = overrule.as_ref().map(|overrule| overrule as _);
        arena.numbers = self.only.clone().unwrap_or(0..schedule.games);
        let fixture = |opening_id: u64| {
            let pairing = opening_id as usize / each;
            let number = opening_id as usize % each;
            let (turn, seat) = if swap_seats { (number / 2, number % 2) } else { (number, 0) };
            // Pairings start at different snapshots, so that few games still use them all.
            let turn = turn + pairing;
            let snapshots = [turn % own, (turn + turn / own) % other];
            Fixture { bots: pairings[pairing], snapshots, seat: Player::BOTH[seat] }
        };
        let seating = |opening_id: u64| {
            let Fixture { bots, snapshots, seat } = fixture(opening_id);
            let mut seats =
                [bots[0] * own + snapshots[0], teams[0].len() * own + bots[1] * other + snapshots[1]];
            seats.rotate_left(seat.index());
            Seating { seats, opening_id }
        };
        arena.play(seating, |played| {
            consume(fixture(played.seating.opening_id), &played);
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// What a team's games among its own runs came to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RoundRobin {
    /// White's score by pair.
    pub table: Crosstable,
    pub games: Scores,
    /// White's score by White's run and Black's. A run does not play itself.
    pub as_white: Vec<Vec<Scores>>,
    pub adjusted: Option<Adjusted>,
    pub adjusted_games: Scores,
    pub variance_shares: Option<VarianceShares>,
    pub profile: Profile,
    pub tables: Crosstables,
}

impl RoundRobin {
    /// Plays the schedule's games for each pairing.
    pub fn play<G: Game>(game: &G, team: &Team<G>, schedule: Schedule) -> Result<Self, EvalError> {
        let pairings = pairings(team.len());
        Self::of(game, team, |count| Fixtures::new([team, team], &pairings).play(game, schedule, count))
    }

    /// Counts the games that `games` hands to its argument, which must be in the order of their numbers.
    pub fn of<G: Game>(
        game: &G,
        team: &Team<G>,
        games: impl FnOnce(&mut dyn FnMut(Fixture, &PlayedGame)) -> Result<(), EvalError>,
    ) -> Result<Self, EvalError> {
        let bots = team.len();
        let count = pairs(bots).count();
        let mut matchups = Matchups::new(bots, team[0].len());
        let mut control_variate = ControlVariate::default();
        let mut tally = Tally::new(game, game.start());
        let mut adjusted = vec![Scores::default(); count];
        let mut lengths = vec![Scores::default(); count];
        let mut draws = vec![0; count];
        let mut endings: BTreeMap<&'static str, Vec<u64>> = BTreeMap::new();
        games(&mut |fixture, played| {
            let pair = pair_index(fixture.bots);
            let score = played.outcome.score(Player::White);
            matchups.add(fixture.bots, fixture.snapshots, score);
            adjusted[pair].add(control_variate.add(score, played.luck, 1.0));
            lengths[pair].add(played.actions.len() as f64);
            draws[pair] += u64::from(played.outcome == Outcome::Draw);
            endings.entry(tally.add(played, fixture.bots)).or_insert_with(|| vec![0; count])[pair] += 1;
        })?;
        let shares = |counts: &[u64]| {
            let share =
                |(&times, games): (&u64, &Scores)| Scores::of_results(times, 0, games.count as u64 - times);
            Crosstable::of_shares(bots, &counts.iter().zip(&lengths).map(share).collect::<Vec<_>>())
        };
        let row = |white| (0..bots).map(|black| matchups.pairing([white, black])).collect();
        Ok(Self {
            table: matchups.table(),
            games: matchups.all(),
            as_white: (0..bots).map(row).collect(),
            adjusted: control_variate.result(),
            adjusted_games: control_variate.adjusted,
            variance_shares: matchups.variance_shares(),
            profile: tally.profile(),
            tables: Crosstables {
                score: Crosstable::of_shares(bots, &adjusted),
                draws: shares(&draws),
                length: Crosstable::of(bots, &lengths),
                skill: None,
                endings: endings.iter().map(|(&name, counts)| (name.to_owned(), shares(counts))).collect(),
            },
        })
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::over_pairs(&self.table, self.games)
    }
}
