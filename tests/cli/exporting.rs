//! `export` to ONNX. The Python tests run the models.

use std::fs;

use evenboard_agent::{Bot, Precision};
use evenboard_env::AnyGame;

use crate::Sandbox;

#[test]
fn onnx_is_written_only_as_asked() {
    let (sandbox, game) = (Sandbox::new(), AnyGame::parse("dice-chess:mode=throne").unwrap());
    let bot = Bot::untrained(&game, 1);
    bot.save(sandbox.path("my.bot"), Precision::Full).unwrap();
    sandbox.refuses("export my.bot --out my.pt", "allowed: .bot, .onnx");
    sandbox.refuses("export my.bot --out my.onnx --half", "--half is for .bot files");
    assert_eq!(sandbox.json("export my.bot --out my.onnx")["variant"], "dice-chess:mode=throne");
    assert!(fs::read(sandbox.path("my.onnx")).unwrap() == bot.to_onnx(&game).unwrap());
    sandbox.refuses("export my.bot --out my.onnx", "--force");
}
