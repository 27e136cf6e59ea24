//! Paths that cannot lead out of the workshop's folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use evenboard_env::plumbing::MAX_FILE_BYTES;
use evenboard_page::{Answer, Refusal};
use evenboard_support::files::{names_in, read_text, write_atomically};

/// The workshop's folder, or a file or folder within it, which need not exist.
#[derive(Clone)]
pub struct Place {
    root: Arc<Path>,
    path: PathBuf,
}

impl Place {
    pub fn root(folder: &Path) -> Answer<Self> {
        let unusable = |error| Refusal::bad_request(format!("cannot work in {}: {error}", folder.display()));
        let path = folder.canonicalize().map_err(unusable)?;
        Ok(Self { root: path.as_path().into(), path })
    }

    /// Every path comes from here. `name` must be one plain name, and no link to somewhere outside.
    pub fn join(&self, name: &str) -> Answer<Self> {
        let is_plain = Path::new(name).components().eq([Component::Normal(name.as_ref())]);
        let path = self.path.join(name);
        let is_inside =
            || !path.is_symlink() || path.canonicalize().is_ok_and(|real| real.starts_with(&self.root));
        if !is_plain || !is_inside() {
            return Err(Refusal::bad_request(format!("`{name}` is outside the workshop's folder")));
        }
        Ok(Self { root: Arc::clone(&self.root), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it holds, in order.
    pub fn names(&self) -> Vec<String> {
        let mut names = names_in(&self.path);
        names.sort();
        names
    }

    /// Its text as it is stored, or `None` if there is no such file.
    pub fn stored_text(&self) -> Answer<Option<String>> {
        Ok(self.path.exists().then(|| read_text(&self.path, MAX_FILE_BYTES)).transpose()?)
    }

    /// The same with plain line ends, as the editor has them.
    pub fn text(&self) -> Answer<Option<String>> {
        Ok(self.stored_text()?.map(|text| text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// Writes through a link, as an editor does, and leaves alone a file that is marked as read-only.
    pub fn write(&self, text: &str) -> Answer<()> {
        check_size(text)?;
        let real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        if real.metadata().is_ok_and(|file| file.permissions().readonly()) {
            let name = self.path.file_name().unwrap_or_default();
            return Err(Refusal::bad_request(format!("{} is read-only", name.display())));
        }
        Ok(write_atomically(&real, text.as_bytes())?)
    }

    /// The others in its folder.
    pub fn siblings(&self) -> Vec<Self> {
        let Some(parent) = self.path.parent().filter(|parent| parent.starts_with(&self.root)) else {
            return Vec::new();
        };
        let parent = Self { root: Arc::clone(&self.root), path: parent.to_owned() };
        parent
            .names()
            .iter()
            .filter_map(|name| parent.join(name).ok())
            .filter(|other| other.path != self.path)
            .collect()
    }
}

pub fn check_size(text: &str) -> Answer<()> {
    if text.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 10;
        return Err(Refusal::bad_request(format!("the text is larger than the limit of {limit} KiB")));
    }
    Ok(())
}
