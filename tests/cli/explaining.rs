//! `explain` and `analyze`, on games whose faults are planted.

use std::fs;

use serde_json::Value;

use crate::{Sandbox, number};

const RACE: &str = "name = 'race'\nextends = 'breakthrough'\noptions = false\n";
const SEARCHER: &str = "--agent minimax:depth=2 --games 120";

/// The hounds trap the fox after some 30 moves, in which it goes to and fro and nothing is taken.
pub const FOX: &str = "name = 'fox'
    sides = { white = 'the fox', black = 'the hounds' }
    board.start = '1h1h/4/4/4/4/4/4/4/4/4/4/4/4/2F1'
    pieces.fox.moves = 'step diagonally to move'
    pieces.hound.moves = 'step diagonally forward to move'
    endings.escape = { when = 'reach', pieces = 'fox', region = 'last rank' }
    endings.trapped = { when = 'no-move', result = 'loss' }";
/// White wins by taking its own stones.
pub const GIVEAWAY: &str = "name = 'give'
    board = { size = 5, rows = 'S' }
    pieces.stone.moves = 'step any way'
    captures.own = true
    endings.united.if = 'count(mine) = 1'";

fn explained(rules: &str, flags: &str) -> Value {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("game.toml"), rules).unwrap();
    sandbox.json(&format!("explain game.toml {flags}"))
}

fn kinds(explained: &Value) -> Vec<&str> {
    explained["warnings"].as_array().unwrap().iter().map(|flaw| flaw["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_sound_game_gets_no_warning() {
    let found = explained(&format!("{RACE}board = {{ width = 6, height = 7 }}"), SEARCHER);
    assert_eq!(kinds(&found), [""; 0]);
    assert!(number(&found["piece_values"]["pawn"]["ahead"]["interval"][0]) > 0.5, "{found}");
    let shares = found["openings"].as_array().unwrap().iter().map(|first| first["share"].as_f64().unwrap());
    assert!((0.2..=1.0).contains(&shares.sum::<f64>()));
}

#[test]
fn the_example_of_an_opening_has_its_moves_in_their_order() {
    let found = Sandbox::new().json("explain connect-four:width=3,height=6 --agent random --games 400");
    let mut openings: Vec<_> = found["openings"].as_array().unwrap().iter().collect();
    let mut longest = 0;
    while let Some(opening) = openings.pop() {
        assert_eq!(opening["example"], opening["moves"]);
        longest = longest.max(opening["moves"].as_array().unwrap().len());
        openings.extend(opening["replies"].as_array().unwrap());
    }
    assert!(longest >= 4, "only then can the same moves come in another order");
}

#[test]
fn a_forced_quick_win_is_proven_and_its_line_wins() {
    let sandbox = Sandbox::new();
    let variant = "dragon-chess:checks_needed=0";
    let found = sandbox.json(&format!("explain {variant} --agent greedy --games 40"));
    assert_eq!(kinds(&found)[..2], ["forced-opening", "quick-games"]);
    let line: Vec<_> =
        found["warnings"][0]["line"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    assert_eq!(sandbox.json(&format!("show {variant} --actions {}", line.join(",")))["result"], "white");
}

#[test]
fn a_piece_that_cannot_matter_is_named() {
    let rules = "name = 'watched'
        board.start = 'pppppk/ppppp1/6/6/6/PPPPP1/PPPPPK'
        pieces.pawn = { letter = 'P', moves = 'fmWfF' }
        pieces.keeper = { letter = 'K', moves = 'step forward to move', stays-in = 'ranks 1-2' }
        endings.far = { when = 'reach', region = 'last rank' }
        endings.no-move.result = 'loss'";
    let found = explained(rules, SEARCHER);
    assert_eq!(
        (kinds(&found), found["warnings"][0]["subject"].as_str()),
        (vec!["idle-piece"], Some("keeper"))
    );
}

#[test]
fn a_game_that_the_dice_alone_decide_and_a_rule_that_is_never_used_are_named() {
    let rules = "name = 'lanes'
        board.start = '2ab/4/4/4/4/4/4/AB2'
        pieces.a.moves = 'step forward to move'
        pieces.b.moves = 'step forward to move'
        dice.faces = ['a', 'b']
        endings.far = { when = 'reach', region = 'last rank' }";
    let found = explained(rules, "--agent greedy --games 100");
    // Nothing can stand in a piece's way, so nobody ever has to pass.
    assert_eq!(
        (kinds(&found), found["warnings"][1]["subject"].as_str()),
        (vec!["luck", "idle-rule"], Some("pass"))
    );
}

#[test]
fn material_that_never_changes_has_no_value_and_a_trap_is_no_limit() {
    let found = explained(FOX, "--games 60");
    assert_eq!(found["piece_values"], serde_json::json!({}));
    assert_eq!(kinds(&found), ["forced-opening"]);
    assert_eq!(found["warnings"][0]["text"], "The hounds won 60 of the 60 games.");
    assert!(!found["notes"].to_string().contains("piece"), "{found}");
}

#[test]
fn loopholes_are_named() {
    assert!(kinds(&explained(GIVEAWAY, "--agent mcts:sims=50 --games 20")).contains(&"wins-by-giving-away"));
    let filling = "name = 'fill'
        board = { width = 3, height = 3 }
        pieces.stone = {}
        turn.place = {}
        endings.flood.if = 'count(mine) > 6'
        endings.no-move.result = 'loss'";
    let found = explained(filling, "--agent random --games 50");
    assert_eq!(kinds(&found), ["forced-opening", "quick-games", "one-length", "idle-goal"]);
    assert_eq!(found["warnings"][3]["subject"], "flood");
}

#[test]
fn the_first_screen_shows_how_the_game_is_won_in_its_own_words() {
    let sandbox = Sandbox::new();
    sandbox.text("explain dragon-chess --agent bot:sims=2 --games 60 --out page.html");
    let page = sandbox.read("page.html");
    let first_screen = page.split("<section").nth(1).unwrap();
    for wanted in
        ["give 5 checks", "“king captured”", "A typical win for", "<svg class=\"board\"", "dragon g1"]
    {
        assert!(first_screen.contains(wanted), "{wanted}");
    }
    assert!(!first_screen.contains("en passant”"));
    assert!(!page.contains("king-captured"));
}

#[test]
fn a_bot_of_other_rules_is_named_in_the_terminal_the_page_and_the_json() {
    let sandbox = Sandbox::new();
    sandbox.save_untrained_bot("hex:size=4", "old.bot");
    let line = "explain hex:size=4,pie=true --agent old.bot:sims=1 --games 20 --out page.html --force";
    for shown in [sandbox.text(line), sandbox.json(line)["cautions"].to_string(), sandbox.read("page.html")] {
        assert!(shown.contains("was trained on hex:size=4, so it may play"), "{shown}");
    }
}

#[test]
fn too_few_games_give_no_figure() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("explain first-to-8 --games 10");
    assert!(found["white"].is_null() && found["openings"] == Value::Array(Vec::new()));
    assert!(found["piece_values"].as_object().unwrap().is_empty());
    let text = sandbox.text("explain first-to-8 --games 10");
    assert!(text.contains("too few games") && !text.contains('%'), "{text}");
    sandbox.refuses("explain first-to-8 --games 20001", "allowed: 1 to 20000");
    sandbox.refuses("explain ./", "holds no study");
}

#[test]
fn the_set_up_that_wins_is_found_and_the_page_keeps_names_as_text() {
    // Each side places one runner, and the nearer it starts to the far rank the sooner it arrives.
    let rules = "name = 'head-start'
        board.start = '3/3/3/3/3/3/3/3'
        pieces.runner.moves = 'step forward to move'
        hands = { pieces = 'R', use = 'set-up', region = 'ranks 1-3' }
        endings.far = { when = 'reach', region = 'last rank' }";
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("game.toml"), rules).unwrap();
    sandbox.text("train game.toml --games 0 --balance-games 1 --out <b>");
    let found = sandbox.json("explain game.toml --agent <b>/final.bot:sims=1 --games 400 --out page.html");
    for side in found["setups"].as_array().unwrap() {
        let rank = |which: &str| side[which]["actions"][0].as_str().unwrap().chars().last().unwrap();
        assert_eq!(
            [rank("best"), rank("worst")],
            if side["side"] == "white" { ['3', '1'] } else { ['6', '8'] }
        );
        assert!(number(&side["interval"][0]) > 0.2, "{side}");
    }
    assert_eq!(found["setups"].as_array().unwrap().len(), 2);
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(
        page.contains("&lt;b&gt;/final.bot") && page.contains("A typical win") && !page.contains("<script")
    );
    sandbox.refuses("explain game.toml --out page.html", "exists");
}

#[test]
fn a_study_explains_its_base_and_threads_change_nothing() {
    let sandbox = Sandbox::new();
    let flags = "--no-solve --seeds 3 --games 40 --set study.sims=4 --set study.pairing_games=20 --out study";
    let study = sandbox.json(&format!("study first-to-8:width=4,height=5,rows=1 {flags}"));
    assert!(
        study["explanation"]["games"] == 40
            && study["answers"]["won"][1].as_str().unwrap().contains("ended by “")
    );
    assert!(fs::read_to_string(sandbox.path("study/report.html")).unwrap().contains("<h2>Openings</h2>"));
    let [one, two] =
        [1, 2].map(|threads| sandbox.json(&format!("explain ./study --games 90 --threads {threads}")));
    assert!(
        one == two
            && one["agents"].as_array().unwrap().len() == 3
            && sandbox.path("study/explain.html").exists()
    );
}

#[test]
fn analyze_lists_every_move_with_the_best_first() {
    let found = Sandbox::new().json("analyze hexapawn --actions a1a2");
    let moves = found["moves"].as_array().unwrap();
    assert!(moves[0]["action"] == "b3a2" && moves[0]["score"] == 1.0 && moves[0]["line"][0] == "b3a2");
    assert!(moves.len() == 3 && moves[1..].iter().all(|worth| worth["score"] == 0.0), "{found}");
}
