use std::path::{Path, PathBuf};
use std::sync::Arc;

use evenboard_agent::{Bot, Effort};
use evenboard_env::plumbing::TomlFile;
use evenboard_env::{AnyGame, Game};
use evenboard_eval::plumbing::write_run_report;
use evenboard_eval::{Balance, Schedule, VERSION, Verdict, balance};
use evenboard_train::plumbing::{CONFIG_FILE, FINAL_BOT_FILE};
use evenboard_train::{Budget, Config, Progress, Run, TrainError, train};
use serde::Serialize;

use crate::arguments::ThreadsArg;
use crate::failure::{Failure, Result};
use crate::folders::numbered_folder;
use crate::interrupt::stop_on_ctrl_c;
use crate::output::{Output, log, percent, shell_word};
use crate::progress::{bar, with_bar};

const BAR_STEPS: f64 = 1000.0;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML config, or a variant to train with its game's built-in config
    #[arg(value_name = "CONFIG|VARIANT")]
    source: String,
    /// The run's folder [default: a new one in checkpoints/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Train for this many games; the run is then repeatable
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    games: Option<u64>,
    /// Train for this long
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,
    /// Set a key of the config, such as learner.learning_rate=0.001; may be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Go on with the run in --out, or with this variant's latest in checkpoints/runs
    #[arg(long)]
    resume: bool,
    /// The seed of the weights, the games and the batches
    #[arg(long)]
    seed: Option<u64>,
    /// Games of the closing balance, in which the bot plays itself
    #[arg(long, default_value_t = 400, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    balance_games: u64,
    #[command(flatten)]
    threads: ThreadsArg,
}

#[derive(Serialize)]
struct Summary {
    variant: String,
    run: String,
    bot: String,
    hash: String,
    games: u64,
    seconds: f64,
    report: String,
    balance: Balance,
    seed: u64,
    version: &'static str,
}

impl From<TrainError> for Failure {
    fn from(error: TrainError) -> Self {
        Self::new(error.is_bad_input(), error)
    }
}

pub fn run(args: Args, output: Output) -> Result {
    let config = args.adjusted(Config::load(&args.source)?)?;
    let game = AnyGame::new(config.variant().clone())?;
    let folder = args.out.clone().map_or_else(|| default_folder(&game, args.resume), Ok)?;
    let config = if args.resume { args.over_stored(config, &folder)? } else { config };
    args.threads.install()?;

    let run = watched(&folder, args.resume);
    let trained = train(&game, &config, &run).map_err(|error| with_way_on(error, &folder))?;
    drop(run);
    let bot_path = folder.join(FINAL_BOT_FILE).display().to_string();
    let player = trained.bot.contestant(&game, &bot_path, Effort::work(Bot::DEFAULT_SIMULATIONS))?;
    let schedule = Schedule::new(args.balance_games).with_seed(config.seed());
    let balance = balance(&game, &[player], &with_bar(schedule, "balance", 1), Verdict::DEFAULT_MARGIN)?;
    let summary = Summary {
        variant: game.variant().to_string(),
        run: folder.display().to_string(),
        bot: bot_path,
        hash: trained.bot.hash().to_owned(),
        games: trained.games,
        seconds: trained.seconds,
        report: write_run_report(&folder, &trained.bot, &balance)?.display().to_string(),
        balance,
        seed: config.seed(),
        version: VERSION,
    };
    output.print(&summary, || {
        let Summary { bot, hash, games, seconds, report, .. } = &summary;
        format!(
            "Trained on {games} games in {seconds:.0} s.\nBot: {bot} [{hash}]\nReport: {report}\n\n{}",
            super::balance::text(&summary.balance)
        )
    })
}

impl Args {
    fn adjusted(&self, mut config: Config) -> Result<Config> {
        for assignment in &self.set {
            config
                .set(assignment)
                .map_err(|error| Failure::BadInput(format!("--set {assignment}: {error}")))?;
        }
        if let Some(seed) = self.seed {
            config.set(&format!("seed={seed}"))?;
        }
        if let Some(budget) = self.games.map(Budget::Games).or(self.minutes.map(Budget::Minutes)) {
            config.set_budget(budget)?;
        }
        Ok(config)
    }

    /// What was not said again comes from the run's own config, not from today's defaults.
    fn over_stored(&self, given: Config, folder: &Path) -> Result<Config> {
        let stored = folder.join(CONFIG_FILE);
        if !stored.exists() {
            log(format_args!("note: {} holds no run yet, so one begins", folder.display()));
            return Ok(given);
        }
        let mut config = Config::from_file(&TomlFile::read(&stored)?)?.with_variant(given.variant());
        if AnyGame::names_file(&self.source) {
            let budget = config.budget();
            config.overlay(&TomlFile::read(Path::new(&self.source))?)?;
            config.set_budget(budget)?;
        }
        self.adjusted(config)
    }
}

/// Runs are numbered within their game. A resumed one is the latest of this very variant.
fn default_folder(game: &AnyGame, resume: bool) -> Result<PathBuf> {
    let variant = game.variant();
    let is_of_variant = |folder: &Path| {
        let stored = TomlFile::read(&folder.join(CONFIG_FILE)).and_then(|file| AnyGame::from_file(&file));
        stored.is_ok_and(|stored| stored.variant() == variant)
    };
    numbered_folder(&format!("{}-", variant.spec().name), resume, &format!("run of {variant}"), is_of_variant)
}

fn watched(folder: &Path, resume: bool) -> Run {
    let bar = bar("train", BAR_STEPS as u64, "{percent}%, {eta} left");
    let mut run = Run::in_folder(folder);
    run.resume = resume;
    run.stop = Some(stop_on_ctrl_c());
    run.on_warning = Some(Arc::new(|warning| log(format_args!("warning: {warning}"))));
    run.on_progress = Some(Arc::new(move |Progress { done, games, seconds, scores, .. }| {
        bar.set_position((done * BAR_STEPS) as u64);
        bar.set_message(format!("{games} games"));
        if !scores.is_empty() {
            let scores: Vec<_> =
                scores.iter().map(|(agent, score)| format!("{} against {agent}", percent(*score))).collect();
            bar.suspend(|| log(format_args!("{seconds:5.0} s {games:8} games: {}", scores.join(", "))));
        }
    }));
    run
}

/// After Ctrl-C or a failed write, the run can go on from its last checkpoint.
fn with_way_on(error: TrainError, folder: &Path) -> Failure {
    if error.is_bad_input()
        || matches!(error, TrainError::Diverged { .. })
        || !folder.join(CONFIG_FILE).exists()
    {
        return error.into();
    }
    let [config, folder] =
        [&folder.join(CONFIG_FILE), folder].map(|path| shell_word(&path.display().to_string()));
    Failure::WhileRunning(format!("{error}; go on with: evenboard train {config} --out {folder} --resume"))
}
