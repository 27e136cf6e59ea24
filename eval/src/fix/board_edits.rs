//! Starts that differ from a game's own by one piece.

use evenboard_env::Player;
use evenboard_env::view::{Placed, View};

const EMPTY: char = '.';

/// The board of a position's text, a letter for each cell, with all that follows it.
struct Picture<'a> {
    ranks: Vec<Vec<char>>,
    rest: &'a str,
}

type Cell = (usize, usize);

impl<'a> Picture<'a> {
    /// `None` unless the position begins as FEN does.
    fn read(position: &'a str) -> Option<Self> {
        let (board, rest) = position.split_at(position.find([' ', '[']).unwrap_or(position.len()));
        let rank = |text: &str| {
            let mut cells = Vec::new();
            let mut gap = 0usize;
            for sign in text.chars() {
                if let Some(digit) = sign.to_digit(10) {
                    gap = (10 * gap + digit as usize).min(u8::MAX.into());
                    continue;
                }
                cells.extend(std::iter::repeat_n(EMPTY, std::mem::take(&mut gap)));
                cells.push(Some(sign).filter(|sign| sign.is_ascii_alphabetic() || *sign == '*')?);
            }
            cells.extend(std::iter::repeat_n(EMPTY, gap));
            Some(cells)
        };
        Some(Self { ranks: board.split('/').map(rank).collect::<Option<_>>()?, rest })
    }

    fn at(&self, (rank, file): Cell) -> Option<char> {
        self.ranks.get(rank)?.get(file).copied()
    }

    fn pieces(&self) -> impl Iterator<Item = (Cell, char)> {
        let cells = self.ranks.iter().enumerate().flat_map(|(rank, cells)| {
            cells.iter().enumerate().map(move |(file, &letter)| ((rank, file), letter))
        });
        cells.filter(|(_, letter)| letter.is_ascii_alphabetic())
    }

    fn empty_neighbours(&self, (rank, file): Cell) -> impl Iterator<Item = Cell> {
        let around =
            [(rank.wrapping_sub(1), file), (rank + 1, file), (rank, file.wrapping_sub(1)), (rank, file + 1)];
        around.into_iter().filter(|&cell| self.at(cell) == Some(EMPTY))
    }

    fn with(&self, changes: &[(Cell, char)]) -> String {
        let mut ranks = self.ranks.clone();
        changes.iter().for_each(|&((rank, file), letter)| ranks[rank][file] = letter);
        let text = |cells: &Vec<char>| {
            let runs = cells.chunk_by(|&a, &b| a == EMPTY && b == EMPTY);
            runs.map(|run| if run[0] == EMPTY { run.len().to_string() } else { run[0].to_string() })
                .collect::<String>()
        };
        ranks.iter().map(text).collect::<Vec<_>>().join("/") + self.rest
    }
}

fn side_of(letter: char) -> Player {
    if letter.is_ascii_uppercase() { Player::White } else { Player::Black }
}

/// Positions with a piece less for the `favoured` side, with one more for the other, and with any piece moved a step.
/// The rules may refuse some of them.
pub(super) fn edited_starts(position: &str, favoured: Player) -> [Vec<String>; 3] {
    let Some(picture) = Picture::read(position) else { return Default::default() };
    let mut removed = Vec::new();
    let mut added = Vec::new();
    let mut moved = Vec::new();
    for (cell, letter) in picture.pieces() {
        if side_of(letter) == favoured {
            removed.push(picture.with(&[(cell, EMPTY)]));
        }
        for next in picture.empty_neighbours(cell) {
            moved.push(picture.with(&[(cell, EMPTY), (next, letter)]));
            if side_of(letter) != favoured {
                added.push(picture.with(&[(next, letter)]));
            }
        }
    }
    added.sort();
    added.dedup();
    [removed, added, moved]
}

/// How one start differs from another, as a sentence.
pub(super) fn difference_in_words(before: &View, after: &View) -> Option<String> {
    let only_in = |one: &View, other: &View| {
        let is_in_other = |placed: &Placed| {
            other.pieces.iter().any(|same| same.square == placed.square && same.piece == placed.piece)
        };
        one.pieces.iter().find(|placed| !is_in_other(placed)).cloned()
    };
    let owner = |placed: &Placed| match placed.piece.side {
        _ if placed.piece.is_neutral => "the",
        Player::White => "White's",
        Player::Black => "Black's",
    };
    Some(match (only_in(before, after), only_in(after, before)) {
        (Some(old), Some(new)) => {
            format!("Start {} {} on {} and not on {}.", owner(&old), old.piece.kind, new.square, old.square)
        }
        (Some(old), None) => {
            format!("Take {} {} on {} out of the start.", owner(&old), old.piece.kind, old.square)
        }
        (None, Some(new)) => {
            format!("Add to {} pieces one more {}, on {}.", owner(&new), new.piece.kind, new.square)
        }
        (None, None) => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_favoured_side_loses_a_piece_the_other_gains_one_and_any_may_move() {
        let [removed, added, moved] = edited_starts("p11/*10P[Pp] w -", Player::White);
        assert_eq!(removed, ["p11/*11[Pp] w -"]);
        assert_eq!(added, ["pp10/*10P[Pp] w -"]);
        assert_eq!(moved, ["1p10/*10P[Pp] w -", "p10P/*11[Pp] w -", "p11/*9P1[Pp] w -"]);
    }

    #[test]
    fn a_position_in_another_notation_gives_no_edits() {
        assert!(edited_starts("12:7,0", Player::White).iter().all(Vec::is_empty));
    }
}
