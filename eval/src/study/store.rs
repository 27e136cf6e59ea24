//! The files of a study. Each appears whole or not at all, so a study may be killed at any moment.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use evenboard_agent::plumbing::{AtomicFile, write_atomically, write_error};
use evenboard_env::EnvError;
use evenboard_env::plumbing::read_text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::EvalError;

/// The version of every file format of a study.
pub(super) const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: u64 = 16 << 20;
const LOCK: &str = ".lock";

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, EvalError> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let fail = |reason: String| EnvError::File { path: path.to_owned(), line: None, reason };
    let damaged = |error| fail(format!("is damaged, or is not this kind of file: {error}"));
    let text = read_text(path, MAX_BYTES)?;
    let Versioned { format_version } = serde_json::from_str(&text).map_err(damaged)?;
    if format_version > FORMAT_VERSION {
        let reason = format!(
            "has format {format_version}, but this Evenboard reads up to {FORMAT_VERSION}; upgrade it"
        );
        return Err(fail(reason).into());
    }
    Ok(serde_json::from_str(&text).map_err(damaged)?)
}

pub(super) fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, EvalError> {
    path.exists().then(|| read(path)).transpose()
}

pub(super) fn write(path: &Path, value: &impl Serialize) -> Result<(), EvalError> {
    let text = serde_json::to_string_pretty(value).expect("a study's files are plain data") + "\n";
    Ok(write_atomically(path, text.as_bytes())?)
}

/// Makes a folder and keeps other processes out of it until the file is dropped. The folder must be empty, or hold
/// the file `marker` that shows it to be ours.
pub(super) fn claim(folder: &Path, marker: &str) -> Result<File, EvalError> {
    let refuse = |reason: &str| Err(EvalError::Setting(format!("{} {reason}", folder.display())));
    if folder.exists() && !folder.is_dir() {
        return refuse("is a file; name a folder");
    }
    let is_leftover = |name: &str| name == LOCK || name.starts_with(AtomicFile::DRAFT_PREFIX);
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if !folder.join(marker).exists()
        && entries.any(|entry| !is_leftover(&entry.file_name().to_string_lossy()))
    {
        return refuse(&format!("holds other files and no {marker}; name a new or empty folder"));
    }
    let path = folder.join(LOCK);
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(&path)).map_err(write_error(&path))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => refuse("is in use by another process"),
        // Some network file systems have no locks, which is no reason not to work on them.
        _ => Ok(lock),
    }
}
