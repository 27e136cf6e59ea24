//! How a game is won: the sections that `explain` writes, and that a study's report holds too.

use evenboard_env::view::View;
use evenboard_env::{Game, Player};
use evenboard_support::words::{capitalised, percent, whole_percent};
use maud::{Markup, html};

use super::boards::{board, icon, key, piece_art};
use super::elements::{bullets, figure, first_screen, fold, gallery, page, section, warnings};
use super::maps::square_map;
use super::stepper::{opening_diagrams, stepper};
use crate::explain::{Explanation, Names, Opening, SetUp, SetUps};
use crate::report::text::tenths;

const OPENINGS_DRAWN: usize = 3;
/// A first move other than the commonest is drawn from this share of the games on.
const SHARE_DRAWN: f64 = 0.1;

/// An explanation of `game` as a page of its own.
pub fn explanation_page<G: Game>(game: &G, explanation: &Explanation) -> String {
    let names = &Names::of(game);
    let heading = html! {
        h1 { "How the game is won" }
        p.aim { (names.gloss(&names.aim)) }
    };
    let picture = match explanation.examples.first() {
        Some(example) => stepper(game, names, 0, example),
        None => figure("The start", "", board(&game.view(&game.start()), "The start", html! {})),
    };
    let flaws = explanation.warnings.iter().filter(|flaw| flaw.is_serious());
    let score = explanation
        .white
        .map(|white| format!(", in which the score was {} for {}", white.words(), names.white()));
    let text = html! {
        (bullets(&explanation.reasons(names)))
        (warnings(flaws.map(|flaw| &flaw.text), true))
        (warnings(&explanation.cautions, false))
        p.note { "From " (explanation.source()) (score.unwrap_or_default()) ". " (names.introduction()) }
    };
    let body = html! {
        (piece_art())
        (first_screen(&explanation.variant, heading, picture, text))
        (sections(game, names, explanation, 1))
        (notes(explanation))
    };
    page("Explanation", &explanation.variant, body)
}

/// The examples before `first_example` are shown elsewhere.
pub(super) fn sections<G: Game>(
    game: &G,
    names: &Names,
    explanation: &Explanation,
    first_example: usize,
) -> Markup {
    let examples = explanation.examples.iter().enumerate().skip(first_example);
    let examples = html! { @for (number, example) in examples { (stepper(game, names, number, example)) } };
    let aim =
        if first_example == 0 && !names.has_short_aim() { names.gloss(&names.aim) } else { String::new() };
    let lead = format!(
        "{aim} Each board shows the end of a real game. Press Start to go through it from the beginning, or click the \
         bar above it to jump to a move.{}",
        key(&game.view(&game.start()))
    );
    let idle = explanation.warnings.iter().filter(|flaw| !flaw.is_serious()).map(|flaw| flaw.text.clone());
    html! {
        (section(
            if first_example == 0 { "How games end" } else { "More games" },
            &lead,
            gallery(examples),
        ))
        (openings(game, names, &explanation.openings))
        (setups(game, names, &explanation.setups))
        (pieces(explanation))
        (squares(game, explanation))
        (section("What seldom matters", "The game might be simpler without these.", bullets(&idle.collect::<Vec<_>>())))
    }
}

pub(super) fn notes(explanation: &Explanation) -> Markup {
    section("What these games cannot say", "", bullets(&explanation.notes))
}

fn openings<G: Game>(game: &G, names: &Names, first_moves: &[Opening]) -> Markup {
    let diagrams = |first: &Opening| {
        let line =
            std::iter::successors(Some(first), |opening| opening.replies.first()).last().unwrap_or(first);
        let note = format!("{} of the games began with this move.", capitalised(&whole_percent(first.share)));
        let captioned = |(index, diagram)| match index {
            0 => figure(&capitalised(first.last_move()), &note, diagram),
            _ => figure("And then", "", diagram),
        };
        opening_diagrams(game, names, &line.example)
            .into_iter()
            .enumerate()
            .map(captioned)
            .collect::<Vec<_>>()
    };
    let common = first_moves.iter().skip(1).filter(|first| first.share >= SHARE_DRAWN);
    let drawn = first_moves.first().into_iter().chain(common).take(OPENINGS_DRAWN);
    let tree = html! {
        @if !first_moves.is_empty() {
            p.note {
                "Open a move for the replies. The same moves in another order, or after another set-up or roll, are \
                 one opening. A move has a score only if enough games and players stand behind it."
            }
            (tree(names, first_moves))
        }
    };
    let body = html! {
        (gallery(html! { @for diagram in drawn.flat_map(diagrams) { (diagram) } }))
        (fold("All the common openings, with their scores", tree))
    };
    section("Openings", "The favourite first moves, each with the replies that usually follow.", body)
}

fn tree(names: &Names, list: &[Opening]) -> Markup {
    html! {
        @for (index, opening) in list.iter().enumerate() {
            @if opening.replies.is_empty() {
                div.opening.last { (last_move(names, opening)) }
            } @else {
                details.opening open[index == 0] {
                    summary { (last_move(names, opening)) }
                    (tree(names, &opening.replies))
                }
            }
        }
    }
}

fn last_move(names: &Names, opening: &Opening) -> Markup {
    html! {
        b { (opening.moves.len()) ". " (opening.last_move()) } " "
        i style={ "--share:" (percent(opening.share)) } {} " "
        span { "in " (whole_percent(opening.share)) " of the games" } " "
        @if let Some(white) = opening.white { span { (white.words()) " for " (names.white()) } " " }
        @if let Some(answer) = &opening.best_answer { span { (answer.sentence(names)) } }
    }
}

fn pieces(explanation: &Explanation) -> Markup {
    let ranked = explanation.ranked_pieces();
    let largest = ranked.first().map_or(1.0, |(_, piece)| piece.value.max(1.0));
    let body = html! {
        @if let Some(sentence) = explanation.unit_sentence() { p { (sentence) } }
        @if ranked.len() > 1 {
            div.worths {
                @for (name, piece) in &ranked {
                    @let [low, high] = piece.interval;
                    (icon(name))
                    span { (name) }
                    i style={ "--share:" (percent(piece.value.max(0.0) / largest)) } {}
                    span {
                        b { (tenths(piece.value)) } " "
                        small { @if low < high { "likely " (tenths(low)) " to " (tenths(high)) } @else { "the unit" } }
                    }
                }
            }
        }
    };
    section("What the pieces are worth", "", body)
}

fn squares<G: Game>(game: &G, explanation: &Explanation) -> Markup {
    let view = game.view(&game.start());
    let maps = html! {
        @for map in &explanation.squares {
            @let title = map.piece.as_ref().map_or("Any piece".to_owned(), |piece| format!("The {piece}"));
            (figure(&title, "", square_map(&view, map)))
        }
    };
    let lead = "A side with a piece on a green square scores more, and on a red one less: +3 turns 50% into 53%. That may be a \
         sign of winning as much as a cause. Where both sides have the piece, the map is White's.";
    section("Where the pieces stand well", lead, gallery(maps))
}

fn setups<G: Game>(game: &G, names: &Names, found: &[SetUps]) -> Markup {
    let shown = |title: String, side: Player, set_up: &SetUp| {
        let placed =
            game.parse_position(&set_up.position).ok().filter(|_| set_up.words.len() < set_up.actions.len());
        let body = html! {
            @if let Some(state) = placed {
                @let view = own_pieces(game, &state, side);
                (board(&view, &set_up.actions.join(" "), html! {}))
            }
            ul.moves { @for words in &set_up.words { li { (capitalised(words)) } } }
        };
        figure(
            &title,
            &format!("It scores {} against set-ups made at random.", whole_percent(set_up.own.score)),
            body,
        )
    };
    let body = html! {
        @for found in found {
            @let side = names.side(found.side);
            @if found.matter() {
                (gallery(html! {
                    (shown(format!("The best found for {side}"), found.side, &found.best))
                    (shown(format!("The worst found for {side}"), found.side, &found.worst))
                }))
            } @else {
                p { "No set-up for " (side) " was shown to be better than another." }
            }
        }
    };
    section("Set-ups", "", body)
}

/// The opponent's set-up is a random one, so it is left out.
fn own_pieces<G: Game>(game: &G, state: &G::State, side: Player) -> View {
    let mut view = game.view(state);
    view.pieces.retain(|placed| placed.piece.side == side || placed.piece.is_neutral);
    view
}
