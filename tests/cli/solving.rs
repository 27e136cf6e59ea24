use serde_json::json;

use crate::Sandbox;

#[test]
fn solve_agrees_with_every_solved_board() {
    let (sandbox, rows) = (Sandbox::new(), include_str!("../../env/tests/data/solved.csv").lines().skip(1));
    assert_eq!(rows.clone().count(), 14);
    for row in rows {
        let (variant, rest) = row[1..].split_once("\",").unwrap();
        let solved = sandbox.json(&format!("solve {variant}"));
        assert_eq!(solved["result"], rest.split(',').next().unwrap(), "{variant}");
        assert_ne!(solved["best"], json!([]));
    }
}

/// Only a rook move reaches the throne, and any other move ends the game by the quiet limit.
#[test]
fn chance_gives_a_value_and_no_result() {
    let solved = Sandbox::new()
        .json("solve dice-chess:mode=throne,quiet_limit=1,missing_piece=pass --position k7/8/8/8/8/8/4R3/K7");
    assert!((solved["value"].as_f64().unwrap() - 7.0 / 12.0).abs() < 1e-9, "{solved}");
    assert!(solved["result"].is_null() && solved["best"] == json!([]));
}

#[test]
fn perfect_never_lets_a_result_slip() {
    let sandbox = Sandbox::new();
    let drawn = sandbox.json("match first-to-8:width=3,height=3,rows=1 perfect mcts:sims=20 --games 200");
    assert!(drawn["losses"] == 0 && drawn["wins"].as_u64() > Some(0), "{drawn}");
    let line = "balance first-to-8:width=3,height=4,rows=1,blocked=pass --agent perfect --games 200";
    let [one, two] = [1, 2].map(|threads| sandbox.json(&format!("{line} --threads {threads}")));
    assert!(one["levels"][0]["black"] == 200 && one["levels"][0]["distinct_games"].as_u64() > Some(20));
    assert_eq!(one, two);
}

#[test]
fn a_large_game_meets_the_memory_limit() {
    let sandbox = Sandbox::new();
    for game in ["first-to-8", "dice-chess", "dragon-chess"] {
        sandbox.refuses(&format!("solve {game} --memory 1"), "within the limit of 1 MiB");
    }
}

#[test]
fn solve_ends_by_the_clock_and_refuses_a_guide_of_another_game() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve connect-four --max-minutes 0.001", "within the limit of 0.06 seconds");
    sandbox.refuses("solve hexapawn --max-minutes -1", "max-minutes");
    sandbox.refuses("solve hexapawn --agent bot", "no bot is shipped for hexapawn");
    sandbox.text("train hexapawn --games 0 --balance-games 2 --set monitor.checks=0 --out run");
    sandbox.refuses("solve connect-four --agent run", "cannot play connect-four");
    assert_eq!(sandbox.json("solve hexapawn --agent run")["result"], "black");
}
