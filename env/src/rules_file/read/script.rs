//! The keys that hold formulas, and those that only such games have.

use super::Reader;
use crate::Player;
use crate::geometry::Geometry;
use crate::rules_file::formula::{self, Names};
use crate::rules_file::names::TEXTS;
use crate::rules_file::rules::{
    CONVERTED, Captured, EndingId, Fact, Formula, FormulaEnding, Kind, MAX_COUNTERS, MAX_MARKS, Op, Region,
    Ruleset, Script, Type, When,
};
use crate::rules_file::text::Fault;

const TABLES_OF_NAMES: [&str; 5] = ["pieces", "regions", "counters", "marks", "formulas"];
/// Positions write counters and marks as tags, beside these.
const TAGS: [&str; 13] = [
    "checks", "open", "lost", "unmoved", "rolled", "dice", "jumper", "attack", "after", "stacks", "seen",
    "ended", "promoted",
];

impl Names for Reader<'_> {
    fn geometry(&self) -> &Geometry {
        Reader::geometry(self)
    }

    fn item(&self, name: &str) -> Option<Op> {
        let place =
            |table| self.values.names_in(table).iter().position(|own| *own == name).map(|place| place as u8);
        let kind = place("pieces").map(|place| Op::Kind(Kind(place)));
        kind.or_else(|| place("counters").map(Op::Counter)).or_else(|| place("marks").map(Op::Mark))
    }

    fn region(&self, words: &str) -> Option<Region> {
        self.areas.of_words(self.values, "", words.split(' '), true).ok()
    }

    fn definition(&self, name: &str) -> Option<&str> {
        self.values.given(&format!("formulas.{name}"))
    }

    fn all(&self) -> Vec<&str> {
        TABLES_OF_NAMES.into_iter().flat_map(|table| self.values.names_in(table)).collect()
    }
}

impl Reader<'_> {
    pub(super) fn formula(&self, path: &str, wanted: Type) -> Result<Option<Formula>, Fault> {
        let checked = self.values.given(path).map(|text| formula::check(text, wanted, self));
        checked.transpose().map_err(|reason| formula_fault(path, reason))
    }

    /// The same for a key that is read before there is an action, or apart from any.
    pub(super) fn formula_before(&self, path: &str, wanted: Type) -> Result<Option<Formula>, Fault> {
        match self.formula(path, wanted)? {
            Some(formula) if formula.expr.reads_action() => Err(Fault::new(
                path,
                "`here`, `from`, `removed` and `converted` are not known yet; `last` is where the last action ended",
            )),
            formula => Ok(formula),
        }
    }

    pub(super) fn captured(&self) -> Captured {
        match self.values.get("captures.go-to") {
            "captor" => Captured::ToCaptor,
            "owner" => Captured::ToOwner,
            _ => Captured::Leave,
        }
    }

    /// For rules that have their pieces and their endings. `None` for a plain game.
    pub(super) fn script(&self, rules: &Ruleset) -> Result<Option<Script>, Fault> {
        let neutral = self.neutral_kinds();
        let has_keys = ["turn", "formulas", "counters", "marks", "board.set-up", "count.score"]
            .iter()
            .any(|path| self.values.has_within(path));
        let has_endings = rules.endings.all.iter().any(|ending| {
            matches!(ending.when, When::Formula | When::Repetition)
                || self.has(&format!("endings.{}.score", ending.name))
        });
        let max_height = self.number("stacks.most") as u8;
        if !has_keys
            && !has_endings
            && neutral.is_empty()
            && max_height == 1
            && self.captured() == Captured::Leave
        {
            return Ok(None);
        }
        self.check_names()?;
        let mut script = Script { neutral, max_height, captured: self.captured(), ..Script::default() };
        self.read_variables(&mut script)?;
        for name in self.values.names_in("regions") {
            script
                .named_regions
                .push((self.kept(&format!("regions.{name}"), name)?, self.areas.named(self.values, name)?));
        }
        for name in self.values.names_in("formulas") {
            let path = format!("formulas.{name}");
            let text = self.values.get(&path);
            match formula::check_definition(text, self).map_err(|reason| formula_fault(&path, reason))? {
                Some(formula) => script.named.push((self.kept(&path, name)?, formula)),
                None => script.functions.push(format!("`{name}` is `{}`", text.replace(';', ","))),
            }
        }
        script.set_up = self.formula_before("board.set-up", Type::Effect)?;
        script.score = self.formula_before("count.score", Type::Number)?;
        self.read_steps(rules, &mut script)?;
        Ok(Some(script))
    }

    /// For rules whose endings have their last places.
    pub(super) fn read_ending_formulas(&self, rules: &mut Ruleset) -> Result<(), Fault> {
        let Some(script) = &mut rules.script else { return Ok(()) };
        for (id, ending) in (0..).map(EndingId).zip(&rules.endings.all) {
            let path = |key: &str| format!("endings.{}.{key}", ending.name);
            if let Some(condition) = self.formula(&path("if"), Type::Truth)? {
                script.endings.push(FormulaEnding {
                    id,
                    condition,
                    is_for_mover: self.is(&path("side"), "mover"),
                });
            }
            script.scores.extend(self.formula_before(&path("score"), Type::Number)?.map(|score| (id, score)));
        }
        let only_with_steps = [Fact::Die, Fact::Actions, Fact::Passes, Fact::Turn];
        if script.steps.is_empty() && only_with_steps.into_iter().any(|fact| script.reads(fact)) {
            return Err(Fault::new(
                "endings",
                "`die`, `actions`, `passes` and `turn` need a turn of steps, such as [turn.move]",
            ));
        }
        let is_judged_by = |fact| script.judging_formulas().any(|formula| formula.uses(&Op::Fact(fact)));
        if is_judged_by(Fact::Die) || is_judged_by(Fact::Actions) {
            let reason = "an ending or a score cannot use `die` or `actions`, since the turn is over by then; keep the \
                          number in a counter";
            return Err(Fault::new("endings", reason));
        }
        if script.reads_after_declining(CONVERTED) {
            let reason = "with an optional step, an ending or an `auto` step cannot use `converted`; keep those cells in a mark";
            return Err(Fault::new("turn", reason));
        }
        Ok(())
    }

    pub(super) fn kept(&self, path: &str, name: &str) -> Result<&'static str, Fault> {
        TEXTS.keep(name).map_err(|reason| Fault::new(path, reason))
    }

    fn check_names(&self) -> Result<(), Fault> {
        let mut seen: Vec<(&str, &str)> = Vec::new();
        for table in TABLES_OF_NAMES {
            for name in self.values.names_in(table) {
                let fail = |reason: String| Err(Fault::new(&format!("{table}.{name}"), reason));
                if formula::is_reserved(name)
                    || TAGS.contains(&name) && ["counters", "marks"].contains(&table)
                {
                    return fail(format!(
                        "`{name}` already has a meaning in formulas or positions: choose another name"
                    ));
                }
                if let Some((other, _)) = seen.iter().find(|(_, other)| *other == name) {
                    return fail(format!(
                        "and `{other}.{name}` have one name, so a formula could not tell them apart"
                    ));
                }
                seen.push((table, name));
            }
        }
        Ok(())
    }

    fn read_variables(&self, script: &mut Script) -> Result<(), Fault> {
        for (table, most) in [("counters", MAX_COUNTERS), ("marks", MAX_MARKS)] {
            if self.values.names_in(table).len() > most {
                return Err(Fault::new(table, format!("there are more than the limit of {most}")));
            }
        }
        for name in self.values.names_in("counters") {
            let path = format!("counters.{name}");
            let first =
                self.values.get(&path).parse().map_err(|_| {
                    Fault::new(&path, "must be the whole number that it starts at, such as 0")
                })?;
            script.counters.push((self.kept(&path, name)?, first));
        }
        for name in self.values.names_in("marks") {
            let path = format!("marks.{name}");
            script.marks.push((self.kept(&path, name)?, self.region(&path)?[Player::White]));
        }
        Ok(())
    }
}

/// A name that a formula lacks may have been lost to another mistake.
fn formula_fault(path: &str, reason: String) -> Fault {
    let is_echo = reason.contains("not a name that we know") || reason.contains(": in `");
    let fault = Fault::new(path, reason);
    if is_echo { fault.resting_on_any(&TABLES_OF_NAMES) } else { fault }
}
