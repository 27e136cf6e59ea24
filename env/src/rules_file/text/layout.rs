//! Rules laid out for a person to read and edit: in tables, with lists, bare numbers and pictures.

use toml::{Table, Value};

use super::{Document, Key};
use crate::OptionKind;

impl Document {
    /// The same rules as [`Self::described_text`] gives.
    pub fn laid_out_text(&self) -> Option<String> {
        let mut table: Table = self.described_text().parse().ok()?;
        lay_out(&mut table, &[]);
        toml::to_string_pretty(&table).ok()
    }
}

fn lay_out(table: &mut Table, at: &[&str]) {
    for (name, value) in table.iter_mut() {
        let path = [at, &[name.as_str()]].concat();
        // Within an option, a key has its usual path.
        let usual_path = if let ["options", _, rest @ ..] = path.as_slice() { rest } else { &path };
        let key = Key::at(&usual_path.join("."));
        match (&mut *value, key) {
            (Value::Table(inner), _) => lay_out(inner, &path),
            (Value::String(text), Ok(key)) => *value = as_typed(key, text),
            _ => {}
        }
    }
}

fn as_typed(key: &Key, text: &str) -> Value {
    let is_bare = |value: &Value| match value {
        Value::Integer(_) | Value::Float(_) => value.to_string() == text,
        // For any other key, `false` would remove it.
        Value::Boolean(_) => key.kind == OptionKind::Flag,
        _ => false,
    };
    if key.takes_formula() {
        text.replace(';', ",").into()
    } else if key.takes_picture() {
        picture(text).into()
    } else if text.contains('+') {
        text.split('+').collect::<Vec<_>>().into()
    } else {
        text.parse().ok().filter(is_bare).unwrap_or_else(|| text.into())
    }
}

/// Ranks that count their gaps, as FEN does, stay on one line.
fn picture(text: &str) -> String {
    if !text.contains('/') || text.contains(|sign: char| sign.is_ascii_digit()) {
        return text.to_owned();
    }
    let spaced = |rank: &str| rank.chars().map(String::from).collect::<Vec<_>>().join(" ") + "\n";
    text.split('/').map(spaced).collect()
}
