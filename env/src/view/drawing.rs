//! A board as shapes on a page, so that whoever draws it needs to know nothing of its lattice.

use serde::Serialize;

use super::Square;

/// To the right and down from the top left corner, with White at the bottom.
pub type Point = [i32; 2];

/// How a board shows where its pieces can stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// Each cell is a filled shape.
    #[default]
    Cells,
    /// Only the lines are drawn, and pieces stand where they meet.
    Points,
}

/// One place where a piece can stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DrawnCell {
    /// Its name.
    pub square: Square,
    /// Where a piece on it is drawn.
    pub centre: Point,
    /// 0 for light, 1 for dark, and 2 for the third shade that hexagons need.
    pub shade: u8,
    /// The cell that is to White what this one is to Black, such as its mirror image in chess.
    pub opposite: Square,
    /// The number by which draughts players know it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u16>,
}

/// The name of a rank or a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Label {
    /// Its number or letter.
    pub text: String,
    /// Its centre, which may lie up to half a cell outside the drawing's size.
    pub at: Point,
}

/// An empty board. The default is that of a game which draws none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Drawing {
    /// How it shows its cells.
    pub look: Look,
    /// The width and height of the cells together.
    pub size: Point,
    /// The corners of every cell, from its centre.
    pub outline: Vec<Point>,
    /// By rank from White's side, and then from the left.
    pub cells: Vec<DrawnCell>,
    /// What joins neighbouring points, or the cells of a track.
    pub lines: Vec<[Point; 2]>,
    /// The names of the ranks and files.
    pub labels: Vec<Label>,
}

impl Drawing {
    /// The distance between the centres of two cells side by side.
    pub const UNIT: i32 = 100;

    /// The cell of that name, if the board has it.
    pub fn cell(&self, square: Square) -> Option<&DrawnCell> {
        let order = |square: Square| (square.rank, square.file);
        let place = self.cells.binary_search_by_key(&order(square), |cell| order(cell.square)).ok()?;
        Some(&self.cells[place])
    }

    /// The number of files and the number of ranks that its cells lie on.
    pub(crate) fn extent(&self) -> [u8; 2] {
        let most = |of: fn(&DrawnCell) -> u8| self.cells.iter().map(|cell| of(cell) + 1).max().unwrap_or(0);
        [most(|cell| cell.square.file), most(|cell| cell.square.rank)]
    }
}
