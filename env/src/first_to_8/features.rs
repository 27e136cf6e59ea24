//! Encoding 1, as docs/environment.md describes it.

use super::moves::{PASS, safe_steps};
use super::{FirstTo8, MEN_ON_RANK, State};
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

pub(super) const ENCODING: Encoding = Encoding::new(1, [PLANES, 8, 8], PASS.0 as usize + 1);

/// What the race and its tempo come down to for one side. A small network cannot add these up exactly by itself.
#[derive(Default)]
struct Counts {
    men: i32,
    arrived: i32,
    safe_steps: i32,
    /// The ranks that all its men have to go: it is out of moves after that many steps.
    steps_left: i32,
    /// The ranks that its foremost `target` men have to go, if it has that many.
    ranks_to_target: Option<i32>,
}

impl Counts {
    #[inline(always)]
    fn of(game: &FirstTo8, state: &State) -> Self {
        let (mut counts, mut needed, mut ranks_to_target) = (Self::default(), game.options.target as i32, 0);
        for (ranks_to_go, men) in (0..).zip(game.flip(state.own).to_le_bytes()) {
            let men = i32::from(MEN_ON_RANK[usize::from(men)]);
            counts.men += men;
            counts.steps_left += men * ranks_to_go;
            ranks_to_target += men.min(needed) * ranks_to_go;
            needed -= men.min(needed);
        }
        counts.arrived = game.arrived(state)[0] as i32;
        counts.safe_steps = safe_steps(state.own, state.enemy, game.empty(state)).count_ones() as i32;
        Self { ranks_to_target: (needed == 0).then_some(ranks_to_target), ..counts }
    }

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
    features.clear();
    let other = game.handed_over(state);
    push_plane(features, OWN_MEN, state.own);
    push_plane(features, ENEMY_MEN, state.enemy);
    push_plane(features, OWN_JUMPERS, game.jumps(state).movers());
    push_plane(features, ENEMY_JUMPERS, game.flip(game.jumps(&other).movers()));

    let (own, enemy) = (Counts::of(game, state), Counts::of(game, &other));
    let lead = |first: i32, lead: i32, most: i32| (first + most + lead.clamp(-most, most)) as Feature;
    features.extend(own.features(OWN_COUNTS));
    features.extend(enemy.features(ENEMY_COUNTS));
    features.push(lead(LEAD_IN_STEPS_LEFT, own.steps_left - enemy.steps_left, 19));
    features.push(lead(LEAD_IN_MEN, own.men - enemy.men, 6));
    if let Some((own, enemy)) = own.ranks_to_target.zip(enemy.ranks_to_target) {
        features.push(lead(LEAD_IN_RACE, enemy - own, 12));
    }
    features.extend((state.side == Player::Black).then_some(BLACK_TO_MOVE as Feature));
    features.extend((state.jumper != 0).then_some(JUMP_PENDING as Feature));
}
