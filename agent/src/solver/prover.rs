//! The choice between the two searches: proof numbers until a roll is met, and expectimax from then on.

use evenboard_env::{Game, Player, Turn};

use super::budget::{Budget, Exhausted};
use super::expectimax::{ANY_VALUE, Bounds, Expectimax};
use super::proof::{Guide, ProofSearch, Proven, Question, Unanswered};

pub(super) struct Prover<G: Game> {
    game: G,
    proofs: ProofSearch<G>,
    expectimax: Expectimax<G>,
    has_met_chance: bool,
    pub budget: Budget,
}

impl<G: Game> Prover<G> {
    /// Only one of its tables is in use at a time.
    pub fn new(game: &G, max_bytes: u64) -> Self {
        Self {
            game: game.clone(),
            proofs: ProofSearch::new(game, max_bytes),
            expectimax: Expectimax::new(game, max_bytes),
            has_met_chance: false,
            budget: Budget::default(),
        }
    }

    pub fn set_guide(&mut self, guide: Guide<G>) {
        self.proofs.set_guide(guide);
    }

    pub fn has_met_chance(&self) -> bool {
        self.has_met_chance
    }

    pub fn positions(&self) -> u64 {
        self.proofs.positions() + self.expectimax.positions()
    }

    /// Whether it has proven that `player` cannot force a win.
    pub fn rules_out_win(&self, state: &G::State, player: Player) -> bool {
        if self.has_met_chance {
            return self.expectimax.rules_out_win(&self.game, state, player);
        }
        let question = Question(player);
        self.proofs.known(state, question).is_some_and(|proven| proven.answer(question) != Some(player))
    }

    /// White's expected score if it lies inside `window`, and otherwise a bound on it that lies outside.
    pub fn value(&mut self, state: &G::State, window: Bounds) -> Result<f64, Exhausted> {
        match self.game.turn(state) {
            Turn::Over(outcome) => return Ok(outcome.score(Player::White)),
            Turn::Player(_) if !self.has_met_chance => match self.value_without_chance(state, window) {
                Ok(value) => return Ok(value),
                Err(Unanswered::Exhausted(limit)) => return Err(limit),
                Err(Unanswered::MeetsChance) => {}
            },
            _ => {}
        }
        if !std::mem::replace(&mut self.has_met_chance, true) {
            self.proofs.clear();
        }
        let had_table = self.expectimax.positions() > 0;
        let value = self.expectimax.value(&self.game, state, window, &mut self.budget);
        if value == Err(Exhausted::Memory) {
            self.expectimax.clear();
            if had_table {
                // Earlier positions may have taken the room that this one needs.
                return self.value(state, window);
            }
        }
        value
    }

    /// Asks whether White wins, and whether Black does, as far as the window needs.
    fn value_without_chance(&mut self, state: &G::State, [alpha, beta]: Bounds) -> Result<f64, Unanswered> {
        let known = Player::BOTH.into_iter().find_map(|side| self.proofs.known(state, Question(side)));
        let [mut lower, mut upper] = known.map_or(ANY_VALUE, Proven::bounds);
        while lower < upper && lower < beta && upper > alpha {
            let is_about_white = upper == 1.0 && (beta > 0.5 || lower > 0.0);
            let question = Question(if is_about_white { Player::White } else { Player::Black });
            let [least, most] = self.proofs.prove(state, question, &mut self.budget)?.bounds();
            lower = lower.max(least);
            upper = upper.min(most);
        }
        Ok(if upper <= alpha { upper } else { lower })
    }
}
