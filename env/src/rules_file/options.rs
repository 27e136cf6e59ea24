//! A rules file's options: those that it declares, and every key by its path.

use super::names::{LISTS, TEXTS};
use super::text::{Change, Declared, Document, Effect, Fault, KEYS, Key, Values, is_within};
use crate::{EnvError, OptionKind, OptionSpec, Variant};

const SIZES: [&str; 3] = ["width", "height", "size"];

/// The short names for keys of something that the game lacks.
pub(super) fn faults(document: &Document) -> Vec<Fault> {
    let mut faults = Vec::new();
    let paths = paths(document);
    for (name, option) in &document.options {
        if let Effect::Alias { path, .. } = &option.effect
            && !paths.iter().any(|(known, _)| known == path)
        {
            let reason = format!(
                "this game has no `{path}`; if the option is inherited, remove it with options.{name} = false"
            );
            faults.push(Fault::new(&format!("options.{name}.key"), reason).resting_on(path));
        }
    }
    faults
}

/// The options that listings and forms show.
pub(super) fn listed(document: &Document) -> Result<Vec<OptionSpec>, String> {
    let mut listed = Vec::new();
    for (name, Declared { help, effect }) in &all_declared(document) {
        let name = TEXTS.keep(name)?;
        let mut option = match effect {
            Effect::Switch(changes) => {
                let paths: Vec<_> = changes.iter().map(|(path, _)| path.as_str()).collect();
                let help = TEXTS.keep(&format!("changes {}", paths.join(", ")))?;
                OptionSpec::new(name, OptionKind::Flag, "false", help).studying(&["true"])
            }
            Effect::Alias { path, tries } => {
                let Ok(key) = Key::at(path) else { continue };
                let default = TEXTS.keep(document.values.get(path))?;
                let tries = tries.iter().map(|value| TEXTS.keep(value)).collect::<Result<Vec<_>, _>>()?;
                OptionSpec::new(name, kind_of(key, default), default, key.help).studying(LISTS.keep(&tries)?)
            }
        };
        if !help.is_empty() {
            option.help = TEXTS.keep(help)?;
        }
        listed.push(option);
    }
    let mut pie = OptionSpec::PIE;
    pie.default = TEXTS.keep(document.values.get(pie.name))?;
    listed.extend([pie, OptionSpec::START]);
    Ok(listed)
}

/// An option for each key and each table, with the file's value of it.
pub(super) fn keys(document: &Document) -> Result<Vec<(OptionSpec, String)>, String> {
    let mut keys = Vec::new();
    for (path, key) in paths(document).into_iter().filter(|(path, _)| path != OptionSpec::PIE.name) {
        let value = document.values.get(&path);
        keys.push((OptionSpec::new(TEXTS.keep(&path)?, kind_of(key, value), "", key.help), value.to_owned()));
    }
    for table in document.values.tables() {
        keys.push((
            OptionSpec::new(TEXTS.keep(table)?, OptionKind::Flag, "", "false removes it"),
            "true".to_owned(),
        ));
    }
    Ok(keys)
}

/// A key that has no value must be able to have none as an option.
fn kind_of(key: &Key, value: &str) -> OptionKind {
    if value.is_empty() { OptionKind::Text } else { key.kind }
}

/// The file's values with the variant's options applied.
pub(super) fn values_of(document: &Document, variant: &Variant) -> Result<Values, EnvError> {
    let declared = all_declared(document);
    let mut made: Vec<(&str, Change)> = Vec::new();
    for (name, value) in variant.chosen().filter(|(name, _)| !["pie", "start"].contains(name)) {
        let value = value.to_string();
        let of_key = |path: &str| -> Result<Vec<Change>, EnvError> {
            let Ok(key) = Key::at(path) else {
                return Ok(vec![(path.to_owned(), (value == "true").then(String::new))]);
            };
            if value.is_empty() && key.kind != OptionKind::Text
                || value == "false" && key.kind == OptionKind::Text
            {
                return Ok(vec![(path.to_owned(), None)]);
            }
            Ok(vec![(
                path.to_owned(),
                Some(key.canonical(&value).map_err(|reason| EnvError::option(name, reason))?),
            )])
        };
        let changes = match declared.iter().find(|(known, _)| known == name).map(|(_, option)| &option.effect)
        {
            Some(Effect::Switch(changes)) if value == "true" => changes.clone(),
            Some(Effect::Switch(_)) => Vec::new(),
            Some(Effect::Alias { path, .. }) => of_key(path)?,
            None => of_key(name)?,
        };
        for change in changes {
            if let Some((other, _)) =
                made.iter().find(|(_, earlier)| clash(earlier, &change) || clash(&change, earlier))
            {
                return Err(EnvError::option(
                    name,
                    format!("and `{other}` both set `{}`; use one of them", change.0),
                ));
            }
            made.push((name, change));
        }
    }
    // A value that is the default was only there to be compared.
    let changed: Vec<_> = variant.changes().into_iter().map(|(name, _)| name).collect();
    let changes: Vec<_> =
        made.into_iter().filter(|(name, _)| changed.contains(name)).map(|(_, change)| change).collect();
    let mut values = document.values.clone();
    values.change(&changes);
    Ok(values)
}

/// The variant with each value in its one spelling, so that equal rules have equal text.
pub(super) fn respelled(document: &Document, variant: &Variant) -> Result<Variant, EnvError> {
    let mut respelled = variant.clone();
    for (name, value) in variant.chosen() {
        let path = match document.options.get(name).map(|option| &option.effect) {
            Some(Effect::Alias { path, .. }) => path,
            _ => name,
        };
        if let Ok(value) = Key::at(path).and_then(|key| key.canonical(&value.to_string())) {
            respelled = respelled.with(name, &value)?;
        }
    }
    Ok(respelled)
}

fn clash((outer, removal): &Change, (path, value): &Change) -> bool {
    is_within(path, outer) && removal != value && (path == outer || removal.is_none())
}

/// The file's options, after those for the size.
fn all_declared(document: &Document) -> Vec<(String, Declared)> {
    let size = |name: &&str| {
        let effect = Effect::Alias { path: format!("board.{name}"), tries: Vec::new() };
        ((*name).to_owned(), Declared { help: String::new(), effect })
    };
    let sizes = sizes(document).iter().filter(|&&name| !document.options.contains_key(name));
    sizes.map(size).chain(document.options.clone()).collect()
}

/// The keys by which the board can be resized.
fn sizes(document: &Document) -> &'static [&'static str] {
    let has = |path| document.values.given(path).is_some();
    if ["board.start", "board.lines", "board.track"].into_iter().any(has) {
        &[]
    } else if has("board.size") {
        &SIZES[2..]
    } else {
        &SIZES[..2]
    }
}

/// An ending that is named after its kind needs no `when`, so its keys are options even if the file lacks it.
fn names_in<'a>(document: &'a Document, table: &str) -> Vec<&'a str> {
    let mut names = document.values.names_in(table);
    if let Ok(Key { kind: OptionKind::Choice(kinds), .. }) = Key::at(&format!("{table}.name.when")) {
        let unused: Vec<_> = kinds.iter().filter(|kind| !names.contains(kind)).collect();
        names.extend(unused);
    }
    names
}

/// Every key that can be set without naming something new.
fn paths(document: &Document) -> Vec<(String, &'static Key)> {
    let mut paths = Vec::new();
    for key in KEYS {
        match key.path.split_once(".*") {
            Some((table, rest)) => {
                paths.extend(
                    names_in(document, table).iter().map(|name| (format!("{table}.{name}{rest}"), key)),
                );
            }
            None if key
                .path
                .strip_prefix("board.")
                .is_some_and(|name| SIZES.contains(&name) && !sizes(document).contains(&name)) => {}
            None => paths.push((key.path.to_owned(), key)),
        }
    }
    paths
}
