//! Reading names and files as people write them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::EnvError;

const MAX_TOML_BYTES: u64 = 1 << 20;
const MAX_LISTED_CHOICES: usize = 24;

/// The form in which names are compared: no outer spaces, lower case, `-` for `_`.
pub fn normalise(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// The end of an error message about `given`, with its own punctuation: what was probably meant, and what is allowed.
pub fn expected<S: AsRef<str>>(given: &str, allowed: impl IntoIterator<Item = S>) -> String {
    let allowed: Vec<String> = allowed.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let given: String = normalise(given).chars().take(80).collect();
    let guess = allowed
        .iter()
        .map(|name| (strsim::jaro_winkler(&given, &normalise(name)), name))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| format!("; did you mean `{name}`?"));
    let mut list = allowed[..allowed.len().min(MAX_LISTED_CHOICES)].join(", ");
    if allowed.len() > MAX_LISTED_CHOICES {
        list += &format!(" and {} more", allowed.len() - MAX_LISTED_CHOICES);
    }
    format!("{} (allowed: {list})", guess.unwrap_or_default())
}

/// Reads a text file of at most `max_bytes`: UTF-8, or UTF-16 behind a byte-order mark, as Windows saves it.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, EnvError> {
    let fail = |reason: String| EnvError::File { path: path.to_owned(), line: None, reason };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > max_bytes {
        return Err(fail(format!("is larger than the limit of {max_bytes} bytes")));
    }
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    }
    .ok_or_else(|| fail("is not text in UTF-8; save it with that encoding".to_owned()))
}

/// A TOML document that remembers its text, so that an error can name a key's line.
#[derive(Clone, Debug)]
pub struct TomlFile {
    /// What messages call the document.
    pub path: PathBuf,
    /// Its content.
    pub table: toml::Table,
    text: String,
}

impl TomlFile {
    /// Reads and parses a file.
    pub fn read(path: &Path) -> Result<Self, EnvError> {
        Self::parse(path, &read_text(path, MAX_TOML_BYTES)?)
    }

    /// Parses `text`, which messages will call `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, EnvError> {
        let table = text.parse().map_err(|error: toml::de::Error| EnvError::File {
            path: path.to_owned(),
            line: error.span().map(|span| line_at(text, span.start)),
            reason: format!("not valid TOML: {}", error.message()),
        })?;
        Ok(Self { path: path.to_owned(), table, text: text.to_owned() })
    }

    /// An error at the line of the dotted `key`, or of as much of it as the file has.
    pub fn error_at(&self, key: &str, reason: impl ToString) -> EnvError {
        EnvError::File { path: self.path.clone(), line: self.line_of(key), reason: reason.to_string() }
    }

    fn line_of(&self, dotted_key: &str) -> Option<usize> {
        let document = DeTable::parse(&self.text).ok()?;
        let mut table = document.get_ref();
        let mut line = None;
        for name in dotted_key.split('.').map(normalise) {
            let Some((key, value)) = table.iter().find(|(key, _)| normalise(key.get_ref()) == name) else {
                break;
            };
            line = Some(line_at(&self.text, key.span().start));
            let DeValue::Table(inner) = value.get_ref() else { break };
            table = inner;
        }
        line
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
