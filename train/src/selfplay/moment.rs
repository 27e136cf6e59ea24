//! What a game leaves to learn from.

use evenboard_agent::Wdl;
use evenboard_agent::plumbing::VALUE_OUTPUTS;
use evenboard_env::{Action, Outcome};

use super::diagnostics::Diagnostics;

/// A state that the network will learn from.
pub(crate) struct Moment<S> {
    pub state: S,
    /// The actions that led to it, chance included.
    pub ply: usize,
    /// The search's value for the mover. A chance node has none, nor has a fixed opponent's decision.
    pub value: Option<Wdl>,
    /// Empty if only the value is learned.
    pub actions: Vec<Action>,
    pub policy: Box<[f32]>,
    /// The simulations that each action got, or nothing if they were not counted.
    pub visits: Box<[u32]>,
    /// What followed in the game.
    pub played: Option<Action>,
    /// Whether a random action was played from here, so that what followed says nothing about this state.
    pub strayed: bool,
    /// Whether it was only searched, and the game never came to it.
    pub is_side_line: bool,
    /// Once the game is over: win, draw and loss for the mover, and the coming change in material.
    pub target: [f32; VALUE_OUTPUTS],
}

impl<S> Moment<S> {
    pub fn of_value(state: S, ply: usize, value: Option<Wdl>) -> Self {
        Self {
            state,
            ply,
            value,
            actions: Vec::new(),
            policy: Box::default(),
            visits: Box::default(),
            played: None,
            strayed: false,
            is_side_line: false,
            target: [0.0; VALUE_OUTPUTS],
        }
    }

    pub fn side_line(state: S, ply: usize, value: Wdl) -> Self {
        Self { is_side_line: true, ..Self::of_value(state, ply, Some(value)) }
    }
}

/// A finished game, whose moments have their targets.
pub(crate) struct PlayedGame<S> {
    pub number: u64,
    pub outcome: Outcome,
    /// Its actions, rolls included.
    pub length: usize,
    pub evaluations: u64,
    pub end: S,
    pub moments: Vec<Moment<S>>,
    pub diagnostics: Diagnostics,
}
