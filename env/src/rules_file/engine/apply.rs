//! Playing an action, up to the next decision, roll or end.

use super::Engine;
use super::moves::{Move, MoveType};
use super::state::{DoubleStep, Phase, Roll, Royal, State};
use crate::Player;
use crate::geometry::BitBoard;
use crate::rules_file::rules::{Attack, Dice, Kinds, Progress};

impl<const N: usize> Engine<N> {
    #[inline(always)]
    pub fn play(&self, state: &mut State<N>, action: Move) {
        let is_turn_over =
            if self.has_only_moves { self.make(state, action) } else { self.play_any(state, action) };
        if is_turn_over {
            self.end_turn(state);
        }
    }

    /// Says whether the turn is over.
    fn play_any(&self, state: &mut State<N>, action: Move) -> bool {
        let made = match (state.phase, &self.rules.dice) {
            (Phase::Placing, _) => {
                self.move_pieces(state, state.side, action);
                state.side = !state.side;
                self.go_on_placing(state);
                return false;
            }
            (Phase::Rolling, Some(dice)) => {
                state.dice = state.dice.with(action.face());
                if state.dice.faces().count() == usize::from(dice.count) {
                    state.allowed = self.allowed_by(state, dice, state.dice);
                    state.phase = Phase::Moving;
                }
                return false;
            }
            (Phase::Pending(attack), _) if action == Move::HIT => attack,
            (Phase::Pending(attack), _) => {
                self.miss(state, attack);
                return !self.begin_next_die_move(state);
            }
            (phase, dice) => {
                if let (Phase::Moving, Some(dice)) = (phase, dice) {
                    state.dice = self.dice_left(state, dice, action);
                }
                if self.roll_needed(state, state.side, action).is_some() {
                    state.phase = Phase::Pending(action);
                    state.allowed = Kinds::NONE;
                    return false;
                }
                action
            }
        };
        self.make(state, made) && !self.begin_next_die_move(state)
    }

    /// [`make`](Self::make) without inlining, for a game whose steps say when a turn ends.
    #[inline(never)]
    pub fn make_no_inline(&self, state: &mut State<N>, action: Move) {
        self.make(state, action);
    }

    /// Makes a move or passes. Says whether that completes the move, which it does unless a chain goes on.
    #[inline(always)]
    fn make(&self, state: &mut State<N>, action: Move) -> bool {
        let side = state.side;
        let is_capture = self.victim(state, side, action).any();
        let is_double_step = self.en_passant.any() && !is_capture && self.is_double_step(state, action);
        if self.takes_royal(state, side, action) {
            state.royals[(!side).index()] = Royal::Lost;
        }
        self.move_pieces(state, side, action);
        state.en_passant = if is_double_step {
            DoubleStep { skipped: action.from().midway(action.to()), victim: action.to() }
        } else {
            self.still_passed(state, action)
        };
        if self.rules.endings.quiet.is_some() {
            let is_progress = is_capture
                || action.move_type() == MoveType::Drop
                || action.has_from() && self.is_progress(side, action);
            state.quiet = if is_progress { 0 } else { state.quiet.saturating_add(1) };
        }
        let may_chain =
            self.rules.chains && action.move_type() == MoveType::Jump && action.promotion().is_none();
        if may_chain && self.can_jump_again(state, action.to()) && self.goal_met(state, side).is_none() {
            state.phase = Phase::Chain(action.to());
            state.allowed = Kinds::NONE;
            return false;
        }
        true
    }

    /// In a turn of several moves, a double step stays open to en passant while its two cells are left alone.
    #[inline(always)]
    fn still_passed(&self, state: &State<N>, action: Move) -> DoubleStep {
        let is_left_alone = |&DoubleStep { skipped, victim }: &DoubleStep| {
            let occupied = state.board.occupied();
            occupied.has(victim) && !occupied.has(skipped) && (!action.has_from() || action.to() != victim)
        };
        if self.double_steps_last {
            state.double_step().filter(is_left_alone).unwrap_or_default()
        } else {
            DoubleStep::NONE
        }
    }

    #[inline(always)]
    fn is_progress(&self, side: Player, action: Move) -> bool {
        let tables = self.tables(side, action.kind());
        let to = action.to();
        let is_for_good = match self.rules.piece(action.kind()).progress {
            Progress::Never => false,
            Progress::Always => true,
            Progress::OneWay => !tables.reach(to, BitBoard::EMPTY, false).moves.has(action.from()),
            Progress::Irreversible => {
                let can_return =
                    tables.destinations.as_ref().is_some_and(|cells| cells[to].has(action.from()));
                action.move_type() != MoveType::Castle && !can_return
            }
        };
        is_for_good || action.promotion().is_some() || self.rules.frozen.of::<N>(side).has(to)
    }

    /// Changes the board, the hands and what is unmoved, and nothing else.
    #[inline(always)]
    pub fn move_pieces(&self, state: &mut State<N>, side: Player, action: Move) {
        let kind = action.kind();
        match action.move_type() {
            MoveType::Plain | MoveType::Jump | MoveType::EnPassant => {
                self.lift(state, BitBoard::of(action.from()) | self.victim(state, side, action));
                state.board.put(action.to(), side, action.promotion().unwrap_or(kind));
            }
            MoveType::Drop => {
                state.hands -= self.hands.unit(side, kind);
                state.board.put(action.to(), side, kind);
                state.unmoved |= BitBoard::of(action.to()).when(self.dropped_unmoved.has(kind));
            }
            MoveType::Castle => self.castle(state, side, action),
            MoveType::Pass | MoveType::Roll | MoveType::Attack => {}
        }
    }

    /// Empties cells, and ends the rights of what stood there.
    #[inline(always)]
    pub fn lift(&self, state: &mut State<N>, cells: BitBoard<N>) {
        self.end_rights(state, cells);
        state.board.clear(cells);
    }

    #[inline(always)]
    pub fn end_rights(&self, state: &mut State<N>, cells: BitBoard<N>) {
        if state.unmoved.any() {
            for side in Player::BOTH {
                let home = self.rules.castling.as_ref().and_then(|castling| castling.homes[side.index()]);
                if home.is_some_and(|home| cells.has(home)) {
                    state.unmoved -= self.castling_rights(state, side);
                }
            }
            state.unmoved -= cells;
        }
    }

    fn castle(&self, state: &mut State<N>, side: Player, action: Move) {
        let Some(castling) = &self.rules.castling else { return };
        let rook = action.to();
        let rook_kind = state.board.kind_at(rook);
        let [king_to, rook_to] = castling.landings(&self.rules.geometry, action.from(), rook);
        self.lift(state, BitBoard::of(action.from()) | BitBoard::of(rook));
        state.board.put(king_to, side, castling.king);
        state.board.put(rook_to, side, rook_kind);
    }

    #[inline(always)]
    fn is_double_step(&self, state: &State<N>, action: Move) -> bool {
        action.move_type() == MoveType::Plain
            && self.en_passant.has(action.kind())
            && self.two_steps_away[action.from()].has(action.to())
            && !state.board.occupied().has(action.from().midway(action.to()))
    }

    #[inline]
    pub fn roll_needed(&self, state: &State<N>, side: Player, action: Move) -> Option<&Attack> {
        if self.rules.attacks.is_empty() {
            return None;
        }
        let victim = (self.victim(state, side, action) & state.board.of(!side)).first()?;
        self.rules.attack(action.kind(), state.board.kind_at(victim))
    }

    pub fn chance_weight(&self, state: &State<N>, outcome: Move) -> u32 {
        let Phase::Pending(attack) = state.phase else { return 1 };
        let needs = self.roll_needed(state, state.side, attack).map_or(1, |attack| attack.needs.into());
        if outcome == Move::HIT { 7 - needs } else { needs - 1 }
    }

    pub fn miss(&self, state: &mut State<N>, attack: Move) {
        let is_lost = self.roll_needed(state, state.side, attack).is_some_and(|rule| rule.loses_attacker);
        let was_royal = self.royals(&state.board, state.side).has(attack.from());
        self.lift(state, BitBoard::of(attack.from()).when(is_lost));
        state.en_passant = self.still_passed(state, Move::MISS);
        if self.rules.royals_can_fall() {
            if is_lost && was_royal {
                state.royals[state.side.index()] = Royal::Lost;
            } else if self.in_check(state, state.side) {
                state.royals[state.side.index()] = Royal::Capturable;
            }
        }
        if self.rules.endings.quiet.is_some() {
            state.quiet = if is_lost { 0 } else { state.quiet.saturating_add(1) };
        }
    }

    /// A move uses a die that names its piece if there is one, and otherwise the lowest that allows any.
    fn dice_left(&self, state: &State<N>, dice: &Dice, action: Move) -> Roll {
        if !dice.moves_for_each || action == Move::PASS {
            return Roll::NONE;
        }
        let naming = state.dice.faces().find(|&face| dice.kind_on(face) == Some(action.kind()));
        let allowing =
            || state.dice.faces().find(|&face| self.allowed_by_face(state, dice, face).has(action.kind()));
        naming.or_else(allowing).map_or(Roll::NONE, |face| state.dice.without(face))
    }

    /// Sets up the move for the next unused die. Gives false if the turn is over.
    fn begin_next_die_move(&self, state: &mut State<N>) -> bool {
        let Some(dice) = self.rules.dice.as_ref().filter(|_| state.dice != Roll::NONE) else { return false };
        state.phase = Phase::Moving;
        state.allowed = self.allowed_by(state, dice, state.dice);
        self.goal_met(state, state.side).is_none()
            && self.can_move_no_inline(state, state.side, state.allowed)
    }

    /// For the side whose turn is ending.
    #[inline(always)]
    pub fn count_check(&self, state: &mut State<N>) {
        let side = state.side;
        if self.counts_checks && state.checks_by(side) < 0xF && self.in_check(state, !side) {
            state.checks += 1 << (4 * side.index());
        }
    }

    #[inline(always)]
    fn end_turn(&self, state: &mut State<N>) {
        let side = state.side;
        self.count_check(state);
        if self.counts_moves {
            state.move_number = state.move_number.saturating_add(u16::from(side == Player::Black));
        }
        if !self.has_only_moves {
            self.clear_expired_rights(state);
        }
        state.side = !side;
        self.begin_turn(state);
    }

    /// En passant, and the capture of an exposed royal piece, are open for one turn only.
    fn clear_expired_rights(&self, state: &mut State<N>) {
        for side in Player::BOTH {
            let stays_open = || side == state.side && self.in_check(state, side);
            if state.royals[side.index()] == Royal::Capturable && !stays_open() {
                state.royals[side.index()] = Royal::Safe;
            }
        }
        if !state.board.of(state.side).has(state.en_passant.victim) {
            state.en_passant = DoubleStep::NONE;
        }
    }

    /// Finds who places next, or begins play. A piece that has no cell left stays out of the game.
    pub(super) fn go_on_placing(&self, state: &mut State<N>) {
        state.phase = Phase::Placing;
        state.allowed = self.rules.every_kind();
        match [state.side, !state.side]
            .into_iter()
            .find(|&side| self.can_move_no_inline(state, side, state.allowed))
        {
            Some(side) => state.side = side,
            None => {
                state.hands = 0;
                state.side = self.rules.first;
                self.begin_turn_no_inline(state);
            }
        }
    }
}
