//! What may be wrong with a game, each with its evidence.

use std::collections::{BTreeMap, BTreeSet};

use evenboard_agent::Contestant;
use evenboard_agent::plumbing::{GameEnd, forced_win_within, one_length, wins_by_giving_away};
use evenboard_env::view::EndingRole;
use evenboard_env::{Game, GameRng, Outcome, Player};
use evenboard_support::words::{counted, listed, percent, percent_range};

use super::names::{Names, quoted, words_at};
use super::openings::commonest;
use super::results::{Example, Flaw, FlawKind, PieceValue};
use super::sampler::Sampler;
use super::trace::{GameTrace, Kind};
use crate::{EvalError, MatchResult, Record, play_match};

/// The search for a forced win looks at this many positions for each game that is played.
const POSITIONS_PER_GAME: u64 = 500;
const MIN_POSITIONS: u64 = 100_000;
const ONE_OPENING_SHARE: f64 = 2.0 / 3.0;
const ONE_WINNER_SHARE: f64 = 0.97;
const QUICK_MOVES: usize = 10;
const MIN_GAMES_FOR_A_PATTERN: usize = 5;
/// A way of ending is reported from this share of the games on.
const COMMON_SHARE: f64 = 0.2;
/// That something never happens is said only after this many games.
pub(super) const MIN_GAMES_FOR_NEVER: usize = 100;
const IDLE_SHARE: f64 = 0.01;
/// Luck decides if even the top of a good player's interval against random play is below this.
const LUCK_SCORE: f64 = 0.62;
const LUCK_GAMES: u64 = 400;
const LUCK_SEARCHER: &str = "mcts:sims=100";

fn share(part: usize, traces: &[GameTrace]) -> f64 {
    part as f64 / traces.len() as f64
}

/// The warning, and the game that shows it.
pub(super) fn proven_win<G: Game>(game: &G, names: &Names, games: u64) -> Option<(Flaw, Example)> {
    let (winner, actions) =
        forced_win_within(game, &game.start(), (POSITIONS_PER_GAME * games).max(MIN_POSITIONS))?;
    let words: Vec<_> = (0..actions.len()).map(|index| words_at(game, &actions, index)).collect();
    let line = Record::new(game, &game.start(), &actions, ["", ""]).actions;
    let text = format!(
        "{} can force a win, whatever the opponent does. Against the longest defence: {}.",
        names.title(winner),
        words.join(", ")
    );
    let title = format!("The forced win for {}", names.side(winner));
    let example = Example { title, actions: line.clone(), result: Outcome::win(winner) };
    Some((Flaw { line, ..Flaw::new(FlawKind::ForcedOpening, text) }, example))
}

/// A game's opening as action texts, and in words.
fn opening_of<G: Game>(game: &G, trace: &GameTrace) -> (Vec<String>, String) {
    let words = trace.opening.iter().map(|played| words_at(game, &trace.played.actions, played.index));
    (trace.opening.iter().map(|played| played.text.clone()).collect(), Vec::from_iter(words).join(", "))
}

/// The side that wins nearly every game, with its wins.
fn only_winner(traces: &[GameTrace]) -> Option<(Player, usize)> {
    let wins =
        |side| (side, traces.iter().filter(|trace| trace.played.outcome == Outcome::win(side)).count());
    Player::BOTH.into_iter().map(wins).find(|&(_, wins)| share(wins, traces) >= ONE_WINNER_SHARE)
}

pub(super) fn dominant_opening<G: Game>(game: &G, names: &Names, traces: &[GameTrace]) -> Option<Flaw> {
    let (trace, games) = commonest(traces.iter())?;
    let (line, words) = opening_of(game, trace);
    let all = traces.len();
    let flaw = |text| Flaw { line, ..Flaw::new(FlawKind::ForcedOpening, text) };
    match only_winner(traces) {
        Some((side, wins)) => {
            Some(flaw(format!("{} won {wins} of the {all} games.", names.title(side))).about(side))
        }
        None if share(games, traces) >= ONE_OPENING_SHARE => Some(flaw(format!(
            "{games} of {all} games begin with the same moves, in some order or with like pieces: {words}. The opening is \
             forced, or these players know no other."
        ))),
        None => None,
    }
}

pub(super) fn quick_games<G: Game>(game: &G, traces: &[GameTrace]) -> Option<Flaw> {
    let quick =
        || traces.iter().filter(|trace| trace.moves <= QUICK_MOVES && trace.played.outcome != Outcome::Draw);
    let games = quick().count();
    let (trace, times) = commonest(quick())?;
    let (line, how) = match opening_of(game, trace) {
        _ if times < MIN_GAMES_FOR_A_PATTERN => (Vec::new(), "in many ways".to_owned()),
        (line, words) => (line, format!("{times} of them after {words}")),
    };
    let text =
        format!("{games} of {} games are won within {} moves a side, {how}.", traces.len(), QUICK_MOVES / 2);
    (share(games, traces) >= COMMON_SHARE).then(|| Flaw { line, ..Flaw::new(FlawKind::QuickGames, text) })
}

pub(super) fn shuffling(traces: &[GameTrace]) -> Option<Flaw> {
    let shuffled: Vec<_> = traces.iter().filter(|trace| trace.is_shuffled).collect();
    let limits: BTreeSet<_> = shuffled.iter().map(|trace| quoted(trace.end.ending)).collect();
    let text = format!(
        "In {} of {} games the pieces go to and fro until the rule {} stops them. {} of those are drawn.",
        shuffled.len(),
        traces.len(),
        Vec::from_iter(limits).join(" or "),
        shuffled.iter().filter(|trace| trace.played.outcome == Outcome::Draw).count()
    );
    (share(shuffled.len(), traces) >= COMMON_SHARE).then(|| Flaw::new(FlawKind::Shuffling, text))
}

/// How random games end. What they do too is in the rules, and not in how well the players play.
fn random_ends<G: Game>(game: &G) -> Vec<GameEnd> {
    let mut rng = GameRng::new(0);
    let play = |_| {
        let mut state = game.start();
        let (outcome, actions) = game.playout(&mut state, &mut rng, &mut Vec::new());
        GameEnd::new(game, &state, outcome, actions)
    };
    (0..MIN_GAMES_FOR_NEVER).map(play).collect()
}

pub(super) fn loopholes<G: Game>(game: &G, names: &Names, traces: &[GameTrace]) -> Vec<Flaw> {
    let ends: Vec<GameEnd> = traces.iter().map(|trace| trace.end).collect();
    let same_length =
        one_length(game, &ends).and_then(|_| one_length(game, &[&ends[..], &random_ends(game)].concat()));
    let found =
        [(FlawKind::WinsByGivingAway, wins_by_giving_away(game, &ends)), (FlawKind::OneLength, same_length)];
    found
        .into_iter()
        .filter_map(|(kind, warning)| Some(Flaw::new(kind, names.gloss(&warning?.message))))
        .collect()
}

pub(super) fn idle_goals<G: Game>(game: &G, all: &[GameTrace]) -> Option<Flaw> {
    let rules = game.ending_rules();
    let goals = rules.iter().filter(|rule| matches!(rule.role, EndingRole::Goal | EndingRole::Giveaway));
    let goals: Vec<_> = goals.map(|rule| rule.name).collect();
    let first = goals.first()?;
    let reached = all.iter().filter(|trace| goals.contains(&trace.end.ending)).count();
    // Where one side always wins, a goal that poor play reaches may be the loser's.
    let is_prevented =
        || only_winner(all).is_some() && random_ends(game).iter().any(|end| goals.contains(&end.ending));
    if share(reached, all) >= IDLE_SHARE || is_prevented() {
        return None;
    }
    let text = format!(
        "The goal is {} reached: {} ended {reached} of {} games, so the other endings decide.",
        if reached == 0 { "never" } else { "hardly ever" },
        listed(&goals.iter().copied().map(quoted).collect::<Vec<_>>()),
        all.len()
    );
    Some(Flaw::new(FlawKind::IdleGoal, text).about(first))
}

pub(super) fn idle_pieces(traces: &[GameTrace], values: &BTreeMap<String, PieceValue>) -> Vec<Flaw> {
    let endings: BTreeSet<_> = traces.iter().map(|trace| trace.end.ending).collect();
    // A piece such as a flag never acts, but its capture ends the game.
    let is_objective = |kind: Kind| {
        let ends_so = |ending| traces.iter().filter(move |trace| trace.end.ending == ending);
        endings.iter().any(|&ending| ends_so(ending).all(|trace| trace.last_victims.contains(kind)))
    };
    let flaw = |&kind: &Kind| {
        let active = traces.iter().filter(|trace| trace.active.contains(kind)).count();
        let counts = values.get(kind).is_some_and(|value| value.interval[0] * value.interval[1] > 0.0);
        let text = format!(
            "The {kind} hardly matters: it captured, promoted or made the winning move in {} of {}, and having more \
             of them was not shown to help. It may still block.",
            active,
            counted(traces.len() as u64, "game")
        );
        (share(active, traces) < IDLE_SHARE && !counts && !is_objective(kind))
            .then(|| Flaw::new(FlawKind::IdlePiece, text).about(kind))
    };
    // A side's only kind of piece must matter.
    let is_alone = |kind: &Kind| Player::BOTH.into_iter().any(|side| traces[0].kinds_of(side).eq([*kind]));
    traces[0].first_material.keys().filter(|kind| !is_alone(kind)).filter_map(flaw).collect()
}

pub(super) fn idle_rules<G: Game>(game: &G, traces: &[GameTrace]) -> Vec<Flaw> {
    let used = traces.iter().fold(0, |used, trace| used | trace.rules_used);
    let flaw = |(_, &rule): (usize, &&str)| {
        let text = format!("The rule {} was never used in {} games.", quoted(rule), traces.len());
        Flaw::new(FlawKind::IdleRule, text).about(rule)
    };
    // A game in code may name rules that this variant lacks, so those count only if random play meets them.
    let is_from_file = game.variant().spec().rules_text().is_some();
    let idle = !used & if is_from_file { u32::MAX } else { rules_met_at_random(game) };
    game.special_rules().iter().enumerate().filter(|(bit, _)| idle >> bit & 1 == 1).map(flaw).collect()
}

fn rules_met_at_random<G: Game>(game: &G) -> u32 {
    let mut met = 0;
    let mut rng = GameRng::new(0);
    let mut scratch = Vec::new();
    for _ in 0..MIN_GAMES_FOR_NEVER {
        let mut state = game.start();
        while game.turn(&state).outcome().is_none() {
            let action = game.random_action(&state, &mut rng, &mut scratch);
            met |= game.rules_used(&state, action);
            game.apply(&mut state, action);
        }
    }
    met
}

pub(super) fn luck<G: Game>(sampler: &Sampler<G>, traces: &[GameTrace]) -> Result<Option<Flaw>, EvalError> {
    let wins = |side| traces.iter().any(|trace| trace.played.outcome == Outcome::win(side));
    if !traces.iter().any(|trace| trace.has_rolls) || !Player::BOTH.into_iter().all(wins) {
        return Ok(None);
    }
    let parse = |text| Contestant::parse(text, sampler.game, |_| None);
    let against_random = |player: &Contestant<G>, games| -> Result<MatchResult, EvalError> {
        play_match(sampler.game, player, &parse("random")?, &sampler.schedule("against random", games), None)
    };
    // A short match is enough to show skill in most games. A plain search is tested too, since the players may be
    // weak.
    let players = [&sampler.players[0], &parse(LUCK_SEARCHER)?];
    for player in players {
        if against_random(player, LUCK_GAMES / 10)?.interval[0] > LUCK_SCORE {
            return Ok(None);
        }
    }
    let mut scores = Vec::new();
    for player in players {
        let MatchResult { score, interval, .. } = against_random(player, LUCK_GAMES)?;
        if interval[1] >= LUCK_SCORE {
            return Ok(None);
        }
        scores.push(format!("{} scores {} ({})", player.name(), percent(score), percent_range(interval)));
    }
    let text = format!("The dice decide the game. Against random moves, {}.", scores.join(", and "));
    Ok(Some(Flaw::new(FlawKind::Luck, text)))
}
