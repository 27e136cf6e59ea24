use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use evenboard_env::{Action, AnyGame, Game, GameRng, Turn};
use evenboard_support::clock::Instant;

use crate::{AgentError, Wdl};

/// Something that plays.
///
/// An agent draws all its randomness from the generator that it is handed, which is not the one that rolls the
/// game's dice. Matches are repeatable as long as it keeps nothing from one game to the next.
///
/// ```
/// use evenboard_agent::{Agent, AgentError, Contestant};
/// use evenboard_env::{Action, AnyGame, AnyState, Game, GameRng};
///
/// struct FirstListed;
///
/// impl Agent for FirstListed {
///     fn act(&mut self, game: &AnyGame, state: &AnyState, _: &mut GameRng) -> Result<Action, AgentError> {
///         Ok(game.actions(state)[0])
///     }
/// }
///
/// let game = AnyGame::parse("first-to-8")?;
/// let contestant = Contestant::new("first-listed", || Ok(Box::new(FirstListed)));
/// let action = contestant.spawn()?.act(&game, &game.start(), &mut GameRng::new(1))?;
/// assert_eq!(action, game.actions(&game.start())[0]);
/// # Ok::<(), AgentError>(())
/// ```
pub trait Agent<G: Game = AnyGame>: Send {
    /// Chooses a legal action in a state where a player is to decide.
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError>;

    /// Called before each game.
    fn new_game(&mut self) -> Result<(), AgentError> {
        Ok(())
    }

    /// Called after each game of a match. The agent may then wait long for its next, so it frees its search's memory.
    fn end_game(&mut self) {}

    /// How the agent saw its own chances in its last decision, if it formed a view.
    fn estimate(&self) -> Option<Wdl> {
        None
    }

    /// The play that it expected in its last decision: its own action, and then replies up to the next roll. Empty if
    /// it formed no view.
    fn line(&self) -> &[Action] {
        &[]
    }

    /// The simulations that each action got in its last decision, from an agent that counts them.
    fn visits(&self) -> Vec<(Action, u32)> {
        Vec::new()
    }

    /// Changes how hard an agent that searches thinks from now on.
    fn set_effort(&mut self, _effort: Effort) {}

    /// Once `stop` is set, a decision that could take long ends soon, in an error or in an action of no worth. Until
    /// then the flag changes nothing.
    fn stop_on(&mut self, _stop: Arc<AtomicBool>) {}

    /// White's expected score in any state, from an agent that can prove it.
    fn exact_value(&mut self, _game: &G, _state: &G::State) -> Result<Option<f64>, AgentError> {
        Ok(None)
    }
}

/// How hard an agent thinks about one decision. It stops at the first limit that it meets.
#[derive(Clone, Debug, Default)]
pub struct Effort {
    /// Simulations, or decisions ahead for minimax. `None` is the most that the agent allows.
    pub work: Option<u32>,
    /// Time. With it, play is no longer repeatable.
    pub time: Option<Duration>,
    /// A flag that another thread sets to get an answer now.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Effort {
    /// A fixed amount of work.
    pub fn work(work: u32) -> Self {
        Self { work: Some(work), ..Self::default() }
    }

    /// Whether a search can be cut short, and so must always have an answer ready.
    pub(crate) fn is_interruptible(&self) -> bool {
        self.time.is_some() || self.stop.is_some()
    }

    pub(crate) fn is_spent(&self, began: Instant) -> bool {
        self.time.is_some_and(|time| began.elapsed() >= time)
            || self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    pub(crate) fn work_up_to(&self, most: u32) -> u32 {
        self.work.unwrap_or(most).clamp(1, most)
    }
}

/// For each of the `actions` of the decision that `agent` has just made: its visits, and its share of all visits. With
/// none, the `chosen` action has the whole policy.
pub fn visits_and_policy<G: Game>(
    agent: &dyn Agent<G>,
    actions: &[Action],
    chosen: Action,
) -> (Vec<u32>, Vec<f32>) {
    let counted: BTreeMap<_, _> = agent.visits().into_iter().collect();
    let visits: Vec<_> = actions.iter().map(|action| counted.get(action).copied().unwrap_or(0)).collect();
    let policy = match visits.iter().sum::<u32>() {
        0 => actions.iter().map(|&action| f32::from(action == chosen)).collect(),
        total => visits.iter().map(|&count| count as f32 / total as f32).collect(),
    };
    (visits, policy)
}

/// Refuses a state in which no player decides.
pub(crate) fn require_decision<G: Game>(game: &G, state: &G::State) -> Result<(), AgentError> {
    match game.turn(state) {
        Turn::Player(_) => Ok(()),
        _ => Err(AgentError::Mismatch(format!("no player is to act in `{}`", game.position(state)))),
    }
}
