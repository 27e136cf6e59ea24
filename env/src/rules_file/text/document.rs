//! A rules file together with all that it extends.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evenboard_support::files::{FileError, read_text};
use evenboard_support::format::check_version;
use evenboard_support::mistakes::{MAX_MISTAKES, Mistake, Mistakes};
use evenboard_support::names::{expected, normalise};
use evenboard_support::toml_file::{Mended, TomlFile};
use sha2::{Digest, Sha256};
use toml::{Table, Value};

use super::declared::{Declared, take, take_text};
use super::fault::{Doubts, Fault, Findings};
use super::keys::Key;
use super::library::{library_file, library_names};
use super::values::{Values, changes_in, is_within, write_changes, written_path};
use crate::rules_file::betza::{self, Dialect};
use crate::rules_file::names;

/// The size of the largest rules file.
pub const MAX_FILE_BYTES: u64 = 64 << 10;
/// Format 2 differs from format 1 only in its [`Dialect`] of Betza's notation.
const FORMAT_VERSION: u32 = 2;
const MAX_ANCESTORS: usize = 8;
const MAX_OPTIONS: usize = 32;
/// Each reading finds one fault, and most mistakes have an echo or two.
const MAX_READINGS: usize = 4 * MAX_MISTAKES;
const EVERY_KEY: &str = "*";
const BUILT_IN_OPTIONS: [&str; 11] =
    ["width", "height", "start", "pie", "all", "game", "rules", "castling", "hands", "dice", "count"];

#[derive(Clone, Debug, Default)]
pub(in crate::rules_file) struct Document {
    pub name: String,
    pub about: String,
    pub values: Values,
    pub options: BTreeMap<String, Declared>,
    /// Each file with the keys that it sets, the remotest ancestor first.
    files: Vec<(TomlFile, Vec<String>)>,
    /// Those of syntax. No other mistake is told of their lines.
    slips: Mistakes,
    /// The keys that are wrong by themselves, and were left out of `values`.
    mistakes: Mistakes,
    doubts: Doubts,
}

/// The files that a text may extend.
struct Reach {
    /// The files on the way here.
    opened: Vec<PathBuf>,
    /// If given, no file outside this folder is opened.
    folder: Option<PathBuf>,
}

impl Document {
    /// Reads as much as can be made out. [`check`](Self::check) tells the mistakes.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self::merge(read_file(path)?, Some(Reach { opened: vec![identity(path)], folder: None }), 0))
    }

    /// The same for text that stands in for the file at `path`. It may extend only the files of that folder.
    pub fn draft(path: &Path, text: &str) -> Result<Self, FileError> {
        let folder = identity(path.parent().unwrap_or(Path::new("")));
        let reach = Reach { opened: vec![identity(path)], folder: Some(folder) };
        Ok(Self::merge(mend_text(path, text)?, Some(reach), 0))
    }

    /// The same for text, which may extend the library, but never makes us open a file.
    pub fn parse(name: &str, text: &str) -> Result<Self, FileError> {
        Ok(Self::merge(mend_text(Path::new(name), text)?, None, 0))
    }

    /// Without a `reach`, no file may be opened.
    fn merge(Mended { file, slips, has_gaps }: Mended, reach: Option<Reach>, depth: usize) -> Self {
        let mut table = file.table.clone();
        let mut findings = Findings::default();
        let version = take_version(&mut table).unwrap_or_else(|reason| {
            // Nothing else can be judged in a format that we do not know.
            findings.refuse("format-version", reason);
            findings.doubts.push(EVERY_KEY.to_owned());
            table.clear();
            None
        });
        let parent = take_text(&mut table, "extends", &mut findings).and_then(|name| {
            let parent = Self::parent(&file, &name, reach, depth);
            parent.map_err(|reason| findings.refuse("extends", reason)).ok()
        });
        let mut document = parent.unwrap_or_default();
        let paths = document.absorb(table, &mut findings);
        if has_gaps || findings.doubts.iter().any(|path| path == "extends") {
            document.doubts.add(EVERY_KEY);
        }
        findings.doubts.iter().for_each(|keys| document.doubts.add(keys));
        let unnamed = Fault::new("name", "is missing: begin the file with name = \"my-game\"");
        if document.name.is_empty() && !document.doubts.explain(&unnamed, true) {
            findings.faults.push(unnamed);
        }
        document.slips.add(slips);
        for fault in findings.faults.iter().take(MAX_MISTAKES) {
            document.mistakes.add(file.error_at(&fault.path, told(fault)));
        }
        document.files.push((file, paths));
        if version == Some(1) && document.depends_on_dialect() {
            document.values.dialect = Dialect::Format1;
        }
        document
    }

    fn parent(file: &TomlFile, name: &str, reach: Option<Reach>, depth: usize) -> Result<Self, String> {
        if depth >= MAX_ANCESTORS {
            return Err(format!("a file may extend at most {MAX_ANCESTORS} others, one through the next"));
        }
        if let Some((name, text)) = library_file(name) {
            let parent = TomlFile::mend(Path::new(&format!("the library's {name}")), text);
            return Ok(Self::merge(parent, None, depth + 1));
        }
        let Some(mut reach) = reach.filter(|_| name.to_lowercase().ends_with(".toml")) else {
            let hint = expected(name, library_names());
            return Err(format!("`{name}` is no game of the library, nor a .toml file to open{hint}"));
        };
        let path = file.path.parent().unwrap_or(Path::new("")).join(name);
        let is_outside = |folder: &PathBuf| {
            Path::new(name).file_name() != Some(name.as_ref()) || !identity(&path).starts_with(folder)
        };
        if reach.folder.as_ref().is_some_and(is_outside) {
            return Err(format!(
                "`{name}` is not in this game's folder: copy it there, and give its name alone"
            ));
        }
        if reach.opened.contains(&identity(&path)) {
            return Err(format!("`{name}` extends this file in its turn, so they form a circle"));
        }
        reach.opened.push(identity(&path));
        let parent = read_file(&path).map_err(|error| format!("`{name}` {}", error.reason))?;
        Ok(Self::merge(parent, Some(reach), depth + 1))
    }

    /// Takes in one file's sound keys, and lists them.
    fn absorb(&mut self, mut table: Table, findings: &mut Findings) -> Vec<String> {
        let name = take_text(&mut table, "name", findings).map(|name| normalise(&name).replace(' ', "-"));
        if let Some(Err(reason)) = name.as_deref().map(names::check) {
            findings.refuse("name", reason);
        }
        self.name = name.unwrap_or_default();
        self.about = take_text(&mut table, "about", findings).unwrap_or_default();
        let options = take(&mut table, "options");
        let changes = changes_in(&table, "", findings);
        self.values.change(&changes);
        match options {
            Some(Value::Boolean(false)) => self.options.clear(),
            Some(Value::Table(options)) => {
                for (name, option) in &options {
                    let name = normalise(name);
                    self.declare(&name, option, findings);
                    if self.options.len() > MAX_OPTIONS {
                        let reason = format!("is past the limit of {MAX_OPTIONS} options");
                        findings.refuse(&format!("options.{name}"), reason);
                        break;
                    }
                }
            }
            Some(_) => findings.refuse("options", "is a table: write [options.NAME]"),
            None => {}
        }
        changes.into_iter().map(|(path, _)| path).collect()
    }

    fn declare(&mut self, name: &str, option: &Value, findings: &mut Findings) {
        let at = format!("options.{name}");
        if let Err(reason) = names::check(name) {
            return findings.refuse(&at, reason);
        }
        if BUILT_IN_OPTIONS.contains(&name) {
            return findings.refuse(&at, "has a meaning in every game: choose another name");
        }
        self.options.remove(name);
        match option {
            Value::Boolean(false) => {}
            Value::Table(table) => {
                self.options
                    .extend(Declared::read(table, &at, findings).map(|option| (name.to_owned(), option)));
            }
            _ => findings.refuse(&at, format!("is a table: write [{at}], and under it what it changes")),
        }
    }

    /// What `read` makes of the values, or else every mistake, with the `faults` that the caller has found.
    ///
    /// `read` stops at its first fault. So the key at fault is set aside and the rest are read again, until they pass.
    pub fn check<T>(
        &self,
        faults: &[Fault],
        read: impl Fn(&Values) -> Result<T, Fault>,
    ) -> Result<T, Mistakes> {
        let mut found = self.mistakes.all().to_vec();
        let mut values = self.values.clone();
        let mut doubts = self.doubts.clone();
        let real = faults.iter().filter(|fault| !doubts.explain(fault, !values.has_within(&fault.path)));
        found.extend(real.map(|fault| self.locate(fault)));
        let mut rules = None;
        for _ in 0..MAX_READINGS {
            let fault = match read(&values) {
                Ok(read) => {
                    rules = Some(read);
                    break;
                }
                Err(fault) => fault,
            };
            if !doubts.explain(&fault, !values.has_within(&fault.path)) {
                found.push(self.locate(&fault));
            }
            let table = fault.path.rsplit_once('.').map(|(table, _)| table);
            let culprit = [fault.path.as_str()].into_iter().chain(table).find(|path| values.has_within(path));
            let Some(culprit) = culprit else { break };
            values.remove(culprit);
            doubts.add(culprit);
        }
        let has_slip = |mistake: &Mistake| {
            self.slips.all().iter().any(|slip| slip.file == mistake.file && slip.line == mistake.line)
        };
        let mut mistakes = self.slips.clone();
        found.into_iter().filter(|mistake| !has_slip(mistake)).for_each(|mistake| mistakes.add(mistake));
        rules.filter(|_| mistakes.all().is_empty()).ok_or(mistakes)
    }

    /// The fault at its line, in the last file that speaks of its key or else of its table.
    pub fn locate(&self, fault: &Fault) -> Mistake {
        let table = fault.path.rsplit_once('.').map_or(fault.path.as_str(), |(table, _)| table);
        let speaking_of = |path: &str| {
            self.files.iter().rposition(|(_, paths)| paths.iter().any(|key| is_within(key, path)))
        };
        let own = self.files.len() - 1;
        let source = speaking_of(&fault.path).or_else(|| speaking_of(table)).unwrap_or(own);
        let (file, _) = &self.files[source];
        if source != own && !file.path.exists() {
            // The library is sound, so the cause lies in what the user's file changes.
            let reason = format!(
                "{} (the key is inherited from {}: set it in this file)",
                told(fault),
                file.path.display()
            );
            return self.files[own].0.mistake_at("extends", reason);
        }
        file.mistake_at(&fault.path, told(fault))
    }

    /// The rules as a file that stands alone, in the one text that all spellings of them share.
    pub fn normal_text(&self) -> String {
        format!("format-version = {}\nname = \"{}\"\n{}", self.format(), self.name, self.body())
    }

    /// The lowest format in which the text has its meaning.
    fn format(&self) -> u32 {
        if self.values.dialect != Dialect::Format1 && self.depends_on_dialect() { 2 } else { 1 }
    }

    fn depends_on_dialect(&self) -> bool {
        let settings = self.options.values().flat_map(Declared::settings);
        self.values.essentials().into_iter().chain(settings).any(|(path, value)| {
            Key::at(&path).is_ok_and(Key::takes_betza)
                && value.is_some_and(|value| value.split('+').any(betza::depends_on_dialect))
        })
    }

    /// The same with `about` and each `help`, which the hash leaves out.
    pub fn described_text(&self) -> String {
        let line = |path: &str, prose: &str| format!("{} = {}\n", written_path(path), Value::from(prose));
        let helps =
            self.options.iter().map(|(name, option)| line(&format!("options.{name}.help"), &option.help));
        self.normal_text() + &line("about", &self.about) + &helps.collect::<String>()
    }

    pub fn hash(&self) -> String {
        let format =
            if self.format() == 1 { String::new() } else { format!("format-version = {}\n", self.format()) };
        Sha256::digest(format + &self.body()).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
    }

    fn body(&self) -> String {
        let options = self.options.iter().map(|(name, option)| option.write(name));
        write_changes(&self.values.essentials(), "") + &options.collect::<String>()
    }
}

fn read_file(path: &Path) -> Result<Mended, FileError> {
    Ok(TomlFile::mend(path, &read_text(path, MAX_FILE_BYTES)?))
}

fn mend_text(path: &Path, text: &str) -> Result<Mended, FileError> {
    if text.len() as u64 > MAX_FILE_BYTES {
        let reason = format!("is larger than the limit of {} KiB", MAX_FILE_BYTES >> 10);
        return Err(FileError { path: path.to_owned(), line: None, reason });
    }
    Ok(TomlFile::mend(path, text))
}

/// The format that a file states, if it does.
fn take_version(table: &mut Table) -> Result<Option<u64>, String> {
    let Some(version) = take(table, "format-version") else { return Ok(None) };
    let number = version.as_integer().and_then(|number| number.try_into().ok());
    let number = number.ok_or("the file has a format that is no number")?;
    check_version(number, FORMAT_VERSION).map_err(|reason| format!("the file {reason}"))?;
    Ok(Some(number))
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn told(Fault { path, reason, .. }: &Fault) -> String {
    format!("{}: {reason}", path.replace(char::is_control, " "))
}
