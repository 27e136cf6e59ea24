//! Whether stronger play might give another verdict.

use evenboard_env::{Outcome, Player};

use crate::study::{Metric, OpenQuestion, Strengthening, Trend};
use crate::{Estimate, Profile, Verdict};

/// Bots and the solver come near perfect play in a game whose tree has at most this many digits.
const SMALL_DIGITS: f64 = 50.0;
/// In a small game without chance, one result must have this share of the games before it is taken for the game's.
const STEADY_SHARE: f64 = 2.0 / 3.0;
/// With this share at two levels running, no stronger level is tried.
const PLAIN_SHARE: f64 = 0.9;
/// A share that falls by more than this with strength may be on its way down.
const LARGEST_FALL: f64 = 0.05;

/// Whether a game is small, going by how its bots play it.
pub(crate) fn is_small(profile: &Profile) -> bool {
    profile.mean_length * profile.branching.log10() <= SMALL_DIGITS
}

/// Whether the score moves, and one more step of that size would carry it over an end of the margin.
pub(crate) fn may_cross(trends: &[Trend], over: Strengthening, margin: f64) -> bool {
    let verdict = |score: f64| Verdict::of([score; 2], margin);
    let mut of_score = trends.iter().filter(|trend| trend.metric == Metric::Score && trend.over == over);
    of_score.any(|trend| trend.is_moving() && verdict(trend.to) != verdict(2.0 * trend.to - trend.from))
}

fn share(profile: &Profile, result: Outcome) -> f64 {
    let games = match result {
        Outcome::White => profile.white,
        Outcome::Draw => profile.draws,
        Outcome::Black => profile.black,
    };
    games as f64 / profile.games as f64
}

/// The result that has at least this share of the games at both levels.
fn common_result([weaker, stronger]: [&Profile; 2], least: [f64; 2]) -> Option<Outcome> {
    let is_common =
        |&result: &Outcome| share(weaker, result) >= least[0] && share(stronger, result) >= least[1];
    [Outcome::White, Outcome::Draw, Outcome::Black].into_iter().find(is_common)
}

/// Whether a small game without chance has shown its result so plainly that stronger play is not needed.
pub(crate) fn is_plain(levels: [&Profile; 2]) -> bool {
    common_result(levels, [PLAIN_SHARE; 2]).is_some()
}

/// Perfect play gives such a game one result, so a verdict must be that of a result which stronger play keeps giving.
pub(crate) fn unsteady_result(
    levels: [&Profile; 2],
    estimate: &Estimate,
    margin: f64,
) -> Option<OpenQuestion> {
    let is_steady = common_result(levels, [0.5, STEADY_SHARE]).is_some_and(|result| {
        let verdict = Verdict::of([result.score(Player::White); 2], margin);
        let [then, now] = levels.map(|profile| share(profile, result));
        verdict == Verdict::of(estimate.interval, margin) && now >= PLAIN_SHARE.min(then - LARGEST_FALL)
    });
    (!is_steady).then_some(OpenQuestion::NoSteadyResult)
}

#[cfg(test)]
mod tests {
    use evenboard_agent::Contestant;
    use evenboard_env::AnyGame;

    use super::*;
    use crate::Schedule;
    use crate::balance::level;
    use crate::stats::Scores;
    use crate::study::Direction;

    fn profile([white, draws, black]: [u64; 3]) -> Profile {
        let game = AnyGame::parse("hexapawn").unwrap();
        let random = Contestant::parse("random", &game, |_| None).unwrap();
        let any = level(&game, &random, &Schedule::new(1), 0.05).unwrap().profile;
        Profile { white, draws, black, games: white + draws + black, ..any }
    }

    fn is_steady(weaker: [u64; 3], stronger: [u64; 3]) -> bool {
        let estimate = Estimate::over_games(Scores::of_results(stronger[0], stronger[1], stronger[2]));
        unsteady_result([&profile(weaker), &profile(stronger)], &estimate, 0.05).is_none()
    }

    #[test]
    fn a_small_game_gets_a_verdict_only_from_a_result_that_stronger_play_keeps_giving() {
        assert!(is_steady([600, 0, 400], [750, 0, 250]));
        assert!(is_steady([200, 600, 200], [60, 900, 40]));
        assert!(!is_steady([500, 0, 500], [500, 0, 500]), "even, but perfect play is not");
        assert!(!is_steady([350, 450, 200], [250, 700, 50]), "a draw in which White errs less");
        assert!(!is_steady([900, 0, 100], [700, 0, 300]), "an edge that melts");
        assert!(!is_steady([200, 0, 800], [800, 0, 200]), "a result that has just turned");
    }

    #[test]
    fn a_moving_score_matters_only_if_it_heads_for_an_end_of_the_margin() {
        let may_cross = |from: f64, to: f64| {
            let over = Strengthening::Search;
            let direction = if to > from { Direction::Rising } else { Direction::Falling };
            may_cross(
                &[Trend { metric: Metric::Score, over, from, to, interval: [0.0; 2], direction }],
                over,
                0.05,
            )
        };
        assert!(!may_cross(0.6, 0.7));
        assert!(!may_cross(0.9, 0.8));
        assert!(may_cross(0.7, 0.6));
        assert!(may_cross(0.48, 0.53));
    }
}
