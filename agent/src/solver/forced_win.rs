//! A shallow AND/OR search with iterative deepening, for a win that no reply and no roll can stop.

use evenboard_env::{Action, Game, Outcome, Player, Turn};

use super::budget::Interrupt;

const MAX_DEPTH: usize = 16;

/// The side that can force a win within a few actions, if `budget` positions for each side show one, and how it
/// goes against the longest defence.
pub fn forced_win_within<G: Game>(game: &G, state: &G::State, budget: u64) -> Option<(Player, Vec<Action>)> {
    forced_win(game, state, budget, &Interrupt::default())
}

/// As [`forced_win_within`], but it finds nothing once it is interrupted.
pub(super) fn forced_win<G: Game>(
    game: &G,
    state: &G::State,
    budget: u64,
    interrupt: &Interrupt,
) -> Option<(Player, Vec<Action>)> {
    Player::BOTH.into_iter().find_map(|player| {
        let mut probe = Probe { game, player, interrupt, left: budget, met_horizon: true };
        let mut deeper = |depth| std::mem::take(&mut probe.met_horizon).then(|| probe.win(state, depth))?;
        let mut line = (1..=MAX_DEPTH).find_map(&mut deeper)?;
        line.reverse();
        Some((player, line))
    })
}

struct Probe<'a, G> {
    game: &'a G,
    player: Player,
    interrupt: &'a Interrupt,
    left: u64,
    /// Whether a deeper look could find more.
    met_horizon: bool,
}

impl<G: Game> Probe<'_, G> {
    /// The winning line, last action first.
    fn win(&mut self, state: &G::State, depth: usize) -> Option<Vec<Action>> {
        let (game, turn) = (self.game, self.game.turn(state));
        self.left = self.left.checked_sub(1)?;
        if let Turn::Over(outcome) = turn {
            return (outcome == Outcome::win(self.player)).then(Vec::new);
        }
        if depth == 0 {
            self.met_horizon = true;
            return None;
        }
        self.interrupt.check().ok()?;
        let chooses = turn == Turn::Player(self.player);
        let mut lines = game.actions(state).into_iter().map(|action| {
            let mut line = self.win(&game.after(state, action), depth - 1)?;
            line.push(action);
            Some(line)
        });
        if chooses {
            return lines.flatten().next();
        }
        lines.try_fold(Vec::new(), |longest, line| Some(std::cmp::max_by_key(line?, longest, Vec::len)))
    }
}
