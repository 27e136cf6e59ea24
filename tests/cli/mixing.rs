//! Runs over several variants, runs with several seeds, and the diagnostics.

use serde_json::Value;

use crate::{Sandbox, number};

const QUICK: &str =
    "--balance-games 2 --set learner.backend=native --set monitor.checks=0 --set checkpoints.snapshots=0";

fn metrics(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    sandbox
        .read(&format!("{run}/metrics.jsonl"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_bot_learns_a_board_that_is_not_its_own() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("train hex:size=4 --mix size=3 --games 3000 --out run {QUICK}"));
    let line = "match hex:size=3 run:sims=1 random --games 200";
    assert!(number(&sandbox.json(line)["interval"][0]) > 0.7);
    assert!(!sandbox.says(0, line).contains("was trained on"));
}

#[test]
fn a_schedule_moves_on_and_a_resumed_run_with_several_boards_repeats() {
    let sandbox = Sandbox::new();
    let keys = "--set selfplay.round_positions=64 --set learner.batch_size=32 --set selfplay.resign_below=0";
    let line = format!("train hex:size=5 --schedule size=3,5 --mix pie=false,true {keys} {QUICK}");
    sandbox.text(&format!("{line} --games 80 --out run"));
    let lengths: Vec<_> =
        metrics(&sandbox, "run").iter().filter_map(|line| line["mean_length"].as_f64()).collect();
    assert!(lengths[0] <= 10.0);
    assert!(lengths[lengths.len() - 1] > 10.0);
    let extended = sandbox.json("train run --resume --games 120 --balance-games 2");
    let repeated = sandbox.json("train run/config.toml --out again --balance-games 2 --threads 1");
    assert_eq!(repeated["hash"], extended["hash"]);
}

#[test]
fn a_mix_that_cannot_be_played_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("train first-to-8 --mix comi=1,2", "komi");
    sandbox.refuses("train first-to-8 --mix komi", "is not of the form");
    sandbox.refuses("train first-to-8 --schedule width=5,6 --schedule height=6", "as many values");
    sandbox.refuses("study first-to-8 --set mix=komi=0,1 --no-solve", "`mix`: ");
}

#[test]
fn several_seeds_share_a_report_and_have_their_diagnostics() {
    let sandbox = Sandbox::new();
    let line =
        format!("train first-to-8:height=4,rows=1,width=4 --games 300 --seeds 2 --seed 5 --out runs {QUICK}");
    let runs = &sandbox.json(&line)["runs"];
    assert_eq!(runs[1]["seed"], 6);
    assert_ne!(runs[0]["hash"], runs[1]["hash"]);
    assert!(sandbox.read("runs/report.html").contains("<title>seed 6</title>"));
    sandbox.refuses(&line, "already holds runs");
    assert_eq!(sandbox.json(&format!("{line} --resume"))["runs"][1]["hash"], runs[1]["hash"]);
    // A seed that had not begun gets the config of the first, though the flags are not given again.
    std::fs::remove_dir_all(sandbox.path("runs/seed-6")).unwrap();
    let resumed = sandbox
        .json("train first-to-8:height=4,rows=1,width=4 --seeds 2 --out runs --resume --balance-games 2");
    assert_eq!(resumed["runs"][1]["hash"], runs[1]["hash"]);

    let lines = metrics(&sandbox, "runs/seed-5");
    for key in ["policy_entropy", "search_distance", "calibration_error"] {
        assert!(number(&lines[0][key]) > 0.0, "{key}");
    }
    assert!(lines.iter().any(|line| line["wrong_resignations"].is_number()));
}
