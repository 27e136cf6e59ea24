//! A whole run: rounds until the budget is spent, with metrics and checkpoints on the way.

mod checkpoint;
mod folder;
mod metrics;
mod monitor;
mod options;
mod resume;
mod tensorboard;

use std::sync::Arc;
use std::time::{Duration, Instant};

use checkpoint::{History, Restored};
use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentFile;
use evenboard_env::{Catalogue, Game};
use evenboard_support::toml_file::TomlFile;
use folder::Folder;
pub(crate) use folder::{CONFIG_FILE, FINAL_BOT_FILE, earlier_final_bots, holds_run};
use metrics::Metrics;
use monitor::Monitor;
pub(crate) use options::Finished;
pub use options::{Progress, Run, Trained};
use rayon::ScopeFifo;
use resume::{finished_before, restore};
use serde_json::json;

use crate::config::{Inputs, in_latest_encoding};
use crate::first_network::{first_network, in_run_encoding, network_keys_of};
use crate::learner::{Learner, LearnerState, check_available};
use crate::model::Model;
use crate::module::ModuleMaker;
use crate::setup::{Setup, Student};
use crate::training_loop::{Counters, TrainingLoop, learning_rate};
use crate::variants::Builder;
use crate::{Budget, Config, TrainError};

/// About how many lines of metrics a run has.
const METRICS_LINES: u32 = 100;
const METRICS_WRITE_INTERVAL: Duration = Duration::from_secs(1);

/// Trains a bot for `game` by self-play. The config's own variant is replaced by the game's.
pub fn train<G: Game>(game: &G, config: &Config, run: &Run) -> Result<Trained, TrainError> {
    train_bot(game, config, run, None)
}

/// As [`train`], but the config may have a `mix` or a `schedule`, whose variants `catalogue` builds.
pub fn train_in<G: Game>(
    game: &G,
    config: &Config,
    run: &Run,
    catalogue: &Catalogue<G>,
) -> Result<Trained, TrainError> {
    train_bot(game, config, run, Some(catalogue.builder()))
}

fn train_bot<G: Game>(
    game: &G,
    config: &Config,
    run: &Run,
    build: Option<Builder<G>>,
) -> Result<Trained, TrainError> {
    match train_any(game, config, run, build, None)? {
        Finished { file: AgentFile::Bot(bot), games, seconds } => Ok(Trained { bot: *bot, games, seconds }),
        _ => Err(needs_module()),
    }
}

fn needs_module() -> TrainError {
    TrainError::setting(
        "module",
        "the run is one of a module, so only Python's `train(..., module=...)` can do it",
    )
}

/// Trains a bot, or else the module that `make_module` gives.
pub(crate) fn train_any<G: Game>(
    game: &G,
    config: &Config,
    run: &Run,
    build: Option<Builder<G>>,
    make_module: Option<ModuleMaker<'_, G>>,
) -> Result<Finished, TrainError> {
    let mut given = completed(config.clone().with_variant(game.variant()), game, run);
    let game = &in_run_encoding(game, &given.settings)?;
    // All that can be refused is tried before a new folder is made.
    let module = make_module.map(|make| make(game, given.seed())).transpose()?;
    match &module {
        Some(module) => given.module = Some(module.name()),
        None if given.module.is_some() => return Err(needs_module()),
        None => {}
    }
    let given = &given;
    let settings = &given.settings;
    settings.check_device_is_used()?;
    check_available(settings)?;
    let monitor = Monitor::new(game, given, run)?;
    let setup = &Setup::new(game, given, module, build)?;
    let first = (!run.resume).then(|| first_model(setup, given)).transpose()?;
    let inputs = Inputs::read(given);
    let stored = &inputs.naming_copies(given);
    let folder = run.folder.as_deref().map(|path| Folder::open(path, stored, run.resume)).transpose()?;

    let mut config = stored.clone();
    if let Some(folder) = &folder
        && let Some((trained, finished_by)) = finished_before(folder, stored)
    {
        // This takes back an extension that has played no game.
        if folder.stored_budget() != Some(config.budget()) {
            config.keep_budget_of(&finished_by);
            folder.write_config(&config, &inputs)?;
        }
        if let Student::Module(module) = &setup.student {
            module.load(&folder.final_state()?)?;
        }
        return Ok(trained);
    }
    let restored = folder.as_ref().map(|folder| restore(folder, setup, stored, run)).transpose()?.flatten();
    let (mut training, history) = match restored {
        Some(Restored { training, history, config: before }) => {
            let before = before.as_ref().or_else(|| folder.as_ref()?.stored.as_ref());
            config.take_over_from(before.unwrap_or(stored), training.counters.games);
            (training, history)
        }
        None => {
            let model = first.map_or_else(|| first_model(setup, given), Ok)?;
            (TrainingLoop::new(setup, model), History::default())
        }
    };
    training.opponent.clone_from(&monitor.fixed_opponent);
    if let Some(folder) = &folder {
        folder.keep_final_bot()?;
        folder.write_config(&config, &inputs)?;
        folder.drop_snapshots_after(training.counters.games)?;
        if let (Some(reader), Some(copy)) = (&setup.data, &stored.data) {
            reader.go_on_with(folder.path.join(copy));
        }
    }
    if given.module.is_none() && settings.learner_in_use() != settings.learner.backend {
        run.warn(
            "this build has no libtorch, so the native learner stands in for tch, and gives other weights",
        );
    }
    let now = Instant::now();
    let active = ActiveRun {
        game,
        config: &config,
        run,
        monitor,
        folder,
        training,
        seconds_before: history.seconds,
        history,
        began: now,
        saved: now,
        metrics_written: now,
    };
    rayon::scope_fifo(|scope| active.finish(scope))
}

fn first_model<G: Game>(setup: &Setup<G>, config: &Config) -> Result<Model, TrainError> {
    if let Student::Module(module) = &setup.student {
        let model = Model::Module { module: Arc::clone(module), steps: 0 };
        // A module that cannot be exported or played is better found out now than after its first snapshot.
        model.file(setup, serde_json::Value::Null)?.contestant(&setup.game, "module")?;
        return Ok(model);
    }
    let network = first_network(&setup.game, config)?;
    Ok(Model::Own { learner: Learner::new(LearnerState::fresh(&network), &setup.settings), network })
}

/// The config with what it leaves to the resumed run or to `init`: the network's shape, and bot files that have gone. A file that
/// cannot be read is refused later.
fn completed<G: Game>(mut config: Config, game: &G, run: &Run) -> Config {
    let resumed = run.folder.as_ref().filter(|_| run.resume).and_then(|folder| {
        Config::stored(&TomlFile::read(&folder.join(CONFIG_FILE)).ok()?, config.variant()).ok()
    });
    if let Some(resumed) = &resumed {
        config = config.with_missing_bots_from(resumed);
    }
    if let Some(resumed) = &resumed {
        config.inherit_sizes(&resumed.settings);
    } else if let Some(Ok(bot)) = config.init.as_ref().map(Bot::load) {
        config.inherit_network(&network_keys_of(&bot, game));
    }
    // Only the latest encoding has the options among its inputs, and names to match other boards by.
    if config.mix.key().is_some() && config.settings.network.encoding == 0 {
        config.settings.network.encoding = in_latest_encoding(game).encoding().version;
    }
    config
}

/// A run from when this process took it up.
struct ActiveRun<'a, G: Game> {
    game: &'a G,
    config: &'a Config,
    run: &'a Run,
    monitor: Monitor<G>,
    folder: Option<Folder>,
    training: TrainingLoop<'a, G>,
    history: History,
    seconds_before: f64,
    began: Instant,
    saved: Instant,
    metrics_written: Instant,
}

impl<'a, G: Game> ActiveRun<'a, G> {
    fn finish(mut self, scope: &ScopeFifo<'a>) -> Result<Finished, TrainError> {
        let saving = &self.config.settings.checkpoints;
        self.write_metrics()?;
        while self.done() < 1.0 {
            self.folder.as_ref().map(Folder::check_in_place).transpose()?;
            if self.run.is_stopped() {
                self.save(saving.keep)?;
                return Err(TrainError::Stopped { games: self.training.counters.games });
            }
            if self.saved.elapsed().as_secs_f64() >= saving.every_seconds {
                self.save(saving.keep)?;
            }
            self.play_round(scope)?;
            if self.done() < 1.0 {
                self.report(self.done())?;
            }
        }
        // One checkpoint stays, so that the run can be given a larger budget later.
        self.save(if self.run.is_in_study { 0 } else { saving.keep.min(1) })?;
        self.training.learn(1.0)?;
        self.report(1.0)?;
        self.write_metrics()?;
        let bot = self.bot()?;
        if let Some(folder) = &self.folder {
            if let Model::Module { module, .. } = &self.training.model {
                folder.write_final_state(&module.save()?)?;
            }
            folder.write_final_bot(&bot)?;
            if self.run.is_in_study {
                folder.prune_checkpoints(0)?;
                folder.drop_inputs()?;
            }
        }
        let Counters { games, positions, .. } = self.training.counters;
        if games > 0 && self.training.model.steps() == 0 {
            self.run.warn(&format!(
                "nothing was learned, since {positions} positions are too few for one step; train for longer, or lower \
                 learner.batch_size"
            ));
        }
        Ok(Finished { file: bot, games, seconds: self.history.seconds })
    }

    fn play_round(&mut self, scope: &ScopeFifo<'a>) -> Result<(), TrainError> {
        let budget = self.budget();
        match budget {
            Budget::Games(all) => {
                let last_game =
                    if let Budget::Games(last) = self.config.budget() { all.min(last) } else { all };
                self.training.round(scope, |games| games as f64 / all as f64, last_game)?;
            }
            Budget::Minutes(_) => {
                let done = self.done();
                self.training.round(scope, |_| done, u64::MAX)?;
            }
        }
        // The run that this one repeats was resumed here with another budget.
        if self.budget() != budget {
            self.training.give_up_round();
        }
        Ok(())
    }

    /// The budget that the schedules follow now.
    fn budget(&self) -> Budget {
        self.config.budget_at(self.training.counters.games)
    }

    fn seconds(&self) -> f64 {
        self.seconds_before + self.began.elapsed().as_secs_f64()
    }

    /// The share of that budget which is spent, or 1 once the run is over.
    fn done(&self) -> f64 {
        let games = self.training.counters.games;
        let seconds = self.seconds();
        let [spent, all] = self.config.budget().spent_of_all(games, seconds);
        if spent >= all {
            return 1.0;
        }
        let [spent, all] = self.budget().spent_of_all(games, seconds);
        spent / all
    }

    fn report(&mut self, done: f64) -> Result<(), TrainError> {
        let settings = &self.config.settings;
        let before = self.history.reported;
        let is_due = |times: u32| {
            times > 0
                && (done == 1.0 || (done * f64::from(times)).floor() != (before * f64::from(times)).floor())
        };
        let check_is_due = is_due(settings.monitor.checks);
        let snapshot_is_due = is_due(settings.checkpoints.snapshots);
        let mut scores = Vec::new();
        self.history.seconds = self.seconds();
        let snapshot_folder = self.folder.as_ref().filter(|_| snapshot_is_due && done < 1.0);
        let bot = (check_is_due || snapshot_folder.is_some()).then(|| self.bot()).transpose()?;
        if let Some((folder, bot)) = snapshot_folder.zip(bot.as_ref()) {
            folder.write_snapshot(self.training.counters.games, bot)?;
        }
        if check_is_due || snapshot_is_due || is_due(METRICS_LINES) {
            let totals = std::mem::take(&mut self.training.totals);
            let mut line = Metrics::new(
                &self.training.counters,
                &totals,
                self.training.model.steps(),
                self.history.metrics.last(),
                self.history.seconds,
                learning_rate(&settings.learner, done),
            );
            if let Some(bot) = bot.filter(|_| check_is_due) {
                let began = Instant::now();
                line.baselines = self.monitor.check(self.game, &bot.contestant(self.game, "bot")?)?;
                self.training.totals.parallel_seconds += began.elapsed().as_secs_f64();
                scores =
                    line.baselines.iter().map(|baseline| (baseline.agent.clone(), baseline.score)).collect();
            }
            self.history.metrics.push(line);
            self.history.reported = done;
            if self.metrics_written.elapsed() >= METRICS_WRITE_INTERVAL {
                self.write_metrics()?;
            }
        }
        let progress =
            Progress { done, games: self.training.counters.games, seconds: self.history.seconds, scores };
        if let Some(report) = &self.run.on_progress {
            report(&progress);
        }
        Ok(())
    }

    fn write_metrics(&mut self) -> Result<(), TrainError> {
        self.metrics_written = Instant::now();
        self.folder.as_mut().map_or(Ok(()), |folder| folder.write_metrics(&self.history.metrics))
    }

    fn save(&mut self, keep: usize) -> Result<(), TrainError> {
        self.history.seconds = self.seconds();
        if let Some(folder) = self.folder.as_ref().filter(|_| keep > 0) {
            let bytes = checkpoint::encode(self.config, &self.training, &self.history)?;
            folder.write_checkpoint(self.training.counters.games, &bytes, keep)?;
        }
        self.saved = Instant::now();
        self.write_metrics()
    }

    fn bot(&self) -> Result<AgentFile, TrainError> {
        let setup = self.training.setup;
        let mut training = json!({
            "version": evenboard_eval::VERSION,
            "seed": self.config.seed(),
            "games": self.training.counters.games,
            "positions": self.training.counters.positions,
            "steps": self.training.model.steps(),
            "seconds": self.history.seconds,
            "config": self.config.recipe(),
            "learner": self.config.settings.learner_in_use(),
        });
        if self.config.mix.key().is_some() {
            training["variants"] = json!(setup.variants.names());
        }
        if self.config.module.is_some() {
            training["learner"] = json!("module");
        }
        self.training.model.file(setup, training)
    }
}
