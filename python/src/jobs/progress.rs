//! A job's progress as a share that is done, for Python's bar.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use evenboard_eval::Schedule;
use evenboard_eval::study::{self, CellSpec};
use evenboard_train::plumbing::Frontend;
use evenboard_train::{Progress, Run};

use crate::host::Herald;

fn watch(herald: &Herald, run: &mut Run, on_progress: impl Fn(&Progress) + Send + Sync + 'static) {
    let herald = herald.clone();
    run.stop = Some(herald.stop.clone());
    run.on_warning = Some(Arc::new(move |warning| herald.note(warning)));
    run.on_progress = Some(Arc::new(on_progress));
}

/// Gives each stage a bar of its own.
pub struct StageProgress(pub Herald);

impl Frontend for StageProgress {
    fn note(&self, text: &str) {
        self.0.note(text);
    }

    fn watch_run(&self, _: Option<&str>, run: &mut Run) {
        let herald = self.0.clone();
        watch(&self.0, run, move |now| herald.progress("train", now.done, format!("{} games", now.games)));
    }

    fn watch_games(&self, label: &str, schedule: Schedule, times: usize) -> Schedule {
        let total = schedule.games.saturating_mul(times as u64);
        self.0.watch_games(label, schedule, total)
    }
}

#[derive(Clone)]
pub struct StudyProgress {
    pub herald: Herald,
    standing: Arc<Mutex<Standing>>,
}

#[derive(Default)]
struct Standing {
    cells: f64,
    cells_done: f64,
    /// Of the cell under way.
    variant: String,
    bots: f64,
    shares_by_bot: HashMap<String, f64>,
}

impl StudyProgress {
    pub fn new(herald: Herald) -> Self {
        Self { herald, standing: Arc::default() }
    }

    pub fn on_cell(&self, spec: &CellSpec, is_done: bool, cells: u64) {
        let mut standing = self.standing();
        *standing = Standing {
            cells: cells as f64,
            cells_done: standing.cells_done + f64::from(is_done),
            variant: spec.variant.clone(),
            bots: spec.method.seeds as f64,
            shares_by_bot: HashMap::new(),
        };
        self.report(&standing);
    }

    fn standing(&self) -> MutexGuard<'_, Standing> {
        self.standing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, Standing { cells, cells_done, variant, bots, shares_by_bot }: &Standing) {
        // A goal for the interval can add bots.
        let under_way = (shares_by_bot.values().sum::<f64>() / bots).min(1.0);
        self.herald.progress("study", (cells_done + under_way) / cells.max(1.0), variant.clone());
    }
}

impl Frontend for StudyProgress {
    /// Work that has no cells to count, as `fix`, says itself how far it has come.
    fn study_progress(&self, progress: &study::Progress) {
        if self.standing().cells == 0.0 {
            self.herald.progress("fix", progress.done, progress.doing.clone());
        }
    }

    fn stop_flag(&self) -> Option<Arc<AtomicBool>> {
        Some(self.herald.stop.clone())
    }

    fn note(&self, text: &str) {
        self.herald.note(text);
    }

    fn watch_run(&self, name: Option<&str>, run: &mut Run) {
        let (progress, name) = (self.clone(), name.unwrap_or_default().to_owned());
        watch(&self.herald, run, move |now| {
            let mut standing = progress.standing();
            standing.shares_by_bot.insert(name.clone(), now.done);
            if standing.cells > 0.0 {
                progress.report(&standing);
            }
        });
    }
}
