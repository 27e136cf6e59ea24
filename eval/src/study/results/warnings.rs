//! The reasons not to rely on a measurement, and what to do about each.

use serde::Serialize;

use crate::study::design::settings::LADDER_STEP;
use crate::study::{Decide, Diagnostics, Measurement, Method, OpenQuestion, Rung, Trend};
use crate::{Estimate, Profile};

const MAX_RELIABLE_HALF_WIDTH: f64 = 0.1;
/// From this share of draws on, an even score says more about the draws than about fairness.
const DRAWISH: f64 = 2.0 / 3.0;
/// From this edge on, the search for the best play has tested the losing side by a best response.
pub(crate) const ONE_SIDED: f64 = 0.35;
/// Below this share of distinct games, the bots keep repeating a few lines.
const REPETITIVE: f64 = 0.25;

/// A reason for care. As JSON it has its `kind`, its `text` and `remedy` as sentences, and the remedy's whole
/// `command`, to be run in the study's folder.
#[derive(Clone, Debug)]
pub struct Warning {
    pub(crate) cause: Cause,
    pub(crate) remedy: Option<Remedy>,
}

/// The evidence for each [`WarningKind`].
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Wide(Estimate),
    WeakBots { strength: Estimate, reference: String },
    Unsettled(Rung),
    Ladder(Rung),
    SelfPlay(Estimate),
    Openings(Estimate),
    Drawish { draw_rate: f64 },
    Repetitive { distinct: u64, games: u64 },
    Untrained,
    Moving(Trend),
    StoppedShort { half_width: f64, goal: f64 },
    Open(OpenQuestion),
}

/// The setting to raise or to add.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Remedy {
    Seeds(usize),
    HalfWidth,
    TrainingGames(u64),
    Simulations(u32),
    Minutes(f64),
}

impl Remedy {
    const MAX_SEEDS: usize = 64;
    const LEAST_MINUTES: f64 = 10.0;
    const LEAST_GAMES: f64 = 1000.0;

    /// More time for a study that goes on until it is decided, and more bots for one that does not.
    pub fn more_work(method: &Method) -> Self {
        if method.decide == Decide::Nothing && method.goal().is_none() {
            return Self::more_seeds(method);
        }
        Self::Minutes((3.0 * method.max_minutes).max(Self::LEAST_MINUTES))
    }

    fn more_seeds(method: &Method) -> Self {
        Self::Seeds((2 * method.seeds).min(Self::MAX_SEEDS))
    }

    fn more_training(measurement: &Measurement) -> Self {
        let games = measurement.diagnostics.as_ref().and_then(|checks| checks.training_games).unwrap_or(0.0);
        Self::TrainingGames((4.0 * games).max(Self::LEAST_GAMES) as u64)
    }
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    /// The half-width is above 0.10, and the interval reaches into the margin.
    Wide,
    /// The bots are not shown to beat the reference agent.
    WeakBots,
    /// More search gives another score.
    Unsettled,
    /// Weaker play gives another score.
    Ladder,
    /// Self-play gives another score.
    SelfPlay,
    /// Random openings give another score.
    Openings,
    /// Most games are drawn.
    Drawish,
    /// Few games are distinct.
    Repetitive,
    /// The bots had no training.
    Untrained,
    /// The score, the draws or the length still move as the bots get stronger.
    Moving,
    /// The interval is not as narrow as was asked.
    StoppedShort,
    /// Stronger play might overturn the verdict.
    Open,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        match self.cause {
            Cause::Wide(_) => WarningKind::Wide,
            Cause::WeakBots { .. } => WarningKind::WeakBots,
            Cause::Unsettled(_) => WarningKind::Unsettled,
            Cause::Ladder(_) => WarningKind::Ladder,
            Cause::SelfPlay(_) => WarningKind::SelfPlay,
            Cause::Openings(_) => WarningKind::Openings,
            Cause::Drawish { .. } => WarningKind::Drawish,
            Cause::Repetitive { .. } => WarningKind::Repetitive,
            Cause::Untrained => WarningKind::Untrained,
            Cause::Moving(_) => WarningKind::Moving,
            Cause::StoppedShort { .. } => WarningKind::StoppedShort,
            Cause::Open(_) => WarningKind::Open,
        }
    }
}

impl WarningKind {
    /// Whether it makes a result unreliable.
    pub(crate) fn is_serious(self) -> bool {
        matches!(self, Self::Wide | Self::WeakBots | Self::Untrained | Self::Unsettled | Self::Open)
    }
}

pub(super) fn warnings(
    measurement: &Measurement,
    method: &Method,
    margin: f64,
    is_base: bool,
) -> Vec<Warning> {
    let causes = causes(measurement, method, margin);
    let is_untrained = causes.iter().any(|cause| matches!(cause, Cause::Untrained));
    let remedy = |cause: &Cause| match cause {
        Cause::Wide(_) if !is_base => Some(Remedy::more_seeds(method)),
        Cause::Wide(_) if method.decide != Decide::Nothing => Some(Remedy::more_work(method)),
        Cause::Wide(_) if method.goal().is_none() => Some(Remedy::HalfWidth),
        Cause::WeakBots { .. } if !is_untrained => Some(Remedy::more_training(measurement)),
        Cause::Untrained => Some(Remedy::more_training(measurement)),
        Cause::Unsettled(_) => Some(Remedy::Simulations(LADDER_STEP * method.sims)),
        Cause::StoppedShort { .. } | Cause::Open(_) => Some(Remedy::more_work(method)),
        _ => None,
    };
    causes.into_iter().map(|cause| Warning { remedy: remedy(&cause), cause }).collect()
}

fn causes(measurement: &Measurement, method: &Method, margin: f64) -> Vec<Cause> {
    let estimate = measurement.estimate;
    let half_width = estimate.half_width();
    let mut causes = Vec::new();
    if half_width > MAX_RELIABLE_HALF_WIDTH && !estimate.is_decided(margin) {
        causes.push(Cause::Wide(estimate));
    }
    if let Some(goal) = method.goal().filter(|&goal| half_width > goal) {
        causes.push(Cause::StoppedShort { half_width, goal });
    }
    if let Some(draw_rate) = measurement.draw_rate.filter(|&rate| rate >= DRAWISH) {
        causes.push(Cause::Drawish { draw_rate });
    }
    causes.extend(measurement.open_question().map(Cause::Open));
    // A proof does not rest on the bots.
    let Some(Diagnostics { self_play, varied_openings, strength, training_games, .. }) =
        measurement.diagnostics.as_ref().filter(|_| measurement.proof.is_none()).cloned()
    else {
        return causes;
    };
    let strength = measurement.best_play.as_ref().map_or(strength, |best| best.strength);
    if training_games == Some(0.0) {
        causes.push(Cause::Untrained);
    }
    causes.extend(measurement.trends.iter().filter(|trend| trend.is_moving()).cloned().map(Cause::Moving));
    // Where nearly every game has one result, even perfect play scores only a half over both seats.
    // The best response vouches for the bots of a one-sided game. Only in a small one do many draws show good play.
    let is_drawn_out = |profile: &Profile| profile.draw_rate >= DRAWISH && profile.is_of_small_game();
    let leaves_no_room =
        (estimate.score - 0.5).abs() >= ONE_SIDED || measurement.profile.as_ref().is_some_and(is_drawn_out);
    let is_vouched_for = leaves_no_room && measurement.best_play.is_some() && strength.interval[1] >= 0.5;
    if strength.interval[0] <= 0.5 && !is_vouched_for {
        causes.push(Cause::WeakBots { strength, reference: method.reference.clone() });
    }
    // The checks were made on ordinary play. The search for the best play has its own, in its open question.
    let ordinary = measurement.ordinary.as_ref().map_or(estimate, |ordinary| ordinary.estimate);
    let disagrees = |other: &Estimate| !other.overlaps(&ordinary);
    if let ([weaker @ .., strongest], None) = (measurement.ladder.as_slice(), &measurement.best_play) {
        if disagrees(&strongest.estimate) {
            causes.push(Cause::Unsettled(strongest.clone()));
        }
        causes.extend(weaker.iter().filter(|rung| disagrees(&rung.estimate)).cloned().map(Cause::Ladder));
    }
    if disagrees(&self_play) {
        causes.push(Cause::SelfPlay(self_play));
    }
    causes.extend(varied_openings.filter(disagrees).map(Cause::Openings));
    if let Some(profile) = &measurement.profile
        && (profile.distinct_games as f64) < REPETITIVE * profile.games as f64
    {
        causes.push(Cause::Repetitive { distinct: profile.distinct_games, games: profile.games });
    }
    causes
}
