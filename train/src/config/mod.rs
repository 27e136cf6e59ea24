//! A run's settings: defaults, then the game's preset, then the user's file, then single keys.

mod assign;
mod presets;
pub(crate) mod settings;

use std::path::{Path, PathBuf};

pub(crate) use assign::flatten;
use evenboard_env::plumbing::{TomlFile, normalise};
use evenboard_env::{AnyGame, Game, Variant};
use settings::{Settings, within};
use toml::{Table, Value};

use crate::TrainError;

const FORMAT_VERSION: i64 = 1;
const DEFAULT_BUDGET: Budget = Budget::Games(20_000);
const MAX_GAMES: u64 = 1_000_000_000;
const MAX_MINUTES: f64 = 100_000.0;

/// How long a run lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// Self-play games. The run is repeatable. With none, the bot is the untrained network.
    Games(u64),
    /// Minutes on the clock.
    Minutes(f64),
}

/// All that decides what a run does. Every key has a default; docs/training.md lists them.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    variant: Variant,
    budget: Budget,
    pub(crate) init: Option<PathBuf>,
    pub(crate) settings: Settings,
}

impl Config {
    /// The defaults for a variant: its game's built-in config, or general ones for a game of your own.
    pub fn new(variant: &Variant) -> Self {
        let mut config = Self {
            variant: variant.clone(),
            budget: DEFAULT_BUDGET,
            init: None,
            settings: Settings::default(),
        };
        if let Some(preset) = presets::preset(variant) {
            config.overlay(&preset).expect("the built-in configs are valid");
        }
        config
    }

    /// Reads a config file, or takes the defaults for a variant's text.
    pub fn load(text: &str) -> Result<Self, TrainError> {
        if AnyGame::names_file(text) {
            return Self::from_file(&TomlFile::read(Path::new(text))?);
        }
        Ok(Self::new(AnyGame::parse(text)?.variant()))
    }

    #[doc(hidden)]
    pub fn from_file(file: &TomlFile) -> Result<Self, TrainError> {
        check_version(file)?;
        let mut config = Self::new(AnyGame::from_file(file)?.variant());
        config.overlay(file)?;
        Ok(config)
    }

    /// Sets every key that the file has, apart from its variant. Paths are relative to the file.
    #[doc(hidden)]
    pub fn overlay(&mut self, file: &TomlFile) -> Result<(), TrainError> {
        check_version(file)?;
        let mut seen = Vec::new();
        for (key, value) in flatten(&file.table) {
            let name = normalise(&key);
            if name == "format-version" || name.starts_with("variant.") {
                continue;
            }
            let (slot, rule) = match name.as_str() {
                "games" | "minutes" => ("budget".to_owned(), "give only one of `games` and `minutes`"),
                _ => (name, "is given twice"),
            };
            if seen.contains(&slot) {
                return Err(file.error_at(&key, TrainError::setting(&key, rule)).into());
            }
            seen.push(slot);
            let folder = file.path.parent().unwrap_or(Path::new(""));
            self.assign(&key, &value, folder).map_err(|error| file.error_at(&key, error))?;
        }
        Ok(())
    }

    /// Sets one key from `key=value`, such as `learner.learning_rate=0.001`. Text needs no quotes.
    pub fn set(&mut self, assignment: &str) -> Result<(), TrainError> {
        let Some((key, text)) = assignment.split_once('=').map(|(key, text)| (key.trim(), text.trim()))
        else {
            return Err(TrainError::setting(assignment, "is not of the form key=value"));
        };
        if let Some(option) = normalise(key).strip_prefix("variant.") {
            self.variant = self.variant.with(option, text.trim_matches('"'))?;
            return Ok(());
        }
        self.assign(key, &text.parse().unwrap_or_else(|_| Value::from(text)), Path::new(""))
    }

    /// The variant to train on.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The same settings for another variant.
    pub fn with_variant(self, variant: &Variant) -> Self {
        Self { variant: variant.clone(), ..self }
    }

    /// How long the run lasts.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Changes how long the run lasts.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), TrainError> {
        match budget {
            Budget::Games(games) => within("games", games, 0..=MAX_GAMES)?,
            Budget::Minutes(minutes) => within("minutes", minutes, 0.0..=MAX_MINUTES)?,
        }
        self.budget = budget;
        Ok(())
    }

    /// The seed of the weights, the games and the batches.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// A config file with every value in force.
    pub fn to_toml(&self) -> String {
        self.to_table().to_string()
    }

    pub(crate) fn to_table(&self) -> Table {
        let budget = match self.budget {
            Budget::Games(games) => ("games", Value::Integer(games as i64)),
            Budget::Minutes(minutes) => ("minutes", Value::Float(minutes)),
        };
        let init = self.init.as_ref().map(|path| ("init", Value::from(path.to_string_lossy().as_ref())));
        let own =
            [("format_version", FORMAT_VERSION.into()), budget, ("variant", self.variant.to_table().into())];
        (own.into_iter().chain(init).map(|(key, value)| (key.to_owned(), value)))
            .chain(self.settings.to_table())
            .collect()
    }

    fn assign(&mut self, key: &str, value: &Value, folder: &Path) -> Result<(), TrainError> {
        let wrong =
            |model: Value| TrainError::setting(key, format!("{value} is not {}", assign::kind(&model)));
        match normalise(key).as_str() {
            "games" => match assign::like(&0.into(), value) {
                Some(Value::Integer(games)) => self.set_budget(Budget::Games(games as u64)),
                _ => Err(wrong(0.into())),
            },
            "minutes" => match assign::like(&0.0.into(), value) {
                Some(Value::Float(minutes)) => self.set_budget(Budget::Minutes(minutes)),
                _ => Err(wrong(0.0.into())),
            },
            "init" => {
                let path = value.as_str().ok_or_else(|| wrong("".into()))?;
                // Absolute, so that the run's own copy of the config finds it too. Empty text clears it.
                self.init = std::path::absolute(folder.join(path)).ok().filter(|_| !path.is_empty());
                Ok(())
            }
            "monitor.opponents" => {
                self.settings.assign(key, value)?;
                let opponents = &mut self.settings.monitor.opponents;
                opponents.iter_mut().for_each(|agent| *agent = anchored(agent, folder));
                Ok(())
            }
            _ => self.settings.assign(key, value),
        }
    }
}

/// An agent's text, with the path of a bot file made absolute.
fn anchored(agent: &str, folder: &Path) -> String {
    let path = std::path::absolute(folder.join(agent.trim())).ok();
    let path = path.filter(|_| agent.to_lowercase().contains(".bot"));
    path.map_or_else(|| agent.to_owned(), |path| path.to_string_lossy().into_owned())
}

fn check_version(file: &TomlFile) -> Result<(), TrainError> {
    match file.table.iter().find(|(key, _)| normalise(key) == "format-version") {
        Some((key, version)) if assign::like(&0.into(), version) != Some(FORMAT_VERSION.into()) => {
            let reason = format!(
                "has format version {version}, but this Evenboard reads {FORMAT_VERSION}; upgrade it"
            );
            Err(file.error_at(key, reason).into())
        }
        _ => Ok(()),
    }
}
