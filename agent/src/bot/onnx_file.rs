//! An `.onnx` file as an agent. We read what it says of itself, and the runtime that the process has evaluates it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use evenboard_env::plumbing::remember;
use evenboard_env::{Encoding, Game};
use evenboard_support::format::check_version;
use prost::Message;
use serde_json::Value;

use super::fit::is_same_game;
use super::onnx::{self, Interface};
use super::short_hash;
use crate::outside::{Outside, OutsideNetwork};
use crate::{AgentError, Contestant, Effort, PlayStyle, SearchMethod};

/// Makes a network of a file's content, which messages call by the given name.
pub type OnnxRuntime = fn(bytes: &[u8], name: &str) -> Result<Arc<dyn OutsideNetwork>, String>;

static RUNTIME: OnceLock<OnnxRuntime> = OnceLock::new();

/// Lets this process play `.onnx` files. Only the first call counts.
pub fn install_onnx_runtime(runtime: OnnxRuntime) {
    RUNTIME.get_or_init(|| runtime);
}

/// A page has none, and knowing so keeps all this code out of it.
fn runtime() -> Result<OnnxRuntime, String> {
    RUNTIME.get().copied().filter(|_| !cfg!(target_family = "wasm")).ok_or_else(|| {
        "is an ONNX network, which this build cannot run; use the command of the Python wheel with onnxruntime \
         installed, or give a .bot"
            .to_owned()
    })
}

/// A network with the interface of docs/onnx.md. Clones share it.
#[derive(Clone)]
pub struct OnnxFile(Arc<Content>);

struct Content {
    name: String,
    bytes: Vec<u8>,
    hash: String,
    interface: Interface,
    variant: Option<String>,
    encoding: Option<u32>,
    fingerprint: Option<u64>,
    style: PlayStyle,
    values_chance: bool,
    training: Value,
    /// Made when it first plays.
    network: OnceLock<Result<Arc<dyn OutsideNetwork>, String>>,
}

impl OnnxFile {
    /// Reads the content of a file, which messages will call `name`.
    pub fn from_bytes(bytes: Vec<u8>, name: &str) -> Result<Self, AgentError> {
        let content = runtime().and_then(|_| read(bytes, name));
        content.map(|content| Self(Arc::new(content))).map_err(|reason| file_error(name, reason))
    }

    /// A `model` that was trained on `game`, with the metadata that says so.
    pub fn new<G: Game>(
        mut model: Vec<u8>,
        name: &str,
        game: &G,
        style: PlayStyle,
        values_chance: bool,
        training: &Value,
    ) -> Result<Self, AgentError> {
        let mut metadata = onnx::metadata(game, &game.variant().to_string(), style, values_chance);
        metadata.push(("training", training.to_string()));
        model.extend(onnx::metadata_suffix(metadata));
        Self::from_bytes(model, name)
    }

    /// The file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The first 16 hexadecimal digits of the SHA-256 of its graph.
    pub fn hash(&self) -> &str {
        &self.0.hash
    }

    /// The variant that it was trained on, if it says.
    pub fn variant(&self) -> Option<&str> {
        self.0.variant.as_deref()
    }

    /// As [`Bot::training`](super::Bot::training); null if it does not say.
    pub fn training(&self) -> &Value {
        &self.0.training
    }

    /// The network as a player of `game` called `name`.
    pub fn contestant<G: Game>(
        &self,
        game: &G,
        name: &str,
        effort: Effort,
        method: SearchMethod,
    ) -> Result<Contestant<G>, AgentError> {
        let file = &*self.0;
        let runtime = runtime().map_err(|reason| file_error(&file.name, reason))?;
        let game = &self.in_own_encoding(game).map_err(AgentError::Mismatch)?;
        let network = file.network.get_or_init(|| runtime(&file.bytes, &file.name)).clone();
        let network = network.map_err(|reason| file_error(&file.name, reason))?;
        let outside = Outside { network, values_chance: file.values_chance };
        let mut contestant = Contestant::of_outside(game, name, outside, file.style, effort, method);
        contestant.hash = Some(file.hash.clone());
        contestant.note =
            self.variant().and_then(|own| super::note_on_rules(name, own, &file.training, game));
        Ok(contestant)
    }

    /// The game in the encoding that the file names, or else in the one that its inputs fit.
    fn in_own_encoding<G: Game>(&self, game: &G) -> Result<G, String> {
        let file = &*self.0;
        let asked = game.variant();
        let trained_on = self.variant().and_then(|variant| variant.split(':').next());
        if let Some(own) = trained_on.filter(|own| !is_same_game(own, asked.spec().name)) {
            return Err(format!("this network plays {own}, and cannot play {}", asked.spec().name));
        }
        let version = file.encoding.unwrap_or(if file.interface.has_input("scalars") { 2 } else { 1 });
        let game = game
            .in_encoding(version)
            .ok_or_else(|| format!("this network reads encoding {version}, which {asked} does not have"))?;
        let encoding = game.encoding();
        check_shapes(&file.interface, &encoding)
            .map_err(|reason| format!("{reason} in encoding {version} of {asked}"))?;
        if file.fingerprint.is_some_and(|own| own != encoding.fingerprint) {
            let own = self.variant().unwrap_or("other rules");
            return Err(format!("this network plays {own}, and the inputs of {asked} mean something else"));
        }
        Ok(game)
    }
}

impl fmt::Debug for OnnxFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OnnxFile").field("hash", &self.0.hash).finish_non_exhaustive()
    }
}

fn file_error(name: &str, reason: String) -> AgentError {
    AgentError::BotFile { name: name.to_owned(), reason }
}

fn read(bytes: Vec<u8>, name: &str) -> Result<Content, String> {
    let unreadable = |error| format!("is not an ONNX file, or is cut short or damaged ({error})");
    let model = onnx::Envelope::decode(&bytes[..]).map_err(unreadable)?;
    let interface = Interface::decode(&model.graph[..]).map_err(unreadable)?;
    if !interface.has_input("observation") {
        return Err("has no input `observation`; docs/onnx.md describes the interface".to_owned());
    }
    if let Some(output) = ["policy", "wdl"].iter().find(|output| interface.row_shape(output).is_none()) {
        return Err(format!("has no output `{output}`; docs/onnx.md describes the interface"));
    }
    if interface.has_external_weights() {
        return Err(
            "keeps its weights in another file; export it as one file, without external data".to_owned()
        );
    }
    let metadata: BTreeMap<_, _> =
        model.metadata_props.into_iter().map(|entry| (entry.key, entry.value)).collect();
    if metadata.get("format").is_some_and(|format| format == onnx::FORMAT) {
        check_version(parsed(&metadata, "format_version")?.unwrap_or(0), onnx::FORMAT_VERSION)?;
    }
    if let Some(rules) = metadata.get("rules") {
        remember(rules).map_err(|error| format!("has rules that cannot be read: {error}"))?;
    }
    let style: PlayStyle = parsed(&metadata, "play")?.unwrap_or_default();
    style.check().map_err(|reason| format!("is damaged: {reason}"))?;
    Ok(Content {
        name: name.to_owned(),
        hash: short_hash([&model.graph]),
        bytes,
        interface,
        variant: metadata.get("variant").cloned(),
        encoding: parsed(&metadata, "encoding_version")?,
        fingerprint: parsed(&metadata, "fingerprint")?,
        style,
        values_chance: parsed(&metadata, "values_chance")?.unwrap_or(false),
        training: parsed(&metadata, "training")?.unwrap_or_default(),
        network: OnceLock::new(),
    })
}

fn parsed<T: serde::de::DeserializeOwned>(
    metadata: &BTreeMap<String, String>,
    key: &str,
) -> Result<Option<T>, String> {
    let value = metadata.get(key).map(|text| serde_json::from_str(text)).transpose();
    value.map_err(|error| format!("has metadata `{key}` that cannot be read: {error}"))
}

fn check_shapes(interface: &Interface, encoding: &Encoding) -> Result<(), String> {
    let needed: [(&str, &[usize]); 5] = [
        ("observation", &encoding.shape),
        ("scalars", &[encoding.scalars]),
        ("mask", &[encoding.actions]),
        ("policy", &[encoding.actions]),
        ("wdl", &[3]),
    ];
    for (name, needed) in needed {
        // A file may leave a shape or a size open.
        let Some(own) = interface.row_shape(name).filter(|own| !own.is_empty()) else { continue };
        let fits = own.iter().zip(needed).all(|(own, &needed)| own.is_none_or(|own| own == needed as i64));
        if own.len() != needed.len() || !fits {
            let sizes: Vec<_> =
                own.iter().map(|size| size.map_or("any".to_owned(), |size| size.to_string())).collect();
            return Err(format!(
                "this network's `{name}` has rows of shape [{}], where {needed:?} is needed",
                sizes.join(", ")
            ));
        }
    }
    Ok(())
}
