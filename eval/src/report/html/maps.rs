//! Figures drawn on the board: what each first move gives, and what each square is worth.

use evenboard_env::view::{ActionView, Drawing, Point, Square, View};
use evenboard_env::{Game, Player};
use evenboard_support::words::{capitalised, whole_percent};
use maud::{Markup, html};

use super::boards::{along, board, centre, distance, ground, outlines, picture};
use crate::explain::{Names, SquareMap, action_words};
use crate::study::MoveValue;

/// A square is coloured fully from this difference in score on, or from the map's largest if that is more.
const FULL_COLOUR: f64 = 0.02;
/// On a board with more cells, numbers would be too small to read.
const MOST_NUMBERED_CELLS: usize = 100;
const PLACEMENT_RADIUS: i32 = 43;
const MOVE_RADIUS: i32 = 36;
/// Three such labels fit on one square.
const SHARED_RADIUS: i32 = 24;
/// Where moves share a destination, their labels stand this far short of its centre.
const SHARED_OFFSETS: [f64; 4] = [36.0, -22.0, 85.0, 135.0];
/// The moves that find no room on the board are listed, up to this many.
const MOST_LISTED: usize = 4;

impl MoveValue {
    fn label(&self, is_small: bool) -> String {
        let either = |word: &str, sign: &str| if is_small { sign } else { word }.to_owned();
        match self.score {
            1.0 if self.proven => either("win", "✓"),
            0.0 if self.proven => either("loss", "✗"),
            0.5 if self.proven => either("even", "="),
            score => format!("{:.0}", 100.0 * score),
        }
    }

    /// The class for its colour.
    fn tone(&self, margin: f64) -> &'static str {
        match self.score - 0.5 {
            edge if edge.abs() <= margin => "fair",
            edge if edge > 0.0 => "white",
            _ => "black",
        }
    }

    fn words(&self, names: &Names) -> String {
        let proven = if self.proven { ", proven" } else { "" };
        let fairest = if self.fairest { ", the fairest" } else { "" };
        format!("{} for {}{proven}{fairest}", whole_percent(self.score), names.white())
    }
}

/// A move's label on the board.
struct Badge<'a> {
    scored: &'a MoveValue,
    words: String,
    from: Option<Point>,
    at: Point,
    radius: i32,
}

/// The first moves on the board. Those that have no square, or no room, are listed below it.
pub(super) fn move_map<G: Game>(
    game: &G,
    state: &G::State,
    names: &Names,
    moves: &[MoveValue],
    margin: f64,
) -> Markup {
    let view = game.view(state);
    let mut legal: Vec<_> = moves
        .iter()
        .filter_map(|scored| {
            let action = game.parse_action(state, &scored.action).ok()?;
            Some((scored, game.action_view(state, action), action_words(game, state, action)))
        })
        .collect();
    let place = |square: Option<Square>| square.map(|square| centre(&view.drawing, square));
    let length = |shown: &ActionView| {
        place(shown.from).zip(place(shown.to)).map_or(0.0, |(from, to)| distance(from, to))
    };
    // A short move has the most room to give way. Of equals the mover's best stays first.
    legal.sort_by(|a, b| length(&b.1).total_cmp(&length(&a.1)));
    let mut badges: Vec<Badge> = Vec::new();
    let mut listed = Vec::new();
    for (scored, shown, words) in &legal {
        let [from, to] = [shown.from, shown.to].map(place);
        let is_shared = legal.iter().filter(|other| other.1.to == shown.to).count() > 1;
        let (places, radius) = match (from, to) {
            (Some(from), Some(to)) if is_shared && from != to => {
                let short_by = |offset: f64| along(to, from, offset / distance(from, to));
                (SHARED_OFFSETS.map(short_by).to_vec(), SHARED_RADIUS)
            }
            (Some(_), Some(to)) => (vec![to], MOVE_RADIUS),
            (from, to) => (Vec::from_iter(to.or(from)), PLACEMENT_RADIUS),
        };
        let is_free = |at: &Point| {
            badges.iter().all(|other| distance(other.at, *at) >= f64::from(radius + other.radius))
        };
        match places.into_iter().find(is_free) {
            Some(at) => badges.push(Badge { scored, words: words.clone(), from, at, radius }),
            None => listed.push((*scored, words)),
        }
    }
    listed.sort_by_key(|(scored, _)| (!scored.fairest, moves.iter().position(|other| other == *scored)));
    let marks = html! {
        @for Badge { from, at, .. } in &badges {
            @if let Some([x, y]) = from { path.way d=(format!("M{x} {y}L{} {}", at[0], at[1])) {} }
        }
        @for Badge { scored, words, at: [x, y], radius, .. } in &badges {
            @let label = scored.label(*radius == SHARED_RADIUS);
            g class={ "badge " (scored.tone(margin)) } font-size=(radius * if label.chars().count() > 2 { 76 } else { 112 } / 100) {
                title { (words) ": " (scored.words(names)) }
                circle.fairest[scored.fairest] cx=(x) cy=(y) r=(radius) {}
                text x=(x) y=(y) { (label) }
            }
        }
    };
    let tones = [
        ("white", format!("good for {}", names.side(Player::White))),
        ("fair", "about even".to_owned()),
        ("black", format!("good for {}", names.side(Player::Black))),
    ];
    html! {
        (board(&view, "The start, with what each first move gives", marks))
        div.legend.badges {
            @for (tone, meaning) in tones {
                @if badges.iter().any(|badge| badge.scored.tone(margin) == tone) { span { i class=(tone) {} (meaning) } }
            }
            @if badges.iter().any(|badge| badge.scored.fairest) { span { i.fairest {} "the fairest, for the pie rule" } }
        }
        @if !listed.is_empty() {
            p.note { "These moves are not shown on the board:" }
            ul.moves {
                @for (scored, words) in listed.iter().take(MOST_LISTED) {
                    li { (capitalised(words)) ": " (scored.words(names)) }
                }
                @if listed.len() > MOST_LISTED { li { (listed.len() - MOST_LISTED) " more are in study.json." } }
            }
        }
    }
}

pub(super) fn square_map(view: &View, map: &SquareMap) -> Markup {
    let drawing: &Drawing = &view.drawing;
    let worth_of = |Square { file, rank }| *map.ranks.get(usize::from(rank))?.get(usize::from(file))?;
    let worths = || drawing.cells.iter().filter_map(|cell| Some((cell, worth_of(cell.square)?)));
    let largest = worths().fold(FULL_COLOUR, |largest, (_, worth)| largest.max(worth.abs()));
    let body = html! {
        (ground(view))
        @for (cell, worth) in worths() {
            @let points = (100.0 * worth).round() as i32;
            @let opacity = format!("{:.2}", 0.7 * worth.abs() / largest);
            path.good[worth > 0.0].poor[worth <= 0.0] opacity=(opacity) d=(outlines(drawing, [cell.square], 100)) {}
            @if points != 0 && drawing.cells.len() <= MOST_NUMBERED_CELLS {
                text.worth x=(cell.centre[0]) y=(cell.centre[1]) { (format!("{points:+}")) }
            }
        }
    };
    html! { div.map { (picture(drawing, "What each square is worth", body)) } }
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    use super::*;

    /// The map of all of a variant's first moves, and their number.
    fn map_of(variant: &str) -> (String, usize) {
        let game = AnyGame::parse(variant).unwrap();
        let start = game.start();
        let texts: Vec<_> =
            game.actions(&start).into_iter().map(|action| game.action_text(&start, action)).collect();
        let scored = texts.iter().enumerate().map(|(index, action)| MoveValue {
            action: action.clone(),
            score: 0.7,
            proven: false,
            games: 10,
            fairest: index == 1,
        });
        let map = move_map(&game, &start, &Names::of(&game), &scored.collect::<Vec<_>>(), 0.05);
        (map.into_string(), texts.len())
    }

    #[test]
    fn every_first_move_finds_room_on_boards_of_any_shape() {
        for variant in [
            "hex",
            "breakthrough",
            "havannah",
            "gomoku:size=19",
            "chess",
            "checkers",
            "first-to-8",
            "nine-mens-morris",
        ] {
            let (map, moves) = map_of(variant);
            assert_eq!(map.matches("class=\"badge white\"").count(), moves, "{variant}");
            assert_eq!(map.matches("<circle class=\"fairest\"").count(), 1, "{variant}");
        }
    }

    #[test]
    fn a_choice_without_a_square_is_listed() {
        assert!(map_of("dragon-chess").0.contains("Aggressive on dark squares: 70% for White"));
    }
}
