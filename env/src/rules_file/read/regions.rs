//! Regions in words: `d4 e4`, `c3-f6`, `ranks 1-2`, `last rank`.

use evenboard_support::names::expected;

use crate::Player;
use crate::geometry::{Cell, CellMap, CellSet, Geometry, Lattice, MAX_WORDS, parse_square};
use crate::rules_file::rules::Region;
use crate::rules_file::text::{Fault, Values};
use crate::view::Square;

pub const FORMS: [&str; 10] = [
    "e4",
    "c3-f6",
    "rank 2",
    "ranks 1-2",
    "file a",
    "files c-f",
    "first rank",
    "last rank",
    "anywhere",
    "nowhere",
];

/// A board on which regions can be read.
pub(super) struct Areas {
    pub geometry: Geometry,
    /// The board without its holes, since the opposite of a hole may be a cell.
    outline: Geometry,
    opposites: CellMap<Option<Cell>, MAX_WORDS>,
}

impl Areas {
    pub fn new(outline: Geometry, geometry: Geometry) -> Self {
        let opposites = if geometry.lattice == Lattice::Track { &geometry } else { &outline }.opposites();
        Self { geometry, outline, opposites }
    }

    /// One of the file's `[regions]`.
    pub fn named(&self, values: &Values, name: &str) -> Result<Region, Fault> {
        let path = format!("regions.{name}");
        if !matches!(self.whites(name, &mut std::iter::empty()), Ok(None)) {
            return Err(Fault::new(&path, "already has a meaning in regions: choose another name"));
        }
        if values.given(&path).is_some() {
            return self.read(values, &path, false);
        }
        let [white, black] = ["white", "black"].map(|side| {
            let path = format!("{path}.{side}");
            if values.given(&path).is_none() {
                return Err(Fault::new(
                    &path,
                    "is missing: give both sides' squares, if need be as `nowhere`",
                ));
            }
            Ok(self.read(values, &path, false)?[Player::White])
        });
        Ok(Region([white?, black?]))
    }

    /// The value of a key. Regions cannot name each other, so none can be part of itself.
    pub fn read(&self, values: &Values, path: &str, allows_names: bool) -> Result<Region, Fault> {
        self.of_words(values, path, values.words(path), allows_names)
    }

    pub fn of_words<'a>(
        &self,
        values: &Values,
        path: &str,
        words: impl Iterator<Item = &'a str>,
        allows_names: bool,
    ) -> Result<Region, Fault> {
        let names = if allows_names { values.names_in("regions") } else { Vec::new() };
        let mut region = Region::default();
        let mut words = words.filter(|&word| word != "the" && word != "and");
        while let Some(word) = words.next() {
            let more = match self
                .whites(word, &mut words)
                .map_err(|reason| Fault::new(path, reason).resting_on("board"))?
            {
                Some(_) if word == "anywhere" => Region::for_both(self.geometry.cells),
                Some(white) => self.for_both_sides(white),
                None if names.contains(&word) => self.named(values, word)?,
                None => {
                    let hint = expected(word, names.iter().chain(&FORMS));
                    let fault = Fault::new(path, format!("`{word}` is not a region{hint}"));
                    return Err(fault.resting_on(&format!("regions.{word}")));
                }
            };
            region = region | more;
        }
        Ok(region)
    }

    pub fn for_both_sides(&self, white: CellSet) -> Region {
        let black = white.into_iter().filter_map(|cell| self.opposites[cell]).collect();
        Region([white, black].map(|cells| cells & self.geometry.cells))
    }

    /// White's cells in the form that begins with `word`, or `None` if it begins none.
    fn whites<'a>(
        &self,
        word: &str,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Option<CellSet>, String> {
        let outline = &self.outline;
        Ok(Some(match word {
            "anywhere" => outline.cells,
            "nowhere" => CellSet::EMPTY,
            "first" | "last" | "far" => {
                match rest.next() {
                    Some("rank" | "row" | "cell") => {}
                    Some("file") => {
                        let file = if word == "first" { 0 } else { outline.width - 1 };
                        return Ok(Some(outline.cells_where(|square| square.file == file)));
                    }
                    _ => return Err(format!("`{word}` must be followed by `rank` or `file`")),
                }
                match (self.geometry.track(Player::White), word) {
                    ([first, ..], "first") => CellSet::of(*first),
                    ([.., last], _) => CellSet::of(*last),
                    (_, "first") => outline.rank(0),
                    _ => outline.rank(outline.height - 1),
                }
            }
            "rank" | "ranks" | "file" | "files" => {
                let text = rest.next().ok_or_else(|| format!("`{word}` must be followed by which"))?;
                let is_rank = word.starts_with('r');
                let corners = ends(text)
                    .map(|end| parse_square(&if is_rank { format!("a{end}") } else { format!("{end}1") }));
                let corners =
                    self.on_grid(corners).ok_or_else(|| outline.lacks(&format!("{word} {text}")))?;
                let line = |square: Square| if is_rank { square.rank } else { square.file };
                outline.cells_where(|square| is_between(line(square), corners.map(line)))
            }
            _ => {
                let corners @ [Some(_), Some(_)] = ends(word).map(parse_square) else { return Ok(None) };
                let [from, to] = self.on_grid(corners).ok_or_else(|| outline.lacks(word))?;
                if from == to && outline.cell(from).is_none() {
                    return Err(outline.lacks(word));
                }
                outline.cells_where(|square| {
                    is_between(square.rank, [from.rank, to.rank])
                        && is_between(square.file, [from.file, to.file])
                })
            }
        }))
    }

    fn on_grid(&self, [from, to]: [Option<Square>; 2]) -> Option<[Square; 2]> {
        Some([from?, to?])
            .filter(|corners| corners.iter().all(|&corner| self.outline.on_grid(corner).is_some()))
    }
}

fn ends(text: &str) -> [&str; 2] {
    text.split_once(['-', '–']).unwrap_or((text, text)).into()
}

fn is_between(number: u8, [one, other]: [u8; 2]) -> bool {
    (one.min(other)..=one.max(other)).contains(&number)
}
