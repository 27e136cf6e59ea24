//! Setting one key from a TOML value, as people write it.

use evenboard_support::names::{expected, normalise};
use evenboard_support::tunables::{Key, Tunables};
use toml::{Table, Value};

use super::keys::TrainingKeys;
use crate::TrainError;

/// Keys that the config handles itself, since they may be absent.
const OPTIONAL_KEYS: [&str; 7] = ["games", "minutes", "init", "against", "data", "mix", "schedule"];
/// Tables of a config that are read elsewhere.
const OTHERS_TABLES: [&str; 2] = ["variant", "study"];

/// Every value of a table under its dotted key.
pub(super) fn flatten(table: &Table) -> Vec<(String, Value)> {
    let entries = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) if !inner.is_empty() => {
            flatten(inner).into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)).collect()
        }
        _ => vec![(key.clone(), value.clone())],
    };
    table.iter().flat_map(entries).collect()
}

impl TrainingKeys {
    pub(super) fn to_table(&self) -> Table {
        Table::try_from(self).expect("settings are plain data, and were read from TOML")
    }

    pub(super) fn assign(&mut self, key: &str, value: &Value) -> Result<(), TrainError> {
        let mut table = self.to_table();
        let known = Self::keys();
        let Some(own) = known.iter().find(|own| normalise(&own.name) == normalise(key)) else {
            let is_empty_section = value.as_table().is_some_and(Table::is_empty)
                && table.get(&normalise(key)).is_some_and(Value::is_table);
            return if is_empty_section { Ok(()) } else { Err(unknown_key(key, &known)) };
        };
        let key = &own.name;
        let slot = match key.split_once('.') {
            Some((section, name)) => &mut table[section][name],
            None => &mut table[key],
        };
        *slot = own.read(value).map_err(|reason| TrainError::setting(key, reason))?;
        let changed: Self =
            table.try_into().map_err(|_| TrainError::setting(key, own.out_of_range(value)))?;
        changed.check_limits().map_err(|bad| TrainError::setting(&bad.key, bad.reason))?;
        *self = changed;
        Ok(())
    }
}

fn unknown_key(key: &str, known: &[Key]) -> TrainError {
    let keys = || OPTIONAL_KEYS.into_iter().chain(known.iter().map(|own| own.name.as_str()));
    let last = |key: &str| normalise(key.rsplit('.').next().unwrap_or_default());
    let section = |key: &str| key.rsplit_once('.').map(|(section, _)| normalise(section));
    let misplaced: Vec<_> = keys().filter(|known| last(known) == last(key)).collect();
    let neighbours: Vec<_> = keys().filter(|known| section(known) == section(key)).map(last).collect();
    let mut sections: Vec<_> = keys().filter_map(section).chain(OTHERS_TABLES.map(str::to_owned)).collect();
    sections.dedup();
    let reason = match section(key) {
        Some(name) if name == "study" => "only `evenboard study` reads this table".to_owned(),
        _ if !misplaced.is_empty() => format!("no such key; did you mean `{}`?", misplaced.join("` or `")),
        Some(name) if neighbours.is_empty() => format!("no such table{}", expected(&name, sections)),
        _ => {
            let mut names: Vec<_> = neighbours.iter().map(|name| name.replace('-', "_")).collect();
            names.extend(sections.into_iter().filter(|_| section(key).is_none()));
            format!("no such key{}", expected(&last(key), names))
        }
    };
    TrainError::setting(key, reason)
}
