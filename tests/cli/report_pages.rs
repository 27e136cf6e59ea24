//! A report shows before it tells, in the game's own names, and its advice can be pasted.

use serde_json::Value;

use crate::Sandbox;
use crate::explaining::{FOX, GIVEAWAY};
use crate::reporting::answer;
use crate::studying::with_tiny_study;

const TINY: &str =
    "--games 40 --seeds 3 --set study.sims=4 --set study.pairing_games=12 --set network.layers=[16]";

fn first_screen(page: &str) -> &str {
    page.split("<section").nth(1).unwrap()
}

/// The commands that a study's answers advise, without the program's name.
fn commands(study: &Value) -> Vec<String> {
    let answers = study["answers"].to_string();
    answers.split('`').filter_map(|part| part.strip_prefix("evenboard ")).map(str::to_owned).collect()
}

#[test]
fn a_proven_game_opens_with_its_verdict_its_board_and_its_own_names() {
    let sandbox = Sandbox::new();
    sandbox.write("fox.toml", FOX);
    let text = sandbox.text(&format!("study fox.toml {TINY} --out s"));
    let page = sandbox.read("s/report.html");
    for wanted in [
        "The hounds can force a win",
        "With perfect play",
        "class=\"badge black\"",
        "fox c1–b2",
        "What to change",
    ] {
        assert!(first_screen(&page).contains(wanted), "{wanted}");
    }
    let (shown, _) = page.split_once("<details class=\"statistics\">").unwrap();
    for statistic in ["interval", "simulations", "sims="] {
        assert!(!shown.split_once("</style>").unwrap().1.contains(statistic), "{statistic}");
    }
    for false_alarm in
        ["An extra", "an extra", "to and fro", "may be a forced win", "hardly matters", "--screen"]
    {
        assert!(!page.contains(false_alarm), "{false_alarm}");
        assert!(!text.contains(false_alarm), "{false_alarm}");
    }
    assert!(!page.contains(sandbox.path("").to_str().unwrap()));
}

#[test]
fn a_loophole_stands_beside_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("give.toml", GIVEAWAY);
    let flags = "--games 200 --seeds 3 --no-solve --set study.sims=16 --set study.pairing_games=12 --out s";
    let study = sandbox.json(&format!("study give.toml {flags}"));
    assert!(answer(&study, "broken").contains("gave away all its pieces"), "{}", study["answers"]);
    assert!(first_screen(&sandbox.read("s/report.html")).contains("gave away all its pieces"));
}

#[test]
fn advice_works_as_it_stands_and_a_random_opening_is_told_everywhere() {
    let sandbox = with_tiny_study();
    let line = "study tiny.toml --games 0 --opening 2 --set study.vary=[] --out s --resume";
    let text = sandbox.text(line);
    let study = sandbox.json(line);
    for shown in [&text, &answer(&study, "fair"), first_screen(&sandbox.read("s/report.html"))] {
        assert!(shown.contains("began with 2 random decisions"), "{shown}");
    }
    let from_outside: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("    evenboard ")).collect();
    assert_eq!(from_outside.len(), 2, "{text}");
    assert_eq!(commands(&study).len(), 2);
    for command in from_outside {
        sandbox.text(&format!("{command} --plan"));
    }
    for command in commands(&study) {
        let mut inside = sandbox.command(&format!("{command} --plan"));
        assert!(inside.current_dir(sandbox.path("s")).output().unwrap().status.success(), "{command}");
    }
}

#[test]
fn an_unfair_game_is_sent_to_fix_with_the_settings_of_its_study() {
    let sandbox = Sandbox::new();
    let study = sandbox
        .json(&format!("study first-to-8:width=3,height=4,rows=1,komi=4 {TINY} --margin 0.02 --out s"));
    let advised = commands(&study);
    assert!(advised.contains(&"fix . --out fix".to_owned()), "{advised:?}");
    sandbox.text("fix ./s --plan");
    let [of_study, of_fix] = ["s/design.json", "s/fix/fix-design.json"].map(|file| sandbox.read(file));
    let [of_study, of_fix]: [Value; 2] = [of_study, of_fix].map(|text| serde_json::from_str(&text).unwrap());
    assert_eq!(of_fix["recipe"], of_study["recipe"]);
    assert_eq!(of_fix["settings"]["margin"], 0.02);
}

#[test]
fn few_distinct_games_and_a_bot_of_other_rules_are_told_everywhere() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.json("train first-to-8:width=2,height=3,rows=1 --games 0 --balance-games 100 --out run");
    let warning = run["balance"]["warnings"][0].as_str().unwrap();
    assert!(warning.contains("were distinct"));
    assert!(sandbox.read("run/report.html").contains(warning));
    for line in ["match VARIANT run/final.bot random", "balance VARIANT --agent run/final.bot"] {
        let line = line.replace("VARIANT", "first-to-8:width=2,height=3,rows=1,komi=1 --games 4");
        assert!(sandbox.json(&line)["warnings"][0].as_str().unwrap().contains("was trained on"), "{line}");
    }
}
