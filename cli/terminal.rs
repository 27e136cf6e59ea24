//! Training as the terminal shows it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use evenboard_eval::{Schedule, study};
use evenboard_train::plumbing::Frontend;
use evenboard_train::{Progress, Run, Trained};
use indicatif::{HumanDuration, MultiProgress};

use crate::interrupt::stop_flag;
use crate::output::{log, percent};
use crate::progress::{bar, with_bar};

const BAR_STEPS: f64 = 1000.0;

pub struct Terminal {
    bars: MultiProgress,
    began: Instant,
    bots_wanted: AtomicU64,
    bots_done: AtomicU64,
    tells_of_bots: bool,
}

impl Terminal {
    /// For work that trains at most this many bots.
    pub fn new(bots_wanted: u64) -> Self {
        Self {
            bars: MultiProgress::new(),
            began: Instant::now(),
            bots_wanted: bots_wanted.into(),
            bots_done: AtomicU64::new(0),
            tells_of_bots: true,
        }
    }

    /// For work that trains too many bots to give each a line.
    pub fn brief() -> Self {
        Self { tells_of_bots: false, ..Self::new(0) }
    }

    /// Leaves bots that turn out not to be needed out of the time left.
    pub fn forgo_bots(&self, bots: u64) {
        self.bots_wanted.update(Ordering::Relaxed, Ordering::Relaxed, |wanted| wanted.saturating_sub(bots));
    }
}

impl Frontend for Terminal {
    fn note(&self, text: &str) {
        log(format_args!("note: {text}"));
    }

    fn watch_run(&self, name: Option<&str>, run: &mut Run) {
        let label = name.map_or("train".to_owned(), |name| format!("  {name}"));
        let bar = self.bars.add(bar(&label, BAR_STEPS as u64, "{percent}%, {eta} left"));
        let shows_scores = name.is_none();
        run.stop = Some(stop_flag());
        // Bots that are trained alike have the same things wrong with them.
        if self.tells_of_bots || self.bots_done.load(Ordering::Relaxed) == 0 {
            run.on_warning = Some(Arc::new(|warning| log(format_args!("warning: {warning}"))));
        }
        run.on_progress = Some(Arc::new(move |Progress { done, games, seconds, scores, .. }| {
            bar.set_position((done * BAR_STEPS) as u64);
            bar.set_message(format!("{games} games"));
            if shows_scores && !scores.is_empty() {
                let scores: Vec<_> = scores
                    .iter()
                    .map(|(agent, score)| format!("{} against {agent}", percent(*score)))
                    .collect();
                bar.suspend(|| log(format_args!("{seconds:5.0} s {games:8} games: {}", scores.join(", "))));
            }
        }));
    }

    fn watch_games(&self, label: &str, schedule: Schedule, times: usize) -> Schedule {
        with_bar(schedule, label, times)
    }

    fn study_progress(&self, progress: &study::Progress) {
        if !progress.is_detail {
            self.bars.suspend(|| log(format_args!("  {}", progress.doing)));
        }
    }

    fn bot_trained(&self, name: &str, Trained { games, seconds, .. }: &Trained) {
        let done = self.bots_done.fetch_add(1, Ordering::Relaxed) + 1;
        if !self.tells_of_bots {
            return;
        }
        let to_come = self.bots_wanted.load(Ordering::Relaxed).saturating_sub(done);
        let left = self.began.elapsed().mul_f64(to_come as f64 / done as f64);
        let left = (left.as_secs() > 0).then(|| format!("; about {} left in all", HumanDuration(left)));
        self.bars.suspend(|| {
            log(format_args!("  {name}: {games} games in {seconds:.0} s{}", left.unwrap_or_default()))
        });
    }
}
