//! A study's work in units for other machines: one for each bot, and one for each cell's games.
//!
//! A bot's unit has a folder of its own beside its cell's, so that no two machines write to one folder.

use std::path::Path;

use evenboard_support::files::{names_in, write_error};
use serde::Serialize;

use super::cell::runs::{self, bot_file, missing_bots, stage_folder};
use super::cell::{SPEC_FILE, work_in};
use super::design::cell_spec::run_name;
use super::{CellSpec, Unit, store};
use crate::EvalError;

/// An item of `study --plan --json`.
#[derive(Clone, Debug, Serialize)]
pub struct PlannedUnit {
    /// The name of its folder within the study's.
    pub name: String,
    /// All that `study-cell` needs beside that folder.
    pub spec: CellSpec,
}

/// The units of an unfinished cell that can be computed now. The folder of a bot's unit gets the bot that it goes on
/// from, which for a cell that fine-tunes is in `base`.
pub(super) fn units_of(spec: &CellSpec, study: &Path, base: &Path) -> Result<Vec<PlannedUnit>, EvalError> {
    let name = spec.name_in(study);
    let cell = study.join(&name);
    // Whether a variant of a proven base needs bots is not known until the solver has tried it.
    let first = if spec.proof_suffices { 0 } else { spec.method.seeds };
    let (last_stage, count) = runs::wanted_in(&cell).unwrap_or((0, 0));
    let mut stages = (0..=last_stage).map(|stage| {
        (stage, missing_bots(&stage_folder(&cell, stage), if stage == 0 { count.max(first) } else { count }))
    });
    let Some((stage, missing)) = stages.find(|(_, missing)| !missing.is_empty()) else {
        let unit = Some(Unit::Games { bots: (last_stage + 1) * count.max(first) });
        return Ok(vec![PlannedUnit { name, spec: CellSpec { unit, ..spec.clone() } }]);
    };
    let parents = stage.checked_sub(1).map(|earlier| stage_folder(&cell, earlier));
    let parents = parents.or(spec.tuning.map(|_| base.to_owned()));
    let planned = |number: usize| {
        let further = if stage > 0 { format!("-stronger-{stage}") } else { String::new() };
        let name = format!("{name}+{}{further}", run_name(number));
        let spec = CellSpec { unit: Some(Unit::Bot { stage, number }), ..spec.clone() };
        if let Some(parents) = &parents {
            let _lock = spec.claim(&study.join(&name))?;
            runs::copy_parents(parents, &stage_folder(&study.join(&name), stage), &[number])?;
        }
        Ok(PlannedUnit { name, spec })
    };
    missing.into_iter().map(planned).collect()
}

/// Moves each bot that a unit has finished into its cell, and removes the folders of the units that are done.
pub(super) fn gather(study: &Path) -> Result<(), EvalError> {
    for folder in names_in(study).into_iter().filter(|name| name.contains('+')).map(|name| study.join(name)) {
        let Ok(spec) = store::read::<CellSpec>(&folder.join(SPEC_FILE)) else { continue };
        let Some(Unit::Bot { stage, number }) = spec.unit else { continue };
        let spec = CellSpec { unit: None, ..spec };
        let cell = spec.folder_in(study);
        if work_in(&cell)?.is_some_and(|work| !spec.has_bots_of(&work)) {
            continue;
        }
        let [from, to] = [&folder, &cell].map(|folder| stage_folder(folder, stage));
        let is_missing = |runs: &Path| missing_bots(runs, number + 1).contains(&number);
        if is_missing(&to) {
            if is_missing(&from) {
                continue;
            }
            let _lock = spec.claim(&cell)?;
            if to.join(run_name(number)).exists() {
                runs::discard_run(&to, number)?;
            }
            std::fs::create_dir_all(&to).map_err(write_error(&to))?;
            std::fs::rename(from.join(run_name(number)), to.join(run_name(number)))
                .map_err(write_error(&bot_file(&to, number)))?;
        }
        std::fs::remove_dir_all(&folder).map_err(write_error(&folder))?;
    }
    Ok(())
}
