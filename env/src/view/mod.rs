//! States and actions as a person sees them, so that a page, a terminal or a notebook can show any game without
//! knowing its rules.
//!
//! ```
//! use evenboard_env::{AnyGame, Game};
//!
//! let game = AnyGame::parse("first-to-8:width=3,height=3,rows=1")?;
//! let view = game.view(&game.start());
//! assert_eq!((view.pieces.len(), view.headline.as_str()), (6, "White to move"));
//! assert!(view.to_string().contains("1 | P  P  P |"));
//! # Ok::<(), evenboard_env::EnvError>(())
//! ```
//!
//! The sentences and the drawing are for people, and may change in any release.

mod ascii;
mod canvas;
mod drawing;

use std::fmt;
use std::sync::Arc;

pub use drawing::{Drawing, DrawnCell, Label, Look, Point};
use serde::{Serialize, Serializer};

use crate::Player;

/// An SVG file with a symbol `piece-KIND` for each kind that has a picture. The others are a `man` with their letter.
pub const PIECE_ART: &str = include_str!("pieces.svg");

/// The label by which algebraic notation knows a castling.
pub(crate) const CASTLING_LABEL: &str = "Castle";

/// A cell of any board, by its file and rank, counted from 0 at White's near left corner. It displays and serialises as its name, such as `a1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// From White's left.
    pub file: u8,
    /// From White's side.
    pub rank: u8,
}

impl Square {
    /// The square `8 * rank + file` of a chessboard.
    pub(crate) fn from_index(index: u8) -> Self {
        Self { file: index % 8, rank: index / 8 }
    }

    pub(crate) fn file_letter(self) -> char {
        ('a'..='z').nth(self.file.into()).unwrap_or('?')
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), u32::from(self.rank) + 1)
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A piece, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    /// Whose it is.
    pub side: Player,
    /// What it is, in one lower-case word such as `man`, `queen` or `dragon`.
    pub kind: &'static str,
    /// Its letter: a capital for White.
    pub letter: char,
    /// Whether it belongs to nobody. Its side is then White.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_neutral: bool,
}

impl Piece {
    /// A piece whose `letter` may be given in either case.
    pub fn new(side: Player, kind: &'static str, letter: char) -> Self {
        let letter =
            if side == Player::White { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() };
        Self { side, kind, letter, is_neutral: false }
    }

    /// A piece that belongs to nobody.
    pub fn neutral(kind: &'static str, letter: char) -> Self {
        Self { is_neutral: true, ..Self::new(Player::White, kind, letter) }
    }
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Placed {
    /// Where it stands.
    pub square: Square,
    /// What stands there.
    #[serde(flatten)]
    pub piece: Piece,
    /// What is special about it now, such as `frozen`, `must jump` or `in check`.
    pub marks: Vec<&'static str>,
    /// In a game with stacks, the owner of each piece here from the top down; otherwise empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Player>,
}

/// A roll that is in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Die {
    /// The number on top.
    pub face: u8,
    /// The piece that it stands for.
    pub piece: Piece,
}

impl Die {
    /// A die that shows `face`, which stands for `piece`.
    pub fn new(face: u8, piece: Piece) -> Self {
        Self { face, piece }
    }
}

/// Something that the rules count or remember.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// Whom it is about; `None` for the game as a whole.
    pub side: Option<Player>,
    /// What it is, such as `checks`.
    pub label: &'static str,
    /// Its value, such as `2/5`.
    pub value: String,
}

/// A state as a person sees it. It displays as a [drawing](Self::draw) from White's side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct View {
    /// The number of files; 0 if the game draws no board.
    pub width: u8,
    /// The number of ranks.
    pub height: u8,
    /// The empty board. All views of a game share it, so it is left out when one is serialised.
    #[serde(skip)]
    pub drawing: Arc<Drawing>,
    /// The pieces on the board.
    pub pieces: Vec<Placed>,
    /// The pieces that wait to be placed, each with how many there are.
    pub hands: Vec<(Piece, u32)>,
    /// The squares that a side is racing to reach.
    pub goals: Vec<(Square, Player)>,
    /// The squares that the rules single out, each with the name of its region.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub landmarks: Vec<(Square, &'static str)>,
    /// Whether the players have exchanged colours by the pie rule. The sides in a view are colours, and not seats.
    pub is_swapped: bool,
    /// Whether a piece that is placed falls down its file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_gravity: bool,
    /// The roll in force.
    pub die: Option<Die>,
    /// Counts and choices that do not show on the board.
    pub notes: Vec<Note>,
    /// How the game is won under these rules, in a sentence; empty if the game does not say.
    pub aim: String,
    /// Who acts or who won, in a few words.
    pub headline: String,
    /// What the mover has to do, or why the game ended; empty when there is nothing to add.
    pub detail: String,
}

impl View {
    /// Puts a piece on the board, with those of `marks` that hold.
    pub fn place(&mut self, square: Square, piece: Piece, marks: &[(&'static str, bool)]) {
        let marks = marks.iter().filter(|(_, holds)| *holds).map(|&(mark, _)| mark).collect();
        self.pieces.push(Placed { square, piece, marks, stack: Vec::new() });
    }

    /// Adds a note about one side, or about the game as a whole.
    pub fn note(&mut self, side: Option<Player>, label: &'static str, value: impl ToString) {
        self.notes.push(Note { side, label, value: value.to_string() });
    }

    /// What stands on a square.
    pub fn piece_at(&self, square: Square) -> Option<&Placed> {
        self.pieces.iter().find(|placed| placed.square == square)
    }
}

/// An action or a chance outcome as a person sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ActionView {
    /// A few words that tell it from every other legal action with the same squares.
    pub label: String,
    /// The square that a piece leaves.
    pub from: Option<Square>,
    /// The square that a piece goes to, or is placed on.
    pub to: Option<Square>,
    /// The other squares that it changes, such as that of a piece that is jumped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affects: Vec<Square>,
    /// The piece that is placed from the hand, promoted to, rolled, or moved in one of several ways.
    pub piece: Option<Piece>,
    /// For an action that a roll decides: the faces of the die on which it succeeds, and all the faces.
    pub odds: Option<(u32, u32)>,
    /// What follows from it, where the label does not say; otherwise empty.
    pub detail: String,
}

impl ActionView {
    /// An action that has no squares.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// The squares that it touches.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.from.into_iter().chain(self.to)
    }
}

/// A rule that can end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndingRule {
    /// As [`Notation::ending`](crate::Notation::ending) gives it.
    pub name: &'static str,
    /// What it is for.
    pub role: EndingRole,
    /// Whether the higher count or score then wins.
    pub compares_scores: bool,
}

impl EndingRule {
    /// One that compares no scores.
    pub fn new(name: &'static str, role: EndingRole) -> Self {
        Self { name, role, compares_scores: false }
    }
}

/// What an ending is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndingRole {
    /// The players aim for it.
    Goal,
    /// They aim for it by losing their pieces.
    Giveaway,
    /// Play cannot go on, as when a side has no move.
    Blocked,
    /// It stops a game that goes on too long, or repeats itself.
    Limit,
}

/// A side's name at the start of a sentence.
pub fn title(side: Player) -> &'static str {
    ["White", "Black"][side.index()]
}
