//! The moves of the orthodox pieces, handed out a bitboard at a time.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use cozy_chess::{BitBoard, Square, get_between_rays, get_king_moves, get_knight_moves};

use super::sliders::bishop_moves;
use super::squares::{beside, down, each_counted, nth_square};
use super::{Board, Guard, Kind, Manner, Move, each, queen_moves, rank, rook_moves, up};
use crate::{Action, GameRng};

/// Lets the receiver of moves stop their generation.
pub(crate) type Flow = ControlFlow<()>;

/// Moves that differ only in where they end. There may be none.
#[derive(Clone, Copy)]
pub(crate) struct MoveSet {
    pub manner: Manner,
    pub from: Square,
    pub to: BitBoard,
}

impl MoveSet {
    #[inline]
    pub fn list(self, actions: &mut Vec<Action>) -> Flow {
        actions.extend(each_counted(self.to).map(|to| Move::new(self.manner, self.from, to).action()));
        Flow::Continue(())
    }

    /// Stops at the first move, to learn whether there is one.
    #[inline]
    pub fn stop_at_any(self) -> Flow {
        if self.to.is_empty() { Flow::Continue(()) } else { Flow::Break(()) }
    }

    /// The moves that pass `test`.
    #[inline]
    pub fn filter(self, test: impl Fn(Move) -> bool) -> Self {
        let kept = each(self.to).filter(|&to| test(Move::new(self.manner, self.from, to)));
        Self { to: kept.collect(), ..self }
    }
}

/// Picks uniformly among all the moves that it is offered, and keeps only one set of them at a time.
pub(crate) struct Picker<'a> {
    rng: &'a mut GameRng,
    offered: usize,
    /// The kept set's action with no to-square yet, and above it the place of the pick within the set.
    kept: u64,
    kept_targets: u64,
}

impl<'a> Picker<'a> {
    #[inline]
    pub fn new(rng: &'a mut GameRng) -> Self {
        Self { rng, offered: 0, kept: Move::bare(Manner::Pass).action().0.into(), kept_targets: 1 }
    }

    #[inline]
    pub fn offer(&mut self, set: MoveSet) -> Flow {
        let count = set.to.len() as usize;
        self.offered += count;
        let ticket = self.rng.below(self.offered);
        let offer = (ticket as u64) << 32 | u64::from(Move::new(set.manner, set.from, Square::A1).action().0);
        // A branch on a random ticket would often be mispredicted.
        self.kept = select_unpredictable(ticket < count, offer, self.kept);
        self.kept_targets = select_unpredictable(ticket < count, set.to.0, self.kept_targets);
        Flow::Continue(())
    }

    /// The pick, or a pass if no move was offered.
    #[inline]
    pub fn action(self) -> Action {
        Action(self.kept as u32 | nth_square(self.kept_targets, (self.kept >> 32) as u32))
    }
}

/// How a game's rules narrow the moves of chess.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The pieces that may move.
    pub movers: BitBoard,
    /// The squares that they may end on.
    pub targets: BitBoard,
    pub guard: Guard,
    pub promotes: bool,
}

impl<const DRAGONS: bool> Board<DRAGONS> {
    /// Hands `visit` the moves of the orthodox pieces. The king's come last, as they cost most to check.
    #[inline]
    pub fn moves(&self, scope: &Scope, visit: &mut impl FnMut(MoveSet) -> Flow) -> Flow {
        let occupied = self.occupied();
        let mut plain = |from, reach: BitBoard| {
            visit(MoveSet {
                manner: Manner::Plain,
                from,
                to: reach & scope.targets & scope.guard.allows(from),
            })
        };
        let pawns = self.all(Kind::Pawn) & scope.movers;
        let promoting = if scope.promotes { pawns & rank(7) } else { BitBoard::EMPTY };
        for from in each(pawns - promoting) {
            plain(from, self.pawn_reach(from.bitboard()))?;
        }
        for from in each(self.knights() & scope.movers) {
            plain(from, get_knight_moves(from))?;
        }
        for from in each(self.all(Kind::Bishop) & scope.movers) {
            plain(from, bishop_moves(from, occupied))?;
        }
        for from in each(self.all(Kind::Rook) & scope.movers) {
            plain(from, rook_moves(from, occupied))?;
        }
        for from in each(self.all(Kind::Queen) & scope.movers) {
            plain(from, queen_moves(from, occupied))?;
        }
        for from in each(promoting) {
            let to = self.pawn_reach(from.bitboard()) & scope.targets & scope.guard.allows(from);
            Manner::PROMOTIONS.into_iter().try_for_each(|manner| visit(MoveSet { manner, from, to }))?;
        }
        let skipped = self.en_passant & rank(6);
        for from in each(down(beside(skipped)) & pawns) {
            let set = MoveSet { manner: Manner::EnPassant, from, to: skipped };
            // Two pawns leave the rank at once, which a pin does not describe.
            visit(set.filter(|capture| scope.guard.king.is_none() || self.is_safe_after(capture)))?;
        }
        match (self.all(Kind::King) & scope.movers).next_square() {
            Some(king) => self.king_moves(king, scope, visit),
            None => Flow::Continue(()),
        }
    }

    /// Where these pawns of the mover can step or capture, en passant aside.
    #[inline]
    pub fn pawn_reach(&self, pawns: BitBoard) -> BitBoard {
        let steps = up(pawns) - self.occupied();
        steps | (up(steps & rank(3)) - self.occupied()) | up(beside(pawns)) & self.enemy
    }

    fn is_safe_after(&self, played: Move) -> bool {
        let mut after = *self;
        after.play(played);
        !after.in_check()
    }

    #[inline]
    fn king_moves(&self, from: Square, scope: &Scope, visit: &mut impl FnMut(MoveSet) -> Flow) -> Flow {
        let (guarded, rooks) = (scope.guard.king.is_some(), self.castling & self.own);
        let steps = get_king_moves(from) & scope.targets;
        // A king that can castle can also step. Dragon chess keeps castling orthodox even where check does not bind.
        let wary = !steps.is_empty() && (guarded || DRAGONS && !rooks.is_empty());
        let danger = if wary {
            self.enemy_attacks(self.enemy, self.occupied() ^ from.bitboard())
        } else {
            BitBoard::EMPTY
        };
        visit(MoveSet { manner: Manner::Plain, from, to: if guarded { steps - danger } else { steps } })?;
        for rook in each(rooks) {
            let to = if rook > from { Square::G1 } else { Square::C1 };
            let path = from.bitboard() | get_between_rays(from, to) | to.bitboard();
            if get_between_rays(from, rook).is_disjoint(self.occupied()) && path.is_disjoint(danger) {
                visit(MoveSet { manner: Manner::Castle, from, to: to.bitboard() })?;
            }
        }
        Flow::Continue(())
    }
}
