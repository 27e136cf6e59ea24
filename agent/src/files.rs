//! Whole-file reads and writes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::AgentError;

/// A file that appears whole or not at all, so that a crash or a full disk leaves either the old content or the new.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    /// What the names of unfinished files begin with. Only a killed process leaves one behind.
    pub const DRAFT_PREFIX: &str = ".draft-";

    /// Starts a draft beside `path`, making its folder if need be.
    pub fn create(path: &Path) -> Result<Self, AgentError> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened by hand because a temporary file would be readable by its owner alone.
        let open =
            |()| Builder::new().prefix(Self::DRAFT_PREFIX).make_in(folder, |draft| File::create_new(draft));
        let draft = fs::create_dir_all(folder).and_then(open).map_err(write_error(path))?;
        Ok(Self { path: path.to_owned(), draft: BufWriter::new(draft) })
    }

    /// Adds to the draft.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), AgentError> {
        self.draft.write_all(bytes).map_err(write_error(&self.path))
    }

    /// Puts the draft in the file's place.
    pub fn commit(self) -> Result<(), AgentError> {
        let commit = || -> io::Result<File> {
            let draft = self.draft.into_inner()?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.path)?)
        };
        commit().map(drop).map_err(write_error(&self.path))
    }
}

/// Replaces a file in one step.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), AgentError> {
    let mut file = AtomicFile::create(path)?;
    file.write(bytes)?;
    file.commit()
}

/// Names the file in an error from writing it.
pub fn write_error(path: &Path) -> impl FnOnce(io::Error) -> AgentError {
    |source| AgentError::Write { path: path.to_owned(), source }
}

/// Reads a file, unless it is longer than `max_bytes`.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let too_long = || io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20));
    let file = File::open(path)?;
    if file.metadata()?.len() > max_bytes {
        return Err(too_long());
    }
    let mut bytes = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes { Err(too_long()) } else { Ok(bytes) }
}
