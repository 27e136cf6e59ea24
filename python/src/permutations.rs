//! A game's symmetries as permutations of its observation and of its action indices.
//!
//! A game only maps states and actions. The board's rotations and reflections are known, so random games show which of
//! them a symmetry is, and which planes, scalars and kinds of action it exchanges.

use std::collections::HashMap;

use evenboard_env::{ActionShape, Game, GameRng, Player, Turn};
use rand::RngExt;

const FEWEST_POSITIONS: usize = 8000;
const MOST_POSITIONS: usize = 1_000_000;
/// Rare scalars that are exchanged, such as the files of en passant, are told apart once each was set this often.
const SIGHTINGS: u32 = 16;

/// For each entry or index of the image, the one of the original that it comes from.
#[derive(Clone, Debug)]
pub struct Permutation {
    /// Of the flat observation.
    pub entries: Vec<usize>,
    /// Of the action indices.
    pub actions: Vec<usize>,
}

/// What random games show of one symmetry.
struct Evidence {
    /// For each entry, a hash of the positions in which it is set; and the same for their images.
    entries: [Vec<u64>; 2],
    /// For each scalar, the positions in which it is set.
    sightings: Vec<u32>,
    /// The image of each action index that was legal.
    actions: Vec<Option<usize>>,
}

/// One for each of the game's symmetries, in positions where `mover` is to move. It is `None` where the encoding has no
/// names, where random games never allow the symmetry, or where the observation does not follow it.
pub fn permutations<G: Game>(game: &G, mover: Player) -> Vec<Option<Permutation>> {
    let boards = game.schema().map(|schema| schema.board_symmetries).unwrap_or_default();
    let of_symmetry = |symmetry| {
        let evidence =
            Some(Evidence::gather(game, mover, symmetry)).filter(|found| found.pairs().next().is_some())?;
        boards.iter().find_map(|places| {
            let entries = inverse(&evidence.entry_images(game, places)?)?;
            Some(Permutation { entries, actions: inverse(&evidence.action_images(game, places)?)? })
        })
    };
    (0..game.symmetries()).map(of_symmetry).collect()
}

impl Evidence {
    fn gather<G: Game>(game: &G, mover: Player, symmetry: usize) -> Self {
        let encoding = game.encoding();
        let mut evidence = Self {
            entries: [(); 2].map(|()| vec![0; encoding.observation_len()]),
            sightings: vec![0; encoding.scalars],
            actions: vec![None; encoding.actions],
        };
        let mut rng = GameRng::new(1);
        let mut scratch = Vec::new();
        let mut state = game.start();
        // Both sides' positions count, so that it ends even if one never moves.
        for position in 0..2 * MOST_POSITIONS {
            if game.turn(&state).outcome().is_some() {
                if position >= 2 * FEWEST_POSITIONS && evidence.is_enough() {
                    break;
                }
                state = game.start();
            }
            if game.turn(&state) == Turn::Player(mover) {
                evidence.add(game, &state, symmetry, rng.random());
            }
            let action = game.random_action(&state, &mut rng, &mut scratch);
            game.apply(&mut state, action);
        }
        evidence
    }

    fn add<G: Game>(&mut self, game: &G, state: &G::State, symmetry: usize, mark: u64) {
        let Some(image) = game.map_state(state, symmetry) else { return };
        let mut features = Vec::new();
        for (hashes, each) in self.entries.iter_mut().zip([state, &image]).rev() {
            game.features(each, &mut features);
            features.iter().for_each(|&entry| hashes[usize::from(entry)] ^= mark);
        }
        for &entry in &features {
            self.sightings.get_mut(usize::from(entry)).into_iter().for_each(|count| *count += 1);
        }
        for action in game.actions(state) {
            let mapped = || game.action_index(&image, game.map_action(state, action, symmetry));
            self.actions[game.action_index(state, action)].get_or_insert_with(mapped);
        }
    }

    fn is_enough(&self) -> bool {
        let [own, image] = &self.entries;
        self.sightings
            .iter()
            .enumerate()
            .all(|(scalar, &count)| count >= SIGHTINGS || own[scalar] == image[scalar])
    }

    /// Each action index that was legal, with its image.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.actions.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?)))
    }

    /// Where each entry goes, if the symmetry moves the cells to these `places`.
    fn entry_images<G: Game>(&self, game: &G, places: &[u16]) -> Option<Vec<usize>> {
        let encoding = game.encoding();
        let [own, image] = &self.entries;
        let entry = |plane: usize, place: usize| encoding.scalars + plane * places.len() + place;
        let mut images = matching(encoding.scalars, |from, to| own[from] == image[to])?;
        let planes = matching(encoding.shape[0], |from, to| {
            (0..).zip(places).all(|(place, &moved)| own[entry(from, place)] == image[entry(to, moved.into())])
        })?;
        images.extend(
            planes.iter().flat_map(|&plane| places.iter().map(move |&moved| entry(plane, moved.into()))),
        );
        Some(images)
    }

    /// The same for each action index.
    fn action_images<G: Game>(&self, game: &G, places: &[u16]) -> Option<Vec<usize>> {
        let shapes: Vec<_> = (0..game.encoding().actions).map(|index| game.action_shape(index)).collect();
        let sort = |shape: &ActionShape| (shape.kind, shape.piece);
        let sorts: HashMap<_, _> =
            self.pairs().map(|(from, to)| (sort(&shapes[from]), sort(&shapes[to]))).collect();
        let mut indices: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, shape) in shapes.iter().enumerate() {
            indices.entry((sort(shape), shape.from, shape.to)).or_default().push(index);
        }
        let moved = |place: Option<u16>| place.map(|place| places[usize::from(place)]);
        let image = |(index, shape): (usize, &ActionShape)| {
            let own = sort(shape);
            let alike = indices.get(&(*sorts.get(&own).unwrap_or(&own), moved(shape.from), moved(shape.to)));
            // Indices of one shape keep their order, and one whose image has no index stays where it is.
            let rank = indices[&(own, shape.from, shape.to)].iter().position(|&other| other == index);
            alike.zip(rank).and_then(|(alike, rank)| alike.get(rank).copied()).unwrap_or(index)
        };
        let images: Vec<_> = shapes.iter().enumerate().map(image).collect();
        self.pairs().all(|(from, to)| images[from] == to).then_some(images)
    }
}

/// Gives each of `count` items another that `fits` it, and itself where it can.
fn matching(count: usize, fits: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
    let mut free: Vec<_> = (0..count).filter(|&item| !fits(item, item)).collect();
    let image = |from: usize| {
        if fits(from, from) {
            return Some(from);
        }
        free.iter().position(|&to| fits(from, to)).map(|place| free.remove(place))
    };
    (0..count).map(image).collect()
}

/// `None` unless `images` is a permutation.
fn inverse(images: &[usize]) -> Option<Vec<usize>> {
    let mut sources = vec![None; images.len()];
    images.iter().enumerate().for_each(|(source, &image)| sources[image] = Some(source));
    sources.into_iter().collect()
}
