//! Outside engines that speak the Go Text Protocol.

use crate::Sandbox;

/// Writes an engine that logs each command, and gives these `answers` to `genmove` in turn.
fn write_engine(sandbox: &Sandbox, answers: &str) {
    let script = format!(
        "set -- {answers}
        while read line; do
            echo \"$line\" >> log
            case $line in
                known_command*) printf '= false\\r\\n\\r\\n';;
                'boardsize 5') printf '? unacceptable size\\n\\n';;
                genmove*) printf 'thinking\\n= %s\\n\\n' ${{1:-PASS}}; [ $# = 0 ] || shift;;
                quit) exit;;
                *) printf '=\\n\\n';;
            esac
        done"
    );
    std::fs::write(sandbox.path("engine.sh"), script).unwrap();
}

/// Plays one game, and gives its actions and the commands that the engine got.
fn played(variant: &str, answers: &str, flags: &str) -> (Vec<String>, Vec<String>) {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, answers);
    sandbox.text(&format!(
        "match {variant} gtp:sh~engine.sh random --games 1 --threads 1 --record games {flags}"
    ));
    let actions = evenboard_eval::Record::read_file(sandbox.path("games")).unwrap().remove(0).actions;
    (actions, std::fs::read_to_string(sandbox.path("log")).unwrap().lines().map(str::to_owned).collect())
}

#[test]
fn an_engine_of_go_is_told_the_board_and_each_reply_with_no_column_i() {
    let (actions, log) = played("go:komi=5.5", "J9", "");
    assert_eq!(log[..2], ["boardsize 9", "komi 5.5"]);
    assert!(actions[0].ends_with("i9"), "{actions:?}");
    assert_eq!(log.iter().filter(|command| *command == "clear_board").count(), 1);
    let told: Vec<_> = log.iter().filter_map(|command| command.strip_prefix("play white ")).collect();
    let replies =
        actions.iter().skip(1).step_by(2).map(|text| text.rsplit('@').next().unwrap().replace('i', "j"));
    assert!(told.len() > 5);
    assert_eq!(told, replies.take(told.len()).collect::<Vec<_>>());
}

#[test]
fn an_engine_of_hex_has_a_column_i_and_plays_on_after_it_resigns() {
    let (actions, _) = played("hex:size=9", &format!("i9 {}", "resign ".repeat(41)), "");
    assert!(actions[0].ends_with("i9"), "{actions:?}");
}

#[test]
fn a_random_opening_is_set_up_stone_by_stone() {
    let (_, log) = played("go", "", "--opening 6");
    let before = log.iter().take_while(|command| !command.starts_with("genmove"));
    assert!(before.filter(|command| command.starts_with("play ")).count() >= 5, "{log:?}");
}

#[test]
fn what_cannot_be_played_gets_a_clear_error() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "A1 A1");
    for (variant, message) in
        [("go", "played `a1`, which is illegal"), ("go:size=5", "refused `boardsize 5`: unacceptable size")]
    {
        let line = format!("match {variant} gtp:sh~engine.sh random --games 1 --threads 1");
        let stderr = String::from_utf8(sandbox.exits_with(1, &line).stderr).unwrap();
        assert!(stderr.contains(message), "{stderr}");
    }
    sandbox.refuses("match chess gtp:sh~engine.sh random", "GTP only places stones");
    sandbox.refuses("match hex:pie=true gtp:sh~engine.sh random", "pie rule");
    sandbox.refuses("match go gtp:sh~engine.sh:ms=50 random", "takes only `timeout`");
    sandbox.refuses("train go --against gtp:sh~engine.sh", "must not start a program");
}
