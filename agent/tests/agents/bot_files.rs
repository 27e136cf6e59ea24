use std::sync::Arc;

use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, Network, NetworkEvaluator};
use evenboard_agent::{Bot, Effort, Evaluator, PlayStyle, Precision, Query, Wdl};
use evenboard_env::testing::random_states;
use evenboard_env::{AnyGame, Game, GameRng, Turn};

fn game(variant: &str) -> AnyGame {
    AnyGame::parse(variant).unwrap()
}

fn file() -> Vec<u8> {
    Bot::untrained(&game("first-to-8:komi=1"), 1).to_bytes(Precision::Full)
}

fn refusal(bytes: &[u8]) -> String {
    Bot::from_bytes(bytes, "my.bot").unwrap_err().to_string()
}

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn a_bot_survives_its_file() {
    let game = game("first-to-8:komi=1");
    let bot = Bot::untrained(&game, 1);
    let [full, half] = [Precision::Full, Precision::Half]
        .map(|precision| Bot::from_bytes(&bot.to_bytes(precision), "").unwrap());
    assert_eq!(
        (full.hash(), full.variant(), full.training()),
        (bot.hash(), "first-to-8:komi=1", bot.training())
    );
    let [(wdl, logits), same, rounded] =
        [&bot, &full, &half].map(|bot| bot.evaluate(&game, &game.start()).unwrap());
    assert_eq!((wdl, logits.clone()), same);
    assert!(half.hash() != bot.hash() && logits.iter().zip(rounded.1).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn damaged_foreign_and_newer_files_are_told_apart() {
    let (file, mut flipped) = (file(), file());
    flipped[file.len() - 1000] ^= 1;
    assert!(refusal(&flipped).contains("do not match their hash"));
    assert!(refusal(&file[..file.len() / 2]).contains("cut short"));
    assert!(refusal(b"").starts_with("my.bot: is not a bot file"));
    assert!(refusal(&replaced(&file, "evenboard-bot", "somebody-else")).contains("not an Evenboard bot"));
    assert!(
        refusal(&replaced(&file, r#""format_version":"1""#, r#""format_version":"2""#)).contains("upgrade")
    );
    assert!(
        refusal(&replaced(&file, r#""layers":"[128,32]""#, r#""layers":"[128,16]""#))
            .contains("has the shape")
    );
}

#[test]
fn no_change_to_the_header_causes_a_panic() {
    let (game, file, mut rng) = (game("first-to-8"), file(), GameRng::new(1));
    let header_end = 8 + u64::from_le_bytes(file[..8].try_into().unwrap()) as usize;
    let mut accepted = 0;
    for _ in 0..600 {
        let mut bytes = file.clone();
        bytes[rng.below(header_end)] = b"0123456789-.,\"{}[]ae"[rng.below(20)];
        let contestant =
            Bot::from_bytes(&bytes, "").and_then(|bot| bot.contestant(&game, "", Effort::work(4)));
        if let Ok(contestant) = contestant {
            let action = contestant.spawn().unwrap().act(&game, &game.start(), &mut rng).unwrap();
            assert!(game.actions(&game.start()).contains(&action));
            accepted += 1;
        }
    }
    assert!((1..200).contains(&accepted));
}

#[test]
fn a_bot_notes_other_rules_and_refuses_another_game_or_encoding() {
    let bot = Bot::from_bytes(&file(), "").unwrap();
    let seat = |bot: &Bot, variant: &str| bot.contestant(&game(variant), "mine", Effort::work(1));
    assert_eq!(seat(&bot, "first-to-8:komi=1").unwrap().note(), None);
    assert!(seat(&bot, "first-to-8").unwrap().note().unwrap().contains("trained on first-to-8:komi=1"));
    assert!(seat(&bot, "dragon-chess").unwrap_err().to_string().contains("cannot play dragon-chess"));
    let later = replaced(&file(), r#""encoding_version":"1""#, r#""encoding_version":"7""#);
    assert!(
        seat(&Bot::from_bytes(&later, "").unwrap(), "first-to-8")
            .unwrap_err()
            .to_string()
            .contains("encoding 7")
    );
}

#[test]
fn the_first_layer_by_difference_equals_a_fresh_one() {
    for variant in ["first-to-8", "dragon-chess"] {
        let (game, bot) = (game(variant), Bot::untrained(&game(variant), 1));
        let (mut evaluator, mut memo) = (NetworkEvaluator::new(Arc::clone(bot.network())), [0.0; 128]);
        let states = random_states(&game, &mut GameRng::new(1));
        for (number, state) in
            states.iter().filter(|state| matches!(game.turn(state), Turn::Player(_))).enumerate()
        {
            if number % 20 == 0 {
                Evaluator::<AnyGame>::begin_search(&mut evaluator);
            }
            let mut wdl = Wdl::default();
            evaluator.evaluate(&game, &mut [Query::Value { state, memo: &mut memo, wdl: &mut wdl }]);
            assert!((wdl.score() - bot.evaluate(&game, state).unwrap().0.score()).abs() < 1e-6);
        }
    }
}

#[test]
fn a_bot_of_an_earlier_encoding_plays_as_if_the_new_weights_were_zero() {
    let game = game("first-to-8");
    let today = Bot::untrained(&game, 1).network().architecture().clone();
    let smaller =
        Architecture { inputs: today.inputs - 64, policy_rows: today.policy_rows - 100, ..today.clone() };
    let network = Arc::new(Network::random(smaller.clone(), &mut GameRng::new(1)));
    let file = Bot::new(&game, Arc::clone(&network), PlayStyle::default(), Default::default())
        .to_bytes(Precision::Full);
    assert!(Bot::from_bytes(&file, "").unwrap().check_fits(&game).is_err(), "one encoding has one size");

    let earlier =
        Bot::from_bytes(&replaced(&file, r#""encoding_version":"1""#, r#""encoding_version":"0""#), "")
            .unwrap();
    let padded = earlier.network_for(&game).unwrap();
    assert_eq!(*padded.architecture(), today);
    for (old, new) in smaller.tensors().into_iter().zip(today.tensors()) {
        let (kept, added) = padded.parameters()[new.range].split_at(old.range.len());
        assert!(*kept == network.parameters()[old.range] && added.iter().all(|&weight| weight == 0.0));
    }
    let mut agent = earlier.contestant(&game, "", Effort::work(8)).unwrap().spawn().unwrap();
    assert!(
        game.actions(&game.start()).contains(&agent.act(&game, &game.start(), &mut GameRng::new(1)).unwrap())
    );
    assert!(earlier.to_onnx(&game).is_ok());
}

#[test]
fn a_branch_over_cells_is_stored_whole_and_its_damage_is_named() {
    let game = game("y:size=4");
    let architecture = Architecture::new(&game.encoding(), &[], CellShape::new(&game, 16, 1), false).unwrap();
    let network = Arc::new(Network::random(architecture, &mut GameRng::new(1)));
    let bot = Bot::new(&game, network, PlayStyle::default(), Default::default());
    let file = bot.to_bytes(Precision::Full);
    let read = Bot::from_bytes(&file, "").unwrap();
    assert_eq!(read.evaluate(&game, &game.start()).unwrap(), bot.evaluate(&game, &game.start()).unwrap());
    for (from, to, message) in [
        (r#"channels\":16"#, r#"channels\":17"#, "describes no network"),
        (r#"ranks\":4"#, r#"ranks\":0"#, "describes no network"),
        (r#"blocks\":1"#, r#"blocks\":2"#, "no tensor `cells.block1.depthwise`"),
    ] {
        let error = Bot::from_bytes(&replaced(&file, from, to), "").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// An untrained bot with both branches.
fn named_bot(game: &AnyGame) -> Bot {
    let architecture =
        Architecture::new(&game.encoding(), &[32], CellShape::new(game, 16, 1), false).unwrap();
    let network = Arc::new(Network::random(architecture, &mut GameRng::new(1)));
    let file = Bot::new(game, network, PlayStyle::default(), Default::default()).to_bytes(Precision::Full);
    Bot::from_bytes(&file, "").unwrap()
}

#[test]
fn a_rule_that_adds_inputs_and_actions_leaves_a_bots_view_as_it_was() {
    let edited = |changes: &str| {
        let spec =
            evenboard_env::plumbing::remember(&format!("name = 'edited'\nextends = 'clobber'\n{changes}"));
        AnyGame::new(evenboard_env::Variant::new(&spec.unwrap())).unwrap().in_encoding(2).unwrap()
    };
    let before = edited("");
    let bot = named_bot(&before);
    let (wdl, logits) = bot.evaluate(&before, &before.start()).unwrap();
    for changes in ["endings.length.count = 500", "endings.row.count = 6"] {
        let after = edited(changes);
        assert_ne!(after.encoding().inputs, before.encoding().inputs, "{changes}");
        let (own_wdl, own_logits) = bot.evaluate(&after, &after.start()).unwrap();
        assert!((own_wdl.win - wdl.win).abs() < 1e-6, "{changes}");
        assert!(own_logits.iter().zip(&logits).all(|(own, other)| (own - other).abs() < 1e-6), "{changes}");
    }
}

#[test]
fn a_bot_with_named_inputs_plays_every_variant_of_its_game_and_no_other_game() {
    for (own, other) in [
        ("chess", "chess:one-square-pawns=true"),
        ("hex:size=5", "hex:size=8,pie=true"),
        ("breakthrough", "breakthrough:width=3,height=10"),
        ("havannah:size=4", "havannah:size=3"),
    ] {
        let bot = named_bot(&game(own).in_encoding(2).unwrap());
        let other = game(other);
        let mut agent = bot.contestant(&other, "", Effort::work(8)).unwrap().spawn().unwrap();
        let action = agent.act(&other, &other.start(), &mut GameRng::new(1)).unwrap();
        assert!(other.actions(&other.start()).contains(&action), "{own}");
        assert!(bot.check_fits(&game("y:size=5")).is_err(), "{own}");
    }
}
