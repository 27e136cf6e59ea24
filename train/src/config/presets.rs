//! The files of `configs/`, which give each built-in game its defaults.

use std::path::Path;

use evenboard_env::plumbing::TomlFile;
use evenboard_env::{AnyGame, Variant};

macro_rules! presets {
    ($($name:literal),+) => {
        [$((concat!($name, ".toml"), include_str!(concat!("../../configs/", $name, ".toml")))),+]
    };
}

const PRESETS: [(&str, &str); 5] = presets![
    "first-to-8",
    "dice-chess-checkmate",
    "dice-chess-throne",
    "dice-chess-home-row",
    "dragon-chess"
];

/// The config for a variant's game and mode.
pub(super) fn preset(variant: &Variant) -> Option<TomlFile> {
    let suits = |file: &TomlFile| {
        Variant::from_file(file, AnyGame::specs()).is_ok_and(|own| {
            own.spec().name == variant.spec().name && own.text("mode") == variant.text("mode")
        })
    };
    PRESETS.into_iter().filter_map(|(name, text)| TomlFile::parse(Path::new(name), text).ok()).find(suits)
}
