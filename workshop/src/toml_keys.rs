//! Changing keys of a rules file by their paths, and leaving its comments and its order alone.

use std::collections::BTreeMap;

use evenboard_env::AnyGame;
use evenboard_env::plumbing::described_rules;
use evenboard_page::{Answer, Refusal};
use evenboard_support::names::normalise;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

/// A game's keys, the inherited ones included, each in its one spelling.
pub type Keys = BTreeMap<String, Value>;

pub fn keys_of(game: &AnyGame) -> Keys {
    let document = described_rules(game.variant()).and_then(|text| text.parse::<DocumentMut>().ok());
    let entry = |(path, value): (Vec<&toml_edit::Key>, &Value)| {
        let names: Vec<_> = path.iter().map(|name| name.get()).collect();
        (names.join("."), value.clone().decorated(" ", ""))
    };
    document.iter().flat_map(|document| document.get_values()).map(entry).collect()
}

pub struct Editor(DocumentMut);

impl Editor {
    pub fn new(text: &str) -> Answer<Self> {
        text.parse().map(Self).map_err(|_| Refusal::bad_request("mend the mistakes in the rules first"))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let (table, name) = self.table_of(path);
        let mut value = value.into();
        match table.get_mut(&name) {
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => drop(table.insert(&name, Item::Value(value))),
        }
    }

    /// Takes a key out of the game, whether this file gives it or the one that it extends.
    pub fn remove(&mut self, path: &str) {
        if self.0.iter().any(|(name, _)| normalise(name) == "extends") {
            return self.set(path, false);
        }
        self.remove_own(path);
    }

    pub fn remove_own(&mut self, path: &str) {
        let (table, name) = self.table_of(path);
        table.remove(&name);
    }

    /// The table that holds the key, made if need be, and the key's name as the file spells it.
    fn table_of(&mut self, path: &str) -> (&mut dyn TableLike, String) {
        let mut names: Vec<_> = path.split('.').collect();
        let last = names.pop().unwrap_or_default();
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for name in names {
            let name = spelling(table, name);
            if !table.get(&name).is_some_and(Item::is_table_like) {
                let mut inner = Table::new();
                inner.set_implicit(true);
                inner.set_dotted(table.is_dotted());
                table.insert(&name, Item::Table(inner));
            }
            table = table.get_mut(&name).and_then(Item::as_table_like_mut).expect("it was made a table");
        }
        let name = spelling(table, last);
        (table, name)
    }
}

fn spelling(table: &dyn TableLike, name: &str) -> String {
    table
        .iter()
        .map(|(written, _)| written)
        .find(|written| normalise(written) == name)
        .unwrap_or(name)
        .to_owned()
}
