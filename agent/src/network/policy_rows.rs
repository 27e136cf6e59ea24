//! Which rows of the policy head an action's logit is the sum of.

use evenboard_env::{Action, ActionParts, Encoding, Game, PartLayout};

/// The squares of a board, and one more for none.
const PLACES: usize = 65;
const PARTS: usize = 5;

/// Lists the policy rows of actions: one for its index, or one for each of five parts if the game has them.
#[derive(Clone, Debug, Default)]
pub struct PolicyRows {
    parts: Vec<ActionParts>,
    rows: Vec<u32>,
}

impl PolicyRows {
    /// How many rows a policy head has in all.
    pub fn count(encoding: &Encoding) -> usize {
        encoding.parts.map_or(encoding.actions, |layout| Self::table_sizes(&layout).iter().sum())
    }

    /// How many rows each action sums.
    pub fn per_action(encoding: &Encoding) -> usize {
        if encoding.parts.is_some() { PARTS } else { 1 }
    }

    /// The tables in their order: from, piece × to, piece × taken piece, kind, piece × threatens × exposed.
    pub fn table_sizes(layout: &PartLayout) -> [usize; PARTS] {
        let pieces = layout.pieces + 1;
        [PLACES, pieces * PLACES, pieces * pieces, layout.kinds, pieces * 4]
    }

    /// The row in each table. A square or piece counts from 1, and 0 is none.
    #[inline]
    pub fn within_tables(layout: &PartLayout, parts: &ActionParts) -> [usize; PARTS] {
        let [from, to, piece, takes] = [parts.from, parts.to, parts.piece, parts.takes]
            .map(|part| part.map_or(0, |part| usize::from(part) + 1));
        let flags = 2 * usize::from(parts.threatens) + usize::from(parts.exposed);
        [from, piece * PLACES + to, piece * (layout.pieces + 1) + takes, parts.kind.into(), piece * 4 + flags]
    }

    /// [`per_action`](Self::per_action) rows for each of `actions` in turn.
    pub fn list<G: Game>(&mut self, game: &G, state: &G::State, actions: &[Action]) -> &[u32] {
        self.rows.clear();
        let Some(layout) = game.encoding().parts else {
            self.rows.extend(actions.iter().map(|&action| game.action_index(state, action) as u32));
            return &self.rows;
        };
        let sizes = Self::table_sizes(&layout);
        let starts: [usize; PARTS] = std::array::from_fn(|table| sizes[..table].iter().sum());
        game.action_parts(state, actions, &mut self.parts);
        for parts in &self.parts {
            let within = Self::within_tables(&layout, parts);
            self.rows
                .extend(std::array::from_fn::<_, PARTS, _>(|table| (starts[table] + within[table]) as u32));
        }
        &self.rows
    }
}
