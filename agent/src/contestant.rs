use std::fmt;
use std::sync::Arc;

use evenboard_env::{AnyGame, Game};

use crate::given_effort::GivenEffort;
use crate::luck::AppraisingNetwork;
use crate::{Agent, AgentError};

type Factory<G> = dyn Fn() -> Result<Box<dyn Agent<G>>, AgentError> + Send + Sync;

type NetworkSource<G> = dyn Fn() -> Option<AppraisingNetwork<G>> + Send + Sync;

/// A named player that can be seated at many boards at once: it makes an [`Agent`] for each thread.
#[derive(Clone)]
pub struct Contestant<G: Game = AnyGame> {
    name: String,
    pub(crate) hash: Option<String>,
    pub(crate) note: Option<String>,
    pub(crate) given: Option<GivenEffort>,
    /// The network that values the rolls in its games: its own, or else the shipped bot's.
    pub(crate) appraising: Option<Arc<NetworkSource<G>>>,
    factory: Arc<Factory<G>>,
}

impl<G: Game> Contestant<G> {
    /// A contestant whose agents come from `factory`.
    pub fn new<F>(name: &str, factory: F) -> Self
    where
        F: Fn() -> Result<Box<dyn Agent<G>>, AgentError> + Send + Sync + 'static,
    {
        let (name, factory) = (name.to_owned(), Arc::new(factory));
        Self { name, hash: None, note: None, given: None, appraising: None, factory }
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hash of its weights, if it is a bot.
    pub fn hash(&self) -> Option<&str> {
        self.hash.as_deref()
    }

    /// Something that the user should be told, such as that a bot was trained on other rules.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The same contestant under another name.
    pub fn renamed(self, name: &str) -> Self {
        let note = self.note.map(|note| note.replace(&format!("`{}`", self.name), &format!("`{name}`")));
        Self { name: name.to_owned(), note, ..self }
    }

    /// How it was set, if it was read from text and searches.
    pub fn given_effort(&self) -> Option<&GivenEffort> {
        self.given.as_ref()
    }

    /// The network to value the rolls in its games with.
    pub fn appraising_network(&self) -> Option<AppraisingNetwork<G>> {
        self.appraising.as_ref()?()
    }

    /// A new agent.
    pub fn spawn(&self) -> Result<Box<dyn Agent<G>>, AgentError> {
        (self.factory)()
    }
}

impl<G: Game> fmt::Debug for Contestant<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contestant")
            .field("name", &self.name)
            .field("hash", &self.hash)
            .finish_non_exhaustive()
    }
}
