//! What happens in random games.

use std::sync::atomic::Ordering;

use crate::rules_file::file_game::FileGame;
use crate::rules_file::rules::{Kinds, Ruleset};
use crate::{GameRng, Notation, Outcome, Rules, Turn};

/// Games are played until there are this many, or their actions number [`MAX_ACTIONS`].
const GAMES: usize = 2000;
const MAX_ACTIONS: usize = 1_000_000;
/// Formulas take longer, so those games stop at this many, or at five times as many while a rule is unused.
const MAX_ACTIONS_WITH_FORMULAS: usize = 50_000;

#[derive(Default)]
pub struct Tally {
    pub games: usize,
    pub actions: usize,
    pub outcomes: Vec<Outcome>,
    endings: Vec<&'static str>,
    /// The kinds that stood on the board.
    pub seen: Kinds,
    pub moved: Kinds,
    rules_used: u32,
    /// The games in which a piece found no room in the set-up.
    pub cramped_set_ups: usize,
}

impl Tally {
    pub fn play(game: &FileGame, rules: &Ruleset, seed: u64) -> Self {
        let set_up = rules.hands.filter(|_| rules.has_set_up());
        let to_place = set_up
            .map_or(0, |hands| hands.counts.as_flattened().iter().map(|&count| usize::from(count)).sum());
        let is_enough = |tally: &Self| {
            let has_used_all = tally.unused_rules(game).is_empty();
            let most = if has_used_all { MAX_ACTIONS_WITH_FORMULAS } else { 5 * MAX_ACTIONS_WITH_FORMULAS };
            // Such games are very slow, and are not played by their rules.
            let is_cut_short =
                game.passed_limits().is_some_and(|passed| passed.look_ahead.load(Ordering::Relaxed));
            is_cut_short && tally.games > 0
                || tally.actions >= if rules.script.is_some() { most } else { MAX_ACTIONS }
        };
        let mut tally = Self::default();
        let mut rng = GameRng::new(seed);
        let mut scratch = Vec::new();
        while tally.games < GAMES && !is_enough(&tally) {
            let mut state = game.start();
            let mut placed = 0;
            let outcome = loop {
                tally.seen |= game.kinds_on_board(&state);
                if let Turn::Over(outcome) = game.turn(&state) {
                    break outcome;
                }
                let action = game.random_action(&state, &mut rng, &mut scratch);
                tally.moved |= game.kind_moved(&state, action);
                tally.rules_used |= game.rules_used(&state, action);
                tally.actions += 1;
                placed += usize::from(game.is_setting_up(&state));
                game.apply(&mut state, action);
            };
            tally.games += 1;
            tally.cramped_set_ups += usize::from(placed < to_place);
            tally.outcomes.push(outcome);
            tally.endings.push(game.ending(&state));
        }
        tally
    }

    /// A pass is left out, since a game may well never need one.
    pub fn unused_rules(&self, game: &FileGame) -> Vec<&'static str> {
        let is_unused =
            |&(bit, name): &(usize, &'static str)| name != "pass" && self.rules_used >> bit & 1 == 0;
        game.special_rules().iter().copied().enumerate().filter(is_unused).map(|(_, name)| name).collect()
    }

    pub fn ended_by(&self, ending: &str) -> usize {
        self.endings.iter().filter(|&&other| other == ending).count()
    }

    pub fn share(&self, games: usize) -> f64 {
        games as f64 / self.games as f64
    }
}
