//! The opponents that the page may pick from, and how hard each may think.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use evenboard_agent::{Agent, Bot, Contestant, Wdl};
use evenboard_env::{Action, AnyGame, AnyState, Game, GameRng, OptionKind, Variant};
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::{Answer, Refusal};
use crate::arguments::contestant;
use crate::failure::Result;

const MAX_THINKING_TIME: Duration = Duration::from_secs(10);
const MAX_IDLE_AGENTS: usize = 4;
const STRENGTHS: [&str; 5] = ["Gentle", "Casual", "Steady", "Strong", "Fierce"];

/// The key that sets an agent's work, and its value at each of [`STRENGTHS`].
type Ladder = (&'static str, [u32; STRENGTHS.len()]);

const BOT_LADDER: Ladder = ("sims", [1, 8, 64, 1024, 16_384]);
const BUILT_IN: [(&str, &str, Option<Ladder>); 5] = [
    ("bot", "Trained bot", Some(BOT_LADDER)),
    ("mcts", "Monte Carlo search", Some(("sims", [30, 200, 1000, 5000, 25_000]))),
    ("minimax", "Minimax", Some(("depth", [1, 2, 3, 4, 5]))),
    ("greedy", "Greedy", None),
    ("random", "Random", None),
];

/// An opponent's number, and the number of one of its levels.
#[derive(Clone, Copy, Deserialize)]
pub struct Seat {
    opponent: usize,
    level: usize,
}

struct Level {
    label: &'static str,
    /// What a record calls the opponent at this level.
    agent: String,
    /// `None` leaves the agent as its text set it.
    work: Option<u32>,
}

struct Opponent {
    text: String,
    label: String,
    levels: Vec<Level>,
    is_own: bool,
    /// An outside engine or a solver was chosen for one variant, and is not asked about others.
    stays_home: bool,
}

impl Opponent {
    fn built_in((name, label, ladder): (&str, &str, Option<Ladder>)) -> Self {
        let levels = ladder.map_or_else(|| vec![as_given(name)], |ladder| rungs(name, ladder).collect());
        Self { text: name.to_owned(), label: label.to_owned(), levels, is_own: false, stays_home: false }
    }

    fn own(text: &str, home: &AnyGame) -> Result<Self> {
        let contestant = contestant(text, home)?;
        // An engine that cannot start is better found out now than in the middle of a game.
        contestant.spawn()?;
        let (name, is_bot) = (contestant.name(), contestant.hash().is_some());
        let mut levels = vec![as_given(name)];
        let label = name.rsplit_once(':').filter(|_| is_bot).map_or(name, |(file, _)| file);
        levels.extend(rungs(label, BOT_LADDER).filter(|_| is_bot));
        let stays_home = contestant.dial().is_none();
        Ok(Self { text: text.to_owned(), label: label.to_owned(), levels, is_own: true, stays_home })
    }
}

fn as_given(name: &str) -> Level {
    Level { label: "As given", agent: name.to_owned(), work: None }
}

fn rungs(name: &str, (key, works): Ladder) -> impl Iterator<Item = Level> {
    let rung = move |(label, work)| Level { label, agent: format!("{name}:{key}={work}"), work: Some(work) };
    STRENGTHS.into_iter().zip(works).map(rung)
}

/// An agent is kept between moves, since making one can mean reading a file or starting a process.
struct Idle {
    variant: Variant,
    opponent: usize,
    contestant: Contestant,
    agent: Box<dyn Agent>,
}

pub struct Roster {
    home: AnyGame,
    opponents: Vec<Opponent>,
    idle: Mutex<VecDeque<Idle>>,
}

impl Roster {
    /// The `own` agents, which must all be able to play the home variant, and then the built-in ones.
    pub fn new(home: Option<AnyGame>, own: &[String]) -> Result<Self> {
        let trained_on = || {
            let text = own.first()?;
            let bot = Bot::load(text).ok().or_else(|| Bot::load(text.rsplit_once(':')?.0).ok())?;
            AnyGame::parse(bot.variant()).ok()
        };
        let is_chosen = home.is_some();
        let home =
            home.or_else(trained_on).map_or_else(|| AnyGame::new(Variant::new(AnyGame::specs()[0])), Ok)?;
        // With no variant named, bots of different games may be given together.
        let for_its_game = |text: &String| match Bot::load(text).map(|bot| AnyGame::parse(bot.variant())) {
            Ok(Ok(game)) if !is_chosen => Opponent::own(text, &game),
            _ => Opponent::own(text, &home),
        };
        let mut opponents = own.iter().map(for_its_game).collect::<Result<Vec<_>>>()?;
        opponents.extend(BUILT_IN.map(Opponent::built_in));
        Ok(Self { home, opponents, idle: Mutex::default() })
    }

    /// The variant that the page opens with.
    pub fn home(&self) -> &AnyGame {
        &self.home
    }

    /// Those who can play `game`, the likeliest choice first.
    pub fn offered(&self, game: &AnyGame) -> Vec<Value> {
        let describe = |(id, opponent): (usize, &Opponent)| {
            let contestant = self.seat(opponent, game).ok()?;
            let level = |level: &Level| json!({ "label": level.label, "agent": level.agent });
            let place_of = |label| opponent.levels.iter().position(|level| level.label == label);
            Some(json!({
                "id": id,
                "label": opponent.label,
                "note": contestant.note(),
                "levels": opponent.levels.iter().map(level).collect::<Vec<_>>(),
                "usual_level": place_of(STRENGTHS[2]).filter(|_| !opponent.is_own).unwrap_or(0),
                "hint_level": place_of(STRENGTHS[3]),
            }))
        };
        self.opponents.iter().enumerate().filter_map(describe).collect()
    }

    pub fn think(
        &self,
        game: &AnyGame,
        state: &AnyState,
        seat: Seat,
        rng: &mut GameRng,
        stop: &Arc<AtomicBool>,
    ) -> Answer<(Action, Option<Wdl>)> {
        let out_of_range = |what, number, count: usize| {
            Refusal::bad_request(format!("there is no {what} {number} (allowed: 0 to {})", count - 1))
        };
        let opponent = (self.opponents.get(seat.opponent))
            .ok_or_else(|| out_of_range("opponent", seat.opponent, self.opponents.len()))?;
        let level = opponent
            .levels
            .get(seat.level)
            .ok_or_else(|| out_of_range("level", seat.level, opponent.levels.len()))?;
        let mut seated = self.take(seat.opponent, game)?;
        if let Some(dial) = seated.contestant.dial() {
            let (work, time) =
                level.work.map_or((dial.effort.work, dial.effort.time), |work| (Some(work), None));
            let mut effort = dial.limited(work, time, stop);
            if effort.stop.is_some() {
                effort.time = Some(time.map_or(MAX_THINKING_TIME, |time| time.min(MAX_THINKING_TIME)));
            }
            seated.agent.set_effort(effort);
        }
        let thought = (seated.agent.act(game, state, rng)?, seated.agent.estimate());
        // The oldest is dropped after the lock is, since ending a process takes a moment.
        let _oldest = {
            let mut idle = self.idle();
            idle.push_back(seated);
            (idle.len() > MAX_IDLE_AGENTS).then(|| idle.pop_front())
        };
        Ok(thought)
    }

    fn seat(&self, opponent: &Opponent, game: &AnyGame) -> Answer<Contestant> {
        if opponent.stays_home && game.variant() != self.home.variant() {
            return Err(Refusal::bad_request(format!(
                "`{}` plays only {}",
                opponent.label,
                self.home.variant()
            )));
        }
        Ok(Contestant::parse(&opponent.text, game, evenboard_bots::shipped)?)
    }

    fn take(&self, opponent: usize, game: &AnyGame) -> Answer<Idle> {
        let mut idle = self.idle();
        let place = idle.iter().position(|kept| kept.opponent == opponent && kept.variant == *game.variant());
        if let Some(kept) = place.and_then(|place| idle.remove(place)) {
            return Ok(kept);
        }
        drop(idle);
        let contestant = self.seat(&self.opponents[opponent], game)?;
        let mut agent = contestant.spawn()?;
        agent.new_game()?;
        Ok(Idle { variant: game.variant().clone(), opponent, contestant, agent })
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Each game under its default rules, once for each value of its `mode` if it has one.
pub fn standard_games() -> Result<Vec<AnyGame>> {
    let mut variants = Vec::new();
    for spec in AnyGame::specs() {
        match spec.option("mode").map(|option| option.kind) {
            Some(OptionKind::Choice(modes)) => {
                variants.extend(modes.iter().map(|mode| Variant::new(spec).with("mode", mode)));
            }
            _ => variants.push(Ok(Variant::new(spec))),
        }
    }
    variants.into_iter().map(|variant| Ok(AnyGame::new(variant?)?)).collect()
}
