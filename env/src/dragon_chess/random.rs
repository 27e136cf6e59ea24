//! Random play that lists no moves.

use super::combat::{HIGHEST_ROLL, needs_roll};
use super::{DragonChess, State};
use crate::GameRng;
use crate::chess::{Guard, Kind, Manner, Move, Picker};

impl DragonChess {
    /// A uniformly random move, or a pass if there is none.
    #[inline]
    pub(super) fn random_move(&self, state: &State, guard: &Guard, rng: &mut GameRng) -> Move {
        let mut picker = Picker::new(rng);
        let _ = self.moves(state, guard, |set| picker.offer(set));
        Move::of(picker.action())
    }

    #[inline]
    pub(super) fn rolls_a_hit(&self, state: &State, action: Move, rng: &mut GameRng) -> bool {
        1 + rng.below(HIGHEST_ROLL.into()) as u8 >= self.roll_needed(state, action.from(), action.to())
    }

    /// Plays from a player's move to the end of the game, and gives the number of actions.
    ///
    /// Picking a move shows whether there is one, so the phase is worked out only once, at the end.
    pub(super) fn play_on_at_random(&self, state: &mut State, rng: &mut GameRng) -> usize {
        let (mut guard, mut steps) = (self.guard(&state.board), 0);
        while state.board.quiet < self.options.quiet_limit && !state.board.ours(Kind::King).is_empty() {
            let action = self.random_move(state, &guard, rng);
            if action.manner() == Manner::Pass {
                break;
            }
            let rolls = needs_roll(&state.board, action);
            let hit = !rolls || self.rolls_a_hit(state, action, rng);
            guard = self.complete(state, action, hit);
            steps += 1 + usize::from(rolls);
        }
        state.phase = self.start_of_turn(state);
        steps
    }
}
