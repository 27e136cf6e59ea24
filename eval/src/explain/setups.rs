//! The best and worst set-ups. Games from random ones give each choice a weight, and fresh games test the extremes.

use std::collections::BTreeMap;

use evenboard_env::{Action, Game, GameRng, Player, Turn};

use super::jackknife::estimate_score;
use super::names::words_at;
use super::regression::{Row, fit};
use super::results::{SetUp, SetUps};
use super::sampler::Sampler;
use crate::play::arena::PlayedGame;
use crate::{EvalError, Schedule};

const CHOICE_PENALTY: f64 = 10.0;

/// An action's text, with the index of the side that plays it.
type Choice = (usize, String);

pub(super) fn setups<G: Game>(sampler: &Sampler<G>, games: u64) -> Result<Vec<SetUps>, EvalError> {
    let game = sampler.game;
    let mut found = Vec::new();
    // Taking out the luck of the dice leaves less noise to hide the weights.
    let schedule = Schedule { adjusts: true, ..sampler.schedule("random set-ups", games) };
    let weights = weights(game, &sampler.play(schedule, Some(&|_, rng| set_up(game, rng, |_, _| None)))?);
    for side in Player::BOTH.into_iter().filter(|side| weights.keys().any(|(own, _)| *own == side.index())) {
        let test = |name: &str, sign: f64| -> Result<Option<SetUp>, EvalError> {
            let choose = |state: &G::State, player: Player| {
                let weight = |action: &Action| weights.get(&(side.index(), game.action_text(state, *action)));
                let worth = |action: &Action| sign * f64::from(side.sign()) * weight(action).unwrap_or(&0.0);
                game.actions(state)
                    .into_iter()
                    .filter(|_| player == side)
                    .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            };
            let schedule = sampler.schedule(&format!("{side}'s {name} set-up"), games.div_ceil(4));
            let played = sampler.play(schedule, Some(&|_, rng| set_up(game, rng, choose)))?;
            let (choices, state) = choices(game, &played[0]);
            let mut actions: Vec<_> =
                choices.into_iter().filter(|(own, _)| *own == side.index()).map(|(_, text)| text).collect();
            actions.sort();
            let own = estimate_score(
                &played.iter().map(|one| (one.seating, one.outcome.score(side))).collect::<Vec<_>>(),
            );
            Ok(own.map(|own| SetUp {
                actions,
                words: unseen_choices(game, &played[0], side),
                position: game.position(&state),
                own,
            }))
        };
        if let (Some(best), Some(worst)) = (test("best", 1.0)?, test("worst", -1.0)?) {
            let [one, other] =
                [&best, &worst].map(|set_up| (set_up.own.interval[1] - set_up.own.interval[0]) / 2.0);
            let gap = best.own.score - worst.own.score;
            let half_width = one.hypot(other);
            found.push(SetUps {
                side,
                best,
                worst,
                gap,
                interval: [(gap - half_width).max(-1.0), (gap + half_width).min(1.0)],
            });
        }
    }
    Ok(found)
}

/// A whole set-up, at random wherever `choose` gives nothing.
fn set_up<G: Game>(
    game: &G,
    rng: &mut GameRng,
    choose: impl Fn(&G::State, Player) -> Option<Action>,
) -> Vec<Action> {
    let mut state = game.start();
    let mut line = Vec::new();
    let mut scratch = Vec::new();
    while game.is_setting_up(&state) {
        let chosen = match game.turn(&state) {
            Turn::Player(player) => choose(&state, player),
            Turn::Chance => None,
            Turn::Over(_) => break,
        };
        let action = chosen.unwrap_or_else(|| game.random_action(&state, rng, &mut scratch));
        game.apply(&mut state, action);
        line.push(action);
    }
    line
}

/// The choices of a game's set-up, and the state after them.
fn choices<G: Game>(game: &G, played: &PlayedGame) -> (Vec<Choice>, G::State) {
    let mut state = game.start();
    let mut choices = Vec::new();
    for &action in &played.actions {
        if !game.is_setting_up(&state) {
            break;
        }
        if let Turn::Player(player) = game.turn(&state) {
            choices.push((player.index(), game.action_text(&state, action)));
        }
        game.apply(&mut state, action);
    }
    (choices, state)
}

/// The side's choices that touch no square, in words.
fn unseen_choices<G: Game>(game: &G, played: &PlayedGame, side: Player) -> Vec<String> {
    let mut state = game.start();
    let mut words = Vec::new();
    for (index, &action) in played.actions.iter().enumerate() {
        if !game.is_setting_up(&state) {
            break;
        }
        if game.turn(&state) == Turn::Player(side)
            && game.action_view(&state, action).squares().next().is_none()
        {
            words.push(words_at(game, &played.actions, index));
        }
        game.apply(&mut state, action);
    }
    words
}

/// What each choice adds to White's chances.
fn weights<G: Game>(game: &G, games: &[PlayedGame]) -> BTreeMap<Choice, f64> {
    let mut columns = BTreeMap::new();
    let mut row = |played: &PlayedGame| {
        let column = |choice| {
            let next = columns.len() + 1;
            (*columns.entry(choice).or_insert(next), 1.0)
        };
        let features = choices(game, played).0.into_iter().map(column).chain([(0, 1.0)]).collect();
        Row { features, score: played.outcome.score(Player::White) - played.luck.unwrap_or(0.0), weight: 1.0 }
    };
    let rows: Vec<_> = games.iter().map(&mut row).collect();
    let count = columns.len() + 1;
    let weights = fit(&rows.iter().collect::<Vec<_>>(), &vec![CHOICE_PENALTY; count], vec![0.0; count]);
    columns.into_iter().map(|(choice, column)| (choice, weights[column])).collect()
}
