use serde_json::{Value, json};

use crate::Sandbox;

fn sum(items: &Value, key: &str) -> f64 {
    items.as_array().unwrap().iter().map(|item| item[key].as_f64().unwrap()).sum()
}

#[test]
fn the_profile_adds_up() {
    let result = Sandbox::new().json("balance first-to-8 --agent random --agent mcts:sims=30 --games 120");
    let level = &result["levels"][0];
    assert_eq!(sum(&level["first_moves"], "games"), 120.0);
    assert_eq!(level["first_moves"].as_array().unwrap().len(), 22);
    assert_eq!(level["white"], sum(&level["endings"], "white") as u64);
    let histogram = level["lengths"]["histogram"].as_array().unwrap();
    assert_eq!(histogram.iter().filter_map(Value::as_u64).sum::<u64>(), 120);
    let [jump, multi_jump, pass] = [0, 1, 2].map(|rule| level["rules"][rule]["per_game"].as_f64().unwrap());
    assert!(jump > multi_jump && multi_jump > 0.0 && pass == 0.0);
    assert!(level["lead"]["source"] == "plain-evaluation" && level["lead"]["changes"].as_f64() > Some(0.5));
    let step = &result["skill"][0];
    assert!(step["agent"] == "mcts:sims=30" && step["interval"][0].as_f64() > Some(0.5), "{step}");
}

#[test]
fn a_game_that_is_cut_off_is_a_draw() {
    let result = Sandbox::new().json("balance first-to-8 --agent untrained:sims=4 --games 10 --max-length 1");
    let level = &result["levels"][0];
    assert!(level["truncation_rate"] == 1.0 && level["draws"] == 10 && level["mean_length"] == 1.0);
    assert!(level["branching"] == 22.0 && level["endings"][0]["ending"] == "truncated");
    assert_eq!(level["lead"], json!({ "source": "estimate", "changes": 0.0, "comeback_rate": null }));
}

#[test]
fn the_output_says_when_black_moves_first() {
    let sandbox = Sandbox::new();
    for (variant, says) in [("dice-chess:opener=black", true), ("dice-chess", false)] {
        let text = sandbox.text(&format!("balance {variant} --agent random --games 2"));
        assert_eq!(text.contains("Black moves first"), says, "{text}");
    }
}
