//! Which actions have settled positions so far: the history, counter-move, follow-up and killer heuristics, as the four
//! terms of a softmax policy that learns during the search.

use evenboard_env::{Action, Player};

const SLOT_BITS: u32 = 15;
const LEARNING_RATE: f32 = 0.15;
/// The share of a weight that each step takes away, so that the policy follows the part of the tree under search.
const WEIGHT_DECAY: f32 = 0.008;

/// How play came to a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    /// The last action first.
    recent: [Action; 2],
    length: u32,
}

impl Line {
    #[inline]
    pub fn then(self, action: Action) -> Self {
        Self { recent: [action, self.recent[0]], length: self.length + 1 }
    }

    /// The weights that judge an action here.
    #[inline]
    fn slots(self, mover: Player, action: Action) -> [usize; 4] {
        let slot = |term: u64, clue: u32| {
            let context = u64::from(clue) << 3 | term << 1 | mover.index() as u64;
            let mixed = context.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ u64::from(action.0);
            (mixed.wrapping_mul(0xBF58_476D_1CE4_E5B9) >> (64 - SLOT_BITS)) as usize
        };
        [slot(0, 0), slot(1, self.recent[0].0), slot(2, self.recent[1].0), slot(3, self.length)]
    }
}

pub(super) struct History {
    weights: Vec<f32>,
}

impl History {
    pub fn new() -> Self {
        Self { weights: vec![0.0; 1 << SLOT_BITS] }
    }

    pub fn logit(&self, line: Line, mover: Player, action: Action) -> f32 {
        line.slots(mover, action).iter().map(|&slot| self.weights[slot]).sum()
    }

    /// A step of gradient descent. `error` is the probability that the action should have had, less the one it had.
    pub fn learn(&mut self, line: Line, mover: Player, action: Action, error: f32) {
        for slot in line.slots(mover, action) {
            self.weights[slot] += LEARNING_RATE * error - WEIGHT_DECAY * self.weights[slot];
        }
    }
}
