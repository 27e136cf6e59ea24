//! From values by key to rules that fit together.

mod board;
mod directions;
mod endings;
mod parts;
mod phrases;
mod picture;
mod pieces;
mod regions;
mod script;
mod steps;

use evenboard_support::names::expected;
pub(super) use phrases::move_words;
use regions::Areas;
pub(super) use regions::FORMS as REGION_FORMS;

use super::names::{self, TEXTS};
use super::rules::{Kind, Kinds, MAX_KINDS, Region, Ruleset};
use super::text::{Fault, Values};
use crate::Player;
use crate::geometry::Geometry;

struct Reader<'a> {
    values: &'a Values,
    areas: Areas,
    piece_names: Vec<&'a str>,
}

pub(super) fn read(values: &Values) -> Result<Ruleset, Fault> {
    let reader = Reader { values, areas: board::read(values)?, piece_names: values.names_in("pieces") };
    for name in values.names_in("regions") {
        reader.areas.named(values, name)?;
    }
    let mut rules = Ruleset {
        geometry: reader.geometry().clone(),
        is_drawn_on_points: reader.is("board.drawn-on", "points"),
        start: Vec::new(),
        first: if reader.is("board.first", "white") { Player::White } else { Player::Black },
        frozen: reader.region("board.frozen-in")?,
        pieces: reader.pieces()?,
        forced_captures: reader.flag("captures.forced"),
        chains: reader.flag("captures.chains"),
        own_captures: reader.flag("captures.own"),
        castling: None,
        hands: None,
        dice: reader.dice()?,
        attacks: reader.attacks()?,
        endings: reader.endings()?,
        script: None,
        side_names: [reader.side_name("sides.white")?, reader.side_name("sides.black")?],
        is_first_edition: reader.is("edition", "1"),
    };
    rules.start = picture::start(values, &rules)?;
    rules.castling = reader.castling(&rules)?;
    rules.hands = reader.hands(&rules)?;
    rules.script = reader.script(&rules)?;
    endings::complete(&mut rules)?;
    reader.read_ending_formulas(&mut rules)?;
    Ok(rules)
}

impl Reader<'_> {
    fn geometry(&self) -> &Geometry {
        &self.areas.geometry
    }

    fn has(&self, path: &str) -> bool {
        self.values.given(path).is_some()
    }

    fn is(&self, path: &str, value: &str) -> bool {
        self.values.get(path) == value
    }

    fn flag(&self, path: &str) -> bool {
        self.is(path, "true")
    }

    /// The value of a key whose kind has made sure of a number.
    fn number(&self, path: &str) -> f64 {
        self.values.get(path).parse().unwrap_or_default()
    }

    fn kind_named(&self, path: &str, name: &str) -> Result<Kind, Fault> {
        let found = self.piece_names.iter().position(|known| *known == name);
        let unknown = || {
            Fault::new(path, format!("there is no piece `{name}`{}", expected(name, &self.piece_names)))
                .resting_on(&format!("pieces.{name}"))
        };
        found.map(|place| Kind(place as u8)).ok_or_else(unknown)
    }

    fn kinds(&self, path: &str) -> Result<Kinds, Fault> {
        self.values.words(path).map(|name| self.kind_named(path, name)).collect()
    }

    fn neutral_kinds(&self) -> Kinds {
        let is_neutral =
            |kind: &Kind| self.flag(&format!("pieces.{}.neutral", self.piece_names[kind.index()]));
        Kinds::first(self.piece_names.len().min(MAX_KINDS)).iter().filter(is_neutral).collect()
    }

    fn side_name(&self, path: &str) -> Result<Option<&'static str>, Fault> {
        let checked = |name: &str| names::check(&name.replace(' ', "-")).and_then(|()| TEXTS.keep(name));
        self.values.given(path).map(checked).transpose().map_err(|reason| Fault::new(path, reason))
    }

    /// The kinds that belong to a side and are named, or else all such.
    fn kinds_or_all(&self, path: &str) -> Result<Kinds, Fault> {
        if !self.has(path) || self.is(path, "all") {
            return Ok(Kinds::first(self.piece_names.len()) - self.neutral_kinds());
        }
        let kinds = self.kinds(path)?;
        if (kinds & self.neutral_kinds()).any() {
            return Err(Fault::new(path, "names a neutral piece, which no side has; say it in a formula"));
        }
        Ok(kinds)
    }

    fn region(&self, path: &str) -> Result<Region, Fault> {
        self.areas.read(self.values, path, true)
    }
}
