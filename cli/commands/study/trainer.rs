//! The training that a study is handed.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use evenboard_agent::Bot;
use evenboard_env::plumbing::TomlFile;
use evenboard_env::{AnyGame, Game};
use evenboard_eval::EvalError;
use evenboard_eval::study::{BotOrder, Cost, Design};
use evenboard_train::{Budget, Config, Run, TrainError, Trained, train};
use indicatif::{HumanDuration, MultiProgress};

use crate::failure::{Failure, Result};
use crate::interrupt::stop_on_ctrl_c;
use crate::output::log;
use crate::progress::bar;

const BAR_STEPS: f64 = 1000.0;
const TRIAL_MINUTES: f64 = 0.025;
const TRIAL_FROM_GAMES: f64 = 50_000.0;
const TRIAL_FROM_MINUTES: f64 = 2.0;

pub fn read_recipe(recipe: &str) -> std::result::Result<Config, TrainError> {
    Config::from_file(&TomlFile::parse(Path::new("the study's recipe"), recipe)?)
}

/// One bot's budget, once the recipe is known to be fit for a study.
pub fn budget(recipe: &str) -> Result<Budget> {
    let config = read_recipe(recipe)?;
    check_independent(&config)?;
    Ok(config.budget())
}

pub fn check_independent(config: &Config) -> Result {
    if config.to_toml().parse::<toml::Table>().is_ok_and(|table| table.contains_key("init")) {
        let reason =
            "`init`: a study's bots must share no weights, or its intervals would be too narrow; remove it";
        return Err(Failure::BadInput(reason.to_owned()));
    }
    Ok(())
}

/// A rough time for a study, from a short trial of its training. `None` if the study is too small to need one.
pub fn rough_time(design: &Design, cost: Cost) -> Result<Option<Duration>> {
    let mut config = read_recipe(&design.recipe)?;
    let (games, minutes) = match config.budget() {
        Budget::Games(each) => ((each * cost.bots) as f64, 0.0),
        Budget::Minutes(each) => (0.0, each * cost.bots as f64),
        _ => return Ok(None),
    };
    if games < TRIAL_FROM_GAMES && minutes < TRIAL_FROM_MINUTES {
        return Ok(None);
    }
    config.set_budget(Budget::Minutes(TRIAL_MINUTES))?;
    config.set("monitor.checks=0")?;
    let trial = train(&AnyGame::parse(&design.variant)?, &config, &Run::in_memory())?;
    // With the default simulations, a measured game costs about as much as playing and learning from a training game.
    let measuring =
        cost.games as f64 * f64::from(design.settings.method.sims) / f64::from(Bot::DEFAULT_SIMULATIONS);
    Ok(Duration::try_from_secs_f64(60.0 * minutes + (games + measuring) * trial.seconds / trial.games as f64)
        .ok())
}

pub struct Trainer {
    bars: MultiProgress,
    began: Instant,
    wanted: u64,
    done: AtomicU64,
}

impl Trainer {
    /// For at most this many bots.
    pub fn new(wanted: u64) -> Self {
        Self { bars: MultiProgress::new(), began: Instant::now(), wanted, done: AtomicU64::new(0) }
    }

    pub fn train(&self, order: &BotOrder<AnyGame>) -> std::result::Result<Bot, EvalError> {
        let name = order.folder.file_name().unwrap_or_default().to_string_lossy();
        let Trained { bot, games, seconds, .. } =
            self.run(order, &name).map_err(|error| EvalError::training(&error, error.is_bad_input()))?;
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let left = self.began.elapsed().as_secs_f64() * self.wanted.saturating_sub(done) as f64 / done as f64;
        let left = (left >= 1.0)
            .then(|| format!("; about {} left in all", HumanDuration(Duration::from_secs_f64(left))));
        self.bars.suspend(|| {
            log(format_args!("  {name}: {games} games in {seconds:.0} s{}", left.unwrap_or_default()))
        });
        Ok(bot)
    }

    fn run(&self, order: &BotOrder<AnyGame>, name: &str) -> std::result::Result<Trained, TrainError> {
        let mut config = read_recipe(order.recipe)?.with_variant(order.game.variant());
        config.set(&format!("seed={}", order.seed))?;
        let bar = self.bars.add(bar(&format!("  {name}"), BAR_STEPS as u64, "{percent}%, {eta} left"));
        let mut run = Run::in_folder(order.folder).resuming();
        run.stop = Some(stop_on_ctrl_c());
        run.on_warning = Some(Arc::new(|warning| log(format_args!("warning: {warning}"))));
        run.on_progress =
            Some(Arc::new(move |progress| bar.set_position((progress.done * BAR_STEPS) as u64)));
        train(order.game, &config, &run)
    }
}
