//! A game that branches off from the bot's own play.
//!
//! Games from the start seldom leave the bot's habits, and random openings lead to positions that no player meets. So
//! the raw policy plays a game first, at one evaluation a decision, and the search takes over at a random point of it.
//! The idea is that of KataGo's forks (Wu, 2019) and of Go-Exploit (Trudeau and Bowling, 2023), but it needs no archive.

use evenboard_agent::Wdl;
use evenboard_env::{Game, GameRng};
use rand::RngExt;

/// Nothing is left to learn once a side's expected score is below this.
const DECIDED_BELOW: f32 = 0.05;
/// A game that drags on would otherwise put most branches in its dull part.
const MAX_CHOICES: usize = 200;
/// The share of branches that begin with a random action.
const STRAY_SHARE: f64 = 0.5;

pub(super) struct LeadIn<S> {
    /// One of the choices so far, each as likely as the others, and the game's length there.
    point: (S, usize),
    choices: usize,
}

impl<S: Clone> LeadIn<S> {
    pub fn new(state: S, length: usize) -> Self {
        Self { point: (state, length), choices: 0 }
    }

    /// Takes note of a decision, which has no `value` if it is forced.
    pub fn goes_on(&mut self, state: &S, length: usize, value: Option<Wdl>, rng: &mut GameRng) -> bool {
        let Some(value) = value else { return true };
        self.choices += 1;
        if rng.below(self.choices) == 0 {
            self.point = (state.clone(), length);
        }
        self.choices < MAX_CHOICES && value.score().min(1.0 - value.score()) >= DECIDED_BELOW
    }

    /// Where the search takes over, and the game's length there.
    pub fn branch<G: Game<State = S>>(self, game: &G, rng: &mut GameRng) -> (S, usize) {
        let (state, length) = self.point;
        if !rng.random_bool(STRAY_SHARE) {
            return (state, length);
        }
        let next = game.after(&state, game.random_action(&state, rng, &mut Vec::new()));
        if game.turn(&next).outcome().is_some() { (state, length) } else { (next, length + 1) }
    }
}
