//! What random play shows of a game. The defaults of training and of studies follow from it.

use std::collections::HashSet;

use evenboard_env::{Game, GameRng, Turn};

const GAMES: usize = 32;
/// A random game is cut off after this many actions, since a longer one would change no default.
const MAX_ACTIONS: usize = 2000;
const LONGEST_SHORT_GAME: f64 = 40.0;
const MAX_PROVABLE_DIGITS: f64 = 120.0;
/// The most positions that a baseline may look at in one game, if it is only there to measure others by.
const MAX_BASELINE_POSITIONS: f64 = 1e6;

/// The size and the shape of a game. A choice is a decision with more than one legal action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameProfile {
    /// The mean number of choices in a game.
    pub length: f64,
    /// The mean number of legal actions in a decision.
    pub branching: f64,
    /// The number of chance nodes for each decision.
    pub chance: f64,
    /// The cells of the board, or 0 if the game draws none.
    pub cells: usize,
    /// The kinds of piece that stand on the board at the start of a game or at its end.
    pub piece_kinds: usize,
    /// The mean number of decisions in its set-up.
    pub setup: f64,
    /// The share of actions that put a piece on the board and move none.
    pub placements: f64,
}

impl GameProfile {
    /// Plays a few random games from a fixed seed, so that a game always has the same profile.
    pub fn measure<G: Game>(game: &G) -> Self {
        let mut rng = GameRng::new(0);
        let mut legal = Vec::new();
        let mut counts = Counts::default();
        let mut kinds = HashSet::new();
        let mut note_kinds =
            |state: &G::State| kinds.extend(game.view(state).pieces.iter().map(|placed| placed.piece.kind));
        note_kinds(&game.start());
        for _ in 0..GAMES {
            let mut state = game.start();
            for _ in 0..MAX_ACTIONS {
                match game.turn(&state) {
                    Turn::Over(_) => break,
                    Turn::Chance => counts.chance_nodes += 1,
                    Turn::Player(_) => {
                        game.legal_actions(&state, &mut legal);
                        counts.decisions += 1;
                        counts.choices += usize::from(legal.len() > 1);
                        counts.actions += legal.len();
                        counts.setup += usize::from(game.is_setting_up(&state));
                    }
                }
                let action = game.random_action(&state, &mut rng, &mut legal);
                if game.turn(&state) != Turn::Chance {
                    let shape = game.action_shape(game.action_index(&state, action));
                    counts.placements += usize::from(shape.from.is_none() && shape.to.is_some());
                }
                game.apply(&mut state, action);
            }
            note_kinds(&state);
        }
        let decisions = counts.decisions.max(1) as f64;
        Self {
            length: counts.choices as f64 / GAMES as f64,
            branching: counts.actions as f64 / decisions,
            chance: counts.chance_nodes as f64 / decisions,
            cells: game.view(&game.start()).drawing.cells.len(),
            piece_kinds: kinds.len(),
            setup: counts.setup as f64 / GAMES as f64,
            placements: counts.placements as f64 / decisions,
        }
    }

    /// The number of digits in the number of games that can be played, roughly.
    pub fn tree_digits(&self) -> f64 {
        self.length * self.branching.log10()
    }

    /// Whether the solver has any hope of a proof, other than a short forced win.
    pub fn may_be_provable(&self) -> bool {
        self.tree_digits() <= MAX_PROVABLE_DIGITS
    }

    /// Whether matches against minimax of this depth take little time beside a bot's training.
    pub fn affords_minimax(&self, depth: i32) -> bool {
        self.length * self.branching.powi(depth) <= MAX_BASELINE_POSITIONS
    }

    /// Whether the game has so few choices that tactics decide it, which a deep search can see.
    pub fn is_short(&self) -> bool {
        self.length.floor() <= LONGEST_SHORT_GAME
    }
}

/// Sums over all the random games.
#[derive(Default)]
struct Counts {
    decisions: usize,
    choices: usize,
    actions: usize,
    chance_nodes: usize,
    setup: usize,
    placements: usize,
}
