use std::fs;

use serde_json::json;

use crate::number;
use crate::studying::{column, compute_elsewhere, kill_until_done, results, with_tiny_study};

const STUDY: &str = "study tiny.toml --set variant.width=6 --set variant.target=6 \
                     --screen --vary komi=-4,4 --seeds 6 --set study.confirm=false \
                     --set study.confirm_effects=1 --set study.pairing_games=8";

#[test]
fn screening_finds_large_effects_and_is_the_same_however_it_is_computed() {
    let sandbox = with_tiny_study();
    let found = sandbox.json(&format!("{STUDY} --out alone --threads 1"));
    let effects = found["effects"].as_array().unwrap();
    assert!(number(&effects[0]["own_interval"][0]) > 0.0);
    assert!(number(&effects[1]["own_interval"][1]) < 0.0);
    let [screened, confirmed] =
        ["screened", "confirmed"].map(|how| effects.iter().find(|effect| effect["measured"] == how).unwrap());
    assert!(screened["screened"].is_null());
    assert!(confirmed["screened"]["change"].is_f64());
    assert_eq!(
        column(&screened["side_effects"], "figure").as_array().unwrap()[..3],
        ["draws", "length", "skill"]
    );
    assert_eq!(found["control"]["screened"], true);
    assert_eq!(found["control"]["diagnostics"]["training_games"], 12.0);
    let control =
        fs::read_dir(sandbox.path("alone").join(found["control"]["cell"].as_str().unwrap())).unwrap();
    assert!(
        !control
            .map(|file| file.unwrap().file_name())
            .any(|name| name.to_string_lossy().starts_with("parent"))
    );

    kill_until_done(&sandbox, &format!("{STUDY} --out killed --resume"));
    assert!(results(&sandbox, "killed") == results(&sandbox, "alone"));
    assert_eq!(compute_elsewhere(&sandbox, &format!("{STUDY} --out spread")), [6, 1, 18, 3, 6, 1]);
    sandbox.text("study spread --resume");
    assert!(results(&sandbox, "spread") == results(&sandbox, "alone"));
    sandbox.refuses("study spread --resume --set study.screen_share=0.2", "its screen_share is 0.1");
}

#[test]
fn a_cell_that_fine_tunes_says_when_its_parents_are_missing() {
    let sandbox = with_tiny_study();
    let mut spec = sandbox.json("study tiny.toml --out s --plan")[0]["spec"].clone();
    spec["tuning"] = json!(0.1);
    fs::write(sandbox.path("spec.json"), spec.to_string()).unwrap();
    sandbox.refuses("study-cell spec.json --out cell", "begin with a copy of its folder");
}

#[test]
fn one_flag_varies_every_option_and_a_proven_base_needs_no_control() {
    let found = with_tiny_study().json(
        "study first-to-8:width=2,height=3,rows=1 --screen --out s --games 20 --seeds 2 --set study.sims=2 \
         --set study.pairing_games=2 --set monitor.checks=0",
    );
    let options = column(&found["effects"], "option");
    for option in ["width", "height", "target", "capture", "blocked", "komi"] {
        assert!(options.as_array().unwrap().contains(&json!(option)), "{option}");
    }
    assert_eq!(found.get("control"), Some(&json!(null)));
    assert_eq!(found["effects"].as_array().unwrap().last().unwrap()["measured"], "solver");
}
