//! The `.bot` format: one safetensors file, described in docs/formats.md.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use evenboard_env::plumbing::remember;
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Bot, hash_of, serialize_tensors};
use crate::network::cells::CellShape;
use crate::network::{Architecture, Layout, Network, table_sizes};
use crate::{AgentError, PlayStyle};
use evenboard_support::files::{read_bytes, write_atomically};
use evenboard_support::format::check_version;

const FORMAT: &str = "evenboard-bot";
const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why some bytes give no bot. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("is not a bot file, or is cut short or damaged ({0})")]
    Unreadable(#[from] SafeTensorError),
    #[error("is damaged: {0}")]
    Damaged(String),
    /// The file may be sound, but it is another program's, or this release cannot use it.
    #[error("{0}")]
    Unsupported(String),
}

/// How a bot file stores its weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// 32-bit floats: exactly the bot.
    #[default]
    Full,
    /// 16-bit floats: half the size. The rounding makes it a slightly different bot, with its own hash.
    Half,
}

impl Precision {
    fn dtype(self) -> Dtype {
        match self {
            Self::Full => Dtype::F32,
            Self::Half => Dtype::F16,
        }
    }

    pub(super) fn encode(self, values: &[f32]) -> Vec<u8> {
        match self {
            Self::Full => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Self::Half => values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect(),
        }
    }

    fn round(self, value: f32) -> f32 {
        match self {
            Self::Full => value,
            Self::Half => f16::from_f32(value).clamp(f16::MIN, f16::MAX).to_f32(),
        }
    }
}

/// The file that a finished run's folder stands for. Any other path stands for itself.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let finals = ["final.bot", "final.onnx"].map(|name| path.join(name));
    finals.into_iter().find(|file| file.is_file()).unwrap_or_else(|| path.to_owned())
}

impl Bot {
    /// Reads a `.bot` file, or the bot of a finished run's folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, AgentError> {
        let path = resolve(path.as_ref());
        let name = path.display().to_string();
        match read_bytes(&path, MAX_FILE_BYTES) {
            Ok(bytes) => Self::from_bytes(&bytes, &name),
            Err(error) => Err(AgentError::BotFile { name, reason: format!("cannot be read: {error}") }),
        }
    }

    /// Reads the content of a `.bot` file, which messages will call `name`.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self, AgentError> {
        decode(bytes).map_err(|error| {
            let reason = if name.to_lowercase().ends_with(".onnx") {
                "is an ONNX network, and a .bot is needed here; `selfplay` and `train --data` make one from it"
                    .to_owned()
            } else {
                error.to_string()
            };
            AgentError::BotFile { name: name.to_owned(), reason }
        })
    }

    /// Whether a file is there and spoiled, as opposed to sound, missing or of a later release.
    pub fn is_damaged(path: &Path) -> bool {
        let Ok(bytes) = read_bytes(path, MAX_FILE_BYTES) else { return false };
        matches!(decode(&bytes), Err(DecodeError::Unreadable(_) | DecodeError::Damaged(_)))
    }

    /// Writes a `.bot` file in one step.
    pub fn save(&self, path: impl AsRef<Path>, precision: Precision) -> Result<(), AgentError> {
        Ok(write_atomically(path.as_ref(), &self.to_bytes(precision))?)
    }

    /// The content of a `.bot` file.
    pub fn to_bytes(&self, precision: Precision) -> Vec<u8> {
        let architecture = self.network.architecture();
        let stored = Network::new(architecture.clone(), |stored| {
            stored
                .iter_mut()
                .zip(self.network.parameters())
                .for_each(|(to, &from)| *to = precision.round(from));
        });
        let metadata = [
            ("format", FORMAT.to_owned()),
            ("format_version", FORMAT_VERSION.to_string()),
            ("encoding_version", self.encoding.to_string()),
            ("variant", self.variant.clone()),
            ("architecture", architecture.name().to_owned()),
            ("layers", json!(architecture.layers).to_string()),
            ("values_chance", architecture.values_chance.to_string()),
            ("play", serde_json::to_string(&self.style).expect("plain numbers")),
            ("training", self.training.to_string()),
            ("hash", hash_of(&stored)),
        ];
        let slots = architecture.tensors();
        let data: Vec<_> =
            slots.iter().map(|slot| precision.encode(&stored.parameters()[slot.range.clone()])).collect();
        let tensors = slots.into_iter().zip(&data).map(|(slot, data)| {
            (
                slot.name,
                TensorView::new(precision.dtype(), slot.shape, data).expect("the data fits its shape"),
            )
        });
        let rules =
            self.rules.as_ref().and_then(|game| game.rules_text()).map(|rules| ("rules", rules.to_owned()));
        let fingerprint = (self.fingerprint != 0).then(|| ("fingerprint", self.fingerprint.to_string()));
        let cells = architecture.cells.as_ref().map(|cells| ("cells", json!(cells).to_string()));
        let layout = self.layout.as_deref().map(|layout| ("layout", json!(layout).to_string()));
        let metadata = metadata
            .into_iter()
            .chain(layout)
            .chain(cells)
            .chain(rules)
            .chain(fingerprint)
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        serialize_tensors(tensors, metadata)
    }
}

struct Metadata(HashMap<String, String>);

impl Metadata {
    fn text(&self, key: &str) -> Result<&str, DecodeError> {
        self.0
            .get(key)
            .map(String::as_str)
            .ok_or_else(|| DecodeError::Damaged(format!("its metadata has no `{key}`")))
    }

    fn json<T: DeserializeOwned>(&self, key: &str) -> Result<T, DecodeError> {
        serde_json::from_str(self.text(key)?)
            .map_err(|error| DecodeError::Damaged(format!("metadata `{key}`: {error}")))
    }
}

fn decode(bytes: &[u8]) -> Result<Bot, DecodeError> {
    let (_, header) = SafeTensors::read_metadata(bytes)?;
    let metadata = Metadata(header.metadata().clone().unwrap_or_default());
    if metadata.text("format").ok() != Some(FORMAT) {
        return Err(DecodeError::Unsupported("is a safetensors file, but not an Evenboard bot".to_owned()));
    }
    check_version(metadata.json("format_version")?, FORMAT_VERSION).map_err(DecodeError::Unsupported)?;
    let architecture = metadata.text("architecture")?;
    if !Architecture::NAMES.contains(&architecture) {
        return Err(DecodeError::Unsupported(format!(
            "has the architecture `{architecture}`, which this Evenboard lacks; upgrade it"
        )));
    }
    let network = decode_network(&SafeTensors::deserialize(bytes)?, &metadata)?;
    let hash = hash_of(&network);
    if hash != metadata.text("hash")? {
        return Err(DecodeError::Damaged("its weights do not match their hash".to_owned()));
    }
    let style: PlayStyle = metadata.json("play")?;
    style.check().map_err(DecodeError::Damaged)?;
    let game = metadata
        .text("rules")
        .ok()
        .map(remember)
        .transpose()
        .map_err(|error| DecodeError::Unsupported(format!("has rules that cannot be read: {error}")))?;
    let layout: Option<Layout> =
        metadata.0.contains_key("layout").then(|| metadata.json("layout")).transpose()?;
    if layout.as_ref().is_some_and(|layout| !layout.describes(network.architecture())) {
        return Err(DecodeError::Damaged("metadata `layout` is not that of its network".to_owned()));
    }
    Ok(Bot {
        layout: layout.map(Arc::new),
        rules: game,
        fingerprint: metadata.json("fingerprint").unwrap_or_default(),
        network: Arc::new(network),
        variant: metadata.text("variant")?.to_owned(),
        encoding: metadata.json("encoding_version")?,
        style,
        training: metadata.json("training")?,
        hash,
    })
}

fn tensor<'a>(tensors: &SafeTensors<'a>, name: &str) -> Result<TensorView<'a>, DecodeError> {
    tensors.tensor(name).map_err(|_| DecodeError::Damaged(format!("it has no tensor `{name}`")))
}

fn decode_architecture(tensors: &SafeTensors<'_>, metadata: &Metadata) -> Result<Architecture, DecodeError> {
    let [_, with_patterns, with_cells] = Architecture::NAMES;
    let name = metadata.text("architecture")?;
    let layers: Vec<usize> = metadata.json("layers")?;
    Architecture::check_layers(&layers).map_err(|reason| DecodeError::Damaged(format!("layers {reason}")))?;
    let cells: Option<CellShape> = (name == with_cells).then(|| metadata.json("cells")).transpose()?;
    // Counted from the data, whose size is bounded, and not from a shape that the header merely claims.
    let rows = |name: &str, width: usize| {
        tensor(tensors, name).map(|view| 8 * view.data().len() / view.dtype().bitsize() / width)
    };
    let (inputs, policy_rows) = match (&cells, layers.first()) {
        (Some(cells), _) if cells.is_sound() => {
            (cells.inputs(), table_sizes(cells.area(), cells.pieces, cells.kinds).iter().sum())
        }
        (None, Some(&width)) => (rows("layer0.weight", width)?, rows("policy.weight", width)?),
        _ => return Err(DecodeError::Damaged("its metadata describes no network".to_owned())),
    };
    let values_chance = metadata.json("values_chance")?;
    Ok(Architecture {
        inputs,
        layers,
        cells,
        policy_rows,
        values_chance,
        reads_patterns: name == with_patterns,
    })
}

fn decode_network(tensors: &SafeTensors<'_>, metadata: &Metadata) -> Result<Network, DecodeError> {
    let architecture = decode_architecture(tensors, metadata)?;
    let mut parameters = Vec::new();
    for slot in architecture.tensors() {
        let view = tensor(tensors, &slot.name)?;
        if view.shape() != slot.shape {
            return Err(DecodeError::Damaged(format!(
                "`{}` has the shape {:?}, not {:?}",
                slot.name,
                view.shape(),
                slot.shape
            )));
        }
        parameters.resize(slot.range.start, 0.0);
        match view.dtype() {
            Dtype::F32 => {
                parameters.extend(view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)))
            }
            Dtype::F16 => {
                parameters.extend(
                    view.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()),
                );
            }
            other => {
                return Err(DecodeError::Damaged(format!("`{}` holds {other:?}, not F32 or F16", slot.name)));
            }
        }
    }
    if !parameters.iter().all(|value| value.is_finite()) {
        return Err(DecodeError::Damaged("some of its weights are not finite".to_owned()));
    }
    Ok(Network::new(architecture, |room| room.copy_from_slice(&parameters)))
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    use super::*;

    fn is_damaged(bytes: &[u8]) -> bool {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        Bot::is_damaged(file.path())
    }

    #[test]
    fn only_a_file_that_no_release_can_read_is_damaged() {
        let game = AnyGame::parse("first-to-8:width=3,height=4,rows=1").unwrap();
        let sound = Bot::untrained(&game, 1).to_bytes(Precision::Full);
        assert!(!is_damaged(&sound));
        assert!(is_damaged(&sound[..sound.len() / 2]));

        let mut changed = sound.clone();
        changed[sound.len() - 4] ^= 1;
        assert!(is_damaged(&changed));

        let key = br#""format_version":""#;
        let version = sound.windows(key.len()).position(|window| window == key).unwrap() + key.len();
        let mut newer = sound.clone();
        newer[version] = b'9';
        assert!(Bot::from_bytes(&newer, "newer.bot").is_err());
        assert!(!is_damaged(&newer));
    }
}
