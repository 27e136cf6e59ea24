//! What ends a search of the solver early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use evenboard_support::clock::Instant;

/// The limit that a search ran into.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exhausted {
    Memory,
    Steps,
    Stopped,
}

/// The flags and the clock that a search obeys. By default there are none.
#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    pub flags: Vec<Arc<AtomicBool>>,
    /// When the search began, and how long it may take.
    pub clock: Option<(Instant, Duration)>,
}

impl Interrupt {
    pub fn check(&self) -> Result<(), Exhausted> {
        let is_flagged = self.flags.iter().any(|flag| flag.load(Ordering::Relaxed));
        let is_late = self.clock.is_some_and(|(began, time)| began.elapsed() >= time);
        if is_flagged || is_late { Err(Exhausted::Stopped) } else { Ok(()) }
    }
}
