//! The round robin at one level of play, which grows until it meets its goal.

use evenboard_env::Game;
use evenboard_support::words::{percent, percent_range};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::context::Cell;
use super::level::Level;
use super::order::RoundRobinOrder;
use super::round_robin::RoundRobin;
use super::runs::{TrainedRuns, training_seconds};
use crate::stats::{Goal, Look, RoundRobinSize};
use crate::study::{Measurement, Projection};
use crate::{Adjusted, Estimate, EvalError};

/// Playing and learning from a training game costs about as much as a measured one with this many simulations. Costs
/// are not timed, so that a study makes the same choices on every machine.
const TRAINING_SIMULATIONS: f64 = 30.0;

/// One look at a level, with its result.
pub(crate) struct Sample {
    pub look: Look,
    pub runs: TrainedRuns,
    pub round_robin: RoundRobin,
    pub estimate: Estimate,
    pub seconds: f64,
}

impl Sample {
    /// The measurement with this as its score.
    pub fn as_headline_of(&self, measurement: Measurement) -> Measurement {
        let Self { look, round_robin, estimate, .. } = self;
        let over_bots = |adjusted| Adjusted {
            interval: look.estimate(&round_robin.tables.score, round_robin.adjusted_games).interval,
            ..adjusted
        };
        let projection =
            |(size, cost): (RoundRobinSize, f64)| Projection { bots: size.bots, games: size.games(), cost };
        Measurement {
            estimate: *estimate,
            adjusted: round_robin.adjusted.map(over_bots),
            variance_shares: round_robin.variance_shares,
            to_halve: look.size_to_halve(&round_robin.table, estimate).map(projection),
            draw_rate: Some(round_robin.profile.draw_rate),
            profile: Some(round_robin.profile.clone()),
            ..measurement
        }
    }
}

impl<G: Game> Cell<'_, G> {
    /// The first look at a level. One that `may_grow` has a wider interval, which allows for the later looks.
    pub fn first_sample(
        &self,
        level: Level,
        size: RoundRobinSize,
        may_grow: bool,
    ) -> Result<Sample, EvalError> {
        let runs = self.runs(level.stage, size.bots)?;
        let bot_cost = level.in_all_stages(&runs, "games") * TRAINING_SIMULATIONS / f64::from(level.sims);
        let look = if may_grow { Look::first(size, bot_cost) } else { Look::only(size, bot_cost) };
        self.sample(level, look, runs)
    }

    /// Replaces the sample by larger ones, until one meets the goal or there is no time for another.
    pub fn narrow(&self, level: Level, sample: &mut Sample, goal: Goal) -> Result<(), EvalError> {
        while !goal.is_met(&sample.estimate) {
            let size = sample.look.size;
            let bot_seconds = level.in_all_stages(&sample.runs, "seconds");
            let seconds_left = self.steps.seconds_left();
            let fits = |next: RoundRobinSize| {
                let training = training_seconds(bot_seconds, next.bots - size.bots);
                training + sample.seconds * next.games() as f64 / size.games() as f64 <= seconds_left
            };
            let choose = || sample.look.next_size(&sample.round_robin.table, &sample.estimate, goal, fits);
            let name = format!("{}-{}-next", level.name, sample.look.number + 1);
            let Some(size) = self.by_the_clock(&name, sample, choose)? else { break };
            let look = sample.look.followed_by(size);
            *sample = self.sample(level, look, self.runs(level.stage, look.size.bots)?)?;
        }
        Ok(())
    }

    /// Keeps a choice that depends on the time left, so that it is the same when the steps are passed through again.
    pub fn by_the_clock<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        sample: &Sample,
        choose: impl FnOnce() -> T,
    ) -> Result<T, EvalError> {
        let subject = json!([sample.estimate, self.spec.method, self.spec.margin]);
        self.steps.stored_beside(name, subject, || Ok(choose()))
    }

    fn sample(&self, level: Level, look: Look, runs: TrainedRuns) -> Result<Sample, EvalError> {
        let size = look.size;
        let name = format!("{}-{}", level.name, look.number + 1);
        let (round_robin, seconds) =
            self.steps.stored(&name, json!([runs.hashes(), size.pairing_games]), || {
                self.tell(format!(
                    "{} bots play {} games at {} simulations.",
                    size.bots,
                    size.games(),
                    level.sims
                ));
                self.round_robin(&RoundRobinOrder::new(&self.spec.method, level, look, &runs), &runs)
            })?;
        let estimate = look.estimate(&round_robin.table, round_robin.games);
        let so_far = format!(
            "So far, White scores {} ({}).",
            percent(estimate.score),
            percent_range(estimate.interval)
        );
        (self.host.on_progress)(self.progress(so_far).knowing(&estimate));
        Ok(Sample { look, runs, round_robin, estimate, seconds })
    }
}
