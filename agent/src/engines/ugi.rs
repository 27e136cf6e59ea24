//! An outside engine as an agent, over the Universal Game Interface.

use std::time::{Duration, Instant};

use evenboard_env::{Action, Game, GameRng, Variant};

use super::EngineOptions;
use super::process::Process;
use crate::agent::require_decision;
use crate::{Agent, AgentError};
use evenboard_support::lines::excerpt;
use evenboard_support::names::expected;

const MAX_OPTIONS: usize = 10_000;

/// The name in a line such as `option name Skill Level type spin`.
fn option_name(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    let is_option = words.by_ref().take(2).map(str::to_lowercase).eq(["option", "name"]);
    let name: Vec<_> = words.take_while(|word| !word.eq_ignore_ascii_case("type")).collect();
    is_option.then(|| excerpt(&name.join(" ")))
}

pub(super) struct Engine {
    name: String,
    options: EngineOptions,
    process: Process,
}

impl Engine {
    pub fn start(name: &str, options: EngineOptions, variant: &Variant) -> Result<Self, AgentError> {
        let process = Process::start(name, &options.command)?;
        let mut engine = Self { name: name.to_owned(), options, process };
        let mut offered = Vec::new();
        engine.ask("ugi", "ugiok", Duration::ZERO, |line| {
            offered.extend(option_name(line).filter(|_| offered.len() < MAX_OPTIONS));
        })?;
        let is_offered = |option: &str| offered.iter().any(|own| own.eq_ignore_ascii_case(option));
        if is_offered("Variant") {
            engine.process.send(format!("setoption name Variant value {variant}"));
        }
        for (option, value) in &engine.options.own {
            // An engine would ignore a mistyped option. One that lists none is taken on trust.
            if !offered.is_empty() && !is_offered(option) {
                let reason = format!("the engine has no option `{option}`{}", expected(option, &offered));
                return Err(AgentError::Spec { agent: name.to_owned(), reason });
            }
            engine.process.send(format!("setoption name {option} value {value}"));
        }
        engine.synchronise()?;
        Ok(engine)
    }

    fn synchronise(&mut self) -> Result<(), AgentError> {
        self.ask("isready", "readyok", Duration::ZERO, |_| ()).map(drop)
    }

    /// Sends `request`, and gives what follows the word `reply` on the first line that begins with it.
    fn ask(
        &mut self,
        request: &str,
        reply: &str,
        thinking: Duration,
        mut on_other_line: impl FnMut(&str),
    ) -> Result<String, AgentError> {
        let patience = thinking + self.options.timeout;
        let deadline = Instant::now() + patience;
        self.process.send(request.to_owned());
        loop {
            let line = self.process.receive(deadline).map_err(|silence| {
                self.failure(&format!("gave no `{reply}` to `{request}`: {}", silence.explain(patience)))
            })?;
            match line.split_once(char::is_whitespace).unwrap_or((&line, "")) {
                (word, rest) if word == reply => return Ok(rest.trim().to_owned()),
                _ => on_other_line(&line),
            }
        }
    }

    fn failure(&self, what: &str) -> AgentError {
        self.process.failure(&self.name, what)
    }
}

impl<G: Game> Agent<G> for Engine {
    fn act(&mut self, game: &G, state: &G::State, _rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        let position = game.position(state);
        self.process.send(format!("position fen {position}"));
        let answer =
            self.ask(&self.options.go(), "bestmove", self.options.time.unwrap_or_default(), |_| ())?;
        let text = excerpt(answer.split_whitespace().next().unwrap_or_default());
        game.parse_action(state, &text)
            .map_err(|error| self.failure(&format!("played an illegal move: {error}")))
    }

    fn new_game(&mut self) -> Result<(), AgentError> {
        self.process.send("uginewgame".to_owned());
        self.synchronise()
    }
}
