//! `selfplay`, which gives the JSON that its command prints.

use std::path::PathBuf;

use evenboard_train::plumbing::{DataRequest, write_data};
use pyo3::prelude::*;

use super::progress::StageProgress;
use super::with_way_on;
use crate::convert::{self, Object, json, maybe_whole, raise_training, whole};
use crate::game::PyGame;
use crate::host::Host;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct DataArguments<'py> {
    agent: Object<'py>,
    games: Object<'py>,
    set: Vec<String>,
    seed: Object<'py>,
    shard_rows: Object<'py>,
    resume: bool,
    threads: Object<'py>,
    watcher: Object<'py>,
}

#[pyfunction]
pub fn write_dataset(py: Python<'_>, game: PyGame, out: PathBuf, job: DataArguments<'_>) -> PyResult<String> {
    let shard_rows = maybe_whole("shard_rows", &job.shard_rows, 1..=DataRequest::MAX_SHARD_ROWS)?;
    let request = DataRequest {
        out,
        games: whole("games", &job.games, 1..=DataRequest::MAX_GAMES)?,
        seed: convert::seed(&job.seed)?,
        set: job.set,
        shard_rows: shard_rows.unwrap_or(DataRequest::SHARD_ROWS),
        resume: job.resume,
    };
    let mut host = Host::new(Some(&job.watcher));
    let agent = host.seat(&job.agent, &game)?;
    let progress = StageProgress(host.herald.clone());
    let work =
        || write_data(&request, &*game.0, &agent, &evenboard::catalogue(), &progress).map_err(raise_training);
    let summary = host.run(py, convert::threads(&job.threads)?, work);
    Ok(json(&summary.map_err(|error| with_way_on(py, error, Some(&request.out)))?))
}
