//! Gives a slow game fewer games at each level, so that a study reaches its verdict within the limit of time.

use std::time::Instant;

use evenboard_env::Game;
use serde_json::json;

use super::climbing::LEAST_PAIRING_GAMES;
use super::context::Cell;
use super::round_robin::{Fixtures, pairings};
use super::runs::TrainedRuns;
use crate::EvalError;
use crate::stats::RoundRobinSize;
use crate::study::{Decide, Method};

/// The first round robin may take this share of the time. Its checks take about as much again.
const TIME_SHARE: f64 = 0.12;
/// One that is quicker than this is never cut, so its result does not depend on the machine.
const LEAST_SECONDS: f64 = 15.0;
const TIMED_GAMES_A_THREAD: usize = 2;

/// Halves the number of games until they fit. The steps are coarse, so that noise in the timing seldom changes it.
fn fitting(mut size: RoundRobinSize, game_seconds: f64, max_minutes: f64) -> RoundRobinSize {
    let allowed = (TIME_SHARE * 60.0 * max_minutes).max(LEAST_SECONDS);
    while size.games() as f64 * game_seconds > allowed && size.pairing_games > LEAST_PAIRING_GAMES {
        size.pairing_games = (size.pairing_games / 2).max(LEAST_PAIRING_GAMES);
    }
    size
}

impl<G: Game> Cell<'_, G> {
    /// The cell's method, with as many games as there is time for. A design of fixed size is left as it is.
    pub fn paced_method(&self) -> Result<Method, EvalError> {
        let method = &self.spec.method;
        if method.decide == Decide::Nothing {
            return Ok(method.clone());
        }
        let runs = self.runs(0, method.seeds)?;
        let fit = || Ok(fitting(method.size(), self.game_seconds(&runs)?, method.max_minutes).pairing_games);
        // It stays when the study is given more time, so that its games are not played again.
        let (pairing_games, _) = self.steps.stored("pace", json!(runs.hashes()), fit)?;
        Ok(Method { pairing_games, ..method.clone() })
    }

    /// What a game between ordinary players adds to the time of a round robin.
    fn game_seconds(&self, runs: &TrainedRuns) -> Result<f64, EvalError> {
        let team = self.team(&runs.late[..2], self.spec.method.sims)?;
        let pairing_games = (TIMED_GAMES_A_THREAD * rayon::current_num_threads()) as u64;
        let schedule = self.schedule("pace", 0, pairing_games);
        let began = Instant::now();
        Fixtures::new([&team, &team], &pairings(2)).play(self.game, schedule, |_, _| {})?;
        Ok(began.elapsed().as_secs_f64() / RoundRobinSize { bots: 2, pairing_games }.games() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_game_loses_games_and_never_all_of_them() {
        let size = RoundRobinSize { bots: 6, pairing_games: 100 };
        let games = |game_seconds, max_minutes| fitting(size, game_seconds, max_minutes).pairing_games;
        assert_eq!(games(0.01, 10.0), 100);
        assert_eq!(games(0.001, 0.0), 100);
        assert_eq!(games(0.08, 10.0), 25);
        assert_eq!(games(0.08, 60.0), 100);
        assert_eq!(games(60.0, 10.0), LEAST_PAIRING_GAMES);
    }
}
