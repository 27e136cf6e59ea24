//! Sparse 0/1 matrices, and their products with dense tensors through libtorch's embedding-bag kernels.

use tch::{Device, Tensor};

const SUM_MODE: i64 = 0;
const NO_PADDING: i64 = -1;

/// The columns that are set in each row, one row after another.
#[derive(Default)]
pub(super) struct SparseRows {
    pub columns: Vec<i64>,
    starts: Vec<i64>,
}

impl SparseRows {
    /// Begins a row, which gets the columns that are pushed from now on.
    pub fn start_row(&mut self) {
        self.starts.push(self.columns.len() as i64);
    }

    #[inline]
    pub fn push_row(&mut self, columns: impl IntoIterator<Item = usize>) {
        self.start_row();
        self.columns.extend(columns.into_iter().map(|column| column as i64));
    }

    /// For each entry, its row.
    pub fn row_of_entries(&self) -> Vec<i64> {
        let mut rows = Vec::with_capacity(self.columns.len());
        (0..).zip(self.ends()).for_each(|(row, end)| rows.resize(end, row));
        rows
    }

    pub fn transposed(&self, column_count: usize) -> Self {
        self.transpose(column_count, |_, _| {})
    }

    /// The transpose, and for each of its entries which one of ours it is.
    pub fn transposed_with_origins(&self, column_count: usize) -> (Self, Vec<i64>) {
        let mut origins = vec![0; self.columns.len()];
        (self.transpose(column_count, |place, entry| origins[place] = entry as i64), origins)
    }

    /// By counting sort. `on_move` is told the new place of each entry.
    fn transpose(&self, column_count: usize, mut on_move: impl FnMut(usize, usize)) -> Self {
        let mut starts = vec![0; column_count];
        self.columns.iter().for_each(|&column| starts[column as usize] += 1);
        starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
        let mut next = starts.clone();
        let mut columns = vec![0; self.columns.len()];
        for (row, (&start, end)) in (0..).zip(self.starts.iter().zip(self.ends())) {
            for entry in start as usize..end {
                let place = &mut next[self.columns[entry] as usize];
                columns[*place as usize] = row;
                on_move(*place as usize, entry);
                *place += 1;
            }
        }
        Self { columns, starts }
    }

    fn ends(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().skip(1).map(|&start| start as usize).chain([self.columns.len()])
    }

    pub fn to_device(&self, device: Device) -> SparseTensor {
        SparseTensor { columns: indices(&self.columns, device), starts: indices(&self.starts, device) }
    }
}

pub(super) fn indices(values: &[i64], device: Device) -> Tensor {
    Tensor::from_slice(values).to_device(device)
}

pub(super) struct SparseTensor {
    pub columns: Tensor,
    starts: Tensor,
}

impl SparseTensor {
    /// This matrix times `dense`, with `values` in place of the ones if given.
    pub fn times(&self, dense: &Tensor, values: Option<&Tensor>) -> Tensor {
        Tensor::embedding_bag(dense, &self.columns, &self.starts, false, SUM_MODE, false, values, false).0
    }

    /// For each entry (r, c), the dot product of `left[r]` and `right[c]`.
    ///
    /// libtorch has this kernel only as the gradient of an embedding bag's weights, which is the same thing.
    pub fn sampled_products(&self, left: &Tensor, right: &Tensor, row_of_entries: &Tensor) -> Tensor {
        let Self { columns, starts } = self;
        Tensor::internal_embedding_bag_per_sample_weights_backward(
            left,
            right,
            columns,
            starts,
            row_of_entries,
            SUM_MODE,
            NO_PADDING,
        )
    }
}
