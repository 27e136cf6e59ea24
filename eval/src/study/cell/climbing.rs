//! One step up in the strength of play, with the solver's try beside it.

use std::sync::atomic::Ordering;

use evenboard_env::Game;

use super::context::Cell;
use super::level::Level;
use super::narrowing::Sample;
use super::proof::Proven;
use super::runs::{training_in, training_seconds};
use crate::EvalError;
use crate::play::opening_tree::OpeningTree;
use crate::stats::RoundRobinSize;
use crate::study::Method;
use crate::study::design::settings::LADDER_STEP;

/// The first level has this share of the games of ordinary play, and each raise of the search halves it.
const GAMES_SHARE: f64 = 1.0 / 3.0;
pub(super) const LEAST_PAIRING_GAMES: u64 = 4;
/// The tree gets this many games for each that a level's first look has.
const OPENING_SHARE: f64 = 0.75;
/// What a game of one level counts for in the tree of the next.
const DISCOUNT: f64 = 0.3;
/// The solver's steps at the first level. They grow as the search does.
const FIRST_PROOF_STEPS: u64 = 25_000_000;

/// How a level is played.
pub(crate) struct Plan {
    /// 0 for ordinary play.
    pub number: u32,
    /// How often its bots were trained further.
    pub stage: usize,
    /// The same for the level below.
    stage_below: usize,
    /// How often its search was raised.
    search_raises: u32,
    /// Whether it has more search than the level below. Only then does the solver try again.
    adds_search: bool,
    sims: u32,
    /// It has the stage of every level so far, since the tree of openings depends on them all.
    name: String,
}

/// What a level gives at first.
pub(crate) enum Climbed {
    Measured(Box<Sample>),
    Proven(Box<Proven>),
}

impl Plan {
    pub fn ordinary(method: &Method) -> Self {
        Self {
            number: 0,
            stage: 0,
            stage_below: 0,
            search_raises: 0,
            adds_search: false,
            sims: method.sims,
            name: "level".to_owned(),
        }
    }

    pub fn next(&self, trains: bool, adds_search: bool) -> Self {
        let stage = self.stage + usize::from(trains);
        Self {
            number: self.number + 1,
            stage,
            stage_below: self.stage,
            search_raises: self.search_raises + u32::from(adds_search),
            adds_search,
            sims: if adds_search { self.sims * LADDER_STEP } else { self.sims },
            name: format!("{}{}{stage}", self.name, if adds_search { '.' } else { '_' }),
        }
    }

    pub fn level<'a>(&'a self, tree: &'a OpeningTree) -> Level<'a> {
        Level { name: &self.name, stage: self.stage, sims: self.sims, tree: Some(tree) }
    }

    fn size(&self, method: &Method) -> RoundRobinSize {
        let share = GAMES_SHARE / 2f64.powi(self.search_raises as i32 - 1);
        let pairing_games = ((share * method.pairing_games as f64) as u64).max(LEAST_PAIRING_GAMES);
        RoundRobinSize { bots: method.seeds, pairing_games }
    }

    /// The tree holds lines from the start, and says nothing of games that begin elsewhere.
    pub fn opening_games(&self, method: &Method) -> usize {
        if method.opening == 0 { (OPENING_SHARE * self.size(method).games() as f64) as usize } else { 0 }
    }
}

impl<G: Game> Cell<'_, G> {
    /// Whether there is time to train the level's bots further, and to measure them as they were measured here.
    pub fn has_time_to_train(&self, level: Level, sample: &Sample) -> Result<bool, EvalError> {
        let bots = self.spec.method.seeds;
        // Later stages may have shared the threads with the solver.
        let ordinary_seconds = self.runs(0, bots)?.training("seconds").unwrap_or_default();
        let bot_seconds = ordinary_seconds * f64::from(training_in(level.stage + 1));
        let seconds = training_seconds(bot_seconds, bots) + (1.0 + OPENING_SHARE) * sample.seconds;
        self.by_the_clock(&format!("{}-trains", level.name), sample, || seconds <= self.steps.seconds_left())
    }

    /// Trains the level's bots, grows the tree with them, and has a first look. In a small game, the solver works
    /// meanwhile. It has one thread, so the others would be idle if it worked alone.
    pub fn climb_to(
        &self,
        plan: &Plan,
        tree: &mut OpeningTree,
        is_small: bool,
    ) -> Result<Climbed, EvalError> {
        let method = &self.spec.method;
        let mut measure = || {
            tree.discount(DISCOUNT);
            let runs = self.runs(plan.stage, method.seeds)?;
            self.grow(tree, &plan.name, &runs, plan.sims, plan.opening_games(method))?;
            Ok(Climbed::Measured(Box::new(self.first_sample(plan.level(tree), plan.size(method), true)?)))
        };
        if !(is_small && plan.adds_search && self.may_solve()) {
            return measure();
        }
        let guides = self.runs(plan.stage_below, 1)?;
        let steps =
            FIRST_PROOF_STEPS.saturating_mul(u64::from(LADDER_STEP).saturating_pow(plan.search_raises - 1));
        // Once either has a proof or has failed, the other's work is of no use.
        let end_both = || self.host.stop.iter().for_each(|stop| stop.store(true, Ordering::Relaxed));
        let prove = || {
            let proven = self.prove(steps, &guides.late[0][0]);
            if !matches!(proven, Ok(None)) {
                end_both();
            }
            proven
        };
        match rayon::join(prove, || measure().inspect_err(|_| end_both())) {
            (Ok(Some(proven)), _) => Ok(Climbed::Proven(Box::new(proven))),
            (Ok(None) | Err(EvalError::Stopped), measured) => measured,
            (Err(error), _) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_that_adds_only_training_keeps_the_search_and_the_games_of_the_one_below() {
        let method = &Method::default();
        let below = Plan::ordinary(method).next(false, true);
        let [trained, searched] = [false, true].map(|adds_search| below.next(true, adds_search));
        assert_eq!((trained.stage, trained.sims, trained.size(method)), (1, below.sims, below.size(method)));
        assert_eq!(searched.sims, LADDER_STEP * below.sims);
        assert!(searched.size(method).games() < below.size(method).games());
        assert_ne!(trained.name, searched.name, "their stored steps must not be mixed up");
    }
}
