//! `study` and `fix`.

use std::path::PathBuf;

use evenboard_train::plumbing::{ConfigChanges, FixJob, StudyJob, StudyRequest};
use pyo3::prelude::*;
use serde::Serialize;

use super::progress::StudyProgress;
use super::{JobArguments, out, source, with_way_on};
use crate::convert::{self, Object, json, maybe_number, maybe_whole, raise, raise_training};
use crate::host::Host;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct StudyArguments<'py> {
    agents: Vec<PathBuf>,
    agent_variants: Vec<String>,
    vary: Vec<String>,
    grid: bool,
    screen: bool,
    half_width: Object<'py>,
    max_minutes: Object<'py>,
    seeds: Object<'py>,
    margin: Object<'py>,
    opening: Object<'py>,
    no_solve: bool,
    exploit: bool,
}

#[derive(Serialize)]
struct InFolder<T> {
    folder: String,
    #[serde(flatten)]
    report: T,
}

fn request(
    job: &JobArguments<'_>,
    changes: ConfigChanges,
    design: StudyArguments<'_>,
) -> PyResult<StudyRequest> {
    Ok(StudyRequest {
        source: source(&job.source)?,
        out: out(&job.out)?,
        changes,
        half_width: maybe_number("half_width", &design.half_width)?,
        max_minutes: maybe_number("max_minutes", &design.max_minutes)?,
        seeds: maybe_whole("seeds", &design.seeds, 0..=u32::MAX)?,
        margin: maybe_number("margin", &design.margin)?,
        opening: maybe_whole("opening", &design.opening, 0..=u32::MAX)?,
        agents: design.agents,
        agent_variants: design.agent_variants,
        vary: design.vary,
        grid: design.grid,
        screen: design.screen,
        no_solve: design.no_solve,
        exploit: design.exploit,
        resume: job.resume,
        plan: false,
    })
}

/// Runs a job whose `work` names its folder once that is open, so that Ctrl-C can say where to go on.
fn run_in_folder<T: Serialize + Send>(
    py: Python<'_>,
    job: JobArguments<'_>,
    design: StudyArguments<'_>,
    work: impl FnOnce(&StudyRequest, &StudyProgress, &mut Option<PathBuf>) -> PyResult<InFolder<T>> + Send,
) -> PyResult<String> {
    let mut host = Host::new(Some(&job.watcher));
    let (changes, _loans) = job.changes(&mut host)?;
    let request = request(&job, changes, design)?;
    let progress = StudyProgress::new(host.herald.clone());
    let mut folder = None;
    let output = host.run(py, convert::threads(&job.threads)?, || work(&request, &progress, &mut folder));
    Ok(json(&output.map_err(|error| with_way_on(py, error, folder.as_ref()))?))
}

#[pyfunction]
pub fn study(py: Python<'_>, job: JobArguments<'_>, design: StudyArguments<'_>) -> PyResult<String> {
    let catalogue = evenboard::catalogue();
    run_in_folder(py, job, design, |request, progress, folder| {
        let opened = StudyJob::open(request, &catalogue, progress).map_err(raise_training)?;
        *folder = Some(opened.folder.clone());
        for skipped in opened.study.skipped() {
            progress.herald.note(&format!("skipped {}: {}", skipped.change, skipped.reason));
        }
        let cells = opened.study.cost().map_err(raise)?.cells;
        let report = opened.run(progress, |spec, measured| progress.on_cell(spec, measured.is_some(), cells));
        Ok(InFolder { folder: opened.folder.display().to_string(), report: report.map_err(raise_training)? })
    })
}

/// Opens a study and does no work. Gives its folder, its seed, its number of bots for each variant, and its variants.
#[pyfunction]
pub fn open_study(
    job: JobArguments<'_>,
    design: StudyArguments<'_>,
) -> PyResult<(PathBuf, u64, usize, Vec<String>)> {
    let mut host = Host::new(Some(&job.watcher));
    let (changes, _loans) = job.changes(&mut host)?;
    let catalogue = evenboard::catalogue();
    let progress = StudyProgress::new(host.herald.clone());
    let opened =
        StudyJob::open(&request(&job, changes, design)?, &catalogue, &progress).map_err(raise_training)?;
    let variants = opened.study.variants().into_iter().map(str::to_owned).collect();
    Ok((opened.folder.clone(), opened.design.seed, opened.design.settings.method.seeds, variants))
}

#[pyfunction]
pub fn fix(py: Python<'_>, job: JobArguments<'_>, design: StudyArguments<'_>) -> PyResult<String> {
    let catalogue = evenboard::catalogue();
    run_in_folder(py, job, design, |request, progress, folder| {
        let opened = FixJob::open(request, &catalogue).map_err(raise_training)?;
        *folder = Some(opened.folder.clone());
        let report = opened.run(progress).map_err(raise_training)?;
        Ok(InFolder { folder: opened.folder.display().to_string(), report })
    })
}
