//! Games as pictures: an opening on one board, and a whole game to step through with no script.

use evenboard_env::view::{ActionView, Drawing, View};
use evenboard_env::{Game, Player, Turn};
use maud::{Markup, html};

use super::boards::{arrow, board, centre, ground, outlines, picture, pieces};
use crate::explain::{Example, Names, action_words};

/// Of a longer game, this many moves from each end are shown, and fewer if it has more pieces than chess.
const MOVES_FROM_EACH_END: usize = 100;
const CHESS_PIECES: usize = 32;
const ARROWS_ON_A_BOARD: usize = 2;

/// A move with its rolls, and the position after them.
struct Frame {
    view: View,
    /// Who moved, and how. `None` for the start.
    played: Option<(Player, ActionView)>,
    words: Vec<String>,
}

/// The set-up is part of the start. A roll that decides a move, or ends its turn, shares a frame with that move; any
/// other roll shares one with the move that follows it.
fn frames<G: Game>(game: &G, texts: &[String]) -> Vec<Frame> {
    let mut state = game.start();
    let mut frames = vec![Frame { view: game.view(&state), played: None, words: Vec::new() }];
    let mut waiting = Vec::new();
    for text in texts {
        let Ok(action) = game.parse_action(&state, text) else { break };
        let next = game.after(&state, action);
        let view = game.view(&next);
        let words = action_words(game, &state, action);
        let last = frames.last_mut().expect("there is a start");
        let roller = game.mover(&state);
        let ends_turn = game.turn(&next).outcome().is_some() || game.mover(&next) != roller;
        let follows_move = waiting.is_empty()
            && last
                .played
                .as_ref()
                .is_some_and(|(side, shown)| shown.odds.is_some() || *side == roller && ends_turn);
        match game.turn(&state) {
            _ if game.is_setting_up(&state) => last.view = view,
            Turn::Player(side) => {
                waiting.push(words);
                let played = Some((side, game.action_view(&state, action)));
                frames.push(Frame { view, played, words: std::mem::take(&mut waiting) });
            }
            _ if follows_move || game.turn(&next).outcome().is_some() => {
                last.words.append(&mut waiting);
                last.words.push(words);
                last.view = view;
                last.played.iter_mut().for_each(|(_, shown)| shown.odds = None);
            }
            _ => waiting.push(words),
        }
        state = next;
    }
    frames
}

impl Frame {
    fn caption(&self, names: &Names) -> String {
        match &self.played {
            Some((side, _)) => format!("{}: {}", names.title(*side), self.words.join(", ")),
            None => "The start".to_owned(),
        }
    }

    /// What the rules count for each side, such as `White: checks 2/5`.
    fn counts(&self, names: &Names) -> Vec<String> {
        let of_side = |colour: Player| {
            let notes =
                self.view.notes.iter().filter(|note| note.side == Some(colour) && note.label != "plays");
            let notes: Vec<_> = notes.map(|note| format!("{} {}", note.label, note.value)).collect();
            let seat = if self.view.is_swapped { !colour } else { colour };
            (!notes.is_empty()).then(|| format!("{}: {}", names.title(seat), notes.join(", ")))
        };
        Player::BOTH.into_iter().filter_map(of_side).collect()
    }
}

/// An opening as boards, each with its moves numbered on it and listed below it. Placements share one board.
pub(super) fn opening_diagrams<G: Game>(game: &G, names: &Names, texts: &[String]) -> Vec<Markup> {
    let frames = frames(game, texts);
    let moves: Vec<_> =
        (1..).zip(frames.iter().filter_map(|frame| Some((frame, &frame.played.as_ref()?.1)))).collect();
    let has_arrows = moves.iter().any(|(_, (_, shown))| shown.from.is_some());
    let diagram = |moves: &[(usize, (&Frame, &ActionView))]| {
        let view = &moves[moves.len() - 1].1.0.view;
        let place = |square| centre(&view.drawing, square);
        let marks = html! {
            @for (_, (_, shown)) in moves { (mark(&view.drawing, shown)) }
            @for (number, (_, shown)) in moves {
                @if let Some([x, y]) = shown.from.or(shown.to).map(place) {
                    g.number { circle cx=(x) cy=(y) r="27" {} text x=(x) y=(y) { (number) } }
                }
            }
        };
        html! {
            (board(view, "A position in the opening", marks))
            ol.moves start=(moves[0].0) { @for (_, (frame, _)) in moves { li { (frame.caption(names)) } } }
        }
    };
    moves.chunks(if has_arrows { ARROWS_ON_A_BOARD } else { moves.len().max(1) }).map(diagram).collect()
}

/// An arrow for a move, and a dot for a placement.
fn mark(drawing: &Drawing, shown: &ActionView) -> Markup {
    match [shown.from, shown.to].map(|square| square.map(|square| centre(drawing, square))) {
        [Some(from), Some(to)] => arrow(from, to),
        [None, Some([x, y])] => html! { circle.arrow cx=(x) cy=(y) r="14" {} },
        _ => html! {},
    }
}

/// It opens at the end, which shows how the game was won. Each frame follows a radio button that shows it, so the
/// arrow keys work too.
pub(super) fn stepper<G: Game>(game: &G, names: &Names, number: usize, example: &Example) -> Markup {
    let mut frames: Vec<_> = frames(game, &example.actions).into_iter().enumerate().collect();
    let moves = frames.len() - 1;
    let end = frames[moves].1.view.clone();
    let drawing = &end.drawing;
    let most_pieces = frames.iter().map(|(_, frame)| frame.view.pieces.len()).fold(CHESS_PIECES, usize::max);
    let from_each_end = MOVES_FROM_EACH_END * CHESS_PIECES / most_pieces;
    let is_cut = frames.len() > 2 * from_each_end;
    if is_cut {
        frames.drain(from_each_end..frames.len() - from_each_end);
    }
    let last = frames.len() - 1;
    let id = |index: usize| format!("g{number}-{index}");
    let position = |frame: &Frame| {
        let shown = frame.played.as_ref().map(|(_, shown)| shown);
        let touched = shown.iter().flat_map(|shown| shown.squares());
        let body = html! {
            use href={ "#g" (number) } {}
            path.lit d=(outlines(drawing, touched, 100)) {}
            (pieces(&frame.view))
            @if let Some(shown) = shown { (mark(drawing, shown)) }
        };
        if drawing.cells.is_empty() {
            html! { pre { (frame.view) } }
        } else {
            picture(drawing, "The position", body)
        }
    };
    html! {
        figure {
            figcaption {
                b { (example.title) }
                span { (names.gloss(&end.detail)) @if is_cut { " The middle of the game is left out." } }
            }
            svg.definitions aria-hidden="true" { defs { g id={ "g" (number) } { (ground(&end)) } } }
            div.stepper {
                @for (index, (count, frame)) in frames.iter().enumerate() {
                    input type="radio" name={ "g" (number) } id=(id(index)) aria-label={ "Move " (count) } checked[index == last];
                    div {
                        (position(frame))
                        nav {
                            label for=(id(0)) { "Start" }
                            label for=(id(index.saturating_sub(1))) { "Back" }
                            label for=(id((index + 1).min(last))) { "Next" }
                            label for=(id(last)) { "End" }
                        }
                        p {
                            @if *count > 0 { "Move " (count) " of " (moves) ". " }
                            (frame.caption(names))
                            @for line in frame.counts(names) { small { (line) } }
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::{AnyGame, GameRng};

    use super::*;

    /// The words of each move of a random game.
    fn random_game(variant: &str) -> Vec<Vec<String>> {
        let game = AnyGame::parse(variant).unwrap();
        let mut state = game.start();
        let mut rng = GameRng::new(3);
        let mut texts = Vec::new();
        while game.turn(&state).outcome().is_none() {
            let action = game.random_action(&state, &mut rng, &mut Vec::new());
            texts.push(game.action_text(&state, action));
            game.apply(&mut state, action);
        }
        frames(&game, &texts).into_iter().skip(1).map(|frame| frame.words).collect()
    }

    #[test]
    fn a_roll_that_decides_an_attack_follows_it() {
        let moves = random_game("dragon-chess");
        let rolled: Vec<_> = moves.iter().filter(|words| words.len() > 1).collect();
        assert!(!rolled.is_empty());
        for words in rolled {
            assert!(words[0].contains(" attacks "), "{words:?}");
            assert!(["hit", "miss"].contains(&words[1].as_str()), "{words:?}");
        }
    }

    #[test]
    fn a_roll_that_picks_the_piece_precedes_its_move() {
        for words in random_game("dice-chess:setup=standard") {
            assert!(words[0].starts_with("rolled") || words.len() == 1, "{words:?}");
            assert!(!words[words.len() - 1].starts_with("rolled"), "{words:?}");
        }
    }
}
