//! The opponents that the page may pick from, and how hard each may think.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use evenboard_agent::plumbing::{AgentSpec, Analyst, WorkUnit};
use evenboard_agent::{Agent, Contestant, Effort, Wdl};
use evenboard_env::{Action, Catalogue, Game, GameRng, Variant};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::guest_names::with_public_names;
use crate::refusal::{Answer, Refusal};

const MAX_THINKING_TIME: Duration = Duration::from_secs(10);
const MAX_IDLE_AGENTS: usize = 4;
const STRENGTHS: [&str; 5] = ["Gentle", "Casual", "Steady", "Strong", "Fierce"];
const USUAL_STRENGTH: usize = 2;
const HINT_STRENGTH: usize = 3;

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
#[derive(Deserialize)]
pub struct Seat {
    opponent: usize,
    level: usize,
    /// Whom the page takes that for. After a restart, the same numbers may stand for somebody else.
    agent: Option<String>,
    hash: Option<String>,
}

struct Strength {
    label: &'static str,
    /// What a record calls the opponent at this level.
    agent: String,
    /// `None` leaves the agent as its text set it.
    work: Option<u32>,
}

struct Opponent {
    spec: AgentSpec,
    label: String,
    levels: Vec<Strength>,
    usual_level: usize,
    is_own: bool,
    /// An outside engine or a solver was chosen for one variant, and is not asked about others.
    stays_home: bool,
}

impl Opponent {
    fn built_in((name, label, ladder): (&str, &str, Option<Ladder>)) -> Answer<Self> {
        let levels = ladder.map_or_else(|| vec![as_given(name)], |ladder| rungs(name, ladder).collect());
        Ok(Self {
            spec: AgentSpec::read(name)?,
            label: label.to_owned(),
            levels,
            usual_level: ladder.map_or(0, |_| USUAL_STRENGTH),
            is_own: false,
            stays_home: false,
        })
    }

    fn guest<G: Game>(spec: AgentSpec, label: String, seated: &Contestant<G>) -> Self {
        let is_bot = seated.hash().is_some();
        let mut levels = vec![as_given(seated.name())];
        levels.extend(rungs(spec.name(), BOT_LADDER).filter(|_| is_bot));
        let label = if is_bot { label } else { seated.name().to_owned() };
        let stays_home = seated.given_effort().is_none_or(|given| given.unit == WorkUnit::Proof);
        Self { spec, label, levels, usual_level: 0, is_own: true, stays_home }
    }
}

fn as_given(name: &str) -> Strength {
    Strength { label: "As given", agent: name.to_owned(), work: None }
}

fn rungs(name: &str, (key, works): Ladder) -> impl Iterator<Item = Strength> {
    let rung =
        move |(label, work)| Strength { label, agent: format!("{name}:{key}={work}"), work: Some(work) };
    STRENGTHS.into_iter().zip(works).map(rung)
}

/// An agent is kept between moves, since making one can mean reading a file or starting a process.
struct Idle<G: Game> {
    variant: Variant,
    opponent: usize,
    contestant: Contestant<G>,
    agent: Box<dyn Agent<G>>,
}

pub struct Roster<G: Game> {
    pub catalogue: Catalogue<G>,
    pub notes: Vec<String>,
    home: G,
    opponents: Vec<Opponent>,
    idle: Mutex<VecDeque<Idle<G>>>,
}

impl<G: Game> Roster<G> {
    /// The `guests`, which must all be able to play the home variant, and then the built-in opponents.
    pub fn new(catalogue: Catalogue<G>, chosen: Option<G>, guests: Vec<AgentSpec>) -> Answer<Self> {
        // With no variant named, bots of different games may be given together.
        let game_of =
            |guest: &AgentSpec| chosen.clone().or_else(|| catalogue.parse(guest.file()?.variant()?).ok());
        let home = match guests.first().map_or_else(|| chosen.clone(), game_of) {
            Some(game) => game,
            None => catalogue
                .standard_games()?
                .into_iter()
                .next()
                .ok_or_else(|| Refusal::bad_request("the catalogue has no game"))?,
        };
        let (mut opponents, mut notes) = (Vec::new(), Vec::new());
        for (guest, label) in with_public_names(guests) {
            let game = game_of(&guest).unwrap_or_else(|| home.clone());
            let seated = guest.seat(&game, catalogue.bot(game.variant()))?;
            // An engine that cannot start is better found out now than in the middle of a game.
            seated.spawn()?;
            notes.extend(seated.note().map(str::to_owned));
            opponents.push(Opponent::guest(guest, label, &seated));
        }
        for built_in in BUILT_IN {
            opponents.push(Opponent::built_in(built_in)?);
        }
        Ok(Self { catalogue, notes, home, opponents, idle: Mutex::default() })
    }

    /// Presents the only guest as the game's own bot, to players who never saw its file.
    pub fn adopt_guest(&mut self) {
        let guest = &mut self.opponents[0];
        guest.levels.remove(0);
        BUILT_IN[0].1.clone_into(&mut guest.label);
        guest.usual_level = USUAL_STRENGTH;
        guest.is_own = false;
    }

    /// The variant that the page opens with.
    pub fn home(&self) -> &G {
        &self.home
    }

    /// Those who can play `game`, the likeliest choice first.
    pub fn offered(&self, game: &G) -> Vec<Value> {
        let describe = |(id, opponent): (usize, &Opponent)| {
            let contestant = self.seat(opponent, game).ok()?;
            let level = |level: &Strength| json!({ "label": level.label, "agent": level.agent });
            let place_of = |label| opponent.levels.iter().position(|level| level.label == label);
            Some(json!({
                "id": id,
                "label": opponent.label,
                "note": contestant.note(),
                "levels": opponent.levels.iter().map(level).collect::<Vec<_>>(),
                "usual_level": opponent.usual_level,
                "hint_level": place_of(STRENGTHS[HINT_STRENGTH]),
                "hash": contestant.hash(),
                "is_own": opponent.is_own,
            }))
        };
        self.opponents.iter().enumerate().filter_map(describe).collect()
    }

    pub fn think(
        &self,
        game: &G,
        state: &G::State,
        seat: &Seat,
        rng: &mut GameRng,
        stop: &Arc<AtomicBool>,
    ) -> Answer<(Action, Option<Wdl>)> {
        let (mut seated, level) = self.take(seat, game)?;
        if let Some(given) = seated.contestant.given_effort() {
            let (work, time) =
                level.work.map_or((given.effort.work, given.effort.time), |work| (Some(work), None));
            let mut effort = given.limited(work, time, stop);
            if effort.stop.is_some() {
                effort.time = Some(time.map_or(MAX_THINKING_TIME, |time| time.min(MAX_THINKING_TIME)));
            }
            seated.agent.set_effort(effort);
        }
        let thought = (seated.agent.act(game, state, rng)?, seated.agent.estimate());
        self.put_back(seated);
        Ok(thought)
    }

    /// Has a bot do `task` as an analyst, with `work` simulations for each search.
    pub fn consult(
        &self,
        game: &G,
        seat: &Seat,
        work: u32,
        stop: &AtomicBool,
        task: impl FnOnce(&mut Analyst<G>) -> Answer,
    ) -> Answer {
        let (mut seated, _) = self.take(seat, game)?;
        let label = &self.opponents[seat.opponent].label;
        if seated.contestant.hash().is_none() {
            return Err(Refusal::bad_request(format!(
                "analysis needs a trained bot, and {label} is not one"
            )));
        }
        seated.agent.new_game()?;
        seated.agent.set_effort(Effort::work(work));
        let name = format!("{label}, {work} simulations a search");
        let answer = task(&mut Analyst::new(game, &name, &mut *seated.agent, 1).stopped_by(stop));
        self.put_back(seated);
        answer
    }

    fn put_back(&self, seated: Idle<G>) {
        // The oldest is dropped after the lock is, since ending a process takes a moment.
        let _oldest = {
            let mut idle = self.idle();
            idle.push_back(seated);
            (idle.len() > MAX_IDLE_AGENTS).then(|| idle.pop_front())
        };
    }

    /// The agent and the level that `seat` stands for, if it is still whom the page means.
    fn take(&self, seat: &Seat, game: &G) -> Answer<(Idle<G>, &Strength)> {
        let out_of_range = |what, number, count: usize| {
            Refusal::bad_request(format!("there is no {what} {number} (allowed: 0 to {})", count - 1))
        };
        let gone = |agent| Refusal::bad_request(format!("the server no longer has the same `{agent}`"));
        let opponent = (self.opponents.get(seat.opponent))
            .ok_or_else(|| out_of_range("opponent", seat.opponent, self.opponents.len()))?;
        let level = opponent
            .levels
            .get(seat.level)
            .ok_or_else(|| out_of_range("level", seat.level, opponent.levels.len()))?;
        if let Some(agent) = seat.agent.as_ref().filter(|&agent| *agent != level.agent) {
            return Err(gone(agent));
        }
        let seated = self.wake(seat.opponent, game)?;
        if seat.hash.is_some() && seat.hash.as_deref() != seated.contestant.hash() {
            return Err(gone(&level.agent));
        }
        Ok((seated, level))
    }

    fn seat(&self, opponent: &Opponent, game: &G) -> Answer<Contestant<G>> {
        if opponent.stays_home && game.variant() != self.home.variant() {
            return Err(Refusal::bad_request(format!(
                "`{}` plays only {}",
                opponent.label,
                self.home.variant()
            )));
        }
        Ok(opponent.spec.seat(game, self.catalogue.bot(game.variant()))?)
    }

    fn wake(&self, opponent: usize, game: &G) -> Answer<Idle<G>> {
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

    fn idle(&self) -> MutexGuard<'_, VecDeque<Idle<G>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
