use serde_json::Value;

use crate::Sandbox;
use crate::studying::{kill_until_done, results, with_tiny_study};

const STUDY: &str = "study tiny.toml --vary komi=0 --half-width 0.08";

fn half_width(judged: &Value) -> f64 {
    (judged["interval"][1].as_f64().unwrap() - judged["interval"][0].as_f64().unwrap()) / 2.0
}

#[test]
fn a_study_goes_on_until_it_is_narrow_enough_or_its_time_is_up() {
    let sandbox = with_tiny_study();
    let base = &sandbox.json(&format!("{STUDY} --out alone"))["variants"][0];
    assert!(half_width(base) <= 0.08 && base["games"].as_u64() > Some(48), "{base}");
    let shares: f64 = base["doubt"].as_object().unwrap().values().map(|share| share.as_f64().unwrap()).sum();
    assert!((shares - 1.0).abs() < 1e-9);

    let hurried = sandbox.json(&format!("{STUDY} --out hurried --max-minutes 0"));
    assert!(
        hurried["variants"][0]["games"] == 48
            && hurried["variants"][0]["to_halve"]["cost"].as_f64() > Some(0.0)
    );
    assert!(
        hurried["variants"][0]["warnings"].to_string().contains("evenboard study . --resume --max-minutes")
    );
    kill_until_done(&sandbox, "study hurried --resume --max-minutes 60");
    assert!(results(&sandbox, "hurried") == results(&sandbox, "alone"));
}

#[test]
fn a_narrow_interval_is_priced_before_any_work() {
    let output = Sandbox::new().exits_with(0, "study dice-chess --half-width 0.001 --plan");
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(told.contains("about 1000000 games") && told.contains("after 60 minutes"), "{told}");
}

#[test]
fn a_small_game_gets_less_training_and_what_the_user_gives_is_not_exceeded() {
    let sandbox = Sandbox::new();
    let spec = |source: &str| sandbox.json(&format!("study {source} --plan"))[0]["spec"].clone();
    let has = |spec: &Value, line: &str| spec["recipe"].as_str().unwrap().contains(&format!("\n{line}\n"));
    let usual = spec("first-to-8");
    assert!(has(&usual, "games = 5000"));
    assert_eq!(usual["method"]["decide"], "best-play");
    assert_eq!(usual["method"]["train_further"], true);
    assert_eq!(usual["method"]["max_minutes"], 10.0);
    assert!(has(&spec("hexapawn"), "games = 200"));
    sandbox.write("own.toml", "Minutes = 2\nvariant.game = 'first-to-8'\nstudy.seeds = 4");
    let own = spec("own.toml");
    assert!(has(&own, "minutes = 2.0"));
    assert_eq!(own["method"]["decide"], "nothing");
    assert_eq!(own["method"]["train_further"], false);
}
