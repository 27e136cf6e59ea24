//! A short look for a win that no reply and no roll can stop.

use evenboard_env::{Game, Outcome, Player, Turn};

const MAX_DEPTH: usize = 16;
/// The positions that are looked at for each side.
const BUDGET: u64 = 100_000;

/// The win that one side can force within a few actions, if any is found.
pub(super) fn forced_win<G: Game>(game: &G, state: &G::State) -> Option<Outcome> {
    let winner = Player::BOTH.into_iter().find(|&player| {
        let mut probe = Probe { game, player, left: BUDGET, met_horizon: true };
        (1..=MAX_DEPTH).any(|depth| std::mem::take(&mut probe.met_horizon) && probe.wins(state, depth))
    });
    winner.map(Outcome::win)
}

struct Probe<'a, G> {
    game: &'a G,
    player: Player,
    left: u64,
    /// Whether a deeper look could find more.
    met_horizon: bool,
}

impl<G: Game> Probe<'_, G> {
    fn wins(&mut self, state: &G::State, depth: usize) -> bool {
        let (game, turn) = (self.game, self.game.turn(state));
        if self.left == 0 {
            return false;
        }
        self.left -= 1;
        if let Turn::Over(outcome) = turn {
            return outcome == Outcome::win(self.player);
        }
        if depth == 0 {
            self.met_horizon = true;
            return false;
        }
        let (chooses, mut actions) = (turn == Turn::Player(self.player), game.actions(state).into_iter());
        let wins_after = |action| self.wins(&game.after(state, action), depth - 1);
        if chooses { actions.any(wins_after) } else { actions.all(wins_after) }
    }
}
