//! A study with the training that it needs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use evenboard_agent::Bot;
use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::Unfinished;
use evenboard_eval::report::StudyReport;
use evenboard_eval::study::{BotOrder, CellSpec, Cost, Design, Findings, Host, Measurement, Study};
use evenboard_support::refresh::stand_in_notes;

use super::brought::Brought;
use super::edited_rules::note_on_edits;
use super::recipe::read_recipe;
use super::study_host::with_host;
use super::{Frontend, StudyRequest};
use crate::first_network::architecture;
use crate::{Budget, Config, Run, TrainError, train};

/// A run's config, metrics, event file and report.
const LOG_BYTES: u64 = 100 << 10;
const MOST_POSITION_BYTES: u64 = 3 << 10;
const TRIAL_MINUTES: f64 = 0.025;
const TRIAL_FROM_GAMES: f64 = 50_000.0;
const TRIAL_FROM_MINUTES: f64 = 2.0;

/// A study that is open.
pub struct StudyJob<'a, G: Game> {
    pub study: Study<G>,
    pub design: Design,
    pub folder: PathBuf,
    /// How each bot is trained.
    pub recipe: Config,
    /// Says that the rules are the study's own copy, if their file may have been edited since.
    pub rules_note: Option<String>,
    brought: Brought,
    catalogue: &'a Catalogue<G>,
}

impl<'a, G: Game> StudyJob<'a, G> {
    pub fn open(
        request: &StudyRequest,
        catalogue: &'a Catalogue<G>,
        frontend: &dyn Frontend,
    ) -> Result<Self, TrainError> {
        let (mut design, folder, inputs) = request.design(catalogue, frontend)?;
        let recipe = read_recipe(&design.recipe, catalogue)?;
        let brought = Brought::read(request, &catalogue.parse(&design.variant)?, &mut design)?;
        let spec = recipe.variant().spec();
        let study =
            Study::open(&folder, design.clone(), spec, catalogue.builder(), request.resume || request.plan)?;
        brought.check_all_play(&study.variants())?;
        inputs.copy_to(&folder)?;
        let recipe = recipe.with_copies_in(&folder);
        let rules_note = request
            .source_folder(catalogue)
            .and_then(|source| note_on_edits(source, recipe.variant(), catalogue));
        if let Some(note) = &rules_note {
            frontend.note(note);
        }
        Ok(Self { study, design, folder, recipe, rules_note, brought, catalogue })
    }

    /// Roughly the bytes that the bots to come will take, and at most those of one bot's checkpoints while it trains.
    pub fn disk_bytes(&self, cost: Cost) -> Result<[u64; 2], TrainError> {
        let settings = &self.recipe.settings;
        let game = self.catalogue.parse(&self.design.variant)?;
        let weights = 4 * architecture(&game, settings)?.parameter_len() as u64;
        let snapshots = u64::from(settings.checkpoints.snapshots.saturating_sub(1)) * weights / 2;
        // The learner's weights, its two moments and the player's weights. One more is written before one is removed.
        let played = match self.recipe.budget() {
            Budget::Games(games) => games.saturating_mul(game.max_length() as u64),
            Budget::Minutes(_) => u64::MAX,
        };
        let checkpoint = 4 * weights + played.min(settings.learner.window as u64) * MOST_POSITION_BYTES;
        let checkpoints = checkpoint * (settings.checkpoints.keep as u64 + 1);
        Ok([(cost.bots + cost.tunings) * (weights + snapshots + LOG_BYTES), checkpoints])
    }

    /// A rough time for what is left, from a short trial of training. `None` if there is too little to need one.
    pub fn rough_time(&self, cost: Cost) -> Result<Option<Duration>, TrainError> {
        let bots = cost.bots as f64 + cost.tunings as f64 * self.design.settings.screen_share;
        let (games, minutes) = match self.recipe.budget().times(bots) {
            Budget::Games(games) => (games as f64, 0.0),
            Budget::Minutes(minutes) => (0.0, minutes),
        };
        let is_little = games + (cost.goal_games as f64) < TRIAL_FROM_GAMES && minutes < TRIAL_FROM_MINUTES;
        if is_little || !self.design.brought.is_empty() {
            return Ok(None);
        }
        let mut config = self.recipe.clone();
        config.set_budget(Budget::Minutes(TRIAL_MINUTES))?;
        config.settings.monitor.checks = 0;
        config.settings.monitor.opponents.clear();
        let trial = train(&self.catalogue.parse(&self.design.variant)?, &config, &Run::in_memory())?;
        // With the default simulations, a measured game costs about as much as playing and learning from a training game.
        let measuring = (cost.games + cost.goal_games) as f64 * f64::from(self.design.settings.method.sims)
            / f64::from(Bot::DEFAULT_SIMULATIONS);
        Ok(Duration::try_from_secs_f64(
            60.0 * minutes + (games + measuring) * trial.seconds / trial.games as f64,
        )
        .ok())
    }

    /// As [`Study::run`], and writes the reports. A verdict is written even if what comes after it fails.
    pub fn run(
        &self,
        frontend: &dyn Frontend,
        on_cell: impl FnMut(&CellSpec, Option<&Measurement>),
    ) -> Result<StudyReport, TrainError> {
        let supply = |order: &BotOrder<G>| self.brought.supply(order);
        let run = |host: &Host<G>| {
            let trainer = if self.design.brought.is_empty() { host.trainer } else { &supply };
            self.study.run_so_far(&Host { trainer, ..host.clone() }, on_cell)
        };
        match with_host(&self.folder, &self.recipe, self.catalogue, frontend, run) {
            Ok(findings) => self.write_report(findings, frontend),
            Err(Unfinished { so_far, error }) => {
                if let Some(findings) = so_far {
                    self.write_report(*findings, frontend)?;
                }
                Err(error.into())
            }
        }
    }

    fn write_report(&self, findings: Findings, frontend: &dyn Frontend) -> Result<StudyReport, TrainError> {
        let base = self.catalogue.parse(&self.design.variant)?;
        let report = StudyReport::new(findings, &base);
        report.write(&self.folder, &base, &self.design.recipe)?;
        stand_in_notes(&self.folder).iter().for_each(|note| frontend.note(note));
        Ok(report)
    }
}

/// Computes one unit of a plan in `folder`, exactly as its study would. Gives its cell's result if that is now known.
pub fn compute_unit<G: Game>(
    spec: &CellSpec,
    folder: &Path,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<Option<Measurement>, TrainError> {
    // The recipe comes first, since it carries the rules of a game from a rules file.
    let recipe = read_recipe(&spec.recipe, catalogue)?.with_copies_in(folder);
    let game = catalogue.parse(&spec.variant)?;
    Ok(with_host(folder, &recipe, catalogue, frontend, |host| spec.compute(&game, folder, host))?)
}
