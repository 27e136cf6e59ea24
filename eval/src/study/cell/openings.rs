//! Growing a cell's tree of openings from its bots' games.

use evenboard_agent::plumbing::softmax;
use evenboard_env::{Action, Game, GameRng, Player, Turn};
use serde_json::json;

use super::context::Cell;
use super::round_robin::{Fixtures, pairings};
use super::runs::TrainedRuns;
use crate::EvalError;
use crate::play::arena::PlayedGame;
use crate::play::opening_tree::OpeningTree;
use crate::study::MoveValue;

/// The games that are chosen together. It does not follow the threads, so that the tree is the same on any machine.
const BATCH: usize = 32;
/// The tree keeps this many of the bots' own actions after those that it chose.
const KEPT_ACTIONS: usize = 12;
/// Every first move gets this many games, as long as that takes at most half of them.
const FIRST_MOVE_GAMES: usize = 6;

/// The first actions of a game, and what it was worth to White.
type Line = (Vec<Action>, f64);

/// The mean of the result and of every estimate that the bots made on the way. It varies much less than the result.
fn worth(played: &PlayedGame) -> f64 {
    let estimates = || played.estimates.iter().flatten().map(|&estimate| f64::from(estimate));
    let result = played.outcome.score(Player::White);
    (estimates().sum::<f64>() + result) / (estimates().count() + 1) as f64
}

impl<G: Game> Cell<'_, G> {
    /// Adds about this many games to the tree. `name` tells them from those of other levels.
    pub fn grow(
        &self,
        tree: &mut OpeningTree,
        name: &str,
        runs: &TrainedRuns,
        sims: u32,
        games: usize,
    ) -> Result<(), EvalError> {
        let game = self.game;
        let mut is_grown = false;
        let (batches, _) =
            self.steps.stored(&format!("{name}-openings"), json!([runs.hashes(), games]), || {
                is_grown = true;
                self.tell("Looking for the best openings.");
                let batches = self.play_batches(tree, name, runs, sims, games)?;
                Ok(batches
                    .iter()
                    .map(|batch| batch.iter().map(|line| as_indices(game, line)).collect())
                    .collect())
            })?;
        if !is_grown {
            let batches: Vec<Vec<_>> = batches;
            for batch in batches {
                tree.add(game, &batch.iter().map(|line| as_actions(game, line)).collect::<Vec<_>>());
            }
        }
        Ok(())
    }

    fn play_batches(
        &self,
        tree: &mut OpeningTree,
        name: &str,
        runs: &TrainedRuns,
        sims: u32,
        games: usize,
    ) -> Result<Vec<Vec<Line>>, EvalError> {
        let game = self.game;
        let team = self.team(&runs.late, sims)?;
        let policy = |state: &G::State| mean_policy(game, state, runs);
        let purpose = format!("{name} openings");
        let rng = &mut GameRng::new(self.spec.seed_for(&purpose, 0));
        let mut pairings = pairings(team.len()).into_iter().cycle();
        let first_moves = self.first_moves();
        let mut first_moves =
            first_moves.iter().cycle().take((FIRST_MOVE_GAMES * first_moves.len()).min(games / 2));
        let play = |number: usize| {
            let lines: Vec<_> =
                (0..BATCH).map(|_| tree.choose(game, first_moves.next().copied(), &policy, rng)).collect();
            let pairings: Vec<_> = pairings.by_ref().take(BATCH).collect();
            let fixtures = Fixtures { openings: Some(&lines), ..Fixtures::new([&team, &team], &pairings) };
            let mut batch = Vec::new();
            fixtures.play(game, self.schedule(&purpose, number + 1, 1).unadjusted(), |_, played| {
                let kept = played.actions.len().min(lines[batch.len()].len() + KEPT_ACTIONS);
                batch.push((played.actions[..kept].to_vec(), worth(played)));
            })?;
            tree.add(game, &batch);
            Ok(batch)
        };
        (0..games.div_ceil(BATCH)).map(play).collect()
    }

    /// What each first move is worth, and its position if that is not the start.
    pub fn first_move_values(&self, tree: &OpeningTree) -> (Vec<MoveValue>, Option<String>) {
        let game = self.game;
        let (state, tried) = tree.first_actions(game);
        if game.turn(&state) == Turn::Chance {
            return (Vec::new(), None);
        }
        let value = |(action, score, games): (Action, f64, f64)| MoveValue {
            action: game.action_text(&state, action),
            score,
            proven: false,
            games: games.ceil() as u64,
            fairest: false,
        };
        let values = MoveValue::ranked(tried.into_iter().map(value).collect(), game, &state);
        (values, (state != game.start()).then(|| game.position(&state)))
    }
}

fn mean_policy<G: Game>(game: &G, state: &G::State, runs: &TrainedRuns) -> Vec<f32> {
    let mut mean = vec![0.0; game.actions(state).len()];
    for (_, mut policy) in runs.finals().filter_map(|file| file.bot()?.evaluate(game, state).ok()) {
        softmax(&mut policy);
        mean.iter_mut().zip(policy).for_each(|(mean, own)| *mean += own / runs.late.len() as f32);
    }
    mean
}

/// A line as it is stored: each action by its place among the legal ones.
fn as_indices<G: Game>(game: &G, (line, worth): &Line) -> (Vec<usize>, f64) {
    let mut state = game.start();
    let index = |&action: &Action| {
        let index = game.actions(&state).iter().position(|&legal| legal == action).expect("it was played");
        game.apply(&mut state, action);
        index
    };
    (line.iter().map(index).collect(), *worth)
}

/// A line that was damaged ends where it leaves the rules.
fn as_actions<G: Game>(game: &G, (line, worth): &(Vec<usize>, f64)) -> Line {
    let mut state = game.start();
    let action = |&index: &usize| {
        let action = *game.actions(&state).get(index)?;
        game.apply(&mut state, action);
        Some(action)
    };
    (line.iter().map_while(action).collect(), *worth)
}
