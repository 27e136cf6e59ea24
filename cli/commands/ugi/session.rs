//! The commands of the protocol. A bad line is [`Failure::BadInput`], and changes nothing.

use std::ops::ControlFlow;
use std::sync::Arc;

use evenboard_agent::Contestant;
use evenboard_agent::plumbing::excerpt;
use evenboard_env::plumbing::{expected, normalise};
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Outcome, Player};

use super::limits::Limits;
use super::say;
use super::thinker::{Mind, Thinker};
use crate::arguments::contestant;
use crate::failure::{Failure, Result};

const COMMANDS: [&str; 9] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "go", "stop", "query", "quit"];
const DEFAULT_OVERHEAD: u32 = 10;
const MAX_OVERHEAD: u64 = 10_000;

pub struct Session {
    game: AnyGame,
    state: AnyState,
    agent: String,
    contestant: Contestant,
    seed: u64,
    /// Milliseconds that are kept back from each search.
    overhead: u32,
    /// Away while a search has it.
    mind: Option<Mind>,
    thinker: Option<Thinker>,
}

impl Session {
    pub fn new(game: AnyGame, agent: String, seed: u64) -> Result<Self> {
        let contestant = contestant(&agent, &game)?;
        let mind = Some(Mind { agent: contestant.spawn()?, rng: GameRng::new(seed) });
        Ok(Self {
            state: game.start(),
            game,
            agent,
            contestant,
            seed,
            overhead: DEFAULT_OVERHEAD,
            mind,
            thinker: None,
        })
    }

    pub fn handle(&mut self, line: &str) -> Result<ControlFlow<()>> {
        let words: Vec<_> = line.split_whitespace().collect();
        match words.as_slice() {
            [] => {}
            ["ugi", ..] => self.introduce()?,
            ["isready", ..] => say("readyok")?,
            ["setoption", rest @ ..] => self.set_option(rest)?,
            ["uginewgame", ..] => {
                self.mind()?.agent.new_game()?;
                self.state = self.game.start();
            }
            ["position", rest @ ..] => self.state = self.read_position(rest)?,
            ["go", rest @ ..] => self.go(&Limits::parse(rest)?)?,
            ["query", rest @ ..] => say(&format!("response {}", self.answer(&rest.join(" "))?))?,
            ["stop", ..] => self.stop()?,
            ["quit", ..] => return self.stop().map(ControlFlow::Break),
            [word, ..] => return Err(unknown("command", word, &COMMANDS)),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Lets the search under way, if any, give its answer.
    pub fn finish(&mut self) -> Result {
        if let Some(thinker) = self.thinker.take() {
            self.mind = Some(thinker.finish()?);
        }
        Ok(())
    }

    fn stop(&mut self) -> Result {
        self.thinker.iter().for_each(Thinker::stop);
        self.finish()
    }

    fn take_mind(&mut self) -> Result<Mind> {
        self.finish()?;
        self.mind
            .take()
            .ok_or_else(|| Failure::WhileRunning("the agent was lost in a failed search".to_owned()))
    }

    fn mind(&mut self) -> Result<&mut Mind> {
        let mind = self.take_mind()?;
        Ok(self.mind.insert(mind))
    }

    fn introduce(&self) -> Result {
        say(&format!(
            "id name Evenboard {} {}\n\
             id author the Evenboard project\n\
             option name Variant type string default {}\n\
             option name Seed type spin default {} min 0 max {}\n\
             option name MoveOverhead type spin default {DEFAULT_OVERHEAD} min 0 max {MAX_OVERHEAD}\n\
             ugiok",
            evenboard_eval::VERSION,
            excerpt(self.contestant.name()),
            self.game.variant(),
            self.seed,
            self.seed.max(i32::MAX as u64),
        ))
    }

    fn set_option(&mut self, words: &[&str]) -> Result {
        let (["name", name @ ..], value) = split_at_word(words, "value") else {
            return Err(Failure::BadInput("the form is `setoption name NAME value VALUE`".to_owned()));
        };
        let (name, value) = (name.concat(), value.join(" "));
        let number = |most: u64| {
            value.parse().ok().filter(|&number: &u64| number <= most).ok_or_else(|| {
                Failure::BadInput(format!(
                    "{name}: `{}` is not a whole number from 0 to {most}",
                    excerpt(&value)
                ))
            })
        };
        match normalise(&name).as_str() {
            "variant" => {
                let game = AnyGame::parse(&value)?;
                if game.variant() != self.game.variant() {
                    let session = Self::new(game, self.agent.clone(), self.seed)?;
                    self.finish()?;
                    *self = Self { overhead: self.overhead, ..session };
                }
            }
            "seed" => {
                self.seed = number(u64::MAX)?;
                self.mind()?.rng = GameRng::new(self.seed);
            }
            "moveoverhead" => self.overhead = number(MAX_OVERHEAD)? as u32,
            _ => return Err(unknown("option", &name, &["Variant", "Seed", "MoveOverhead"])),
        }
        Ok(())
    }

    fn read_position(&self, words: &[&str]) -> Result<AnyState> {
        let (origin, moves) = split_at_word(words, "moves");
        let start = match origin {
            ["startpos"] => self.game.start(),
            ["fen", fields @ ..] => self.game.parse_position(&fields.join(" "))?,
            _ => {
                return Err(Failure::BadInput(
                    "the form is `position startpos|fen POSITION [moves ...]`".to_owned(),
                ));
            }
        };
        (1..).zip(moves).try_fold(start, |state, (number, text)| match self.game.parse_action(&state, text) {
            Ok(action) => Ok(self.game.after(&state, action)),
            Err(error) => Err(Failure::BadInput(format!("position, move {number}: {error}"))),
        })
    }

    fn go(&mut self, limits: &Limits) -> Result {
        let (mut mind, stop) = (self.take_mind()?, Arc::default());
        if let Some(dial) = self.contestant.dial() {
            mind.agent.set_effort(limits.effort(dial, self.game.mover(&self.state), self.overhead, &stop));
        }
        self.thinker = Some(Thinker::start(mind, self.game.clone(), self.state, stop, limits.infinite)?);
        Ok(())
    }

    fn answer(&self, question: &str) -> Result<String> {
        let outcome = self.game.turn(&self.state).outcome();
        Ok(match (question, outcome) {
            ("p1turn", _) => (self.game.mover(&self.state) == Player::White).to_string(),
            ("gameover", _) => outcome.is_some().to_string(),
            ("result", Some(Outcome::White)) => "p1win".to_owned(),
            ("result", Some(Outcome::Black)) => "p2win".to_owned(),
            ("result", Some(Outcome::Draw)) => "draw".to_owned(),
            ("result", None) => "none".to_owned(),
            _ => return Err(unknown("query", question, &["p1turn", "gameover", "result"])),
        })
    }
}

/// The words before `keyword`, and those after it.
fn split_at_word<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    words.iter().position(|&word| word == keyword).map_or((words, &[]), |at| (&words[..at], &words[at + 1..]))
}

fn unknown(what: &str, word: &str, allowed: &[&str]) -> Failure {
    Failure::BadInput(format!("unknown {what} `{}`{}", excerpt(word), expected(word, allowed)))
}
