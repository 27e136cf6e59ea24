//! A data set's games in their order, again and again, with only the latest shards in memory.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use evenboard_agent::AgentError;
use evenboard_env::Game;

use super::manifest::Manifest;
use super::shard::Shard;
use crate::TrainError;
use crate::selfplay::PlayedGame;

/// Some threads may still be at one while others begin the next.
const SHARDS_KEPT: usize = 2;

pub(crate) struct DataReader<G> {
    folder: PathBuf,
    /// The run's own copy, once it has one.
    copy: OnceLock<PathBuf>,
    manifest: Manifest,
    /// In the data set's encoding.
    game: G,
    /// The games up to the end of each shard.
    ends: Vec<u64>,
    kept: Mutex<VecDeque<(usize, Arc<Shard>)>>,
}

impl<G: Game> DataReader<G> {
    pub fn open(folder: &Path, game: &G) -> Result<Self, TrainError> {
        let manifest = Manifest::read(folder)?;
        let refuse = |reason: String| TrainError::Folder { path: folder.to_owned(), reason };
        let origin = &manifest.origin;
        let variant = game.variant();
        if origin.variant != variant.to_string() {
            return Err(refuse(format!(
                "holds games of {}, and the run is one of {variant}",
                origin.variant
            )));
        }
        let version = origin.encoding_version;
        let game = (game.in_encoding(version))
            .ok_or_else(|| refuse(format!("is in encoding {version}, which {variant} does not have")))?;
        if manifest.rows() == 0 || manifest.games() == 0 {
            return Err(refuse("holds no position to learn from".to_owned()));
        }
        if let Some(file) = manifest.files(folder).find(|file| !file.is_file()) {
            return Err(refuse(format!("has lost {}", file.file_name().unwrap_or_default().display())));
        }
        let ends = manifest.shards.iter().scan(0u64, |sum, shard| {
            *sum = sum.saturating_add(shard.games as u64);
            Some(*sum)
        });
        let reader = Self {
            folder: folder.to_owned(),
            copy: OnceLock::new(),
            ends: ends.collect(),
            manifest,
            game,
            kept: Mutex::default(),
        };
        reader.game(0, true)?;
        Ok(reader)
    }

    /// From now on, the original may be moved or extended.
    pub fn go_on_with(&self, copy: PathBuf) {
        self.copy.get_or_init(|| copy);
    }

    /// Numbers beyond the last game begin again with the first.
    pub fn game(&self, number: u64, keeps_chance: bool) -> Result<PlayedGame<G::State>, AgentError> {
        let number = number % self.ends[self.ends.len() - 1];
        let shard = self.ends.partition_point(|&end| end <= number);
        let first = shard.checked_sub(1).map_or(0, |before| self.ends[before]);
        let played = self.shard(shard)?.played(&self.game, (number - first) as usize, keeps_chance);
        played.map_err(|reason| {
            AgentError::Mismatch(format!("game {number} of {}: {reason}", self.folder.display()))
        })
    }

    fn shard(&self, number: usize) -> Result<Arc<Shard>, AgentError> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, shard)) = kept.iter().find(|(own, _)| *own == number) {
            return Ok(Arc::clone(shard));
        }
        kept.truncate(SHARDS_KEPT - 1);
        let shard =
            Shard::read(self.copy.get().unwrap_or(&self.folder), number, &self.manifest.shards[number]);
        let shard = Arc::new(shard.map_err(AgentError::Mismatch)?);
        kept.push_front((number, Arc::clone(&shard)));
        Ok(shard)
    }
}
