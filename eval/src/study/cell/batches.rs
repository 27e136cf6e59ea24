//! A level's round robin, which a plan divides into batches of games for other machines.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use evenboard_agent::plumbing::AgentFile;
use evenboard_env::Game;
use evenboard_support::files::{FileError, read_bytes, write_atomically};
use serde::{Deserialize, Serialize};

use super::context::Cell;
use super::meeting::{Meeting, batch_file, player_file};
use super::round_robin::{Fixture, Fixtures, RoundRobin, Team, pairings};
use super::runs::TrainedRuns;
use crate::EvalError;
use crate::play::arena::PlayedGame;
use crate::study::CellSpec;

const MAX_BATCH_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Batch {
    games: Vec<(Fixture, PlayedGame)>,
    seconds: f64,
}

fn read_batch(path: &Path) -> Result<Batch, FileError> {
    let read = || Ok::<_, io::Error>(serde_json::from_slice(&read_bytes(path, MAX_BATCH_BYTES)?)?);
    read().map_err(|error| FileError {
        path: path.to_owned(),
        line: None,
        reason: format!("cannot be read; delete it and plan again: {error}"),
    })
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
            Meeting::forget_in(self.folder)?;
            meeting.note_in(self.folder)?;
            return Err(EvalError::NeedsUnits);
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
        let is_asked = |meeting: &Meeting| meeting.digest() == digest && number < meeting.batches();
        let Some(meeting) = Meeting::in_folder(self.folder).filter(is_asked) else {
            return Err(EvalError::Setting(format!(
                "{} lacks the bots of this batch; begin with a copy of its folder in the study",
                self.folder.display()
            )));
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
