//! A child process that is spoken to in lines, and that can never block us.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use evenboard_support::lines::{excerpt, read_line};

use crate::AgentError;

/// How long a process gets to finish by itself.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(2);
const QUEUED_LINES: usize = 16;

/// Why no line came.
pub(super) enum Silence {
    TimedOut,
    Ended(Option<ExitStatus>),
}

impl Silence {
    pub fn explain(&self, patience: Duration) -> String {
        match self {
            Self::TimedOut => format!(
                "it did not answer within {:.1} s (add `:timeout=SECONDS` to wait longer)",
                patience.as_secs_f64()
            ),
            Self::Ended(Some(status)) => format!("it ended with {status}"),
            Self::Ended(None) => "it closed its output".to_owned(),
        }
    }
}

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    /// The latest `info string` or line of standard error, which often says what went wrong.
    remark: Arc<Mutex<Option<String>>>,
    remark_reader: JoinHandle<()>,
}

impl Process {
    /// `name` is the agent's.
    pub fn start(name: &str, command: &[String]) -> Result<Self, AgentError> {
        Self::spawn(command).map_err(|error| AgentError::Spec {
            agent: name.to_owned(),
            reason: format!("cannot start `{}`: {error}", command[0]),
        })
    }

    fn spawn(command: &[String]) -> io::Result<Self> {
        let ((stdin, mut to_stdin), (from_stdout, stdout), (from_stderr, stderr)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        let (input, unsent) = mpsc::channel::<String>();
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|line| to_stdin.write_all((line + "\n").as_bytes())))?;

        let remark = Arc::new(Mutex::new(None));
        let remember = {
            let remark = Arc::clone(&remark);
            move |line: &str| *remark.lock().unwrap_or_else(PoisonError::into_inner) = Some(excerpt(line))
        };
        let remember_error = remember.clone();
        let remark_reader = thread::Builder::new()
            .spawn(move || lines(from_stderr).for_each(|line| remember_error(&line)))?;
        let (received, output) = mpsc::sync_channel(QUEUED_LINES);
        thread::Builder::new().spawn(move || {
            lines(from_stdout).try_for_each(|line| {
                line.strip_prefix("info string ").map(&remember);
                received.send(line)
            })
        })?;

        let mut program = Command::new(&command[0]);
        program.args(&command[1..]).stdin(stdin).stdout(stdout).stderr(stderr);
        // In a group of its own it can be ended with its children, and a Ctrl-C that is meant for us spares it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let child = program.spawn()?;
        Ok(Self { child, input, output, remark, remark_reader })
    }

    /// A process that has stopped reading is noticed when its answer does not come.
    pub fn send(&self, line: String) {
        let _ = self.input.send(line);
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String, Silence> {
        // Checked first, since a process that chatters without end always has a line waiting.
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Silence::TimedOut)?;
        self.output.recv_timeout(left).map_err(|error| match error {
            RecvTimeoutError::Timeout => Silence::TimedOut,
            RecvTimeoutError::Disconnected => {
                within_grace(|| self.remark_reader.is_finished().then_some(()));
                Silence::Ended(self.exit_status())
            }
        })
    }

    /// The error that says `what` the engine called `name` did.
    pub fn failure(&self, name: &str, what: &str) -> AgentError {
        let remark = self.remark.lock().unwrap_or_else(PoisonError::into_inner);
        let remark = remark.as_ref().map(|remark| format!("; it last said: {remark}"));
        AgentError::Failed(format!("the engine `{name}` {what}{}", remark.unwrap_or_default()))
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        within_grace(|| self.child.try_wait().ok().flatten())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit".to_owned());
        let has_ended = self.exit_status().is_some();
        #[cfg(unix)]
        {
            use nix::sys::signal::{Signal, killpg};
            let _ = killpg(nix::unistd::Pid::from_raw(self.child.id().cast_signed()), Signal::SIGKILL);
        }
        if !has_ended {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

/// The lines that are not blank, up to the end or to one that cannot be read.
fn lines(source: impl Read) -> impl Iterator<Item = String> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || read_line(&mut source).ok().flatten()).filter(|line| !line.is_empty())
}

fn within_grace<T>(mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match check() {
            None if began.elapsed() < GRACE => thread::sleep(POLL),
            found => return found,
        }
    }
}
