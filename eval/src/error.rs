use evenboard_agent::AgentError;
use evenboard_env::EnvError;
use evenboard_support::files::{FileError, WriteError};
use evenboard_support::mistakes::Mistakes;

/// Why a measurement could not be made.
#[derive(Debug, thiserror::Error)]
pub enum EvalError {
    /// A setting is out of range, or does not suit the game.
    #[error("{0}")]
    Setting(String),
    /// A study's trainer did not give a bot.
    #[error("{reason}")]
    Training {
        /// Why not.
        reason: String,
        /// Whether the caller's input was at fault.
        is_bad_input: bool,
    },
    /// A record does not agree with the rules, or is too new.
    #[error("{0}")]
    Record(String),
    /// An agent could not be made or could not play, or a file could not be written.
    #[error(transparent)]
    Agent(#[from] AgentError),
    /// The rules refused a variant, position or action.
    #[error(transparent)]
    Env(#[from] EnvError),
    /// A stop flag was set.
    #[error("the games were stopped")]
    Stopped,
    /// A unit of a plan has done what it can until other units have trained more bots or played more games.
    #[error("other units of work must be done first")]
    NeedsUnits,
}

impl EvalError {
    /// An [`EvalError::Training`].
    pub fn training(reason: impl ToString, is_bad_input: bool) -> Self {
        Self::Training { reason: reason.to_string(), is_bad_input }
    }

    /// Whether the caller's input was at fault, as opposed to something failing on the way.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Setting(_) | Self::Record(_) | Self::Env(_) => true,
            Self::Training { is_bad_input, .. } => *is_bad_input,
            Self::Agent(error) => error.is_bad_input(),
            Self::Stopped | Self::NeedsUnits => false,
        }
    }
}

impl From<FileError> for EvalError {
    fn from(error: FileError) -> Self {
        Self::Env(error.into())
    }
}

impl From<Mistakes> for EvalError {
    fn from(mistakes: Mistakes) -> Self {
        Self::Env(mistakes.into())
    }
}

impl From<WriteError> for EvalError {
    fn from(error: WriteError) -> Self {
        Self::Agent(error.into())
    }
}
