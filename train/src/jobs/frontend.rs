use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use evenboard_eval::Schedule;
use evenboard_eval::study::Progress;

use crate::{Run, Trained};

/// How a job reaches its user. None of it changes a result.
pub trait Frontend: Sync {
    /// Passes on something that the user should know.
    fn note(&self, text: &str);

    /// Sets how a run is stopped and how it shows its progress. A study's bots have a `name`.
    fn watch_run(&self, name: Option<&str>, run: &mut Run);

    /// Sets how games that close a run show their progress. The schedule will be played `times` over.
    fn watch_games(&self, _label: &str, schedule: Schedule, _times: usize) -> Schedule {
        schedule
    }

    /// The flag that ends the games of a study, if there is one.
    fn stop_flag(&self) -> Option<Arc<AtomicBool>> {
        None
    }

    /// Hears what a study or a search for fairer rules is doing.
    fn study_progress(&self, _progress: &Progress) {}

    /// Hears that one of a study's bots is finished.
    fn bot_trained(&self, _name: &str, _trained: &Trained) {}
}
