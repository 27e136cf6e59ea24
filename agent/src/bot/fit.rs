//! Whether a bot can play a game, and in which of its encodings.

use std::sync::Arc;

use evenboard_env::Game;

use super::Bot;
use crate::network::cells::CellShape;
use crate::network::{Architecture, Layout, Network};
use crate::{AgentError, Evaluator, Query};

impl Bot {
    /// Refuses another game, or unnamed inputs that mean something else. Other rules of the same game are playable.
    pub fn check_fits<G: Game>(&self, game: &G) -> Result<(), AgentError> {
        self.network_for(&self.in_own_encoding(game)).map(drop)
    }

    /// The game in the encoding that the bot was trained with, if it has that one.
    pub fn in_own_encoding<G: Game>(&self, game: &G) -> G {
        game.in_encoding(self.encoding).unwrap_or_else(|| game.clone())
    }

    /// Its network in the game's encoding. Inputs and actions that it was not trained with get zero weights.
    pub fn network_for<G: Game>(&self, game: &G) -> Result<Arc<Network>, AgentError> {
        let trained_on = self.variant.split(':').next().unwrap_or_default();
        let asked = game.variant().spec().name;
        if !is_same_game(trained_on, asked) {
            return Err(AgentError::Mismatch(format!(
                "this bot plays {trained_on}, and cannot play {asked}"
            )));
        }
        let encoding = game.encoding();
        let own = self.network.architecture();
        let cells = own.cells.as_ref().and_then(|cells| CellShape::new(game, cells.channels, cells.blocks));
        if cells.is_some() != own.cells.is_some() {
            return Err(AgentError::Mismatch(self.why_unfit(game)));
        }
        let needed = Architecture::new(&encoding, &own.layers, cells, own.reads_patterns)
            .map_err(AgentError::Mismatch)?;
        let means_the_same =
            self.fingerprint == encoding.fingerprint && (needed.values_chance || !own.values_chance);
        let is_same_size =
            (own.inputs, own.policy_rows, &own.cells) == (needed.inputs, needed.policy_rows, &needed.cells);
        let has_grown = self.encoding < encoding.version
            && own.cells.is_none()
            && own.inputs <= needed.inputs
            && (own.policy_rows == needed.policy_rows
                || own.policy_rows < needed.policy_rows && !own.reads_patterns);
        if means_the_same && is_same_size && self.encoding <= encoding.version {
            Ok(Arc::clone(&self.network))
        } else if means_the_same && has_grown {
            Ok(Arc::new(self.network.padded(Architecture { values_chance: own.values_chance, ..needed })))
        } else if let Some((old, new)) = self.layout.as_deref().zip(Layout::of(game))
            && self.encoding == encoding.version
            && new.describes(&needed)
        {
            let values_chance = own.values_chance && needed.values_chance;
            Ok(Arc::new(self.network.adapted(old, &new, Architecture { values_chance, ..needed })))
        } else {
            Err(AgentError::Mismatch(self.why_unfit(game)))
        }
    }

    fn why_unfit<G: Game>(&self, game: &G) -> String {
        let encoding = game.encoding();
        let asked = game.variant();
        if self.variant == asked.to_string() || self.encoding > encoding.version {
            let inputs = self.network.architecture().inputs;
            return format!(
                "this bot reads encoding {} of {asked} with {inputs} inputs, but here it has encoding {} with {}",
                self.encoding, encoding.version, encoding.inputs
            );
        }
        format!(
            "this bot plays {}, and cannot play {asked}: its network was made for other pieces, another board or the \
             other setting of the pie rule; train another",
            self.variant
        )
    }
}

/// A rules file stays the same game through an edit, or through a change of its name, but not through both.
pub(super) fn is_same_game(one: &str, other: &str) -> bool {
    let [(name, hash), (other_name, other_hash)] =
        [one, other].map(|game| game.split_once('@').unwrap_or((game, "")));
    name == other_name || !hash.is_empty() && hash == other_hash
}

/// Lets an evaluator see the game in another encoding than the search does.
pub(super) struct InEncoding<G, E> {
    /// `None` where they agree.
    pub game: Option<G>,
    pub evaluator: E,
}

impl<G: Game, E: Evaluator<G>> Evaluator<G> for InEncoding<G, E> {
    #[inline]
    fn evaluate(&mut self, game: &G, queries: &mut [Query<'_, G>]) {
        self.evaluator.evaluate(self.game.as_ref().unwrap_or(game), queries);
    }

    fn begin_search(&mut self) {
        self.evaluator.begin_search();
    }

    fn memo_len(&self) -> usize {
        self.evaluator.memo_len()
    }

    fn memo_len_per_action(&self) -> usize {
        self.evaluator.memo_len_per_action()
    }

    fn values_chance(&self) -> bool {
        self.evaluator.values_chance()
    }

    fn prefers_batches(&self) -> bool {
        self.evaluator.prefers_batches()
    }
}
