//! The network behind an agent, for callers that run searches of their own over it.

use std::sync::Arc;

use crate::network::Network;
use crate::outside::Outside;
use crate::{Effort, PlayStyle, SearchMethod};

/// An agent that is a fixed amount of Gumbel search over a network.
#[derive(Clone)]
pub struct Guide<G> {
    /// The game in the encoding that the network reads.
    pub game: G,
    /// The network.
    pub network: GuideNetwork,
    /// How it searches in play.
    pub style: PlayStyle,
    /// Never [`SearchMethod::AlphaBeta`].
    pub method: SearchMethod,
    /// For each decision. With 1, the policy alone decides.
    pub simulations: u32,
}

/// Who evaluates a guide's network.
#[derive(Clone)]
pub enum GuideNetwork {
    /// Our own code.
    Own(Arc<Network>),
    /// Another runtime.
    Outside(Outside),
}

impl<G: Clone> Guide<G> {
    /// `None` for an agent that goes by the clock, or that must search by alpha-beta.
    pub(crate) fn new(
        game: &G,
        network: GuideNetwork,
        style: PlayStyle,
        effort: &Effort,
        method: SearchMethod,
    ) -> Option<Self> {
        let simulations =
            effort.work.filter(|_| effort.time.is_none() && method != SearchMethod::AlphaBeta)?;
        Some(Self { game: game.clone(), network, style, method, simulations })
    }
}
