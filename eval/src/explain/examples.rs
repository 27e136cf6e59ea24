//! How games end, and the games that are worth stepping through.

use std::collections::BTreeMap;

use evenboard_env::{Game, Outcome, Player};

use super::names::{Names, quoted};
use super::results::Example;
use super::trace::{GameTrace, Kind};
use crate::{Ending, Record};

/// A rarer way to end has no typical game.
const TYPICAL_SHARE: f64 = 0.08;
const MAX_TYPICAL: usize = 4;
/// A kind of piece is named if it makes the last move in this share of an ending's wins.
const FINISHER_SHARE: f64 = 2.0 / 3.0;

/// The rules that ended the games, the commonest first.
pub(super) fn endings(traces: &[GameTrace]) -> Vec<Ending> {
    let mut results = BTreeMap::<_, [u64; 3]>::new();
    for trace in traces {
        results.entry(trace.end.ending).or_default()[trace.played.outcome as usize] += 1;
    }
    let ending = |(name, [white, draws, black]): (&str, [u64; 3])| Ending {
        ending: name.to_owned(),
        share: (white + draws + black) as f64 / traces.len() as f64,
        white,
        draws,
        black,
    };
    let mut endings: Vec<_> = results.into_iter().map(ending).collect();
    endings.sort_by(|a, b| b.share.total_cmp(&a.share));
    endings
}

/// For each ending, the kind of piece that makes most of its winning moves, where the winner had other kinds.
pub(super) fn finishers(traces: &[GameTrace]) -> BTreeMap<String, String> {
    let mut movers = BTreeMap::<_, Vec<Option<Kind>>>::new();
    for trace in traces.iter().filter(|trace| trace.played.outcome != Outcome::Draw) {
        let mover = trace.winning_piece.filter(|piece| trace.kinds_of(piece.side).count() > 1);
        movers.entry(trace.end.ending).or_default().push(mover.map(|piece| piece.kind));
    }
    let finisher = |(ending, kinds): (&str, Vec<Option<Kind>>)| {
        let share =
            |kind| kinds.iter().filter(|&&other| other == Some(kind)).count() as f64 / kinds.len() as f64;
        let kind = kinds.iter().flatten().find(|&&kind| share(kind) >= FINISHER_SHARE)?;
        Some((ending.to_owned(), (*kind).to_owned()))
    };
    movers.into_iter().filter_map(finisher).collect()
}

/// For each common result and ending the game of median length, the commonest first, and then the shortest win.
pub(super) fn examples<G: Game>(game: &G, names: &Names, traces: &[GameTrace]) -> Vec<Example> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for trace in traces {
        alike.entry((trace.played.outcome as usize, trace.end.ending)).or_default().push(trace);
    }
    let mut groups: Vec<_> = alike.into_values().collect();
    groups.retain(|games| games.len() as f64 >= TYPICAL_SHARE * traces.len() as f64);
    groups.sort_by_key(|games| std::cmp::Reverse(games.len()));
    let outcomes: Vec<_> = groups.iter().map(|games| games[0].played.outcome).collect();
    let mut chosen = Vec::new();
    for mut games in groups.into_iter().take(MAX_TYPICAL) {
        games.sort_by_key(|trace| trace.moves);
        let typical = games[games.len() / 2];
        let title = match typical.played.outcome {
            Outcome::White => format!("A typical win for {}", names.side(Player::White)),
            Outcome::Black => format!("A typical win for {}", names.side(Player::Black)),
            Outcome::Draw => "A typical draw".to_owned(),
        };
        let has_twin = outcomes.iter().filter(|&&outcome| outcome == typical.played.outcome).count() > 1;
        chosen.push((
            if has_twin { format!("{title}, by {}", quoted(typical.end.ending)) } else { title },
            typical,
        ));
    }
    let wins = traces.iter().filter(|trace| trace.played.outcome != Outcome::Draw);
    let shortest = wins.min_by_key(|trace| trace.moves);
    let is_shorter = |shortest: &&GameTrace| chosen.iter().all(|(_, typical)| shortest.moves < typical.moves);
    let shortest = shortest.filter(is_shorter).map(|trace| ("The shortest win".to_owned(), trace));
    let example = |(title, trace): (String, &GameTrace)| Example {
        title,
        actions: Record::new(game, &game.start(), &trace.played.actions, ["", ""]).actions,
        result: trace.played.outcome,
    };
    chosen.into_iter().chain(shortest).map(example).collect()
}
