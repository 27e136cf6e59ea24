//! Alpha-beta search to the end of the game, with expectimax at rolls. Every game is finite, so no position lies below
//! itself.

use std::collections::HashMap;

use evenboard_env::{Action, Game, Outcome, Player, Turn};
use foldhash::fast::FixedState;

use super::budget::{Budget, Exhausted};
use super::key::{Key, KeyMaker};

/// A lower and an upper bound on White's expected score.
pub(super) type Bounds = [f64; 2];

pub(crate) const ANY_VALUE: Bounds = [0.0, 1.0];

/// A position whose actions are being tried. The stack is explicit, since a line can run to thousands of actions.
struct Frame<S> {
    state: S,
    key: Key,
    /// `None` at a chance node.
    player: Option<Player>,
    known: Bounds,
    window: Bounds,
    /// Where its untried actions begin on the stack of actions.
    first_action: usize,
    /// The least and the greatest value of the actions tried.
    range: Bounds,
    /// At a chance node: the weight of the outcome under way, and the sums over those that are done.
    weight: f64,
    total_weight: f64,
    weighted_sum: f64,
}

impl<S> Frame<S> {
    fn add(&mut self, value: f64) {
        self.range = [self.range[0].min(value), self.range[1].max(value)];
        self.total_weight += self.weight;
        self.weighted_sum += self.weight * value;
    }

    /// The window for the next action. It is empty once the rest cannot matter.
    fn next_window(&self) -> Bounds {
        let ([alpha, beta], [least, greatest]) = (self.window, self.range);
        match self.player {
            Some(Player::White) => [alpha.max(greatest), beta],
            Some(Player::Black) => [alpha, beta.min(least)],
            None => ANY_VALUE,
        }
    }

    /// The value, and what is now known about the position.
    fn conclude(&self) -> (f64, Bounds) {
        let ([alpha, beta], [least, greatest]) = (self.window, self.range);
        let value = match self.player {
            Some(Player::White) => greatest,
            Some(Player::Black) => least,
            None if least == greatest => return (least, [least; 2]),
            None => {
                // 0, ½ and 1 are kept for results that no roll can change, so a mean is moved off them by one float step.
                let mean = (self.weighted_sum / self.total_weight).clamp(0f64.next_up(), 1f64.next_down());
                let mean = if mean == 0.5 { mean.next_up() } else { mean };
                return (mean, [mean; 2]);
            }
        };
        let [lower, upper] = self.known;
        (value, [if value > alpha { value } else { lower }, if value < beta { value } else { upper }])
    }
}

pub(crate) struct Expectimax<G: Game> {
    key_maker: KeyMaker,
    table: HashMap<Key, Bounds, FixedState>,
    max_entries: usize,
    frames: Vec<Frame<G::State>>,
    untried: Vec<(f32, Action)>,
    legal: Vec<Action>,
}

impl<G: Game> Expectimax<G> {
    pub fn new(game: &G, max_bytes: u64) -> Self {
        // The table doubles when it is 7/8 full, and holds its old half while it does.
        let bucket_bytes = size_of::<(Key, Bounds)>() as u64 + 1;
        let buckets = 1u64 << (max_bytes / bucket_bytes * 2 / 3).max(1).ilog2();
        Self {
            key_maker: KeyMaker::new(game),
            table: HashMap::default(),
            max_entries: usize::try_from(buckets / 8 * 7).unwrap_or(usize::MAX),
            frames: Vec::new(),
            untried: Vec::new(),
            legal: Vec::new(),
        }
    }

    pub fn positions(&self) -> u64 {
        self.table.len() as u64
    }

    /// Whether it has proven that `player` cannot force a win.
    pub fn rules_out_win(&self, game: &G, state: &G::State, player: Player) -> bool {
        let [lower, upper] =
            self.table.get(&self.key_maker.keys(game, state).exact).copied().unwrap_or(ANY_VALUE);
        if player == Player::White { upper < 1.0 } else { lower > 0.0 }
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// White's expected score if it lies inside `window`, and otherwise a bound on it that lies outside.
    pub fn value(
        &mut self,
        game: &G,
        state: &G::State,
        window: Bounds,
        budget: &mut Budget,
    ) -> Result<f64, Exhausted> {
        self.frames.clear();
        self.untried.clear();
        let mut returned = self.enter(game, state.clone(), window, budget)?;
        while let Some(frame) = self.frames.last_mut() {
            if let Some(value) = returned {
                frame.add(value);
            }
            let [alpha, beta] = frame.next_window();
            if alpha < beta && self.untried.len() > frame.first_action {
                let (_, action) = self.untried.pop().expect("an action is left");
                if frame.player.is_none() {
                    frame.weight = game.chance_weight(&frame.state, action).into();
                }
                let next = game.after(&frame.state, action);
                returned = self.enter(game, next, [alpha, beta], budget)?;
            } else {
                let (value, bounds) = frame.conclude();
                let Frame { key, first_action, .. } = self.frames.pop().expect("a frame is open");
                self.untried.truncate(first_action);
                self.table.try_reserve(1).map_err(|_| Exhausted::Memory)?;
                self.table.insert(key, bounds);
                returned = Some(value);
            }
        }
        Ok(returned.expect("the root has returned"))
    }

    /// Gives the value where it needs no search, and otherwise opens a frame.
    fn enter(
        &mut self,
        game: &G,
        state: G::State,
        [alpha, beta]: Bounds,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Exhausted> {
        let player = match game.turn(&state) {
            Turn::Over(outcome) => return Ok(Some(outcome.score(Player::White))),
            Turn::Player(player) => Some(player),
            Turn::Chance => None,
        };
        let key = self.key_maker.keys(game, &state).exact;
        let known @ [lower, upper] = self.table.get(&key).copied().unwrap_or(ANY_VALUE);
        if lower >= beta || lower == upper {
            return Ok(Some(lower));
        }
        if upper <= alpha {
            return Ok(Some(upper));
        }
        game.legal_actions(&state, &mut self.legal);
        if let Some(player) = player
            && game.winning_action(&state, &self.legal).is_some()
        {
            return Ok(Some(Outcome::win(player).score(Player::White)));
        }
        if self.table.len() + self.frames.len() >= self.max_entries {
            return Err(Exhausted::Memory);
        }
        budget.spend(self.legal.len() as u64);
        budget.check()?;

        let first_action = self.untried.len();
        let priority = |action| {
            player.map_or(0.0, |player| player.sign() * game.plain_evaluation(&game.after(&state, action)))
        };
        self.untried.extend(self.legal.iter().map(|&action| (priority(action), action)));
        self.untried[first_action..].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.frames.push(Frame {
            state,
            key,
            player,
            known,
            window: [alpha.max(lower), beta.min(upper)],
            first_action,
            range: [f64::INFINITY, f64::NEG_INFINITY],
            weight: 0.0,
            total_weight: 0.0,
            weighted_sum: 0.0,
        });
        Ok(None)
    }
}
