//! A bounded try at solving the rest of the game, which needs no evaluator.

use evenboard_env::{Action, Game, GameRng, Outcome, Player, Turn};

use crate::solver::{ANY_VALUE, Budget, Expectimax, Interrupt};

/// The solver's table. A budget of steps fills much less.
const TABLE_BYTES: u64 = 64 << 20;

/// An action that keeps a forced win, if `steps` actions tried are enough to prove one.
pub(super) fn proven_win<G: Game>(
    game: &G,
    state: &G::State,
    steps: u64,
    interrupt: Interrupt,
) -> Option<Action> {
    if !seems_within_reach(game, state, steps) {
        return None;
    }
    let won = Outcome::win(game.mover(state)).score(Player::White);
    // Only whether it is won matters, so the window ends just short of that.
    let window = if won == ANY_VALUE[1] { [won.next_down(), won] } else { [won, won.next_up()] };
    let mut search = Expectimax::new(game, TABLE_BYTES);
    let mut budget = Budget::new(steps, interrupt);
    for action in game.actions(state) {
        if search.value(game, &game.after(state, action), window, &mut budget).ok()? == won {
            return Some(action);
        }
    }
    None
}

/// The product of the numbers of actions along one random game estimates the size of the tree (Knuth, 1975), and
/// alpha-beta visits about its square root.
fn seems_within_reach<G: Game>(game: &G, state: &G::State, steps: u64) -> bool {
    // A generator of its own leaves the agent's other choices as they would be without the try.
    let mut rng = GameRng::new(steps);
    let mut state = state.clone();
    let mut actions = Vec::new();
    let mut size = 1.0;
    while size <= (steps as f64).powi(2) {
        match game.turn(&state) {
            Turn::Over(_) => return true,
            Turn::Chance => return false,
            Turn::Player(_) => game.legal_actions(&state, &mut actions),
        }
        size *= actions.len() as f64;
        game.apply(&mut state, actions[rng.below(actions.len())]);
    }
    false
}
