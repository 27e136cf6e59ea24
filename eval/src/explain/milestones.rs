//! What goes with winning: being the first to capture, or to raise a count that the rules keep.

use std::collections::BTreeMap;

use evenboard_env::Player;

use super::jackknife::estimate_score;
use super::results::Milestone;
use super::trace::{Event, GameTrace};

/// A rarer event says little about the game as a whole.
const MIN_SHARE: f64 = 0.3;
/// The side that gets there first must be shown to score at least this.
const MIN_SCORE: f64 = 0.55;

/// The most telling first, and one for each thing that is counted.
pub(super) fn milestones(traces: &[GameTrace]) -> Vec<Milestone> {
    let mut reached = BTreeMap::<Event, Vec<(&GameTrace, Player)>>::new();
    for trace in traces {
        for (&event, &side) in &trace.firsts {
            reached.entry(event).or_default().push((trace, side));
        }
    }
    let milestone = |(event, games): (Event, Vec<(&GameTrace, Player)>)| {
        let scores: Vec<_> = games
            .iter()
            .map(|(trace, side)| (trace.played.seating, trace.played.outcome.score(*side)))
            .collect();
        // The stronger side does most things first. So White must be shown to fare better when it is first than when not.
        let white_when_first = |first: Player| {
            let games = games.iter().filter(|(_, side)| *side == first);
            estimate_score(
                &games.map(|(trace, _)| (trace.played.seating, trace.white_score())).collect::<Vec<_>>(),
            )
        };
        if white_when_first(Player::White)?.interval[0] <= white_when_first(Player::Black)?.interval[1] {
            return None;
        }
        let by_white = games.iter().filter(|(_, side)| *side == Player::White).count();
        Some(Milestone {
            count: match event {
                Event::Capture => None,
                Event::Count(label, count) => Some((label.to_owned(), count)),
            },
            share: games.len() as f64 / traces.len() as f64,
            white_first: by_white as f64 / games.len() as f64,
            leader: estimate_score(&scores)?,
        })
    };
    let mut found: Vec<_> = reached.into_iter().filter_map(milestone).collect();
    found.retain(|found| found.share >= MIN_SHARE && found.leader.interval[0] >= MIN_SCORE);
    found.sort_by(|a, b| b.leader.interval[0].total_cmp(&a.leader.interval[0]));
    let mut labels = Vec::new();
    found.retain(|found| {
        let label = found.count.as_ref().map(|(label, _)| label.clone());
        let is_new = !labels.contains(&label);
        labels.push(label);
        is_new
    });
    found
}
