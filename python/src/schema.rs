//! What encoding 2 says of its cells, its actions and its symmetries.

use evenboard_env::view::Square;
use evenboard_env::{AnyGame, Player, Schema};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::Object;
use crate::permutations::permutations;

fn schema(game: &AnyGame) -> PyResult<Schema> {
    let unnamed =
        || PyValueError::new_err("encoding 1 does not describe itself; use Game(variant, encoding=2)");
    game.schema().ok_or_else(unnamed)
}

/// The cell at each place of a plane, as `player` sees the board.
pub fn cell_names(game: &AnyGame, player: Player) -> PyResult<Vec<Option<String>>> {
    let files = game.encoding().shape[2];
    let black_places = schema(game)?.black_places;
    let mut names = vec![None; black_places.len()];
    for (place, black_place) in black_places.into_iter().enumerate() {
        let Some(black_place) = black_place else { continue };
        let square = Square { file: (place % files) as u8, rank: (place / files) as u8 };
        names[[place, black_place.into()][player.index()]] = Some(square.to_string());
    }
    Ok(names)
}

pub fn action_table<'py>(py: Python<'py>, game: &AnyGame, player: Player) -> PyResult<Bound<'py, PyDict>> {
    let Schema { planes, action_kinds, .. } = schema(game)?;
    let cells = cell_names(game, player)?;
    let shapes: Vec<_> = (0..game.encoding().actions).map(|index| game.action_shape(index)).collect();
    let piece = |piece: u8| planes[usize::from(piece)].trim_start_matches("own ");
    let table = PyDict::new(py);
    table.set_item(
        "kind",
        Vec::from_iter(shapes.iter().map(|shape| &action_kinds[usize::from(shape.kind)])),
    )?;
    table.set_item("piece", Vec::from_iter(shapes.iter().map(|shape| shape.piece.map(piece))))?;
    for (end, name) in ["from", "to"].into_iter().enumerate() {
        let places = || shapes.iter().map(|shape| [shape.from, shape.to][end]);
        table.set_item(name, Vec::from_iter(places().map(|place| cells[usize::from(place?)].as_ref())))?;
        table.set_item(
            format!("{name}_place"),
            Vec::from_iter(places().map(|place| place.map_or(-1, i64::from))),
        )?;
    }
    Ok(table)
}

/// Each is an `evenboard.Symmetry`.
pub fn symmetries<'py>(py: Python<'py>, game: &AnyGame, player: Player) -> PyResult<Vec<Object<'py>>> {
    schema(game)?;
    let encoding = game.encoding();
    let array = |indices: &[usize], first: usize| {
        PyArray1::from_iter(py, indices.iter().map(|index| (index - first) as i64))
    };
    let mut found = Vec::new();
    for (number, permutation) in py.detach(|| permutations(game, player)).into_iter().enumerate() {
        let Some(permutation) = permutation else { continue };
        let (scalars, planes) = permutation.entries.split_at(encoding.scalars);
        let planes = array(planes, encoding.scalars).reshape(encoding.shape)?;
        let fields = (number, planes, array(scalars, 0), array(&permutation.actions, 0));
        found.push(py.import("evenboard._types")?.call_method1("Symmetry", fields)?);
    }
    Ok(found)
}
