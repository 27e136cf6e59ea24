//! The changes that a click makes to the text of the rules.

use std::cmp::Ordering;

use evenboard_env::plumbing::editing::start_picture;
use evenboard_env::plumbing::remember;
use evenboard_env::view::{Placed, View};
use evenboard_env::{AnyGame, EnvError, Variant};
use evenboard_page::{Answer, Refusal};
use serde::Deserialize;
use toml_edit::Value;

use crate::game_file::GameFile;
use crate::toml_keys::{Editor, Keys, keys_of};

const START: &str = "board.start";
/// A picture or a size replaces these where they are inherited, so only the file's own need to go.
const PATTERNS: [&str; 3] = ["board.rows", "board.black-rows", "board.fill"];
const SIZES: [&str; 3] = ["board.width", "board.height", "board.size"];
/// What names cells of the old board.
const CELLS: [&str; 4] = ["board.holes", "board.lines", "board.track", "board.black-track"];

/// A cell's name, and the letter of the piece to put there, if any.
pub type Placing = (String, Option<char>);

#[derive(Deserialize)]
pub struct Outline {
    shape: String,
    /// For a hexagon or a triangle, the cells along a side.
    width: i64,
    height: i64,
}

impl Outline {
    fn sizes(&self, keys: &Keys) -> Vec<(&'static str, i64)> {
        let is_equilateral = ["hexagon", "triangle"].contains(&self.shape.as_str());
        if is_equilateral || self.width == self.height && keys.contains_key("board.size") {
            return vec![("board.size", self.width)];
        }
        vec![("board.width", self.width), ("board.height", self.height)]
    }

    /// Any game on this board, with nothing on it.
    fn bare_game(&self) -> Answer<AnyGame> {
        let mut editor = Editor::new("name = 'bare'\npieces.stone = {}\nhands.pieces = 'S*'")?;
        editor.set("board.shape", &self.shape);
        self.sizes(&Keys::new()).into_iter().for_each(|(path, size)| editor.set(path, size));
        Ok(AnyGame::new(Variant::new(&remember(&editor.text()).map_err(first_mistake)?))?)
    }
}

/// The text with other pieces in the start, which it then gives as a picture.
pub fn place(text: &str, game: &AnyGame, changes: &[Placing]) -> Answer<String> {
    let mut editor = Editor::new(text)?;
    editor.set(START, start_picture(game.variant(), changes)?);
    PATTERNS.into_iter().for_each(|path| editor.remove_own(path));
    drop_size_options(&mut editor, &keys_of(game), &[]);
    Ok(editor.text())
}

/// The text with another board. A start that is given by rows fits any, and a picture is drawn again.
pub fn reshape(text: &str, game: &AnyGame, outline: &Outline) -> Answer<String> {
    let mut editor = Editor::new(text)?;
    let keys = keys_of(game);
    let bare = outline.bare_game()?;
    let sizes = if keys.contains_key(START) { Vec::new() } else { outline.sizes(&keys) };
    let kept: Vec<_> = sizes.iter().map(|&(path, _)| path).collect();
    SIZES.into_iter().filter(|path| !kept.contains(path)).for_each(|path| editor.remove_own(path));
    CELLS.into_iter().filter(|&path| keys.contains_key(path)).for_each(|path| editor.remove(path));
    drop_size_options(&mut editor, &keys, &kept);
    if outline.shape != "rectangle" || keys.contains_key("board.shape") {
        editor.set("board.shape", &outline.shape);
    }
    sizes.into_iter().for_each(|(path, size)| editor.set(path, size));
    if keys.contains_key(START) {
        let pieces = carried_over(&game.view(&game.start()), &bare.view(&bare.start()));
        editor.set(START, start_picture(bare.variant(), &pieces)?);
    }
    Ok(editor.text())
}

/// The pieces of one board on another. Each keeps its distance from the nearer end and from the middle of its rank.
fn carried_over(old: &View, new: &View) -> Vec<Placing> {
    let row = |view: &View, rank: i32| -> Vec<_> {
        let cells = view.drawing.cells.iter().map(|cell| cell.square);
        cells.filter(|square| i32::from(square.rank) == rank).collect()
    };
    let carry = |placed: &Placed| {
        let rank = i32::from(placed.square.rank);
        let from_far_end = i32::from(old.height) - 1 - rank;
        let height = i32::from(new.height);
        let new_rank = match rank.cmp(&from_far_end) {
            Ordering::Less => Some(rank).filter(|&rank| 2 * rank < height - 1)?,
            Ordering::Equal => height / 2,
            Ordering::Greater => Some(height - 1 - from_far_end).filter(|&rank| 2 * rank > height - 1)?,
        };
        let from = row(old, rank);
        let to = row(new, new_rank);
        let place = from.iter().position(|&square| square == placed.square)?;
        let square = to.get(place.checked_add_signed((to.len() as isize - from.len() as isize) / 2)?)?;
        Some((square.to_string(), Some(placed.piece.letter)))
    };
    old.pieces.iter().filter_map(carry).collect()
}

/// An option cannot stand for a size that the file no longer gives.
fn drop_size_options(editor: &mut Editor, keys: &Keys, kept: &[&str]) {
    for (path, value) in keys {
        let is_lost = value.as_str().is_some_and(|key| SIZES.contains(&key) && !kept.contains(&key));
        if let Some(option) = path.strip_suffix(".key").filter(|_| is_lost) {
            editor.remove(option);
        }
    }
}

/// For a change by a click, whose text nobody has seen: the cause without its line.
pub fn first_mistake(error: EnvError) -> Refusal {
    match error {
        EnvError::Mistakes(mistakes) if !mistakes.all().is_empty() => {
            Refusal::bad_request(&mistakes.all()[0].message)
        }
        other => other.into(),
    }
}

/// The inventor's own text with the rules of `proposed`. If that cannot be had key by key, it is `proposed` itself.
pub fn adopt(file: &GameFile, text: &str, proposed: &str) -> Answer<String> {
    let old = rules_in(&file.compile(text)?)?;
    let new = rules_in(&file.compile(proposed)?)?;
    let mut editor = Editor::new(text)?;
    for path in old.keys().filter(|&path| !new.contains_key(path)) {
        // A piece, an ending or an option that has no key left goes as a whole.
        let table = path.rsplit_once('.').map(|(table, _)| table).filter(|table| table.contains('.'));
        let emptied = table
            .filter(|table| new.keys().all(|kept| !format!("{kept}.").starts_with(&format!("{table}."))));
        editor.remove(emptied.unwrap_or(path));
    }
    let is_in = |keys: &Keys, (path, value): (&String, &Value)| {
        keys.get(path).map(Value::to_string) == Some(value.to_string())
    };
    for (path, value) in new.iter().filter(|&entry| !is_in(&old, entry)) {
        editor.set(path, as_typed(value));
    }
    let edited = editor.text();
    let reached = file.compile(&edited).ok().and_then(|game| rules_in(&game).ok());
    let is_same =
        reached.is_some_and(|keys| keys.len() == new.len() && new.iter().all(|entry| is_in(&keys, entry)));
    Ok(if is_same { edited } else { proposed.to_owned() })
}

/// The keys that make a difference to play, with a start as the picture that a click would draw.
fn rules_in(game: &AnyGame) -> Answer<Keys> {
    let mut keys = keys_of(game);
    keys.retain(|path, _| path != "about" && !path.ends_with(".help"));
    if let Some(start) = keys.get_mut(START) {
        *start = start_picture(game.variant(), &[])?.into();
    }
    Ok(keys)
}

/// Stored rules quote their numbers and flags, and people do not.
fn as_typed(value: &Value) -> Value {
    let bare = value.as_str().and_then(|text| text.parse::<Value>().ok());
    bare.filter(|bare| bare.is_integer() || bare.is_float() || bare.is_bool())
        .unwrap_or_else(|| value.clone())
}
