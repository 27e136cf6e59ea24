//! Plays games in parallel and hands them back in order.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use evenboard_agent::plumbing::{Appraiser, AppraisingNetwork};
use evenboard_agent::{Agent, AgentError, Contestant};
use evenboard_env::{Action, Game, GameRng, Outcome, Player, Turn};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::book::playable;
use super::random_opening::random_opening;
use crate::{EvalError, Schedule};

/// Games that each thread gets between two hand-overs. More would waste games after an early stop; fewer would
/// leave threads idle while the last game of a batch ends.
const BATCH_PER_THREAD: u64 = 32;

/// Who sits where in one game, and which opening and dice it gets.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seating {
    /// White's and Black's index among the arena's contestants.
    pub seats: [usize; 2],
    /// Games with the same id have the same opening and the same stream of dice.
    pub opening_id: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlayedGame {
    pub seating: Seating,
    /// From the start, with the opening and the rolls.
    pub actions: Vec<Action>,
    /// For each action, White's expected score as the agent that chose it saw it, if it formed a view.
    pub estimates: Vec<Option<f32>>,
    /// A draw if the game was cut off at the schedule's length limit.
    pub outcome: Outcome,
    /// What the rolls after the opening were worth to White; `None` if there were none, or they were not valued.
    pub luck: Option<f64>,
    fingerprint: u64,
}

impl PlayedGame {
    /// Equal for games with the same start and actions, whoever played them.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

/// Agents are kept between games, since starting one can mean starting a process.
struct AgentPool<'a, G: Game> {
    contestant: &'a Contestant<G>,
    idle: Mutex<Vec<Box<dyn Agent<G>>>>,
    appraising: OnceLock<Option<AppraisingNetwork<G>>>,
}

impl<G: Game> AgentPool<'_, G> {
    fn take(&self) -> Result<Box<dyn Agent<G>>, AgentError> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut agent = idle.map_or_else(|| self.contestant.spawn(), Ok)?;
        agent.new_game()?;
        Ok(agent)
    }

    fn appraiser(&self) -> Appraiser<G> {
        Appraiser::new(self.appraising.get_or_init(|| self.contestant.appraising_network()).as_ref())
    }

    fn give_back(&self, mut agent: Box<dyn Agent<G>>) {
        agent.end_game();
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(agent);
    }
}

/// Gives the legal actions that the games with an opening id begin with.
pub(crate) type OpeningGenerator<'a> = dyn Fn(u64, &mut GameRng) -> Vec<Action> + Sync + 'a;

/// Gives the action that is played when an agent chooses this one after these.
pub(crate) type Overruler<'a> = dyn Fn(&[Action], Action) -> Action + Sync + 'a;

pub(crate) struct Arena<'a, G: Game> {
    game: &'a G,
    schedule: &'a Schedule,
    pools: Vec<AgentPool<'a, G>>,
    pub start: G::State,
    /// Takes the place of the schedule's random opening.
    pub opening_generator: Option<&'a OpeningGenerator<'a>>,
    pub overruler: Option<&'a Overruler<'a>>,
    /// Which of the schedule's games are played. A game is the same whatever others are.
    pub numbers: Range<u64>,
}

impl<'a, G: Game> Arena<'a, G> {
    pub fn new(
        game: &'a G,
        contestants: &[&'a Contestant<G>],
        schedule: &'a Schedule,
    ) -> Result<Self, EvalError> {
        let pool =
            |&contestant| AgentPool { contestant, idle: Mutex::default(), appraising: OnceLock::new() };
        let pools = contestants.iter().map(pool).collect();
        Ok(Self {
            game,
            schedule,
            pools,
            start: schedule.start(game)?,
            opening_generator: None,
            overruler: None,
            numbers: 0..schedule.games,
        })
    }

    /// The state that the games with this opening id begin from.
    pub fn start_of(&self, opening_id: u64) -> Result<G::State, EvalError> {
        match &self.schedule.book {
            Some(book) => playable(self.game, book.position(opening_id)),
            None => Ok(self.start.clone()),
        }
    }

    /// Plays the schedule's games, and gives each to `consume` in order until that says to stop.
    ///
    /// If one fails, `consume` gets all before it, and none after it: those that end early are no fair sample.
    pub fn play(
        &self,
        seating: impl Fn(u64) -> Seating + Sync,
        mut consume: impl FnMut(PlayedGame) -> Result<ControlFlow<()>, EvalError>,
    ) -> Result<(), EvalError> {
        let Range { start, end } = self.numbers;
        let batch = BATCH_PER_THREAD * rayon::current_num_threads() as u64;
        // Games begin in the order of their numbers, so that a failure wastes few.
        let next = AtomicU64::new(start);
        let has_failed = AtomicBool::new(false);
        let play_next = |_| {
            if has_failed.load(Ordering::Relaxed) {
                return None;
            }
            let number = next.fetch_add(1, Ordering::Relaxed);
            let played = self.play_one(number, seating(number));
            has_failed.fetch_or(played.is_err(), Ordering::Relaxed);
            Some((number, played))
        };
        for first in (start..end).step_by(batch as usize) {
            let count = batch.min(end - first) as usize;
            let mut played: Vec<_> =
                (0..count).into_par_iter().with_max_len(1).filter_map(play_next).collect();
            played.sort_unstable_by_key(|&(number, _)| number);
            for (_, game) in played {
                if consume(game?)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn play_one(&self, number: u64, seating: Seating) -> Result<PlayedGame, EvalError> {
        let game = self.game;
        let Schedule { seed, opening, max_length, on_game, stop, .. } = self.schedule;
        let mut opening_rng = GameRng::stream(*seed, seating.opening_id, "opening");
        let start = self.start_of(seating.opening_id)?;
        let (mut state, mut actions) = match self
            .opening_generator
            .map(|opening_generator| opening_generator(seating.opening_id, &mut opening_rng))
        {
            Some(line) => (line.iter().fold(start.clone(), |state, &next| game.after(&state, next)), line),
            None => random_opening(game, &start, *opening, &mut opening_rng)?,
        };
        let mut dice = GameRng::stream(*seed, seating.opening_id, "dice");
        let mut choices = ["white", "black"].map(|seat| GameRng::stream(*seed, number, seat));
        let pools = seating.seats.map(|seat| &self.pools[seat]);
        let mut agents = [pools[0].take()?, pools[1].take()?];
        if let Some(stop) = stop {
            agents.iter_mut().for_each(|agent| agent.stop_on(Arc::clone(stop)));
        }
        let mut legal = Vec::new();
        let mut estimates = vec![None; actions.len()];
        // The rolls are valued by a bot's network if a bot plays.
        let evaluator = pools.into_iter().find(|pool| pool.contestant.hash().is_some()).unwrap_or(pools[0]);
        let mut appraiser = None;
        let mut luck = None;
        let outcome = loop {
            let mut estimate = None;
            let action = match game.turn(&state) {
                Turn::Over(outcome) => break outcome,
                _ if max_length.is_some_and(|most| actions.len() >= most) => break Outcome::Draw,
                Turn::Chance => {
                    let roll = game.random_action(&state, &mut dice, &mut legal);
                    if self.schedule.adjusts {
                        let appraiser = appraiser.get_or_insert_with(|| evaluator.appraiser());
                        *luck.get_or_insert(0.0) += appraiser.luck(game, &state, roll);
                    }
                    roll
                }
                Turn::Player(player) => {
                    let action = agents[player.index()].act(game, &state, &mut choices[player.index()]);
                    if stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                        return Err(EvalError::Stopped);
                    }
                    let action = action?;
                    game.legal_actions(&state, &mut legal);
                    if !legal.contains(&action) {
                        let name = pools[player.index()].contestant.name();
                        let position = game.position(&state);
                        return Err(AgentError::Failed(format!(
                            "`{name}` chose an illegal action in `{position}`"
                        ))
                        .into());
                    }
                    let played = self.overruler.map_or(action, |overrule| overrule(&actions, action));
                    let view = agents[player.index()].estimate().filter(|_| played == action);
                    estimate = view.map(|view| 0.5 + player.sign() * (view.score() - 0.5));
                    played
                }
            };
            game.apply(&mut state, action);
            actions.push(action);
            estimates.push(estimate);
        };
        Player::BOTH
            .into_iter()
            .zip(agents)
            .for_each(|(player, agent)| pools[player.index()].give_back(agent));
        if let Some(report) = on_game {
            report();
        }
        let mut hasher = DefaultHasher::new();
        (&start, &actions).hash(&mut hasher);
        Ok(PlayedGame { seating, actions, estimates, outcome, luck, fingerprint: hasher.finish() })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use evenboard_env::{AnyGame, AnyState};

    use super::*;

    /// Counts itself among the `holders` from the start of a game until it is told of the end.
    struct TableHolder {
        holders: Arc<AtomicUsize>,
    }

    impl Agent for TableHolder {
        fn act(&mut self, game: &AnyGame, state: &AnyState, _: &mut GameRng) -> Result<Action, AgentError> {
            assert!(self.holders.load(Ordering::SeqCst) <= 2 * rayon::current_num_threads());
            Ok(game.actions(state)[0])
        }

        fn new_game(&mut self) -> Result<(), AgentError> {
            self.holders.fetch_add(1, Ordering::SeqCst);
            Ok(())
        }

        fn end_game(&mut self) {
            self.holders.fetch_sub(1, Ordering::SeqCst);
        }
    }

    #[test]
    fn only_the_agents_at_a_board_hold_tables() {
        let game = AnyGame::parse("first-to-8").unwrap();
        let holders = Arc::new(AtomicUsize::new(0));
        let shared = Arc::clone(&holders);
        let contestant =
            Contestant::new("holder", move || Ok(Box::new(TableHolder { holders: shared.clone() })));
        let schedule = Schedule::new(60);
        let arena = Arena::new(&game, &[&contestant; 61], &schedule).unwrap();
        let seating =
            |opening_id| Seating { seats: [opening_id as usize, opening_id as usize + 1], opening_id };
        arena.play(seating, |_| Ok(ControlFlow::Continue(()))).unwrap();
        assert_eq!(holders.load(Ordering::SeqCst), 0);
    }
}
