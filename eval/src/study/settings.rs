//! The `[study]` table.

use std::collections::HashSet;

use evenboard_agent::plumbing::MAX_SIMULATIONS;
use evenboard_agent::{Bot, Contestant};
use evenboard_env::Game;
use evenboard_env::plumbing::{TomlFile, expected, normalise};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::{EvalError, Verdict};

const TABLE: &str = "study";
const REFERENCES: [&str; 4] = ["random", "greedy", "minimax", "mcts"];
/// The ladder's top rung searches this many times as much as the headline.
pub(super) const LADDER_STEP: u32 = 4;

/// Which variants a study compares, and how it judges them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// What to vary: `all`, `OPTION` or `OPTION=A,B,...`.
    pub vary: Vec<String>,
    /// Whether to try every combination, and not just one change at a time.
    pub grid: bool,
    /// How near one half the whole interval must lie to be fair.
    pub margin: f64,
    /// Whether the fairest of several variants is measured again with fresh bots.
    pub confirm: bool,
    /// How each variant is measured.
    #[serde(flatten)]
    pub method: Method,
}

/// How one variant is measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Method {
    /// Bots to train.
    pub seeds: usize,
    /// The simulations that they play with.
    pub sims: u32,
    /// Games for each pairing of a White and a Black bot.
    pub pairing_games: u64,
    /// Random decisions that start each game.
    pub opening: u32,
    /// Random decisions that are added for the check on varied openings.
    pub varied_opening: u32,
    /// The baseline agent that the bots' strength is checked against.
    pub reference: String,
    /// Whether a variant that is small enough is solved, and not measured.
    pub solve: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let method = Method {
            seeds: 5,
            sims: Bot::DEFAULT_SIMULATIONS,
            pairing_games: 100,
            opening: 0,
            varied_opening: 4,
            reference: "minimax:depth=2".to_owned(),
            solve: true,
        };
        Self { vary: Vec::new(), grid: false, margin: Verdict::DEFAULT_MARGIN, confirm: true, method }
    }
}

impl Settings {
    /// Removes the `[study]` table from a config file, and sets each key that it has.
    #[doc(hidden)]
    pub fn take_from(&mut self, file: &mut TomlFile) -> Result<(), EvalError> {
        let name = file.table.keys().find(|key| normalise(key) == TABLE).cloned();
        let table = match name.and_then(|name| file.table.remove(&name)) {
            None => Table::new(),
            Some(Value::Table(table)) => table,
            Some(_) => return Err(file.error_at(TABLE, "`study` must be a table, as [study]").into()),
        };
        let mut seen = HashSet::new();
        for (key, value) in table {
            let done = if seen.insert(normalise(&key)) {
                self.put(&key, value)
            } else {
                Err(format!("`{key}` is given twice"))
            };
            done.map_err(|reason| file.error_at(&format!("{TABLE}.{key}"), reason))?;
        }
        Ok(())
    }

    /// Sets one key of the `[study]` table from text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), EvalError> {
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
        self.put(key, value).map_err(EvalError::Setting)
    }

    fn put(&mut self, key: &str, value: Value) -> Result<(), String> {
        let mut table = Table::try_from(&*self).map_err(|error| error.to_string())?;
        let Some(name) = table.keys().find(|name| normalise(name) == normalise(key)).cloned() else {
            return Err(format!("[study] has no key `{key}`{}", expected(key, table.keys())));
        };
        let shown = format!("study.{name} = {value}");
        table[&name] = match (&table[&name], value) {
            (Value::Array(_), single @ Value::String(_)) => Value::Array(vec![single]),
            (Value::Integer(_), Value::Float(number)) if number.fract() == 0.0 => {
                Value::Integer(number as i64)
            }
            (_, value) => value,
        };
        let changed: Self = table.try_into().map_err(|error| format!("{shown}: {}", error.message()))?;
        changed.check()?;
        *self = changed;
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        Verdict::check_margin(self.margin)?;
        self.method.check()
    }
}

impl Method {
    pub(super) fn check(&self) -> Result<(), String> {
        let ranges = [
            ("seeds", self.seeds as u64, 2, 64),
            ("sims", self.sims.into(), 1, (MAX_SIMULATIONS / LADDER_STEP).into()),
            ("pairing_games", self.pairing_games, 1, 2000),
            ("opening", self.opening.into(), 0, 1000),
            ("varied_opening", self.varied_opening.into(), 1, 1000),
        ];
        if let Some((key, value, min, max)) =
            ranges.iter().find(|(_, value, min, max)| value < min || value > max)
        {
            return Err(format!("study.{key} = {value} is out of range (allowed: {min} to {max})"));
        }
        // A config that someone else wrote must not start a program or read a file.
        let name = self.reference.split(':').next().unwrap_or_default();
        if !REFERENCES.contains(&normalise(name).as_str()) || self.reference.matches(':').count() > 1 {
            return Err(format!(
                "study.reference = `{}` is no baseline{}",
                self.reference,
                expected(name, REFERENCES)
            ));
        }
        Ok(())
    }

    pub(super) fn reference<G: Game>(&self, game: &G) -> Result<Contestant<G>, EvalError> {
        Ok(Contestant::parse(&self.reference, game, |_| None)?)
    }
}
