//! The start of a turn, where the game may end.

use super::Engine;
use super::state::{Board, Phase, Roll, Royal, State};
use crate::geometry::BitBoard;
use crate::rules_file::rules::{Ending, EndingId, Kinds, Verdict, When};
use crate::{Outcome, Player, TurnsLeft};

impl<const N: usize> Engine<N> {
    #[inline(always)]
    pub(super) fn begin_turn(&self, state: &mut State<N>) {
        state.dice = Roll::NONE;
        state.allowed = Kinds::NONE;
        state.phase = Phase::Moving;
        if let Some((ending, player)) = self.ending_due(state) {
            state.phase = Phase::Over(self.outcome(state, ending, player), ending);
            return;
        }
        match &self.rules.dice {
            Some(dice) if !(dice.free_in_check && self.in_check(state, state.side)) => {
                state.phase = Phase::Rolling
            }
            _ => state.allowed = self.rules.every_kind(),
        }
    }

    /// The same without inlining, for what is seldom done.
    #[inline(never)]
    pub fn begin_turn_no_inline(&self, state: &mut State<N>) {
        self.begin_turn(state);
    }

    /// The ending of a finished game, and the player to whom it happened.
    pub fn why_over(&self, state: &State<N>) -> Option<(&Ending, Player)> {
        self.ending_and_player(state).map(|(ending, player)| (self.rules.endings.get(ending), player))
    }

    #[inline(never)]
    pub fn ending_and_player(&self, state: &State<N>) -> Option<(EndingId, Player)> {
        self.ending_due(&State { phase: Phase::Moving, ..*state }).filter(|_| state.is_over())
    }

    pub fn ending_name(&self, state: &State<N>) -> &'static str {
        match state.phase {
            Phase::Over(_, ending) => self.rules.endings.get(ending).name,
            _ => "end",
        }
    }

    pub fn is_between_turns(&self, state: &State<N>) -> bool {
        state.dice == Roll::NONE && matches!(state.phase, Phase::Moving | Phase::Rolling | Phase::Over(..))
    }

    /// The ending that holds before the mover's turn, and the player to whom it happens.
    #[inline(always)]
    fn ending_due(&self, state: &State<N>) -> Option<(EndingId, Player)> {
        let endings = &self.rules.endings;
        if let Some(met) = self.goal_met(state, !state.side) {
            return Some(met);
        }
        let is_stuck = !self.can_move(state, state.side, self.rules.every_kind());
        if (is_stuck || endings.either)
            && let Some(blocked) = self.ending_without_a_move(state, is_stuck)
        {
            return Some(blocked);
        }
        self.limit_reached(state).map(|limit| (limit, !state.side))
    }

    /// The `quiet` or the `length` ending.
    #[inline(always)]
    pub fn limit_reached(&self, state: &State<N>) -> Option<EndingId> {
        let endings = &self.rules.endings;
        let reached = |id: Option<EndingId>, turns: u32| id.filter(|_| endings.limit(id) <= Some(turns));
        reached(endings.quiet, state.quiet.into())
            .or_else(|| endings.length.and_then(|_| reached(endings.length, self.turns_played(state))))
    }

    /// As [`Rules::take_turn_counts`](crate::Rules::take_turn_counts).
    #[inline]
    pub fn take_turn_counts(&self, state: &mut State<N>) -> TurnsLeft {
        let endings = &self.rules.endings;
        let left = |id, turns| endings.limit(id).map_or(u32::MAX, |limit| limit.saturating_sub(turns));
        let turns_left = TurnsLeft {
            quiet: left(endings.quiet, state.quiet.into()),
            length: left(endings.length, self.turns_played(state)),
        };
        state.quiet = 0;
        state.move_number = 1;
        turns_left
    }

    #[inline(never)]
    fn ending_without_a_move(&self, state: &State<N>, is_stuck: bool) -> Option<(EndingId, Player)> {
        let endings = &self.rules.endings;
        let side = state.side;
        if let Some(checkmate) = endings.checkmate
            && is_stuck
            && self.in_check(state, side)
        {
            return Some((checkmate, side));
        }
        if is_stuck && !endings.passes {
            return Some((endings.no_move, side));
        }
        let is_other_stuck = !self.can_move_no_inline(state, !side, self.rules.every_kind());
        is_other_stuck.then_some((endings.no_move, !side))
    }

    #[inline(always)]
    pub fn turns_played(&self, state: &State<N>) -> u32 {
        // With steps, a side may have two turns running, so the number counts every turn.
        if self.rules.has_steps() {
            return u32::from(state.move_number - 1);
        }
        let plies = 2 * u32::from(state.move_number - 1) + state.side.index() as u32;
        plies.saturating_sub(self.rules.first.index() as u32)
    }

    /// The first ending that shows on the board, tested for `mover` before the other player.
    #[inline(always)]
    pub fn goal_met(&self, state: &State<N>, mover: Player) -> Option<(EndingId, Player)> {
        for side in [mover, !mover] {
            for (id, goal) in self.rules.endings.goals() {
                if goal.applies_to(side) && self.meets(state, side, id, goal) {
                    return Some(self.first_in_order(state, (id, side), mover));
                }
            }
        }
        None
    }

    #[inline(never)]
    pub fn goal_met_no_inline(&self, state: &State<N>, mover: Player) -> Option<(EndingId, Player)> {
        self.goal_met(state, mover)
    }

    /// An earlier kind of ending comes first, even if it happens to the player who did not move.
    #[inline(never)]
    fn first_in_order(&self, state: &State<N>, met: (EndingId, Player), mover: Player) -> (EndingId, Player) {
        let endings = &self.rules.endings;
        let mut earlier = endings.goals().take_while(|(_, goal)| goal.when < endings.get(met.0).when);
        let found =
            earlier.find(|&(id, goal)| goal.applies_to(!mover) && self.meets(state, !mover, id, goal));
        found.map_or(met, |(id, _)| (id, !mover))
    }

    #[inline(always)]
    fn meets(&self, state: &State<N>, side: Player, id: EndingId, goal: &Ending) -> bool {
        let pieces = self.counted(&state.board, side, goal.pieces);
        let count = goal.count_for(side);
        match goal.when {
            When::Reach => (pieces & goal.region.of(side)).len() >= count,
            When::Row => self.rows(id).any_within(pieces),
            When::RoyalLost => state.royals[side.index()] == Royal::Lost,
            When::Checks => u32::from(state.checks_by(side)) >= count,
            _ => {
                pieces.len() <= count
                    && pieces.len() + self.hands.total(state.hands, side, goal.pieces) <= count
            }
        }
    }

    #[inline(always)]
    pub fn counted(&self, board: &Board<N>, side: Player, kinds: Kinds) -> BitBoard<N> {
        if kinds == self.rules.every_kind() { board.of(side) } else { board.pieces_among(side, kinds) }
    }

    /// The empty cells in a row of a side's goal that lacks one piece, and in one that lacks two.
    #[inline(always)]
    pub fn row_gaps(&self, board: &Board<N>, side: Player) -> [BitBoard<N>; 2] {
        match self.rules.endings.goal(side, When::Row) {
            Some((id, goal)) => self.rows(id).gaps(self.counted(board, side, goal.pieces), board.of(!side)),
            None => [BitBoard::EMPTY; 2],
        }
    }

    #[inline(never)]
    fn outcome(&self, state: &State<N>, ending: EndingId, player: Player) -> Outcome {
        let endings = &self.rules.endings;
        match endings.get(ending).verdict {
            Verdict::Win => Outcome::win(player),
            Verdict::Loss => Outcome::win(!player),
            Verdict::Draw => Outcome::Draw,
            Verdict::Count => endings.outcome_of_count(self.counts(&state.board).map(|count| count as i32)),
        }
    }

    /// What each side has if the game is decided by counting.
    pub fn counts(&self, board: &Board<N>) -> [u32; 2] {
        let endings = &self.rules.endings;
        Player::BOTH
            .map(|side| (self.counted(board, side, endings.counted) & endings.counted_in.of(side)).len())
    }
}
