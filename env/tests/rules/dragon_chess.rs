use evenboard_env::testing::{check_game, random_states};
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Turn};

use crate::game;
use crate::probes::{
    assert_refused, ending, evaluation, is_found_to_win, perft_from_the_start, plane, rules_used,
};

const STRICT: &str = "dragon-chess";
const CAPTURE: &str = "dragon-chess:check=capture-king";
const GROUNDED: &str = "dragon-chess:flight=after-checks";

#[test]
fn worked_cases() {
    assert_eq!(crate::cases::check_cases("dragon-chess"), 145);
}

#[test]
fn shallow_perft_from_the_start() {
    // Four pairs of bishop choices, then sixteen pawn moves and each dragon's flights: to 32 empty squares, and onto
    // eight pawns, two bishops, two rooks and two dragons.
    assert_eq!(perft_from_the_start(STRICT, 3), 4 * (16 + 2 * (32 + 14)));
    assert_eq!(perft_from_the_start(GROUNDED, 7), 19860772);
}

#[test]
#[ignore = "a billion leaves"]
fn deep_perft_from_the_start() {
    assert_eq!(perft_from_the_start(STRICT, 6), 510163984);
    assert_eq!(perft_from_the_start(CAPTURE, 6), 510173348);
}

/// With early abductions and weak attacks, towers and carriers stay on the board.
#[test]
fn laden_dragons_pass_the_generic_test() {
    let options = ["queen_home=own-half,left_rook=stays", "check=capture-king", "flight=empty-squares"];
    for (seed, options) in (0..).zip(options) {
        check_game(
            &game(&format!("dragon-chess:abduct_at=16,attack_roll=6,quiet_limit=30,{options}")),
            seed,
            8,
        );
    }
}

#[test]
fn impossible_positions_name_their_field() {
    for (position, field) in [
        ("k7/8/8/8/8/8/K7", "BOARD"),
        ("k7/8/8/8/8/8/8/KN6", "BOARD"),
        ("8/8/8/8/8/8/8/D7", "BOARD"),
        ("k7/8/8/8/8/8/8/K6P", "BOARD"),
        ("k7/8/8/8/8/8/PPPPPPPP/KDTC4", "BOARD"),
        ("kq6/pppppppp/8/8/8/8/PPPPPPPP/KQC5", "BOARD"),
        ("k6R/8/8/8/8/8/8/K7 w - - 0 1 ll", "BOARD"),
        ("8/8/8/8/8/8/k7/K7 w - - 0 1 ll", "BOARD"),
        ("k7/8/8/8/8/8/8/4K2T w K - 0 1 ll", "CASTLING"),
        ("k7/8/8/4p3/8/8/8/K7 w - e6 0 1 ??", "EN_PASSANT"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ?l", "AGGRESSIVE"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 l?", "AGGRESSIVE"),
        ("k7/8/8/8/8/8/8/K7 b", "AGGRESSIVE"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ll 6+0", "CHECKS"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ll 0", "CHECKS"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ll 0+0 a1a2", "PENDING"),
        ("k7/8/8/3d4/8/8/8/K6R w - - 0 1 ll 0+0 h1d5", "PENDING"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ?? 0+0 aggressive:dark", "PENDING"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 ll 0+0 - -", "PENDING"),
    ] {
        assert_refused(STRICT, position, field);
    }
}

#[test]
fn endings_have_their_names() {
    for (position, action, expected) in [
        ("k7/8/1K6/8/8/8/8/7R w - - 0 1 ll", "h1h8", "white by checkmate"),
        ("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1 ll", "c1c7", "draw by stalemate"),
        ("k7/8/8/8/8/8/8/K7 w - - 99 1 ll", "a1a2", "draw by quiet-limit"),
        ("k6d/8/8/8/8/8/8/K7 b - - 0 1 ll 0+5", "h8a1", "black by king-captured"),
    ] {
        assert_eq!(ending(STRICT, position, action), expected, "{position}");
    }
}

#[test]
fn special_rules_are_told_apart() {
    let position = "k4r1q/1p4c1/3p4/8/3D4/7d/1C6/K6T w - - 0 1 ll";
    for (actions, expected) in [
        ("a1b1", ""),
        ("d4e4", "flight"),
        ("d4d7s", "sweep"),
        ("d4f8", "flight seize"),
        ("h1h2t", "tower-move"),
        ("b2b3c", "carry"),
        ("b2b1c", "carry queen-won-over"),
        ("d4h8", "flight"),
        ("d4h8 hit", "abduction"),
        ("d4h8 miss", "abduction-miss"),
        ("d4h3 hit", "attack-hit"),
        ("d4h3 miss", "attack-miss"),
        ("d4g7 hit", "queen-released attack-hit"),
    ] {
        assert_eq!(rules_used(STRICT, position, actions), expected, "{actions}");
    }
}

/// Mates that random play hardly ever offers: by a sweep, a queen won over or released, and a rook left behind.
#[test]
fn indirect_wins_are_found() {
    for (variant, position, action) in [
        (GROUNDED, "kb6/p7/8/1D1p4/8/8/8/K6B w - - 0 1 ll", "b5e5s"),
        (STRICT, "8/8/8/7C/8/1K6/8/k7 w - - 0 1 ll", "h5h1c"),
        (STRICT, "k7/1c6/2K5/8/8/8/8/8 w - - 0 1 ll", "c6b7"),
        ("dragon-chess:left_rook=stays", "k6T/8/1K6/8/8/8/8/8 w - - 0 1 ll", "h8h1"),
    ] {
        assert!(is_found_to_win(variant, position, action), "{position}");
    }
}

#[test]
fn the_evaluation_counts_loads_and_checks() {
    assert_eq!(evaluation(STRICT, "kd6/8/8/8/8/8/8/KT6 b - - 0 1 ll", ""), 5.0);
    assert_eq!(evaluation(STRICT, "kc6/8/8/8/8/8/8/KD6 w - - 0 1 ll 2+0", ""), -9.0 + 2.0 * 1.5);
}

#[test]
fn the_planes_hold_what_the_docs_say() {
    // White's dragon may abduct the queen, but not eat the last pawn or, with a check still to give, the king.
    let position = "k6q/p7/8/8/8/8/3D4/1K6 w - - 0 1 ld 4+0 d2h8";
    for (number, expected) in [
        (1, "d2"),
        (12, "h8"),
        (18, "e2"),
        (20, "e2"),
        (22, "e1 d3 b5 b6"),
        (23, "c3 d4 e4 b5 f6"),
        (24, "h3"),
        (35, "d2 h8"),
        (36, "a1"),
    ] {
        assert_eq!(plane(STRICT, position, number), expected, "plane {number}");
    }
}

/// Strict check is computed from pins and short cuts. Here it is compared with playing every move out.
#[test]
fn strict_actions_are_the_loose_ones_that_leave_the_king_safe() {
    let (mut rng, mut refused) = (GameRng::new(7), 0);
    for _ in 0..150 {
        let variant = crate::random_game(game(STRICT).variant().spec(), &mut rng).variant().clone();
        let [strict, loose] = ["strict", "capture-king"]
            .map(|check| AnyGame::new(variant.with("check", check).unwrap()).unwrap());
        // The strict rules refuse a position whose last mover is in check, unless a king has been eaten.
        let is_safe = |end: AnyState| strict.parse_position(&loose.position(&end)).is_ok();
        for state in random_states(&strict, &mut rng).iter().skip(2).take(60).step_by(3) {
            let Turn::Player(_) = strict.turn(state) else { continue };
            let (position, legal) = (strict.position(state), strict.actions(state));
            let state = loose.parse_position(&position).unwrap();
            assert!(
                legal.iter().all(|action| loose.actions(&state).contains(action)),
                "{variant} at {position}"
            );
            for action in loose.actions(&state) {
                let next = loose.after(&state, action);
                let safe = match loose.turn(&next) {
                    Turn::Chance => {
                        loose.actions(&next).iter().all(|&roll| is_safe(loose.after(&next, roll)))
                    }
                    _ => is_safe(next),
                };
                let text = loose.action_text(&state, action);
                assert_eq!(legal.contains(&action), safe, "{text} in {variant} at {position}");
                refused += usize::from(!safe);
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

/// The playout is a loop of its own, which draws the same numbers as random play one action at a time.
#[test]
fn playouts_equal_random_play_step_by_step() {
    for seed in 0..300 {
        let game = crate::random_game(game(STRICT).variant().spec(), &mut GameRng::new(seed));
        let (states, mut end) = (random_states(&game, &mut GameRng::new(seed)), game.start());
        let (_, steps) = game.playout(&mut end, &mut GameRng::new(seed), &mut Vec::new());
        assert_eq!((Some(&end), steps), (states.last(), states.len() - 1), "{}", game.variant());
    }
}
