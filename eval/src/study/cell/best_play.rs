//! The search for the best play. It spends on whichever the doubt calls for: proof, strength, bots or games.
//!
//! Each level has four times the search of the one before, a larger tree of openings, and more training if that is
//! what the bots lack. Once the score no longer depends on the level, the last one is narrowed until it is decided.

use std::sync::atomic::Ordering;

use evenboard_agent::plumbing::MAX_SIMULATIONS;
use evenboard_env::{Game, Player};
use serde_json::json;

use super::context::Cell;
use super::narrowing::{Level, Sample};
use super::proof::Proven;
use super::runs::{stage_folder, training_by};
use super::steadiness::{is_plain, is_small, may_cross, unsteady_result};
use crate::play::game_profile::GameProfile;
use crate::play::opening_tree::OpeningTree;
use crate::stats::{Goal, RoundRobinSize};
use crate::study::design::cell_spec::run_name;
use crate::study::design::settings::LADDER_STEP;
use crate::study::results::metrics::Crosstables;
use crate::study::{BestPlay, Measurement, Method, OpenQuestion, Rung, Strengthening, Trend};
use crate::{EvalError, Profile};

/// The first level has this share of the games of ordinary play, and each later one half as many again.
const GAMES_SHARE: f64 = 1.0 / 3.0;
const LEAST_PAIRING_GAMES: u64 = 4;
/// The tree gets this many games for each that a level's first look has.
const OPENING_SHARE: f64 = 0.75;
/// What a game of one level counts for in the tree of the next.
const DISCOUNT: f64 = 0.3;
/// The solver's steps at the first level. They grow as the search does.
const FIRST_PROOF_STEPS: u64 = 25_000_000;
/// Bots are trained further at most this often.
const MAX_STAGE: usize = 3;

/// A level costs about this many times all before it.
const LEVEL_GROWTH: f64 = 2.5;
/// With this, ten minutes allow three levels.
const LEVEL_UNIT_MINUTES: f64 = 0.6;

/// The highest level to try. It follows from the limit of time and not from the clock, so it is the same on any machine.
fn top_level(method: &Method) -> u32 {
    let by_time = (method.max_minutes / LEVEL_UNIT_MINUTES).max(1.0).log(LEVEL_GROWTH) as u32;
    by_time.min((MAX_SIMULATIONS / method.sims).ilog(LADDER_STEP))
}

/// The last level that was measured.
struct Reached {
    number: u32,
    stage: usize,
    sims: u32,
    profile: Profile,
    tables: Crosstables,
}

struct Ascent<'a, G> {
    cell: &'a Cell<'a, G>,
    margin: f64,
    has_chance: bool,
    is_small: bool,
    tree: OpeningTree,
    opening_games: usize,
    trained_side: Option<Player>,
    /// The answer, should the time be up now.
    answer: &'a mut Measurement,
}

/// Replaces the score of ordinary play by that of the best play which can be found in the time.
pub(crate) fn best_play<G: Game>(
    cell: &Cell<G>,
    ordinary: Measurement,
    margin: f64,
) -> Result<Measurement, EvalError> {
    let mut answer = ordinary;
    cell.steps.until_time_is_up(cell.host.stop.as_deref(), |stop| {
        let is_small = answer.profile.as_ref().is_some_and(is_small);
        let ascent = Ascent {
            cell: &cell.stopped_by(stop),
            margin,
            has_chance: GameProfile::measure(cell.game).chance > 0.0,
            is_small,
            tree: OpeningTree::default(),
            opening_games: 0,
            trained_side: None,
            answer: &mut answer,
        };
        ascent.climb()
    })?;
    Ok(answer)
}

impl<G: Game> Ascent<'_, G> {
    /// Whether good play should give nearly every game the same result.
    fn has_one_result(&self) -> bool {
        self.is_small && !self.has_chance && self.cell.spec.method.opening == 0
    }

    fn climb(mut self) -> Result<(), EvalError> {
        let Measurement {
            profile: Some(profile),
            tables: Some(tables),
            diagnostics: Some(diagnostics),
            trends,
            ..
        } = self.answer.clone()
        else {
            return Ok(());
        };
        let method = &self.cell.spec.method;
        // Until a level is measured, nothing shows that stronger play would agree.
        let unchecked =
            if self.has_one_result() { OpenQuestion::NoSteadyResult } else { OpenQuestion::Unchecked };
        let mut best = BestPlay {
            sims: method.sims,
            training: 1,
            opening_games: 0,
            run: run_name(0),
            strength: diagnostics.strength,
            trained_side: None,
            open_question: Some(unchecked),
        };
        self.answer.best_play = Some(best.clone());
        let mut needs_training = diagnostics.strength.interval[1] < 0.5
            || may_cross(&trends, Strengthening::Training, self.margin);
        let mut before = Reached { number: 0, stage: 0, sims: method.sims, profile, tables };
        loop {
            let trains = needs_training && method.train_further && before.stage < MAX_STAGE;
            let number = before.number + 1;
            let stage = before.stage + usize::from(trains);
            let sims = before.sims * LADDER_STEP;
            let name = format!("level-{number}-stage-{stage}");
            let mut sample = match self.measure_or_prove(&name, number, stage, sims)? {
                Ok(sample) => sample,
                Err(proven) => {
                    *self.answer = proven.as_headline_of(self.answer.clone());
                    return Ok(());
                }
            };
            let tree = std::mem::take(&mut self.tree);
            let level = Level { name: &name, stage, sims, tree: Some(&tree) };
            let strength = || self.cell.strength(&sample.runs, sims);
            let (strength, _) =
                self.cell.steps.timed(&format!("{name}-strength"), json!(sample.runs.hashes()), strength)?;
            let run = stage_folder("".as_ref(), stage).join(run_name(0)).to_string_lossy().replace('\\', "/");
            best = BestPlay { sims, training: training_by(stage), run, strength, ..best };

            let unplayed = self.cell.unplayed_side(level, &sample)?;
            self.trained_side = self.trained_side.or(unplayed);
            let trends = Trend::between(&before.tables, &sample.round_robin.tables, Strengthening::Search);
            let is_moving = may_cross(&trends, Strengthening::Search, self.margin);
            let is_unsettled = match self.has_one_result() {
                true => !is_plain([&before.profile, &sample.round_robin.profile]),
                false => is_moving,
            };
            let question = |ascent: &Self, sample: &Sample| match unplayed {
                Some(side) => Some(OpenQuestion::UnplayedSide(side)),
                None if ascent.has_one_result() => unsteady_result(
                    [&before.profile, &sample.round_robin.profile],
                    &sample.estimate,
                    ascent.margin,
                ),
                None => is_moving.then_some(OpenQuestion::StillMoving),
            };
            if number == 1 {
                self.answer.trends.extend(trends);
            }
            let open_question = question(&self, &sample);
            self.record(level, &sample, BestPlay { open_question, ..best.clone() });

            if !(is_unsettled || unplayed.is_some()) || number >= top_level(method) {
                let goal = method.goal().map_or(Goal::Verdict { margin: self.margin }, Goal::HalfWidth);
                let narrowed = self.cell.narrow(level, &mut sample, goal);
                self.answer.ladder.pop();
                let open_question = question(&self, &sample);
                self.record(level, &sample, BestPlay { open_question, ..best });
                return narrowed;
            }
            // Search alone mends little of a poor evaluation, so every other level also has more training.
            needs_training = unplayed.is_some() || !trains;
            let Sample { round_robin, .. } = sample;
            before =
                Reached { number, stage, sims, profile: round_robin.profile, tables: round_robin.tables };
            self.tree = tree;
        }
    }

    /// A level's first look, or the proof that the solver has found beside it.
    fn measure_or_prove(
        &mut self,
        name: &str,
        number: u32,
        stage: usize,
        sims: u32,
    ) -> Result<Result<Sample, Proven>, EvalError> {
        let cell = self.cell;
        let method = &cell.spec.method;
        let guide = cell
            .runs(0, method.seeds)?
            .finals()
            .next()
            .filter(|_| self.is_small && cell.may_solve())
            .cloned();
        // Once either has a proof or has failed, the other's work is of no use.
        let end_both = || cell.host.stop.iter().for_each(|stop| stop.store(true, Ordering::Relaxed));
        let prove = || {
            let steps = FIRST_PROOF_STEPS.saturating_mul(u64::from(LADDER_STEP).saturating_pow(number - 1));
            let proven =
                guide.as_ref().map(|guide| cell.prove(steps, guide)).transpose().map(Option::flatten);
            if !matches!(proven, Ok(None)) {
                end_both();
            }
            proven
        };
        let share = GAMES_SHARE / 2f64.powi(number as i32 - 1);
        let pairing_games = ((share * method.pairing_games as f64) as u64).max(LEAST_PAIRING_GAMES);
        let size = RoundRobinSize { bots: method.seeds, pairing_games };
        let Self { tree, opening_games, .. } = self;
        let mut measure = || {
            // The tree holds lines from the start, and says nothing of games that begin elsewhere.
            if method.opening == 0 {
                let games = (OPENING_SHARE * size.games() as f64) as usize;
                tree.discount(DISCOUNT);
                cell.grow(tree, name, &cell.runs(stage, size.bots)?, sims, games)?;
                *opening_games += games;
            }
            cell.first_sample(Level { name, stage, sims, tree: Some(tree) }, size, true)
        };
        if guide.is_none() {
            return measure().map(Ok);
        }
        // The solver has one thread, and the others are not left idle.
        match rayon::join(prove, || measure().inspect_err(|_| end_both())) {
            (Ok(Some(proven)), _) => Ok(Err(proven)),
            (Ok(None) | Err(EvalError::Stopped), sample) => sample.map(Ok),
            (Err(error), _) => Err(error),
        }
    }

    fn record(&mut self, level: Level, sample: &Sample, best: BestPlay) {
        let trained =
            if best.training > 1 { format!(", {} times the training", best.training) } else { String::new() };
        self.answer.ladder.push(Rung {
            level: format!("sims={}, best openings{trained}", level.sims),
            estimate: sample.estimate,
            draw_rate: Some(sample.round_robin.profile.draw_rate),
        });
        let trained_side = self.trained_side.filter(|_| best.training > 1);
        *self.answer = sample.as_headline_of(Measurement {
            best_play: Some(BestPlay { opening_games: self.opening_games as u64, trained_side, ..best }),
            first_move_values: level.tree.map(|tree| self.cell.first_move_values(tree)).unwrap_or_default(),
            ..self.answer.clone()
        });
    }
}
