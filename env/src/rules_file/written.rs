//! A variant as a rules file of its own, with its options written into the keys.

use super::options::values_of;
use super::registry::{build, document_of, remember};
use super::text::{Document, Effect};
use crate::{Notation, Player, Rules, Variant};

/// The text of a file that gives this variant with no options. `None` if the game is not from a rules file, or if its
/// start is one that no file can describe.
pub fn as_rules_file(variant: &Variant) -> Option<String> {
    let mut document =
        Document::parse(variant.spec().name, &variant.spec().file.as_ref()?.described_text).ok()?;
    document.values = values_of(&document_of(variant).ok()?, variant).ok()?;
    document.values.change(&[("pie".to_owned(), Some(variant.flag("pie").to_string()))]);
    if variant.text("start").is_empty() {
        return Some(document.described_text());
    }
    let game = build(variant.clone()).ok()?;
    let position = game.position(&game.start());
    let board = position.split([' ', '[']).next()?;
    let first = game.first_mover(&game.start());
    document.values.change(&[
        ("board.start".to_owned(), Some(board.to_owned())),
        ("board.first".to_owned(), Some(if first == Player::White { "white" } else { "black" }.to_owned())),
        ("board.set-up".to_owned(), None),
    ]);
    // A picture gives the size, so the size is an option no longer.
    let is_size = |path: &str| ["board.size", "board.width", "board.height"].contains(&path);
    document
        .options
        .retain(|_, option| !matches!(&option.effect, Effect::Alias { path, .. } if is_size(path)));
    let text = document.described_text();
    let written = build(Variant::new(&remember(&text).ok()?)).ok()?;
    (written.position(&written.start()) == position).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AnyGame, Game};

    fn written(variant: &str) -> Option<AnyGame> {
        let text = as_rules_file(AnyGame::parse(variant).unwrap().variant())?;
        Some(AnyGame::new(Variant::new(&remember(&text).unwrap())).unwrap())
    }

    #[test]
    fn options_become_keys() {
        let go = written("go:size=5,komi=2.5,pie=true").unwrap();
        assert_eq!(go.actions(&go.start()).len(), 26);
        assert_eq!(go.variant().number("komi"), 2.5);
        assert!(go.variant().flag("pie"));
        assert!(!go.variant().to_string().contains(':'));
        assert!(!AnyGame::new(go.variant().with("pie", "false").unwrap()).unwrap().variant().flag("pie"));
    }

    #[test]
    fn a_start_becomes_a_picture_unless_it_holds_more_than_a_picture_can() {
        let hex = written("hex:size=3,start=3/1S1/3 b").unwrap();
        assert_eq!(hex.actions(&hex.start()).len(), 8);
        assert_eq!(hex.first_mover(&hex.start()), Player::Black);
        assert!(written("chess:start=4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 9").is_none());
        assert!(written("first-to-8").is_none());
    }
}
