//! Moves in words, which come to the same terms as Betza's notation.

use evenboard_support::names::expected;

use super::betza::{self, Leap, Term};
use crate::rules_file::rules::Movement;

const VERBS: [&str; 6] = ["step", "double step", "slide", "leap", "ride", "hop"];
const DIRECTIONS: [(&str, char); 7] = [
    ("forward", 'f'),
    ("forwards", 'f'),
    ("backward", 'b'),
    ("backwards", 'b'),
    ("sideways", 's'),
    ("left", 'l'),
    ("right", 'r'),
];
const CONDITIONS: [(&str, char); 5] = [
    ("to move", 'm'),
    ("to capture", 'c'),
    ("en passant", 'e'),
    ("on its first move", 'i'),
    ("unless blocked", 'n'),
];
const STRAIGHT: Leap = (1, 0);
const DIAGONAL: Leap = (1, 1);

/// One item of `moves`, in words or in Betza's notation.
pub(super) fn parse_move(text: &str) -> Result<Vec<Term>, String> {
    let words = text.to_lowercase();
    let mut rest = words.as_str();
    let Some(verb) =
        VERBS.into_iter().find(|verb| take(&mut rest, verb) || take(&mut rest, &format!("{verb}s")))
    else {
        let first = text.split(' ').next().unwrap_or_default();
        if first.chars().skip(1).all(char::is_lowercase) && first.len() > 2 {
            return Err(format!(
                "`{text}` does not begin with a way to move{}; a king's is `step any way`, a rook's `slide straight` and a knight's `leap 2x1`",
                expected(first, VERBS)
            ));
        }
        return betza::parse(text);
    };
    let mut term = Term { leaps: Vec::new(), range: 1, directions: String::new(), conditions: String::new() };
    match verb {
        "leap" | "ride" => {
            term.leaps.push(leap(&mut rest).ok_or_else(|| {
                format!("`{text}` needs the leap's size, as in `{verb} 2x1` for a knight's")
            })?)
        }
        "double step" => term.conditions.push('n'),
        "hop" => term.conditions.push('p'),
        _ => {}
    }
    if matches!(verb, "slide" | "ride" | "hop") {
        term.range = Movement::NO_END;
    }
    read_rest(rest, &mut term).map_err(|reason| format!("in `{text}`, {reason}"))?;
    if verb == "double step" {
        term.leaps.iter_mut().for_each(|leap| *leap = (2 * leap.0, 2 * leap.1));
    }
    Ok(vec![term])
}

/// One item of `jumps`: a direction in words, or the step to the victim in Betza's notation.
pub(super) fn parse_jump(text: &str) -> Result<Vec<Term>, String> {
    let words = text.to_lowercase();
    let phrase = format!("step {}", words.strip_prefix("jump").unwrap_or(&words).trim());
    let terms = parse_move(&phrase)
        .or_else(|reason| betza::parse(text).map_err(|_| reason.replace("`step ", "`")))?;
    if terms
        .iter()
        .any(|term| term.range > 1 || !term.conditions.is_empty() || term.leaps.iter().any(|leap| leap.0 > 1))
    {
        return Err(format!("`{text}` is not just a direction, such as `diagonally forward` or `fF`"));
    }
    Ok(terms)
}

fn read_rest(mut rest: &str, term: &mut Term) -> Result<(), String> {
    let (mut lines, is_leap) = (Vec::new(), !term.leaps.is_empty());
    while !rest.is_empty() {
        if let Some((_, letter)) = DIRECTIONS.into_iter().find(|(words, _)| take(&mut rest, words)) {
            term.directions.push(letter);
        } else if let Some((_, letter)) = CONDITIONS.into_iter().find(|(words, _)| take(&mut rest, words)) {
            term.conditions.push(letter);
        } else if take(&mut rest, "diagonally") {
            lines.push(DIAGONAL);
        } else if take(&mut rest, "straight") {
            lines.push(STRAIGHT);
        } else if take(&mut rest, "any way") {
            lines.extend([STRAIGHT, DIAGONAL]);
        } else if take(&mut rest, "up to") {
            let range =
                next_word(&mut rest).parse().ok().filter(|range| (1..=Movement::NO_END).contains(range));
            term.range = range.ok_or("`up to` needs a number from 1 to 7")?;
            take(&mut rest, "squares");
        } else if !take(&mut rest, "or") && !take(&mut rest, "and") {
            let word = next_word(&mut rest);
            let known = DIRECTIONS.iter().chain(&CONDITIONS).map(|(words, _)| *words);
            let known = known.filter(|words| !words.ends_with("wards")).chain([
                "diagonally",
                "straight",
                "any way",
                "up to",
            ]);
            return Err(format!("`{word}` is not a word that we know{}", expected(word, known)));
        }
    }
    if is_leap {
        // In words, a leap forward is any that gains ranks.
        if term.directions.len() == 1 && term.directions != "s" {
            term.directions.push('h');
        }
        return if lines.is_empty() {
            Ok(())
        } else {
            Err("the leap's size already says its line".to_owned())
        };
    }
    if lines == [DIAGONAL] && term.directions.contains('s') {
        return Err("no diagonal goes sideways; give two moves, with a comma between".to_owned());
    }
    term.leaps = match (lines.is_empty(), term.directions.is_empty()) {
        (true, true) => vec![STRAIGHT, DIAGONAL],
        (true, false) => vec![STRAIGHT],
        (false, _) => lines,
    };
    Ok(())
}

fn leap(rest: &mut &str) -> Option<Leap> {
    let (one, other) = next_word(rest).split_once(['x', '×'])?;
    let [one, other] = [one, other].map(|side| side.parse::<i8>().ok().filter(|side| (0..8).contains(side)));
    Some((one?.max(other?), one?.min(other?))).filter(|&leap| leap != (0, 0))
}

/// Removes `words` from the front, if they stand there.
fn take(rest: &mut &str, words: &str) -> bool {
    let after = rest.strip_prefix(words).filter(|after| after.is_empty() || after.starts_with(' '));
    *rest = after.map_or(*rest, str::trim_start);
    after.is_some()
}

fn next_word<'a>(rest: &mut &'a str) -> &'a str {
    let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
    *rest = after;
    word
}
