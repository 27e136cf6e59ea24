//! What must hold for any input to a parser: no panic, and whatever is accepted can be used.
//!
//! An input's first line names the parser. `make fuzz` mutates the files of `inputs/`, and the tests replay them.

use std::path::Path;

use evenboard_agent::{Bot, Contestant, Effort, Precision};
use evenboard_env::plumbing::{check_text, remember, rules_in_words};
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Turn, Variant};
use evenboard_eval::plumbing::parse_records;
use evenboard_eval::study::Settings;
use evenboard_support::toml_file::TomlFile;
use evenboard_train::Config;

/// Positions that are checked after an accepted one. Few, so that the time goes to the parsers.
const STEPS_PLAYED: usize = 6;

/// Gives the rest of `input` to the parser that its first line names. `None` if that refused it.
pub fn check(input: &[u8]) -> Option<()> {
    let (parser, rest) = input.split_at(input.iter().position(|&byte| byte == b'\n')? + 1);
    let text = || str::from_utf8(rest).ok();
    match parser.trim_ascii_end() {
        b"game" => game(text()?),
        b"rules" => rules(text()?),
        b"agent" => agent(text()?),
        b"record" => record(text()?),
        b"config" => config(text()?),
        b"set" => assignments(text()?),
        b"bot" => bot(rest),
        _ => None,
    }
}

/// A variant, then perhaps a position, then perhaps actions, each on a line.
fn game(text: &str) -> Option<()> {
    let mut lines = text.lines();
    let game = AnyGame::parse(lines.next()?).ok()?;
    let canonical = AnyGame::parse(&game.variant().to_string()).expect("canonical text is read back");
    assert!(canonical.variant() == game.variant() && canonical.start() == game.start());
    let mut state = lines.next().map_or(Some(game.start()), |line| game.parse_position(line).ok())?;
    play_on(&game, state.clone());
    for line in lines {
        let action = game.parse_action(&state, line).ok()?;
        game.apply(&mut state, action);
        play_on(&game, state.clone());
    }
    Some(())
}

/// A rules file.
fn rules(text: &str) -> Option<()> {
    check_text("fuzz.toml", text).ok()?;
    let spec = remember(text).expect("a file that was accepted is remembered");
    let game = AnyGame::new(Variant::new(&spec)).expect("a file that was accepted makes a game");
    check_text("stored", spec.rules_text()?).expect("stored rules are read back");
    assert!(rules_in_words(game.variant()).is_some());
    play_on(&game, game.start());
    Some(())
}

fn play_on(game: &AnyGame, mut state: AnyState) {
    let (mut rng, mut features) = (GameRng::new(1), Vec::new());
    for _ in 0..STEPS_PLAYED {
        assert_eq!(game.parse_position(&game.position(&state)), Ok(state.clone()));
        game.features(&state, &mut features);
        assert!(features.iter().all(|&feature| usize::from(feature) < game.encoding().observation_len()));
        assert!(!game.view(&state).headline.is_empty());
        let actions = game.actions(&state);
        assert_eq!(actions.is_empty(), matches!(game.turn(&state), Turn::Over(_)));
        let Some(&action) = actions.get(rng.below(actions.len())) else { return };
        game.apply(&mut state, action);
    }
}

/// Reading an agent starts no engine. A path is left out, so that no file outside this folder is opened.
fn agent(text: &str) -> Option<()> {
    let game = AnyGame::parse("first-to-8:width=2,height=3,rows=1").expect("a valid variant");
    let parse = |text: &str| Contestant::parse(text, &game, |_| None).ok().filter(|_| !text.is_empty());
    let contestant = parse(Some(text).filter(|text| !text.contains('/'))?)?;
    assert_eq!(parse(contestant.name()).expect("a name is read back").name(), contestant.name());
    Some(())
}

fn record(text: &str) -> Option<()> {
    for (_, record) in parse_records(Path::new("games.jsonl"), text).ok()? {
        record.replay().ok()?;
        assert_eq!(
            parse_records(Path::new(""), &record.to_line()).expect("a record is read back")[0].1,
            record
        );
    }
    Some(())
}

fn config(text: &str) -> Option<()> {
    let mut file = TomlFile::parse(Path::new("/config.toml"), text).ok()?;
    Settings::default().take_from(&mut file).ok()?;
    round_trip(&Config::from_file(&file, &AnyGame::catalogue()).ok()?);
    Some(())
}

/// One `--set` on each line.
fn assignments(text: &str) -> Option<()> {
    let mut config = Config::load("first-to-8").expect("a valid variant");
    text.lines().try_for_each(|line| config.set(line)).ok()?;
    let game = AnyGame::new(config.variant().clone()).ok()?;
    round_trip(&config.with_variant(game.variant()));
    Some(())
}

/// A run keeps its config as text, and must get the same config from it.
fn round_trip(config: &Config) {
    let file = TomlFile::parse(Path::new("/run/config.toml"), &config.to_toml()).expect("valid TOML");
    assert_eq!(
        Config::from_file(&file, &AnyGame::catalogue()).expect("a written config is read back"),
        *config
    );
}

fn bot(bytes: &[u8]) -> Option<()> {
    let bot = Bot::from_bytes(bytes, "").ok()?;
    let again = Bot::from_bytes(&bot.to_bytes(Precision::Full), "").expect("a written bot is read back");
    assert_eq!(again.hash(), bot.hash());
    let game = AnyGame::parse(bot.variant()).ok()?;
    let mut agent = bot.contestant(&game, "", Effort::work(4)).ok()?.spawn().ok()?;
    let action = agent.act(&game, &game.start(), &mut GameRng::new(1)).ok()?;
    assert!(game.actions(&game.start()).contains(&action));
    Some(())
}
