//! The parts that a game may do without: castling, hands, dice and attacks that need a roll.

use super::Reader;
use crate::Player;
use crate::geometry::{CellSet, Lattice};
use crate::rules_file::rules::{
    Attack, Captured, Castling, Dice, Dropping, Hands, Kinds, MAX_KINDS, Ruleset,
};
use crate::rules_file::text::Fault;

const MAX_FACES: usize = 12;
const MAX_ATTACKS: usize = 32;
/// With so many, a hand still has room for 15 of each.
const MAX_GAINED_KINDS: u32 = 8;
const MAX_IN_HAND: usize = 255;

impl Reader<'_> {
    pub(super) fn castling(&self, rules: &Ruleset) -> Result<Option<Castling>, Fault> {
        if !self.has("castling") {
            return Ok(None);
        }
        let advised = |mut fault: Fault| {
            fault.reason += "; for a game without castling, write castling = false above the first table";
            fault
        };
        let geometry = self.geometry();
        if geometry.lattice != Lattice::Squares {
            return Err(advised(Fault::new("castling", "needs a board of squares")));
        }
        let king = self.kind_named("castling.king", self.values.get("castling.king")).map_err(advised)?;
        let rooks = self.kinds("castling.rook").map_err(advised)?;
        if rooks.iter().any(|rook| rook == king || rules.piece(rook).tracks_first_move()) {
            return Err(Fault::new(
                "castling.rook",
                "must be other pieces than the king, and any first moves of theirs need `first-moves-from`",
            )
            .resting_on("pieces.*.first-moves-from"));
        }
        // Of several, the one nearest to the e-file's place in the middle.
        let homes = Player::BOTH.map(|side| {
            let kings = rules.at_start(side, Kinds::of(king)).into_iter();
            kings.min_by_key(|&cell| geometry.square(cell).file.abs_diff(geometry.width / 2))
        });
        let wanted = self.values.given("castling.rights").unwrap_or("KQkq");
        let mut rights = CellSet::EMPTY;
        for letter in wanted.chars().filter(|letter| !" +-".contains(*letter)) {
            let fail = |reason: &str| Fault::new("castling.rights", format!("`{letter}` {reason}"));
            if !"KQkq".contains(letter) {
                return Err(fail("is not one of K, Q, k and q"));
            }
            let side = if letter.is_ascii_uppercase() { Player::White } else { Player::Black };
            let partners = rules.at_start(side, rooks);
            match homes[side.index()].and_then(|home| Castling::partner(geometry, home, partners, letter)) {
                Some(rook) => rights.insert(rook),
                None if self.has("castling.rights") => {
                    return Err(fail("has no king with a rook on that side at the start").resting_on("board"));
                }
                None => {}
            }
        }
        let lands_on = self.landing_files().map_err(advised)?;
        Ok(Some(Castling { king, rooks, homes, lands_on, rights }))
    }

    fn landing_files(&self) -> Result<[u8; 2], Fault> {
        let file = |word: &str| {
            word.parse::<char>().ok().and_then(|letter| u8::try_from(letter).ok()?.checked_sub(b'a'))
        };
        let files: Vec<_> = self.values.words("castling.lands-on").map(file).collect();
        let width = self.geometry().width;
        match files[..] {
            [Some(left), Some(right)] if left < width - 1 && (1..width).contains(&right) => Ok([left, right]),
            _ => Err(Fault::new(
                "castling.lands-on",
                format!(
                    "`{}` is not two files of a board {width} wide, with room for the rook inward of each",
                    self.values.get("castling.lands-on")
                ),
            )
            .resting_on("board")),
        }
    }

    pub(super) fn hands(&self, rules: &Ruleset) -> Result<Option<Hands>, Fault> {
        let can_gain = self.values.calls("take") || self.captured() != Captured::Leave;
        if !self.has("hands") && !can_gain {
            return Ok(None);
        }
        if !self.has("hands.pieces") && !can_gain {
            return Err(Fault::new(
                "hands.pieces",
                "is missing: say what each side holds, as pieces = \"K 2R 8P\"",
            ));
        }
        let white = self.hand("hands.pieces", rules)?;
        let black = if self.has("hands.black") { self.hand("hands.black", rules)? } else { white };
        let hands = Hands {
            counts: [white.0, black.0],
            endless: [white.1, black.1],
            gained: if can_gain { rules.kinds_where(|piece| !piece.is_royal) } else { Kinds::NONE },
            room: [0; MAX_KINDS],
            dropping: match self.values.get("hands.use") {
                "first" => Dropping::First,
                "set-up" => Dropping::SetUp,
                _ => Dropping::AnyTime,
            },
            region: self.region("hands.region")?,
            gravity: self.flag("hands.gravity"),
        };
        if hands.gained.len() > MAX_GAINED_KINDS {
            return Err(Fault::new(
                "pieces",
                format!(
                    "where pieces come into a hand, the limit is {MAX_GAINED_KINDS} kinds that are not royal"
                ),
            ));
        }
        if hands.gained.any() && hands.dropping == Dropping::SetUp {
            return Err(Fault::new(
                "hands.use",
                "a set-up ends when the hands are empty, so no piece can come into one",
            ));
        }
        let hands =
            hands.with_room(|kind| rules.start.iter().filter(|placed| placed.kind == kind).count() as u32);
        if !hands.fit() {
            return Err(Fault::new(
                "hands.pieces",
                "holds many each of too many kinds; three each of all 16 would fit",
            ));
        }
        if hands.dropping == Dropping::SetUp && hands.endless != [Kinds::NONE; 2] {
            return Err(Fault::new("hands.use", "a set-up needs a number of pieces, and not `*`"));
        }
        if hands.gravity && !rules.geometry.is_regular() {
            return Err(Fault::new("hands.gravity", "needs a board of squares or hexagons"));
        }
        Ok(Some(hands))
    }

    /// How many of each kind, and the kinds that never run out.
    fn hand(&self, path: &str, rules: &Ruleset) -> Result<([u8; MAX_KINDS], Kinds), Fault> {
        let mut counts = [0u8; MAX_KINDS];
        let mut endless = Kinds::NONE;
        let text = self.values.words(path).filter(|&word| word != "none").collect::<String>();
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (digits, after) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let mut letters = after.chars();
            let Some((_, kind)) = letters.next().and_then(|letter| rules.kind_of_letter(letter)) else {
                let known: String = rules.pieces.iter().map(|piece| piece.letter).collect();
                return Err(Fault::new(
                    path,
                    format!(
                        "`{}` is not pieces' letters with their numbers, as in `K 2R 8P` (the letters are {known})",
                        self.values.get(path)
                    ),
                ).resting_on("pieces.*.letter"));
            };
            rest = letters.as_str();
            if let Some(after) = rest.strip_prefix('*').filter(|_| digits.is_empty()) {
                endless |= Kinds::of(kind);
                rest = after;
                continue;
            }
            let more = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
            let total = more.saturating_add(counts[kind.index()].into());
            if total > MAX_IN_HAND {
                return Err(Fault::new(
                    path,
                    format!("holds more than the limit of {MAX_IN_HAND} of a kind; `P*` never runs out"),
                ));
            }
            counts[kind.index()] = total as u8;
        }
        endless.iter().for_each(|kind| counts[kind.index()] = 0);
        Ok((counts, endless))
    }

    pub(super) fn dice(&self) -> Result<Option<Dice>, Fault> {
        if !self.has("dice") {
            return Ok(None);
        }
        let face = |name: &str| match self.kind_named("dice.faces", name) {
            _ if name == "any" => Ok(None),
            Err(_) if name.parse::<u32>().is_ok() => Err(Fault::new(
                "dice.faces",
                "each face names the piece that must move, as in faces = [\"pawn\", \"pawn\", \"any\"]; a roll for a capture is [attacks.NAME]",
            )),
            kind => kind.map(Some),
        };
        let faces = self.values.words("dice.faces").map(face).collect::<Result<Vec<_>, _>>()?;
        if !(2..=MAX_FACES).contains(&faces.len()) {
            return Err(Fault::new(
                "dice.faces",
                format!(
                    "needs 2 to {MAX_FACES} faces, each a piece's name or `any`, and has {}",
                    faces.len()
                ),
            ));
        }
        Ok(Some(Dice {
            faces,
            count: self.number("dice.count") as u8,
            moves_for_each: self.is("dice.use", "each"),
            any_if_missing: self.is("dice.missing", "any"),
            any_if_stuck: self.is("dice.stuck", "any"),
            frozen_counts: self.flag("dice.frozen-counts"),
            free_in_check: self.is("dice.in-check", "free"),
        }))
    }

    pub(super) fn attacks(&self) -> Result<Vec<Attack>, Fault> {
        let names = self.values.names_in("attacks");
        if names.len() > MAX_ATTACKS {
            return Err(Fault::new("attacks", format!("has more than the limit of {MAX_ATTACKS} tables")));
        }
        let pairs = |attack: &Attack| attack.by.len() * attack.on.len();
        let mut attacks: Vec<Attack> = Vec::new();
        for name in &names {
            let path = |key: &str| format!("attacks.{name}.{key}");
            let attack = Attack {
                by: self.kinds_or_all(&path("by"))?,
                on: self.kinds_or_all(&path("on"))?,
                needs: self.number(&path("needs")) as u8,
                loses_attacker: self.is(&path("miss"), "attacker-lost"),
            };
            attacks.push(attack);
        }
        let mut named: Vec<_> = attacks.into_iter().zip(names).collect();
        named.sort_by_key(|(attack, _)| pairs(attack));
        let kinds = Kinds::first(self.piece_names.len());
        for (by, on) in kinds.iter().flat_map(|by| kinds.iter().map(move |on| (by, on))) {
            let mut covering = named.iter().filter(|(attack, _)| attack.covers(by, on));
            if let (Some((first, one)), Some((second, other))) = (covering.next(), covering.next())
                && pairs(first) == pairs(second)
            {
                let [by, on] = [by, on].map(|kind| self.piece_names[kind.index()]);
                let reason = format!(
                    "and `attacks.{one}` both cover a {by} that attacks a {on}; add a table for just that pair"
                );
                return Err(Fault::new(&format!("attacks.{other}"), reason).resting_on("attacks"));
            }
        }
        Ok(named.into_iter().map(|(attack, _)| attack).collect())
    }
}
