//! [`PartLayout::read`] and `PolicyRows::within_tables` as operators, for every action index at once.
//!
//! As in those tables, a square or a piece counts from 1, and 0 is none.

use evenboard_env::{ActionShape, Game, PartLayout};

use super::proto::{Element, Graph};
use crate::network::table_starts;

const COLUMNS: &[(&str, i64)] = &[("axis", 1)];

fn code(part: Option<impl Into<usize>>) -> usize {
    part.map_or(0, |part| part.into() + 1)
}

/// Turns the scores of the policy's rows (batch × rows) into logits (batch × actions).
pub(super) fn logits<G: Game>(
    graph: &mut Graph,
    game: &G,
    layout: &PartLayout,
    flat_observation: &str,
    scores: &str,
) -> String {
    let shapes: Vec<_> = (0..game.encoding().actions).map(|index| game.action_shape(index)).collect();
    let padding = graph.bounds("padding", &[0, 1, 0, 0]);
    let padded = graph.op("Pad", &[flat_observation, &padding]);
    let entries = graph.cast(&padded, Element::Int32);
    let mut reader = Reader { graph, layout, shapes, entries };

    let mover = reader.pieces("own", layout.own_plane, |shape| shape.from.filter(|_| shape.piece.is_none()));
    let named = reader.per_action("named_piece", |shape| code(shape.piece));
    let piece = reader.graph.op("Add", &[&mover, &named]);
    let takes = reader.pieces("enemy", layout.enemy_plane, |shape| shape.to);
    let to = reader.per_action("to", |shape| code(shape.to));
    let piece_and_to = reader.pair("places", &piece, layout.places + 1, &to);
    let piece_and_takes = reader.pair("pieces", &piece, layout.pieces + 1, &takes);
    let flags = reader.flags(&piece_and_to);
    let piece_and_flags = reader.pair("flag_values", &piece, 4, &flags);

    let [from_start, to_start, takes_start, kind_start, flags_start] =
        table_starts(layout.places, layout.pieces, layout.kinds);
    let fixed_rows = [
        reader.per_action("from_rows", |shape| from_start + code(shape.from)),
        reader.per_action("kind_rows", |shape| kind_start + usize::from(shape.kind)),
    ];
    let mut terms = fixed_rows.map(|rows| graph.op_with("Gather", &[scores, &rows], COLUMNS)).to_vec();
    for (name, start, within) in [
        ("to_rows", to_start, piece_and_to),
        ("takes_rows", takes_start, piece_and_takes),
        ("flag_rows", flags_start, piece_and_flags),
    ] {
        let start = graph.indices(name, &[], [start]);
        let rows = graph.op("Add", &[&within, &start]);
        terms.push(graph.op_with("GatherElements", &[scores, &rows], COLUMNS));
    }
    graph.op("Sum", &terms.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Where a place of a piece's plane is, in the observation after a leading zero.
fn entry(layout: &PartLayout, first_plane: usize, piece: usize, place: usize) -> usize {
    if piece == 0 || place == 0 { 0 } else { layout.entry(first_plane + piece - 1, place) }
}

/// Its methods give integers, batch × actions.
struct Reader<'a> {
    graph: &'a mut Graph,
    layout: &'a PartLayout,
    shapes: Vec<ActionShape>,
    /// The flat observation after a leading zero, which stands in wherever there is no square or no piece.
    entries: String,
}

impl Reader<'_> {
    fn per_action(&mut self, name: &str, value: impl Fn(&ActionShape) -> usize) -> String {
        self.graph.indices(name, &[self.shapes.len()], self.shapes.iter().map(value))
    }

    /// One side's piece on a square of each action.
    fn pieces(&mut self, side: &str, plane: usize, square: fn(&ActionShape) -> Option<u16>) -> String {
        let layout = self.layout;
        let places = layout.places + 1;
        let pieces = self.layout.pieces + 1;
        let table =
            (0..places).flat_map(|place| (0..pieces).map(move |piece| entry(layout, plane, piece, place)));
        let table = self.graph.indices(&format!("{side}_entries"), &[places, pieces], table);
        let one_hot = self.graph.op_with("Gather", &[&self.entries, &table], COLUMNS);
        // ArgMax takes the first of equals, so an empty square gives 0.
        let board = self.graph.op_with("ArgMax", &[&one_hot], &[("axis", 2), ("keepdims", 0)]);
        let board = self.graph.cast(&board, Element::Int32);
        let places = self.per_action(&format!("{side}_places"), |shape| code(square(shape)));
        self.graph.op_with("Gather", &[&board, &places], COLUMNS)
    }

    /// Twice whether the piece threatens the goal from its target, plus whether the target is attacked.
    fn flags(&mut self, piece_and_to: &str) -> String {
        let layout = self.layout;
        let places = layout.places + 1;
        let PartLayout { pieces, threat_plane, attacked_plane, .. } = *layout;
        let len = (pieces + 1) * places;
        let table = (0..len).map(|index| entry(layout, threat_plane, index / places, index % places));
        let table = self.graph.indices("threat_entries", &[len], table);
        let threats = self.graph.op_with("Gather", &[&self.entries, &table], COLUMNS);
        let threatens = self.graph.op_with("GatherElements", &[&threats, piece_and_to], COLUMNS);
        let targets =
            self.per_action("attacked_entries", |shape| entry(layout, attacked_plane, 1, code(shape.to)));
        let exposed = self.graph.op_with("Gather", &[&self.entries, &targets], COLUMNS);
        self.pair("two", &threatens, 2, &exposed)
    }

    /// `major * stride + minor`.
    fn pair(&mut self, stride_name: &str, major: &str, stride: usize, minor: &str) -> String {
        let stride = self.graph.indices(stride_name, &[], [stride]);
        let scaled = self.graph.op("Mul", &[major, &stride]);
        self.graph.op("Add", &[&scaled, minor])
    }
}
