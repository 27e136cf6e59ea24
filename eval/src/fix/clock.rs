//! How a search for fairer rules divides its time, and tells of its progress.

use std::sync::Mutex;
use std::time::Instant;

use super::results::Test;
use crate::study::Progress;

/// The base and each confirmation may take this share of the time.
pub(super) const VERDICT_SHARE: f64 = 0.22;
/// The glances may go on until this share of it is spent.
const GLANCE_SHARE: f64 = 0.7;
/// Fine-tuning ends here, so that the last one still leaves time for a confirmation.
const TUNING_SHARE: f64 = 1.0 - 1.2 * VERDICT_SHARE;

pub(super) struct Clock<'a> {
    began: Instant,
    max_minutes: f64,
    /// The test that is under way.
    subject: Mutex<String>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Clock<'a> {
    pub fn start(max_minutes: f64, on_progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        let subject = Mutex::new("Measuring the game as it is.".to_owned());
        Self { began: Instant::now(), max_minutes, subject, on_progress }
    }

    fn share_spent(&self) -> f64 {
        self.began.elapsed().as_secs_f64() / (60.0 * self.max_minutes).max(f64::MIN_POSITIVE)
    }

    /// Gives whether there is time for a test of this change, and tells of it if there is.
    pub fn begin(&self, test: Test, change: &str) -> bool {
        let (until, doing) = match test {
            Test::Glance => (GLANCE_SHARE, "A first look:"),
            Test::FineTuned => (TUNING_SHARE, "A closer look:"),
            Test::Fresh => (1.0 - VERDICT_SHARE, "Confirming with fresh bots:"),
        };
        if self.share_spent() > until {
            return false;
        }
        let progress = Progress::new(format!("{doing} {change}"), self.share_spent());
        if let Ok(mut subject) = self.subject.lock() {
            subject.clone_from(&progress.doing);
        }
        (self.on_progress)(Progress { is_detail: test == Test::Glance, ..progress });
        true
    }

    /// Passes on a step within the test that is under way.
    pub fn tell(&self, step: Progress) {
        let subject = self.subject.lock().map(|subject| subject.clone()).unwrap_or_default();
        let doing = format!("{subject} {}", step.doing);
        (self.on_progress)(Progress { doing, done: self.share_spent().min(0.99), is_detail: true, ..step });
    }
}
