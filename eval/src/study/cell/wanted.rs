//! The bots that a cell's unit in a plan has stopped for. The next plan lists the units that train them.

use std::path::Path;

use evenboard_support::files::write_error;
use serde::{Deserialize, Serialize};

use crate::EvalError;
use crate::study::store::{self, FORMAT_VERSION};

const FILE: &str = "wanted.json";

/// The first `count` runs of a stage.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct WantedBots {
    format_version: u32,
    pub stage: usize,
    pub count: usize,
}

impl WantedBots {
    /// None are wanted in a cell that has not stopped for any.
    pub fn in_folder(cell: &Path) -> Self {
        store::read(&cell.join(FILE)).unwrap_or_default()
    }

    pub fn note_in(cell: &Path, stage: usize, count: usize) -> Result<(), EvalError> {
        store::write(&cell.join(FILE), &Self { format_version: FORMAT_VERSION, stage, count })
    }

    pub fn forget_in(cell: &Path) -> Result<(), EvalError> {
        let file = cell.join(FILE);
        if file.exists() {
            std::fs::remove_file(&file).map_err(write_error(&file))?;
        }
        Ok(())
    }
}
