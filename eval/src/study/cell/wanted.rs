//! What a cell's unit in a plan has stopped for. The next plan lists the units that supply it.

use std::path::Path;

use evenboard_support::files::write_error;
use serde::{Deserialize, Serialize};

use super::batches::{self, Meeting};
use super::context::Cell;
use crate::EvalError;
use crate::study::store::{self, FORMAT_VERSION};

const FILE: &str = "wanted.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Wanted {
    /// The first `count` runs of a stage.
    Bots {
        stage: usize,
        count: usize,
    },
    Games(Box<Meeting>),
}

#[derive(Serialize, Deserialize)]
struct Stored<W> {
    format_version: u32,
    wanted: W,
}

impl Wanted {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        store::read(&folder.join(FILE)).ok().map(|Stored { wanted, .. }| wanted)
    }

    pub fn write_in(&self, folder: &Path) -> Result<(), EvalError> {
        store::write(&folder.join(FILE), &Stored { format_version: FORMAT_VERSION, wanted: self })
    }

    /// The stage and the number of the runs that it needs.
    pub fn runs(&self) -> (usize, usize) {
        match self {
            Self::Bots { stage, count } => (*stage, *count),
            Self::Games(meeting) => meeting.runs(),
        }
    }

    /// Removes the wish, and the batches that were played for it.
    pub fn forget_in(cell: &Path) -> Result<(), EvalError> {
        let [file, batches] = [FILE, batches::FOLDER].map(|name| cell.join(name));
        if file.exists() {
            std::fs::remove_file(&file).map_err(write_error(&file))?;
        }
        if batches.exists() {
            std::fs::remove_dir_all(&batches).map_err(write_error(&batches))?;
        }
        Ok(())
    }
}

impl<G> Cell<'_, G> {
    /// Notes the wish, and gives the error that ends the unit.
    pub(super) fn stop_for(&self, wanted: Wanted) -> EvalError {
        wanted.write_in(self.folder).err().unwrap_or(EvalError::NeedsUnits)
    }
}
