//! The manual's tables of all that a formula can name.

use super::errors::param_noun;
use super::parts::PARTS;
use super::primitives::{PRIMITIVES, Param, Signature};
use crate::rules_file::rules::Type;

const LETTERS: [&str; 4] = ["A", "B", "C", "D"];

/// The primitives by what they give, and then the named parts.
pub fn formula_table() -> String {
    let mut text = String::new();
    for (heading, results) in [
        ("Cells", &[Type::Cells, Type::Groups][..]),
        ("Numbers", &[Type::Number]),
        ("Truths and directions", &[Type::Truth, Type::Directions]),
        ("Effects", &[Type::Effect]),
    ] {
        text += &format!("### {heading}\n\n| formula | takes | meaning |\n|---|---|---|\n");
        text.extend(PRIMITIVES.iter().filter(|primitive| results.contains(&primitive.result)).map(row));
        text += "\n";
    }
    text += "### Named parts\n\n| name | meaning | definition |\n|---|---|---|\n";
    for part in PARTS {
        let params = part.text.split_once(") => ").map_or("", |(params, _)| &params[1..]);
        let params: Vec<_> = params.split(", ").map(|param| format!("`{param}`")).collect();
        text += &format!("| `{}` | {} | `{}` |\n", part.name, filled(part.words, &params), part.text);
    }
    text
}

/// Each name that a formula can use, with its parameters and its meaning.
pub fn formula_names() -> impl Iterator<Item = (&'static str, Vec<&'static str>, String)> {
    let primitives = PRIMITIVES.iter().map(|primitive| {
        let letters = &LETTERS[..primitive.params.len()];
        (primitive.name, letters.to_vec(), filled(primitive.words, letters))
    });
    let parts = PARTS.iter().map(|part| {
        let params = part.text.split_once(") => ").map(|(params, _)| params[1..].split(", ").collect());
        let params: Vec<_> = params.unwrap_or_default();
        let meaning = filled(part.words, &params);
        (part.name, params, meaning)
    });
    primitives.chain(parts)
}

fn row(primitive: &Signature) -> String {
    let letters = &LETTERS[..primitive.params.len()];
    let brackets = if letters.is_empty() { String::new() } else { format!("({})", letters.join(", ")) };
    let noun = |&param: &Param| match param {
        Param::Optional(_, usual) => format!("{} (or `{usual}` if left out)", param_noun(param)),
        _ => param_noun(param).to_owned(),
    };
    let takes: Vec<_> = primitive.params.iter().map(noun).collect();
    format!(
        "| `{}{brackets}` | {} | {} |\n",
        primitive.name,
        takes.join(", "),
        filled(primitive.words, letters)
    )
}

fn filled(words: &str, args: &[impl AsRef<str>]) -> String {
    let fill =
        |words: String, (place, arg): (usize, &_)| words.replace(&format!("{{{place}}}"), AsRef::as_ref(arg));
    args.iter().enumerate().fold(words.replace(['[', ']'], ""), fill)
}
