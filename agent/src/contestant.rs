use std::fmt;
use std::sync::Arc;

use evenboard_env::{AnyGame, Game};

use crate::given_effort::GivenEffort;
use crate::guide::{Guide, GuideNetwork};
use crate::luck::AppraisingNetwork;
use crate::outside::{Outside, OutsideAgent};
use crate::{Agent, AgentError, Effort, PlayStyle, SearchMethod};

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
    pub(crate) guide: Option<Arc<Guide<G>>>,
    factory: Arc<Factory<G>>,
}

impl<G: Game> Contestant<G> {
    /// A contestant whose agents come from `factory`.
    pub fn new<F>(name: &str, factory: F) -> Self
    where
        F: Fn() -> Result<Box<dyn Agent<G>>, AgentError> + Send + Sync + 'static,
    {
        let (name, factory) = (name.to_owned(), Arc::new(factory));
        Self { name, hash: None, note: None, given: None, appraising: None, guide: None, factory }
    }

    /// Our search over an outside network, which reads `game` in its present encoding.
    #[doc(hidden)]
    pub fn of_outside(
        game: &G,
        name: &str,
        outside: Outside,
        style: PlayStyle,
        effort: Effort,
        method: SearchMethod,
    ) -> Self {
        let guide = Guide::new(game, GuideNetwork::Outside(outside.clone()), style, &effort, method);
        let game = game.clone();
        let contestant = Self::new(name, move || {
            Ok(Box::new(OutsideAgent::new(&game, &outside, style, effort.clone(), method)))
        });
        Self { guide: guide.map(Arc::new), ..contestant }
    }

    /// Its network, if it is a fixed amount of Gumbel search over one.
    #[doc(hidden)]
    pub fn guide(&self) -> Option<&Guide<G>> {
        self.guide.as_deref()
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
