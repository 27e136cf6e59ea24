//! `selfplay`, `train --data`, and a run's folder as an agent.

use std::fs;

use crate::{Sandbox, number};

const SMALL: &str = "first-to-8:height=4,rows=1,width=4";
const QUICK: &str =
    "--balance-games 2 --set learner.backend=native --set monitor.checks=0 --set checkpoints.snapshots=0";

#[test]
fn a_bot_learns_from_another_agents_games_and_its_folder_plays() {
    let sandbox = Sandbox::new();
    let data = sandbox
        .json(&format!("selfplay {SMALL} --agent mcts:sims=200 --games 400 --shard-rows 500 --out data"));
    assert!(number(&data["shards"]) > 2.0);
    let run = sandbox.json(&format!("train --data data --out run {QUICK}"));
    assert_eq!(run["games"], 800);
    let result = sandbox.json("match run run:sims=1 untrained:sims=1 --games 200 --opening 2");
    assert!(number(&result["interval"][0]) > 0.5, "{result}");

    // The run has its own copy, and no path of the original.
    fs::remove_dir_all(sandbox.path("data")).unwrap();
    assert!(sandbox.read("run/config.toml").contains("data = \"inputs/data@"));
    assert_eq!(
        sandbox.json(&format!("train run/config.toml --out again {QUICK} --threads 1"))["hash"],
        run["hash"]
    );
    sandbox
        .text(&format!("train {SMALL} --against run:sims=2 --set init=run --games 8 --out response {QUICK}"));
    assert!(sandbox.read("response/config.toml").contains("against = \"inputs/final@"));
}

#[test]
fn the_files_depend_neither_on_the_threads_nor_on_a_resumption() {
    let sandbox = Sandbox::new();
    let line = format!("selfplay {SMALL} --agent untrained:sims=4 --shard-rows 60");
    sandbox.text(&format!("{line} --games 40 --out whole --threads 1"));
    sandbox.text(&format!("{line} --games 23 --out parts --threads 3"));
    sandbox.refuses(&format!("{line} --games 40 --out parts"), "already holds a data set");
    sandbox.refuses(&format!("{line} --games 40 --out parts --resume --seed 2"), "has seed = 1");
    sandbox.text(&format!("{line} --games 40 --out parts --resume"));
    assert!(sandbox.contents("whole") == sandbox.contents("parts"));
}

#[test]
fn a_data_set_of_other_rules_or_with_a_damaged_file_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("selfplay {SMALL} --agent random --games 4 --out data"));
    sandbox.refuses("train first-to-8 --data data --out run", &format!("holds games of {SMALL}"));
    sandbox.refuses("train --data missing", "is not a data set");
    sandbox.refuses("train --data data --against random --out run", "cannot go with `against`");
    let mut rows = fs::read(sandbox.path("data/rows-00000.npy")).unwrap();
    *rows.last_mut().unwrap() ^= 1;
    sandbox.write("data/rows-00000.npy", rows);
    sandbox.refuses("train --data data --out run", "rows-00000.npy is damaged");
    assert!(!sandbox.path("run").exists());
}

#[test]
fn a_data_set_carries_its_rules_file() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "name = 'mine'\nextends = 'hexapawn'\n");
    sandbox.text("selfplay mine.toml --agent greedy --games 8 --out data");
    fs::remove_file(sandbox.path("mine.toml")).unwrap();
    let run = sandbox.json(&format!("train --data data --out run {QUICK}"));
    assert!(run["variant"].as_str().unwrap().starts_with("mine@"));
}
