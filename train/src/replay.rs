//! The most recent positions, already encoded, so that the learner never sees a game.

use std::collections::VecDeque;

use evenboard_agent::plumbing::VALUE_OUTPUTS;
use evenboard_env::{Feature, GameRng};

/// One position with its targets. Each of its views is the position under a symmetry.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    /// Which of the run's layouts it is encoded for.
    pub layout: u8,
    pub views: usize,
    /// The active inputs of each view in turn. For a module, they are all the entries of the observation that are 1.
    pub features: Box<[Feature]>,
    /// For each view in turn, the policy rows of each action in turn. For a module, that is its index alone.
    pub rows: Box<[u16]>,
    /// For each view in turn, whose piece stands on each place when the game ends: 1 for the mover, and −1 for the
    /// opponent. Empty unless the network has a branch over cells.
    pub owners: Box<[i8]>,
    /// A probability for each action; none where there is no choice to learn.
    pub policy: Box<[f32]>,
    /// Win, draw and loss for the mover, and the coming change in material.
    pub value: [f32; VALUE_OUTPUTS],
}

/// A sample as seen in one of its views.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub features: &'a [Feature],
    pub rows: &'a [u16],
    pub owners: &'a [i8],
    pub sample: &'a Sample,
}

impl Sample {
    pub fn view(&self, view: usize) -> Example<'_> {
        Example {
            features: self.part(&self.features, view),
            rows: self.part(&self.rows, view),
            owners: self.part(&self.owners, view),
            sample: self,
        }
    }

    fn part<'a, T>(&self, all: &'a [T], view: usize) -> &'a [T] {
        let len = all.len() / self.views;
        &all[view * len..][..len]
    }
}

#[derive(Default)]
pub(crate) struct Replay {
    /// Oldest first.
    pub samples: VecDeque<Sample>,
}

impl Replay {
    /// Takes out the oldest samples beyond `window`.
    pub fn trim(&mut self, window: usize) -> Vec<Sample> {
        self.samples.drain(..self.samples.len().saturating_sub(window)).collect()
    }

    /// A random sample in a random view. There must be one.
    pub fn draw(&self, rng: &mut GameRng) -> Example<'_> {
        let sample = &self.samples[rng.below(self.samples.len())];
        sample.view(rng.below(sample.views))
    }

    /// The same among those of one layout.
    pub fn draw_in(&self, layout: u8, rng: &mut GameRng) -> Example<'_> {
        loop {
            let example = self.draw(rng);
            if example.sample.layout == layout {
                return example;
            }
        }
    }
}
