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
use super::order::{RoundRobinOrder, batch_file, player_file};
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
    pub(super) fn round_robin(
        &self,
        order: &RoundRobinOrder,
        runs: &TrainedRuns,
    ) -> Result<RoundRobin, EvalError> {
        let team = self.team(&runs.late, order.sims)?;
        if !order.missing_batches(self.folder).is_empty() {
            if self.spec.unit.is_none() || order.batches() == 1 {
                return RoundRobin::of(self.game, &team, |count| self.play_order(order, &team, None, count));
            }
            // Whatever batches are there have been counted, or are for other games.
            RoundRobinOrder::forget_in(self.folder)?;
            order.note_in(self.folder)?;
            return Err(EvalError::NeedsUnits);
        }
        let digest = order.digest();
        RoundRobin::of(self.game, &team, |count| {
            for number in 0..order.batches() {
                let batch = read_batch(&batch_file(self.folder, digest, number))?;
                self.steps.spend(batch.seconds);
                batch.games.iter().for_each(|(fixture, played)| count(*fixture, played));
            }
            Ok(())
        })
    }

    /// The work of a unit that is one batch.
    pub(super) fn play_batch(&self, digest: u32, number: u64) -> Result<(), EvalError> {
        let is_asked = |order: &RoundRobinOrder| order.digest() == digest && number < order.batches();
        let Some(order) = RoundRobinOrder::in_folder(self.folder).filter(is_asked) else {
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
        let bots = order.hashes.iter().enumerate().map(load).collect::<Result<Vec<_>, _>>()?;
        let spec = &CellSpec { method: order.method.clone(), ..self.spec.clone() };
        let cell = Cell { spec, host: self.host.clone(), ..*self };
        let team = cell.team(&bots, order.sims)?;
        let began = Instant::now();
        let mut games = Vec::new();
        let keep = &mut |fixture, played: &PlayedGame| games.push((fixture, played.clone()));
        cell.play_order(&order, &team, Some(order.games_of(number)), keep)?;
        let batch = Batch { games, seconds: began.elapsed().as_secs_f64() };
        let bytes = serde_json::to_vec(&batch).expect("games are plain data");
        Ok(write_atomically(&batch_file(self.folder, digest, number), &bytes)?)
    }

    fn play_order(
        &self,
        order: &RoundRobinOrder,
        team: &Team<G>,
        only: Option<Range<u64>>,
        consume: &mut dyn FnMut(Fixture, &PlayedGame),
    ) -> Result<(), EvalError> {
        let schedule = self.schedule(&order.level, order.look, order.size.pairing_games);
        let pairings = pairings(team.len());
        Fixtures { refutations: Some(&order.refutations), only, ..Fixtures::new([team, team], &pairings) }
            .play(self.game, schedule, consume)
    }
}
