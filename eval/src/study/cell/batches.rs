//! A level's round robin, which a plan divides into batches of games for other machines.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use evenboard_agent::plumbing::AgentFile;
use evenboard_env::Game;
use evenboard_support::files::{FileError, read_bytes, write_atomically};
use serde::{Deserialize, Serialize};

use super::context::Cell;
use super::narrowing::Level;
use super::round_robin::{Fixture, Fixtures, RoundRobin, Team, pairings};
use super::runs::{TrainedRuns, late_files, stage_folder};
use super::wanted::Wanted;
use crate::play::arena::PlayedGame;
use crate::play::refutations::Refutations;
use crate::stats::{Look, RoundRobinSize};
use crate::study::{CellSpec, Method, store};
use crate::{EvalError, VERSION};

pub(super) const FOLDER: &str = "batches";
/// A smaller batch would not be worth the copy of the bots that it needs.
const LEAST_GAMES: u64 = 400;
const MOST_BATCHES: u64 = 32;
const MAX_BATCH_BYTES: u64 = 1 << 30;

/// All that the games of one look at a level depend on, beside the cell's variant and seed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Meeting {
    version: String,
    method: Method,
    level: String,
    look: usize,
    stage: usize,
    sims: u32,
    size: RoundRobinSize,
    /// For each run, those of its snapshots that play.
    hashes: Vec<Vec<String>>,
    refutations: Refutations,
}

#[derive(Serialize, Deserialize)]
struct Batch {
    games: Vec<(Fixture, PlayedGame)>,
    seconds: f64,
}

/// Where a batch's games are, in the folder of its unit or of its cell.
pub(crate) fn batch_file(folder: &Path, meeting: u32, number: u64) -> PathBuf {
    folder.join(FOLDER).join(format!("{meeting:08x}-{}.json", number + 1))
}

fn player_file(unit: &Path, run: usize, snapshot: usize) -> PathBuf {
    unit.join(format!("player-{}-{}.bot", run + 1, snapshot + 1))
}

fn read_batch(path: &Path) -> Result<Batch, FileError> {
    let read = || Ok::<_, io::Error>(serde_json::from_slice(&read_bytes(path, MAX_BATCH_BYTES)?)?);
    read().map_err(|error| FileError {
        path: path.to_owned(),
        line: None,
        reason: format!("cannot be read; delete it and plan again: {error}"),
    })
}

impl Meeting {
    pub(super) fn new(method: &Method, level: Level, look: Look, runs: &TrainedRuns) -> Self {
        let hashes = |run: &Vec<AgentFile>| run.iter().map(|bot| bot.hash().to_owned()).collect();
        Self {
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

    fn batches(&self) -> u64 {
        (self.size.games() / LEAST_GAMES).clamp(1, MOST_BATCHES)
    }

    fn games_of(&self, batch: u64) -> Range<u64> {
        let first = |batch| self.size.games() * batch / self.batches();
        first(batch)..first(batch + 1)
    }

    /// The numbers of the batches that the cell lacks.
    pub fn missing_batches(&self, cell: &Path) -> Vec<u64> {
        let digest = self.digest();
        (0..self.batches()).filter(|&number| !batch_file(cell, digest, number).exists()).collect()
    }

    /// The stage and the number of the runs that meet.
    pub fn runs(&self) -> (usize, usize) {
        (self.stage, self.size.bots)
    }

    /// Gives the folder of a batch's unit all that it needs.
    pub fn equip(&self, unit: &Path, cell: &Path) -> Result<(), EvalError> {
        let runs = late_files(&stage_folder(cell, self.stage), self.size.bots, self.method.snapshots);
        for (run, files) in runs.iter().enumerate() {
            for (snapshot, file) in files.iter().enumerate() {
                store::copy(file, &player_file(unit, run, snapshot))?;
            }
        }
        Wanted::Games(Box::new(self.clone())).write_in(unit)
    }
}

impl<G: Game> Cell<'_, G> {
    /// A unit of a plan leaves a large round robin to other units, and counts their games once they are there.
    pub(super) fn round_robin(&self, meeting: &Meeting, runs: &TrainedRuns) -> Result<RoundRobin, EvalError> {
        let team = self.team(&runs.late, meeting.sims)?;
        let is_played = meeting.missing_batches(self.folder).is_empty();
        if !is_played && (self.spec.unit.is_none() || meeting.batches() == 1) {
            return RoundRobin::of(self.game, &team, |count| self.meet(meeting, &team, None, count));
        }
        if !is_played {
            // Whatever batches are there have been counted, or are for other games.
            Wanted::forget_in(self.folder)?;
            return Err(self.stop_for(Wanted::Games(Box::new(meeting.clone()))));
        }
        let digest = meeting.digest();
        RoundRobin::of(self.game, &team, |count| {
            for number in 0..meeting.batches() {
                let batch = read_batch(&batch_file(self.folder, digest, number))?;
                self.steps.spend(batch.seconds);
                batch.games.iter().for_each(|(fixture, played)| count(*fixture, played));
            }
            Ok(())
        })
    }

    /// The work of a unit that is one batch.
    pub(super) fn play_batch(&self, digest: u32, number: u64) -> Result<(), EvalError> {
        let meeting = match Wanted::in_folder(self.folder) {
            Some(Wanted::Games(meeting)) if meeting.digest() == digest && number < meeting.batches() => {
                meeting
            }
            _ => {
                return Err(EvalError::Setting(format!(
                    "{} lacks the bots of this batch; begin with a copy of its folder in the study",
                    self.folder.display()
                )));
            }
        };
        let load = |(run, hashes): (usize, &Vec<String>)| {
            (0..hashes.len())
                .map(|snapshot| AgentFile::load(player_file(self.folder, run, snapshot)))
                .collect()
        };
        let bots = meeting.hashes.iter().enumerate().map(load).collect::<Result<Vec<_>, _>>()?;
        let spec = &CellSpec { method: meeting.method.clone(), ..self.spec.clone() };
        let cell = Cell { spec, host: self.host.clone(), ..*self };
        let team = cell.team(&bots, meeting.sims)?;
        let began = Instant::now();
        let mut games = Vec::new();
        let keep = &mut |fixture, played: &PlayedGame| games.push((fixture, played.clone()));
        cell.meet(&meeting, &team, Some(meeting.games_of(number)), keep)?;
        let batch = Batch { games, seconds: began.elapsed().as_secs_f64() };
        let bytes = serde_json::to_vec(&batch).expect("games are plain data");
        Ok(write_atomically(&batch_file(self.folder, digest, number), &bytes)?)
    }

    fn meet(
        &self,
        meeting: &Meeting,
        team: &Team<G>,
        only: Option<Range<u64>>,
        consume: &mut dyn FnMut(Fixture, &PlayedGame),
    ) -> Result<(), EvalError> {
        let schedule = self.schedule(&meeting.level, meeting.look, meeting.size.pairing_games);
        let pairings = pairings(team.len());
        Fixtures { refutations: Some(&meeting.refutations), only, ..Fixtures::new([team, team], &pairings) }
            .play(self.game, schedule, consume)
    }
}
