//! The workshop's files, built into the binary.

use include_dir::{Dir, include_dir};

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The media type and the content at this URL path. The workshop's files lie over those of the page for playing.
pub fn file(path: &str) -> Option<(&'static str, &'static [u8])> {
    let name = if path == "/" { "workshop.html" } else { path.strip_prefix('/')? };
    match WEB.get_file(name) {
        Some(file) => Some((evenboard_page::media_type(name)?, file.contents())),
        None => evenboard_page::file(path),
    }
}
