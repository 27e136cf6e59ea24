//! The rules files that this process knows, each as a [`GameSpec`] whose name stands for its rules.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use evenboard_support::files::read_text;
use evenboard_support::mistakes::Mistakes;
use evenboard_support::names::normalise;
use evenboard_support::toml_file::TomlFile;

use super::file_game::{self, Compiled, FileGame};
use super::names::{OPTIONS, TEXTS};
use super::rules::Ruleset;
use super::text::{Document, Fault, LIBRARY, MAX_FILE_BYTES, VARIANTS, library_file};
use super::{options, read, words};
use crate::variant::FromFile;
use crate::{EnvError, GameSpec, Variant};

/// Beyond this many games, the oldest that no variant holds is forgotten.
const RECENT_GAMES: usize = 1024;

/// The oldest first.
fn known() -> MutexGuard<'static, Vec<GameSpec>> {
    static KNOWN: Mutex<Vec<GameSpec>> = Mutex::new(Vec::new());
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn latest(is_wanted: impl Fn(&GameSpec) -> bool) -> Option<GameSpec> {
    known().iter().rfind(|spec| is_wanted(spec)).cloned()
}

/// Whether a TOML file holds rules, and is not a config.
pub(crate) fn is_rules_file(path: &Path) -> bool {
    let file = read_text(path, 16 * MAX_FILE_BYTES).map(|text| TomlFile::mend(path, &text).file);
    file.is_ok_and(|file| {
        let has = |name: &str| file.table.keys().any(|key| normalise(key) == name);
        !has("variant") && ["name", "about", "extends", "board", "pieces", "endings"].into_iter().any(has)
    })
}

/// Reads a rules file.
pub(crate) fn load(path: &Path) -> Result<GameSpec, EnvError> {
    declare(Document::read(path)?)
}

/// Reads text that stands in for the rules file at `path`. It opens no file outside that one's folder.
pub fn load_draft(path: &Path, text: &str) -> Result<GameSpec, EnvError> {
    declare(Document::draft(path, text)?)
}

/// Makes the rules that a bot, record or config carries known by their name. It opens no file.
pub fn remember(rules: &str) -> Result<GameSpec, EnvError> {
    let known = latest(|spec| spec.rules_text() == Some(rules));
    known.map_or_else(|| declare(Document::parse("the stored rules", rules)?), Ok)
}

/// Says what is wrong with the text of a rules file, and keeps nothing of it.
pub fn check_text(name: &str, text: &str) -> Result<(), Mistakes> {
    compile(&Document::parse(name, text)?).map(drop)
}

/// A game of the library, or one that was read earlier, by its name.
pub(crate) fn find(name: &str) -> Option<GameSpec> {
    match library_variant(name) {
        Some((name, text)) => {
            latest(|spec| spec.name == name).or_else(|| declare(Document::parse(name, text).ok()?).ok())
        }
        None => latest(|spec| spec.name == normalise(name)),
    }
}

/// The games of the library that are variants by name.
pub fn library_specs() -> Vec<GameSpec> {
    LIBRARY[..VARIANTS].iter().filter_map(|(name, _)| find(name)).collect()
}

pub(crate) fn library_variants() -> impl Iterator<Item = &'static str> {
    LIBRARY[..VARIANTS].iter().map(|&(name, _)| name)
}

pub(crate) fn build(variant: Variant) -> Result<FileGame, EnvError> {
    let document = document_of(&variant)?;
    let compiled = file_game::compile(read_with_options(&document, &variant)?)
        .map_err(|fault| refused(&variant, fault))?;
    compiled(options::respelled(&document, &variant)?)
}

/// Plays a variant of a built-in game by the text of a rules file.
pub(crate) fn build_stand_in(variant: Variant, rules: &str) -> Result<FileGame, EnvError> {
    compile(&Document::parse(variant.spec().name, rules)?)?(variant)
}

/// The rules in force as Markdown, if the variant is from a rules file.
pub fn rules_in_words(variant: &Variant) -> Option<String> {
    let pie = if variant.flag("pie") { words::PIE } else { "" };
    Some(words::describe(variant.spec(), &rules_of(variant).ok()?, &variant.text("start")) + pie)
}

/// The rules file with its descriptions.
pub fn described_rules(variant: &Variant) -> Option<String> {
    variant.spec().file.as_ref().map(|file| file.described_text.clone())
}

pub(super) fn rules_of(variant: &Variant) -> Result<Ruleset, EnvError> {
    read_with_options(&document_of(variant)?, variant)
}

fn read_with_options(document: &Document, variant: &Variant) -> Result<Ruleset, EnvError> {
    read::read(&options::values_of(document, variant)?).map_err(|fault| refused(variant, fault))
}

pub(super) fn document_of(variant: &Variant) -> Result<Document, EnvError> {
    let spec = variant.spec();
    let text = spec
        .rules_text()
        .ok_or_else(|| EnvError::Variant(format!("`{}` is not a built-in game", spec.name)))?;
    Ok(Document::parse(spec.name, text)?)
}

/// The file was sound, so the options are at fault.
fn refused(variant: &Variant, Fault { path, reason, .. }: Fault) -> EnvError {
    EnvError::Variant(format!("{variant}: {path}: {reason}"))
}

fn library_variant(name: &str) -> Option<(&'static str, &'static str)> {
    library_file(name).filter(|file| LIBRARY[..VARIANTS].contains(file))
}

fn compile(document: &Document) -> Result<Compiled, Mistakes> {
    if document.normal_text().len() as u64 > MAX_FILE_BYTES {
        let reason =
            format!("with all that it extends, the file is past the limit of {} KiB", MAX_FILE_BYTES >> 10);
        return Err(document.locate(&Fault::new("name", reason)).into());
    }
    let rules = document.check(&options::faults(document), read::read)?;
    file_game::compile(rules).map_err(|fault| document.locate(&fault).into())
}

fn declare(document: Document) -> Result<GameSpec, EnvError> {
    compile(&document).map(drop)?;
    let hash = document.hash();
    let original = library_variant(&document.name).and_then(|(name, text)| Document::parse(name, text).ok());
    let (name, document) = match original.filter(|original| original.hash() == hash) {
        Some(original) => (original.name.clone(), original),
        None => (format!("{}@{hash}", document.name), document),
    };
    let mut spec = spec_of(&name, &document).map_err(EnvError::Variant)?;
    let mut known = known();
    // The copy that variants already hold tells whether any still does.
    if let Some(same) = known.iter().position(|other| *other == spec) {
        spec = known.remove(same);
    }
    let is_unused = |spec: &GameSpec| spec.file.as_ref().is_some_and(|file| Arc::strong_count(file) == 1);
    if let Some(oldest) = known.iter().position(is_unused).filter(|_| known.len() >= RECENT_GAMES) {
        known.remove(oldest);
    }
    known.push(spec.clone());
    Ok(spec)
}

fn spec_of(name: &str, document: &Document) -> Result<GameSpec, String> {
    let (keys, values) = options::keys(document)?.into_iter().unzip();
    let file =
        FromFile { text: document.normal_text(), described_text: document.described_text(), keys, values };
    Ok(GameSpec {
        name: TEXTS.keep(name)?,
        summary: TEXTS.keep(if document.about.is_empty() {
            "A game from a rules file."
        } else {
            &document.about
        })?,
        options: OPTIONS.keep(&options::listed(document)?)?,
        file: Some(Arc::new(file)),
    })
}
