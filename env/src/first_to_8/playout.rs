//! A random game, with each position's moves found only once.

use super::moves::PASS;
use super::{FirstTo8, State};
use crate::{GameRng, Outcome, Rules};

#[inline(always)]
pub(super) fn playout(game: &FirstTo8, from: &mut State, rng: &mut GameRng) -> (Outcome, usize) {
    let mut state = *from;
    let mut steps = 0;
    loop {
        let moves = game.moves(&state);
        if let Some(outcome) = game.outcome(&state, moves) {
            *from = state;
            return (outcome, steps);
        }
        game.apply(&mut state, if moves.movers() == 0 { PASS } else { moves.pick(rng) });
        steps += 1;
    }
}
