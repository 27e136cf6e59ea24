//! Finding the legal actions that a text names.

use evenboard_support::lines::{check_length, excerpt};
use evenboard_support::names::{expected, normalise};

use super::{Action, Game, Turn};
use crate::EnvError;
use crate::notation::algebraic::{Legal, meanings};
use crate::notation::paths::parse_path;
use crate::view::Square;

/// The search for a path that is given only by its ends gives up after this many actions.
const MAX_PATH_ACTIONS: usize = 10_000;

pub(super) fn parse<G: Game>(game: &G, state: &G::State, text: &str) -> Result<Action, EnvError> {
    let refuse = |reason: String| EnvError::action(excerpt(text), reason);
    check_length(text).map_err(refuse)?;
    let mut named: Vec<_> =
        game.actions(state).into_iter().map(|action| (game.action_text(state, action), action)).collect();
    if let Some(&(_, action)) = named.iter().find(|(name, _)| name == text) {
        return Ok(action);
    }
    if named.is_empty() {
        return Err(refuse("the game is over".to_owned()));
    }
    named.sort();
    let wanted = normalise(text).replace(char::is_whitespace, "");
    let in_other_case = named.iter().find(|(name, _)| normalise(name) == wanted);
    let legal: Vec<_> = named
        .iter()
        .map(|&(ref text, action)| Legal { action, text, view: game.action_view(state, action) })
        .collect();
    // Algebraic notation comes first, in which `B1c3` is a bishop's move and not b1c3.
    match (&meanings(text, &game.view(state), &legal)[..], in_other_case) {
        ([only], _) => Ok(only.action),
        (_, Some(&(_, action))) => Ok(action),
        ([], None) => {
            // A step's name may stand before an action that needs none.
            let with_step = |legal: &&Legal| {
                let step =
                    wanted.strip_suffix(&normalise(legal.text)).and_then(|rest| rest.strip_suffix(':'));
                let words: Vec<_> = legal.view.label.split([' ', ':']).collect();
                (1..=words.len()).any(|count| step == Some(&normalise(&words[..count].join("-"))))
            };
            if let Some(legal) = legal.iter().find(with_step) {
                return Ok(legal.action);
            }
            let due = if game.turn(state) == Turn::Chance { ", where a roll comes first" } else { "" };
            let hint = expected(text, named.iter().map(|(name, _)| name));
            Err(refuse(format!("not legal in `{}`{due}{hint}", game.position(state))))
        }
        (several, None) => {
            let texts: Vec<_> = several.iter().map(|legal| legal.text).collect();
            Err(refuse(format!("could be {}; say which", texts.join(" or "))))
        }
    }
}

pub(super) fn parse_move<G: Game>(game: &G, state: &G::State, text: &str) -> Result<Vec<Action>, EnvError> {
    let error = match parse(game, state, text) {
        Ok(action) => return Ok(vec![action]),
        Err(error) => error,
    };
    let squares = check_length(text).ok().and_then(|()| parse_path(text, &game.view(state).drawing));
    let paths = squares.map(|squares| paths_through(game, state, &squares)).unwrap_or_default();
    match <[_; 1]>::try_from(paths) {
        Ok([path]) => Ok(path),
        Err(paths) if paths.is_empty() => Err(error),
        Err(_) => Err(EnvError::action(excerpt(text), "fits several paths; name every square on the way")),
    }
}

/// The ways in which one piece can go through these squares in order within its turn, and stop on the last.
fn paths_through<G: Game>(game: &G, state: &G::State, squares: &[Square]) -> Vec<Vec<Action>> {
    let turn = game.turn(state);
    let mut complete = Vec::new();
    let mut open = vec![(state.clone(), squares[0], &squares[1..], Vec::new())];
    for _ in 0..MAX_PATH_ACTIONS {
        let Some((state, at, ahead, path)) = open.pop() else { break };
        for action in game.actions(&state) {
            let view = game.action_view(&state, action);
            let Some(to) = view.to.filter(|_| view.from == Some(at)) else { continue };
            let ahead = ahead.strip_prefix(&[to]).unwrap_or(ahead);
            let path = [&path[..], &[action]].concat();
            let next = game.after(&state, action);
            if ahead.is_empty() {
                complete.push(path);
            } else if game.turn(&next) == turn {
                open.push((next, to, ahead, path));
            }
        }
    }
    // A path that names every square is meant before one that passes others between them.
    if complete.iter().any(|path| path.len() + 1 == squares.len()) {
        complete.retain(|path| path.len() + 1 == squares.len());
    }
    complete
}
