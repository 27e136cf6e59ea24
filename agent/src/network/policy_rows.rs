//! Which rows of the policy head an action's logit is the sum of.

use evenboard_env::{Action, ActionParts, Encoding, Game, PATTERNS_PER_ACTION, PartLayout};

use super::architecture::{Architecture, PARTS, table_starts};

/// An action's index, and its local patterns.
pub(super) const INDEX_AND_PATTERNS: usize = 1 + PATTERNS_PER_ACTION;

/// Lists the policy rows of actions: one for each of five parts if the game has them, and otherwise one for its
/// index, and one for each of its local patterns if the network reads those.
#[derive(Clone, Debug)]
pub struct PolicyRows {
    reads_patterns: bool,
    parts: Vec<ActionParts>,
    patterns: Vec<[u16; PATTERNS_PER_ACTION]>,
    rows: Vec<u32>,
}

impl PolicyRows {
    /// For a network of this architecture.
    pub fn new(architecture: &Architecture) -> Self {
        Self {
            reads_patterns: architecture.reads_patterns,
            parts: Vec::new(),
            patterns: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// How many rows each action sums.
    pub fn per_action(encoding: &Encoding, architecture: &Architecture) -> usize {
        match encoding.parts {
            Some(_) => PARTS,
            None if architecture.reads_patterns => INDEX_AND_PATTERNS,
            None => 1,
        }
    }

    /// The row in each table. A square or piece counts from 1, and 0 is none.
    #[inline]
    pub fn within_tables(layout: &PartLayout, parts: &ActionParts) -> [usize; PARTS] {
        let [from, to] =
            [parts.from, parts.to].map(|place| usize::from(place.unwrap_or(u16::MAX).wrapping_add(1)));
        let [piece, takes] =
            [parts.piece, parts.takes].map(|kind| usize::from(kind.unwrap_or(u8::MAX).wrapping_add(1)));
        let flags = 2 * usize::from(parts.threatens) + usize::from(parts.exposed);
        [
            from,
            piece * (layout.places + 1) + to,
            piece * (layout.pieces + 1) + takes,
            parts.kind.into(),
            piece * 4 + flags,
        ]
    }

    /// What [`list`](Self::list) gave last.
    pub(super) fn latest(&self) -> &[u32] {
        &self.rows
    }

    /// [`per_action`](Self::per_action) rows for each of `actions` in turn.
    pub fn list<G: Game>(&mut self, game: &G, state: &G::State, actions: &[Action]) -> &[u32] {
        self.rows.clear();
        let encoding = game.encoding();
        if self.reads_patterns {
            game.action_patterns(state, actions, &mut self.patterns);
            self.rows.resize(INDEX_AND_PATTERNS * actions.len(), 0);
            for ((rows, &action), patterns) in
                self.rows.as_chunks_mut::<INDEX_AND_PATTERNS>().0.iter_mut().zip(actions).zip(&self.patterns)
            {
                let [first, second] = patterns.map(|pattern| encoding.actions as u32 + u32::from(pattern));
                *rows = [game.action_index(state, action) as u32, first, second];
            }
            return &self.rows;
        }
        let Some(layout) = encoding.parts else {
            self.rows.extend(actions.iter().map(|&action| game.action_index(state, action) as u32));
            return &self.rows;
        };
        let starts = table_starts(layout.places, layout.pieces, layout.kinds);
        game.action_parts(state, actions, &mut self.parts);
        self.rows.resize(PARTS * self.parts.len(), 0);
        for (rows, parts) in self.rows.as_chunks_mut::<PARTS>().0.iter_mut().zip(&self.parts) {
            let within = Self::within_tables(&layout, parts);
            for table in 0..PARTS {
                rows[table] = (starts[table] + within[table]) as u32;
            }
        }
        &self.rows
    }
}
