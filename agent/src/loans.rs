//! Agents that live in a Python program, under a text that configs and requests can hold: `python:NAME`.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use evenboard_env::Game;

use crate::{AgentError, Contestant};

pub(crate) const PREFIX: &str = "python:";

type Seat<G> = Box<dyn Fn(&G) -> Result<Contestant<G>, AgentError> + Send + Sync>;

/// A [`Seat`] for some type of game.
#[derive(Clone, Debug)]
pub(crate) struct Lent(Arc<dyn Any + Send + Sync>);

fn lent() -> MutexGuard<'static, BTreeMap<String, Lent>> {
    static LENT: Mutex<BTreeMap<String, Lent>> = Mutex::new(BTreeMap::new());
    LENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lasts, its text names an agent in this process.
#[derive(Debug)]
pub struct Loan(String);

impl Loan {
    /// A name that is taken gets a number.
    pub fn new<G: Game>(
        name: &str,
        seat: impl Fn(&G) -> Result<Contestant<G>, AgentError> + Send + Sync + 'static,
    ) -> Self {
        // Other characters have meanings in an agent's text, or in a path.
        let name: String =
            name.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect();
        let mut lent = lent();
        let mut text = format!("{PREFIX}{name}");
        for number in 2.. {
            if !lent.contains_key(&text) {
                break;
            }
            text = format!("{PREFIX}{name}-{number}");
        }
        let seat: Seat<G> = Box::new(seat);
        lent.insert(text.clone(), Lent(Arc::new(seat)));
        Self(text)
    }

    /// The agent's text.
    pub fn text(&self) -> &str {
        &self.0
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        lent().remove(&self.0);
    }
}

impl Lent {
    pub fn find(text: &str) -> Result<Self, AgentError> {
        lent().get(text).cloned().ok_or_else(|| AgentError::BotFile {
            name: text.to_owned(),
            reason: "was an object of a Python program, which cannot be stored; give it again there"
                .to_owned(),
        })
    }

    pub fn seat<G: Game>(&self, game: &G) -> Result<Contestant<G>, AgentError> {
        let unfit = || AgentError::Mismatch(format!("an agent of Python's cannot play {}", game.variant()));
        self.0.downcast_ref::<Seat<G>>().ok_or_else(unfit)?(game)
    }
}
