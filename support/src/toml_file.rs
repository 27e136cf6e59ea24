//! TOML input whose errors name their line.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::files::{FileError, read_text};
use crate::names::normalise;

const MAX_TOML_BYTES: u64 = 1 << 20;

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
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &read_text(path, MAX_TOML_BYTES)?)
    }

    /// Parses `text`, which messages will call `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        let table = text.parse().map_err(|error: toml::de::Error| {
            let line = error.span().map(|span| line_at(text, span.start));
            let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            let reason = format!("not valid TOML: {}{}", error.message(), cure(error.message(), written));
            FileError { path: path.to_owned(), line, reason }
        })?;
        Ok(Self { path: path.to_owned(), table, text: text.to_owned() })
    }

    /// An error at the line of the dotted `key`, or of as much of it as the file has.
    pub fn error_at(&self, key: &str, reason: impl ToString) -> FileError {
        FileError { path: self.path.clone(), line: self.line_of(key), reason: reason.to_string() }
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

/// What to do about the slips of someone who does not know TOML.
fn cure(message: &str, line: &str) -> &'static str {
    match line.split('#').next().unwrap_or_default() {
        _ if message.contains("duplicate key") => {
            "; it is also higher up in the file, so make the change there"
        }
        line if line.contains(['“', '”', '„', '‘', '’']) => {
            "; the quotes are curly, as a word processor makes them, and must be straight: \""
        }
        _ if message.contains("must be quoted") => {
            "; write words in quotes, as in key = \"some words\", and a switch as true or false"
        }
        _ => "",
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
