//! The trained bots that ship with Evenboard, as data. `make bots` trains them again.

use evenboard_env::Variant;

/// Each bot's game, its `mode` if the game has one, and its file.
static BOTS: [(&str, &str, &[u8]); 5] = [
    ("first-to-8", "", include_bytes!("../first-to-8.bot")),
    ("dice-chess", "checkmate", include_bytes!("../dice-chess-checkmate.bot")),
    ("dice-chess", "throne", include_bytes!("../dice-chess-throne.bot")),
    ("dice-chess", "home-row", include_bytes!("../dice-chess-home-row.bot")),
    ("dragon-chess", "", include_bytes!("../dragon-chess.bot")),
];

/// The `.bot` file that ships for this variant's game and mode.
pub fn shipped(variant: &Variant) -> Option<&'static [u8]> {
    let wanted = (variant.spec().name, variant.text("mode"));
    BOTS.iter().find(|(game, mode, _)| (*game, *mode) == (wanted.0, &wanted.1)).map(|&(_, _, file)| file)
}
