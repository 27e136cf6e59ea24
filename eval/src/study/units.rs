//! Cells' work in units for other machines: one for each bot, one for each batch of games, and one for the rest.
//!
//! The unit of a bot or of a batch has a folder of its own beside its cell's, so that no two machines write to one folder.

use std::path::Path;

use evenboard_support::files::{names_in, write_error};
use serde::Serialize;

use super::cell::order::{RoundRobinOrder, batch_file};
use super::cell::runs::{self, bot_file, missing_bots, stage_folder};
use super::cell::wanted::WantedBots;
use super::cell::{SPEC_FILE, work_in};
use super::design::cell_spec::run_name;
use super::{CellSpec, INPUTS_FOLDER, Unit, store};
use crate::EvalError;

/// An item of `study --plan --json`.
#[derive(Clone, Debug, Serialize)]
pub struct PlannedUnit {
    /// The name of its folder within the study's.
    pub name: String,
    /// All that `study-cell` needs beside that folder.
    pub spec: CellSpec,
}

/// The units of these unfinished cells that can be computed now. Each unit's folder gets all that it needs. `base` is
/// the cell whose bots are fine-tuned.
pub(crate) fn plan(cells: &[CellSpec], study: &Path, base: &Path) -> Result<Vec<PlannedUnit>, EvalError> {
    let mut units = Vec::new();
    for spec in cells {
        units.extend(Planner { spec, study, name: spec.name_in(study) }.units(base)?);
    }
    let inputs = study.join(INPUTS_FOLDER);
    let may_train = |unit: &&PlannedUnit| !matches!(unit.spec.unit, Some(Unit::Batch { .. }));
    for PlannedUnit { name, spec } in units.iter().filter(|_| inputs.exists()).filter(may_train) {
        let _lock = spec.claim(&study.join(name))?;
        store::copy(&inputs, &study.join(name).join(INPUTS_FOLDER))?;
    }
    Ok(units)
}

struct Planner<'a> {
    spec: &'a CellSpec,
    study: &'a Path,
    /// Of the cell's folder.
    name: String,
}

impl Planner<'_> {
    fn units(&self, base: &Path) -> Result<Vec<PlannedUnit>, EvalError> {
        let cell = self.study.join(&self.name);
        let wanted = WantedBots::in_folder(&cell);
        // Whether a variant of a proven base needs bots is not known until the solver has tried it.
        let first = if self.spec.proof_suffices { 0 } else { self.spec.method.seeds };
        let WantedBots { stage: last_stage, count, .. } = wanted;
        for stage in 0..=last_stage {
            let missing =
                missing_bots(&stage_folder(&cell, stage), if stage == 0 { count.max(first) } else { count });
            if !missing.is_empty() {
                let parents = stage.checked_sub(1).map(|earlier| stage_folder(&cell, earlier));
                let parents = parents.or(self.spec.tuning.map(|_| base.to_owned()));
                return missing
                    .into_iter()
                    .map(|number| self.bot(stage, number, parents.as_deref()))
                    .collect();
            }
        }
        let order = RoundRobinOrder::in_folder(&cell);
        if let Some(order) = &order {
            let missing = order.missing_batches(&cell);
            if !missing.is_empty() {
                return missing.into_iter().map(|number| self.batch(order, number, &cell)).collect();
            }
        }
        Ok(vec![self.unit("", Unit::Games { after: store::digest(&(wanted, order)) })])
    }

    fn unit(&self, suffix: &str, unit: Unit) -> PlannedUnit {
        PlannedUnit {
            name: self.name.clone() + suffix,
            spec: CellSpec { unit: Some(unit), ..self.spec.clone() },
        }
    }

    fn bot(&self, stage: usize, number: usize, parents: Option<&Path>) -> Result<PlannedUnit, EvalError> {
        let further = if stage > 0 { format!("-stronger-{stage}") } else { String::new() };
        let unit = self.unit(&format!("+{}{further}", run_name(number)), Unit::Bot { stage, number });
        if let Some(parents) = parents {
            let folder = self.study.join(&unit.name);
            let _lock = unit.spec.claim(&folder)?;
            runs::copy_parents(parents, &stage_folder(&folder, stage), &[number])?;
        }
        Ok(unit)
    }

    fn batch(&self, order: &RoundRobinOrder, number: u64, cell: &Path) -> Result<PlannedUnit, EvalError> {
        let unit = self.unit(&format!("+batch-{}", number + 1), Unit::Batch { of: order.digest(), number });
        let folder = self.study.join(&unit.name);
        let _lock = unit.spec.claim(&folder)?;
        order.equip(&folder, cell)?;
        Ok(unit)
    }
}

/// Moves what each unit has finished into its cell, and removes the folders of the units that are done.
pub(crate) fn gather(study: &Path) -> Result<(), EvalError> {
    for folder in names_in(study).into_iter().filter(|name| name.contains('+')).map(|name| study.join(name)) {
        let Ok(mut spec) = store::read::<CellSpec>(&folder.join(SPEC_FILE)) else { continue };
        let unit = spec.unit.take();
        let cell = spec.folder_in(study);
        if work_in(&cell)?.is_some_and(|work| !spec.has_bots_of(&work)) {
            continue;
        }
        let is_done = match unit {
            Some(Unit::Bot { stage, number }) => gather_bot(&spec, &folder, &cell, stage, number)?,
            Some(Unit::Batch { of, number }) => gather_batch(&folder, &cell, of, number)?,
            Some(Unit::Games { .. }) | None => false,
        };
        if is_done {
            std::fs::remove_dir_all(&folder).map_err(write_error(&folder))?;
        }
    }
    Ok(())
}

/// Gives whether the cell now has the bot.
fn gather_bot(
    spec: &CellSpec,
    unit: &Path,
    cell: &Path,
    stage: usize,
    number: usize,
) -> Result<bool, EvalError> {
    let [from, to] = [unit, cell].map(|folder| stage_folder(folder, stage));
    let is_missing = |runs: &Path| missing_bots(runs, number + 1).contains(&number);
    if !is_missing(&to) {
        return Ok(true);
    }
    if is_missing(&from) {
        return Ok(false);
    }
    let _lock = spec.claim(cell)?;
    if to.join(run_name(number)).exists() {
        runs::discard_run(&to, number)?;
    }
    std::fs::create_dir_all(&to).map_err(write_error(&to))?;
    std::fs::rename(from.join(run_name(number)), to.join(run_name(number)))
        .map_err(write_error(&bot_file(&to, number)))?;
    Ok(true)
}

/// Gives whether the unit is of no more use: its batch is played, or the cell has gone on without it.
fn gather_batch(unit: &Path, cell: &Path, order: u32, number: u64) -> Result<bool, EvalError> {
    if RoundRobinOrder::in_folder(cell).is_none_or(|wanted| wanted.digest() != order) {
        return Ok(true);
    }
    let played = batch_file(unit, order, number);
    if played.exists() {
        store::copy(&played, &batch_file(cell, order, number))?;
    }
    Ok(played.exists())
}
