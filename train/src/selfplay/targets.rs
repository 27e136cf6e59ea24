//! From a finished game to what the network should have said at each moment of it.

use evenboard_agent::Wdl;
use evenboard_env::{Game, Player};

use super::moment::Moment;
use crate::config::keys::TargetKeys;

/// A change in material is learned in units of this, about a minor piece, and cut off at a few of them.
const MATERIAL_UNIT: f32 = 3.0;
const MAX_MATERIAL_UNITS: f32 = 4.0;
/// Shaping takes a lead of this much material for about three quarters of a win.
const SHAPING_LEAD: f32 = 8.0;

fn blend(from: Wdl, to: Wdl, share: f32) -> Wdl {
    let mix = |from: f32, to: f32| from + share * (to - from);
    Wdl { win: mix(from.win, to.win), draw: mix(from.draw, to.draw), loss: mix(from.loss, to.loss) }
}

/// Turns chances for White into chances for `player`, and back.
fn for_side(wdl: Wdl, player: Player) -> Wdl {
    if player == Player::White { wdl } else { wdl.flipped() }
}

/// Gives each moment its value target: the mover's chances, and the change in material to come.
///
/// The chances are TD(λ) over the search values, with `shaping` of them taken from that material.
pub(super) fn set_targets<G: Game>(
    game: &G,
    moments: &mut [Moment<G::State>],
    end: &G::State,
    result: Wdl,
    targets: &TargetKeys,
    shaping: f32,
) {
    let (mut white_return, mut material_to_come) = (result, game.plain_evaluation(end));
    for moment in moments.iter_mut().rev() {
        let (mover, material) = (game.mover(&moment.state), game.plain_evaluation(&moment.state));
        let along_the_game = (white_return, material_to_come);
        if let Some(value) = moment.value {
            let lambda = if moment.strayed || moment.is_side_line { 0.0 } else { targets.lambda as f32 };
            white_return = blend(for_side(value, mover), white_return, lambda);
            material_to_come = material + targets.material_decay as f32 * (material_to_come - material);
        }
        let lead = (material_to_come / SHAPING_LEAD).tanh();
        let by_material = Wdl { win: lead.max(0.0), draw: 1.0 - lead.abs(), loss: (-lead).max(0.0) };
        let Wdl { win, draw, loss } = for_side(blend(white_return, by_material, shaping), mover);
        let change = mover.sign() * (material_to_come - material) / MATERIAL_UNIT;
        // A side line has no future of its own. It borrows the game's material to come, and must not alter it.
        if moment.is_side_line {
            (white_return, material_to_come) = along_the_game;
        }
        moment.target = [win, draw, loss, change.clamp(-MAX_MATERIAL_UNITS, MAX_MATERIAL_UNITS)];
    }
}
