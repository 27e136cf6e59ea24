//! A study of agents that the user brings.

use evenboard_agent::{Bot, Precision};
use evenboard_env::AnyGame;
use serde_json::json;

use crate::Sandbox;
use crate::studying::column;

const BOARD: &str = "first-to-8:height=4,rows=1,width=3";
const STUDY: &str = "--no-solve --set study.sims=2 --set study.pairing_games=4 --set study.explain=false";

#[test]
fn a_study_judges_the_agents_that_it_is_given_and_trains_none() {
    let sandbox = Sandbox::new();
    let hashes = [1, 2, 3].map(|seed| {
        let bot = Bot::untrained(&AnyGame::parse(BOARD).unwrap(), seed);
        bot.save(sandbox.path(format!("{seed}.bot")), Precision::Full).unwrap();
        bot.hash().to_owned()
    });
    let line = format!("study {BOARD} {STUDY} --out s --agent 1.bot");
    sandbox.refuses(&line, "at least two");
    sandbox.refuses(&format!("{line} --agent 1.bot"), "given twice");
    sandbox.refuses(&format!("{line} --agent 2.bot --screen"), "take no --agent");
    let study = sandbox.json(&format!("{line} --agent 2.bot --agent 3.bot --vary komi=1"));
    for variant in study["variants"].as_array().unwrap() {
        assert_eq!(column(&variant["diagnostics"]["bots"], "hash"), json!(hashes));
    }
    assert_eq!(sandbox.json("study ./s --resume")["variants"], study["variants"]);
    sandbox.refuses("study ./s --resume --vary komi=1,2", "give them again");
    sandbox.refuses(&format!("{line} --agent 2.bot --resume"), "other agents");
}
