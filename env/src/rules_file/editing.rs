//! What an editor of rules files needs to know: the words that a file can use, and its start as a picture.

use serde::Serialize;

use super::formula::formula_names;
use super::read::{REGION_FORMS, move_words};
use super::registry::rules_of;
use super::rules::{Kind, Ruleset};
use super::text::{KEYS, Key, library_names};
use crate::geometry::Cell;
use crate::view::{Drawing, Piece};
use crate::{EnvError, OptionKind, Player, Variant};

/// The keys that are about a file, and not about its rules.
const FILE_KEYS: [(&str, &str); 6] = [
    ("name", "the game's name: letters, digits and hyphens"),
    ("about", "a sentence that introduces the game"),
    ("extends", "a game of the library, or another file, that holds all that this file does not say"),
    ("options.*.help", "what the option changes, in a few words"),
    ("options.*.key", "the key that the option is a short name for"),
    ("options.*.try", "the values of that key that a study tries"),
];

/// All that can be completed as one types.
#[derive(Serialize)]
pub struct Vocabulary {
    keys: Vec<KeyEntry>,
    formulas: Vec<FormulaEntry>,
    moves: Vec<&'static str>,
    regions: &'static [&'static str],
}

#[derive(Serialize)]
struct KeyEntry {
    /// A `*` stands for a name of the inventor's choice.
    path: &'static str,
    help: &'static str,
    default: &'static str,
    /// `flag`, `number`, `choice`, `moves`, `formula` or `text`.
    takes: &'static str,
    choices: Vec<&'static str>,
}

#[derive(Serialize)]
struct FormulaEntry {
    name: &'static str,
    params: Vec<&'static str>,
    help: String,
}

/// The keys, the names of formulas, and the words of moves and regions.
pub fn vocabulary() -> Vocabulary {
    let file_keys = FILE_KEYS.into_iter().map(|(path, help)| {
        let choices = if path == "extends" { library_names() } else { Vec::new() };
        KeyEntry { path, help, default: "", takes: "text", choices }
    });
    Vocabulary {
        keys: file_keys.chain(KEYS.iter().map(key_entry)).collect(),
        formulas: formula_names().map(|(name, params, help)| FormulaEntry { name, params, help }).collect(),
        moves: move_words().collect(),
        regions: &REGION_FORMS,
    }
}

fn key_entry(key: &Key) -> KeyEntry {
    let (takes, choices) = match key.kind {
        OptionKind::Flag => ("flag", vec!["true", "false"]),
        OptionKind::Integer(..) | OptionKind::Halves(..) => ("number", Vec::new()),
        OptionKind::Choice(choices) => ("choice", choices.to_vec()),
        _ if key.takes_betza() => ("moves", Vec::new()),
        _ if key.takes_formula() => ("formula", Vec::new()),
        _ => ("text", Vec::new()),
    };
    KeyEntry { path: key.path, help: key.help, default: key.default, takes, choices }
}

/// Each piece that can stand in the variant's start: White's, the neutral ones and Black's.
pub fn pieces(variant: &Variant) -> Result<Vec<Piece>, EnvError> {
    let rules = rules_of(variant)?;
    let piece = |side: Player, kind: Kind| {
        let is_neutral = rules.script.as_ref().is_some_and(|script| script.neutral.has(kind));
        let piece = Piece::new(side, rules.piece(kind).name, rules.piece(kind).letter);
        (!is_neutral || side == Player::White).then_some(Piece { is_neutral, ..piece })
    };
    let of_side = |side| rules.every_kind().iter().filter_map(move |kind| piece(side, kind));
    Ok(Player::BOTH.into_iter().flat_map(of_side).collect())
}

/// The value of `board.start` for the variant's start, with each named cell emptied or given a piece's letter.
pub fn start_picture(variant: &Variant, changes: &[(String, Option<char>)]) -> Result<String, EnvError> {
    let rules = rules_of(variant)?;
    let geometry = &rules.geometry;
    let usual = rules.start.iter().map(|at| (at.cell, Some(rules.piece(at.kind).letter_for(at.side))));
    let mut letters: Vec<_> = usual.collect();
    for (name, letter) in changes {
        let cell = geometry.parse_cell(name).filter(|&cell| geometry.cells.has(cell));
        letters.push((cell.ok_or_else(|| EnvError::position("BOARD", geometry.lacks(name)))?, *letter));
    }
    let sign = |cell: Cell| match letters.iter().rfind(|&&(other, _)| other == cell) {
        Some(&(_, Some(letter))) => letter,
        _ if geometry.cells.has(cell) => '.',
        _ => '*',
    };
    let rank_text = |(rank, indent): (usize, usize)| {
        let signs: Vec<_> = geometry.row(rank as u8).into_iter().map(|cell| sign(cell).to_string()).collect();
        format!("{}{}\n", " ".repeat(indent), signs.join(" "))
    };
    Ok(indents(&rules).into_iter().enumerate().rev().map(rank_text).collect())
}

/// For each rank, the spaces that put its cells where they are drawn. A space is half a cell.
fn indents(rules: &Ruleset) -> Vec<usize> {
    let geometry = &rules.geometry;
    let drawing = geometry.drawing(false);
    let left_edge = |rank: u8| {
        (0..).zip(geometry.row(rank)).find_map(|(place, cell)| {
            Some(drawing.cell(geometry.square(cell))?.centre[0] - place * Drawing::UNIT)
        })
    };
    let edges: Vec<_> = (0..geometry.height).map(left_edge).collect();
    let leftmost = edges.iter().flatten().copied().min().unwrap_or_default();
    edges
        .into_iter()
        .map(|edge| (2 * (edge.unwrap_or(leftmost) - leftmost) / Drawing::UNIT) as usize)
        .collect()
}
