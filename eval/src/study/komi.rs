//! The komi that should make a game even, from games that are scored again under other values.

use std::ops::ControlFlow;

use evenboard_agent::Contestant;
use evenboard_env::{Action, Game, OptionKind, OptionSpec, Player, Variant};
use serde::{Deserialize, Serialize};

use super::Builder;
use crate::play::arena::{Arena, Seating};
use crate::{EvalError, Schedule};

const MAX_GAMES: u64 = 300;
/// Players who are sure of the result no longer fight for points, so from this edge on the winner's lead is too small.
const ONE_SIDED_FROM: f64 = 0.3;

/// The komi that comes nearest to making the base even.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FairKomi {
    /// The option that sets it.
    pub option: String,
    /// Its value.
    pub value: f64,
    /// White's score if the ordinary bots' games had been counted with it.
    pub score: f64,
    /// Whether the games were so one-sided that the fair komi may lie further out.
    pub is_bound: bool,
}

/// The option that gives Black points, under its short name if it has one.
pub(crate) fn komi_option(variant: &Variant) -> Option<&OptionSpec> {
    let is_komi =
        |option: &&OptionSpec| option.name.rsplit('.').next() == Some("komi") && variant.applies(option);
    variant.spec().every_option().find(is_komi)
}

/// `None` if the game has no komi, or no other value would have changed a result.
pub(crate) fn fair_komi<G: Game>(
    game: &G,
    build: Builder<G>,
    players: &[Contestant<G>],
    schedule: Schedule,
) -> Result<Option<FairKomi>, EvalError> {
    let variant = game.variant();
    let Some(&OptionSpec { name, kind: OptionKind::Halves(least, most), .. }) = komi_option(variant) else {
        return Ok(None);
    };
    let games = play(game, players, Schedule { games: schedule.games.min(MAX_GAMES), ..schedule })?;
    let score_at = |halves: i64| {
        let other = variant.with(name, &(halves as f64 / 2.0).to_string()).and_then(build).ok()?;
        let scores: Option<f64> = games.iter().map(|actions| score_of(&other, actions)).sum();
        Some(scores? / games.len() as f64)
    };
    let now = (2.0 * variant.number(name)) as i64;
    let [Some(score), Some(first), Some(last)] = [now, 2 * least, 2 * most].map(score_at) else {
        return Ok(None);
    };
    if first == last {
        return Ok(None);
    }
    // The score moves one way with the komi, so the value is found by bisection.
    let mut ends = [(2 * least, first), (2 * most, last)];
    while ends[1].0 - ends[0].0 > 1 {
        let middle = ends[0].0.midpoint(ends[1].0);
        let Some(score) = score_at(middle) else { return Ok(None) };
        ends[usize::from((score > 0.5) != (first > last))] = (middle, score);
    }
    let nearest = [(now, score), ends[0], ends[1]]
        .into_iter()
        .min_by(|a, b| (a.1 - 0.5).abs().total_cmp(&(b.1 - 0.5).abs()));
    Ok(nearest.map(|(halves, fairer)| FairKomi {
        option: name.to_owned(),
        value: halves as f64 / 2.0,
        score: fairer,
        is_bound: (score - 0.5).abs() >= ONE_SIDED_FROM,
    }))
}

fn play<G: Game>(
    game: &G,
    players: &[Contestant<G>],
    schedule: Schedule,
) -> Result<Vec<Vec<Action>>, EvalError> {
    let count = players.len();
    let seating = |opening_id: u64| {
        let number = opening_id as usize;
        let other = 1 + number / count % (count - 1).max(1);
        Seating { seats: [number % count, (number + other) % count], opening_id }
    };
    let mut games = Vec::new();
    Arena::new(game, &players.iter().collect::<Vec<_>>(), &schedule.unadjusted())?.play(
        seating,
        |played| {
            games.push(played.actions);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(games)
}

/// White's score if these actions are played. `None` if they are no whole game under these rules.
fn score_of<G: Game>(game: &G, actions: &[Action]) -> Option<f64> {
    let mut state = game.start();
    for &action in actions {
        if !game.actions(&state).contains(&action) {
            break;
        }
        game.apply(&mut state, action);
    }
    Some(game.turn(&state).outcome()?.score(Player::White))
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    use super::*;

    fn fair_komi_of(variant: &str) -> Option<FairKomi> {
        let game = AnyGame::parse(variant).unwrap();
        let random = Contestant::parse("random", &game, |_| None).unwrap();
        fair_komi(&game, AnyGame::new, &[random], Schedule::new(MAX_GAMES)).unwrap()
    }

    #[test]
    fn random_players_need_next_to_no_komi_whatever_they_were_given() {
        let komi = fair_komi_of("first-to-8:width=5,height=6,rows=2,komi=3").unwrap();
        assert_eq!(komi.option, "komi");
        assert!(komi.value.abs() <= 0.5, "{komi:?}");
        assert!((komi.score - 0.5).abs() < 0.1, "{komi:?}");
        assert!(komi.is_bound);
    }

    #[test]
    fn a_game_that_is_never_counted_has_none() {
        assert_eq!(fair_komi_of("hex:size=3"), None);
    }
}
