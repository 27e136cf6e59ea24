//! The trained bots that ship with Evenboard, as data.

use evenboard_env::Variant;

/// Each bot's game, its `mode` if the game has one, and its file.
const BOTS: &[(&str, &str, &[u8])] = &[];

/// The `.bot` file that ships for this variant's game and mode.
pub fn shipped(variant: &Variant) -> Option<&'static [u8]> {
    let wanted = (variant.spec().name, variant.text("mode"));
    BOTS.iter().find(|(game, mode, _)| (*game, *mode) == (wanted.0, &wanted.1)).map(|&(_, _, file)| file)
}
