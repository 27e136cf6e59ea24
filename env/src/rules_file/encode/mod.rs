//! How a game from a rules file looks to a network.

mod cues;
pub mod encoding_1;
pub mod encoding_2;
mod forces;
mod space;
pub mod symmetry;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

pub use cues::Cues;
pub use space::ActionSpace;
pub use symmetry::mapped_state;

use super::engine::{Engine, Move, State};
use super::evaluation::Evaluation;
use crate::geometry::Symmetry;
use crate::{Action, ActionParts, Encoding, Observation, Schema};

/// The part that differs between the encodings.
trait Observe<const N: usize>: Debug + Send + Sync + RefUnwindSafe {
    fn observe(&self, state: &State<N>, observation: &mut Observation<'_>);
}

/// One encoding of one game.
#[derive(Debug)]
pub struct Encoder<const N: usize> {
    pub encoding: Encoding,
    pub schema: Option<Schema>,
    pub space: ActionSpace<N>,
    pub symmetries: Vec<Symmetry>,
    observer: Box<dyn Observe<N>>,
}

impl<const N: usize> Encoder<N> {
    #[inline]
    pub fn observe(&self, state: &State<N>, observation: &mut Observation<'_>) {
        self.observer.observe(state, observation);
    }

    #[inline(always)]
    pub fn list_parts(
        &self,
        engine: &Engine<N>,
        evaluation: &Evaluation<N>,
        state: &State<N>,
        actions: &[Action],
        parts: &mut Vec<ActionParts>,
    ) {
        let cues = Cues::new(engine, evaluation, state);
        parts.clear();
        parts.extend(actions.iter().copied().map(Move::of).map(|action| {
            cues.parts(
                state,
                self.space.shape_of(state.side, action),
                action,
                action.has_to().then_some(action.kind()),
            )
        }));
    }
}
