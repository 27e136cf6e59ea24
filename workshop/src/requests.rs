//! The page's requests. Each names a game by its file, and none can name a command.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use evenboard_env::AnyGame;
use evenboard_env::plumbing::MAX_FILE_BYTES;
use evenboard_env::plumbing::editing::vocabulary;
use evenboard_page::{Answer, Refusal, read};
use evenboard_support::files::{read_bytes, write_error};
use evenboard_support::names::normalise;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::edits::{self, Outline, Placing};
use crate::folder::{Place, check_size};
use crate::game_file::{GameFile, Version};
use crate::jobs::{Jobs, Kind, State, locked};
use crate::work::{Settings, Work};
use crate::{draft, gallery};

/// Room for two texts of the largest size, whatever JSON makes of their quotes and line ends.
pub const MAX_REQUEST_BYTES: usize = 5 * MAX_FILE_BYTES as usize;
const MAX_DOCUMENT_BYTES: u64 = 256 << 20;
/// Each edit that is left alone for a moment gets a bot. So many of those are kept, besides the versions' own.
const KEPT_DRAFTS: usize = 8;

/// The requests that are about a text, which need not be saved.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum TextRequest {
    Check,
    Moves { square: String, letter: char },
    Place { changes: Vec<Placing> },
    Reshape(Outline),
    Save { base: String },
    Keep,
    Start { kind: Kind },
    Adopt { proposal: usize },
}

#[derive(Deserialize)]
struct AboutText {
    file: String,
    text: String,
    #[serde(flatten)]
    request: TextRequest,
}

#[derive(Deserialize)]
struct AboutFile {
    file: String,
    /// The rules whose work is asked about.
    variant: Option<String>,
}

#[derive(Deserialize)]
struct Create {
    name: String,
    from: String,
}

#[derive(Deserialize)]
struct Stop {
    kind: Kind,
}

/// The back end for one folder.
pub struct Workshop {
    folder: Place,
    /// The file that the command named.
    first_file: Option<String>,
    settings: Settings,
    jobs: Jobs,
    /// Held while a rules file is compared and written.
    writing: Mutex<()>,
}

impl Workshop {
    /// A workshop in the folder of `path`, which is that folder itself or a rules file that may be yet to be made.
    pub fn open(path: &Path, settings: Settings) -> Answer<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
        let (folder, first_file) = match real.parent().zip(real.file_name()).filter(|_| !real.is_dir()) {
            Some((folder, name)) => (Place::root(folder)?, Some(name.to_string_lossy().into_owned())),
            None => (Place::root(&real)?, None),
        };
        if let Some(name) = &first_file {
            let file = GameFile::named(&folder, name)?;
            if file.rules.text()?.is_some_and(|text| !text.trim().is_empty()) {
                GameFile::open(&folder, name)?;
            }
            file.read()?;
        }
        Ok(Self { folder, first_file, settings, jobs: Jobs::default(), writing: Mutex::default() })
    }

    /// Answers the request `name`, whose arguments are JSON.
    pub fn call(&self, name: &str, request: &[u8]) -> Answer {
        match name {
            "hello" => Ok(self.hello()),
            "gallery" => self.gallery(),
            "create" => self.create(read(request)?),
            "read" => self.read(read(request)?),
            "status" => self.status(read(request)?),
            "versions" => self.versions(read(request)?),
            "text" => self.about_text(read(request)?),
            "stop" => read(request).map(|Stop { kind }| self.jobs.stop(kind)).map(|()| json!({})),
            _ => Err(Refusal::bad_request(format!("there is no request `{name}`"))),
        }
    }

    /// The rules of a folder of work, and the path of one of its bots.
    pub fn table(&self, file: &str, variant: &str, bot: Option<&str>) -> Answer<(String, Option<PathBuf>)> {
        let file = self.game(file)?;
        let work = Work(file.shelf.join(variant)?);
        let bot = bot.map(|name| work.within(&["bot", name])).transpose()?;
        Ok((work.rules()?, bot.map(|bot| bot.path().to_owned())))
    }

    /// The game that these rules would be in one of the folder's files.
    pub fn compile(&self, file: &str, rules: &str) -> Answer<AnyGame> {
        Ok(self.game(file)?.compile(rules)?)
    }

    /// A report or an exported page, by its path within a game's work.
    pub fn document(&self, file: &str, path: &str) -> Answer<Vec<u8>> {
        let names: Vec<_> = path.split('/').collect();
        let place = Work(self.game(file)?.shelf).within(&names)?;
        if !path.ends_with(".html") {
            return Err(Refusal::bad_request(format!("`{path}` is not a page")));
        }
        read_bytes(place.path(), MAX_DOCUMENT_BYTES)
            .map_err(|error| Refusal::bad_request(format!("`{path}` cannot be read: {error}")))
    }

    fn game(&self, name: &str) -> Answer<GameFile> {
        GameFile::open(&self.folder, name)
    }

    fn hello(&self) -> Value {
        // A browser keeps unsaved text under this, so that another folder on the same port does not get it.
        let mut id = DefaultHasher::new();
        self.folder.path().hash(&mut id);
        json!({
            "folder": self.folder.path().file_name().map(|name| name.to_string_lossy()),
            "id": format!("{:x}", id.finish()),
            "file": self.first_file,
            "is_file_new": self.first_file.as_ref().is_some_and(|name| self.game(name).is_err()),
            "max_text_bytes": MAX_FILE_BYTES,
            "vocabulary": vocabulary(),
        })
    }

    fn gallery(&self) -> Answer {
        let card = |name: &String| {
            let file = self.game(name).ok()?;
            let game = file.compile(&file.rules.text().ok()??).ok();
            let mut card = game.as_ref().map_or_else(|| json!({}), gallery::card);
            card["file"] = name.as_str().into();
            card["verdict"] = game.and_then(|game| Work::of(&file, &game).ok()?.verdict()).into();
            Some(card)
        };
        let mut cards = gallery::cards()?;
        cards["own"] = self.folder.names().iter().filter_map(card).collect();
        Ok(cards)
    }

    fn create(&self, Create { name, from }: Create) -> Answer {
        let name = normalise(&name).replace(' ', "-");
        let text = gallery::first_text(&name, &from)?;
        let name = format!("{name}.toml");
        let file = GameFile::named(&self.folder, &name)?;
        let _writing = locked(&self.writing);
        if file.rules.path().exists() {
            return Err(Refusal::bad_request(format!("this folder already has {name}; choose another name")));
        }
        file.save(&text, "")?;
        file.keep(&text)?;
        Ok(json!({ "file": name }))
    }

    fn read(&self, request: AboutFile) -> Answer {
        let _writing = locked(&self.writing);
        let file = self.game(&request.file)?;
        Ok(json!({ "text": file.read()?, "is_missing": !file.rules.path().exists() }))
    }

    /// Each kind of work for one set of rules, and whether that kind is busy with other rules.
    fn status(&self, request: AboutFile) -> Answer {
        let work = Work(self.game(&request.file)?.shelf.join(&request.variant.unwrap_or_default())?);
        let of_kind = |kind| {
            // The state comes first, so that a job is never seen to be over before its results are there.
            let (folder, state) = self.jobs.latest(kind).unwrap_or((PathBuf::new(), State::Idle));
            let is_here = folder == work.0.path();
            let mut status = work.results(kind);
            status["is_busy_elsewhere"] = (!is_here && state == State::Running).into();
            status["job"] = json!(if is_here { state } else { State::Idle });
            status
        };
        Ok(json!({
            "check": of_kind(Kind::Check),
            "bot": of_kind(Kind::Bot),
            "study": of_kind(Kind::Study),
            "fix": of_kind(Kind::Fix),
            "page": of_kind(Kind::Page),
            "verdict": work.verdict(),
        }))
    }

    fn versions(&self, request: AboutFile) -> Answer {
        let file = self.game(&request.file)?;
        let entry = |Version { number, text, time }| {
            let game = file.compile(&text).ok();
            json!({
                "number": number,
                "time": time,
                "text": text,
                "view": game.as_ref().map(|game| gallery::card(game)["view"].take()),
                "verdict": game.and_then(|game| Work::of(&file, &game).ok()?.verdict()),
            })
        };
        Ok(file.versions().into_iter().map(entry).collect())
    }

    fn about_text(&self, AboutText { file, text, request }: AboutText) -> Answer {
        let file = self.game(&file)?;
        check_size(&text)?;
        match request {
            TextRequest::Check => draft::check(&file, &text),
            TextRequest::Moves { square, letter } => Ok(json!(draft::moves(&file, &text, &square, letter)?)),
            TextRequest::Place { changes } => {
                let edited = edits::place(&text, &file.compile_board(&text)?, &changes)?;
                // With a mistake there would be no board to click on, and so no way to mend it by clicking.
                file.compile_board(&edited).map_err(edits::first_mistake)?;
                Ok(json!({ "text": edited }))
            }
            TextRequest::Reshape(outline) => {
                Ok(json!({ "text": edits::reshape(&text, &file.compile_board(&text)?, &outline)? }))
            }
            TextRequest::Save { base } => {
                let _writing = locked(&self.writing);
                Ok(json!({ "displaced": file.save(&text, &base)? }))
            }
            TextRequest::Keep => Ok(json!({ "number": self.keep(&file, &text)? })),
            TextRequest::Start { kind } => self.start(&file, &text, kind),
            TextRequest::Adopt { proposal } => self.adopt(&file, &text, proposal),
        }
    }

    fn keep(&self, file: &GameFile, text: &str) -> Answer<u32> {
        let _writing = locked(&self.writing);
        file.keep(text)
    }

    fn start(&self, file: &GameFile, text: &str, kind: Kind) -> Answer {
        let game = file.compile(text)?;
        let work = Work::of(file, &game)?;
        work.prepare(&game, text)?;
        if matches!(kind, Kind::Study | Kind::Fix | Kind::Page) {
            self.keep(file, text)?;
        }
        if let Some(order) = work.order(kind, &self.settings)? {
            self.jobs.start(order).map_err(write_error(work.0.path()))?;
        }
        if kind == Kind::Bot {
            drop_old_drafts(file, &self.settings);
        }
        Ok(json!({ "variant": game.variant().to_string() }))
    }

    /// The text with one of the fix's proposals in it. Both it and the text before it become versions.
    fn adopt(&self, file: &GameFile, text: &str, index: usize) -> Answer {
        let (proposed, measured) = Work::of(file, &file.compile(text)?)?.proposal(index)?;
        let edited = edits::adopt(file, text, &proposed)?;
        Work::of(file, &file.compile(&edited)?)?.note_proposed(&measured)?;
        self.keep(file, text)?;
        Ok(json!({ "number": self.keep(file, &edited)?, "is_rewritten": edited == proposed, "text": edited }))
    }
}

/// Removes the bots of all but the latest rules that were only passed through.
fn drop_old_drafts(file: &GameFile, settings: &Settings) {
    let drafts = || {
        let all = file.shelf.names().into_iter().filter_map(|name| file.shelf.join(&name).ok().map(Work));
        all.filter(|work| work.is_scratch(settings)).collect::<Vec<_>>()
    };
    if drafts().len() <= KEPT_DRAFTS {
        return;
    }
    let mut works = file
        .versions()
        .into_iter()
        .filter_map(|version| Work::of(file, &file.compile(&version.text).ok()?).ok());
    if works.try_for_each(|work| work.mark_as_kept()).is_err() {
        return;
    }
    let mut drafts = drafts();
    drafts.sort_by_key(Work::last_used);
    drafts.iter().rev().skip(KEPT_DRAFTS).for_each(Work::remove_unless_in_use);
}
