//! Ctrl-C for work that can save itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A flag that Ctrl-C sets. If nobody is looking at it any more, or on the second press, the process ends at once.
pub fn stop_on_ctrl_c() -> Arc<AtomicBool> {
    static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    Arc::clone(STOP.get_or_init(|| {
        // Without a handler Ctrl-C just ends the process, which loses only the work since the last checkpoint.
        let _ = ctrlc::set_handler(|| match STOP.get() {
            Some(stop) if Arc::strong_count(stop) > 1 && !stop.swap(true, Ordering::Relaxed) => {}
            _ => std::process::exit(INTERRUPTED),
        });
        Arc::default()
    }))
}
