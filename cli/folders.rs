//! Where runs and studies go when no --out is given.

use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

const RUNS_FOLDER: &str = "checkpoints/runs";

/// The next folder whose name is `prefix` and a number, or, to resume, the latest that `is_wanted`.
pub fn numbered_folder(
    prefix: &str,
    resume: bool,
    wanted: &str,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<PathBuf> {
    let entries = std::fs::read_dir(RUNS_FOLDER).into_iter().flatten().flatten();
    let numbers =
        entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix(prefix)?.parse::<u32>().ok());
    let folder = |number: u64| Path::new(RUNS_FOLDER).join(format!("{prefix}{number}"));
    if !resume {
        return Ok(folder(numbers.max().map_or(0, u64::from) + 1));
    }
    let latest = numbers.map(u64::from).filter(|&number| is_wanted(&folder(number))).max().map(folder);
    latest.ok_or_else(|| {
        Failure::BadInput(format!("--resume: {RUNS_FOLDER} has no {wanted}; name one with --out"))
    })
}
