//! The steps of a cell that goes on until it meets a goal, and the time that they have taken.
//!
//! Each step's result is stored. A cell that is resumed, or is given more time, passes through them again at no cost.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::EvalError;
use crate::study::{CellSpec, Decide, Method, store};

const FOLDER: &str = "steps";
/// The rest of the time is for the explanation, and for a step that takes longer than was expected.
const USED_SHARE: f64 = 0.9;
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct Steps {
    /// A cell without a goal is quick enough to keep none.
    folder: Option<PathBuf>,
    /// What every step depends on.
    context: Value,
    began: Instant,
    /// Those of the work that was read back.
    earlier_milliseconds: AtomicU64,
    limit_seconds: f64,
}

fn context_of(method: &Method) -> Value {
    json!([method.without_goal(), crate::VERSION])
}

impl Steps {
    pub fn new(spec: &CellSpec, cell: &Path) -> Self {
        let method = &spec.method;
        let has_goal = method.decide != Decide::Nothing || method.goal().is_some();
        Self {
            folder: has_goal.then(|| cell.join(FOLDER)),
            context: context_of(method),
            began: Instant::now(),
            earlier_milliseconds: AtomicU64::new(0),
            limit_seconds: USED_SHARE * 60.0 * method.max_minutes,
        }
    }

    /// The same folder and clock, for steps by another method.
    pub fn going_on_with(&self, method: &Method) -> Self {
        Self {
            folder: self.folder.clone(),
            context: context_of(method),
            earlier_milliseconds: AtomicU64::new(self.earlier_milliseconds.load(Ordering::Relaxed)),
            ..*self
        }
    }

    /// The result of a step, computed unless it is stored, and the seconds that it took. `subject` is whatever else the result depends on.
    pub fn stored<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        subject: Value,
        compute: impl FnOnce() -> Result<T, EvalError>,
    ) -> Result<(T, f64), EvalError> {
        let mut is_new = false;
        let (result, seconds) = self.stored_beside(name, subject, || {
            is_new = true;
            let left_before = self.seconds_left();
            Ok((compute()?, left_before - self.seconds_left()))
        })?;
        if !is_new {
            self.spend(seconds);
        }
        Ok((result, seconds))
    }

    /// Counts the time of work that was done earlier, or on another machine.
    pub fn spend(&self, seconds: f64) {
        self.earlier_milliseconds.fetch_add((1000.0 * seconds) as u64, Ordering::Relaxed);
    }

    /// The same for a step that runs beside others, whose time is counted already.
    pub fn stored_beside<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        subject: Value,
        compute: impl FnOnce() -> Result<T, EvalError>,
    ) -> Result<T, EvalError> {
        match &self.folder {
            Some(folder) => {
                store::cached(&folder.join(format!("{name}.json")), json!([self.context, subject]), compute)
            }
            None => compute(),
        }
    }

    pub fn seconds_left(&self) -> f64 {
        let earlier = self.earlier_milliseconds.load(Ordering::Relaxed) as f64 / 1000.0;
        self.limit_seconds - earlier - self.began.elapsed().as_secs_f64()
    }

    pub fn share_spent(&self) -> f64 {
        USED_SHARE * (1.0 - self.seconds_left().max(0.0) / self.limit_seconds.max(1.0))
    }

    /// Does `work` with a flag that is set when the time is up or `stop` is set. That the time is up is no error.
    pub fn until_time_is_up(
        &self,
        stop: Option<&AtomicBool>,
        work: impl FnOnce(Arc<AtomicBool>) -> Result<(), EvalError>,
    ) -> Result<(), EvalError> {
        let is_stopped = || stop.is_some_and(|stop| stop.load(Ordering::Relaxed));
        let flag = Arc::new(AtomicBool::new(self.seconds_left() <= 0.0));
        let (working, watching) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            let flag = &flag;
            scope.spawn(move || {
                while watching.recv_timeout(WATCH_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    flag.fetch_or(is_stopped() || self.seconds_left() <= 0.0, Ordering::Relaxed);
                }
            });
            let _working = working;
            work(Arc::clone(flag))
        });
        match result {
            Err(EvalError::Stopped) if !is_stopped() && self.seconds_left() <= 0.0 => Ok(()),
            result => result,
        }
    }
}
