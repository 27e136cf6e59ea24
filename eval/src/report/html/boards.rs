//! Boards as pictures. They are drawn from views, so any shape of cell and any size will do.

use std::collections::BTreeSet;

use evenboard_env::Player;
use evenboard_env::view::{Drawing, DrawnCell, Look, PIECE_ART, Piece, Placed, Point, Square, View};
use maud::{Markup, PreEscaped, html};

/// Around the board, for its labels.
const MARGIN: i32 = Drawing::UNIT * 65 / 100;
/// Room for the line around the outermost cells.
const OUTLINE: i32 = 3;
/// The labels grow with the board between these sizes, so that they stay legible.
const LABEL_SIZES: [i32; 2] = [24, 56];
const ARROW_WIDTH: f64 = 16.0;
const ARROW_HEAD: f64 = 40.0;

/// The pictures of the pieces. A page with boards holds them once.
pub(super) fn piece_art() -> Markup {
    let symbols = PIECE_ART.split_once('>').and_then(|(_, rest)| rest.rsplit_once('<')).unwrap_or_default().0;
    let kinds = symbols.split("id=\"piece-").skip(1).filter_map(|rest| rest.split('"').next());
    html! {
        svg.definitions aria-hidden="true" {
            (PreEscaped(symbols))
            defs {
                @for kind in kinds {
                    use id={ "at-" (kind) } href={ "#piece-" (kind) } x="-50" y="-50" width="100" height="100" {}
                }
            }
        }
    }
}

/// The board without its pieces. A goal is outlined in the colour of the side that makes for it.
pub(super) fn ground(view: &View) -> Markup {
    let drawing = &view.drawing;
    // Three shades would hide what is drawn on hexagons, so those have one, and borders.
    let is_chequered = drawing.look == Look::Cells && drawing.outline.len() == 4;
    let shade = |cell: &DrawnCell| if is_chequered { cell.shade } else { 2 };
    let lines = drawing.lines.iter().map(|[[x, y], [to_x, to_y]]| format!("M{x} {y}L{to_x} {to_y}"));
    let label_size = (drawing.size[0].max(drawing.size[1]) / 24).clamp(LABEL_SIZES[0], LABEL_SIZES[1]);
    html! {
        g.ground font-size=(label_size) {
            @for own in 0..3 {
                @let cells = drawing.cells.iter().filter(|cell| shade(cell) == own);
                path.bordered[drawing.look == Look::Cells && !is_chequered] fill={ "var(--shade-" (own) ")" }
                    d=(outlines(drawing, cells.map(|cell| cell.square), 100)) {}
            }
            path.lines d=(lines.collect::<String>()) {}
            path.landmark d=(outlines(drawing, view.landmarks.iter().map(|landmark| landmark.0), 30)) {}
            path.white-goal d=(outlines(drawing, marked_goals(view, Player::White), 86)) {}
            path.black-goal d=(outlines(drawing, marked_goals(view, Player::Black), 72)) {}
            @for label in &drawing.labels { text x=(label.at[0]) y=(label.at[1]) { (label.text) } }
        }
    }
}

/// A goal that is one whole rank needs no outline.
fn marked_goals(view: &View, side: Player) -> Vec<Square> {
    let goals: Vec<_> = view.goals.iter().filter(|goal| goal.1 == side).map(|goal| goal.0).collect();
    let rank = view
        .drawing
        .cells
        .iter()
        .map(|cell| cell.square)
        .filter(|square| goals.first().is_some_and(|goal| goal.rank == square.rank));
    if rank.collect::<BTreeSet<_>>() == goals.iter().copied().collect() { Vec::new() } else { goals }
}

/// What the outlines on a board mean, if it has any.
pub(super) fn key(view: &View) -> &'static str {
    let has_goals = Player::BOTH.into_iter().any(|side| !marked_goals(view, side).is_empty());
    if has_goals { " Each side's goal is outlined in its colour." } else { "" }
}

/// A path around each of the squares, at `percent` of its size.
pub(super) fn outlines(drawing: &Drawing, squares: impl IntoIterator<Item = Square>, percent: i32) -> String {
    let outline = |cell: &DrawnCell| {
        let corner = |[x, y]: &Point| {
            format!("{} {}", cell.centre[0] + x * percent / 100, cell.centre[1] + y * percent / 100)
        };
        format!("M{}z", drawing.outline.iter().map(corner).collect::<Vec<_>>().join(" "))
    };
    squares.into_iter().filter_map(|square| drawing.cell(square)).map(outline).collect()
}

pub(super) fn centre(drawing: &Drawing, square: Square) -> Point {
    drawing.cell(square).map_or([0; 2], |cell| cell.centre)
}

/// A frame that fits the board and its labels.
pub(super) fn picture(drawing: &Drawing, label: &str, body: Markup) -> Markup {
    let places = || drawing.labels.iter().map(|label| label.at);
    let reach = MARGIN / 2;
    let [left, top] = [0, 1].map(|axis| places().map(|at| at[axis] - reach).fold(0, i32::min));
    let [right, bottom] =
        [0, 1].map(|axis| places().map(|at| at[axis] + reach).fold(drawing.size[axis] + OUTLINE, i32::max));
    html! {
        svg.board role="img" aria-label=(label) viewBox=(format!("{left} {top} {} {}", right - left, bottom - top)) {
            (body)
        }
    }
}

fn class_of(piece: Piece) -> &'static str {
    match piece.side {
        _ if piece.is_neutral => "neutral-men",
        Player::White => "white-men",
        Player::Black => "black-men",
    }
}

/// A kind that has no picture is a man with its name or its letter.
fn figure(kind: &str, letter: char, [x, y]: Point, height: usize) -> Markup {
    let has_picture = PIECE_ART.contains(&format!("id=\"piece-{kind}\""));
    html! {
        use href={ "#at-" (if has_picture { kind } else { "stone" }) } x=(x) y=(y) {}
        @if height > 0 { text x=(x) y=(y) { (height) } }
        @else if !has_picture { text.name x=(x) y=(y) { (short_name(kind, letter)) } }
    }
}

/// A name that was cut short could be another word.
fn short_name(kind: &str, letter: char) -> String {
    const WHOLE: usize = 5;
    if kind.chars().count() <= WHOLE { kind.to_owned() } else { letter.to_uppercase().to_string() }
}

pub(super) fn pieces(view: &View) -> Markup {
    html! {
        @for class in ["white-men", "black-men", "neutral-men"] {
            g class=(class) {
                @for Placed { square, piece, stack, .. } in view.pieces.iter().filter(|placed| class_of(placed.piece) == class) {
                    (figure(piece.kind, piece.letter, centre(&view.drawing, *square), stack.len()))
                }
            }
        }
    }
}

/// One white piece, to stand beside its name.
pub(super) fn icon(kind: &str) -> Markup {
    let initial = kind.chars().next().unwrap_or_default();
    html! { svg.board.icon aria-hidden="true" viewBox="-50 -50 100 100" { g.white-men { (figure(kind, initial, [0, 0], 0)) } } }
}

/// A position, with `marks` over it. A game that draws no board is shown as text.
pub(super) fn board(view: &View, label: &str, marks: Markup) -> Markup {
    if view.drawing.cells.is_empty() {
        return html! { pre { (view) } };
    }
    picture(&view.drawing, label, html! { (ground(view)) (pieces(view)) (marks) })
}

/// The point that lies `share` of the way from one to another.
pub(super) fn along(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (share * f64::from(to[axis] - from[axis])).round() as i32)
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    f64::from(to[0] - from[0]).hypot(f64::from(to[1] - from[1]))
}

/// An arrow that stops short of the piece that it points to.
pub(super) fn arrow(from: Point, to: Point) -> Markup {
    let length = distance(from, to);
    let tip = length - 0.22 * f64::from(Drawing::UNIT);
    let neck = tip - ARROW_HEAD;
    let corner = |(forward, aside): (f64, f64)| {
        let [x, y] = [0, 1].map(|axis| f64::from(to[axis] - from[axis]) / length);
        let [from_x, from_y] = from.map(f64::from);
        format!("{:.0} {:.0}", from_x + forward * x - aside * y, from_y + forward * y + aside * x)
    };
    let half = ARROW_WIDTH / 2.0;
    let head = ARROW_HEAD / 2.0;
    let corners =
        [(0.0, half), (neck, half), (neck, head), (tip, 0.0), (neck, -head), (neck, -half), (0.0, -half)];
    html! { @if neck > 0.0 { path.arrow d={ "M" (corners.map(corner).join(" ")) "z" } {} } }
}
