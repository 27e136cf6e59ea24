//! Commands that run in the background, one of each kind at a time.
//!
//! A child stops, as on Ctrl-C, when its standard input closes. So it also stops when the workshop is killed.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Check,
    Bot,
    Study,
    Fix,
    Page,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "problem", rename_all = "lowercase")]
pub enum State {
    Idle,
    Running,
    Stopping,
    Failed(String),
}

pub struct Order {
    pub kind: Kind,
    pub command: Command,
    /// Where it runs, which tells it from other orders of its kind.
    pub folder: PathBuf,
    /// The files for its standard output and standard error.
    pub output: PathBuf,
    pub log: PathBuf,
}

struct Job {
    folder: PathBuf,
    state: Arc<Mutex<State>>,
    lifeline: Option<PipeWriter>,
    watcher: JoinHandle<()>,
}

impl Job {
    fn stop(&mut self) {
        let mut state = locked(&self.state);
        if *state == State::Running {
            *state = State::Stopping;
        }
        self.lifeline = None;
    }
}

#[derive(Default)]
pub struct Jobs(Mutex<HashMap<Kind, Job>>);

impl Jobs {
    /// Runs the order, unless it is running. An earlier job of its kind is stopped first.
    pub fn start(&self, order: Order) -> io::Result<()> {
        let mut jobs = locked(&self.0);
        let kind = order.kind;
        if jobs
            .get(&kind)
            .is_some_and(|job| job.folder == order.folder && *locked(&job.state) == State::Running)
        {
            return Ok(());
        }
        let (input, lifeline) = io::pipe()?;
        let earlier = jobs.remove(&kind).map(|mut job| {
            job.stop();
            job.watcher
        });
        let folder = order.folder.clone();
        let state = Arc::new(Mutex::new(State::Running));
        let shared = Arc::clone(&state);
        let watcher = std::thread::Builder::new().spawn(move || {
            // It may still hold the lock of the same folder.
            let _ = earlier.map(JoinHandle::join);
            let is_wanted = *locked(&shared) == State::Running;
            let result = if is_wanted { run(order, input) } else { Ok(()) };
            let mut state = locked(&shared);
            *state = match result {
                Err(problem) if *state == State::Running => State::Failed(problem),
                _ => State::Idle,
            };
        })?;
        jobs.insert(kind, Job { folder, state, lifeline: Some(lifeline), watcher });
        Ok(())
    }

    pub fn stop(&self, kind: Kind) {
        locked(&self.0).entry(kind).and_modify(Job::stop);
    }

    /// The folder of the latest job of a kind, and how that job stands.
    pub fn latest(&self, kind: Kind) -> Option<(PathBuf, State)> {
        locked(&self.0).get(&kind).map(|job| (job.folder.clone(), locked(&job.state).clone()))
    }
}

/// An error is the command's own message.
fn run(Order { mut command, folder, output, log, .. }: Order, input: PipeReader) -> Result<(), String> {
    let status = File::create(output).and_then(|output| {
        command.current_dir(folder).stdin(input).stdout(output).stderr(File::create(&log)?).status()
    });
    let status = status.map_err(|error| format!("the command could not be started: {error}"))?;
    if status.success() {
        return Ok(());
    }
    let said = std::fs::read_to_string(log).unwrap_or_default();
    let message = said.split_once("error: ").map(|(_, message)| message.trim().to_owned());
    Err(message.unwrap_or_else(|| format!("the command ended early ({status})")))
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
