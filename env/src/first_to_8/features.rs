//! Encoding 1, as docs/environment.md describes it.

use super::moves::PASS;
use super::{FirstTo8, State};
use crate::game::push_plane;
use crate::{Encoding, Feature, Player};

const OWN_MEN: usize = 0;
const ENEMY_MEN: usize = 1;
const OWN_JUMPERS: usize = 2;
const ENEMY_JUMPERS: usize = 3;
const PLANES: usize = 6;

// The last planes hold one-hot counts, at these flat indices.
const OWN_ARRIVED: i32 = 4 * 64;
const ENEMY_ARRIVED: i32 = OWN_ARRIVED + 9;
const LEAD_IN_MEN: i32 = ENEMY_ARRIVED + 9;
const OWN_RUNNERS: i32 = LEAD_IN_MEN + 13;
const BLACK_TO_MOVE: i32 = OWN_RUNNERS + 25;
const JUMP_PENDING: i32 = BLACK_TO_MOVE + 1;
const LEAD_IN_PROGRESS: i32 = 5 * 64;

pub(super) const ENCODING: Encoding = Encoding::new(1, [PLANES, 8, 8], PASS.0 as usize + 1);

pub(super) fn list(game: &FirstTo8, state: &State, features: &mut Vec<Feature>) {
    features.clear();
    let other = game.handed_over(state);
    push_plane(features, OWN_MEN, state.own);
    push_plane(features, ENEMY_MEN, state.enemy);
    push_plane(features, OWN_JUMPERS, game.jumps(state).movers());
    push_plane(features, ENEMY_JUMPERS, game.flip(game.jumps(&other).movers()));

    let [own_arrived, enemy_arrived] = game.arrived(state).map(|men| men as i32);
    let [own_men, enemy_men] = [state.own, state.enemy].map(|men| men.count_ones() as i32);
    let progress = FirstTo8::progress(state.own) as i32 - FirstTo8::progress(other.own) as i32;
    let counts = [
        OWN_ARRIVED + own_arrived,
        ENEMY_ARRIVED + enemy_arrived,
        LEAD_IN_MEN + (own_men - enemy_men).clamp(-6, 6) + 6,
        OWN_RUNNERS + (own_men - own_arrived).min(24),
        LEAD_IN_PROGRESS + (progress / 2).clamp(-15, 15) + 15,
    ];
    features.extend(counts.map(|feature| feature as Feature));
    features.extend((state.side == Player::Black).then_some(BLACK_TO_MOVE as Feature));
    features.extend((state.jumper != 0).then_some(JUMP_PENDING as Feature));
}
