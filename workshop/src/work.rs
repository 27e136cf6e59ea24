//! The folder of all that was worked out for one set of rules: the commands that fill it, and what they leave.

use std::ffi::OsString;
use std::process::Command;

use evenboard_env::AnyGame;
use evenboard_env::plumbing::{described_rules, remember};
use evenboard_eval::plumbing::snapshots_in;
use evenboard_page::{Answer, Refusal};
use evenboard_support::files::read_bytes;
use evenboard_support::lock::FolderLock;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use crate::folder::Place;
use crate::game_file::GameFile;
use crate::jobs::{Kind, Order};

const RULES: &str = "rules.toml";
const FINAL_BOT: &str = "final.bot";
const RUN_CONFIG: &str = "config.toml";
/// An empty file that marks the work of one of the versions.
const KEPT: &str = "kept";
const PAGE: &str = "page.html";
/// What `fix` found for these rules, when it proposed them.
const PROPOSED: &str = "proposed.json";
const PROPOSED_FORMAT: u32 = 1;
/// The training is cut into this many parts, and the first gives the first bot.
const SNAPSHOTS: usize = 12;
const MAX_RESULT_BYTES: u64 = 64 << 20;

/// How the workshop runs its commands.
pub struct Settings {
    /// The program, and any arguments, that are the `evenboard` command.
    pub launcher: Vec<OsString>,
    /// How long the bot trains.
    pub bot_minutes: f64,
    /// More arguments for each study and each fix.
    pub study_words: Vec<String>,
}

fn name_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Check => "check",
        Kind::Bot => "bot",
        Kind::Study => "study",
        Kind::Fix => "fix",
        Kind::Page => "page",
    }
}

pub struct Work(pub Place);

impl Work {
    pub fn of(file: &GameFile, game: &AnyGame) -> Answer<Self> {
        file.shelf.join(&game.variant().to_string()).map(Self)
    }

    /// Writes the rules for the commands to read: as the inventor has them, unless they need another file.
    pub fn prepare(&self, game: &AnyGame, text: &str) -> Answer<()> {
        let stands_alone = remember(text).is_ok();
        let whole = described_rules(game.variant()).filter(|_| !stands_alone);
        self.0.join(RULES)?.write(whole.as_deref().unwrap_or(text))
    }

    pub fn rules(&self) -> Answer<String> {
        self.0.join(RULES)?.text()?.ok_or_else(|| Refusal::bad_request("these rules are no longer at hand"))
    }

    /// The command for a kind of work, or `None` if that is done and cannot be taken further.
    pub fn order(&self, kind: Kind, settings: &Settings) -> Answer<Option<Order>> {
        let name = name_of(kind);
        // The command must not follow a link out of the folder either.
        self.0.join(if kind == Kind::Page { PAGE } else { name })?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let line = match kind {
            Kind::Check if self.warnings().is_some() => return Ok(None),
            Kind::Check => format!("check {RULES}"),
            Kind::Bot if self.bot().is_some_and(|bot| bot == FINAL_BOT) => return Ok(None),
            Kind::Bot => format!(
                "train {RULES} --out bot --resume --minutes {} --threads {} --balance-games 8 \
                 --set checkpoints.snapshots={SNAPSHOTS} --set monitor.checks=0",
                settings.bot_minutes,
                cores.div_ceil(2),
            ),
            Kind::Study | Kind::Fix => format!("{name} {RULES} --out {name} --resume"),
            Kind::Page => {
                let bot = self
                    .bot()
                    .ok_or_else(|| Refusal::bad_request("there is no bot yet to put in the page"))?;
                format!("export bot/{bot} --variant {RULES} --out {PAGE} --force")
            }
        };
        let (program, first_words) = settings.launcher.split_first().expect("a launcher has a program");
        let mut command = Command::new(program);
        command.args(first_words).args(line.split_whitespace()).args(["--json", "--background"]);
        if matches!(kind, Kind::Study | Kind::Fix) {
            command.args(&settings.study_words);
        }
        let beside =
            |ending: &str| self.0.join(&format!("{name}.{ending}")).map(|file| file.path().to_owned());
        let folder = self.0.path().to_owned();
        Ok(Some(Order { kind, command, folder, output: beside("out")?, log: beside("log")? }))
    }

    /// What the page shows of a kind of work.
    pub fn results(&self, kind: Kind) -> Value {
        let name = name_of(kind);
        let measured = |answer: Option<Value>| {
            json!({
                "is_begun": self.written_at(&[name]).is_some(),
                "progress": self.json(&[name, "progress.json"]),
                "answer": answer,
                "report": self.written_at(&[name, "report.html"]),
            })
        };
        match kind {
            Kind::Check => json!({ "warnings": self.warnings() }),
            Kind::Bot => {
                let bot = self.bot();
                let parts =
                    if bot.as_deref() == Some(FINAL_BOT) { SNAPSHOTS } else { self.snapshots().len() };
                json!({ "bot": bot, "done": parts as f64 / SNAPSHOTS as f64 })
            }
            Kind::Study => measured(self.studied()),
            Kind::Fix => {
                measured(self.fixed().map(|fix| pick(&fix, &["summary", "proposals", "aim", "finished"])))
            }
            Kind::Page => json!({ "written_at": self.written_at(&[PAGE]) }),
        }
    }

    /// The best evidence on whether these rules are fair.
    pub fn verdict(&self) -> Option<Value> {
        self.own_verdict().or_else(|| self.under_other_names().iter().find_map(Self::own_verdict))
    }

    /// The work on the same rules from before the game was renamed. A folder's name ends in the hash of its rules.
    fn under_other_names(&self) -> Vec<Self> {
        let hash = |place: &Place| Some(place.path().file_name()?.to_str()?.rsplit_once('@')?.1.to_owned());
        let own = hash(&self.0);
        self.0.siblings().into_iter().filter(|other| own.is_some() && hash(other) == own).map(Self).collect()
    }

    fn own_verdict(&self) -> Option<Value> {
        let found_by_fix = || Some(verdict_in(self.fixed()?.get("base")?));
        self.studied().or_else(found_by_fix).or_else(|| self.json(&[PROPOSED]))
    }

    /// The rules file of one of the fix's proposals, and what was measured of it.
    pub fn proposal(&self, index: usize) -> Answer<(String, Value)> {
        let missing = || Refusal::bad_request("that proposal has no rules file");
        let fix = self.fixed().ok_or_else(missing)?;
        let mut proposal =
            fix["proposals"].get(index).filter(|entry| entry.is_object()).ok_or_else(missing)?.clone();
        proposal["aim"] = fix["aim"].clone();
        let path: Vec<_> =
            ["fix"].into_iter().chain(proposal["rules"].as_str().ok_or_else(missing)?.split('/')).collect();
        Ok((self.within(&path)?.text()?.ok_or_else(missing)?, proposal))
    }

    pub fn note_proposed(&self, proposal: &Value) -> Answer<()> {
        let mut kept = pick(proposal, &["verdict", "score", "interval", "aim"]);
        kept["format_version"] = PROPOSED_FORMAT.into();
        self.0.join(PROPOSED)?.write(&kept.to_string())
    }

    /// Whether it holds only what the workshop began unasked: the check, and a bot that nobody has trained further.
    pub fn is_scratch(&self, settings: &Settings) -> bool {
        let is_unasked = |name: &String| {
            [RULES, "bot", "bot.out", "bot.log", "check.out", "check.log"].contains(&name.as_str())
        };
        let has_own_budget = |config: String| {
            let minutes = config.parse::<DocumentMut>().ok().and_then(|keys| keys.get("minutes")?.as_float());
            minutes == Some(settings.bot_minutes)
        };
        let config = self.within(&["bot", RUN_CONFIG]).and_then(|file| file.text());
        let names = self.0.names();
        !names.is_empty()
            && names.iter().all(is_unasked)
            && config.is_ok_and(|text| text.is_none_or(has_own_budget))
    }

    /// From now on it is not scratch.
    pub fn mark_as_kept(&self) -> Answer<()> {
        if self.0.path().exists() { self.0.join(KEPT)?.write("") } else { Ok(()) }
    }

    /// One that cannot be removed now stays until the next time.
    pub fn remove_unless_in_use(&self) {
        let lock = self.0.join("bot").map(|run| FolderLock::claim(run.path(), RUN_CONFIG));
        if matches!(lock, Ok(Ok(_))) {
            drop(lock);
            std::fs::remove_dir_all(self.0.path()).ok();
        }
    }

    pub fn last_used(&self) -> Option<u64> {
        self.written_at(&[RULES])
    }

    pub fn within(&self, path: &[&str]) -> Answer<Place> {
        path.iter().try_fold(self.0.clone(), |place, name| place.join(name))
    }

    /// The file name of the most trained bot.
    fn bot(&self) -> Option<String> {
        let is_finished = self.written_at(&["bot", FINAL_BOT]).is_some();
        if is_finished { Some(FINAL_BOT.to_owned()) } else { self.snapshots().pop() }
    }

    fn snapshots(&self) -> Vec<String> {
        let files = self.0.join("bot").map(|run| snapshots_in(run.path())).unwrap_or_default();
        files.iter().filter_map(|(_, file)| Some(file.file_name()?.to_str()?.to_owned())).collect()
    }

    fn warnings(&self) -> Option<Value> {
        self.json(&["check.out"])?.get("warnings").cloned()
    }

    fn studied(&self) -> Option<Value> {
        let study = self.json(&["study", "study.json"])?;
        study["variants"].get(0).map(verdict_in)
    }

    fn fixed(&self) -> Option<Value> {
        self.json(&["fix", "fix.json"])
    }

    /// `None` until the file is whole.
    fn json(&self, path: &[&str]) -> Option<Value> {
        serde_json::from_slice(&read_bytes(self.within(path).ok()?.path(), MAX_RESULT_BYTES).ok()?).ok()
    }

    /// In milliseconds since 1970.
    fn written_at(&self, path: &[&str]) -> Option<u64> {
        let time = self.within(path).ok()?.path().metadata().ok()?.modified().ok()?;
        Some(time.duration_since(std::time::UNIX_EPOCH).ok()?.as_millis() as u64)
    }
}

fn verdict_in(judgement: &Value) -> Value {
    pick(judgement, &["verdict", "score", "interval", "proven", "decided", "ordinary", "ordinary_verdict"])
}

fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|&key| (key, object[key].clone())).collect()
}
