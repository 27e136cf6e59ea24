//! Several runs of one config that differ only in their seeds, with one report.

use std::path::Path;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::report::{ComparedRun, write_runs_report};
use evenboard_support::files::names_in;
use serde::Serialize;

use super::training::{RunSummary, TrainRequest, run_training_with};
use super::{ConfigChanges, Frontend};
use crate::TrainError;
use crate::module::ModuleMaker;
use crate::run::CONFIG_FILE;

const PREFIX: &str = "seed-";

/// The keys of `train --seeds --json`.
#[derive(Clone, Debug, Serialize)]
pub struct SeedsSummary {
    pub folder: String,
    pub report: String,
    pub runs: Vec<RunSummary>,
}

impl SeedsSummary {
    pub const MAX_SEEDS: u32 = 100;
}

/// Trains them one after another in `seed-N` under the request's folder, from the config's seed on.
pub fn run_seeds<G: Game>(
    request: &TrainRequest,
    count: u32,
    module: Option<ModuleMaker<'_, G>>,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<SeedsSummary, TrainError> {
    let no_folder = || TrainError::refused("several seeds need a folder; name one with --out".to_owned());
    let folder = request.out.as_deref().ok_or_else(no_folder)?;
    check_folder(folder, request.resume)?;
    let run_folder = |seed: u64| folder.join(format!("{PREFIX}{seed}"));
    let begun = names_in(folder).iter().filter_map(|name| name.strip_prefix(PREFIX)?.parse().ok()).min();
    let begun = begun.filter(|&seed| run_folder(seed).join(CONFIG_FILE).exists());
    let first = request.changes.seed.or(begun).map_or_else(|| request.first_seed(catalogue), Ok)?;
    let mut runs = Vec::new();
    for seed in (0..count.into()).map(|number| first.saturating_add(number)) {
        // What a resumed request does not say again comes from the first run, so that all have one config.
        let model = begun.filter(|_| !run_folder(seed).join(CONFIG_FILE).exists());
        let own = TrainRequest {
            source: model.map_or(request.source.clone(), |seed| run_folder(seed).display().to_string()),
            out: Some(run_folder(seed)),
            changes: ConfigChanges { seed: Some(seed), ..request.changes.clone() },
            ..request.clone()
        };
        runs.push(run_training_with(&own, module, catalogue, frontend)?);
    }
    let compared: Vec<_> = runs.iter().map(compared).collect();
    let report = write_runs_report(folder, &compared)?;
    Ok(SeedsSummary { folder: folder.display().to_string(), report: report.display().to_string(), runs })
}

fn compared(run: &RunSummary) -> ComparedRun<'_> {
    ComparedRun {
        name: format!("seed {}", run.seed),
        folder: Path::new(&run.run),
        hash: &run.hash,
        games: run.games,
        balance: &run.balance,
        curve: &run.elo_curve,
    }
}

fn check_folder(folder: &Path, resume: bool) -> Result<(), TrainError> {
    let names = names_in(folder);
    let reason = match names.iter().any(|name| name.starts_with(PREFIX)) {
        true if !resume => "already holds runs; resume them, or name another folder",
        false if !names.is_empty() => "is not empty and holds no runs of several seeds; name another folder",
        _ => return Ok(()),
    };
    Err(TrainError::Folder { path: folder.to_owned(), reason: reason.to_owned() })
}
