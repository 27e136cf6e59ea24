//! The branch over cells as operators. Between the convolutions, a batch is positions × places × channels.

use evenboard_env::Game;

use super::proto::{Element, Graph};
use crate::network::cells::{
    BlockTensors, CellShape, CellTensors, ENEMY, Grid, OFF_BOARD, OWN, PATTERN_TABLES, PATTERNS_PER_CELL,
    READERS,
};

const PLACES: &[(&str, i64)] = &[("axis", 1)];
/// The places of the longest pattern.
const DIGITS: usize = 5;

/// Gives the branch's value outputs, and its logits for every action index.
pub(super) fn outputs<G: Game>(
    graph: &mut Graph,
    game: &G,
    shape: &CellShape,
    weights: &CellTensors<&str>,
    inputs: &str,
) -> [String; 2] {
    let mut branch = Branch { graph, shape, grid: Grid::new(shape) };
    let mut cells = branch.embedded(weights, inputs);
    for block in &weights.blocks {
        cells = branch.block(block, &cells);
    }
    let hidden = branch.hidden(weights.hidden, &cells);
    let readers = branch.graph.op("Gemm", &[&hidden, weights.readers[0], weights.readers[1]]);
    let logits = branch.logits(game, weights.classes, &cells, &readers);
    [graph.op("Gemm", &[&hidden, weights.value[0], weights.value[1]]), logits]
}

struct Branch<'a> {
    graph: &'a mut Graph,
    shape: &'a CellShape,
    grid: Grid,
}

impl Branch<'_> {
    fn embedded(&mut self, weights: &CellTensors<&str>, inputs: &str) -> String {
        let shape = self.shape;
        let scalars = self.graph.columns(inputs, 0..shape.scalars);
        let planes = self.graph.columns(inputs, shape.scalars..shape.inputs());
        let planes = self.graph.reshaped(&planes, &[shape.planes, shape.area()]);
        let planes = self.graph.transposed(&planes, &[0, 2, 1]);
        let patterns = self.patterns(&planes);
        let graph = &mut *self.graph;
        let of_patterns = graph.op("Gather", &[weights.patterns, &patterns]);
        let of_patterns = graph.sum_over(&of_patterns, 2);
        let of_planes = graph.op("MatMul", &[&planes, weights.planes]);
        let of_scalars = graph.op("MatMul", &[&scalars, weights.scalars]);
        let of_scalars = graph.reshaped(&of_scalars, &[1, shape.channels]);
        let sums = graph.op("Sum", &[&of_patterns, &of_planes, &of_scalars, weights.places]);
        self.activated(&sums)
    }

    /// Positions × places × the rows of its patterns.
    fn patterns(&mut self, planes: &str) -> String {
        let Self { graph, shape, .. } = self;
        let code_of = |plane: usize| [OWN, ENEMY].get(plane / shape.pieces).copied().map_or(0.0, f32::from);
        let plane_codes =
            graph.floats("plane_codes", &[shape.planes, 1], &Vec::from_iter((0..shape.planes).map(code_of)));
        // A column, since onnxruntime gives wrong results when it fuses a transpose into a product with a vector.
        let codes = graph.op("MatMul", &[planes, &plane_codes]);
        let codes = graph.reshaped(&codes, &[shape.area()]);
        // One more place stands for all that are off the board.
        let padding = graph.bounds("off_board.padding", &[0, 0, 0, 1]);
        let off_board = graph.floats("off_board", &[], &[OFF_BOARD.into()]);
        let codes = graph.op("Pad", &[&codes, &padding, &off_board]);
        let codes = graph.cast(&codes, Element::Int32);

        let digits =
            || PATTERN_TABLES.into_iter().flat_map(|table| (0..DIGITS).map(move |digit| (table, digit)));
        let mut places = Vec::new();
        for place in 0..shape.area() {
            for (table, digit) in digits() {
                let along = |axis: usize, own: usize, len: usize| {
                    own.checked_add_signed(table.start[axis] + digit as isize * table.step[axis])
                        .filter(|&at| at < len)
                };
                let seen = along(0, place / shape.files, shape.ranks)
                    .zip(along(1, place % shape.files, shape.files))
                    .map(|(rank, file)| rank * shape.files + file);
                places.push(seen.filter(|seen| !shape.gaps.contains(seen)).unwrap_or(shape.area()));
            }
        }
        let places = graph.indices("pattern_places", &[shape.area(), PATTERNS_PER_CELL, DIGITS], places);
        let powers = digits().map(|(table, digit)| if digit < table.len { 1 << (2 * digit) } else { 0 });
        let powers = graph.indices("pattern_powers", &[PATTERNS_PER_CELL, DIGITS], powers);
        let first_rows = graph.indices(
            "first_patterns",
            &[PATTERNS_PER_CELL],
            PATTERN_TABLES.map(|table| table.first_row),
        );
        let seen = graph.op_with("Gather", &[&codes, &places], PLACES);
        let terms = graph.op("Mul", &[&seen, &powers]);
        let within = graph.sum_over(&terms, 3);
        graph.op("Add", &[&within, &first_rows])
    }

    /// The ReLU, and zero off the board.
    fn activated(&mut self, sums: &str) -> String {
        let Self { graph, shape, .. } = self;
        let cells = graph.op("Relu", &[sums]);
        if shape.gaps.is_empty() {
            return cells;
        }
        let is_cell: Vec<_> =
            (0..shape.area()).map(|place| f32::from(!shape.gaps.contains(&place))).collect();
        let board = graph.floats(&format!("{cells}.board"), &[shape.area(), 1], &is_cell);
        graph.op("Mul", &[&cells, &board])
    }

    fn block(&mut self, block: &BlockTensors<&str>, cells: &str) -> String {
        let Self { graph, shape, .. } = self;
        let image = graph.transposed(cells, &[0, 2, 1]);
        let image = graph.reshaped(&image, &[shape.channels, shape.ranks, shape.files]);
        let filters = graph.transposed(block.depthwise, &[1, 0]);
        let filters = graph.reshaped(&filters, &[1, 3, 3]);
        let filtered = graph.depthwise(&image, [&filters, block.bias], shape.channels);
        let filtered = graph.reshaped(&filtered, &[shape.channels, shape.area()]);
        let filtered = graph.transposed(&filtered, &[0, 2, 1]);
        let mixed = graph.op("MatMul", &[&filtered, block.pointwise]);
        let sums = graph.op("Add", &[cells, &mixed]);
        self.activated(&sums)
    }

    fn hidden(&mut self, [weight, bias]: [&str; 2], cells: &str) -> String {
        let graph = &mut *self.graph;
        let sum = graph.sum_over(cells, 1);
        let factor = graph.floats("mean_factor", &[], &[self.grid.mean_factor()]);
        let mean = graph.op("Mul", &[&sum, &factor]);
        let largest = graph.max_over(cells, 1);
        let pooled = graph.op_with("Concat", &[&mean, &largest], &[("axis", 1)]);
        let sums = graph.op("Gemm", &[&pooled, weight, bias]);
        graph.op("Relu", &[&sums])
    }

    fn logits<G: Game>(&mut self, game: &G, classes: &str, cells: &str, readers: &str) -> String {
        let Self { graph, shape, grid } = self;
        let readers = graph.reshaped(readers, &[READERS, shape.channels]);
        let [u, v, no_cell] = [0, 1, 2].map(|row| graph.columns(&readers, row..row + 1));
        let by_code = graph.op_with("Concat", &[&no_cell, cells], PLACES);
        let actions: Vec<_> =
            (0..game.encoding().actions).map(|index| grid.action(game.action_shape(index))).collect();
        let [from, to] = [("from", 0), ("to", 1)].map(|(name, end)| {
            let codes = actions.iter().map(|action| [action.from, action.to][end]);
            let codes = graph.indices(&format!("cells.{name}"), &[actions.len()], codes);
            graph.op_with("Gather", &[&by_code, &codes], PLACES)
        });
        let [a, b, p] = [0, 1, 2].map(|row| {
            let rows = actions.iter().map(|action| READERS * action.class + row);
            let rows = graph.indices(&format!("cells.class_rows{row}"), &[actions.len()], rows);
            graph.op("Gather", &[classes, &rows])
        });
        let paired = graph.op("Mul", &[&from, &p]);
        let for_to = graph.op("Sum", &[&paired, &u, &a]);
        let for_from = graph.op("Add", &[&v, &b]);
        let terms = [graph.op("Mul", &[&to, &for_to]), graph.op("Mul", &[&from, &for_from])];
        let sum = graph.op("Add", &[&terms[0], &terms[1]]);
        graph.sum_over(&sum, 2)
    }
}
