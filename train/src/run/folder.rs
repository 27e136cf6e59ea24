//! A run's folder: who may write to it, and what it holds.

use std::fs;
use std::path::{Path, PathBuf};

use evenboard_agent::Precision;
use evenboard_agent::plumbing::AgentFile;
use evenboard_env::Variant;
use evenboard_eval::plumbing::{numbered_players, snapshot_file, snapshots_in};
use evenboard_support::files::{
    DRAFT_PREFIX, names_in, read_bytes, read_text, write_atomically, write_error,
};
use evenboard_support::in_use::is_in_use;
use evenboard_support::lock::{FolderLock, LOCK_FILE, Obstacle};
use evenboard_support::refresh::{latest, refresh};
use evenboard_support::toml_file::TomlFile;

use super::metrics::Metrics;
use super::tensorboard::EventFile;
use crate::config::{INPUTS_FOLDER, Inputs};
use crate::{Budget, Config, TrainError};

/// The name of a run's config.
pub const CONFIG_FILE: &str = "config.toml";
/// The name of a finished run's bot.
pub const FINAL_BOT_FILE: &str = "final.bot";
/// What a module saved at the end of its run.
const FINAL_STATE_FILE: &str = "final.state";
const MAX_STATE_BYTES: u64 = 32 << 30;
const METRICS_FILE: &str = "metrics.jsonl";
const MAX_METRICS_BYTES: u64 = 16 << 20;
const EARLIER_FINAL_PREFIX: &str = "final-";
const CHECKPOINT_PREFIX: &str = "checkpoint-";
const CHECKPOINT_SUFFIX: &str = ".safetensors";

/// Whether a folder is a run's. A project with a `config.toml` of its own is not, even if that began as a run's.
pub(crate) fn holds_run(folder: &Path) -> Result<bool, TrainError> {
    let config = folder.join(CONFIG_FILE);
    let is_of_run = |name: &String| {
        [METRICS_FILE, FINAL_BOT_FILE, LOCK_FILE].contains(&name.as_str())
            || name.starts_with(CHECKPOINT_PREFIX)
    };
    if !config.is_file() || !names_in(folder).iter().any(is_of_run) {
        return Ok(false);
    }
    Config::is_generated(&TomlFile::read(&config)?)
}

/// The bots that a run finished with before it was extended, each with its games.
pub(crate) fn earlier_final_bots(folder: &Path) -> Vec<(u64, PathBuf)> {
    numbered_players(folder, EARLIER_FINAL_PREFIX)
}

pub(super) struct Folder {
    pub path: PathBuf,
    /// The config that the folder held when it was opened.
    pub stored: Option<Config>,
    lock: FolderLock,
    events: Option<EventFile>,
}

impl Folder {
    /// Takes the folder for this run. Unless it is to be resumed, it must be new or empty.
    pub fn open(path: &Path, config: &Config, resume: bool) -> Result<Self, TrainError> {
        let refuse = |reason: &str| TrainError::Folder { path: path.to_owned(), reason: reason.to_owned() };
        let no_run = || refuse("is not empty and holds no run; name another folder");
        if path.join(CONFIG_FILE).exists() && !holds_run(path)? {
            return Err(no_run());
        }
        let lock = FolderLock::claim(path, CONFIG_FILE).map_err(|obstacle| match obstacle {
            Obstacle::IsFile => refuse("is a file; name a folder"),
            Obstacle::OtherFiles => no_run(),
            Obstacle::InUse => refuse("is in use by another run"),
            Obstacle::Unwritable(error) => error.into(),
        })?;
        if !resume && path.join(CONFIG_FILE).exists() {
            return Err(refuse("already holds a run; resume it, or name another folder"));
        }
        let stored = stored_config(&path.join(CONFIG_FILE), config)?;
        let folder = Self { path: path.to_owned(), stored, lock, events: None };
        for draft in names_in(path).iter().filter(|name| name.starts_with(DRAFT_PREFIX)) {
            folder.remove(&path.join(draft))?;
        }
        Ok(folder)
    }

    pub fn check_in_place(&self) -> Result<(), TrainError> {
        Ok(self.lock.check_in_place()?)
    }

    pub fn stored_budget(&self) -> Option<Budget> {
        self.stored.as_ref().map(Config::budget)
    }

    pub fn final_bot(&self) -> Option<AgentFile> {
        AgentFile::load(&self.path).ok()
    }

    /// The latest bot that the run has kept, which says what it learned by.
    pub fn latest_bot(&self) -> Option<AgentFile> {
        self.final_bot().or_else(|| AgentFile::load(snapshots_in(&self.path).pop()?.1).ok())
    }

    pub fn write_final_bot(&self, bot: &AgentFile) -> Result<(), TrainError> {
        self.check_in_place()?;
        Ok(bot.save_as(&self.path.join(FINAL_BOT_FILE), Precision::Full)?)
    }

    pub fn final_state(&self) -> Result<Vec<u8>, TrainError> {
        read_bytes(&self.path.join(FINAL_STATE_FILE), MAX_STATE_BYTES).map_err(|error| TrainError::Folder {
            path: self.path.clone(),
            reason: format!(
                "cannot give the module its weights, since {FINAL_STATE_FILE} cannot be read: {error}"
            ),
        })
    }

    pub fn write_final_state(&self, state: &[u8]) -> Result<(), TrainError> {
        self.check_in_place()?;
        Ok(write_atomically(&self.path.join(FINAL_STATE_FILE), state)?)
    }

    /// Copies the final bot, if there is one, to a name that the end of an extension does not replace.
    pub fn keep_final_bot(&self) -> Result<(), TrainError> {
        let Some(bot) = self.final_bot() else { return Ok(()) };
        let games = bot.training()["games"].as_u64().unwrap_or_default();
        let file = self.path.join(format!("{EARLIER_FINAL_PREFIX}{games:010}.{}", bot.extension()));
        if !file.exists() {
            bot.save_as(&file, Precision::Full)?;
        }
        Ok(())
    }

    pub fn write_snapshot(&self, games: u64, bot: &AgentFile) -> Result<(), TrainError> {
        self.check_in_place()?;
        Ok(bot.save_as(&snapshot_file(&self.path, games), Precision::Half)?)
    }

    /// Writes the config, and copies of the bots that it names.
    pub fn write_config(&self, config: &Config, inputs: &Inputs) -> Result<(), TrainError> {
        let file = self.path.join(CONFIG_FILE);
        let write = || write_atomically(&file, config.to_toml().as_bytes());
        // The config marks a new folder as a run's, so it comes first. An older one may name the originals, so it stays
        // until they are copied.
        if self.stored.is_none() {
            write()?;
        }
        inputs.copy_to(&self.path)?;
        // A file with the same values may have the user's comments.
        if !TomlFile::read(&file).is_ok_and(|file| file.table == config.to_table()) {
            write()?;
        }
        Ok(())
    }

    pub fn drop_inputs(&self) -> Result<(), TrainError> {
        let inputs = self.path.join(INPUTS_FOLDER);
        if inputs.exists() {
            fs::remove_dir_all(&inputs).map_err(write_error(&inputs))?;
        }
        Ok(())
    }

    /// Oldest first.
    pub fn checkpoints(&self) -> Vec<PathBuf> {
        let mut names = names_in(&self.path);
        names.retain(|name| name.starts_with(CHECKPOINT_PREFIX) && name.ends_with(CHECKPOINT_SUFFIX));
        names.sort();
        names.into_iter().map(|name| self.path.join(name)).collect()
    }

    /// The games of the latest checkpoint, going by its name.
    pub fn checkpointed_games(&self) -> Option<u64> {
        self.checkpoints().pop()?.file_stem()?.to_str()?.strip_prefix(CHECKPOINT_PREFIX)?.parse().ok()
    }

    /// Writes a checkpoint, and only then removes all but the last `keep`.
    pub fn write_checkpoint(&self, games: u64, bytes: &[u8], keep: usize) -> Result<(), TrainError> {
        self.check_in_place()?;
        write_atomically(
            &self.path.join(format!("{CHECKPOINT_PREFIX}{games:010}{CHECKPOINT_SUFFIX}")),
            bytes,
        )?;
        self.prune_checkpoints(keep)
    }

    pub fn prune_checkpoints(&self, keep: usize) -> Result<(), TrainError> {
        self.checkpoints().iter().rev().skip(keep).try_for_each(|old| self.remove(old))
    }

    /// Removes what a killed run kept after the checkpoint that it goes on from.
    pub fn drop_snapshots_after(&self, games: u64) -> Result<(), TrainError> {
        snapshots_in(&self.path)
            .iter()
            .filter(|(at, _)| *at > games)
            .try_for_each(|(_, file)| self.remove(file))
    }

    /// Renames a damaged checkpoint, so that it neither counts as one nor is lost.
    pub fn set_aside(&self, checkpoint: &Path) -> Result<(), TrainError> {
        Ok(fs::rename(checkpoint, checkpoint.with_extension("damaged")).map_err(write_error(checkpoint))?)
    }

    /// The lines of `metrics.jsonl`, as far as they can be read.
    pub fn read_metrics(&self) -> Vec<Metrics> {
        let text = read_text(&latest(&self.path.join(METRICS_FILE)), MAX_METRICS_BYTES).unwrap_or_default();
        text.lines().map_while(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Brings `metrics.jsonl` and the event file up to date. The first call drops what a killed run wrote after
    /// its last checkpoint, or has TensorBoard drop it.
    pub fn write_metrics(&mut self, metrics: &[Metrics]) -> Result<(), TrainError> {
        self.check_in_place()?;
        let lines: String =
            metrics.iter().map(|line| serde_json::to_string(line).expect("plain data") + "\n").collect();
        // If even the stand-in is in use, the next call writes these lines too.
        if let Err(error) = refresh(&self.path.join(METRICS_FILE), lines.as_bytes())
            && !is_in_use(&error.source)
        {
            return Err(error.into());
        }
        let events = match &mut self.events {
            Some(events) => events,
            unopened => unopened.insert(EventFile::create(&self.path, metrics)?),
        };
        Ok(events.update(metrics)?)
    }

    /// A file that another program has open stays, until the next call for it.
    fn remove(&self, path: &Path) -> Result<(), TrainError> {
        match fs::remove_file(path) {
            Err(error) if !is_in_use(&error) => Err(write_error(path)(error).into()),
            _ => Ok(()),
        }
    }
}

/// The config in `path`, if there is one. A resumed run may change its budget and how it is saved and watched, but not
/// what it learns.
fn stored_config(path: &Path, config: &Config) -> Result<Option<Config>, TrainError> {
    if !path.exists() {
        return Ok(None);
    }
    let refuse = |reason| TrainError::Folder { path: path.to_owned(), reason };
    let file = TomlFile::read(path)?;
    let spec = config.variant().spec();
    let variant = Variant::from_file(&file, &[spec]).map_err(|_| {
        let why = if spec.rules_text().is_some() { "; an edited rules file is another game" } else { "" };
        refuse(format!("the run is not one of {}{why}", config.variant()))
    })?;
    let stored = Config::stored(&file, &variant)?;
    config.check_can_resume(&Inputs::read(&stored).naming_copies(&stored)).map_err(refuse)?;
    Ok(Some(stored))
}
