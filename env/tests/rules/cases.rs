use std::collections::BTreeMap;

use evenboard_env::{Game, Outcome, Turn};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    variant: String,
    position: String,
    start: bool,
    turn: String,
    result: Option<Outcome>,
    actions: Vec<String>,
    chances: Option<BTreeMap<String, u32>>,
    next: BTreeMap<String, String>,
    perft: Vec<u64>,
}

/// Checks every worked position of one game, and gives their number.
pub fn check_cases(name: &str) -> usize {
    let cases =
        include_str!("../data/cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    cases.filter(|case| case.variant.starts_with(name)).map(check_case).count()
}

fn check_case(case: Case) {
    let place = format!("{} at `{}`", case.variant, case.position);
    let game = crate::game(&case.variant);
    let state = game.parse_position(&case.position).unwrap_or_else(|error| panic!("{place}: {error}"));
    assert_eq!(game.position(&state), case.position, "{place}");
    assert!(!case.start || state == game.start(), "{place}");
    assert_eq!(game.turn(&state).to_string(), case.turn, "{place}");
    assert_eq!(game.turn(&state).outcome(), case.result, "{place}");

    let actions = game.actions(&state);
    let mut texts: Vec<_> = actions.iter().map(|&action| game.action_text(&state, action)).collect();
    texts.sort();
    assert_eq!(texts, case.actions, "{place}");
    let chances = (game.turn(&state) == Turn::Chance).then(|| {
        actions
            .iter()
            .map(|&outcome| (game.action_text(&state, outcome), game.chance_weight(&state, outcome)))
            .collect()
    });
    assert_eq!(chances, case.chances, "{place}");

    for (text, position) in &case.next {
        let action = game.parse_action(&state, text).unwrap();
        assert_eq!(&game.position(&game.after(&state, action)), position, "{place} after {text}");
    }
    for (depth, &nodes) in (1..).zip(&case.perft) {
        assert_eq!(game.perft(&state, depth), nodes, "{place}, depth {depth}");
    }
}
