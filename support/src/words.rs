//! Numbers and commands as the terminal and the reports write them.

use std::path::Path;

/// A fraction as a percentage.
pub fn percent(score: f64) -> String {
    format!("{:.1}%", 100.0 * score)
}

/// A share in whole percent, which is `0%` or `100%` only if it is exactly so.
pub fn whole_percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "under 1%".to_owned(),
        100.0 if share < 1.0 => "over 99%".to_owned(),
        rounded => format!("{rounded:.0}%"),
    }
}

/// An interval of fractions as percentages.
pub fn percent_range([low, high]: [f64; 2]) -> String {
    format!("{} to {}", percent(low), percent(high))
}

/// The size of a difference of scores, in percentage points.
pub fn points(difference: f64) -> String {
    format!("{:.1} points", 100.0 * difference)
}

/// A difference of scores in percentage points, with its sign.
pub fn signed(difference: f64) -> String {
    format!("{:+.1}", 100.0 * difference)
}

/// An interval of such differences.
pub fn signed_range([low, high]: [f64; 2]) -> String {
    format!("{} to {}", signed(low), signed(high))
}

/// Bytes in the largest unit of which there are ten, or a whole number.
pub fn size(bytes: u64) -> String {
    let suits = |&(unit, _): &(u64, &str)| bytes >= 10 * unit || bytes > 0 && bytes.is_multiple_of(unit);
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let (unit, name) = units.into_iter().find(suits).unwrap_or((1, "bytes"));
    format!("{} {name}", bytes.div_ceil(unit))
}

/// `1 bot` or `2 bots`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a`, `a and b` or `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `text` as one word of a shell command that we suggest.
pub fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:=,+@".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The same for a path, which must not look like a flag.
pub fn path_word(path: &Path) -> String {
    let text = path.display().to_string();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

/// The same for a variant. `NAME@HASH` means nothing to another process, so `source` stands for it: a file that
/// holds its rules.
pub fn variant_word(variant: &str, source: &str) -> String {
    if variant.contains('@') { path_word(Path::new(source)) } else { shell_word(variant) }
}
