//! Whole-file reads and writes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::in_use::retry_while_in_use;
use crate::words::size;

/// A file that cannot be read or understood.
#[derive(Debug, thiserror::Error)]
#[error("{}", located(path, *line, reason))]
pub struct FileError {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    pub reason: String,
}

/// A reason, after the file and the line that it is about.
pub fn located(path: &Path, line: Option<usize>, reason: &str) -> String {
    format!("{}{}: {reason}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())
}

/// A file that could not be written.
#[derive(Debug)]
pub struct WriteError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// What the names of unfinished files begin with. Only a killed process leaves one behind.
pub const DRAFT_PREFIX: &str = ".draft-";

/// Starts a draft beside `path`, making its folder if need be. It is removed unless it is persisted.
pub(crate) fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Opened by hand because a temporary file would be readable by its owner alone.
    Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |draft| File::create_new(draft))
}

/// Replaces a file in one step, so that a crash or a full disk leaves either the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let write = || {
        let draft = draft_beside(path)?;
        if let Ok(old) = fs::metadata(path).map(|old| old.permissions())
            && path.is_file()
        {
            // A file system without permissions refuses this, and is no reason not to write.
            draft.as_file().set_permissions(old).ok();
        }
        draft.as_file().write_all(bytes)?;
        draft.as_file().sync_all()?;
        retry_while_in_use(|| fs::rename(draft.path(), path))
    };
    write().map_err(write_error(path))
}

/// Names the file in an error from writing it.
pub fn write_error(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    |source| WriteError { path: path.to_owned(), source }
}

/// Reads a file, unless it is longer than `max_bytes`.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let too_long = || io::Error::other(format!("it is larger than the limit of {}", size(max_bytes)));
    let unfound =
        |kind, cause: &str| io::Error::new(kind, cause.to_owned() + &file_meant(path).unwrap_or_default());
    if path.is_dir() {
        return Err(unfound(io::ErrorKind::IsADirectory, "it is a folder"));
    }
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => unfound(error.kind(), "there is no such file"),
        _ => error,
    })?;
    if file.metadata()?.len() > max_bytes {
        return Err(too_long());
    }
    let mut bytes = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes { Err(too_long()) } else { Ok(bytes) }
}

/// The end of a message about a path that names no file, if one has that name and an ending that may be hidden.
pub fn file_meant(path: &Path) -> Option<String> {
    let with = |ending| Some(path.with_added_extension(ending)).filter(|file| file != path && file.is_file());
    if let Some(file) = with("toml") {
        return Some(format!("; did you mean `{}`?", file.display()));
    }
    let file = with("txt").or_else(|| with("toml.txt"))?;
    let meant = file.with_extension("");
    Some(format!(
        "; there is `{}`, as an editor may add `.txt` and hide it: rename that to `{}`",
        file.display(),
        meant.display()
    ))
}

/// Reads a text file of at most `max_bytes`: UTF-8, or whatever its byte-order mark says.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    let fail = |reason: String| FileError { path: path.to_owned(), line: None, reason };
    let bytes = read_bytes(path, max_bytes).map_err(|error| fail(format!("cannot be read: {error}")))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(fail(
            "is not text in UTF-8; if it is meant to be text, save it with that encoding".to_owned(),
        ));
    }
    Ok(text.into_owned())
}

/// The names in a folder; none if it cannot be read.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}
