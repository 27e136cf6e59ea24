//! The positions of one call of a network, and its answers.

use std::ops::Range;

use evenboard_env::{Action, Game, Turn};

use crate::{Query, Wdl};

/// Positions in compact form, which any thread can gather. All have one encoding.
#[derive(Clone, Debug, Default)]
pub struct Leaves {
    observation_bits: Vec<u64>,
    /// The indices of each one's legal actions, in the game's order. A chance node has none.
    legal: Vec<u32>,
    /// Where each one's indices end.
    ends: Vec<usize>,
    actions: Vec<Action>,
}

/// What a network says of some [`Leaves`].
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// A logit for each legal action of each leaf in turn.
    pub logits: Vec<f32>,
    /// Each leaf's chances for its mover.
    pub chances: Vec<Wdl>,
}

impl Leaves {
    /// The number of positions.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.observation_bits.clear();
        self.legal.clear();
        self.ends.clear();
    }

    /// Adds a decision or a chance node.
    pub fn push<G: Game>(&mut self, game: &G, state: &G::State) {
        let first = self.observation_bits.len();
        self.observation_bits.resize(first + game.encoding().observation_len().div_ceil(64), 0);
        game.observation_bits(state, &mut self.observation_bits[first..]);
        if let Turn::Player(_) = game.turn(state) {
            game.legal_actions(state, &mut self.actions);
            self.legal.extend(self.actions.iter().map(|&action| game.action_index(state, action) as u32));
        }
        self.ends.push(self.legal.len());
    }

    /// Adds a position by the entries that are 1 in its observation of `len` entries, and by its legal indices.
    pub fn push_encoded(&mut self, len: usize, entries: &[u16], legal: &[u16]) {
        let first = self.observation_bits.len();
        self.observation_bits.resize(first + len.div_ceil(64), 0);
        for &entry in entries {
            self.observation_bits[first + usize::from(entry / 64)] |= 1 << (entry % 64);
        }
        self.legal.extend(legal.iter().copied().map(u32::from));
        self.ends.push(self.legal.len());
    }

    /// Adds all the positions of `other`.
    pub fn append(&mut self, other: &Self) {
        self.observation_bits.extend(&other.observation_bits);
        self.ends.extend(other.ends.iter().map(|end| self.legal.len() + end));
        self.legal.extend(&other.legal);
    }

    /// Takes a search's query. One for a value is added and gives true, and one for a policy is answered from its memo.
    pub fn take<G: Game>(&mut self, game: &G, query: &mut Query<'_, G>) -> bool {
        if let Query::Value { state, .. } = query {
            self.push(game, state);
            return true;
        }
        recall(query);
        false
    }

    /// Each one's flat observation, as [`Game::observation_bits`] writes it.
    pub fn observations(&self) -> impl Iterator<Item = &[u64]> {
        self.observation_bits.chunks_exact((self.observation_bits.len() / self.len().max(1)).max(1))
    }

    /// Each one's legal action indices.
    pub fn legal(&self) -> impl Iterator<Item = &[u32]> {
        self.spans().map(|span| &self.legal[span])
    }

    /// Each one's logits and chances.
    pub fn rows<'a>(&'a self, answers: &'a Answers) -> impl Iterator<Item = (&'a [f32], Wdl)> {
        self.spans().map(|span| &answers.logits[span]).zip(answers.chances.iter().copied())
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }
}

/// Answers a query for a value. One call gives the logits too, so they wait in the memo.
pub fn answer<G: Game>(query: &mut Query<'_, G>, (logits, chances): (&[f32], Wdl)) {
    if let Query::Value { memo, wdl, .. } = query {
        memo[..logits.len()].copy_from_slice(logits);
        **wdl = chances;
    }
}

/// Answers a query for a policy from the memo.
pub fn recall<G: Game>(query: &mut Query<'_, G>) {
    if let Query::Policy { memo, logits, .. } = query {
        logits.copy_from_slice(&memo[..logits.len()]);
    }
}
