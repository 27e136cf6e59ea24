//! Encoding 1, as docs/environment.md describes it.

use pulp::{Arch, Simd, WithSimd};

use super::moves::PASS;
use super::race::Race;
use super::{FirstTo8, State};
use crate::game::push_plane;
use crate::{Encoding, Feature, Player};

const OWN_MEN: usize = 0;
const ENEMY_MEN: usize = 1;
const OWN_JUMPERS: usize = 2;
const ENEMY_JUMPERS: usize = 3;
const PLANES: usize = 8;

// The last planes hold one-hot counts, at these flat indices. First a plane for each side, from these entries.
const OWN_COUNTS: i32 = 4 * 64;
const ENEMY_COUNTS: i32 = 5 * 64;
const ARRIVED: i32 = 0;
const RUNNERS: i32 = ARRIVED + 9;
const SAFE_STEPS: i32 = RUNNERS + 25;
const RANKS_TO_TARGET: i32 = SAFE_STEPS + 9;
const TOO_FEW_MEN: i32 = RANKS_TO_TARGET + 20;

const LEAD_IN_RACE: i32 = 6 * 64;
const LEAD_IN_STEPS_LEFT: i32 = LEAD_IN_RACE + 25;
const LEAD_IN_MEN: i32 = 7 * 64;
const BLACK_TO_MOVE: i32 = LEAD_IN_MEN + 13;
const JUMP_PENDING: i32 = BLACK_TO_MOVE + 1;
const MOST_ARRIVALS: [i32; 2] = [JUMP_PENDING + 1, JUMP_PENDING + 10];
const RANKS_TO_LAST_GAP: [i32; 2] = [JUMP_PENDING + 19, JUMP_PENDING + 28];

pub(super) const ENCODING: Encoding = Encoding::new(1, [PLANES, 8, 8], PASS.0 as usize + 1);

impl Race {
    fn features(&self, plane: i32) -> [Feature; 4] {
        [
            ARRIVED + self.arrived,
            RUNNERS + (self.men - self.arrived).min(24),
            SAFE_STEPS + self.safe_steps.min(8),
            self.ranks_to_target.map_or(TOO_FEW_MEN, |ranks| RANKS_TO_TARGET + (ranks / 2).min(19)),
        ]
        .map(|entry| (plane + entry) as Feature)
    }
}

pub(super) fn list(game: &FirstTo8, state: &State, features: &mut Vec<Feature>) {
    Arch::new().dispatch(Listing(game, state, features));
}

/// Compiled once more by `pulp` for CPUs that count and find bits in one instruction.
struct Listing<'a>(&'a FirstTo8, &'a State, &'a mut Vec<Feature>);

impl WithSimd for Listing<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        write(self.0, self.1, self.2);
    }
}

#[inline(always)]
fn write(game: &FirstTo8, state: &State, features: &mut Vec<Feature>) {
    features.clear();
    let other = game.handed_over(state);
    push_plane(features, OWN_MEN, state.own);
    push_plane(features, ENEMY_MEN, state.enemy);
    push_plane(features, OWN_JUMPERS, game.jumps(state).movers());
    push_plane(features, ENEMY_JUMPERS, game.flip(game.jumps(&other).movers()));

    let (own, enemy) = (Race::of(game, state), Race::of(game, &other));
    let lead = |first: i32, lead: i32, most: i32| (first + most + lead.clamp(-most, most)) as Feature;
    features.extend(own.features(OWN_COUNTS));
    features.extend(enemy.features(ENEMY_COUNTS));
    features.push(lead(LEAD_IN_STEPS_LEFT, own.steps_left - enemy.steps_left, 19));
    features.push(lead(LEAD_IN_MEN, own.men - enemy.men, 6));
    for (side, race) in [&own, &enemy].into_iter().enumerate() {
        features.push((MOST_ARRIVALS[side] + race.most_arrivals) as Feature);
        features.push((RANKS_TO_LAST_GAP[side] + race.ranks_to_last_gap) as Feature);
    }
    if let Some((own, enemy)) = own.ranks_to_target.zip(enemy.ranks_to_target) {
        features.push(lead(LEAD_IN_RACE, enemy - own, 12));
    }
    features.extend((state.side == Player::Black).then_some(BLACK_TO_MOVE as Feature));
    features.extend((state.jumper != 0).then_some(JUMP_PENDING as Feature));
}
