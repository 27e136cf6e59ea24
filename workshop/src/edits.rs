//! The changes that a click makes to the text of the rules.

use evenboard_env::AnyGame;
use evenboard_env::plumbing::editing::start_picture;
use evenboard_page::Answer;
use serde::Deserialize;
use toml_edit::Value;

use crate::game_file::GameFile;
use crate::toml_keys::{Editor, keys_of};

const START: &str = "board.start";
const PATTERNS: [&str; 3] = ["board.rows", "board.black-rows", "board.fill"];
const OUTLINE: [&str; 7] = [
    "board.width",
    "board.height",
    "board.size",
    "board.holes",
    "board.lines",
    "board.track",
    "board.black-track",
];

/// A cell's name, and the letter of the piece to put there, if any.
pub type Placing = (String, Option<char>);

#[derive(Deserialize)]
pub struct Outline {
    shape: String,
    /// For a hexagon or a triangle, the cells along a side.
    width: i64,
    height: i64,
}

/// The text with other pieces in the start, which it then gives as a picture.
pub fn place(text: &str, game: &AnyGame, changes: &[Placing]) -> Answer<String> {
    let mut editor = Editor::new(text)?;
    let keys = keys_of(game);
    editor.set(START, start_picture(game.variant(), changes)?);
    PATTERNS.into_iter().filter(|&path| keys.contains_key(path)).for_each(|path| editor.remove(path));
    Ok(editor.text())
}

/// The text with another board. A picture of the start cannot fit it, but rows and fills do.
pub fn reshape(text: &str, game: &AnyGame, Outline { shape, width, height }: Outline) -> Answer<String> {
    let mut editor = Editor::new(text)?;
    let keys = keys_of(game);
    let sizes = match shape.as_str() {
        "hexagon" | "triangle" => vec![("board.size", width)],
        _ if width == height && keys.contains_key("board.size") => vec![("board.size", width)],
        _ => vec![("board.width", width), ("board.height", height)],
    };
    let is_outdated = |path: &&str| keys.contains_key(*path) && sizes.iter().all(|(kept, _)| kept != path);
    OUTLINE.into_iter().chain([START]).filter(is_outdated).for_each(|path| editor.remove(path));
    if shape != "rectangle" || keys.contains_key("board.shape") {
        editor.set("board.shape", shape);
    }
    sizes.into_iter().for_each(|(path, size)| editor.set(path, size));
    Ok(editor.text())
}

/// The inventor's own text with the rules of `proposed`. If that cannot be had key by key, it is `proposed` itself.
pub fn adopt(file: &GameFile, text: &str, proposed: &str) -> Answer<String> {
    let wanted = file.compile(proposed)?;
    let old = keys_of(&file.compile(text)?);
    let mut new = keys_of(&wanted);
    new.retain(|path, _| path != "about" && !path.ends_with(".help"));
    let mut editor = Editor::new(text)?;
    for path in
        old.keys().filter(|&path| !new.contains_key(path) && path != "about" && !path.ends_with(".help"))
    {
        editor.remove(path);
    }
    for (path, value) in &new {
        if old.get(path).map(Value::to_string) == Some(value.to_string()) {
            continue;
        }
        let value =
            if path == START { start_picture(wanted.variant(), &[])?.into() } else { as_typed(value) };
        editor.set(path, value);
    }
    let edited = editor.text();
    let is_same = file.compile(&edited).is_ok_and(|game| game.variant() == wanted.variant());
    Ok(if is_same { edited } else { proposed.to_owned() })
}

/// Stored rules quote their numbers and flags, and people do not.
fn as_typed(value: &Value) -> Value {
    let bare = value.as_str().and_then(|text| text.parse::<Value>().ok());
    bare.filter(|bare| bare.is_integer() || bare.is_float() || bare.is_bool())
        .unwrap_or_else(|| value.clone())
}
