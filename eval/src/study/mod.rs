//! Studies: which side a variant favours, and which rule tips it. docs/balance.md gives the method.
//!
//! A [`Study`] is a folder of cells, one for each variant. A cell trains independent bots and plays them against
//! each other. Training is not done here: the caller hands over a [`Trainer`].
//! The [`Findings`] are data, which a [`StudyReport`](crate::report::StudyReport) puts into words and files.
//!
//! ```
//! use evenboard_agent::Bot;
//! use evenboard_env::{AnyGame, Game};
//! use evenboard_eval::Verdict;
//! use evenboard_eval::study::{Design, Settings, Study};
//!
//! let game = AnyGame::parse("first-to-8:width=3,height=4,rows=1")?;
//! let folder = tempfile::tempdir()?;
//! let mut settings = Settings::default();
//! settings.set("pairing_games", "2")?;
//! let design = Design::new(game.variant(), 1, settings, "no training".to_owned());
//! let study = Study::open(folder.path(), design, game.variant().spec(), AnyGame::new, false)?;
//! let findings = study.run(&|order| Ok(Bot::untrained(order.game, order.seed)), |_, _| {})?;
//! assert_eq!(findings.variants[0].verdict, Verdict::White);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base_bots;
pub(crate) mod cell;
pub(crate) mod design;
mod exploit;
pub(crate) mod komi;
pub(crate) mod results;
mod resume;
mod stages;
pub(crate) mod store;
mod trainer;
pub(crate) mod units;

use std::path::{Path, PathBuf};

use base_bots::Base;
pub use base_bots::base_players;
pub use cell::context::{Host, OnSelfPlay, Progress, Supplier};
use design::DESIGN_FILE;
pub use design::Design;
pub use design::cell_spec::{CellSpec, Unit};
use design::layout::Layout;
pub use design::layout::Skipped;
pub use design::settings::{Decide, Method, Settings};
use evenboard_env::{EnvError, Game, GameRng, GameSpec, Variant};
use evenboard_support::lock::FolderLock;
use evenboard_support::refresh::refresh;
pub use exploit::Exploit;
pub use komi::FairKomi;
pub use results::effects::{Basis, Combination, Difference, Effect, Evidence, SideEffect};
pub use results::findings::{Fairest, Findings, RULES_FILE};
pub use results::judgement::Judgement;
pub use results::measurement::{
    BestPlay, Diagnostics, Measurement, MoveValue, OpenQuestion, Projection, Proof, Rung, StudyBot,
};
pub use results::metrics::Metric;
pub use results::trend::{Direction, Strengthening, Trend};
pub use results::warnings::{Warning, WarningKind};
use resume::Work;
pub use resume::holds_work;
pub(crate) use resume::other_bots;
use stages::Stages;
use toml::Table;
pub use trainer::{BotOrder, Parent, Trainer};
pub use units::PlannedUnit;

use crate::explain::{Games, explain};
use crate::play::random_opening::random_opening;
use crate::play::solved::is_quickly_proven;
use crate::play::unfinished::Unfinished;
use crate::{EvalError, Schedule};

/// The subfolder for copies of the bots that a study's runs are scored against.
pub const INPUTS_FOLDER: &str = "inputs";

/// Builds a game from a variant, or says why its options do not fit together.
pub type Builder<G> = fn(Variant) -> Result<G, EnvError>;

/// What is left to do in a study. A verdict or a half-width may need more bots, and a proven variant may need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Cells to compute, with the confirmation.
    pub cells: u64,
    /// Bots to train from scratch.
    pub bots: u64,
    /// Bots to fine-tune.
    pub tunings: u64,
    /// Games that the bots then play.
    pub games: u64,
    /// If the base has yet to reach a half-width: the games that this takes when bots agree and none is drawn.
    pub goal_games: u64,
}

/// A variant as it is typed in a folder of results, where one of the user's own file is named by the copy of that file.
pub(crate) fn variant_within_folder(canonical: &str) -> String {
    let (name, options) = canonical.split_at(canonical.find(':').unwrap_or(canonical.len()));
    if name.contains('@') { format!("{RULES_FILE}{options}") } else { canonical.to_owned() }
}

/// A study's folder, which no other process can open meanwhile.
pub struct Study<G> {
    folder: PathBuf,
    design: Design,
    /// The design that the folder had when it was opened, if that stays until work is done for the new one.
    earlier: Option<Design>,
    is_base_proven: bool,
    layout: Layout,
    spec: GameSpec,
    build: Builder<G>,
    lock: FolderLock,
}

impl<G: Game> Study<G> {
    /// Starts a study in a new or empty folder. With `resume`, the folder may hold an earlier state of it, to which
    /// the design may add seeds and variants. The design takes the place of the stored one once work is done for it.
    pub fn open(
        folder: &Path,
        design: Design,
        spec: &GameSpec,
        build: Builder<G>,
        resume: bool,
    ) -> Result<Self, EvalError> {
        design::settings::check(&design.settings).map_err(EvalError::Setting)?;
        let base = build(design.base(spec)?)?;
        design.settings.method.reference(&base)?;
        random_opening(&base, &base.start(), design.settings.method.opening, &mut GameRng::new(design.seed))?;
        let layout = Layout::new(base.variant(), &design.settings, build)?;

        let lock = store::claim(folder, DESIGN_FILE)?;
        let work = Work::in_study(folder);
        let earlier = Design::stored_in(folder)?.filter(|_| !work.is_empty());
        if let Some(earlier) = &earlier {
            let refuse = |reason: &str| Err(EvalError::Setting(format!("{} {reason}", folder.display())));
            if !resume {
                return refuse(
                    "already holds a study; add --resume to go on with it, or name another folder",
                );
            }
            if let Some(conflict) = work.conflict(earlier, &design, &layout) {
                return refuse(&format!("cannot be resumed so: {conflict}"));
            }
        }
        units::gather(folder)?;
        let method = &design.settings.method;
        let is_base_proven =
            layout.entries.len() > 1 && method.solve && method.opening == 0 && is_quickly_proven(&base);
        let mut study = Self {
            folder: folder.to_owned(),
            design,
            earlier,
            is_base_proven,
            layout,
            spec: spec.clone(),
            build,
            lock,
        };
        if study.is_design_in_force()? {
            store::write(&folder.join(DESIGN_FILE), &study.design)?;
            study.earlier = None;
        }
        Ok(study)
    }

    /// Whether there is no earlier design, or a cell that only the new one has was computed elsewhere.
    fn is_design_in_force(&self) -> Result<bool, EvalError> {
        let Some(earlier) = self.earlier.as_ref().filter(|&earlier| *earlier != self.design) else {
            return Ok(true);
        };
        let layout = Layout::new(&earlier.base(&self.spec)?, &earlier.settings, self.build)?;
        let done_before = Stages { design: earlier, layout: &layout, ..self.stages() }.progress()?.done;
        Ok(self.stages().progress()?.done.iter().any(|cell| !done_before.contains(cell)))
    }

    /// Stores the design in place of the earlier one. Called whenever a piece of work is finished.
    fn keep_design(&self) -> Result<(), EvalError> {
        self.lock.check_in_place()?;
        if self.earlier.is_some() {
            store::write(&self.folder.join(DESIGN_FILE), &self.design)?;
        }
        Ok(())
    }

    /// The settings that the folder does not hold yet, as `study.KEY=VALUE`. Going on after a stop needs them again.
    pub fn new_settings(&self) -> Vec<String> {
        let Some(earlier) = &self.earlier else { return Vec::new() };
        let [then, now] =
            [earlier, &self.design].map(|design| Table::try_from(&design.settings).unwrap_or_default());
        let changed = now.iter().filter(|&(key, value)| then.get(key) != Some(value));
        changed.map(|(key, value)| format!("study.{key}={value}")).collect()
    }

    /// The variants that it measures, the base first.
    pub fn variants(&self) -> Vec<&str> {
        self.layout.entries.iter().map(|entry| entry.variant.as_str()).collect()
    }

    /// The variants that were asked for and are left out.
    pub fn skipped(&self) -> &[Skipped] {
        &self.layout.skipped
    }

    /// The units of work that can be done now; others may follow once they are. The folder of a unit is given the bot
    /// that it starts from, and those that its run is scored against.
    pub fn pending(&self) -> Result<Vec<PlannedUnit>, EvalError> {
        self.lock.check_in_place()?;
        if !self.design.brought.is_empty() {
            return Err(EvalError::Setting(
                "a study of agents that you bring trains nothing, so it has no plan".to_owned(),
            ));
        }
        let cells = self.stages().progress()?.waiting.map(|(_, cells)| cells).unwrap_or_default();
        units::plan(&cells, &self.folder, &self.design.base_folder_in(&self.folder))
    }

    /// What [`run`](Self::run) has left to do.
    pub fn cost(&self) -> Result<Cost, EvalError> {
        let mut cost = Cost { cells: 0, bots: 0, tunings: 0, games: 0, goal_games: 0 };
        let waiting = self.stages().progress()?.waiting;
        for spec in waiting.into_iter().flat_map(|(stage, now)| [now, self.stages().after(stage)].concat()) {
            let missing =
                cell::runs::missing_bots(&spec.folder_in(&self.folder), spec.method.seeds).len() as u64;
            *(if spec.tuning.is_some() { &mut cost.tunings } else { &mut cost.bots }) += missing;
            cost.cells += 1;
            cost.games += cell::setup::measuring_games(&spec);
            // A 95% half-width of w takes about 1/w² games, since 2·√(0.25/n) = w.
            cost.goal_games += spec.method.goal().map_or(0, |goal| goal.powi(-2).round() as u64);
        }
        Ok(cost)
    }

    /// Computes every cell that is not done. `on_cell` is called before each cell, and again with its result.
    pub fn run(
        &self,
        trainer: &Trainer<G>,
        on_cell: impl FnMut(&CellSpec, Option<&Measurement>),
    ) -> Result<Findings, EvalError> {
        let trainer = |order: &BotOrder<G>| trainer(order).map(Into::into);
        self.run_so_far(&Host::new(&trainer), on_cell).map_err(|unfinished| unfinished.error)
    }

    /// As [`run`](Self::run), but if the explanation or the best response fails, the error comes with the verdict.
    pub fn run_so_far(
        &self,
        host: &Host<G>,
        mut on_cell: impl FnMut(&CellSpec, Option<&Measurement>),
    ) -> Result<Findings, Unfinished<Findings>> {
        let trainer = &|order: &BotOrder<G>| {
            let bot = host.train(order)?;
            self.keep_design()?;
            Ok(bot)
        };
        let host = &Host { trainer, ..host.clone() };
        let mut compute = |spec: &CellSpec| -> Result<Measurement, EvalError> {
            if let Some(measurement) = spec.finished(&spec.folder_in(&self.folder))? {
                return Ok(measurement);
            }
            on_cell(spec, None);
            let game = self.game(&spec.variant)?;
            let measurement =
                spec.compute(&game, &self.prepare(spec)?, host)?.ok_or(EvalError::NeedsUnits)?;
            self.keep_design()?;
            on_cell(spec, Some(&measurement));
            Ok(measurement)
        };
        let mut findings = self.stages().walk(|_, cells| cells.iter().map(&mut compute).collect())?;
        let error = self.describe_base(host, &mut findings).err();
        self.keep_design()?;
        if let Some(rules) = self.spec.rules_text() {
            refresh(&self.folder.join(RULES_FILE), rules.as_bytes()).map_err(EvalError::from)?;
        }
        Unfinished::from_parts(findings, error)
    }

    fn game(&self, variant: &str) -> Result<G, EvalError> {
        Ok((self.build)(Variant::parse(variant, &[&self.spec])?)?)
    }

    /// Adds how the base is won, its fair komi, and how far its bots can be exploited.
    fn describe_base(&self, host: &Host<G>, findings: &mut Findings) -> Result<(), EvalError> {
        let game = &self.game(&self.design.variant)?;
        let Design { settings, seed, .. } = &self.design;
        let base = Base::of(&self.folder, &self.design)?;
        let estimate = base.measurement.estimate;
        let has_bots = base.measurement.ordinary_bots() > 0;
        let subject = || (base.spec.clone(), estimate);
        // A slow game has had fewer than the method's.
        let played = base.measurement.ordinary.as_ref().map_or(u64::MAX, |ordinary| ordinary.estimate.games);
        let games = settings.method.size().games().min(played);
        if settings.explain {
            (host.on_progress)(Progress::new("Finding out how the game is won.", 0.95).knowing(&estimate));
            // Its batches together then cost about what the score of ordinary play did.
            let games = Games::AtMost(games / 3);
            let watch = |_: &str, schedule| Schedule { stop: host.stop.clone(), ..schedule };
            let explained = || explain(game, &base.players(game)?, games, *seed, &watch);
            findings.explanation =
                Some(store::cached(&self.folder.join("explanation.json"), subject(), explained)?);
        }
        if settings.explain && has_bots && komi::komi_option(game.variant()).is_some() {
            let schedule = host.schedule(&base.spec, "komi", 0, games);
            let komi = || komi::fair_komi(game, self.build, &base.ordinary_players(game)?, schedule);
            findings.fair_komi = store::cached(&self.folder.join("komi.json"), subject(), komi)?;
        }
        if settings.exploit && has_bots {
            let exploited = || exploit::exploit(game, &self.folder, &base, host);
            findings.exploit = Some(store::cached(&self.folder.join("exploit.json"), subject(), exploited)?);
        }
        Ok(())
    }

    fn stages(&self) -> Stages<'_> {
        Stages {
            design: &self.design,
            layout: &self.layout,
            folder: &self.folder,
            is_base_proven: self.is_base_proven,
        }
    }

    /// The cell's folder, with all that the cell needs from the study.
    fn prepare(&self, spec: &CellSpec) -> Result<PathBuf, EvalError> {
        self.lock.check_in_place()?;
        let folder = spec.folder_in(&self.folder);
        spec.inherit(&folder, &self.design.base_folder_in(&self.folder))?;
        Ok(folder)
    }
}
