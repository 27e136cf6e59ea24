//! What a search of the solver has spent, and what ends it early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use evenboard_support::clock::Instant;

const STEPS_BETWEEN_REPORTS: u64 = 1 << 16;

/// The limit that a search ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exhausted {
    Memory,
    Steps,
    Time,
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
        if self.flags.iter().any(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Exhausted::Stopped);
        }
        let is_late = self.clock.is_some_and(|(began, time)| began.elapsed() >= time);
        if is_late { Err(Exhausted::Time) } else { Ok(()) }
    }
}

/// A step is an action tried.
#[derive(Default)]
pub(crate) struct Budget {
    pub interrupt: Interrupt,
    pub on_progress: Option<Box<dyn Fn(u64) + Send + Sync>>,
    steps: u64,
    last_step: u64,
    reported: u64,
}

impl Budget {
    pub fn new(steps: u64, interrupt: Interrupt) -> Self {
        Self { interrupt, last_step: steps, ..Self::default() }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn steps_left(&self) -> u64 {
        self.last_step.saturating_sub(self.steps)
    }

    /// Allows this many steps from now on.
    pub fn allow(&mut self, steps: u64) {
        self.last_step = self.steps.saturating_add(steps);
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// Whether the search may go on.
    pub fn check(&mut self) -> Result<(), Exhausted> {
        if let Some(report) = &self.on_progress
            && self.steps >= self.reported + STEPS_BETWEEN_REPORTS
        {
            self.reported = self.steps;
            report(self.steps);
        }
        self.interrupt.check()?;
        if self.steps > self.last_step { Err(Exhausted::Steps) } else { Ok(()) }
    }
}
