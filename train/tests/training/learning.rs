use std::sync::Arc;

use evenboard_agent::plumbing::NetworkEvaluator;
use evenboard_agent::{Bot, Contestant, Effort, Evaluator, Precision, Query, Wdl};
use evenboard_env::testing::random_states;
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Turn};
use evenboard_eval::{Schedule, play_match};
use evenboard_train::Run;
use evenboard_train::plumbing::TchEvaluator;
use pulp::Arch;

use crate::{config, run, trained};

fn score(variant: &str, bot: &Bot, simulations: u32, opponent: &str) -> f64 {
    let game = AnyGame::parse(variant).unwrap();
    let bot = bot.contestant(&game, "trained", Effort::work(simulations)).unwrap();
    let opponent = Contestant::parse(opponent, &game, |_| None).unwrap();
    play_match(&game, &bot, &opponent, &Schedule::new(100).with_opening(2), None).unwrap().score
}

/// The raw policy shows that the policy head learns; the search against an untrained network, that values do.
#[test]
fn a_short_run_learns_first_to_8() {
    let variant = "first-to-8:width=5,height=6,rows=2";
    for backend in ["native", "tch"] {
        // The default openings are sized for the full board, and would leave this one few games from its start.
        let keys =
            "games=1200 selfplay.round_positions=2048 selfplay.opening_share=0.25 learner.batch_size=128";
        let bot = trained(variant, &format!("{keys} inference={backend} learner.backend={backend}")).bot;
        let scores = [score(variant, &bot, 1, "random"), score(variant, &bot, 32, "untrained:sims=32")];
        assert!(scores[0] >= 0.9 && scores[1] >= 0.85, "{backend}: {scores:?}");
    }
}

#[test]
fn a_short_run_learns_a_dice_game() {
    let variant = "dice-chess:mode=throne,setup=standard";
    let bot = trained(variant, "games=1200 selfplay.opening_length=4 selfplay.round_positions=2048").bot;
    let scores = [score(variant, &bot, 1, "random"), score(variant, &bot, 32, "untrained:sims=32")];
    assert!(scores[0] >= 0.8 && scores[1] >= 0.65, "{scores:?}");
}

#[test]
fn what_is_learned_over_cells_carries_to_a_larger_board() {
    let keys = "games=600 network.layers=[] network.channels=16 learner.batch_size=64 learner.backend=native";
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("small.bot");
    trained("hex:size=5", keys).bot.save(&path, Precision::Half).unwrap();
    let from_small = |variant: &str| {
        let mut config = config(variant, "games=0");
        config.set(&format!("init={}", path.display())).unwrap();
        run(&config, &Run::in_memory())
    };
    let score = score("hex:size=7", &from_small("hex:size=7").unwrap().bot, 1, "random");
    assert!(score >= 0.9, "{score}");
    assert!(from_small("go:size=5").unwrap_err().to_string().contains("cannot play go"));
}

/// Every value, then every logit, of all the states in one batch.
fn outputs(game: &AnyGame, states: &[AnyState], mut evaluator: impl Evaluator) -> Vec<f32> {
    let actions: Vec<_> = states.iter().map(|state| game.actions(state)).collect();
    let memo =
        |actions: &Vec<_>| vec![0.0; evaluator.memo_len() + actions.len() * evaluator.memo_len_per_action()];
    let mut memos: Vec<_> = actions.iter().map(memo).collect();
    let mut wdls = vec![Wdl::default(); states.len()];
    let values = states.iter().zip(&mut memos).zip(&mut wdls).map(|((state, memo), wdl)| Query::Value {
        state,
        memo,
        wdl,
    });
    evaluator.evaluate(game, &mut values.collect::<Vec<_>>());
    let mut logits: Vec<_> = actions.iter().map(|actions| vec![0.0; actions.len()]).collect();
    let policies = (states.iter().zip(&memos).zip(&actions).zip(&mut logits))
        .map(|(((state, memo), actions), logits)| Query::Policy { state, memo, actions, logits });
    evaluator.evaluate(game, &mut policies.collect::<Vec<_>>());
    wdls.into_iter().flat_map(|wdl| [wdl.win, wdl.draw, wdl.loss]).chain(logits.concat()).collect()
}

fn assert_inference_agrees(game: &AnyGame, bot: &Bot) {
    let game = &bot.in_own_encoding(game);
    let mut states = random_states(game, &mut GameRng::new(1));
    states.retain(|state| matches!(game.turn(state), Turn::Player(_)));
    let reference = outputs(game, &states, TchEvaluator::on_cpu(bot.network()));
    assert!(reference.iter().any(|output| output.abs() > 1.0), "the weights are trained");
    for (path, arch) in [("SIMD", Arch::new()), ("portable", Arch::Scalar)] {
        let evaluator = NetworkEvaluator::new(Arc::clone(bot.network())).with_arch(arch);
        let gaps =
            outputs(game, &states, evaluator).into_iter().zip(&reference).map(|(own, tch)| (own - tch).abs());
        let largest = gaps.fold(0.0, f32::max);
        println!("{} {:?} {path}: {largest:e}", game.variant(), bot.layers());
        assert!(largest < 1e-4, "{} on the {path} path: {largest}", game.variant());
    }
}

#[test]
fn own_inference_agrees_with_tch_for_every_shape_of_network() {
    for (variant, layers, channels) in [
        ("first-to-8:width=5,height=6,rows=2", "[48]", 0),
        ("gardner", "[112,48,16]", 16),
        ("havannah:size=3", "[]", 32),
    ] {
        let network = format!("network.layers={layers} network.channels={channels} network.blocks=2");
        let keys = format!(
            "games=200 {network} learner.backend=native learner.learning_rate=0.01 learner.batch_size=64"
        );
        assert_inference_agrees(&AnyGame::parse(variant).unwrap(), &trained(variant, &keys).bot);
    }
}

#[test]
fn own_inference_agrees_with_tch_for_every_shipped_bot() {
    for variant in
        ["first-to-8", "dice-chess", "dice-chess:mode=throne", "dice-chess:mode=home-row", "dragon-chess"]
    {
        let game = AnyGame::parse(variant).unwrap();
        assert_inference_agrees(
            &game,
            &Bot::from_bytes(evenboard_bots::shipped(game.variant()).unwrap(), variant).unwrap(),
        );
    }
}
