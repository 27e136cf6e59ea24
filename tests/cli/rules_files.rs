//! A game of one's own, from `new` to a verdict.

use std::fs;

use evenboard_eval::Record;

use crate::Sandbox;
use crate::studying::PROVEN;

const SMALL: &str = "name = 'small'\nextends = 'breakthrough'\nboard = { width = 3, height = 5 }\n";
const TRAIN: &str = "--games 60 --balance-games 2 --out run";
const STUDY: &str = "--no-solve --seeds 2 --games 30 --set study.sims=2 --set study.pairing_games=2 --set study.confirm=false --out study";

fn with_file(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("small.toml"), text).unwrap();
    sandbox
}

#[test]
fn new_writes_a_file_that_check_says_back() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("new skirmish")["file"], "skirmish.toml");
    let text = sandbox.text("check skirmish.toml");
    assert!(
        text.contains("The captain (C) steps forward or diagonally forward, to move or capture.")
            && text.contains("Nothing looks amiss"),
        "{text}"
    );
    sandbox.refuses("new skirmish", "exists");
    sandbox.refuses("new other --from ches", "did you mean `chess`?");
    sandbox.refuses("check dragon-chess", "built in");
    sandbox.text("new mine --from connect-four");
    assert_eq!(sandbox.json("solve mine.toml:width=4,height=4")["result"], "draw");
    assert_eq!(sandbox.json("check mine.toml:length=8")["warnings"][0]["kind"], "ending-never-happens");
}

#[test]
fn a_mistake_has_its_file_and_line_in_every_command() {
    let sandbox = with_file(&format!("{SMALL}pieces.pawn.moves = 'stepp forward'"));
    for line in [
        "check small.toml",
        "train small.toml",
        "study small.toml:width=4",
        "match small.toml random random",
        "serve small.toml",
    ] {
        sandbox.refuses(line, "small.toml, line 4: pieces.pawn.moves");
    }
}

#[test]
fn check_lists_every_mistake_as_json() {
    let sandbox = with_file(&format!("{SMALL}pieces.pawn.moves = 'K\ncaptures.forsed = true"));
    let printed = sandbox.exits_with(2, "check small.toml --json").stdout;
    let mistakes = &serde_json::from_slice::<serde_json::Value>(&printed).unwrap()["mistakes"];
    assert_eq!(mistakes[0]["line"], 4);
    assert_eq!(mistakes[1]["text"], "captures.forsed = true");
}

#[test]
fn an_ending_that_an_editor_hid_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml.txt", SMALL);
    for line in ["check game.toml", "check game", "train game.toml:width=4"] {
        sandbox.refuses(line, "rename that to `game.toml`");
    }
    sandbox.refuses("check other.toml", "there is no such file");
}

#[test]
fn the_keys_of_an_implied_ending_are_options() {
    let sandbox = with_file("name = 'small'\nboard.start = 'w2/3/2W'\npieces.wazir.moves = 'mW'");
    let review = sandbox.json("check small.toml:endings.length.count=10,endings.no-move.result=loss");
    assert_eq!(review["mean_length"], 10.0);
    let plan = sandbox.json("study small.toml --plan --no-solve --vary endings.length.count=10,20");
    assert!(plan.to_string().contains("endings.length.count=20"), "{plan}");
}

#[test]
fn all_that_is_stored_opens_once_the_file_is_gone() {
    let sandbox = with_file(SMALL);
    let name = sandbox.json(&format!("train small.toml {TRAIN}"))["variant"].as_str().unwrap().to_owned();
    let study = sandbox.json(&format!("study small.toml --vary pieces.pawn.moves=fWfF {STUDY}"));
    assert_eq!(study["variants"][1]["variant"], format!("{name}:pieces.pawn.moves=fWfF"));
    sandbox.text("match small.toml random random --games 2 --record games.jsonl");
    sandbox.text("export run --out small.bot");
    fs::remove_file(sandbox.path("small.toml")).unwrap();

    assert_eq!(sandbox.json("match small.bot small.bot random --games 2")["variant"], name);
    assert_eq!(
        sandbox.json("train run/config.toml --resume --games 80 --balance-games 2 --out run")["games"],
        80
    );
    assert_eq!(sandbox.json("study study --resume")["variants"], study["variants"]);
    sandbox.text("export small.bot --out small.onnx");
    assert!(
        String::from_utf8_lossy(&fs::read(sandbox.path("small.onnx")).unwrap())
            .contains("board.width = \"3\"")
    );
    // This process has never read the file.
    let records = Record::read_file(sandbox.path("games.jsonl")).unwrap();
    assert!(records.len() == 2 && records[0].variant == name);
}

#[test]
fn an_edit_to_the_rules_reuses_nothing_and_one_to_a_comment_changes_nothing() {
    let sandbox = with_file(SMALL);
    let edit = |text: String| fs::write(sandbox.path("small.toml"), text).unwrap();
    let (train, study) =
        (format!("train small.toml --resume {TRAIN}"), format!("study small.toml --resume {STUDY}"));
    sandbox.text(&train.replace("--resume", ""));
    let first = sandbox.json(&study.replace("--resume", ""));

    edit(format!("# A note\nabout = 'Small.'\n{SMALL}"));
    sandbox.text(&train);
    assert_eq!(sandbox.json(&study)["variants"], first["variants"]);

    edit(format!("{SMALL}captures.forced = true"));
    sandbox.refuses(&train, "an edited rules file is another game");
    sandbox.refuses(&study, "it is a study of small@");
    let played = sandbox.exits_with(0, "match small.toml run/final.bot random --games 2");
    assert!(String::from_utf8_lossy(&played.stderr).contains("was trained on small@"));

    // Only a bot whose inputs have names can be matched to other pieces.
    sandbox.text(
        &format!("train small.toml {TRAIN} --set network.encoding=1").replace("--out run", "--out first"),
    );
    edit(format!("{SMALL}pieces.king.moves = 'K'"));
    sandbox.text("match small.toml run/final.bot random --games 2");
    sandbox.refuses("match small.toml first/final.bot random", "made for other pieces");
}

#[test]
fn the_terminal_and_an_engine_play_a_rules_file() {
    let sandbox = with_file(SMALL);
    assert!(sandbox.fed("play small.toml", "a2a3\nquit\n").contains("black plays"));
    let engine = format!("ugi:{}~ugi~small.toml~greedy", env!("CARGO_BIN_EXE_evenboard"));
    assert_eq!(sandbox.json(&format!("match small.toml:width=4 {engine} random --games 2"))["games"], 2);
}

#[test]
fn the_pie_rule_turns_a_win_for_the_first_player_over() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("solve hexapawn:width=4,height=4")["result"], "white");
    assert_eq!(sandbox.json("solve hexapawn:width=4,height=4,pie=true")["result"], "black");
    sandbox.text(&format!("train first-to-8:pie=true {TRAIN} --set monitor.checks=0"));
    sandbox.refuses("match first-to-8 run/final.bot random", "the pie rule");
}

#[test]
fn import_writes_a_file_that_plays_or_names_what_it_cannot_honour() {
    let sandbox = Sandbox::new();
    let ini = "\u{feff}[leapers:chess]\r\ncustomPiece1 = q:QN\r\n\r\n[blast:chess]\r\nblastOnCapture = true";
    fs::write(sandbox.path("mine.ini"), ini).unwrap();
    sandbox.text("import mine.ini leapers --out leapers.toml");
    assert_eq!(sandbox.json("perft leapers.toml 1")["nodes"], 22);
    sandbox.refuses("import mine.ini leapers --out leapers.toml", "exists");
    sandbox.refuses("import mine.ini leapers --out leapers.txt", "ends in .toml");
    sandbox.refuses("import mine.ini blast --out blast.toml", "blastOnCapture");
    assert!(!sandbox.path("blast.toml").exists());
}

#[test]
fn a_suggested_command_names_the_file() {
    let text = with_file(SMALL).text("balance small.toml:width=4 --agent random --games 2");
    assert!(text.trim_end().ends_with("evenboard study small.toml:width=4"), "{text}");
}

#[test]
fn a_run_suggests_a_study_of_the_rules_that_it_trained_on() {
    let sandbox = with_file(SMALL);
    let text = sandbox.text(&format!("train small.toml:width=4 {TRAIN}"));
    assert!(text.trim_end().ends_with("evenboard study run/final.bot"), "{text}");
    let trained = sandbox.json("show small.toml:width=4")["variant"].clone();
    fs::remove_file(sandbox.path("small.toml")).unwrap();
    assert_eq!(sandbox.json(&format!("study run/final.bot {STUDY}"))["variant"], trained);
    for command in ["check run/final.bot", "explain run/final.bot --games 8"] {
        assert_eq!(sandbox.json(command)["variant"], trained);
    }
    assert!(sandbox.text("variants run/final.bot").contains("small@"));
    sandbox.refuses("train run/final.bot", "--set init=FILE.bot");
}

#[test]
fn the_pie_rule_is_said_back_and_names_the_players_when_black_is_first() {
    let sandbox = with_file(SMALL);
    let variant = "small.toml:pie=true,board.first=black";
    assert!(sandbox.text(&format!("check {variant}")).contains("may swap sides"));
    let text = sandbox.fed(&format!("play {variant} --vs human"), "a4a3\nswap\nquit\n");
    assert!(text.contains("White (now the first player) to move"), "{text}");
}

#[test]
fn a_studys_command_to_play_needs_no_rules_file() {
    let sandbox = with_file(SMALL);
    let measured = sandbox.text(&format!("study small.toml:width=4 {STUDY}"));
    let proven = sandbox.text(&format!("study small.toml:width=2 --out proof {PROVEN}"));
    fs::remove_file(sandbox.path("small.toml")).unwrap();
    for (text, folder, action) in [(measured, "study/", "d2d3"), (proven, "proof/", "b2b3")] {
        let command = text.lines().find_map(|line| line.strip_prefix("Play it: evenboard ")).unwrap();
        assert!(sandbox.fed(command, &format!("{action}\nquit\n")).contains("black plays"));
        let report = fs::read_to_string(sandbox.path(format!("{folder}report.html"))).unwrap();
        assert!(report.contains(&command.replace(folder, "")), "{command}");
    }
}

#[test]
fn a_newcomer_is_told_of_a_forgotten_extension_a_missing_checkmate_and_an_edit() {
    let sandbox = with_file(SMALL);
    sandbox.refuses("check small", "did you mean `small.toml`?");
    sandbox.text(&format!("study small.toml {STUDY}"));
    let royal =
        "name = 'small'\nboard.start = 'k2/3/2K'\npieces.king = { moves = 'step any way', royal = true }";
    fs::write(sandbox.path("small.toml"), royal).unwrap();
    assert_eq!(sandbox.json("check small.toml")["warnings"][0]["kind"], "royal-without-checkmate");
    let notes = sandbox.exits_with(0, "study ./study --resume").stderr;
    assert!(String::from_utf8(notes).unwrap().contains("small.toml now has other rules"));
}
