//! Moves in words, which come to the same terms as Betza's notation.

use evenboard_support::names::expected;

use crate::geometry::{Lattice, MAX_SIDE};
use crate::rules_file::betza::{self, Dialect, Leap, Term};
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
const LINES: [(&str, &[Leap]); 3] =
    [("diagonally", &[DIAGONAL]), ("straight", &[STRAIGHT]), ("any way", &[STRAIGHT, DIAGONAL])];

/// The words that a move is made of.
pub fn move_words() -> impl Iterator<Item = &'static str> {
    let directions = DIRECTIONS.into_iter().map(|(word, _)| word).filter(|word| !word.ends_with("wards"));
    let conditions = CONDITIONS.into_iter().map(|(words, _)| words).chain(["up to"]);
    VERBS.into_iter().chain(directions).chain(LINES.map(|(words, _)| words)).chain(conditions)
}

/// One item of `moves`, in words or in Betza's notation.
pub(super) fn parse_move(text: &str, dialect: Dialect, lattice: Lattice) -> Result<Vec<Term>, String> {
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
        return parse_betza(text, dialect, lattice);
    };
    if lattice == Lattice::Hexagons && rest.contains("diagonally") {
        return Err(format!(
            "in `{text}`, hexagons have no diagonal neighbours; `forward` is both of those ahead, and `leap 1x1` passes a corner"
        ));
    }
    let mut term = Term { range: 1, ..Term::default() };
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
    let mut terms = read_rest(rest, &term).map_err(|reason| format!("in `{text}`, {reason}"))?;
    if verb == "double step" {
        terms.iter_mut().flat_map(|term| &mut term.leaps).for_each(|leap| *leap = (2 * leap.0, 2 * leap.1));
    }
    Ok(terms)
}

/// One item of `jumps`: a direction in words, or the step to the victim in Betza's notation.
pub(super) fn parse_jump(text: &str, dialect: Dialect, lattice: Lattice) -> Result<Vec<Term>, String> {
    let words = text.to_lowercase();
    let phrase = format!("step {}", words.strip_prefix("jump").unwrap_or(&words).trim());
    let terms = parse_move(&phrase, dialect, lattice)
        .or_else(|reason| parse_betza(text, dialect, lattice).map_err(|_| reason.replace("`step ", "`")))?;
    if terms
        .iter()
        .any(|term| term.range > 1 || !term.conditions.is_empty() || term.leaps.iter().any(|leap| leap.0 > 1))
    {
        return Err(format!("`{text}` is not just a direction, such as `diagonally forward` or `fF`"));
    }
    Ok(terms)
}

fn parse_betza(text: &str, dialect: Dialect, lattice: Lattice) -> Result<Vec<Term>, String> {
    if lattice == Lattice::Hexagons {
        return Err(format!(
            "`{text}` is not a move in words, such as `step any way`; Betza's notation is for squares"
        ));
    }
    betza::parse(text, dialect)
}

/// One of the directions that `or` joins, with its conditions.
#[derive(Default)]
struct Way {
    lines: Vec<Leap>,
    directions: String,
    conditions: String,
    range: Option<u8>,
}

impl Way {
    fn has_direction(&self) -> bool {
        !self.lines.is_empty() || !self.directions.is_empty()
    }

    fn has_conditions(&self) -> bool {
        !self.conditions.is_empty() || self.range.is_some()
    }

    fn take_direction(&mut self, rest: &mut &str) -> bool {
        if let Some((_, letter)) = DIRECTIONS.into_iter().find(|(words, _)| take(rest, words)) {
            self.directions.push(letter);
        } else if let Some((_, lines)) = LINES.into_iter().find(|(words, _)| take(rest, words)) {
            self.lines.extend(lines);
        } else {
            return false;
        }
        true
    }

    fn take_conditions(&mut self, rest: &mut &str) -> Result<(), String> {
        loop {
            let mut after = *rest;
            let is_joined = take_joiner(&mut after);
            if let Some((_, letter)) = CONDITIONS.into_iter().find(|(words, _)| take(&mut after, words)) {
                self.conditions.push(letter);
            } else if is_joined && self.conditions.ends_with('m') && take(&mut after, "capture") {
                self.conditions.push('c');
            } else if take(&mut after, "up to") {
                let range =
                    next_word(&mut after).parse().ok().filter(|range| (1..Movement::NO_END).contains(range));
                self.range = Some(range.ok_or("`up to` needs a number from 1 to 254")?);
                take(&mut after, "squares");
            } else {
                return Ok(());
            }
            *rest = after;
        }
    }

    fn restrict(&self, term: &mut Term) {
        term.conditions += &self.conditions;
        term.range = self.range.unwrap_or(term.range);
    }

    fn direct(&self, term: &mut Term) -> Result<(), String> {
        term.directions.clone_from(&self.directions);
        if !term.leaps.is_empty() {
            // In words, a leap forward is any that gains ranks.
            if term.directions.len() == 1 && term.directions != "s" {
                term.directions.push('h');
            }
            return if self.lines.is_empty() {
                Ok(())
            } else {
                Err("the leap's size already says its line".to_owned())
            };
        }
        if self.lines == [DIAGONAL] && self.directions.contains('s') {
            return Err("no diagonal goes sideways; give two moves, with a comma between".to_owned());
        }
        term.leaps = match (self.lines.is_empty(), self.directions.is_empty()) {
            (true, true) => vec![STRAIGHT, DIAGONAL],
            (true, false) => vec![STRAIGHT],
            (false, _) => self.lines.clone(),
        };
        Ok(())
    }
}

/// Conditions hold for every direction if they come first, or follow the last direction and no other.
fn read_rest(mut rest: &str, verb: &Term) -> Result<Vec<Term>, String> {
    let mut shared = Way::default();
    let mut ways = Vec::new();
    shared.take_conditions(&mut rest)?;
    while !rest.is_empty() {
        let mut way = Way::default();
        take_joiner(&mut rest);
        while way.take_direction(&mut rest) {}
        if !way.has_direction() {
            return Err(unknown_word(next_word(&mut rest)));
        }
        way.take_conditions(&mut rest)?;
        ways.push(way);
    }
    if ways.is_empty() {
        ways.push(Way::default());
    }
    let may_be_diagonal = |[one, next]: &[Way; 2]| {
        one.lines == [DIAGONAL]
            && !one.directions.is_empty()
            && !one.has_conditions()
            && next.lines.is_empty()
            && next.directions != "s"
    };
    if ways.array_windows().any(may_be_diagonal) {
        return Err("it is unclear how far `diagonally` reaches; put `diagonally` or `straight` before each direction".to_owned());
    }
    let for_all = ways.split_last().filter(|(_, others)| !others.iter().any(Way::has_conditions));
    let term = |way: &Way| {
        let mut term = verb.clone();
        shared.restrict(&mut term);
        for_all.map_or(way, |(last, _)| last).restrict(&mut term);
        way.direct(&mut term).map(|()| term)
    };
    ways.iter().map(term).collect()
}

fn take_joiner(rest: &mut &str) -> bool {
    take(rest, "or") || take(rest, "and")
}

fn unknown_word(word: &str) -> String {
    if word.is_empty() {
        return "a direction must follow the last word".to_owned();
    }
    let known = DIRECTIONS.iter().chain(&CONDITIONS).map(|(words, _)| *words);
    let known = known.filter(|words| !words.ends_with("wards")).chain(LINES.map(|(words, _)| words));
    format!("`{word}` is not a word that we know{}", expected(word, known.chain(["up to"])))
}

fn leap(rest: &mut &str) -> Option<Leap> {
    let (one, other) = next_word(rest).split_once(['x', '×'])?;
    let [one, other] =
        [one, other].map(|side| side.parse::<i8>().ok().filter(|side| (0..MAX_SIDE as i8).contains(side)));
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
