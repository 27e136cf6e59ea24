//! A trained network with all that is needed to play it.

mod agent_file;
mod export;
mod file;
mod fit;
mod onnx;
mod onnx_file;
mod tensors;

use std::sync::Arc;

pub use agent_file::AgentFile;
use evenboard_env::{Game, GameRng, GameSpec, Turn};
pub use export::ExportFormat;
pub use file::Precision;
use fit::InEncoding;
pub use onnx_file::{OnnxFile, install_onnx_runtime};
use sha2::{Digest, Sha256};
pub use tensors::serialize_tensors;

use crate::agent::require_decision;
use crate::guide::{Guide, GuideNetwork};
use crate::luck::AppraisingNetwork;
use crate::network::{Architecture, Layout, Network, NetworkEvaluator, QuantisedNetwork};
use crate::{AgentError, Contestant, Effort, Evaluator, PlayStyle, Query, SearchAgent, SearchMethod, Wdl};

const UNTRAINED_LAYERS: [usize; 2] = [128, 32];

/// A network, the variant that it was trained on and its style of play. Clones share the weights.
#[derive(Clone, Debug)]
pub struct Bot {
    network: Arc<Network>,
    variant: String,
    /// The game, if it is from a rules file.
    rules: Option<GameSpec>,
    encoding: u32,
    fingerprint: u64,
    layout: Option<Arc<Layout>>,
    style: PlayStyle,
    training: serde_json::Value,
    hash: String,
}

impl Bot {
    /// The simulations that a bot plays with unless told otherwise.
    pub const DEFAULT_SIMULATIONS: u32 = 32;

    /// A bot that plays `game` with `network`.
    pub fn new<G: Game>(
        game: &G,
        network: Arc<Network>,
        style: PlayStyle,
        training: serde_json::Value,
    ) -> Self {
        let spec = game.variant().spec();
        Self {
            hash: hash_of(&network),
            network,
            variant: game.variant().to_string(),
            rules: spec.rules_text().map(|_| spec.clone()),
            encoding: game.encoding().version,
            fingerprint: game.encoding().fingerprint,
            layout: Layout::of(game).map(Arc::new),
            style,
            training,
        }
    }

    /// A bot with random weights: the control that shows what search alone achieves.
    pub fn untrained<G: Game>(game: &G, seed: u64) -> Self {
        let architecture = Architecture::new(&game.encoding(), &UNTRAINED_LAYERS, None, false)
            .expect("the widths are valid");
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

    /// The widths of the hidden layers of its sparse branch.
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

    /// Its network, in the encoding that it was trained with.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// The bot at a number of simulations, under the name `NAME:sims=N` that reads back as it.
    pub fn at_simulations<G: Game>(
        &self,
        game: &G,
        name: &str,
        simulations: u32,
    ) -> Result<Contestant<G>, AgentError> {
        self.contestant(game, &format!("{name}:sims={simulations}"), Effort::work(simulations))
    }

    /// The bot as a player of `game` called `name`. Its note says if it was trained on other rules.
    pub fn contestant<G: Game>(
        &self,
        game: &G,
        name: &str,
        effort: Effort,
    ) -> Result<Contestant<G>, AgentError> {
        self.contestant_with(game, name, effort, SearchMethod::Auto)
    }

    /// As [`contestant`](Self::contestant), with a method of search. [`SearchMethod::Gumbel`] also keeps the weights
    /// in floating point, where the others round them for speed.
    pub fn contestant_with<G: Game>(
        &self,
        game: &G,
        name: &str,
        effort: Effort,
        method: SearchMethod,
    ) -> Result<Contestant<G>, AgentError> {
        let own_game = self.in_own_encoding(game);
        let network = self.network_for(&own_game)?;
        let rounded = (method != SearchMethod::Gumbel).then(|| Arc::new(QuantisedNetwork::new(&network)));
        let style = self.style;
        let guide = Guide::new(&own_game, GuideNetwork::Own(Arc::clone(&network)), style, &effort, method);
        let recoded = (own_game.encoding().version != game.encoding().version).then_some(own_game);
        let mut contestant = Contestant::new(name, move || {
            let evaluator = match &rounded {
                Some(rounded) => NetworkEvaluator::quantised(rounded),
                None => NetworkEvaluator::new(Arc::clone(&network)),
            };
            let evaluator = InEncoding { game: recoded.clone(), evaluator };
            Ok(Box::new(SearchAgent::new(evaluator, style, effort.clone()).with_method(method)))
        });
        contestant.guide = guide.map(Arc::new);
        contestant.note = note_on_rules(name, &self.variant, &self.training, game);
        let (bot, game) = (self.clone(), game.clone());
        contestant.appraising = Some(Arc::new(move || bot.appraising(&game)));
        contestant.hash = Some(self.hash.clone());
        Ok(contestant)
    }

    pub(crate) fn appraising<G: Game>(&self, game: &G) -> Option<AppraisingNetwork<G>> {
        let game = self.in_own_encoding(game);
        let network = QuantisedNetwork::new(&self.network_for(&game).ok()?);
        Some(AppraisingNetwork { game, network })
    }

    /// The network's own view of a decision, with no search: the mover's chances, and a logit for each of
    /// [`Game::actions`].
    pub fn evaluate<G: Game>(&self, game: &G, state: &G::State) -> Result<(Wdl, Vec<f32>), AgentError> {
        let game = &self.in_own_encoding(game);
        let network = self.network_for(game)?;
        if !(game.turn(state) == Turn::Chance && self.network.architecture().values_chance) {
            require_decision(game, state)?;
        }
        let mut evaluator = NetworkEvaluator::new(network);
        let mut wdl = Wdl::default();
        let mut memo = vec![0.0; Evaluator::<G>::memo_len(&evaluator)];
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

/// What to tell the user of a player that was not trained on `game`, alone or in a mix.
fn note_on_rules<G: Game>(name: &str, own: &str, training: &serde_json::Value, game: &G) -> Option<String> {
    let asked = game.variant().to_string();
    let is_mixed_in =
        training["variants"].as_array().is_some_and(|all| all.iter().any(|each| *each == *asked));
    (asked != own && !is_mixed_in)
        .then(|| format!("`{name}` was trained on {own}, so it may play {asked} less well"))
}

fn hash_of(network: &Network) -> String {
    let slots = network.architecture().tensors().into_iter();
    short_hash(slots.map(|slot| Precision::Full.encode(&network.parameters()[slot.range])))
}

fn short_hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    parts.into_iter().for_each(|part| hasher.update(part));
    hasher.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
