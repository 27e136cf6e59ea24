//! The tree of openings. The same moves are one opening, in any order and after any set-up and rolls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use evenboard_env::{Game, Player};

use super::jackknife::{MIN_BOTS, estimate_score};
use super::names::words_at;
use super::results::{Answer, Opening, ScoreEstimate};
use super::trace::{GameTrace, OpeningMove};
use crate::Record;

/// A branch needs this share of the games, and this many.
const MIN_SHARE: f64 = 0.03;
const MIN_GAMES: usize = 5;
const MAX_BRANCHES: usize = 6;

/// Moves with the seats that made them, sorted.
type Key<'a> = Vec<(usize, &'a str)>;

fn key(moves: &[OpeningMove]) -> Key<'_> {
    key_by(moves, |played| &played.text)
}

fn key_by<'a>(moves: &'a [OpeningMove], text: fn(&OpeningMove) -> &str) -> Key<'a> {
    let mut key: Key = moves.iter().map(|played| (played.seat.index(), text(played))).collect();
    key.sort_unstable();
    key
}

struct Tree<'a, G> {
    game: &'a G,
    reached: BTreeMap<Key<'a>, Vec<&'a GameTrace>>,
    listed: BTreeSet<Key<'a>>,
    games: usize,
    players: usize,
}

/// A move that follows an opening.
struct Reply<'a> {
    played: &'a OpeningMove,
    /// A game in which it did.
    trace: &'a GameTrace,
    leads_to: Key<'a>,
}

pub(super) fn openings<G: Game>(game: &G, traces: &[GameTrace], players: usize) -> Vec<Opening> {
    let mut reached = BTreeMap::<_, Vec<_>>::new();
    for trace in traces {
        (0..=trace.opening.len())
            .for_each(|depth| reached.entry(key(&trace.opening[..depth])).or_default().push(trace));
    }
    Tree { game, reached, listed: BTreeSet::new(), games: traces.len(), players }.branches(&Key::new(), &[])
}

impl<'a, G: Game> Tree<'a, G> {
    /// The commonest first. Each was played after `line` in just that order, so that its diagram shows the line.
    fn replies(&self, from: &Key<'a>, line: &[String]) -> Vec<Reply<'a>> {
        let follows_line =
            |trace: &&&GameTrace| trace.opening.iter().zip(line).all(|(played, text)| played.text == *text);
        let mut next = BTreeMap::new();
        for &trace in self.reached[from].iter().filter(follows_line) {
            if let Some(played) = trace.opening.get(from.len()) {
                next.entry(key(&trace.opening[..=from.len()])).or_insert((played, trace));
            }
        }
        let mut replies: Vec<_> =
            next.into_iter().map(|(leads_to, (played, trace))| Reply { played, trace, leads_to }).collect();
        replies.sort_by_key(|reply| Reverse(self.reached[&reply.leads_to].len()));
        replies
    }

    fn words(&self, reply: &Reply) -> String {
        words_at(self.game, &reply.trace.played.actions, reply.played.index)
    }

    fn bots(&self, at: &Key<'a>, side: Player) -> usize {
        self.reached[at]
            .iter()
            .map(|trace| trace.played.seating.seats[side.index()])
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// `None` if few bots chose the move, since its score is then confounded with their strength.
    fn white(&self, at: &Key<'a>, side: Player) -> Option<ScoreEstimate> {
        if self.players >= MIN_BOTS && self.bots(at, side) < MIN_BOTS {
            return None;
        }
        estimate_score(
            &self.reached[at]
                .iter()
                .map(|trace| (trace.played.seating, trace.white_score()))
                .collect::<Vec<_>>(),
        )
    }

    fn best_answer(&self, to: &Key<'a>) -> Option<Answer> {
        // An answer has no diagram, so the moves before it may have come in any order.
        let replies = self.replies(to, &[]).into_iter().filter(|reply| reply.played.seat == Player::Black);
        let scored = replies.filter_map(|reply| Some((self.white(&reply.leads_to, Player::Black)?, reply)));
        // Ranked by the upper bound, or a rare reply that was lucky would often come first.
        let (white, reply) = scored.min_by(|a, b| a.0.interval[1].total_cmp(&b.0.interval[1]))?;
        Some(Answer { action: reply.played.text.clone(), words: Some(self.words(&reply)), white })
    }

    fn branches(&mut self, from: &Key<'a>, line: &[String]) -> Vec<Opening> {
        let mut branches = Vec::new();
        for reply in self.replies(from, line).into_iter().take(MAX_BRANCHES) {
            let Reply { played, trace, leads_to } = &reply;
            let games = self.reached[leads_to].len();
            let share = games as f64 / self.games as f64;
            if games >= MIN_GAMES && share >= MIN_SHARE && self.listed.insert(leads_to.clone()) {
                let moves = [line, std::slice::from_ref(&played.text)].concat();
                let actions = &trace.played.actions[..=played.index];
                branches.push(Opening {
                    words: Some(self.words(&reply)),
                    example: Record::new(self.game, &self.game.start(), actions, ["", ""]).actions,
                    games: games as u64,
                    share,
                    bots: self.bots(leads_to, played.seat),
                    white: self.white(leads_to, played.seat),
                    best_answer: self.best_answer(leads_to),
                    replies: self.branches(leads_to, &moves),
                    moves,
                });
            }
        }
        branches
    }
}

/// A game with the commonest opening by piece and destination, and how many games had that.
pub(super) fn commonest<'a>(traces: impl Iterator<Item = &'a GameTrace>) -> Option<(&'a GameTrace, usize)> {
    let mut counts = BTreeMap::new();
    for trace in traces {
        counts.entry(key_by(&trace.opening, |played| &played.piece_and_square)).or_insert((trace, 0)).1 += 1;
    }
    counts.into_values().max_by_key(|&(_, games)| games)
}
