//! Progress bars. They go to standard error, and only on a terminal.

use std::sync::Arc;

use evenboard_eval::Schedule;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::interrupt::stop_flag;

/// A bar that clears itself when dropped. `counter` is an indicatif template for the text after it.
pub fn bar(label: &str, length: u64, counter: &str) -> ProgressBar {
    let template = format!("{{prefix:.bold}} [{{bar:24.cyan/blue}}] {counter} {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length)
        .with_style(style.progress_chars("=> "))
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// The schedule with a bar that counts its games `times` over, and that goes when the schedule does. A signal
/// stops its games.
pub fn with_bar(schedule: Schedule, label: &str, times: usize) -> Schedule {
    let games = schedule.games.saturating_mul(times as u64);
    with_bar_of(schedule, label, games)
}

/// The same for a measurement that plays this many games in all.
pub fn with_bar_of(mut schedule: Schedule, label: &str, games: u64) -> Schedule {
    let bar = bar(label, games, "{pos}/{len} games, {eta} left");
    schedule.on_game = Some(Arc::new(move || bar.inc(1)));
    schedule.stop = Some(stop_flag());
    schedule
}
