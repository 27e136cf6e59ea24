//! From a finished game to what the network should have said at each moment of it.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use evenboard_agent::Wdl;
use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, PolicyRows};
use evenboard_env::{Action, Feature, Game, Player};
use foldhash::quality::FixedState;

use super::moment::Moment;
use crate::config::keys::TargetKeys;
use crate::replay::Sample;

/// A position is drawn only a few times, so more views of it would cost memory and add nothing.
const MAX_VIEWS: usize = 2;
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

/// Each moment, the last first, with its value target: the mover's chances, and the change in material to come.
///
/// The chances are TD(λ) over the search values, with `shaping` of them taken from that material.
pub(super) fn valued<G: Game>(
    game: &G,
    moments: Vec<Moment<G::State>>,
    end: &G::State,
    result: Wdl,
    targets: &TargetKeys,
    shaping: f32,
) -> impl Iterator<Item = (Moment<G::State>, [f32; 4])> {
    let (mut white_return, mut material_to_come) = (result, game.plain_evaluation(end));
    moments.into_iter().rev().map(move |moment| {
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
        (moment, [win, draw, loss, change.clamp(-MAX_MATERIAL_UNITS, MAX_MATERIAL_UNITS)])
    })
}

pub(super) fn samples<G: Game>(
    game: &G,
    architecture: &Architecture,
    moments: Vec<Moment<G::State>>,
    end: &G::State,
    result: Wdl,
    targets: &TargetKeys,
    shaping: f32,
) -> Vec<Sample> {
    let mut encoder = Encoder::new(architecture, end);
    let sample = |(moment, value): (Moment<G::State>, [f32; 4])| {
        let views = encoder.encode(game, &moment, if targets.symmetries { game.symmetries() } else { 0 });
        Sample {
            views,
            features: encoder.features[..].into(),
            rows: encoder.rows[..].into(),
            owners: encoder.owners[..].into(),
            policy: moment.policy,
            value,
        }
    };
    valued(game, moments, end, result, targets, shaping).map(sample).collect()
}

struct Encoder<'a, G: Game> {
    features: Vec<Feature>,
    rows: Vec<u16>,
    owners: Vec<i8>,
    view_features: Vec<Feature>,
    view_actions: Vec<Action>,
    policy_rows: PolicyRows,
    cells: Option<&'a CellShape>,
    end: &'a G::State,
    /// The owners at the end, for each side and symmetry that has been asked for.
    final_owners: HashMap<(Player, Option<usize>), Vec<i8>>,
}

impl<'a, G: Game> Encoder<'a, G> {
    fn new(architecture: &'a Architecture, end: &'a G::State) -> Self {
        Self {
            features: Vec::new(),
            rows: Vec::new(),
            owners: Vec::new(),
            view_features: Vec::new(),
            view_actions: Vec::new(),
            policy_rows: PolicyRows::new(architecture),
            cells: architecture.cells.as_ref(),
            end,
            final_owners: HashMap::new(),
        }
    }

    /// Lists the features, policy rows and owners of a moment's views, and gives their number.
    fn encode(&mut self, game: &G, moment: &Moment<G::State>, symmetries: usize) -> usize {
        let Moment { state, actions, .. } = moment;
        self.features.clear();
        self.rows.clear();
        self.owners.clear();
        let mut views = 0;
        for symmetry in chosen_views(state, symmetries) {
            let image = match symmetry {
                Some(symmetry) => game.map_state(state, symmetry),
                None => Some(state.clone()),
            };
            let Some(image) = image.filter(|_| views < MAX_VIEWS) else { continue };
            game.input_features(&image, &mut self.view_features);
            // Encoding 1 cuts its tactics short, so a mirror can have more or fewer. A sample's views must be equally long.
            if views > 0 && self.view_features.len() != self.features.len() / views {
                continue;
            }
            views += 1;
            self.features.extend(&self.view_features);
            if let Some(cells) = self.cells {
                let side = game.mover(state);
                let of_end = || owners(game, cells, self.end, side, symmetry);
                self.owners
                    .extend_from_slice(self.final_owners.entry((side, symmetry)).or_insert_with(of_end));
            }
            if !actions.is_empty() {
                let mapped =
                    |&action| symmetry.map_or(action, |symmetry| game.map_action(state, action, symmetry));
                self.view_actions.clear();
                self.view_actions.extend(actions.iter().map(mapped));
                self.rows.extend(
                    self.policy_rows.list(game, &image, &self.view_actions).iter().map(|&row| row as u16),
                );
            }
        }
        views
    }
}

/// Whose piece stands on each place of a state's image, as `side` sees the board.
fn owners<G: Game>(
    game: &G,
    cells: &CellShape,
    state: &G::State,
    side: Player,
    symmetry: Option<usize>,
) -> Vec<i8> {
    let mut owners = vec![0; cells.area()];
    let Some(mut image) =
        symmetry.map_or_else(|| Some(state.clone()), |symmetry| game.map_state(state, symmetry))
    else {
        return owners;
    };
    if game.mover(&image) != side {
        image = game.for_waiting_side(&image);
    }
    let mut features = Vec::new();
    game.input_features(&image, &mut features);
    for entry in features.into_iter().filter_map(|feature| usize::from(feature).checked_sub(cells.scalars)) {
        match entry / cells.area() / cells.pieces {
            0 => owners[entry % cells.area()] = 1,
            1 => owners[entry % cells.area()] = -1,
            _ => break,
        }
    }
    owners
}

/// Every symmetry, with `None` for the identity. Where they are too many to keep, each position begins at another.
fn chosen_views(state: &impl Hash, symmetries: usize) -> impl Iterator<Item = Option<usize>> {
    let count = symmetries + 1;
    let first = if count > MAX_VIEWS { FixedState::default().hash_one(state) as usize % count } else { 0 };
    (first..first + count).map(move |view| (view % count).checked_sub(1))
}
