//! Which squares matter: a weight for each piece on each square, fitted beside the material.

use std::collections::{BTreeMap, BTreeSet};

use evenboard_env::Player;
use evenboard_env::view::{Drawing, DrawnCell, Piece, Square, View};
use rayon::prelude::*;

use super::jackknife::MIN_GAMES;
use super::pieces::{MATERIAL_PENALTY, leads};
use super::regression::{Row, fit};
use super::results::SquareMap;
use super::trace::{GameTrace, Kind};

/// As strong as about this many times four games, so that a square that few games used stays near zero.
const SQUARE_PENALTY: f64 = 8.0;
/// A map is shown only if two halves of the games agree on it this well, over this many squares.
const MIN_AGREEMENT: f64 = 0.4;
const MIN_SQUARES: usize = 8;
/// The logistic curve's slope in an even game.
const SCORE_PER_WEIGHT: f64 = 0.25;

struct Layout<'a> {
    drawing: &'a Drawing,
    width: usize,
    height: usize,
    /// The kinds of which a black piece counts on the cell that is opposite its own.
    turned: BTreeSet<Kind>,
    kinds: Vec<Kind>,
}

/// A map for all pieces alike if both sides have the same, and one for each kind, as far as the games support them.
pub(super) fn square_maps(traces: &[GameTrace], view: &View) -> Vec<SquareMap> {
    let drawing = &*view.drawing;
    let [white, black] = Player::BOTH.map(|side| {
        pieces(traces)
            .filter(|(_, piece)| piece.side == side)
            .map(|(_, piece)| piece.kind)
            .collect::<BTreeSet<_>>()
    });
    let layout = Layout {
        drawing,
        width: view.width.into(),
        height: view.height.into(),
        // A kind that Black alone has is drawn where it stands.
        turned: if share_one_view(traces, drawing) { BTreeSet::new() } else { &white & &black },
        kinds: Vec::from_iter(&white | &black),
    };
    let mut maps = if white == black { layout.maps(traces, &[None]) } else { Vec::new() };
    if layout.kinds.len() > 1 {
        maps.extend(layout.maps(traces, &layout.kinds.iter().copied().map(Some).collect::<Vec<_>>()));
    }
    maps
}

fn pieces(traces: &[GameTrace]) -> impl Iterator<Item = &(Square, Piece)> {
    traces.iter().flat_map(|trace| &trace.snapshots).flat_map(|snapshot| &snapshot.pieces)
}

/// Whether both sides plainly use the same cells, and not opposite ones. A game in code may leave its drawing to the
/// default, which takes it for chess.
fn share_one_view(traces: &[GameTrace], drawing: &Drawing) -> bool {
    let mut visits = BTreeMap::<Square, [f64; 2]>::new();
    pieces(traces).for_each(|(square, piece)| visits.entry(*square).or_default()[piece.side.index()] += 1.0);
    let visits_by = |side: Player, square| visits.get(&square).map_or(0.0, |visits| visits[side.index()]);
    let mismatch = |image: fn(&DrawnCell) -> Square| -> f64 {
        let gap =
            |cell: &DrawnCell| visits_by(Player::Black, cell.square) - visits_by(Player::White, image(cell));
        drawing.cells.iter().map(|cell| gap(cell).abs()).sum()
    };
    2.0 * mismatch(|cell| cell.square) < mismatch(|cell| cell.opposite)
}

impl Layout<'_> {
    fn maps(&self, traces: &[GameTrace], planes: &[Option<Kind>]) -> Vec<SquareMap> {
        let first = self.kinds.len() + 1;
        let area = self.width * self.height;
        let column = |&(square, piece): &(Square, Piece)| {
            let plane = planes.iter().position(|&kind| kind == Some(piece.kind)).unwrap_or(0);
            let opposite = self
                .drawing
                .cell(square)
                .filter(|_| piece.side == Player::Black && self.turned.contains(piece.kind));
            let Square { file, rank } = opposite.map_or(square, |cell| cell.opposite);
            (
                first + plane * area + usize::from(rank) * self.width + usize::from(file),
                f64::from(piece.side.sign()),
            )
        };
        let mut rows = Vec::new();
        let mut games = vec![0; first + planes.len() * area];
        for trace in traces {
            let mut used = BTreeSet::new();
            for snapshot in &trace.snapshots {
                let features =
                    [leads(&self.kinds, &snapshot.material), snapshot.pieces.iter().map(column).collect()]
                        .concat();
                used.extend(features.iter().map(|&(column, _)| column));
                let row = Row {
                    features: merged(features),
                    score: trace.colour_score,
                    weight: 1.0 / trace.snapshots.len() as f64,
                };
                rows.push((trace.played.seating.opening_id % 2, row));
            }
            used.into_iter().for_each(|column| games[column] += 1);
        }
        let penalties = [vec![MATERIAL_PENALTY; first], vec![SQUARE_PENALTY; games.len() - first]].concat();
        let fit_half = |half: u64| {
            let rows: Vec<_> = rows.iter().filter(|(own, _)| *own == half).map(|(_, row)| row).collect();
            fit(&rows, &penalties, vec![0.0; penalties.len()])
        };
        let halves: Vec<_> = [0, 1].into_par_iter().map(fit_half).collect();

        let map = |(plane, kind): (usize, &Option<Kind>)| {
            let columns = first + plane * area..first + (plane + 1) * area;
            let seen: Vec<_> = columns.clone().filter(|&column| games[column] >= MIN_GAMES).collect();
            let [one, other] =
                [0, 1].map(|half| centred(seen.iter().map(|&column| halves[half][column]).collect()));
            let agreement = dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt();
            let worth = |column| {
                seen.binary_search(&column).ok().map(|at| SCORE_PER_WEIGHT * (one[at] + other[at]) / 2.0)
            };
            let ranks =
                columns.map(worth).collect::<Vec<_>>().chunks(self.width.max(1)).map(<[_]>::to_vec).collect();
            let is_supported =
                seen.len() >= MIN_SQUARES && agreement >= MIN_AGREEMENT.max(2.0 / (seen.len() as f64).sqrt());
            is_supported.then(|| SquareMap { piece: kind.map(str::to_owned), ranks, agreement })
        };
        planes.iter().enumerate().filter_map(map).collect()
    }
}

/// Both sides may hold the same square of their own, and then cancel out.
fn merged(mut features: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    features.sort_by_key(|&(column, _)| column);
    let sums =
        features.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|&(_, value)| value).sum()));
    sums.filter(|&(_, sum)| sum != 0.0).collect()
}

fn centred(values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.into_iter().map(|value| value - mean).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
