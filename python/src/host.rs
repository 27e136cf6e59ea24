//! Runs work on its own threads while the calling thread stays with Python.
//!
//! That thread makes every call into Python, one at a time, so the callables need not be thread-safe and keep
//! their thread's settings (`torch.no_grad`, a debugger). It also watches for Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::{iter, panic, thread};

use evenboard_agent::plumbing::{Answers, Leaves, Loan, OutsideNetwork};
use evenboard_agent::{Agent, AgentError, Contestant};
use evenboard_env::{Action, AnyGame, AnyState, Encoding, GameRng};
use evenboard_eval::Schedule;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::agents::{Entrant, Policy};
use crate::convert::{Object, name_of};
use crate::game::PyGame;
use crate::network::PyNetwork;
use crate::signals::SIGNAL_INTERVAL;

/// How often a bar of games moves at most, since each move calls into Python.
const BAR_STEPS: u64 = 1000;

/// Each with the name that the caller gave it, if any.
pub type NamedAgents<'py> = Vec<(Option<String>, Object<'py>)>;

enum Message {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Evaluate(Box<Question>),
    Progress { label: String, done: f64, detail: String },
    Note(String),
    Finished,
}

struct Question {
    network: Arc<Py<PyNetwork>>,
    encoding: Encoding,
    leaves: Leaves,
    reply: Sender<Answers>,
}

/// How the work tells its caller where it stands.
#[derive(Clone)]
pub struct Herald {
    messages: Sender<Message>,
    /// Set by Ctrl-C, or by any other exception.
    pub stop: Arc<AtomicBool>,
}

impl Herald {
    /// `done` runs from 0 to 1 under each label.
    pub fn progress(&self, label: &str, done: f64, detail: String) {
        _ = self.messages.send(Message::Progress { label: label.to_owned(), done, detail });
    }

    /// The schedule with a bar for `total` games. Ctrl-C stops them.
    pub fn watch_games(&self, label: &str, mut schedule: Schedule, total: u64) -> Schedule {
        let herald = self.clone();
        let label = label.to_owned();
        let played = AtomicU64::new(0);
        schedule.stop = Some(self.stop.clone());
        schedule.on_game = Some(Arc::new(move || {
            let played = played.fetch_add(1, Ordering::Relaxed) + 1;
            if played == total || played.is_multiple_of(total.div_ceil(BAR_STEPS)) {
                herald.progress(&label, played as f64 / total as f64, format!("{played} games"));
            }
        }));
        schedule
    }

    pub fn note(&self, text: &str) {
        _ = self.messages.send(Message::Note(text.to_owned()));
    }

    /// Has the calling thread do `work`, and waits for it. Its exception ends the serving, and is raised at the end.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        self.request(|reply| Message::Call(Box::new(move |py| work(py).map(|result| _ = reply.send(result)))))
    }

    /// The error is never shown, since the exception that caused it is raised instead.
    fn request<T>(&self, message: impl FnOnce(Sender<T>) -> Message) -> Result<T, AgentError> {
        let (reply, answer) = mpsc::channel();
        let answer = self.messages.send(message(reply)).ok().and_then(|()| answer.recv().ok());
        answer.ok_or_else(|| AgentError::Failed("stopped".to_owned()))
    }
}

/// Ends the serving, also when the work panics.
struct Farewell(Sender<Message>);

impl Drop for Farewell {
    fn drop(&mut self) {
        _ = self.0.send(Message::Finished);
    }
}

pub struct Host {
    pub herald: Herald,
    inbox: Receiver<Message>,
    /// An object with the methods `progress` and `note`.
    watcher: Option<Py<PyAny>>,
    has_agents: bool,
}

impl Host {
    pub fn new(watcher: Option<&Object<'_>>) -> Self {
        let (messages, inbox) = mpsc::channel();
        let watcher = watcher.map(|watcher| watcher.clone().unbind());
        Self { herald: Herald { messages, stop: Arc::default() }, inbox, watcher, has_agents: false }
    }

    /// A contestant that any of the work's threads can seat.
    pub fn seat(&mut self, agent: &Object<'_>, game: &PyGame) -> PyResult<Contestant> {
        let guest = match Entrant::new(agent, game)? {
            Entrant::Native(contestant) => return Ok(contestant),
            Entrant::Python(policy) => Guest::Policy(Arc::new(policy)),
            Entrant::Network(network) => Guest::Network(Arc::new(network)),
        };
        self.has_agents = true;
        Ok(guest.seat(&self.herald, game))
    }

    /// Gives a `Network` or a policy a text that configs can hold. It sees its game in `encoding`, or else in the default one.
    pub fn lend(&mut self, agent: &Object<'_>, encoding: Option<u32>) -> PyResult<Loan> {
        let (name, guest) = match agent.cast::<PyNetwork>() {
            Ok(network) => (network.get().name.clone(), Guest::Network(Arc::new(network.clone().unbind()))),
            Err(_) => {
                let policy = Policy { name: name_of(agent)?, callable: agent.clone().unbind() };
                (policy.name.clone(), Guest::Policy(Arc::new(policy)))
            }
        };
        self.has_agents = true;
        let herald = self.herald.clone();
        Ok(Loan::new(&name, move |game: &AnyGame| {
            let usual = AnyGame::new(game.variant().clone())?;
            let game = encoding.and_then(|version| usual.in_encoding(version)).unwrap_or(usual);
            Ok(guest.seat(&herald, &PyGame(Arc::new(game))))
        }))
    }

    pub fn seat_all(&mut self, agents: NamedAgents<'_>, game: &PyGame) -> PyResult<Vec<Contestant>> {
        let seat = |(name, agent): (Option<String>, Object<'_>)| {
            let contestant = self.seat(&agent, game)?;
            Ok(if let Some(name) = name { contestant.renamed(&name) } else { contestant })
        };
        agents.into_iter().map(seat).collect()
    }

    /// An exception stops the work, and is raised once that has ended.
    ///
    /// Without `threads`, Python's agents get one thread, so that they see their states in a repeatable order.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        threads: Option<usize>,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let Self { herald: Herald { messages, stop }, inbox, watcher, has_agents } = self;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(has_agents.into())).build();
        let pool =
            pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start the threads: {error}")))?;
        py.detach(|| {
            thread::scope(|scope| {
                let worker = scope.spawn(move || {
                    let _farewell = Farewell(messages);
                    pool.install(work)
                });
                let served = serve(inbox, watcher.as_ref());
                stop.store(true, Ordering::Relaxed);
                served.and(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
            })
        })
    }
}

fn serve(inbox: Receiver<Message>, watcher: Option<&Py<PyAny>>) -> PyResult<()> {
    loop {
        let messages = match inbox.recv_timeout(SIGNAL_INTERVAL) {
            Ok(first) => iter::once(first).chain(inbox.try_iter()).collect(),
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        let is_last = messages.iter().any(|message| matches!(message, Message::Finished));
        Python::attach(|py| answer(py, messages, watcher).and_then(|()| py.check_signals()))?;
        if is_last {
            return Ok(());
        }
    }
}

fn answer(py: Python<'_>, messages: Vec<Message>, watcher: Option<&Py<PyAny>>) -> PyResult<()> {
    let mut questions = Vec::new();
    for message in messages {
        match (message, watcher) {
            (Message::Call(work), _) => work(py)?,
            (Message::Evaluate(question), _) => questions.push(*question),
            (Message::Progress { label, done, detail }, Some(watcher)) => {
                watcher.call_method1(py, "progress", (label, done, detail))?;
            }
            (Message::Note(text), Some(watcher)) => _ = watcher.call_method1(py, "note", (text,))?,
            _ => {}
        }
    }
    // The leaves that wait for one network go to it in one call.
    while let Some(first) = questions.first() {
        let network = Arc::clone(&first.network);
        let encoding = first.encoding;
        let is_alike =
            |other: &mut Question| Arc::ptr_eq(&other.network, &network) && other.encoding == encoding;
        let alike: Vec<_> = questions.extract_if(.., is_alike).collect();
        let mut leaves = Leaves::default();
        alike.iter().for_each(|question| leaves.append(&question.leaves));
        let answers = network.get().ask(py, &encoding, &leaves)?;
        let mut rows = leaves.rows(&answers);
        for question in alike {
            let mut own = Answers::default();
            for (logits, chances) in rows.by_ref().take(question.leaves.len()) {
                own.logits.extend(logits);
                own.chances.push(chances);
            }
            _ = question.reply.send(own);
        }
    }
    Ok(())
}

/// An agent that only the calling thread may call.
enum Guest {
    Policy(Arc<Policy>),
    Network(Arc<Py<PyNetwork>>),
}

impl Guest {
    fn seat(&self, herald: &Herald, game: &PyGame) -> Contestant {
        let herald = herald.clone();
        match self {
            Self::Policy(policy) => {
                let proxy = PolicyProxy { herald, game: game.clone(), policy: Arc::clone(policy) };
                Contestant::new(&policy.name, move || Ok(Box::new(proxy.clone())))
            }
            Self::Network(network) => network
                .get()
                .contestant(&game.0, Arc::new(NetworkProxy { herald, network: Arc::clone(network) })),
        }
    }
}

#[derive(Clone)]
struct PolicyProxy {
    herald: Herald,
    game: PyGame,
    policy: Arc<Policy>,
}

impl Agent for PolicyProxy {
    fn act(&mut self, _: &AnyGame, state: &AnyState, _: &mut GameRng) -> Result<Action, AgentError> {
        let Self { game, policy, .. } = self.clone();
        let state = state.clone();
        self.herald.call(move |_| policy.decide(&game, &state))
    }
}

struct NetworkProxy {
    herald: Herald,
    network: Arc<Py<PyNetwork>>,
}

impl OutsideNetwork for NetworkProxy {
    fn answer(&self, encoding: &Encoding, leaves: &Leaves) -> Result<Answers, AgentError> {
        let network = Arc::clone(&self.network);
        let question = |reply| Question { network, encoding: *encoding, leaves: leaves.clone(), reply };
        self.herald.request(|reply| Message::Evaluate(Box::new(question(reply))))
    }
}
