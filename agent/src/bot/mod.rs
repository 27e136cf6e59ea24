//! A trained network with all that is needed to play it.

mod file;
mod onnx;

use std::sync::Arc;

use evenboard_env::{Game, GameRng, Turn};
pub use file::Precision;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::agent::require_decision;
use crate::network::{Architecture, Network, NetworkEvaluator};
use crate::{AgentError, Contestant, Effort, Evaluator, Query, SearchAgent, Wdl};

const UNTRAINED_LAYERS: [usize; 2] = [128, 32];

/// How a bot searches and varies its play outside training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlayStyle {
    /// The root actions tried at 32 simulations. It grows with the square root of the simulations.
    pub candidates: u32,
    /// How far the search's values outweigh the policy.
    pub value_scale: f32,
    /// The expected score that a bot may give up to vary its play.
    pub tolerance: f32,
}

impl Default for PlayStyle {
    fn default() -> Self {
        Self { candidates: 12, value_scale: 1.5, tolerance: 0.01 }
    }
}

/// A network, the variant that it was trained on and its style of play. Clones share the weights.
#[derive(Clone, Debug)]
pub struct Bot {
    network: Arc<Network>,
    variant: String,
    encoding: u32,
    style: PlayStyle,
    training: serde_json::Value,
    hash: String,
}

impl Bot {
    /// The simulations that a bot plays with unless told otherwise.
    pub const DEFAULT_SIMULATIONS: u32 = 32;

    #[doc(hidden)]
    pub fn new<G: Game>(
        game: &G,
        network: Arc<Network>,
        style: PlayStyle,
        training: serde_json::Value,
    ) -> Self {
        let (variant, encoding) = (game.variant().to_string(), game.encoding().version);
        Self { hash: hash_of(&network), network, variant, encoding, style, training }
    }

    /// A bot with random weights: the control that shows what search alone achieves.
    pub fn untrained<G: Game>(game: &G, seed: u64) -> Self {
        let architecture =
            Architecture::new(&game.encoding(), &UNTRAINED_LAYERS).expect("the widths are valid");
        let network = Network::random(architecture, &mut GameRng::stream(seed, 0, "weights"));
        Self::new(
            game,
            Arc::new(network),
            PlayStyle::default(),
            serde_json::json!({ "games": 0, "seed": seed }),
        )
    }

    /// The variant that it was trained on, in canonical form.
    pub fn variant(&self) -> &str {
        &self.variant
    }

    /// The version of its game's encoding that it reads.
    pub fn encoding_version(&self) -> u32 {
        self.encoding
    }

    /// The widths of its hidden layers.
    pub fn layers(&self) -> &[usize] {
        &self.network.architecture().layers
    }

    /// How it searches and varies its play.
    pub fn style(&self) -> PlayStyle {
        self.style
    }

    /// The same network with another style of play.
    pub fn with_style(self, style: PlayStyle) -> Self {
        Self { style, ..self }
    }

    /// How it was trained: the version, the seed, the number of games and the config.
    pub fn training(&self) -> &serde_json::Value {
        &self.training
    }

    /// The first 16 hexadecimal digits of the SHA-256 of its weights.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    #[doc(hidden)]
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Refuses another game or another encoding. Other rules of the same game are playable.
    pub fn check_fits<G: Game>(&self, game: &G) -> Result<(), AgentError> {
        let (trained_on, asked) =
            (self.variant.split(':').next().unwrap_or_default(), game.variant().spec().name);
        if trained_on != asked {
            return Err(AgentError::Mismatch(format!(
                "this bot plays {trained_on}, and cannot play {asked}"
            )));
        }
        let (encoding, own) = (game.encoding(), self.network.architecture());
        let fits = Architecture::new(&encoding, &own.layers).is_ok_and(|needed| {
            (needed.inputs, needed.policy_rows) == (own.inputs, own.policy_rows)
                && needed.values_chance >= own.values_chance
        });
        if self.encoding != encoding.version || !fits {
            return Err(AgentError::Mismatch(format!(
                "this bot reads encoding {} of {asked} with {} inputs, but this Evenboard has encoding {} with {}",
                self.encoding, own.inputs, encoding.version, encoding.inputs
            )));
        }
        Ok(())
    }

    /// The bot as a player of `game` called `name`. Its note says if it was trained on other rules.
    pub fn contestant<G: Game>(
        &self,
        game: &G,
        name: &str,
        effort: Effort,
    ) -> Result<Contestant<G>, AgentError> {
        self.check_fits(game)?;
        let (network, style, asked) = (Arc::clone(&self.network), self.style, game.variant().to_string());
        let mut contestant = Contestant::new(name, move || {
            Ok(Box::new(SearchAgent::new(NetworkEvaluator::new(Arc::clone(&network)), style, effort.clone())))
        });
        contestant.hash = Some(self.hash.clone());
        contestant.note = (asked != self.variant)
            .then(|| format!("`{name}` was trained on {}, so it may play {asked} less well", self.variant));
        Ok(contestant)
    }

    /// The network's own view of a decision, with no search: the mover's chances, and a logit for each of
    /// [`Game::actions`].
    pub fn evaluate<G: Game>(&self, game: &G, state: &G::State) -> Result<(Wdl, Vec<f32>), AgentError> {
        self.check_fits(game)?;
        if !(game.turn(state) == Turn::Chance && self.network.architecture().values_chance) {
            require_decision(game, state)?;
        }
        let mut evaluator = NetworkEvaluator::new(Arc::clone(&self.network));
        let (mut wdl, mut memo) = (Wdl::default(), vec![0.0; self.network.architecture().width()]);
        evaluator.evaluate(game, &mut [Query::Value { state, memo: &mut memo, wdl: &mut wdl }]);
        if game.turn(state) == Turn::Chance {
            return Ok((wdl, Vec::new()));
        }
        let actions = game.actions(state);
        let mut logits = vec![0.0; actions.len()];
        evaluator.evaluate(
            game,
            &mut [Query::Policy { state, memo: &memo, actions: &actions, logits: &mut logits }],
        );
        Ok((wdl, logits))
    }
}

fn hash_of(network: &Network) -> String {
    let mut hasher = Sha256::new();
    for slot in network.architecture().tensors() {
        hasher.update(Precision::Full.encode(&network.parameters()[slot.range]));
    }
    hasher.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
