//! `dataset.json`, which says what a data set is of, and which of its shards are whole.

use std::fs;
use std::path::{Path, PathBuf};

use evenboard_env::plumbing::remember;
use evenboard_support::files::{read_text, write_atomically, write_error};
use evenboard_support::format::check_version;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::TrainError;

pub(crate) const MANIFEST_FILE: &str = "dataset.json";
const FORMAT: &str = "evenboard-dataset";
const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;
/// The arrays of a shard.
pub(super) const PARTS: [&str; 4] = ["games", "rows", "moves", "observations"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: String,
    format_version: u32,
    #[serde(flatten)]
    pub origin: Origin,
    pub shards: Vec<ShardEntry>,
}

/// All that decides the content of the games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub variant: String,
    /// The text of the game's rules file, if it has one.
    pub rules: Option<String>,
    pub encoding_version: u32,
    pub observation_shape: [usize; 3],
    pub num_scalars: usize,
    pub num_actions: usize,
    pub agent: String,
    pub hash: Option<String>,
    pub seed: u64,
    /// The keys under `selfplay` and `targets`.
    pub config: Value,
    /// A shard ends with the game that brings it to this many rows.
    pub shard_rows: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardEntry {
    pub games: usize,
    pub rows: usize,
    pub moves: usize,
    /// The bytes of a position's text, and of a move's.
    pub text_widths: [usize; 2],
    /// Whether its counts of visits need 32 bits, and not 16.
    pub wide_visits: bool,
    /// Of each of its files.
    pub crc32c: [u32; 4],
}

impl Manifest {
    pub fn new(origin: Origin) -> Self {
        Self { format: FORMAT.to_owned(), format_version: FORMAT_VERSION, origin, shards: Vec::new() }
    }

    /// Also makes the game of its rules file known.
    pub fn read(folder: &Path) -> Result<Self, TrainError> {
        let path = folder.join(MANIFEST_FILE);
        if !path.is_file() {
            let reason =
                format!("is not a data set: it has no {MANIFEST_FILE}; `evenboard selfplay` writes one");
            return Err(TrainError::Folder { path: folder.to_owned(), reason });
        }
        let refuse = |reason: String| TrainError::Folder { path: path.clone(), reason };
        let damaged = |error| refuse(format!("is damaged ({error})"));
        let content: Value = serde_json::from_str(&read_text(&path, MAX_BYTES)?).map_err(damaged)?;
        let version = content["format_version"].as_u64().filter(|_| content["format"] == FORMAT);
        let version = version.ok_or_else(|| refuse("is not of a data set of Evenboard's".to_owned()))?;
        check_version(version, FORMAT_VERSION).map_err(refuse)?;
        let manifest: Self = serde_json::from_value(content).map_err(damaged)?;
        manifest.origin.rules.as_deref().map(remember).transpose()?;
        Ok(manifest)
    }

    pub fn write(&self, folder: &Path) -> Result<(), TrainError> {
        Ok(write_atomically(&folder.join(MANIFEST_FILE), self.text().as_bytes())?)
    }

    fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data") + "\n"
    }

    pub fn games(&self) -> u64 {
        self.shards.iter().fold(0, |sum, shard| sum.saturating_add(shard.games as u64))
    }

    pub fn rows(&self) -> u64 {
        self.shards.iter().fold(0, |sum, shard| sum.saturating_add(shard.rows as u64))
    }

    /// Eight hexadecimal digits that stand for all its content.
    pub fn hash(&self) -> String {
        format!("{:08x}", crc32c::crc32c(self.text().as_bytes()))
    }

    /// The arrays of all its shards.
    pub fn files(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        (0..self.shards.len()).flat_map(move |shard| PARTS.map(|part| shard_file(folder, part, shard)))
    }

    /// Gives the data set a second folder. No file of one is ever changed in place, so the two can share their disk space.
    pub fn copy(&self, from: &Path, to: &Path) -> Result<(), TrainError> {
        if to.join(MANIFEST_FILE).exists() {
            return Ok(());
        }
        if to.exists() {
            fs::remove_dir_all(to).map_err(write_error(to))?;
        }
        fs::create_dir_all(to).map_err(write_error(to))?;
        for (original, copy) in self.files(from).zip(self.files(to)) {
            // A link cannot cross file systems.
            let made = fs::hard_link(&original, &copy).or_else(|_| fs::copy(&original, &copy).map(drop));
            made.map_err(write_error(&copy))?;
        }
        self.write(to)
    }
}

pub(super) fn shard_file(folder: &Path, part: &str, shard: usize) -> PathBuf {
    folder.join(format!("{part}-{shard:05}.npy"))
}
