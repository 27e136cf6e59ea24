//! The files of a study. Each appears whole or not at all, so a study may be killed at any moment.

mod migrations;

use std::path::Path;

use evenboard_env::GameRng;
use evenboard_support::files::{FileError, names_in, read_bytes, read_text, write_atomically, write_error};
use evenboard_support::lock::{FolderLock, Obstacle};
use rand::Rng;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::EvalError;
pub(crate) use migrations::FORMAT_VERSION;
use migrations::bring_up_to_date;

const MAX_BYTES: u64 = 16 << 20;

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, EvalError> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u64,
    }
    let fail = |reason: String| FileError { path: path.to_owned(), line: None, reason };
    let damaged = |error| fail(format!("is damaged, or is not this kind of file: {error}"));
    let text = read_text(path, MAX_BYTES)?;
    let Versioned { format_version } = serde_json::from_str(&text).map_err(damaged)?;
    let mut file = serde_json::from_str(&text).map_err(damaged)?;
    bring_up_to_date(&mut file, format_version).map_err(fail)?;
    Ok(serde_json::from_value(file).map_err(damaged)?)
}

pub(crate) fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, EvalError> {
    path.exists().then(|| read(path)).transpose()
}

/// For a file that can be made again: one that is cut short or corrupt counts as missing.
pub(crate) fn read_unless_corrupt<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, EvalError> {
    let is_corrupt = |bytes: Vec<u8>| serde_json::from_slice::<IgnoredAny>(&bytes).is_err();
    read_if_there(path).or_else(|error| {
        if read_bytes(path, MAX_BYTES).is_ok_and(is_corrupt) { Ok(None) } else { Err(error) }
    })
}

pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a study's files are plain data") + "\n"
}

/// A short number that tells this value from the few others that a cell meets.
pub(crate) fn digest(value: &impl Serialize) -> u32 {
    GameRng::stream(0, 0, &text(value)).next_u32()
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> Result<(), EvalError> {
    Ok(write_atomically(path, text(value).as_bytes())?)
}

/// Copies a file, or a folder with all that it holds.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<(), EvalError> {
    if from.is_dir() {
        return names_in(from).iter().try_for_each(|name| copy(&from.join(name), &to.join(name)));
    }
    let bytes = std::fs::read(from).map_err(write_error(to))?;
    Ok(write_atomically(to, &bytes)?)
}

/// Takes a folder that is empty, or that the file `marker` shows to be ours.
pub(crate) fn claim(folder: &Path, marker: &str) -> Result<FolderLock, EvalError> {
    FolderLock::claim(folder, marker).map_err(|obstacle| {
        let reason = match obstacle {
            Obstacle::IsFile => "is a file; name a folder".to_owned(),
            Obstacle::OtherFiles => format!("holds other files and no {marker}; name a new or empty folder"),
            Obstacle::InUse => "is in use by another process".to_owned(),
            Obstacle::Unwritable(error) => return error.into(),
        };
        EvalError::Setting(format!("{} {reason}", folder.display()))
    })
}

/// The result in `path` if it was made for this `subject`. Otherwise it is computed, and kept there.
pub(crate) fn cached<S, T>(
    path: &Path,
    subject: S,
    compute: impl FnOnce() -> Result<T, EvalError>,
) -> Result<T, EvalError>
where
    S: Serialize + DeserializeOwned + PartialEq,
    T: Serialize + DeserializeOwned,
{
    #[derive(Serialize, Deserialize)]
    struct Kept<S, T> {
        format_version: u32,
        subject: S,
        result: T,
    }
    if let Some(kept) = read::<Kept<S, T>>(path).ok().filter(|kept| kept.subject == subject) {
        return Ok(kept.result);
    }
    let kept = Kept { format_version: FORMAT_VERSION, subject, result: compute()? };
    write(path, &kept)?;
    Ok(kept.result)
}
