//! The branch over cells in tch. As in the sparse branch, look-ups get their gradients from the transposed indices.

use evenboard_agent::plumbing::cells::{
    BlockTensors, CellAction, CellInputs, CellShape, CellTensors, Grid, PATTERN_ROWS, READERS,
};
use tch::{Device, Kind, Tensor, no_grad};

use super::bags::SparseRows;
use super::batch::{Outputs, Position};

/// The terms of a logit: `t`, `f`, `u + A`, `v + B` and `P`.
const TERMS: usize = 5;

/// A forward pass, with what its backward pass needs.
pub(super) struct CellPass {
    /// For every place of every position, its patterns, and their sum.
    patterns: SparseRows,
    embedded: Tensor,
    /// Rows of channels: every place of every position, every position's readers, and the classes.
    table: Tensor,
    /// For each term and then each action, its rows of the table, and their sums.
    term_rows: SparseRows,
    terms: Vec<Tensor>,
    pub outputs: Outputs,
}

/// A batch's inputs, apart from its actions.
struct Boards {
    patterns: SparseRows,
    /// Every place of every position × planes.
    planes: Tensor,
    /// Positions × scalars.
    scalars: Tensor,
}

impl Boards {
    fn new(shape: &CellShape, inputs: &mut CellInputs, positions: &[Position<'_>], device: Device) -> Self {
        let mut patterns = SparseRows::default();
        let mut planes = vec![0.0f32; positions.len() * shape.area() * shape.planes];
        let mut scalars = vec![0.0f32; positions.len() * shape.scalars];
        for (index, position) in positions.iter().enumerate() {
            inputs.read(position.features);
            (0..shape.area()).for_each(|place| patterns.push_row(inputs.patterns(place)));
            for &[plane, place] in &inputs.entries {
                planes[(index * shape.area() + usize::from(place)) * shape.planes + usize::from(plane)] = 1.0;
            }
            inputs.scalars.iter().for_each(|scalar| scalars[index * shape.scalars + scalar] = 1.0);
        }
        let matrix = |values: &[f32], rows: usize, columns: usize| {
            Tensor::from_slice(values).view([rows as i64, columns as i64]).to_device(device)
        };
        Self {
            patterns,
            planes: matrix(&planes, positions.len() * shape.area(), shape.planes),
            scalars: matrix(&scalars, positions.len(), shape.scalars),
        }
    }
}

impl CellPass {
    pub fn new(
        shape: &CellShape,
        grid: &Grid,
        inputs: &mut CellInputs,
        tensors: &[Tensor],
        positions: &[Position<'_>],
        wants_owners: bool,
    ) -> Self {
        let weights = CellTensors::new(shape, tensors);
        let device = weights.patterns.device();
        let [count, ranks, files, channels] =
            [positions.len(), shape.ranks, shape.files, shape.channels].map(|size| size as i64);
        let Boards { patterns, planes, scalars } = Boards::new(shape, inputs, positions, device);
        let embedded =
            no_grad(|| patterns.to_device(device).times(weights.patterns, None)).set_requires_grad(true);

        // Channels stay last in memory, where libtorch's depthwise kernels are fastest.
        let as_image = |cells: &Tensor| cells.view([count, ranks, files, channels]).permute([0, 3, 1, 2]);
        let as_rows = |image: Tensor| image.permute([0, 2, 3, 1]).reshape([-1, channels]);
        let by_position = |cells: &Tensor| cells.view([count, ranks * files, channels]);
        let board = (!shape.gaps.is_empty()).then(|| {
            let is_cell: Vec<_> =
                (0..shape.area()).map(|place| f32::from(!shape.gaps.contains(&place))).collect();
            Tensor::from_slice(&is_cell).view([-1, 1]).to_device(device)
        });
        let activated = |mut sums: Tensor| match &board {
            Some(board) => (by_position(&sums.relu_()) * board).view([-1, channels]),
            None => sums.relu_(),
        };

        let everywhere = scalars.mm(weights.scalars).unsqueeze(1) + weights.places;
        let mut sums = embedded.addmm(&planes, weights.planes);
        sums += everywhere.view([-1, channels]);
        let mut cells = activated(sums);
        for BlockTensors { depthwise, bias, pointwise } in weights.blocks {
            let filters = depthwise.tr().reshape([channels, 1, 3, 3]);
            let filtered = as_image(&cells).conv2d(&filters, Some(bias), 1, 1, 1, channels);
            cells = activated(cells.addmm(&as_rows(filtered), pointwise));
        }

        let mean = by_position(&cells).sum_dim_intlist(1, false, Kind::Float) * f64::from(grid.mean_factor());
        let largest = as_rows(as_image(&cells).max_pool2d([ranks, files], [ranks, files], 0, 1, false));
        let affine = |input: &Tensor, [weight, bias]: [&Tensor; 2]| bias.addmm(input, weight);
        let hidden = affine(&Tensor::cat(&[mean, largest], 1), weights.hidden).relu();
        let readers = affine(&hidden, weights.readers).view([-1, channels]);
        let table = Tensor::cat(&[&cells, &readers, weights.classes], 0);

        let term_rows = term_rows(grid, positions);
        let actions = positions.iter().map(|position| position.actions as i64).sum();
        let sums = no_grad(|| term_rows.to_device(device).times(&table, None));
        let term = |term| sums.narrow(0, term * actions, actions).detach().set_requires_grad(true);
        let terms: Vec<_> = (0..TERMS as i64).map(term).collect();
        let [to, from, for_to, for_from, pair] = &terms[..] else { unreachable!("there are five") };
        // A product with ones: libtorch's sum over so short a dimension is several times slower.
        let logits = (from * for_from)
            .addcmul(to, &for_to.addcmul(from, pair))
            .mv(&Tensor::ones([channels], (Kind::Float, device)));
        let owners = wants_owners.then(|| cells.mv(weights.owner));
        let outputs = Outputs { values: affine(&hidden, weights.value), logits, owners };
        Self { patterns, embedded, table, term_rows, terms, outputs }
    }

    /// The gradient of each of the `tensors`, from the slopes by the outputs.
    pub fn backward(self, tensors: &[Tensor], by: &Outputs) -> Vec<Tensor> {
        let Self { patterns, embedded, table, term_rows, terms, outputs } = self;
        let device = table.device();
        let by_terms = Tensor::run_backward(&[outputs.logits.dot(&by.logits)], &terms, false, false);
        let rows = table.size()[0] as usize;
        let by_table = term_rows.transposed(rows).to_device(device).times(&Tensor::cat(&by_terms, 0), None);

        // tch cannot start autograd from given slopes, so it starts from a sum that has those slopes.
        let weighed = |tensor: &Tensor, slopes: &Tensor| tensor.reshape(-1).dot(&slopes.reshape(-1));
        let [_patterns, middle @ .., owner] = tensors else { unreachable!("the branch has all its tensors") };
        let by_owners = match outputs.owners.as_ref().zip(by.owners.as_ref()) {
            Some((owners, slopes)) => weighed(owners, slopes),
            None => weighed(owner, &owner.zeros_like()),
        };
        let sum = weighed(&table, &by_table) + weighed(&outputs.values, &by.values) + by_owners;
        let leaves: Vec<_> = [&embedded].into_iter().chain(middle).chain([owner]).collect();
        let mut gradients = Tensor::run_backward(&[sum], &leaves, false, false);
        gradients[0] = patterns.transposed(PATTERN_ROWS).to_device(device).times(&gradients[0], None);
        gradients
    }
}

fn term_rows(grid: &Grid, positions: &[Position<'_>]) -> SparseRows {
    let area = grid.slot_of_place.len();
    let of_position = |(index, position): (usize, &Position<'_>)| {
        grid.actions(position.rows).map(move |action| (index, action)).collect::<Vec<_>>()
    };
    let actions: Vec<_> = positions.iter().enumerate().flat_map(of_position).collect();
    let reader = |index: usize, row: usize| positions.len() * area + READERS * index + row;
    let of_class = |class: usize, row: usize| reader(positions.len(), READERS * class + row);
    let cell = |index: usize, cell: usize| if cell == 0 { reader(index, 2) } else { index * area + cell - 1 };
    let mut rows = SparseRows::default();
    for term in 0..TERMS {
        for &(index, CellAction { from, to, class }) in &actions {
            match term {
                0 => rows.push_row([cell(index, to)]),
                1 => rows.push_row([cell(index, from)]),
                2 | 3 => rows.push_row([reader(index, term - 2), of_class(class, term - 2)]),
                _ => rows.push_row([of_class(class, 2)]),
            }
        }
    }
    rows
}
