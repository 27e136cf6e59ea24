//! One round robin of a cell, described so that another machine can play a batch of its games.

use std::ops::Range;
use std::path::{Path, PathBuf};

use evenboard_agent::plumbing::AgentFile;
use evenboard_support::files::write_error;
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::runs::{TrainedRuns, late_files, stage_folder};
use crate::play::refutations::Refutations;
use crate::stats::{Look, RoundRobinSize};
use crate::study::Method;
use crate::study::store::{self, FORMAT_VERSION};
use crate::{EvalError, VERSION};

/// It holds the order that a plan has asked for, and those of its batches that are played.
const BATCHES_FOLDER: &str = "batches";
const FILE: &str = "order.json";
/// A smaller batch would not be worth the copy of the bots that it needs.
const LEAST_GAMES: u64 = 400;
const MOST_BATCHES: u64 = 32;

/// All that the games of one look at a level depend on, beside the cell's variant and seed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RoundRobinOrder {
    format_version: u32,
    version: String,
    pub(super) method: Method,
    pub(super) level: String,
    pub(super) look: usize,
    stage: usize,
    pub(super) sims: u32,
    pub(super) size: RoundRobinSize,
    /// For each run, those of its snapshots that play.
    pub(super) hashes: Vec<Vec<String>>,
    pub(super) refutations: Refutations,
}

/// Where a batch's games are, in the folder of its unit or of its cell.
pub(crate) fn batch_file(folder: &Path, order: u32, number: u64) -> PathBuf {
    folder.join(BATCHES_FOLDER).join(format!("{order:08x}-{}.json", number + 1))
}

pub(super) fn player_file(unit: &Path, run: usize, snapshot: usize) -> PathBuf {
    unit.join(format!("player-{}-{}.bot", run + 1, snapshot + 1))
}

impl RoundRobinOrder {
    pub(super) fn new(method: &Method, level: Level, look: Look, runs: &TrainedRuns) -> Self {
        let hashes = |run: &Vec<AgentFile>| run.iter().map(|bot| bot.hash().to_owned()).collect();
        Self {
            format_version: FORMAT_VERSION,
            version: VERSION.to_owned(),
            method: method.without_goal(),
            level: level.name.to_owned(),
            look: look.number,
            stage: level.stage,
            sims: level.sims,
            size: look.size,
            hashes: runs.late.iter().map(hashes).collect(),
            refutations: level.refutations(),
        }
    }

    pub fn digest(&self) -> u32 {
        store::digest(self)
    }

    pub(super) fn batches(&self) -> u64 {
        (self.size.games() / LEAST_GAMES).clamp(1, MOST_BATCHES)
    }

    pub(super) fn games_of(&self, batch: u64) -> Range<u64> {
        let first = |batch| self.size.games() * batch / self.batches();
        first(batch)..first(batch + 1)
    }

    /// The numbers of the batches that the cell lacks.
    pub fn missing_batches(&self, cell: &Path) -> Vec<u64> {
        let digest = self.digest();
        (0..self.batches()).filter(|&number| !batch_file(cell, digest, number).exists()).collect()
    }

    /// The one that a cell, or a batch's unit, was last asked to play.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        store::read(&folder.join(BATCHES_FOLDER).join(FILE)).ok()
    }

    pub(super) fn note_in(&self, folder: &Path) -> Result<(), EvalError> {
        store::write(&folder.join(BATCHES_FOLDER).join(FILE), self)
    }

    /// Removes a cell's last order with its batches.
    pub(super) fn forget_in(cell: &Path) -> Result<(), EvalError> {
        let folder = cell.join(BATCHES_FOLDER);
        if folder.exists() {
            std::fs::remove_dir_all(&folder).map_err(write_error(&folder))?;
        }
        Ok(())
    }

    /// Gives the folder of a batch's unit all that it needs.
    pub fn equip(&self, unit: &Path, cell: &Path) -> Result<(), EvalError> {
        let runs = late_files(&stage_folder(cell, self.stage), self.size.bots, self.method.snapshots);
        for (run, files) in runs.iter().enumerate() {
            for (snapshot, file) in files.iter().enumerate() {
                store::copy(file, &player_file(unit, run, snapshot))?;
            }
        }
        self.note_in(unit)
    }
}
