//! What a study tells a designer must not claim more than it found.

use serde_json::Value;

use crate::studying::PROVEN;
use crate::studying::with_tiny_study;
use crate::{Sandbox, number};

const BOARD: &str = "first-to-8:width=3,height=4,rows=1";

pub fn answer(study: &Value, question: &str) -> String {
    study["answers"][question].as_array().unwrap().iter().map(|point| point.as_str().unwrap()).collect()
}

#[test]
fn a_lopsided_variant_is_not_called_the_fairest() {
    let study = Sandbox::new().json(&format!("study {BOARD} --vary komi=4 {PROVEN}"));
    let change = answer(&study, "change");
    assert_eq!(study["fairest"]["recommended"], false);
    assert!(change.starts_with("None of the variants"), "{change}");
    assert!(change.contains("komi=4 tips it the other way"), "{change}");
    assert!(answer(&study, "fair").contains("White is the first player"));
    assert!(answer(&study, "rules").contains("added to Black's count"));
    assert!(answer(&study, "rules").contains("Black can force a win"));
    assert!(!answer(&study, "rules").contains("cannot tell"));
}

#[test]
fn untrained_bots_and_missing_intervals_are_no_findings() {
    let sandbox = with_tiny_study();
    let line = "study tiny.toml --games 0 --seeds 2 --out s --resume";
    let text = sandbox.text(line);
    let study = sandbox.json(line);
    assert_eq!(study["effects"][0]["reliable"], false);
    assert!(answer(&study, "change").contains("every result is unreliable"));
    assert!(answer(&study, "rules").contains("cannot tell"));
    assert!(answer(&study, "change").contains("evenboard study . --games 1000 --out longer"));
    for shown in [text, sandbox.read("s/report.html")] {
        assert!(shown.contains("How sure are we?"));
        assert!(shown.contains("unreliable"));
        for unwanted in ["(0.0% to 100.0%)", ">0.0% to 100.0%", "jackknife", ", unknown"] {
            assert!(!shown.contains(unwanted), "{unwanted}");
        }
    }
}

#[test]
fn a_rule_that_removes_the_draws_has_an_effect() {
    let line = "study tiny.toml --vary komi=0.5 --set variant.blocked=end-at-once --seeds 6 --set study.confirm=false";
    let study = with_tiny_study().json(&format!("{line} --set study.pairing_games=16"));
    let draws = &study["effects"][0]["side_effects"][0];
    assert_eq!(draws["figure"], "draws");
    assert_eq!(draws["notable"], true, "{draws}");
    assert!(number(&draws["change"]) < -0.2, "{draws}");
}

#[test]
fn a_change_that_was_tested_again_has_only_the_second_figure() {
    let sandbox = with_tiny_study();
    let line = "study tiny.toml --games 40 --seeds 4 --set variant.komi=4 --set study.vary=['komi=0'] --out s --resume";
    let text = sandbox.text(line);
    let study = sandbox.json(line);
    let [first, second] = [&study["variants"][1], &study["fairest"]["confirmation"]]
        .map(|measured| format!("{:.1}% (", 100.0 * number(&measured["score"])));
    assert_ne!(first, second);
    assert!(text.contains(&second), "{text}");
    assert!(!text.contains(&first), "{text}");
}

#[test]
fn one_players_balance_is_not_worded_as_a_verdict_on_the_game() {
    let text = Sandbox::new().text(&format!("balance {BOARD} --agent perfect --games 50"));
    assert!(text.contains("better as White"), "{text}");
    assert!(!text.contains("verdict"), "{text}");
}
