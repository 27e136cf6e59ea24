//! What endings see of the turn that has just ended, and the limits that a turn can run into.

use evenboard_env::plumbing::review;
use evenboard_env::{AnyGame, Game, Outcome};

use super::try_file;

fn file(lines: &str) -> AnyGame {
    try_file(&format!("name = 'test'\nboard.size = 4\npieces.disc = {{}}\n{lines}")).unwrap()
}

fn outcome(game: &AnyGame, actions: &str) -> Option<Outcome> {
    let play = |state, text| game.after(&state, game.parse_action(&state, text).unwrap());
    game.turn(&actions.split_whitespace().fold(game.start(), play)).outcome()
}

#[test]
fn one_more_piece_and_the_other_side_to_move_is_no_repetition() {
    assert_eq!(outcome(&file("turn.place = {}\nendings.repetition.count = 2"), "D@a1"), None);
}

#[test]
fn an_ending_sees_the_last_action_though_done_came_after_it() {
    let game = file(
        "endings.corner = { if = 'any(here and corners)', side = 'mover' }\n\
         turn.place.next = 'remove'\nturn.remove = { on = 'mine', optional = true }",
    );
    assert_eq!(outcome(&game, "D@a1 done"), Some(Outcome::White));
    assert_eq!(outcome(&game, "D@b1 done"), None);
}

#[test]
fn an_ending_counts_the_turn_that_has_ended_and_cannot_read_its_die() {
    let game = file("turn.place = {}\nendings.third = { if = 'turn = 3', side = 'mover' }");
    assert_eq!(outcome(&game, "D@a1 D@a2"), None);
    assert_eq!(outcome(&game, "D@a1 D@a2 D@a3"), Some(Outcome::White));
    let by_die = "name = 'test'\nboard.size = 4\npieces.disc = {}\nendings.six.if = 'die = 6'\n\
                  turn.roll.next = 'place'\nturn.place = {}";
    assert!(try_file(by_die).unwrap_err().to_string().contains("keep the number in a counter"));
}

#[test]
fn a_position_repeats_for_both_sides_or_for_neither() {
    let game =
        file("turn.place = {}\nturn.pass = {}\nendings.twice = { if = 'repeats >= 1', result = 'draw' }");
    assert_eq!(outcome(&game, "D@b1 pass"), None);
    assert_eq!(outcome(&game, "D@b1 pass pass"), Some(Outcome::Draw));
}

#[test]
fn a_pass_after_a_roll_is_a_pass() {
    let game = file(
        "endings.two = { if = 'passes >= 2', result = 'draw' }\n\
         turn.roll.next = ['place', 'pass']\nturn.place = {}\nturn.pass = {}",
    );
    assert_eq!(outcome(&game, "roll:1 pass roll:1 D@a1 roll:1 pass"), None);
    assert_eq!(outcome(&game, "roll:1 pass roll:2 pass"), Some(Outcome::Draw));
}

#[test]
fn a_step_before_an_action_must_be_named_in_full() {
    let game = file("turn.place = {}");
    let is_read = |text| game.parse_action(&game.start(), text).is_ok();
    assert_eq!(["place:D@a1", "p:D@a1", ":D@a1"].map(is_read), [true, false, false]);
}

#[test]
fn a_hand_has_room_for_every_piece_of_a_kind() {
    let kinds: String =
        "ABCEFG".chars().map(|letter| format!("pieces.kind-{letter}.letter = '{letter}'\n")).collect();
    let rules = format!(
        "name = 'test'\nboard.start = '6/DDDDDD/DDDDDD/DDDDDD'\npieces.disc = {{}}\n{kinds}\
         turn.grab = {{ do = 'pass', then = 'take(mine)' }}\nendings.all = {{ if = 'in-hand = 18', side = 'mover' }}"
    );
    assert_eq!(outcome(&try_file(&rules).unwrap(), "grab"), Some(Outcome::White));
}

#[test]
fn check_says_when_a_turn_runs_into_a_limit() {
    let has = |lines: &str, kind| {
        review(file(lines).variant(), 1).unwrap().warnings.iter().any(|warning| warning.kind == kind)
    };
    let looks_far = "turn.place = { most = 'count(mine)', if = 'actions < 4', next = 'place' }";
    assert!(has(looks_far, "look-ahead-cut-short"));
    assert!(has("turn.pass.next = 'pass'\nendings.length.count = 2", "turn-cut-short"));
    assert!(!has("turn.place = {}", "turn-cut-short"));
}
