//! A cell's bots: having them trained, and reading them back with their snapshots.

use std::path::{Path, PathBuf};

use evenboard_agent::plumbing::AgentFile;
use evenboard_agent::{AgentError, Bot, Precision};
use evenboard_env::Game;
use evenboard_support::files::{names_in, write_error};
use rayon::ThreadPoolBuilder;
use serde::{Deserialize, Serialize};

use super::context::{Cell, Progress};
use super::wanted::WantedBots;
use crate::EvalError;
use crate::matches::snapshots::{snapshot_file, snapshots_in};
use crate::study::design::cell_spec::{BOT_FILE, RUN_PREFIX, run_name};
use crate::study::store::{self, FORMAT_VERSION};
use crate::study::{BotOrder, Diagnostics, Parent, Unit};

/// A round has only so many games, so several narrow runs use a large machine better than one wide run.
const THREADS_PER_RUN: usize = 2;
const EARLY_SNAPSHOTS: usize = 2;
const SNAPSHOT_LIST_FILE: &str = "snapshots.json";
const STAGE_PREFIX: &str = "stronger-";
/// Each stage leaves a bot with this many times the training that it had.
const TRAINING_STEP: u32 = 3;

/// The snapshots that a run had when it was finished. Without it, a deleted one would change the score unnoticed.
#[derive(Serialize, Deserialize)]
struct SnapshotList {
    format_version: u32,
    games: Vec<u64>,
}

/// For each run, equally many of its snapshots.
pub(crate) type SnapshotsByRun = Vec<Vec<AgentFile>>;

/// Runs that share no weights.
pub(crate) struct TrainedRuns {
    /// The final bot first, and then snapshots from the second half of its run.
    pub late: SnapshotsByRun,
    /// Snapshots from up to halfway, if the runs kept any.
    pub early: Option<SnapshotsByRun>,
}

impl TrainedRuns {
    /// The mean of a number that the final bots' files give about their last stage of training.
    pub fn training(&self, key: &str) -> Option<f64> {
        let sum: Option<f64> = self.finals().map(|bot| bot.training()[key].as_f64()).sum();
        Some(sum? / self.late.len() as f64)
    }

    pub fn finals(&self) -> impl Iterator<Item = &AgentFile> {
        self.late.iter().map(|snapshots| &snapshots[0])
    }

    /// What tells these bots from any others.
    pub fn hashes(&self) -> Vec<&str> {
        self.late.iter().flatten().map(AgentFile::hash).collect()
    }
}

/// How many times the training of an ordinary bot one of this stage has had.
pub(crate) fn training_by(stage: usize) -> u32 {
    TRAINING_STEP.saturating_pow(stage as u32)
}

/// How many times the training of an ordinary bot this stage adds.
pub(crate) fn training_in(stage: usize) -> u32 {
    training_by(stage) - stage.checked_sub(1).map_or(0, training_by)
}

/// The folder of a stage's runs within its cell's. Ordinary bots are stage 0.
pub(crate) fn stage_folder(cell: &Path, stage: usize) -> PathBuf {
    if stage == 0 { cell.to_owned() } else { cell.join(format!("{STAGE_PREFIX}{stage}")) }
}

/// A run's folder within its cell's, as results name it on any system.
pub(crate) fn run_in_cell(stage: usize, number: usize) -> String {
    if stage == 0 { run_name(number) } else { format!("{STAGE_PREFIX}{stage}/{}", run_name(number)) }
}

/// For each of the first `count` runs, the files of equally many snapshots, the newest first.
fn snapshot_files(runs: &Path, count: usize) -> Vec<Vec<PathBuf>> {
    let all: Vec<_> = (0..count).map(|number| snapshots_in(&runs.join(run_name(number)))).collect();
    let kept = all.iter().map(Vec::len).min().unwrap_or_default();
    all.into_iter().map(|run| run.into_iter().rev().take(kept).map(|(_, file)| file).collect()).collect()
}

/// The files of [`TrainedRuns::late`], at most `each` for a run.
pub(super) fn late_files(runs: &Path, count: usize, each: usize) -> Vec<Vec<PathBuf>> {
    let late = |(number, mut files): (usize, Vec<PathBuf>)| {
        files.truncate((each - 1).min(files.len() / 2));
        [vec![bot_file(runs, number)], files].concat()
    };
    snapshot_files(runs, count).into_iter().enumerate().map(late).collect()
}

impl<G: Game> Cell<'_, G> {
    /// The first `count` runs of a stage. Those that the cell lacks are trained.
    pub fn runs(&self, stage: usize, count: usize) -> Result<TrainedRuns, EvalError> {
        self.train_missing(stage, count)?;
        let folder = &stage_folder(self.folder, stage);
        (0..count).try_for_each(|number| list_snapshots(&folder.join(run_name(number))))?;
        // Always from the files, so that a resumed study plays the very same weights.
        let load = |files: &[PathBuf]| files.iter().map(AgentFile::load).collect::<Result<Vec<_>, _>>();
        let load_early = |files: &Vec<PathBuf>| {
            let first_half = &files[files.len() / 2..];
            load(&first_half[..first_half.len().min(EARLY_SNAPSHOTS)])
        };
        let late = late_files(folder, count, self.spec.method.snapshots);
        let late = late.iter().map(|files| load(files)).collect::<Result<_, _>>()?;
        let early: SnapshotsByRun =
            snapshot_files(folder, count).iter().map(load_early).collect::<Result<_, _>>()?;
        Ok(TrainedRuns { late, early: early.iter().all(|run| !run.is_empty()).then_some(early) })
    }

    fn train_missing(&self, stage: usize, count: usize) -> Result<(), EvalError> {
        let folder = &stage_folder(self.folder, stage);
        let missing = missing_bots(folder, count);
        if missing.is_empty() {
            return Ok(());
        }
        if self.is_stopped() {
            return Err(EvalError::Stopped);
        }
        if let Some(Unit::Games { .. }) = self.spec.unit {
            WantedBots::note_in(self.folder, stage, count)?;
            return Err(EvalError::NeedsUnits);
        }
        if let Some(earlier) = stage.checked_sub(1) {
            self.train_missing(earlier, count)?;
            copy_parents(&stage_folder(self.folder, earlier), folder, &missing)?;
        }
        train_in_parallel(&missing, |&number| {
            if self.is_stopped() {
                return Err(EvalError::Stopped);
            }
            let further = if stage > 0 { " further" } else { "" };
            let progress = self.progress(format!("Training bot {} of {count}{further}.", number + 1));
            (self.host.on_progress)(Progress { is_detail: true, ..progress });
            self.train(stage, number)
        })?;
        if stage > 0 {
            drop_parents(folder, count)?;
        }
        Ok(())
    }

    /// Trains one bot. If it goes on from another, a copy of that must be in the stage's folder.
    pub fn train(&self, stage: usize, number: usize) -> Result<(), EvalError> {
        let runs = &stage_folder(self.folder, stage);
        let share = if stage > 0 { Some(f64::from(training_in(stage))) } else { self.spec.tuning };
        let parent = share.map(|share| Parent { file: parent_file(runs, number), share });
        if let Some(Parent { file, .. }) = parent.as_ref().filter(|parent| !parent.file.exists()) {
            return Err(EvalError::Setting(format!(
                "{} is missing; this bot goes on from another, so begin with a copy of its folder in the study",
                file.display()
            )));
        }
        let purpose = if stage > 0 { format!("bot of stage {stage}") } else { "bot".to_owned() };
        let folder = &runs.join(run_name(number));
        // A run's snapshots must all come from one training, so a corrupt run is trained again from the start.
        if is_corrupt(runs, number) {
            discard_run(runs, number)?;
        }
        let bot = self.host.train(&BotOrder {
            game: self.game,
            recipe: &self.spec.recipe,
            seed: self.spec.seed_for(&purpose, number),
            number,
            folder,
            parent,
            against: None,
            stop: self.host.stop.clone(),
        })?;
        let file = bot_file(runs, number);
        if !file.exists() {
            bot.save_as(&file, Precision::Full)?;
        }
        let same_bot = set_aside_file(runs, number, &bot);
        if same_bot.exists() {
            std::fs::remove_file(&same_bot).map_err(write_error(&same_bot))?;
        }
        list_snapshots(folder)
    }
}

pub(crate) fn missing_bots(cell: &Path, count: usize) -> Vec<usize> {
    (0..count).filter(|&number| !bot_file(cell, number).exists() || is_corrupt(cell, number)).collect()
}

pub(crate) fn has_runs(cell: &Path) -> bool {
    names_in(cell).iter().any(|name| name.starts_with(RUN_PREFIX))
}

pub(crate) fn has_final_bots(cell: &Path, count: usize) -> bool {
    (0..count).map(|number| bot_file(cell, number)).all(|file| file.exists() && !is_damaged(&file))
}

/// Whether one of the run's bots is damaged, or was there when the run was finished and is gone.
fn is_corrupt(cell: &Path, bot: usize) -> bool {
    let run = cell.join(run_name(bot));
    let final_bot = bot_file(cell, bot);
    let has_lost_one = store::read(&run.join(SNAPSHOT_LIST_FILE)).is_ok_and(|list: SnapshotList| {
        !final_bot.exists() || list.games.iter().any(|&games| !snapshot_file(&run, games).exists())
    });
    let snapshots = snapshots_in(&run).into_iter().map(|(_, file)| file);
    has_lost_one || snapshots.chain([final_bot]).any(|file| is_damaged(&file))
}

fn list_snapshots(run: &Path) -> Result<(), EvalError> {
    let path = run.join(SNAPSHOT_LIST_FILE);
    if path.exists() {
        return Ok(());
    }
    let games = snapshots_in(run).into_iter().map(|(games, _)| games).collect();
    store::write(&path, &SnapshotList { format_version: FORMAT_VERSION, games })
}

/// A stored run may have no list of its snapshots, but the cell's `earlier` result says how many of them played.
pub(crate) fn discard_runs_that_lost_snapshots(cell: &Path, earlier: &Diagnostics) -> Result<(), EvalError> {
    // Those that played were from the second half of the run.
    let fewest = 2 * earlier.snapshots.unwrap_or(1).saturating_sub(1);
    let has_lost = |&number: &usize| {
        bot_file(cell, number).exists() && snapshots_in(&cell.join(run_name(number))).len() < fewest
    };
    (0..earlier.bots.len()).filter(has_lost).try_for_each(|number| discard_run(cell, number))
}

/// Removes a run. A valid final bot is kept beside it, since a budget in minutes would not give that bot again.
pub(crate) fn discard_run(cell: &Path, number: usize) -> Result<(), EvalError> {
    let file = bot_file(cell, number);
    if let Ok(bot) = AgentFile::load(&file) {
        std::fs::rename(&file, set_aside_file(cell, number, &bot)).map_err(write_error(&file))?;
    }
    let run = cell.join(run_name(number));
    Ok(std::fs::remove_dir_all(&run).map_err(write_error(&run))?)
}

fn set_aside_file(cell: &Path, number: usize, bot: &AgentFile) -> PathBuf {
    cell.join(format!("{}-{}.{}", run_name(number), bot.hash(), bot.extension()))
}

pub(crate) fn copy_parents(base: &Path, cell: &Path, numbers: &[usize]) -> Result<(), EvalError> {
    for &number in numbers {
        Bot::load(bot_file(base, number))?.save(parent_file(cell, number), Precision::Full)?;
    }
    Ok(())
}

pub(crate) fn drop_parents(cell: &Path, count: usize) -> Result<(), EvalError> {
    for file in (0..count).map(|number| parent_file(cell, number)).filter(|file| file.exists()) {
        std::fs::remove_file(&file).map_err(write_error(&file))?;
    }
    Ok(())
}

/// The file of a run's final bot, which is an ONNX file if the user brought one.
pub(crate) fn bot_file(cell: &Path, bot: usize) -> PathBuf {
    let file = cell.join(run_name(bot)).join(BOT_FILE);
    Some(file.with_extension("onnx")).filter(|network| network.exists()).unwrap_or(file)
}

/// Only our own files are judged, since only those can be made again.
fn is_damaged(file: &Path) -> bool {
    file.extension() == Path::new(BOT_FILE).extension() && Bot::is_damaged(file)
}

fn parent_file(cell: &Path, bot: usize) -> PathBuf {
    cell.join(format!("parent-{}.bot", bot + 1))
}

/// How long it takes to train these bots, if one takes `bot_seconds`.
pub(crate) fn training_seconds(bot_seconds: f64, bots: usize) -> f64 {
    bot_seconds * bots.div_ceil(parallel_runs(bots)) as f64
}

/// How many of these runs are trained at once.
fn parallel_runs(runs: usize) -> usize {
    runs.min(rayon::current_num_threads() / THREADS_PER_RUN).max(1)
}

/// Shares the current pool's number of threads among several runs at once.
fn train_in_parallel(
    bots: &[usize],
    train: impl Fn(&usize) -> Result<(), EvalError> + Sync,
) -> Result<(), EvalError> {
    let threads = rayon::current_num_threads();
    let parallel_runs = parallel_runs(bots.len());
    if parallel_runs == 1 {
        return bots.iter().try_for_each(train);
    }
    let worker = |first: usize| {
        let pool = ThreadPoolBuilder::new().num_threads(threads / parallel_runs).build();
        let pool = pool.map_err(|error| AgentError::Failed(format!("cannot start the threads: {error}")))?;
        pool.install(|| bots.iter().skip(first).step_by(parallel_runs).try_for_each(&train))
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..parallel_runs).map(|first| scope.spawn(move || worker(first))).collect();
        running
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
