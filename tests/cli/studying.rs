use std::collections::HashSet;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use evenboard_eval::study::CellSpec;
use evenboard_train::Run;
use evenboard_train::plumbing::{Frontend, compute_unit};
use serde_json::{Value, json};

use crate::Sandbox;

const BOARD: &str = "first-to-8:width=3,height=4,rows=1";

/// For a study whose verdicts are proven, so that its bots hardly matter.
pub const PROVEN: &str =
    "--games 20 --set network.layers=[16] --set study.sims=4 --set study.pairing_games=12";

/// A sandbox with `tiny.toml`, a study that takes a moment.
pub fn with_tiny_study() -> Sandbox {
    let sandbox = Sandbox::new();
    let config = format!(
        "games = 120\nnetwork.layers = [16, 16]\nselfplay.round_positions = 128\nlearner.batch_size = 64\n\
         monitor.checks = 1\nmonitor.games = 2\ncheckpoints.every_seconds = 0\nvariant.game = '{BOARD}'\n\
         [study]\nSeeds = 3.0\nsims = 8\npairing_games = 8\nsolve = false\nvary = ['komi=2']\n"
    );
    fs::write(sandbox.path("tiny.toml"), config).unwrap();
    sandbox
}

pub fn results(sandbox: &Sandbox, folder: &str) -> [String; 3] {
    ["study.json", "study.csv", "report.html"]
        .map(|name| fs::read_to_string(sandbox.path(folder).join(name)).unwrap())
}

pub fn column(items: &Value, key: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Kills it ever later, until one sitting gets to the end.
pub fn kill_until_done(sandbox: &Sandbox, line: &str) {
    for sitting in 0.. {
        let mut command = sandbox.command(line);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(300).mul_f64(1.5f64.powi(sitting)));
        child.kill().unwrap();
        if let Some(status) = child.wait().unwrap().code() {
            assert_eq!(status, 0);
            break;
        }
    }
}

/// Computes each unit of the study in `spread` in another folder, as a cluster would. Gives each plan's size.
///
/// The first unit of each kind goes through the command. The others are spared the time that it takes to start.
pub fn compute_elsewhere(sandbox: &Sandbox, line: &str) -> Vec<usize> {
    let mut kinds = HashSet::new();
    let mut compute = |unit: &Value| {
        let home = sandbox.path("spread").join(unit["name"].as_str().unwrap());
        let elsewhere = sandbox.path("elsewhere");
        if home.exists() {
            fs::rename(&home, &elsewhere).unwrap();
        }
        sandbox.write("spec.json", unit["spec"].to_string());
        if kinds.insert(unit["spec"]["unit"].as_object().unwrap().keys().next().cloned()) {
            sandbox.text("study-cell spec.json --out elsewhere");
        } else {
            let spec = CellSpec::load(&sandbox.path("spec.json")).unwrap();
            compute_unit(&spec, &elsewhere, &evenboard::catalogue(), &Silent).unwrap();
        }
        fs::rename(elsewhere, home).unwrap();
    };
    let plan =
        || sandbox.json(&format!("{line} --plan")).as_array().unwrap().iter().map(&mut compute).count();
    std::iter::repeat_with(plan).take_while(|&units| units > 0).collect()
}

struct Silent;

impl Frontend for Silent {
    fn note(&self, _: &str) {}

    fn watch_run(&self, _: Option<&str>, _: &mut Run) {}
}

#[test]
fn a_study_is_the_same_however_it_is_computed() {
    let sandbox = with_tiny_study();
    let alone = sandbox.json("study tiny.toml --out alone --threads 1");
    assert!(sandbox.path("alone").join(alone["fairest"]["bot"].as_str().unwrap()).is_file());
    let stages = [&alone["variants"][0], &alone["variants"][1], &alone["fairest"]["confirmation"]];
    let bots = stages.iter().flat_map(|stage| stage["diagnostics"]["bots"].as_array().unwrap());
    assert_eq!(bots.map(|bot| bot["hash"].as_str().unwrap()).collect::<HashSet<_>>().len(), 9);

    kill_until_done(&sandbox, "study tiny.toml --out killed --resume --threads 4");
    assert!(results(&sandbox, "killed") == results(&sandbox, "alone"));

    sandbox.text("study tiny.toml --out grown --seeds 2 --vary komi=0");
    sandbox.text("study grown --resume --seeds 3 --vary komi=2");
    assert!(results(&sandbox, "grown") == results(&sandbox, "alone"));

    assert_eq!(compute_elsewhere(&sandbox, "study tiny.toml --out spread"), [6, 2, 3, 1]);
    sandbox.text("study tiny.toml --out spread --resume");
    assert!(results(&sandbox, "spread") == results(&sandbox, "alone"));
}

#[test]
fn a_study_measures_again_when_its_search_changes() {
    let sandbox = with_tiny_study();
    let plan = |more: &str| sandbox.json(&format!("study tiny.toml --out s --resume --plan {more}"));
    sandbox.text("study tiny.toml --out s --set study.confirm=false");
    let cells = plan("--set study.confirm=false --set study.search=Gumbel");
    assert_eq!(cells[0]["spec"]["method"]["search"], "gumbel");
}

#[test]
fn small_variants_are_proven_and_a_grid_skips_invalid_cells() {
    let sandbox = Sandbox::new();
    let found = sandbox
        .json(&format!("study {BOARD} --vary blocked --vary height=3 --vary rows=2 --grid --out s {PROVEN}"));
    assert_eq!(column(&found["effects"], "value"), json!(["3", "end-at-once", "pass"]));
    assert_eq!(column(&found["effects"], "change"), json!([-0.5, -0.5, -1.0]));
    assert_eq!(column(&found["variants"], "proven"), json!(vec![true; 6]));
    assert_eq!(found["variants"][0]["verdict"], "white");
    assert_eq!(found["skipped"].as_array().unwrap().len(), 6);
    let score = |place: usize| found["variants"][place]["score"].as_f64().unwrap();
    assert_eq!(found["combinations"][1]["interaction"]["change"], score(5) - score(1) - score(3) + score(0));
    assert!(found["answers"]["change"][0].as_str().unwrap().contains("mostly drawn"), "{}", found["summary"]);
}

#[test]
fn a_dragon_that_needs_no_checks_wins_for_white() {
    let sandbox = Sandbox::new();
    for (flags, proven) in [
        ("--games 0 --seeds 3 --set study.pairing_games=4", true),
        ("--no-solve --games 0 --seeds 3 --set study.pairing_games=4", false),
    ] {
        let found = sandbox.json(&format!("study dragon-chess:checks_needed=0 {flags}"));
        let base = &found["variants"][0];
        assert!(base["verdict"] == "white" && base["score"] == 1.0 && base["proven"] == proven, "{base}");
    }
}

#[test]
fn nothing_is_overwritten_or_mixed() {
    let sandbox = with_tiny_study();
    sandbox.text("study tiny.toml --out s --set study.confirm=false");
    sandbox.refuses("study tiny.toml --out s", "add --resume");
    sandbox.refuses("study tiny.toml --out . --resume", "holds other files");
    sandbox.refuses("study s --resume --games 7", "`games = 120`, not `games = 7`");
    sandbox.refuses("study s --resume --seeds 2", "it has 3 seeds");
    sandbox.refuses("study s --resume --seed 9", "its seed is 1");
    sandbox.refuses("study s --resume --vary komi=1", "would be dropped");
    sandbox.refuses("study first-to-8 --out s --resume", "it is a study of");
    fs::write(sandbox.path("s/design.json"), r#"{"format_version": 99}"#).unwrap();
    sandbox.refuses("study s --resume", "upgrade it");
}

#[test]
fn bad_input_is_named_before_anything_is_written() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("typo.toml"), "[variant]\ngame = 'first-to-8'\n[study]\nseedz = 3").unwrap();
    sandbox.refuses("study typo.toml", "line 4: [study] has no key `seedz`; did you mean `seeds`?");
    sandbox.refuses("study first-to-8 --vary komo", "did you mean `komi`?");
    sandbox.refuses("study first-to-8 --vary komi=9", "from -4 to 4");
    sandbox.refuses("study first-to-8 --vary start", "name the values");
    sandbox.refuses("study dragon-chess --vary all --grid", "limit of 256 variants");
    sandbox.refuses("study first-to-8 --seeds 1", "allowed: 2 to 64");
    sandbox.refuses("study first-to-8 --margin NaN", "margin");
    for width in ["0", "-0.02", "2", "NaN"] {
        sandbox.refuses(&format!("study first-to-8 --half-width {width}"), "--half-width");
    }
    sandbox.refuses("study first-to-8 --set init=other.bot", "share no weights");
    sandbox.refuses("study first-to-8 --set study.reference=other.bot", "is no baseline");
    sandbox.refuses("study first-to-8 --resume", "has no study of first-to-8");
    sandbox.refuses("study-cell typo.toml --out cell", "is not this kind of file");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_run_has_a_report_in_which_text_stays_text() {
    let sandbox = Sandbox::new();
    let line = format!("train {BOARD} --games 50 --balance-games 10 --set monitor.checks=1");
    sandbox.text(&format!("{line} --out first"));
    fs::copy(sandbox.path("first/final.bot"), sandbox.path("<b>.bot")).unwrap();
    let run = sandbox.json(&format!("{line} --set init=<b>.bot --out run"));
    let report = fs::read_to_string(sandbox.path(run["report"].as_str().unwrap())).unwrap();
    assert!(report.contains("true of this bot only") && report.contains("<polyline"));
    assert!(report.contains("inputs/&lt;b&gt;@"));
    assert!(!report.contains("<b>@"));
    assert!(!report.contains("://"));
}

#[test]
fn every_study_config_can_be_planned() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs/studies")).unwrap() {
        let sandbox = Sandbox::new();
        fs::copy(entry.unwrap().path(), sandbox.path("study.toml")).unwrap();
        assert!(!sandbox.json("study study.toml --plan").as_array().unwrap().is_empty());
    }
}
