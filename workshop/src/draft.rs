//! What the page shows of a text as it is typed.

use std::collections::VecDeque;

use evenboard_env::plumbing::editing::pieces;
use evenboard_env::plumbing::rules_in_words;
use evenboard_env::view::ActionView;
use evenboard_env::{AnyGame, EnvError, Game, Player};
use evenboard_page::{Answer, drawn, rules_html};
use evenboard_support::mistakes::Mistake;
use serde_json::{Value, json};

use crate::edits::place;
use crate::game_file::GameFile;
use crate::toml_keys::{Editor, keys_of};

/// How many rolls and choices are tried on the way to a piece's first moves.
const MOST_STATES: usize = 400;

/// The game of `text`, or else its mistakes, with its board if they leave one.
pub fn check(file: &GameFile, text: &str) -> Answer {
    match file.compile(text) {
        Ok(game) => Ok(json!({ "mistakes": [], "game": described(&game)? })),
        Err(error) => {
            let board = file.compile_board(text).ok().as_ref().map(described).transpose()?;
            Ok(json!({ "mistakes": mistakes(file, error), "game": null, "board": board }))
        }
    }
}

fn described(game: &AnyGame) -> Answer {
    let variant = game.variant();
    let keys = keys_of(game);
    Ok(json!({
        "variant": variant.to_string(),
        "name": variant.spec().title(),
        "words": rules_in_words(variant).map(|words| rules_html(&words, variant)),
        "view": drawn(&game.view(&game.start())),
        "pieces": pieces(variant)?,
        "shape": keys.get("board.shape").and_then(|shape| shape.as_str()).unwrap_or("rectangle"),
        "keys": keys.keys().collect::<Vec<_>>(),
    }))
}

fn mistakes(file: &GameFile, error: EnvError) -> Vec<Value> {
    let shown = |mistake: &Mistake| match mistake.file.file_name() {
        Some(other) if mistake.file != file.rules.path() => {
            json!({ "message": format!("in {}: {}", other.display(), mistake.message) })
        }
        _ => {
            let (before, marked) = mistake.place();
            json!({ "message": mistake.message, "line": mistake.line, "before": before, "marked": marked })
        }
    };
    match error {
        EnvError::Mistakes(mistakes) => mistakes.all().iter().map(shown).collect(),
        EnvError::File { reason, .. } => vec![json!({ "message": format!("the text {reason}") })],
        other => vec![json!({ "message": other.to_string() })],
    }
}

/// What a piece with this letter could do from `square` at the start, if its side began, with any roll of the dice.
pub fn moves(file: &GameFile, text: &str, square: &str, letter: char) -> Answer<Vec<ActionView>> {
    let side = if letter.is_uppercase() { Player::White } else { Player::Black };
    let mut editor =
        Editor::new(&place(text, &file.compile_board(text)?, &[(square.to_owned(), Some(letter))])?)?;
    editor.set("board.first", side.to_string());
    let Ok(game) = file.compile_board(&editor.text()) else { return Ok(Vec::new()) };
    let mut moves = first_moves(&game, side);
    moves.retain(|action| action.from.is_some_and(|from| from.to_string() == square));
    Ok(moves)
}

/// The actions on the board that `side` can begin with, after whatever rolls and choices come first.
fn first_moves(game: &AnyGame, side: Player) -> Vec<ActionView> {
    let mut moves = Vec::new();
    let mut pending = VecDeque::from([game.start()]);
    for _ in 0..MOST_STATES {
        let Some(state) = pending.pop_front() else { break };
        let actions = game.actions(&state);
        let views: Vec<_> = actions.iter().map(|&action| game.action_view(&state, action)).collect();
        if views.iter().all(|view| view.to.is_none()) {
            pending.extend(actions.into_iter().map(|action| game.after(&state, action)));
        } else if game.mover(&state) == side {
            for view in views {
                if !moves.contains(&view) {
                    moves.push(view);
                }
            }
        }
    }
    moves
}
