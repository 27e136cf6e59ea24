//! Agents as text: `name` or `name:key=value,...`.

use std::path::Path;
use std::time::Duration;

use evenboard_env::plumbing::{expected, normalise};
use evenboard_env::{Game, Variant};

use crate::baselines::{Mcts, Minimax, Random};
use crate::dial::Dial;
use crate::search::MAX_SIMULATIONS;
use crate::solver::perfect;
use crate::{AgentError, Bot, Contestant, Effort, Solver, ugi};

const NAMES: [&str; 9] =
    ["random", "greedy", "minimax", "mcts", "perfect", "bot", "untrained", "FILE.bot", "ugi:COMMAND"];
const MAX_MILLISECONDS: u32 = 3_600_000;

/// The key that sets how much an agent searches, its default and its limit.
struct Work(&'static str, u32, u32);

const DEPTH: Work = Work("depth", 2, Minimax::MAX_DEPTH);
const ROLLOUTS: Work = Work("sims", 1000, Mcts::MAX_SIMULATIONS);
const SIMULATIONS: Work = Work("sims", Bot::DEFAULT_SIMULATIONS, MAX_SIMULATIONS);

impl<G: Game> Contestant<G> {
    /// Reads an agent's text, such as `random`, `minimax:depth=2`, `mcts:ms=50` or `my.bot:sims=64`.
    ///
    /// `shipped` finds the file behind the name `bot`; pass `evenboard_bots::shipped`.
    pub fn parse<F>(text: &str, game: &G, shipped: F) -> Result<Self, AgentError>
    where
        F: FnOnce(&Variant) -> Option<&'static [u8]>,
    {
        if let Some(engine) = ugi::contestant(text.trim(), game) {
            return engine;
        }
        let spec = Spec::split(text.trim());
        let searcher = |work: Work, make: &dyn Fn(Effort, String) -> Result<Self, AgentError>| {
            let (dial, suffix) = spec.dial(work)?;
            let mut contestant = make(dial.effort.clone(), suffix)?;
            contestant.dial = Some(dial);
            Ok(contestant)
        };
        let seat = |bot: Bot, name: &str| {
            searcher(SIMULATIONS, &|effort, suffix| {
                bot.contestant(game, &format!("{name}{suffix}"), effort).map_err(|error| spec.error(error))
            })
        };
        match normalise(spec.name).as_str() {
            "random" => spec.no_settings().map(|()| Self::new("random", || Ok(Box::new(Random::default())))),
            "greedy" => spec
                .no_settings()
                .map(|()| Self::new("greedy", || Ok(Box::new(Minimax::new(Effort::work(1)))))),
            "minimax" => searcher(DEPTH, &|effort, suffix| {
                Ok(Self::new(&format!("minimax{suffix}"), move || Ok(Box::new(Minimax::new(effort.clone())))))
            }),
            "mcts" => searcher(ROLLOUTS, &|effort, suffix| {
                Ok(Self::new(&format!("mcts{suffix}"), move || Ok(Box::new(Mcts::new(effort.clone())))))
            }),
            "perfect" => spec.no_settings().map(|()| perfect(game, Solver::DEFAULT_MEMORY_MIB)),
            "untrained" => seat(Bot::untrained(game, 0), "untrained"),
            "bot" => {
                let name = game.variant().spec().name;
                let bytes = shipped(game.variant())
                    .ok_or_else(|| spec.error(format!("no bot is shipped for {name}")))?;
                seat(Bot::from_bytes(bytes, "the shipped bot")?, "bot")
            }
            name if name.ends_with(".bot") || Path::new(spec.name).is_file() => {
                seat(Bot::load(spec.name)?, spec.name)
            }
            name if Path::new(spec.name).is_dir() && !name.is_empty() => {
                Err(spec.error("is a folder; a finished run's bot is the file final.bot in it"))
            }
            name => Err(spec.error(format!("no such agent{}", expected(name, NAMES)))),
        }
    }
}

struct Spec<'a> {
    text: &'a str,
    name: &'a str,
    settings: &'a str,
}

impl<'a> Spec<'a> {
    /// A path may hold colons of its own, so the settings are what follows the last, unless that ends the path.
    fn split(text: &'a str) -> Self {
        let parts = text.rsplit_once(':').filter(|_| !text.to_lowercase().ends_with(".bot"));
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

    /// The effort, and the settings in canonical form.
    fn dial(&self, Work(work_key, default, most): Work) -> Result<(Dial, String), AgentError> {
        let (mut work, mut milliseconds) = (None, None);
        for setting in self.settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(self.error(format!("`{setting}` is not of the form {work_key}=N or ms=N")));
            };
            let (key, value) = (normalise(key), value.trim());
            let (slot, most) = match key.as_str() {
                "ms" => (&mut milliseconds, MAX_MILLISECONDS),
                _ if key == work_key => (&mut work, most),
                _ => {
                    return Err(self.error(format!("no setting `{key}`{}", expected(&key, [work_key, "ms"]))));
                }
            };
            let number = value.replace('_', "").parse().ok().filter(|number| (1..=most).contains(number));
            let number = number
                .ok_or_else(|| self.error(format!("{key}={value} is not a whole number from 1 to {most}")))?;
            if slot.replace(number).is_some() {
                return Err(self.error(format!("`{key}` is given twice")));
            }
        }
        let (counts_depth, is_work_chosen) = (work_key == DEPTH.0, work.is_some());
        let work = work.or(milliseconds.is_none().then_some(default));
        let shown = [(work_key, work), ("ms", milliseconds)];
        let shown: Vec<_> =
            shown.iter().filter_map(|(key, value)| value.map(|value| format!("{key}={value}"))).collect();
        let time = milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        let effort = Effort { work, time, stop: None };
        Ok((Dial { effort, counts_depth, is_work_chosen }, format!(":{}", shown.join(","))))
    }
}
