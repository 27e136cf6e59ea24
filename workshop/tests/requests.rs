//! The workshop's back end, asked as its page asks it. tests/browser drives the page and the commands.

use std::fs;
use std::path::PathBuf;

use evenboard_env::plumbing::library_names;
use evenboard_workshop::{Settings, Workshop};
use serde_json::{Value, json};
use tempfile::TempDir;

const FILE: &str = "race.toml";
const RACE: &str = "# mine\nname = 'race'\n\n[Board]\nsize = 3 # small\nrows = 'P'\n\n[pieces.pawn]\nmoves = 'step forward'\n";

/// A workshop in `shop`, within a folder that it must not touch.
struct Bench {
    outside: TempDir,
    workshop: Workshop,
}

fn settings() -> Settings {
    Settings { launcher: vec!["no-such-program".into()], bot_minutes: 1.0, study_words: Vec::new() }
}

impl Bench {
    fn new() -> Self {
        let outside = TempDir::new().unwrap();
        let file = outside.path().join("shop").join(FILE);
        fs::create_dir(outside.path().join("shop")).unwrap();
        fs::write(&file, RACE).unwrap();
        fs::write(outside.path().join("secret.toml"), RACE).unwrap();
        Self { workshop: Workshop::open(&file, settings()).unwrap(), outside }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.outside.path().join("shop").join(name)
    }

    fn call(&self, name: &str, request: Value) -> Result<Value, String> {
        self.workshop.call(name, request.to_string().as_bytes()).map_err(|refusal| refusal.message)
    }

    fn about(&self, text: &str, mut request: Value) -> Result<Value, String> {
        request["file"] = FILE.into();
        request["text"] = text.into();
        self.call("text", request)
    }

    fn check(&self, text: &str) -> Value {
        self.about(text, json!({ "do": "check" })).unwrap()
    }

    fn edited(&self, text: &str, request: Value) -> String {
        self.about(text, request).unwrap()["text"].as_str().unwrap().to_owned()
    }

    fn versions(&self) -> Vec<Value> {
        let versions = self.call("versions", json!({ "file": FILE })).unwrap();
        versions.as_array().unwrap().iter().map(|version| version["text"].clone()).collect()
    }

    fn moves(&self, text: &str, square: &str, letter: char) -> Vec<String> {
        let moves = self.about(text, json!({ "do": "moves", "square": square, "letter": letter })).unwrap();
        let mut squares: Vec<_> = moves
            .as_array()
            .unwrap()
            .iter()
            .map(|action| action["to"].as_str().unwrap().to_owned())
            .collect();
        squares.sort();
        squares
    }

    /// The text with a proposal of these rules, as `fix` would have left it.
    fn adopted(&self, text: &str, proposed: &str) -> String {
        let variant = self.check(text)["game"]["variant"].as_str().unwrap().to_owned();
        let fix = self.path("race.workshop").join(variant).join("fix");
        fs::create_dir_all(&fix).unwrap();
        fs::write(fix.join("fairer.toml"), proposed).unwrap();
        let proposal =
            json!({ "rules": "fairer.toml", "verdict": "fair", "score": 0.5, "interval": [0.5, 0.5] });
        fs::write(fix.join("fix.json"), json!({ "proposals": [proposal] }).to_string()).unwrap();
        self.edited(text, json!({ "do": "adopt", "proposal": 0 }))
    }
}

#[test]
fn every_mistake_has_its_place() {
    let checked = Bench::new().check(&RACE.replace("step forward", "step forwrd").replace("size", "sise"));
    assert_eq!(checked["game"], Value::Null);
    assert_eq!(checked["mistakes"][0]["line"], 5);
    assert_eq!(checked["mistakes"][1]["line"], 9);
    assert_eq!(checked["mistakes"][1]["before"], "moves = 'step ");
    assert_eq!(checked["mistakes"][1]["marked"], "forwrd");
}

#[test]
fn no_text_is_lost_to_another_tab_or_another_editor() {
    let bench = Bench::new();
    let save = |text: &str, base: &str| bench.about(text, json!({ "do": "save", "base": base })).unwrap();
    assert_eq!(save("first tab", RACE)["displaced"], Value::Null);
    assert_eq!(save("second tab", RACE)["displaced"], 1);
    fs::write(bench.path(FILE), "\u{feff}another\r\neditor").unwrap();
    assert_eq!(bench.call("read", json!({ "file": FILE })).unwrap()["text"], "another\neditor");
    assert_eq!(bench.versions(), ["first tab", "second tab"]);

    assert_eq!(save("its\nline ends", "another\neditor")["displaced"], Value::Null);
    assert_eq!(fs::read_to_string(bench.path(FILE)).unwrap(), "its\r\nline ends");
    let taken = bench.call("create", json!({ "name": "Race", "from": "hex" }));
    assert!(taken.unwrap_err().contains("already has race.toml"));
}

#[test]
fn a_file_that_cannot_be_read_is_not_written_over() {
    let bench = Bench::new();
    fs::write(bench.path(FILE), b"caf\xe9").unwrap();
    assert!(bench.about("new", json!({ "do": "save", "base": RACE })).unwrap_err().contains("UTF-8"));
    assert_eq!(fs::read(bench.path(FILE)).unwrap(), b"caf\xe9");
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_files_mode_and_its_link_and_a_missing_file_is_told() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let bench = Bench::new();
    let real = bench.path("real.toml");
    fs::rename(bench.path(FILE), &real).unwrap();
    assert_eq!(bench.call("read", json!({ "file": FILE })).unwrap()["is_missing"], true);
    symlink(&real, bench.path(FILE)).unwrap();
    let save = |mode| {
        fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
        bench.about("new", json!({ "do": "save", "base": RACE }))
    };
    assert!(save(0o400).unwrap_err().contains("read-only"));
    save(0o600).unwrap();
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let bench = Bench::new();
    let secret = bench.outside.path().join("secret.toml");
    let mut names = vec!["../secret.toml", secret.to_str().unwrap(), "race.workshop/../../secret.toml"];
    if cfg!(unix) {
        #[cfg(unix)]
        std::os::unix::fs::symlink(&secret, bench.path("link.toml")).unwrap();
        names.push("link.toml");
    }
    for name in names {
        let saved = bench.call("text", json!({ "do": "save", "file": name, "text": "", "base": RACE }));
        assert!(saved.unwrap_err().contains("outside"), "{name}");
        let extended = bench.check(&format!("name = 'thief'\nextends = '{name}'"));
        assert!(extended["mistakes"][0]["message"].as_str().unwrap().contains("not in this game's folder"));
        assert!(bench.call("status", json!({ "file": FILE, "variant": "../.." })).is_err());
    }
    assert!(bench.workshop.document(FILE, "../../page.html").unwrap_err().message.contains("outside"));
    assert!(bench.call("create", json!({ "name": "../up", "from": "hex" })).is_err());
    assert_eq!(fs::read_to_string(secret).unwrap(), RACE);

    fs::write(bench.path("Cargo.toml"), "[package]").unwrap();
    assert!(bench.call("read", json!({ "file": "Cargo.toml" })).unwrap_err().contains("not a rules file"));
    assert!(Workshop::open(&bench.path("Cargo.toml"), settings()).is_err());
    fs::write(bench.path("parent.toml"), RACE).unwrap();
    assert_eq!(bench.check("name = 'child'\nextends = 'parent.toml'")["game"]["name"], "child");
}

#[test]
fn oversized_text_is_refused() {
    let refused = Bench::new().about(&"#".repeat(65 << 10), json!({ "do": "check" }));
    assert!(refused.unwrap_err().contains("64 KiB"));
}

#[test]
fn a_picture_of_any_library_game_keeps_its_start() {
    let bench = Bench::new();
    for from in library_names().into_iter().chain(["blank-squares", "blank-hexagons"]) {
        bench.call("create", json!({ "name": from, "from": from })).unwrap();
        let text = fs::read_to_string(bench.path(&format!("{from}.toml"))).unwrap();
        let pictured = bench.edited(&text, json!({ "do": "place", "changes": [] }));
        assert_eq!(bench.check(&pictured)["game"]["view"], bench.check(&text)["game"]["view"], "{from}");
    }
}

#[test]
fn clicks_change_the_board_and_leave_the_rest_of_the_text() {
    let bench = Bench::new();
    let moved = bench.edited(RACE, json!({ "do": "place", "changes": [["a1", null], ["b2", "P"]] }));
    assert_eq!(moved, RACE.replace("rows = 'P'", "start = \"\"\"\np p p\n. P .\n. P P\n\"\"\""));

    let reshaped = |text: &str, shape: &str, size: u8| {
        bench.edited(text, json!({ "do": "reshape", "shape": shape, "width": size, "height": size }))
    };
    assert_eq!(reshaped(RACE, "rectangle", 5), RACE.replace("size = 3", "size = 5"));
    let hexagon = reshaped(&moved, "hexagon", 3);
    assert!(hexagon.contains("\n  p p p\n . . . .\n. . P . .\n . . . .\n  . P P\n"), "{hexagon}");
    assert_eq!(bench.check(&hexagon)["game"]["shape"], "hexagon");
    assert!(bench.about(RACE, json!({ "do": "place", "changes": [["d4", "P"]] })).is_err());
    assert!(bench.about(RACE, json!({ "do": "place", "changes": [["b2", "X"]] })).is_err());
}

#[test]
fn a_piece_that_an_ending_needs_can_be_placed_by_clicking() {
    let bench = Bench::new();
    let mut text = format!("{RACE}[pieces.queen]\n[endings.extinction]\npieces = 'queen'\n");
    for placing in [json!(["a2", "Q"]), json!(["c2", "q"])] {
        let checked = bench.check(&text);
        assert!(checked["game"].is_null() && checked["board"]["view"].is_object(), "{checked}");
        let edited = bench.about(&text, json!({ "do": "place", "changes": [placing] })).unwrap();
        text = edited["text"].as_str().unwrap().to_owned();
    }
    assert_eq!(bench.check(&text)["mistakes"], json!([]));
}

#[test]
fn a_piece_shows_its_moves_whoever_begins_and_whatever_is_rolled() {
    let bench = Bench::new();
    assert_eq!(bench.moves(RACE, "a3", 'p'), ["a2"]);
    assert_eq!(bench.moves(RACE, "b2", 'P'), ["b3"]);
    let dice = "name = 'dice'\nextends = 'chess'\ndice.faces = ['pawn', 'knight']";
    assert_eq!(bench.moves(dice, "g8", 'n'), ["f6", "h6"]);
    assert_eq!(bench.moves("name = 'dragons'\nextends = 'dragon-chess'", "a7", 'p'), ["a5", "a6"]);
}

#[test]
fn a_proposal_changes_only_its_own_keys_and_brings_its_verdict() {
    let bench = Bench::new();
    let proposed = "name = 'race'\nboard = { size = '4', rows = 'P' }\npieces.pawn.moves = 'step forward'";
    let edited = bench.adopted(RACE, proposed);
    assert_eq!(edited, RACE.replace("size = 3", "size = 4"));
    assert_eq!(bench.versions(), [RACE, &edited]);
    assert_eq!(bench.call("versions", json!({ "file": FILE })).unwrap()[1]["verdict"]["verdict"], "fair");
    bench.about(&edited.replace("'race'", "'dash'"), json!({ "do": "keep" })).unwrap();
    assert_eq!(bench.call("versions", json!({ "file": FILE })).unwrap()[2]["verdict"]["verdict"], "fair");

    let sized = format!("{RACE}\n[options.side]\nhelp = 'h'\nkey = 'board.size'\ntry = [4]\n");
    let pictured = "name = 'race'\npie = true\nboard.start = 'pp1/3/PPP'\npieces.pawn.moves = 'step forward'";
    let edited = bench.adopted(&sized, pictured);
    assert!(edited.starts_with("# mine\nname = 'race'\npie = true\n"), "{edited}");
    assert!(edited.contains("p p .\n. . .\nP P P"), "{edited}");
}

#[test]
fn only_the_latest_drafts_and_the_versions_keep_their_work() {
    let bench = Bench::new();
    bench.about(RACE, json!({ "do": "keep" })).unwrap();
    let begin = |text: &str| {
        let started = bench.about(text, json!({ "do": "start", "kind": "bot" })).unwrap();
        bench.path("race.workshop").join(started["variant"].as_str().unwrap())
    };
    let kept = begin(RACE);
    let trained_further = begin(&format!("{RACE}[endings.length]\ncount = 9"));
    fs::create_dir(trained_further.join("bot")).unwrap();
    fs::write(trained_further.join("bot/config.toml"), "minutes = 600.0").unwrap();
    let drafts: Vec<_> =
        (10..22).map(|turns| begin(&format!("{RACE}[endings.length]\ncount = {turns}"))).collect();
    assert!(kept.exists() && trained_further.exists());
    assert_eq!(drafts.iter().filter(|draft| draft.exists()).count(), 8);
}
