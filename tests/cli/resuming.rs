//! What was asked for is what is trained and studied, also when it goes on later or elsewhere.

use std::fs;

use serde_json::json;

use crate::Sandbox;
use crate::studying::{column, results, with_tiny_study};

pub const SMALL: &str = "first-to-8:height=5,rows=1,width=4";
pub const QUICK: &str = "--set network.layers=[16,16] --set selfplay.round_positions=256 --set learner.batch_size=64 \
                     --set monitor.checks=1 --set monitor.games=2 --balance-games 2";
const RESUME: &str = "train run --resume --balance-games 2";

pub fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("train {SMALL} {QUICK} --games 100 --out run"));
    sandbox
}

fn cut(sandbox: &Sandbox, name: &str) {
    sandbox.write(name, &fs::read(sandbox.path(name)).unwrap()[..200]);
}

#[test]
fn an_option_that_was_given_stays_and_one_that_was_not_follows() {
    let sandbox = Sandbox::new();
    let varied = |line: &str| sandbox.json(&format!("study {line} --plan"))[6]["spec"]["variant"].clone();
    let base = "first-to-8:height=4,rows=1,width=4";
    for line in [
        &format!("{base},target=4 --vary width=5 --out given"),
        "given",
        &format!("{base},target=4 --out given"),
    ] {
        assert_eq!(varied(line), "first-to-8:height=4,rows=1,target=4,width=5");
    }
    sandbox.text(&format!("train {base} --games 0 --balance-games 2 --out run"));
    assert_eq!(varied("run/config.toml --vary width=5"), "first-to-8:height=4,rows=1,width=5");
}

#[test]
fn a_mode_that_is_set_brings_its_preset() {
    let sandbox = Sandbox::new();
    sandbox.write("dice.toml", "variant.game = 'dice-chess'");
    let sources = [
        "dice-chess:mode=throne",
        "dice-chess --set variant.mode=throne",
        "dice.toml --set variant.mode=throne",
    ];
    let [named, set, in_file] = sources.map(|source| {
        let flags = "--games 0 --balance-games 1 --set monitor.checks=0";
        let run = sandbox.json(&format!("train {source} {flags}"))["run"].clone();
        (
            sandbox.read(&format!("{}/config.toml", run.as_str().unwrap())),
            sandbox.json(&format!("study {source} --plan")),
        )
    });
    assert!(named == set && named == in_file);
}

#[test]
fn an_edited_config_or_a_spent_budget_is_refused_with_nothing_touched() {
    let sandbox = with_run();
    let config = sandbox.read("run/config.toml");
    let is_refused = |line: &str, message: &str| {
        let before = sandbox.contents("run");
        sandbox.refuses(line, message);
        assert!(sandbox.contents("run") == before, "{line}");
    };
    is_refused(&format!("{RESUME} --games 50"), "has played 100 games");
    // The second time round, only the checkpoint knows what the run learned by.
    for _ in 0..2 {
        for (old, new, message) in
            [("komi = 0.0", "komi = 1.0", "variant.komi = 0.0"), ("[16, 16]", "[32, 16]", "network.layers")]
        {
            sandbox.write("run/config.toml", config.replace(old, new));
            is_refused(RESUME, message);
        }
        for name in sandbox.contents("run").keys().filter(|name| name.ends_with(".bot")) {
            fs::remove_file(sandbox.path("run").join(name)).unwrap();
        }
    }
}

#[test]
fn a_run_goes_on_with_another_device() {
    let sandbox = with_run();
    sandbox.write("run/config.toml", sandbox.read("run/config.toml").replace("\"cpu\"", "\"cuda\""));
    assert_eq!(sandbox.json(&format!("{RESUME} --set device=cpu --games 120"))["games"], 120);
}

#[test]
fn an_extension_says_what_it_does_and_adds_an_event_file() {
    let sandbox = with_run();
    let events = "events.out.tfevents.evenboard";
    let before = sandbox.contents("run")[events].clone();
    let said = sandbox.says(0, &format!("{RESUME} --games 200"));
    assert!(said.contains("the larger budget takes the learning rate from 0.000"), "{said}");
    let after = sandbox.contents("run");
    assert!(after[events] == before && after.contains_key(&format!("{events}.000002")));
    assert!(!sandbox.says(0, RESUME).contains("warning"));

    // As an extension leaves it that is interrupted.
    sandbox.write("run/config.toml", sandbox.read("run/config.toml").replace("games = 200", "games = 900"));
    sandbox.refuses("export run --out my.bot", "run/final.bot, which is its bot after 200 games");
}

#[test]
fn a_run_that_takes_no_step_says_so() {
    let line = format!("train {SMALL} {QUICK} --games 20 --set learner.batch_size=16384");
    let output = Sandbox::new().exits_with(0, &line);
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("Nothing was learned from 20 games"));
    assert!(String::from_utf8(output.stderr).unwrap().contains("lower learner.batch_size"));
}

#[test]
fn a_project_that_has_moved_goes_on() {
    let sandbox = with_run();
    fs::create_dir(sandbox.path("old")).unwrap();
    sandbox.text("export run --out old/my.bot");
    sandbox.write(
        "old/my.toml",
        format!("init = 'my.bot'\nmonitor.opponents = ['my.bot:sims=1']\nvariant.game = '{SMALL}'"),
    );
    sandbox.text(&format!("train old/my.toml {QUICK} --games 20 --out old/run"));
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    for line in [
        "new/my.toml --out new/run --resume --games 30",
        "new/run --resume --games 40",
        "new/run/config.toml",
    ] {
        assert!(!sandbox.says(0, &format!("train {line} --balance-games 2")).contains("cannot be read"));
    }
    fs::rename(sandbox.path("new/run"), sandbox.path("alone")).unwrap();
    let says =
        |games: u64| sandbox.says(0, &format!("train alone --resume --games {games} --balance-games 2"));
    assert!(says(50).contains("against my@"));
    fs::remove_dir_all(sandbox.path("alone/inputs")).unwrap();
    assert!(says(60).contains("is not scored against it"));
}

#[test]
fn an_extension_keeps_the_finished_bot_and_its_metrics() {
    let sandbox = with_run();
    let mut finished = Vec::new();
    for (games, next) in [(100, 130), (130, 200)] {
        finished.push((games, fs::read(sandbox.path("run/final.bot")).unwrap()));
        let metrics = sandbox.read("run/metrics.jsonl");
        sandbox.text(&format!("{RESUME} --games {next}"));
        assert!(sandbox.read("run/metrics.jsonl").starts_with(&metrics));
    }
    for (games, bot) in finished {
        sandbox.text(&format!("export run --at {games} --out kept.bot --force"));
        assert!(fs::read(sandbox.path("kept.bot")).unwrap() == bot, "{games}");
    }
}

#[test]
fn a_folder_with_a_config_of_the_users_own_is_not_taken_for_a_run() {
    let sandbox = with_run();
    fs::create_dir(sandbox.path("project")).unwrap();
    sandbox.write("project/report.html", "mine");
    let copied = format!("# My notes\n{}", sandbox.read("run/config.toml"));
    for config in [copied, format!("games = 8 # My notes\nvariant.game = '{SMALL}'")] {
        sandbox.write("project/config.toml", config);
        let before = sandbox.contents("project");
        for flags in ["", "--resume"] {
            sandbox.refuses(&format!("train project/config.toml --out project {flags}"), "holds no run");
        }
        assert!(sandbox.contents("project") == before);
    }
}

#[test]
fn a_gpu_that_nothing_would_use_is_refused() {
    let sandbox = Sandbox::new();
    let keys = "--set device=cuda --set learner.backend=native";
    for command in ["train", "study --plan"] {
        sandbox.refuses(&format!("{command} {SMALL} {keys} --out new"), "run on the CPU");
        assert!(!sandbox.path("new").exists());
    }
}

#[test]
fn a_study_keeps_no_checkpoint_and_makes_a_cut_file_again() {
    let sandbox = with_tiny_study();
    let said = sandbox.says(0, "study tiny.toml --out s --vary komi=0");
    assert!(said.contains("KiB of disk"), "{said}");
    let (cell, whole) = ("s/first-to-8_height=4_rows=1_width=3", results(&sandbox, "s"));
    let files: Vec<_> = sandbox.contents(&format!("{cell}/bot-1")).into_keys().collect();
    assert!(!files.iter().any(|name| name.starts_with("checkpoint")), "{files:?}");
    let snapshot = files.iter().find(|name| name.starts_with("snapshot")).unwrap();
    for names in [&["cell.json", "spec.json", &format!("bot-1/{snapshot}")][..], &["bot-2/final.bot"]] {
        names.iter().for_each(|name| cut(&sandbox, &format!("{cell}/{name}")));
        let unit = format!("{}+{}", &cell[2..], &names[names.len() - 1][..5]);
        assert_eq!(column(&sandbox.json("study s --plan"), "name"), json!([unit]));
        sandbox.text("study s --resume");
        assert!(results(&sandbox, "s") == whole, "{names:?}");
    }
}

#[test]
fn exports_of_one_bot_are_equal_and_an_onnx_file_is_called_one() {
    let sandbox = with_run();
    let [one, other] = ["one.bot", "other.bot"].map(|name| {
        sandbox.text(&format!("export run --out {name}"));
        fs::read(sandbox.path(name)).unwrap()
    });
    assert!(one == other);
    sandbox.text("export run --out own.onnx");
    sandbox.refuses(&format!("match {SMALL} own.onnx random"), "use the command of the Python wheel");
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_in_plain_words() {
    let sandbox = Sandbox::new();
    for (setting, message) in [
        ("study.seeds=many", "\"many\" is not a whole number"),
        ("study.sims=9999999999", "9999999999 is out of range (allowed: 1 to"),
        ("study.search=deep", "`deep` is not a value of it"),
        ("selfplay.simulations=9999999999", "out of range (allowed: 2 to 10000)"),
    ] {
        sandbox.refuses(&format!("study first-to-8 --set {setting}"), message);
    }
}
