//! The legal moves: those of chess, attacks on dragons, and the dragons' own.

use cozy_chess::{BitBoard, Square, get_between_rays, get_knight_moves};

use super::combat::{HIGHEST_ROLL, dragons, is_last_pawn, needs_roll};
use super::options::Flight;
use super::{Board, DragonChess, State};
use crate::chess::{Flow, Guard, Kind, Manner, Move, MoveSet, Scope, each, queen_moves, rank, rook_moves};

/// The enemy pieces that the mover's dragons may land on, by what follows.
#[derive(Clone, Copy)]
pub(super) struct Prey {
    /// Eaten or seized with no roll.
    pub certain: BitBoard,
    pub dragons: BitBoard,
    /// By flight only.
    pub queens: BitBoard,
    pub king: BitBoard,
}

/// Where a tower can go with its rook, or a carrier with its queen, whatever stands there.
#[inline]
pub(super) fn laden_reach(board: &Board, from: Square) -> BitBoard {
    match board.kind_at(from) {
        Kind::Tower => rook_moves(from, board.occupied()),
        Kind::Carrier => queen_moves(from, board.occupied()) | get_knight_moves(from),
        _ => BitBoard::EMPTY,
    }
}

impl DragonChess {
    /// The checks and pins that bind the mover.
    #[inline]
    pub(super) fn guard(&self, board: &Board) -> Guard {
        if self.options.strict { board.guard() } else { Guard::OFF }
    }

    /// Hands `visit` the moves of the side to move.
    #[inline]
    pub(super) fn moves(&self, state: &State, guard: &Guard, mut visit: impl FnMut(MoveSet) -> Flow) -> Flow {
        let board = &state.board;
        let (own_dragons, enemy_dragons) = (dragons(board) & board.own, dragons(board) & board.enemy);
        let scope =
            Scope { movers: board.own, targets: !(board.own | enemy_dragons), guard: *guard, promotes: true };
        board.moves(&scope, &mut visit)?;
        if !own_dragons.is_empty() {
            let prey = self.prey(board, self.may_eat_king(state, board.side));
            for from in each(own_dragons) {
                visit(self.flights(state, from, &prey, guard))?;
                visit(match board.kind_at(from) {
                    Kind::DRAGON => self.sweeps(board, from, guard),
                    _ => self.laden_moves(board, from, &prey, guard),
                })?;
            }
        }
        each(enemy_dragons).try_for_each(|target| self.attacks_on(state, target, guard, &mut visit))
    }

    #[inline]
    pub(super) fn prey(&self, board: &Board, may_eat_king: bool) -> Prey {
        let only_if = |allowed: bool, pieces: BitBoard| if allowed { pieces } else { BitBoard::EMPTY };
        let pawns = board.theirs(Kind::Pawn);
        let out_of_reach =
            |&tower: &Square| self.options.attack_roll + self.defence_bonus(board, tower) > HIGHEST_ROLL;
        let safe_towers: BitBoard = each(board.theirs(Kind::Tower)).filter(out_of_reach).collect();
        Prey {
            certain: board.theirs(Kind::Bishop)
                | board.theirs(Kind::Rook)
                | only_if(!is_last_pawn(pawns), pawns),
            dragons: (dragons(board) & board.enemy) - safe_towers,
            queens: only_if(board.enemy.len() <= self.options.abduct_at, board.theirs(Kind::Queen)),
            king: only_if(may_eat_king, board.theirs(Kind::King)),
        }
    }

    /// Whether a dragon can land on a piece anywhere, and not only a knight's leap away.
    #[inline]
    pub(super) fn strikes_anywhere(&self, may_eat_king: bool) -> bool {
        self.options.flight == Flight::Anywhere || self.options.flight == Flight::AfterChecks && may_eat_king
    }

    #[inline]
    fn flights(&self, state: &State, from: Square, prey: &Prey, guard: &Guard) -> MoveSet {
        let (board, empty) = (&state.board, !state.board.occupied());
        let range = match self.options.flight {
            _ if self.strikes_anywhere(self.may_eat_king(state, board.side)) => BitBoard::FULL,
            Flight::EmptySquares => empty | get_knight_moves(from),
            _ => get_knight_moves(from),
        };
        // The squares that end any check once the dragon is in the air and has left its load behind.
        let evasions =
            if guard.king.is_none() || board.ours(Kind::DRAGON).has(from) && !guard.pinned.has(from) {
                guard.evasions
            } else {
                let mut airborne = *board;
                self.take_off(&mut airborne, from);
                airborne.guard().evasions
            };
        let mut to = (empty | prey.certain) & evasions | prey.king;
        // A failed abduction moves nothing, and a failed attack loses the dragon.
        if !guard.in_check() {
            to |= prey.queens & evasions;
        }
        if evasions == BitBoard::FULL {
            to |= prey.dragons;
        }
        MoveSet { manner: Manner::Plain, from, to: to & range }
    }

    #[inline]
    fn sweeps(&self, board: &Board, from: Square, guard: &Guard) -> MoveSet {
        let (pawns, mut set) =
            (board.theirs(Kind::Pawn), MoveSet { manner: Manner::Sweep, from, to: BitBoard::EMPTY });
        if !self.options.sweep {
            return set;
        }
        let obstacles = board.occupied() - pawns;
        let lines = queen_moves(from, obstacles) - obstacles;
        set.to = lines - queen_moves(from, board.occupied());
        if pawns.is_subset(lines) {
            set = set
                .filter(|sweep| !pawns.is_subset(get_between_rays(from, sweep.to()) | sweep.to().bitboard()));
        }
        let may_uncover = |king| {
            let gone = pawns & lines | from.bitboard();
            !board.sliders_to(king, board.occupied() - gone).is_disjoint(board.enemy)
        };
        if !set.to.is_empty() && (guard.in_check() || guard.king.is_some_and(may_uncover)) {
            set = set.filter(|sweep| self.is_safe(board, sweep));
        }
        set
    }

    fn laden_moves(&self, board: &Board, from: Square, prey: &Prey, guard: &Guard) -> MoveSet {
        let (manner, home) = match board.kind_at(from) {
            Kind::Tower => (Manner::WithRook, BitBoard::EMPTY),
            _ => (Manner::WithQueen, self.options.queen_home),
        };
        let reach = laden_reach(board, from);
        // A dragon that brings a queen home is put back, so no pin holds it.
        let safe = guard.allows(from) | home & guard.evasions;
        let attacks = MoveSet { manner, from, to: reach & prey.dragons };
        let attacks = attacks.filter(|attack| guard.king.is_none() || self.is_safe(board, attack));
        MoveSet {
            to: reach & ((!board.occupied() | prey.certain) & safe | prey.king) | attacks.to,
            ..attacks
        }
    }

    /// The attacks on one enemy dragon by pieces other than dragons.
    #[inline]
    fn attacks_on(
        &self,
        state: &State,
        target: Square,
        guard: &Guard,
        visit: &mut impl FnMut(MoveSet) -> Flow,
    ) -> Flow {
        let board = &state.board;
        for from in each(board.attackers(target, board.occupied()) & board.own) {
            let safe =
                || guard.can_spare(from) || self.is_safe(board, Move::new(Manner::Plain, from, target));
            if self.may_attack(state, from, target) && safe() {
                let promotes = board.kind_at(from) == Kind::Pawn && rank(8).has(target);
                for &manner in if promotes { &Manner::PROMOTIONS[..] } else { &[Manner::Plain] } {
                    visit(MoveSet { manner, from, to: target.bitboard() })?;
                }
            }
        }
        Flow::Continue(())
    }

    /// Whether the mover's king is out of check after a move, however its roll falls.
    fn is_safe(&self, board: &Board, action: Move) -> bool {
        let safe_after = |hit| {
            let mut after = *board;
            self.resolve(&mut after, action, hit);
            !after.in_check()
        };
        safe_after(true) && (!needs_roll(board, action) || safe_after(false))
    }
}
