//! The files that hold a trained player: a bot, or an ONNX network.

use std::path::{Path, PathBuf};

use evenboard_env::Game;
use evenboard_support::files::{read_bytes, write_atomically};

use super::file::resolve;
use super::{Bot, OnnxFile, Precision};
use crate::{AgentError, Contestant, Effort, SearchMethod};

/// The most that a protocol buffer may hold.
const MAX_ONNX_BYTES: u64 = 2 << 30;

/// What a run ends with, and what a path names as an agent.
#[derive(Clone, Debug)]
pub enum AgentFile {
    /// A `.bot`.
    Bot(Box<Bot>),
    /// An `.onnx`.
    Onnx(OnnxFile),
}

impl AgentFile {
    /// Those of its two kinds.
    pub const EXTENSIONS: [&str; 2] = ["bot", "onnx"];

    /// The file that a finished run's folder stands for. Any other path stands for itself.
    pub fn resolve(path: &Path) -> PathBuf {
        resolve(path)
    }

    /// Reads a file, or that of a finished run's folder. All but an `.onnx` is taken for a bot.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, AgentError> {
        let path = &Self::resolve(path.as_ref());
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("onnx")) {
            return Bot::load(path).map(Self::from);
        }
        let name = path.display().to_string();
        match read_bytes(path, MAX_ONNX_BYTES) {
            Ok(bytes) => OnnxFile::from_bytes(bytes, &name).map(Self::Onnx),
            Err(error) => Err(AgentError::BotFile { name, reason: format!("cannot be read: {error}") }),
        }
    }

    /// Writes it at `path`, but with the extension of its kind. Only a bot has a choice of precision.
    pub fn save_as(&self, path: &Path, precision: Precision) -> Result<(), AgentError> {
        let path = path.with_extension(self.extension());
        match self {
            Self::Bot(bot) => bot.save(path, precision),
            Self::Onnx(file) => Ok(write_atomically(&path, file.bytes())?),
        }
    }

    /// The bot, unless it is an ONNX network.
    pub fn bot(&self) -> Option<&Bot> {
        match self {
            Self::Bot(bot) => Some(bot),
            Self::Onnx(_) => None,
        }
    }

    /// That of its kind.
    pub fn extension(&self) -> &'static str {
        Self::EXTENSIONS[usize::from(matches!(self, Self::Onnx(_)))]
    }

    /// The hash of its weights.
    pub fn hash(&self) -> &str {
        match self {
            Self::Bot(bot) => bot.hash(),
            Self::Onnx(file) => file.hash(),
        }
    }

    /// The variant that it was trained on, if it says.
    pub fn variant(&self) -> Option<&str> {
        match self {
            Self::Bot(bot) => Some(bot.variant()),
            Self::Onnx(file) => file.variant(),
        }
    }

    /// As [`Bot::training`].
    pub fn training(&self) -> &serde_json::Value {
        match self {
            Self::Bot(bot) => bot.training(),
            Self::Onnx(file) => file.training(),
        }
    }

    /// As [`Bot::contestant_with`].
    pub fn contestant_with<G: Game>(
        &self,
        game: &G,
        name: &str,
        effort: Effort,
        method: SearchMethod,
    ) -> Result<Contestant<G>, AgentError> {
        match self {
            Self::Bot(bot) => bot.contestant_with(game, name, effort, method),
            Self::Onnx(file) => file.contestant(game, name, effort, method),
        }
    }

    /// The same, as it plays unless told otherwise.
    pub fn contestant<G: Game>(&self, game: &G, name: &str) -> Result<Contestant<G>, AgentError> {
        self.contestant_with(game, name, Effort::work(Bot::DEFAULT_SIMULATIONS), SearchMethod::Auto)
    }
}

impl From<Bot> for AgentFile {
    fn from(bot: Bot) -> Self {
        Self::Bot(Box::new(bot))
    }
}
