use crate::network::architecture::PARTS;
use crate::network::policy_rows::INDEX_AND_PATTERNS;

/// The distinct rows of one position's actions, with a score for each. Many actions share rows.
#[derive(Clone, Debug)]
pub struct RowSet {
    /// Indexed by row. Only those of the latest position mean anything.
    pub scores: Vec<f32>,
    seen_at: Vec<u32>,
    position: u32,
    distinct: Vec<u32>,
    count: usize,
}

impl RowSet {
    /// Rows are scored this many at a time.
    pub const GROUP: usize = 4;

    /// For a policy head with this many rows.
    pub fn new(rows: usize) -> Self {
        Self {
            scores: vec![0.0; rows],
            seen_at: vec![0; rows],
            position: 0,
            distinct: vec![0; rows + Self::GROUP],
            count: 0,
        }
    }

    /// Gives each distinct row of `rows` its `bias` plus its product, and each action the sum of its rows' scores.
    #[inline(always)]
    pub fn score<R: Copy + Into<u32>>(
        &mut self,
        rows: &[R],
        bias: &[f32],
        products: impl Fn([u32; Self::GROUP]) -> [f32; Self::GROUP],
        logits: &mut [f32],
    ) {
        if self.position == u32::MAX {
            *self = Self::new(self.scores.len());
        }
        self.position += 1;
        let (position, mut count) = (self.position, 0);
        let (scores, seen_at, distinct) =
            (&mut self.scores[..], &mut self.seen_at[..], &mut self.distinct[..]);
        for row in rows.iter().map(|&row| row.into()) {
            // Written always and kept only if new: a branch here could not be predicted.
            distinct[count] = row;
            count += usize::from(std::mem::replace(&mut seen_at[row as usize], position) != position);
        }
        self.count = count;
        // The last group is filled up with rows of earlier positions, whose scores then go unread.
        for &group in distinct[..count.next_multiple_of(Self::GROUP)].as_chunks().0 {
            for (row, product) in group.into_iter().zip(products(group)) {
                scores[row as usize] = bias[row as usize] + product;
            }
        }
        let score = |&row: &R| scores[row.into() as usize];
        match rows.len() / logits.len().max(1) {
            PARTS => sum_groups::<PARTS, R>(rows, score, logits),
            INDEX_AND_PATTERNS => sum_groups::<INDEX_AND_PATTERNS, R>(rows, score, logits),
            _ => sum_groups::<1, R>(rows, score, logits),
        }
    }

    /// The distinct rows of the latest position, and the scores.
    #[inline(always)]
    pub fn latest(&mut self) -> (&[u32], &mut [f32]) {
        (&self.distinct[..self.count], &mut self.scores)
    }
}

#[inline(always)]
fn sum_groups<const N: usize, R>(rows: &[R], score: impl Fn(&R) -> f32, sums: &mut [f32]) {
    for (sum, rows) in sums.iter_mut().zip(rows.as_chunks::<N>().0) {
        *sum = rows.iter().map(&score).sum();
    }
}
