//! Agents as text: `name` or `name:key=value,...`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use evenboard_env::{Game, Variant};
use evenboard_support::lines::{check_length, excerpt};
use evenboard_support::names::{expected, normalise};

use crate::baselines::{Mcts, Minimax, Random};
use crate::bot::AgentFile;
use crate::engines::{self, EngineOptions, Protocol};
use crate::given_effort::{GivenEffort, WorkUnit};
use crate::loans::{self, Lent};
use crate::search::MAX_SIMULATIONS;
use crate::solver::perfect;
use crate::{AgentError, Bot, Contestant, Effort, SearchMethod};

const NAMES: [&str; 11] = [
    "random",
    "greedy",
    "minimax",
    "mcts",
    "perfect",
    "bot",
    "untrained",
    "FILE.bot",
    "FILE.onnx",
    "ugi:COMMAND",
    "gtp:COMMAND",
];
const METHODS: [(&str, SearchMethod); 3] =
    [("auto", SearchMethod::Auto), ("gumbel", SearchMethod::Gumbel), ("alpha-beta", SearchMethod::AlphaBeta)];
const MAX_MILLISECONDS: u32 = 3_600_000;

/// The setting for how much an agent searches.
#[derive(Clone, Copy)]
struct Work {
    key: &'static str,
    unit: WorkUnit,
    default: u32,
    most: u32,
}

const DEPTH: Work = Work { key: "depth", unit: WorkUnit::Depth, default: 2, most: Minimax::MAX_DEPTH };
const ROLLOUTS: Work =
    Work { key: "sims", unit: WorkUnit::Simulations, default: 1000, most: Mcts::MAX_SIMULATIONS };
const SIMULATIONS: Work = Work { default: Bot::DEFAULT_SIMULATIONS, most: MAX_SIMULATIONS, ..ROLLOUTS };

impl<G: Game> Contestant<G> {
    /// Reads an agent's text, such as `random`, `minimax:depth=2`, `mcts:ms=50` or `my.bot:sims=64`.
    ///
    /// `shipped` finds the file behind the name `bot`; pass `evenboard_bots::shipped`.
    pub fn parse<F>(text: &str, game: &G, shipped: F) -> Result<Self, AgentError>
    where
        F: FnOnce(&Variant) -> Option<&'static [u8]>,
    {
        let shipped = shipped(game.variant());
        let mut contestant = AgentSpec::read(text)?.seat(game, shipped)?;
        let game = game.clone();
        let read = move || Bot::from_bytes(shipped?, "the shipped bot").ok()?.appraising(&game);
        contestant.appraising.get_or_insert_with(|| Arc::new(read));
        Ok(contestant)
    }
}

#[derive(Clone, Debug)]
enum AgentKind {
    Random,
    Greedy,
    Minimax,
    Mcts,
    Perfect,
    Untrained,
    Shipped,
    File(AgentFile),
    Lent(Lent),
    Engine(EngineOptions),
}

/// An agent's text, checked and with its file read. It can then be seated at any variant with no I/O.
#[derive(Clone, Debug)]
pub struct AgentSpec {
    text: String,
    kind: AgentKind,
    /// Its canonical text, up to the settings.
    name: String,
    /// The rest of that text, from the colon on.
    settings: String,
    given: Option<GivenEffort>,
    method: SearchMethod,
}

impl AgentSpec {
    /// Reads the text, and the bot file if it names one.
    pub fn read(text: &str) -> Result<Self, AgentError> {
        let text = text.trim();
        check_length(text).map_err(|reason| AgentError::Spec { agent: excerpt(text), reason })?;
        let parts = Parts::split(text);
        let whole = match Protocol::split(text) {
            Some((protocol, command)) => Some(AgentKind::Engine(
                EngineOptions::parse(protocol, command).map_err(|reason| parts.error(reason))?,
            )),
            None if text.starts_with(loans::PREFIX) => Some(AgentKind::Lent(Lent::find(text)?)),
            None => None,
        };
        if let Some(kind) = whole {
            return Ok(Self {
                text: text.to_owned(),
                kind,
                name: text.to_owned(),
                settings: String::new(),
                given: None,
                method: SearchMethod::Auto,
            });
        }
        let mut name = normalise(parts.name);
        let (kind, work) = match name.as_str() {
            "random" => (AgentKind::Random, None),
            "greedy" => (AgentKind::Greedy, None),
            "minimax" => (AgentKind::Minimax, Some(DEPTH)),
            "mcts" => (AgentKind::Mcts, Some(ROLLOUTS)),
            "perfect" => (AgentKind::Perfect, None),
            "untrained" => (AgentKind::Untrained, Some(SIMULATIONS)),
            "bot" => (AgentKind::Shipped, Some(SIMULATIONS)),
            other
                if is_network_file(other)
                    || !other.is_empty() && AgentFile::resolve(Path::new(parts.name)).is_file() =>
            {
                name = parts.name.to_owned();
                (AgentKind::File(AgentFile::load(parts.name)?), Some(SIMULATIONS))
            }
            other if Path::new(parts.name).is_dir() && !other.is_empty() => {
                return Err(parts.error("is a folder that holds no finished run"));
            }
            other => return Err(parts.error(format!("no such agent{}", expected(other, NAMES)))),
        };
        if matches!(kind, AgentKind::Random | AgentKind::Greedy) {
            parts.no_settings()?;
            let settings = String::new();
            return Ok(Self {
                text: text.to_owned(),
                kind,
                name,
                settings,
                given: None,
                method: SearchMethod::Auto,
            });
        }
        let is_bot = matches!(kind, AgentKind::Untrained | AgentKind::Shipped | AgentKind::File(_));
        let (given, method, settings) = parts.read_settings(work, is_bot)?;
        Ok(Self { text: text.to_owned(), kind, name, settings, given: Some(given), method })
    }

    /// A bot that is already at hand, as if its file were called `name`.
    pub fn of_bot(name: &str, bot: Bot) -> Result<Self, AgentError> {
        Ok(Self { kind: AgentKind::File(bot.into()), ..Self::read("bot")? }.known_as(name))
    }

    /// The same agent with the same settings, but results and messages have `name` in place of its path or command.
    pub fn known_as(self, name: &str) -> Self {
        Self { text: name.to_owned(), name: name.to_owned(), ..self }
    }

    /// Its canonical text without the settings: a built-in name, a bot's path or an engine's whole text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The program and its arguments, if the text names an outside engine.
    pub fn command(&self) -> Option<&[String]> {
        if let AgentKind::Engine(options) = &self.kind { Some(&options.command) } else { None }
    }

    /// What the file holds, if the text names one or a run's folder.
    pub fn file(&self) -> Option<&AgentFile> {
        if let AgentKind::File(file) = &self.kind { Some(file) } else { None }
    }

    /// The agent as a player of `game`, whose shipped bot has the file `shipped`.
    pub fn seat<G: Game>(&self, game: &G, shipped: Option<&[u8]>) -> Result<Contestant<G>, AgentError> {
        let name = &format!("{}{}", self.name, self.settings);
        let effort = self.given.as_ref().map(|given| given.effort.clone()).unwrap_or_default();
        let refuse = |reason: String| AgentError::Spec { agent: self.text.clone(), reason };
        let seat_bot = |bot: &Bot, effort| {
            bot.contestant_with(game, name, effort, self.method).map_err(|error| refuse(error.to_string()))
        };
        let mut contestant = match &self.kind {
            AgentKind::Random => Contestant::new(name, || Ok(Box::new(Random::default()))),
            AgentKind::Greedy => Contestant::new(name, || Ok(Box::new(Minimax::new(Effort::work(1))))),
            AgentKind::Minimax => Contestant::new(name, move || Ok(Box::new(Minimax::new(effort.clone())))),
            AgentKind::Mcts => Contestant::new(name, move || Ok(Box::new(Mcts::new(effort.clone())))),
            AgentKind::Perfect => perfect(game, name, effort),
            AgentKind::Untrained => seat_bot(&Bot::untrained(game, 0), effort)?,
            AgentKind::Shipped => {
                let file = shipped.ok_or_else(|| {
                    refuse(format!(
                        "no bot is shipped for {}; name another agent, such as `mcts` or a file from \
                         `evenboard train`",
                        game.variant().spec().name
                    ))
                })?;
                seat_bot(&Bot::from_bytes(file, "the shipped bot")?, effort)?
            }
            AgentKind::File(file) => (file.contestant_with(game, name, effort, self.method))
                .map_err(|error| refuse(error.to_string()))?,
            AgentKind::Lent(lent) => lent.seat(game)?.renamed(name),
            AgentKind::Engine(options) => engines::contestant(name, options, game)?,
        };
        contestant.given.clone_from(&self.given);
        Ok(contestant)
    }
}

/// Whether `text` is the path of a bot, by its ending.
pub fn is_bot_file(text: &str) -> bool {
    text.to_lowercase().ends_with(".bot")
}

/// Whether `text` is the path of a bot or of an ONNX network, by its ending.
pub fn is_network_file(text: &str) -> bool {
    is_bot_file(text) || text.to_lowercase().ends_with(".onnx")
}

/// Whether `text` names an outside program.
pub fn is_engine(text: &str) -> bool {
    Protocol::split(text.trim()).is_some()
}

/// An agent's text, cut into its name and its settings.
struct Parts<'a> {
    text: &'a str,
    name: &'a str,
    settings: &'a str,
}

impl<'a> Parts<'a> {
    /// A path may hold colons of its own, so the settings are what follows the last, unless that ends the path.
    fn split(text: &'a str) -> Self {
        let parts = text.rsplit_once(':').filter(|_| !is_network_file(text) && !Path::new(text).is_dir());
        let (name, settings) = parts.unwrap_or((text, ""));
        Self { text, name: name.trim(), settings: settings.trim() }
    }

    fn error(&self, reason: impl ToString) -> AgentError {
        AgentError::Spec { agent: self.text.to_owned(), reason: reason.to_string() }
    }

    fn no_settings(&self) -> Result<(), AgentError> {
        if self.settings.is_empty() {
            Ok(())
        } else {
            Err(self.error(format!("{} takes no settings", self.name)))
        }
    }

    /// The effort, a bot's method of search, and the settings in canonical form.
    fn read_settings(
        &self,
        work_setting: Option<Work>,
        is_bot: bool,
    ) -> Result<(GivenEffort, SearchMethod, String), AgentError> {
        let work_key = work_setting.map(|setting| setting.key);
        let mut work = None;
        let mut milliseconds = None;
        let mut method = None;
        for setting in self.settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                let forms: Vec<_> =
                    work_key.into_iter().chain(["ms"]).map(|key| format!("{key}=N")).collect();
                return Err(self.error(format!("`{setting}` is not of the form {}", forms.join(" or "))));
            };
            let key = normalise(key);
            let value = value.trim();
            let was_given = match (key.as_str(), work_setting) {
                ("ms", _) => milliseconds.replace(self.number(&key, value, MAX_MILLISECONDS)?).is_some(),
                ("search", _) if is_bot => method.replace(self.method(value)?).is_some(),
                (_, Some(own)) if key == own.key => {
                    work.replace(self.number(&key, value, own.most)?).is_some()
                }
                _ => {
                    let keys = work_key.into_iter().chain(["ms"]).chain(is_bot.then_some("search"));
                    return Err(self.error(format!("no setting `{key}`{}", expected(&key, keys))));
                }
            };
            if was_given {
                return Err(self.error(format!("`{key}` is given twice")));
            }
        }
        let is_work_chosen = work.is_some();
        let work = work.or(work_setting.filter(|_| milliseconds.is_none()).map(|setting| setting.default));
        let (method_name, method) = method.unwrap_or(METHODS[0]);
        let shown = [
            work_key.zip(work).map(|(key, work)| format!("{key}={work}")),
            milliseconds.map(|milliseconds| format!("ms={milliseconds}")),
            (method != SearchMethod::Auto).then(|| format!("search={method_name}")),
        ];
        let shown: Vec<_> = shown.into_iter().flatten().collect();
        let settings = if shown.is_empty() { String::new() } else { format!(":{}", shown.join(",")) };
        let time = milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        let unit = work_setting.map_or(WorkUnit::Proof, |setting| setting.unit);
        Ok((
            GivenEffort { effort: Effort { work, time, stop: None }, unit, is_work_chosen },
            method,
            settings,
        ))
    }

    fn number(&self, key: &str, value: &str, most: u32) -> Result<u32, AgentError> {
        let number = value.replace('_', "").parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| self.error(format!("{key}={value} is not a whole number from 1 to {most}")))
    }

    fn method(&self, value: &str) -> Result<(&'static str, SearchMethod), AgentError> {
        METHODS.into_iter().find(|(name, _)| *name == normalise(value)).ok_or_else(|| {
            self.error(format!(
                "there is no search `{value}`{}",
                expected(value, METHODS.map(|(name, _)| name))
            ))
        })
    }
}
