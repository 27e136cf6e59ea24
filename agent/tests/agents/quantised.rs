use std::sync::Arc;

use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, Network, NetworkEvaluator, QuantisedNetwork, softmax};
use evenboard_agent::{Bot, Evaluator, PlayStyle, Query, Wdl};
use evenboard_env::testing::random_states;
use evenboard_env::{AnyGame, Game, GameRng, Turn};
use pulp::Arch;

fn instruction_sets() -> Vec<Arch> {
    let sets = [Some(Arch::new()), Some(Arch::Scalar)].into_iter();
    #[cfg(target_arch = "x86_64")]
    let sets = sets.chain([pulp::x86::V3::try_new().map(Arch::V3)]);
    sets.flatten().collect()
}

/// The evaluators carry their first layer along a game, so an error in the differences would grow.
fn assert_plays_as_unrounded(name: &str, bot: &Bot) {
    let game = bot.in_own_encoding(&AnyGame::parse(bot.variant()).unwrap());
    let network = QuantisedNetwork::new(bot.network());
    for (set, arch) in instruction_sets().into_iter().enumerate() {
        let mut evaluator = NetworkEvaluator::quantised(&network).with_arch(arch);
        let mut memo = vec![0.0; Evaluator::<AnyGame>::memo_len(&evaluator)];
        let mut wdl = Wdl::default();
        let states = random_states(&game, &mut GameRng::new(1));
        for state in states.iter().filter(|state| matches!(game.turn(state), Turn::Player(_))) {
            let actions = &game.actions(state);
            let mut logits = vec![0.0; actions.len()];
            evaluator.evaluate(&game, &mut [Query::Value { state, memo: &mut memo, wdl: &mut wdl }]);
            evaluator
                .evaluate(&game, &mut [Query::Policy { state, memo: &memo, actions, logits: &mut logits }]);
            softmax(&mut logits);
            let (exact, mut policy) = bot.evaluate(&game, state).unwrap();
            softmax(&mut policy);
            let gaps = logits.iter().zip(policy).map(|(rounded, exact)| (rounded - exact).abs());
            let largest = gaps.fold((wdl.score() - exact.score()).abs(), f32::max);
            assert!(largest < 0.03, "{name} with set {set}: {largest} at {}", game.position(state));
        }
    }
}

#[test]
fn rounded_weights_play_as_the_shipped_ones_do_with_every_instruction_set() {
    for name in
        ["first-to-8", "dice-chess-checkmate", "dice-chess-home-row", "dice-chess-throne", "dragon-chess"]
    {
        let bot = Bot::load(format!("{}/../checkpoints/{name}.bot", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_plays_as_unrounded(name, &bot);
    }
}

#[test]
fn the_branch_over_cells_plays_alike_with_every_instruction_set() {
    for (variant, layers, channels) in [("go:size=5", &[][..], 16), ("havannah:size=3", &[32], 48)] {
        let game = AnyGame::parse(variant).unwrap();
        let cells = CellShape::new(&game, channels, 2);
        let architecture = Architecture::new(&game.encoding(), layers, cells, false).unwrap();
        let mut network = Network::random(architecture, &mut GameRng::new(1));
        // Untrained heads are too near to zero to show a difference.
        network.parameters_mut().iter_mut().for_each(|weight| *weight *= 1.5);
        let bot = Bot::new(&game, Arc::new(network), PlayStyle::default(), serde_json::Value::Null);
        assert_plays_as_unrounded(variant, &bot);
    }
}

/// The number of men falls during a game, so the sums pass from those that overflow to those that fit.
#[test]
fn sums_that_would_overflow_do_not_change_the_play() {
    let game = AnyGame::parse("first-to-8").unwrap();
    let architecture = Architecture::new(&game.encoding(), &[128], None, false).unwrap();
    // Each case has the first layer's weights, and whether a head's weights for one output are all alike.
    for (name, first_weight, are_heads_alike) in
        [("upward", 2.0, false), ("downward", -2.0, false), ("in the heads", 1.0, true)]
    {
        let mut network = Network::random(architecture.clone(), &mut GameRng::new(1));
        let tensors = architecture.tensors();
        network.parameters_mut()[tensors[0].range.clone()].fill(first_weight);
        if are_heads_alike {
            let value = &mut network.parameters_mut()[tensors[2].range.clone()];
            value.chunks_exact_mut(4).for_each(|row| row.copy_from_slice(&[4e-4, 0.0, -4e-4, 0.0]));
        }
        let bot = Bot::new(&game, Arc::new(network), PlayStyle::default(), serde_json::Value::Null);
        assert_plays_as_unrounded(name, &bot);
    }
}
