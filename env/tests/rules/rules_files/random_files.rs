//! Random rules files, of which every valid one must pass the test that all games pass.

use evenboard_env::plumbing::{remember, rules_in_words};
use evenboard_env::testing::{check_game, random_states};
use evenboard_env::{Game, GameRng};

use super::invariants::check_invariants;
use super::try_file;

const NAMES: [&str; 17] =
    ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q"];
const MOVES: [&str; 24] = [
    "K",
    "Q",
    "R",
    "B",
    "N",
    "fW",
    "fF",
    "fmWfceFifmnD",
    "fmFfceWifmnA",
    "sW",
    "R2",
    "NN",
    "nN",
    "nZ",
    "mRcpR",
    "gQ",
    "cW",
    "mF",
    "iN",
    "frB",
    "hlN",
    "fhNbW",
    "icnD",
    "DD",
];
/// For boards on which Betza's notation means little or nothing.
const WORDS: [&str; 12] = [
    "step any way",
    "slide any way",
    "step forward",
    "step forward to move",
    "slide forward up to 2",
    "step backward to capture",
    "hop any way",
    "leap 2x0",
    "double step forward on its first move",
    "step sideways or forward",
    "leap 2x1",
    "step forward left en passant or to capture",
];
const REGIONS: [&str; 7] = ["last rank", "first rank", "ranks 2-3", "a1-b2", "file b", "anywhere", "b3 c1"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Rectangle,
    Holes,
    Rhombus,
    Hexagon,
    Triangle,
    Points,
    Track,
}

struct Writer {
    rng: GameRng,
    text: String,
    moves: &'static [&'static str],
    jumps: &'static [&'static str],
}

impl Writer {
    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.below(odds) == 0
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.below(choices.len())]
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.text += &format!("{key} = \"{}\"\n", value.to_string());
    }

    /// Once in `odds` times, sets a key to one of `choices`, and says so.
    fn maybe(&mut self, odds: usize, key: &str, choices: &[&str]) -> bool {
        let is_set = self.one_in(odds);
        if is_set {
            let value = self.pick(choices);
            self.set(key, value);
        }
        is_set
    }

    /// Writes the keys of a shape. Gives its ranks from the top, with `*` for a cell that it lacks.
    fn shape(&mut self, shape: Shape) -> Vec<String> {
        let largest = if self.one_in(8) { 17 } else { 6 };
        let [width, height] = [(); 2].map(|()| 3 + self.rng.below(largest));
        let ranks = |widths: Vec<usize>| widths.into_iter().map(|width| ".".repeat(width)).collect();
        match shape {
            Shape::Rectangle => ranks(vec![width; height]),
            Shape::Holes => {
                let mut half =
                    |length| (0..length).map(|_| if self.one_in(6) { '*' } else { '.' }).collect::<String>();
                let halves: Vec<_> = (0..height).map(|_| half(width.div_ceil(2).min(9))).collect();
                halves.iter().map(|half| half.chars().chain(half.chars().rev()).collect()).collect()
            }
            Shape::Rhombus => {
                self.set("board.shape", "rhombus");
                ranks(vec![width; height])
            }
            Shape::Hexagon => {
                self.set("board.shape", "hexagon");
                let side = width.div_ceil(2) + usize::from(width < 19);
                ranks((side..2 * side).chain((side..2 * side - 1).rev()).collect())
            }
            Shape::Triangle => {
                self.set("board.shape", "triangle");
                ranks((1..=(width + 1).min(19)).collect())
            }
            Shape::Points => {
                let diagonals = self.pick(&["", ", a1 b2 c3 d4 e5, a5 b4 c3 d2 e1"]);
                let rings = "a1 c1 e1 e3 e5 c5 a5 a3 a1, b2 c2 d2 d3 d4 c4 b4 b3 b2";
                self.set("board.lines", format!("{rings}, a3 b3 c3 d3 e3, c1 c2 c3 c4 c5{diagonals}"));
                [".*.*.", "*...*", ".....", "*...*", ".*.*."].map(String::from).to_vec()
            }
            Shape::Track => {
                self.maybe(1, "board.track", &["a1 e1 e3 a3 a2", "a1 e1 e3 a3 a1"]);
                self.maybe(2, "board.black-track", &["e3 a3 a1 e1 e2", "a3 e3 e1 a1 a3"]);
                [".....", ".***.", "....."].map(String::from).to_vec()
            }
        }
    }

    fn board(&mut self, shape: Shape, names: &[&str]) {
        let mut ranks = self.shape(shape);
        let height = ranks.len();
        for (rank, cells) in ranks.iter_mut().enumerate() {
            let fill = |cell: char| match self.pick(names) {
                _ if cell == '*'
                    || self.rng.below(5) < 2 + usize::from(rank > 0 && rank + 1 < height) * 2 =>
                {
                    cell.to_string()
                }
                name if 2 * rank >= height => name.to_uppercase(),
                name => name.to_owned(),
            };
            *cells = cells.chars().map(fill).collect();
        }
        self.set("board.start", ranks.join("/"));
        self.maybe(5, "board.first", &["black"]);
        self.maybe(6, "board.frozen-in", &REGIONS[..1]);
    }

    /// Says whether the piece is royal.
    fn piece(&mut self, name: &str, names: &[&str]) -> bool {
        let key = |key: &str| format!("pieces.{name}.{key}");
        let moves: Vec<_> = (0..=self.rng.below(2)).map(|_| self.pick(self.moves)).collect();
        self.set(&key("moves"), moves.join("+"));
        self.maybe(6, &key("jumps"), self.jumps);
        self.maybe(2, &key("first-moves-from"), &REGIONS);
        self.maybe(12, &key("stays-in"), &REGIONS);
        self.maybe(8, &key("drops-in"), &REGIONS);
        self.maybe(8, &key("progress"), &["true", "false", "one-way"]);
        self.maybe(8, &key("en-passant-in"), &REGIONS);
        if self.maybe(4, &key("promotes-to"), names) {
            self.maybe(3, &key("black-promotes-to"), names);
            self.maybe(3, &key("promotes-in"), &REGIONS);
            self.maybe(3, &key("promotion"), &["optional"]);
        }
        self.maybe(5, &key("royal"), &["true"])
    }

    fn parts(&mut self, names: &[&str], has_squares: bool) {
        for (odds, key) in [(3, "captures.forced"), (2, "captures.chains"), (8, "captures.own")] {
            self.maybe(odds, key, &["true"]);
        }
        if has_squares && self.maybe(3, "castling.king", &names[..1]) {
            self.maybe(1, "castling.rook", names);
            self.maybe(1, "castling.lands-on", &["a b", "b c", "a c", "b b"]);
        }
        if self.maybe(3, "hands.pieces", &["A", "3A", "A*", "2A B"]) {
            self.maybe(3, "hands.black", &["none", "2A"]);
            self.maybe(1, "hands.use", &["any-time", "first", "set-up"]);
            self.maybe(3, "hands.region", &REGIONS);
            self.maybe(3, "hands.gravity", &["true"]);
        }
        if self.one_in(3) {
            let faces: Vec<_> = (0..2 + self.rng.below(8))
                .map(|_| if self.one_in(6) { "any" } else { self.pick(names) })
                .collect();
            self.set("dice.faces", faces.join(" "));
            for (key, choices) in [
                ("count", &["2", "3"][..]),
                ("use", &["each"]),
                ("missing", &["pass"]),
                ("stuck", &["any"]),
                ("frozen-counts", &["false"]),
                ("in-check", &["free"]),
            ] {
                self.maybe(2, &format!("dice.{key}"), choices);
            }
        }
        if self.maybe(4, "attacks.all.needs", &["2", "4", "6"]) {
            self.maybe(2, "attacks.all.miss", &["attacker-lost"]);
            self.maybe(2, "attacks.special.by", names);
        }
    }

    fn endings(&mut self, names: &[&str], has_royal: bool) {
        let results = ["win", "win", "loss", "draw", "count"];
        for (name, odds, counts) in [
            ("extinction", 3, &["0", "1"][..]),
            ("reach", 3, &["1", "2", "all"]),
            ("row", 4, &["3", "4"]),
            ("checks", if has_royal { 3 } else { usize::MAX }, &["1", "3"]),
        ] {
            let key = |key: &str| format!("endings.{name}.{key}");
            if self.maybe(odds, &key("count"), counts) {
                self.maybe(2, &key("result"), &results);
                self.maybe(5, &key("side"), &["white", "black"]);
                self.maybe(if name == "checks" { usize::MAX } else { 2 }, &key("pieces"), names);
                self.maybe(if name == "reach" { 1 } else { usize::MAX }, &key("region"), &REGIONS);
            }
        }
        self.maybe(if has_royal { 1 } else { usize::MAX }, "endings.checkmate.result", &results);
        self.maybe(1, "endings.no-move.result", &["win", "loss", "loss", "draw", "count", "pass"]);
        self.maybe(8, "endings.no-move.either", &["true"]);
        for (odds, name) in [(2, "quiet"), (1, "length")] {
            if !self.one_in(8) && self.maybe(odds, &format!("endings.{name}.count"), &["9", "40"]) {
                self.maybe(2, &format!("endings.{name}.result"), &results);
            }
        }
        self.maybe(20, "count.wins", &["fewer"]);
        self.maybe(10, "count.komi", &["0.5", "-2"]);
    }
}

fn random_file(shape: Shape, seed: u64) -> String {
    let (moves, jumps): (&[_], &[_]) = match shape {
        Shape::Rectangle | Shape::Holes => (&MOVES, &["fF", "K", "sideways"]),
        Shape::Points | Shape::Track => (&WORDS[..10], &["any way", "forward"]),
        _ => (&WORDS, &["any way", "forward"]),
    };
    let mut writer = Writer { rng: GameRng::new(seed), text: "name = \"random\"\n".to_owned(), moves, jumps };
    let names = &NAMES[..[1, 2, 2, 3, 4, 6, 9, 16][writer.rng.below(8)]];
    writer.board(shape, names);
    let royals = names.iter().filter(|name| writer.piece(name, names)).count();
    writer.parts(names, moves == MOVES);
    writer.endings(names, royals > 0);
    writer.text
}

#[test]
fn every_valid_file_on_squares_keeps_the_promises_of_a_game() {
    assert!(check_files(Shape::Rectangle, 450) >= 135);
    assert!(check_files(Shape::Holes, 150) >= 30);
}

#[test]
fn every_valid_file_on_another_board_keeps_them_too() {
    for shape in [Shape::Rhombus, Shape::Hexagon, Shape::Triangle, Shape::Points, Shape::Track] {
        let valid = check_files(shape, 120);
        assert!(valid >= 20, "only {valid} files were valid on {shape:?}");
    }
}

/// Says how many were valid. `check_game` holds each symmetry that a game claims to its moves and results.
fn check_files(shape: Shape, files: u64) -> usize {
    // Set to look further than a quick test can.
    let first: u64 = std::env::var("EVENBOARD_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut valid = 0;
    for seed in first..first + files {
        let text = random_file(shape, seed);
        let Ok(game) = try_file(&text) else { continue };
        valid += 1;
        let checked = std::panic::catch_unwind(|| {
            check_game(&game, seed, 3);
            for state in random_states(&game, &mut GameRng::new(seed)).iter().rev().take(8) {
                assert!(!game.view(state).to_string().is_empty());
                assert!(
                    game.actions(state)
                        .into_iter()
                        .all(|action| !game.action_view(state, action).label.is_empty())
                );
            }
            check_invariants(&game, seed);
            let spec = game.variant().spec();
            assert!(rules_in_words(game.variant()).is_some_and(|words| words.contains("## The end")));
            assert_eq!(remember(&format!("{}\n", spec.rules_text().unwrap())).unwrap().name, spec.name);
        });
        assert!(checked.is_ok(), "seed {seed}:\n{text}");
    }
    valid
}
