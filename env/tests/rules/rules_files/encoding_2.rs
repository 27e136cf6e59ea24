//! Encoding 2, in built-in games and files alike.

use evenboard_env::{AnyGame, Game};

use super::extending;
use crate::game;

fn second(variant: &str) -> AnyGame {
    game(variant).in_encoding(2).unwrap()
}

/// The names of the scalars that are set, and those of the planes with the place of each entry.
fn named_features(game: &AnyGame, position: &str) -> Vec<String> {
    let schema = game.schema().unwrap();
    let [_, height, width] = game.encoding().shape;
    let mut features = Vec::new();
    game.input_features(&game.parse_position(position).unwrap(), &mut features);
    let name = |feature: usize| match feature.checked_sub(schema.scalars.len()) {
        None => schema.scalars[feature].clone(),
        Some(entry) => format!("{} {}", schema.planes[entry / (height * width)], entry % (height * width)),
    };
    features.into_iter().map(usize::from).map(name).collect()
}

#[test]
fn a_game_keeps_encoding_1_where_it_has_one() {
    for (variant, version) in
        [("breakthrough", 1), ("dragon-chess", 1), ("breakthrough:width=9", 2), ("first-to-8:width=9", 2)]
    {
        assert_eq!(game(variant).encoding().version, version, "{variant}");
        assert_eq!(game(variant).in_encoding(1).is_some(), version == 1, "{variant}");
    }
}

#[test]
fn planes_have_the_shape_of_the_board_and_black_sees_it_as_white_does() {
    let game = second("breakthrough:width=3,height=5");
    assert_eq!(game.encoding().shape[1..], [5, 3]);
    let white = named_features(&game, "3/2p/3/3/P2 w");
    assert!(white.contains(&"my pawn 0".to_owned()), "{white:?}");
    assert!(white.contains(&"their pawn 11".to_owned()), "{white:?}");
    let mut black = named_features(&game, "p2/3/3/2P/3 b");
    black.retain(|name| name != "Black is to move");
    assert_eq!(black, white);
}

#[test]
fn the_rules_give_inputs_for_what_can_be_taken() {
    for (variant, position, expected) in [
        ("othello:size=4", "4/1Dd1/4/4 w", &["my cells for place 11", "what my step place can take 10"][..]),
        ("go:size=3", "3/S2/s2 w", &["their groups with liberties = 1 0", "my groups with liberties = 2 3"]),
        (
            "chess",
            "4k3/8/8/3q4/4P3/8/8/4K3 w",
            &[
                "their undefended queen is attacked by a pawn",
                "my pieces that are attacked and undefended 28",
            ],
        ),
    ] {
        let names = named_features(&second(variant), position);
        for name in expected {
            assert!(names.iter().any(|own| own == name), "{variant}: no `{name}` in {names:?}");
        }
    }
}

#[test]
fn the_values_of_options_are_scalars() {
    let options = |variant| {
        let mut names = named_features(&second(variant), "startpos");
        names.retain(|name| name.starts_with("option"));
        names
    };
    assert_eq!(options("first-to-8"), [""; 0]);
    assert_eq!(options("first-to-8:komi=1"), ["option komi >= 0.5", "option komi >= 1"]);
    assert_eq!(options("checkers:giveaway=true"), ["option giveaway = true"]);
    for variant in ["first-to-8:komi=0.5", "dice-chess:mode=home-row,komi=0.5", "go:komi=8"] {
        let game = second(variant);
        let for_black = game.position(&game.after(&game.start(), game.actions(&game.start())[0]));
        let is_told = |position| {
            named_features(&game, position)
                .iter()
                .any(|name| name.ends_with(", and Black is to move") && name.contains("komi"))
        };
        assert!(is_told(&for_black) && !is_told("startpos"), "{variant}");
    }
}

#[test]
fn variants_share_a_network_only_if_their_inputs_mean_the_same() {
    let shares = |one: &AnyGame, other: &AnyGame| one.encoding().shares_network_with(&other.encoding());
    let usual = second("breakthrough");
    assert!(shares(&usual, &second("breakthrough:forced-capture=true")));
    assert!(shares(&usual, &second("breakthrough:pie=true")));
    assert!(!shares(&usual, &game("breakthrough")));
    assert!(!shares(&second("breakthrough:width=6,height=8"), &second("breakthrough:width=8,height=6")));
    let on = |shape| extending("connect-four", &format!("board.shape = '{shape}'")).in_encoding(2).unwrap();
    assert!(!shares(&on("rectangle"), &on("rhombus")));
}
