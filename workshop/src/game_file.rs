//! One rules file with its versions. No text is written over without being kept.

use std::time::UNIX_EPOCH;

use evenboard_env::plumbing::load_draft;
use evenboard_env::{AnyGame, EnvError, Variant};
use evenboard_page::{Answer, Refusal};

use crate::folder::Place;
use crate::toml_keys::Editor;

const LAST_SEEN: &str = "last-seen.toml";

pub struct GameFile {
    pub rules: Place,
    /// The folder beside it that holds its versions and its work.
    pub shelf: Place,
}

pub struct Version {
    pub number: u32,
    pub text: String,
    /// Seconds since 1970.
    pub time: u64,
}

impl GameFile {
    /// The file of this name, whatever it holds.
    pub fn named(folder: &Place, name: &str) -> Answer<Self> {
        let rules = folder.join(name)?;
        let stem = name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("toml"));
        let (stem, _) = stem.ok_or_else(|| Refusal::bad_request(format!("`{name}` is not a .toml file")))?;
        Ok(Self { rules, shelf: folder.join(&format!("{stem}.workshop"))? })
    }

    /// The same, if it is a game. One that the workshop has opened stays one, however it is mangled.
    pub fn open(folder: &Place, name: &str) -> Answer<Self> {
        let file = Self::named(folder, name)?;
        let holds_rules = || !AnyGame::catalogue().names_file(&file.rules.path().to_string_lossy());
        if !file.shelf.path().is_dir() && !holds_rules() {
            return Err(Refusal::bad_request(format!("`{name}` is not a rules file of this folder")));
        }
        Ok(file)
    }

    /// The game that `text` would be, if it were saved here.
    pub fn compile(&self, text: &str) -> Result<AnyGame, EnvError> {
        AnyGame::new(Variant::new(&load_draft(self.rules.path(), text)?))
    }

    /// The same, but without the text's endings if they are at fault. An ending may need a piece that is yet to be
    /// placed, and that is done on the board.
    pub fn compile_board(&self, text: &str) -> Result<AnyGame, EnvError> {
        self.compile(text).or_else(|error| {
            let Ok(mut editor) = Editor::new(text) else { return Err(error) };
            editor.remove_own("endings");
            self.compile(&editor.text()).or(Err(error))
        })
    }

    /// The text on the disk. If another program has replaced it, what was there before becomes a version.
    pub fn read(&self) -> Answer<String> {
        let copy = self.shelf.join(LAST_SEEN)?;
        let seen = copy.text()?;
        // An editor that saves may take the file away for a moment.
        let Some(text) = self.rules.text()? else { return Ok(seen.unwrap_or_default()) };
        if seen.as_ref() != Some(&text) {
            seen.map(|seen| self.keep(&seen)).transpose()?;
            copy.write(&text)?;
        }
        Ok(text)
    }

    /// Saves `text`, which was made from `base`. If the file has changed since then, it gives the number of the
    /// version that keeps that change.
    pub fn save(&self, text: &str, base: &str) -> Answer<Option<u32>> {
        let current = self.read()?;
        let displaced = (current != base && current != text).then(|| self.keep(&current)).transpose()?;
        let has_returns = self.rules.stored_text()?.is_some_and(|stored| stored.contains("\r\n"));
        self.rules.write(&text.replace('\n', if has_returns { "\r\n" } else { "\n" }))?;
        self.shelf.join(LAST_SEEN)?.write(text)?;
        Ok(displaced)
    }

    /// Makes `text` a version, unless it is one already, and gives its number.
    pub fn keep(&self, text: &str) -> Answer<u32> {
        if let Some(same) = self.versions().iter().find(|version| version.text == text) {
            return Ok(same.number);
        }
        let number = self.version_numbers().last().map_or(1, |last| last.saturating_add(1));
        self.version_file(number)?.write(text)?;
        Ok(number)
    }

    /// Those that can be read, the oldest first.
    pub fn versions(&self) -> Vec<Version> {
        let read = |number| {
            let file = self.version_file(number).ok()?;
            let time = file.path().metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some(Version { number, text: file.text().ok()??, time: time.as_secs() })
        };
        self.version_numbers().into_iter().filter_map(read).collect()
    }

    fn version_numbers(&self) -> Vec<u32> {
        let number = |name: &String| name.strip_prefix("version-")?.strip_suffix(".toml")?.parse().ok();
        let mut numbers: Vec<_> = self.shelf.names().iter().filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    fn version_file(&self, number: u32) -> Answer<Place> {
        self.shelf.join(&format!("version-{number}.toml"))
    }
}
