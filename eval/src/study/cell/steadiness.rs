//! Whether stronger play might give another verdict.

use evenboard_env::{Outcome, Player};

use crate::stats::contrast;
use crate::study::{Metric, OpenQuestion, Strengthening, Trend};
use crate::{Estimate, Profile, Verdict};

/// In a small game without chance, one result must have this share of the games before it is taken for the game's.
const STEADY_SHARE: f64 = 2.0 / 3.0;
/// With this share at two levels running, no stronger level is tried.
const PLAIN_SHARE: f64 = 0.9;
/// A share that falls by more than this with strength may be on its way down.
const LARGEST_FALL: f64 = 0.05;

/// Whether one more step of this size would carry the score over an end of the margin.
fn may_cross([from, to]: [f64; 2], margin: f64) -> bool {
    Verdict::of([to; 2], margin) != Verdict::of([2.0 * to - from; 2], margin)
}

pub(crate) fn may_cross_with_training(trends: &[Trend], margin: f64) -> bool {
    let is_wanted = |trend: &&Trend| trend.metric == Metric::Score && trend.over == Strengthening::Training;
    trends
        .iter()
        .filter(is_wanted)
        .any(|trend| trend.is_moving() && may_cross([trend.from, trend.to], margin))
}

/// Whether two levels differ by more than chance, and a third might have another verdict.
pub(crate) fn is_still_moving([weaker, stronger]: [&Estimate; 2], margin: f64) -> bool {
    let (_, [low, high]) = contrast(&[(1.0, stronger), (-1.0, weaker)], 1);
    low * high > 0.0 && may_cross([weaker.score, stronger.score], margin)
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
        let estimate = |wins: u64| Estimate::over_games(Scores::of_results(wins, 0, 2000 - wins));
        let is_moving = |from, to| is_still_moving([&estimate(from), &estimate(to)], 0.05);
        assert!(!is_moving(1200, 1400));
        assert!(!is_moving(1800, 1600));
        assert!(!is_moving(1050, 1090), "a step that chance explains");
        assert!(is_moving(1400, 1200));
        assert!(is_moving(1240, 1040));
    }
}
