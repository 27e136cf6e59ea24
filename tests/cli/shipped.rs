use std::path::Path;

use evenboard_agent::Bot;

use crate::Sandbox;

const SHIPPED: [(&str, &str); 5] = [
    ("first-to-8", "first-to-8"),
    ("dice-chess-checkmate", "dice-chess"),
    ("dice-chess-throne", "dice-chess:mode=throne"),
    ("dice-chess-home-row", "dice-chess:mode=home-row"),
    ("dragon-chess", "dragon-chess"),
];

fn in_repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn each_game_has_its_own_bot_and_it_beats_minimax() {
    let sandbox = Sandbox::new();
    for (name, variant) in SHIPPED {
        let bot = Bot::load(in_repository(&format!("checkpoints/{name}.bot"))).unwrap();
        let result = sandbox.json(&format!("match {variant} bot minimax:depth=2 --games 60 --opening 4"));
        assert!(bot.variant() == variant && result["agents"][0]["hash"] == bot.hash());
        assert!(result["interval"][0].as_f64() > Some(0.6), "{result}");
    }
}

#[test]
fn the_bots_fit_in_8_mb() {
    let size = |(name, _)| in_repository(&format!("checkpoints/{name}.bot")).metadata().unwrap().len();
    assert!(SHIPPED.map(size).iter().sum::<u64>() <= 8_000_000);
}

#[test]
fn a_bot_says_when_the_rules_are_not_its_own() {
    let output =
        Sandbox::new().exits_with(0, "match dice-chess:mode=throne,opener=black bot random --games 2");
    assert!(String::from_utf8(output.stderr).unwrap().contains("trained on dice-chess:mode=throne,"));
}

#[test]
fn each_bot_was_made_by_its_config() {
    for (name, _) in SHIPPED {
        let bot = Bot::load(in_repository(&format!("checkpoints/{name}.bot"))).unwrap();
        let path = in_repository(&format!("configs/shipped/{name}.toml"));
        let config = evenboard_train::Config::load(path.to_str().unwrap()).unwrap();
        // A game may gain options, so the variant is compared by its canonical text.
        assert_eq!(config.variant().to_string(), bot.variant());
        let config = serde_json::to_value(config.to_toml().parse::<toml::Table>().unwrap()).unwrap();
        let recipe = bot.training()["config"].as_object().unwrap();
        for (key, value) in
            recipe.iter().filter(|(key, _)| !["variant", "format_version"].contains(&key.as_str()))
        {
            // A table may have gained keys since, which migrations give the values that change nothing.
            match value.as_object() {
                Some(table) => table.iter().for_each(|(inner, value)| {
                    assert_eq!(config[key][inner], *value, "{name}: {key}.{inner}")
                }),
                None => assert_eq!(config[key], *value, "{name}: {key}"),
            }
        }
    }
}
