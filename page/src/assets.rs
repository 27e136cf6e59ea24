//! The page's files, built into the binary.

use evenboard_env::view::PIECE_ART;
use include_dir::{Dir, include_dir};

pub(crate) static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
/// The reports draw the same pieces, so the file lies with the views.
pub(crate) const PIECES: &str = "art/pieces.svg";

/// The media type and the content of the page's file at this URL path.
pub fn file(path: &str) -> Option<(&'static str, &'static [u8])> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let content = if name == PIECES { PIECE_ART.as_bytes() } else { PAGE.get_file(name)?.contents() };
    Some((media_type(name)?, content))
}

/// The media type of a file that may be served.
pub fn media_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
