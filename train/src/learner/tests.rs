//! The two learners against each other, and against the slope of their own loss.

use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, PolicyRows};
use evenboard_env::testing::random_states;
use evenboard_env::{AnyGame, Game, GameRng, Turn};
use rand::RngExt;

use super::*;
use crate::replay::Sample;

/// A game, the sparse layers, and the channels and blocks. They have placements and moves, holes, dice and passes.
const CASES: [(&str, &[usize], [usize; 2]); 7] = [
    ("gardner", &[32, 16], [0, 0]),
    ("first-to-8", &[48], [0, 0]),
    ("einstein", &[144, 48, 16], [16, 1]),
    ("go:size=5", &[], [16, 3]),
    ("havannah:size=3", &[], [32, 2]),
    ("nine-mens-morris", &[32], [48, 1]),
    ("connect-four", &[], [16, 0]),
];

/// A random network with no weight at zero, and positions of a random game with random targets.
fn case((variant, layers, [channels, blocks]): (&str, &[usize], [usize; 2])) -> (Network, Vec<Sample>) {
    let rng = &mut GameRng::new(1);
    let game = AnyGame::parse(variant).unwrap().in_encoding(2).unwrap();
    let cells = (channels > 0).then(|| CellShape::new(&game, channels, blocks).unwrap());
    let architecture = Architecture::new(&game.encoding(), layers, cells, false).unwrap();
    let mut network = Network::random(architecture.clone(), rng);
    for slot in architecture.tensors() {
        network.parameters_mut()[slot.range]
            .iter_mut()
            .for_each(|weight| *weight += rng.random_range(-0.05..0.05));
    }
    let states = random_states(&game, rng);
    let sample = |state| {
        let actions =
            if matches!(game.turn(state), Turn::Player(_)) { game.actions(state) } else { Vec::new() };
        let mut features = Vec::new();
        game.input_features(state, &mut features);
        let owner =
            |cells: &CellShape, place| if cells.gaps.contains(&place) { 0 } else { (place % 3) as i8 - 1 };
        let count = actions.len();
        Sample {
            layout: 0,
            views: 1,
            features: features.into(),
            rows: PolicyRows::new(&architecture)
                .list(&game, state, &actions)
                .iter()
                .map(|&row| row as u16)
                .collect(),
            owners: (architecture.cells.iter())
                .flat_map(|cells| (0..cells.area()).map(|place| owner(cells, place)))
                .collect(),
            policy: (1..=count).map(|rank| (2 * rank) as f32 / (count * (count + 1)) as f32).collect(),
            value: [0.2, 0.3, 0.5, rng.below(5) as f32 - 2.0],
        }
    };
    (network, states.iter().rev().step_by(states.len().div_ceil(7)).map(sample).collect())
}

fn settings(backend: Backend) -> TrainingKeys {
    let mut settings = TrainingKeys::default();
    settings.learner.backend = backend;
    settings.learner.owner_weight = 2.0;
    settings
}

/// The objective, and its gradient. After one step, the first moment is a fixed share of that.
fn differentiated(network: &Network, samples: &[Sample], settings: &TrainingKeys) -> (f64, Vec<f32>) {
    let keys = &settings.learner;
    let examples: Vec<_> = samples.iter().map(|sample| sample.view(0)).collect();
    let mut learner = Learner::new(LearnerState::fresh(network), settings);
    let Losses { policy, value, material, owner } = learner.step(&examples, 0.0, keys).unwrap();
    let total =
        policy + keys.value_weight * value + keys.material_weight * material + keys.owner_weight * owner;
    let [_, means, _] = learner.parameters_and_moments();
    (total, means.into_iter().map(|mean| mean / adamw::moment_rates()[0]).collect())
}

#[test]
fn the_native_loss_and_gradient_equal_those_of_tch() {
    for description in CASES {
        let (network, samples) = case(description);
        // The last position of a game has no action, so the second batch has no policy.
        for batch in [&samples[..], &samples[..1]] {
            let [(own_loss, own), (loss, by_tch)] = [Backend::Native, Backend::Tch]
                .map(|backend| differentiated(&network, batch, &settings(backend)));
            assert!((own_loss - loss).abs() < 1e-4 * loss, "{description:?}: {own_loss} {loss}");
            for slot in network.architecture().tensors() {
                let pairs = own[slot.range.clone()].iter().zip(&by_tch[slot.range]);
                let gap =
                    pairs.map(|(own, other)| (own - other).abs() / (1.0 + other.abs())).fold(0.0, f32::max);
                assert!(gap < 1e-4, "{description:?}, {}: {gap}", slot.name);
            }
        }
    }
}

#[test]
fn each_tensors_gradient_is_the_slope_of_the_loss() {
    const STEP: f32 = 1e-3;
    let settings = &settings(Backend::Native);
    for description in CASES {
        let (mut network, samples) = case(description);
        let (_, gradient) = differentiated(&network, &samples, settings);
        for slot in network.architecture().tensors() {
            let steepest =
                slot.range.max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap();
            let weight = network.parameters()[steepest];
            let [below, above, _] = [weight - STEP, weight + STEP, weight].map(|moved| {
                network.parameters_mut()[steepest] = moved;
                differentiated(&network, &samples, settings).0
            });
            let slope = (above - below) as f32 / (2.0 * STEP);
            let expected = gradient[steepest];
            assert!(
                (slope - expected).abs() < 0.002 + 0.05 * expected.abs(),
                "{description:?}, {}: {slope} {expected}",
                slot.name
            );
        }
    }
}

#[test]
fn both_learners_take_the_same_steps() {
    let (network, samples) = case(CASES[2]);
    let examples: Vec<_> = samples.iter().map(|sample| sample.view(0)).collect();
    let [[own, _, squares], [by_tch, ..]] = [Backend::Native, Backend::Tch].map(|backend| {
        let settings = settings(backend);
        let mut learner = Learner::new(LearnerState::fresh(&network), &settings);
        for _ in 0..5 {
            learner.step(&examples, 1e-3, &settings.learner).unwrap();
        }
        learner.parameters_and_moments()
    });
    // Where a gradient is zero but for rounding, Adam blows that rounding up to a whole step.
    let telling: Vec<_> = (0..own.len()).filter(|&index| squares[index] > 1e-10).collect();
    let gap =
        |other: &[f32]| telling.iter().map(|&index| (own[index] - other[index]).abs()).fold(0.0, f32::max);
    assert!(telling.len() > 10_000);
    assert!(gap(network.parameters()) > 4e-3);
    assert!(gap(&by_tch) < 2e-5, "{}", gap(&by_tch));
}
