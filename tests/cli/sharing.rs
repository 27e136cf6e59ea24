//! What is made to be shared holds none of the user's paths.

use std::fs;
use std::path::Path;

use crate::Sandbox;
use crate::resuming::{QUICK, SMALL};
use crate::studying::{compute_elsewhere, with_tiny_study};

const BOARD: &str = "first-to-8:width=3,height=4,rows=1";
const PRIVATE: &str = "private-folder";

/// A bot of other rules, so that results have a note about it too.
fn with_private_bot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.save_untrained_bot("first-to-8", &format!("{PRIVATE}/old.bot"));
    sandbox
}

fn assert_no_path_in(sandbox: &Sandbox, path: &Path) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| assert_no_path_in(sandbox, &entry.unwrap().path()));
        return;
    }
    let content = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for secret in [PRIVATE, sandbox.0.path().to_str().unwrap()] {
        assert!(!content.contains(secret), "{} holds {secret}", path.display());
    }
}

#[test]
fn a_run_names_other_bots_without_their_folders() {
    let sandbox = with_private_bot();
    let bot = sandbox.path(PRIVATE).join("old.bot").display().to_string();
    let bots = format!("--set init={bot} --against {bot}:sims=1 --set monitor.opponents=['{bot}:sims=2']");
    let line =
        format!("train {SMALL} {QUICK} --set network.layers=[128,32] {bots} --games 20 --out run --json");
    sandbox.write("run.json", sandbox.text(&line));
    sandbox.text("export run --out my.bot");
    sandbox.text("export run --out my.onnx");
    assert_no_path_in(&sandbox, &sandbox.path(""));
    assert!(sandbox.read("run/report.html").contains("Score against old@"));
}

#[test]
fn a_study_does_too() {
    let sandbox = with_private_bot();
    let flags = "--no-solve --seeds 2 --games 16 --exploit --set network.layers=[16] --set monitor.checks=1 \
                 --set monitor.games=2 --set study.sims=2 --set study.pairing_games=2 --out study --json";
    let line = format!("study {SMALL} {flags} --set monitor.opponents=['{PRIVATE}/old.bot:sims=1']");
    sandbox.write("study.json", sandbox.text(&line));
    sandbox.text(&format!("{line} --resume"));
    fs::remove_dir_all(sandbox.path(PRIVATE)).unwrap();
    assert!(!sandbox.says(0, "study ./study --resume --seeds 3").contains("is not scored against"));
    assert_no_path_in(&sandbox, &sandbox.path(""));
    assert!(sandbox.read("study/report.html").contains("Score against old@"));
}

#[test]
fn a_cell_computed_elsewhere_finds_the_copies_of_its_opponents() {
    let sandbox = with_tiny_study();
    sandbox.save_untrained_bot(BOARD, "base/final.bot");
    let study =
        "study tiny.toml --vary komi=0 --set monitor.opponents=['base/final.bot:sims=2'] --out spread";
    sandbox.text(&format!("{study} --plan"));
    fs::remove_dir_all(sandbox.path("base")).unwrap();
    assert_eq!(compute_elsewhere(&sandbox, "study spread"), [3, 1]);
    let printed = sandbox.text("study spread --resume --seeds 4 --exploit --json");
    sandbox.write("spread/printed.json", printed);
    for bot in ["bot-1", "bot-4"] {
        let metrics = sandbox.read(&format!("spread/first-to-8_height=4_rows=1_width=3/{bot}/metrics.jsonl"));
        assert!(metrics.contains("final@"), "{bot}");
    }
    assert_no_path_in(&sandbox, &sandbox.path("spread"));
}

#[test]
fn records_and_explanations_name_a_bot_without_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.save_untrained_bot(BOARD, "my.bot");
    let bot = sandbox.path("my.bot").display().to_string();
    sandbox.text(&format!("match {BOARD} {bot} random --games 2 --record shared/games.jsonl"));
    let printed =
        sandbox.text(&format!("explain {BOARD} --agent {bot} --games 20 --out shared/page.html --json"));
    sandbox.write("shared/printed.json", printed);
    assert!(sandbox.read("shared/games.jsonl").contains(r#""white":"my.bot:sims=32""#));
    assert_no_path_in(&sandbox, &sandbox.path("shared"));
}
