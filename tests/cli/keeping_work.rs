//! Finished work is never replaced or changed unasked, and only work that was done binds a study.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::studying::{column, results, with_tiny_study};
use crate::{Sandbox, wait_until};

/// The base alone.
const STUDY: &str = "study tiny.toml --vary komi=0";
const BASE: &str = "first-to-8_height=4_rows=1_width=3";

fn snapshots(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let names = sandbox.contents(run).into_keys().filter(|name| name.starts_with("snapshot-"));
    names.map(|name| format!("{run}/{name}")).collect()
}

#[test]
fn bots_that_were_deleted_are_made_again() {
    let sandbox = with_tiny_study();
    let remove = |file: &str| fs::remove_file(sandbox.path(file)).unwrap();
    sandbox.text(&format!("{STUDY} --seeds 4 --out whole"));
    sandbox.text(&format!("{STUDY} --out s"));
    remove(snapshots(&sandbox, &format!("s/{BASE}/bot-1")).last().unwrap());
    remove(&format!("s/{BASE}/bot-2/final.bot"));
    // A stored run may have no list of its snapshots.
    remove(&format!("s/{BASE}/bot-3/snapshots.json"));
    snapshots(&sandbox, &format!("s/{BASE}/bot-3")).iter().for_each(|file| remove(file));
    remove(&format!("s/{BASE}/spec.json"));
    sandbox.refuses("explain ./s", "has lost a bot");
    sandbox.text("study ./s --resume --seeds 4");
    assert!(results(&sandbox, "s") == results(&sandbox, "whole"));
    assert_eq!(
        Vec::from_iter(sandbox.contents(&format!("s/{BASE}")).into_keys()),
        [".lock", "cell.json", "spec.json"]
    );

    remove(&format!("s/{BASE}/bot-1/final.bot"));
    sandbox.text("study ./s --resume");
    assert!(sandbox.path(format!("s/{BASE}/bot-1/final.bot")).exists());
    assert!(results(&sandbox, "s") == results(&sandbox, "whole"));
}

#[test]
fn a_plan_binds_nothing() {
    let sandbox = with_tiny_study();
    sandbox.text("study first-to-8 --out s --plan --seeds 9 --games 7");
    sandbox.text(&format!("{STUDY} --out s"));
    let finished = sandbox.contents("s");
    for flags in ["--seeds 60", "--vary all", "--screen --vary komi=2 --set study.screen_share=0.5"] {
        assert_ne!(sandbox.json(&format!("study ./s --plan {flags}")), json!([]));
        assert!(sandbox.contents("s") == finished, "{flags}");
    }
    assert_eq!(sandbox.json("study ./s --plan"), json!([]));
    assert_ne!(sandbox.json("study ./s --plan --screen --vary komi=2"), json!([]));
    sandbox.text("explain ./s --games 20");
}

#[test]
fn a_later_plan_does_not_hide_the_latest_study() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("study hexapawn");
    sandbox.text("study hexapawn --plan --no-solve");
    assert_eq!(sandbox.json("study hexapawn --resume"), first);
}

#[test]
fn a_planned_cell_that_was_computed_elsewhere_binds_the_study() {
    let sandbox = with_tiny_study();
    sandbox.text(&format!("{STUDY} --out s"));
    let plan = "study ./s --plan --set study.sims=2";
    sandbox.write("spec.json", sandbox.json(plan)[0]["spec"].to_string());
    sandbox.text(&format!("study-cell spec.json --out s/{BASE}"));
    assert_eq!(sandbox.json(plan), json!([]));
    assert_eq!(sandbox.json("study ./s --resume")["settings"]["sims"], 2);
}

#[test]
fn a_request_that_was_cancelled_binds_nothing() {
    let sandbox = with_tiny_study();
    sandbox.text(&format!("{STUDY} --out s"));
    let finished = results(&sandbox, "s");
    let flags = "--vary all --set study.sims=50000 --set study.pairing_games=2000";
    let log = fs::File::create(sandbox.path("log")).unwrap();
    let mut child = sandbox.command(&format!("study ./s --resume {flags}")).stderr(log).spawn().unwrap();
    wait_until(|| sandbox.read("log").contains("[1/"));
    child.kill().unwrap();
    child.wait().unwrap();
    let way_on =
        r#"go on with: evenboard study ./s --resume --set 'study.vary=["all"]' --set study.sims=50000"#;
    assert!(sandbox.read("log").contains(way_on), "{}", sandbox.read("log"));
    sandbox.text("explain ./s --games 20");
    sandbox.text("study ./s --resume");
    assert!(results(&sandbox, "s") == finished);
}

#[test]
fn a_second_explanation_does_not_replace_the_first() {
    let sandbox = Sandbox::new();
    sandbox.text("study hexapawn --out s");
    let report = |flags: &str| sandbox.json(&format!("explain ./s --games 20 {flags}"))["report"].clone();
    assert_eq!(report("--agent greedy"), "./s/explain.html");
    let first = sandbox.read("s/explain.html");
    assert_eq!(report("--agent random"), "./s/explain-2.html");
    assert_eq!(report("--agent random"), "./s/explain-2.html");
    assert_eq!(sandbox.read("s/explain.html"), first);
    assert_eq!(report("--agent random --force"), "./s/explain.html");
    assert_ne!(sandbox.read("s/explain.html"), first);
}

#[test]
fn a_file_that_one_match_is_recording_is_refused_to_another() {
    let sandbox = Sandbox::new();
    let mut slow = sandbox.command("match first-to-8 mcts:ms=3600000 random --threads 1 --record games");
    let mut child = slow.stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.contents("").len() > 1);
    let refusals = ["", "--force"].map(|flag| {
        sandbox
            .command(&format!("match first-to-8 random random --games 2 --record games {flag}"))
            .output()
            .unwrap()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    for refusal in refusals {
        assert_eq!(refusal.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&refusal.stderr).contains("is being written by another process"));
    }
    sandbox.text("match first-to-8 random random --games 2 --record games");
}

const SMALL: &str = "name = 'small'\nextends = 'breakthrough'\nboard = { width = 2, height = 5 }\n";

#[test]
fn a_study_of_edited_rules_says_that_they_are_the_old_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("draft-3.toml", SMALL);
    sandbox.text("study draft-3.toml --out s --games 0 --seeds 2 --set study.explain=false");
    assert_eq!(sandbox.says(0, "study ./s --resume"), "");
    sandbox.write("draft-3.toml", format!("{SMALL}captures.forced = true"));
    let advice = "is of the old ones; to study the new ones, run: evenboard study draft-3.toml";
    assert!(sandbox.text("study ./s --resume").contains(advice));
    assert!(sandbox.says(0, "explain ./s --games 2").contains(advice));
    sandbox.refuses("study draft-3.toml --out s --resume", "the rules were edited");
    fs::remove_file(sandbox.path("draft-3.toml")).unwrap();
    assert!(sandbox.says(0, "study ./s --resume --json").contains("these are the old rules"));
}

#[test]
fn variants_that_differ_in_case_or_punctuation_have_folders_of_their_own() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", SMALL);
    let plan = sandbox.json("study small.toml --vary pieces.pawn.moves=NN,nN --plan --no-solve --seeds 2");
    let names = column(&plan, "name");
    let [one, other] = [2, 4].map(|place| names[place].as_str().unwrap().to_lowercase());
    assert_ne!(one, other);
}

#[test]
fn a_stored_cell_is_found_under_a_name_without_a_hash() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", SMALL);
    let study = sandbox.json(
        "study small.toml --vary pieces.pawn.moves=fW --out s --games 0 --seeds 2 --set study.explain=false",
    );
    let name = study["variants"][1]["cell"].as_str().unwrap();
    let (stored_name, _hash) = name.rsplit_once('-').unwrap();
    fs::rename(sandbox.path("s").join(name), sandbox.path("s").join(stored_name)).unwrap();
    assert_eq!(sandbox.json("study ./s --plan"), json!([]));
    assert_eq!(sandbox.json("study ./s --resume")["variants"][1]["cell"], stored_name);
}
