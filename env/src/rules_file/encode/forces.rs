//! The inputs that say what each side's pieces can do: what they attack, and how many moves they have.

use crate::Player;
use crate::encoding::Observer;
use crate::geometry::BitBoard;
use crate::rules_file::engine::{Engine, Flow, MoveFilter, MoveSet, Phase, State};
use crate::rules_file::rules::{Kind, Kinds, MAX_KINDS};

/// Greater counts and leads look the same as this one.
pub const MAX_COUNT: i32 = 12;
/// The same for the cells around a royal piece.
const MAX_AROUND: i32 = 5;

/// One side's pieces, and the cells on which they could capture.
pub struct Force<const N: usize> {
    pub whose: &'static str,
    pub side: Player,
    attacks: [BitBoard<N>; MAX_KINDS],
    pub all_attacks: BitBoard<N>,
}

impl<const N: usize> Force<N> {
    #[inline(always)]
    pub fn new(engine: &Engine<N>, state: &State<N>, whose: &'static str, side: Player) -> Self {
        let mut force =
            Self { whose, side, attacks: [BitBoard::EMPTY; MAX_KINDS], all_attacks: BitBoard::EMPTY };
        for kind in engine.mobile.iter() {
            force.attacks[kind.index()] = engine.attacks(state, side, kind);
            force.all_attacks |= force.attacks[kind.index()];
        }
        force
    }

    /// The kinds that attack one of these cells.
    #[inline(always)]
    fn bearing_on(&self, engine: &Engine<N>, cells: BitBoard<N>) -> u32 {
        if !cells.intersects(self.all_attacks) {
            return 0;
        }
        let bit = |kind: Kind| u32::from(self.attacks[kind.index()].intersects(cells)) << kind.0;
        engine.mobile.iter().map(bit).sum()
    }

    /// What the `other` side attacks of this one, and which of this side's kinds bear on its `goal`.
    #[inline(always)]
    pub fn describe_attacks(
        &self,
        other: &Self,
        engine: &Engine<N>,
        state: &State<N>,
        goal: BitBoard<N>,
        observer: &mut impl Observer,
    ) {
        let Self { whose, side, .. } = *self;
        let pieces = &engine.rules.pieces;
        let attacked = state.board.of(side) & other.all_attacks;
        let undefended = attacked - self.all_attacks;
        observer.plane(format_args!("{whose} pieces that are attacked"), attacked);
        observer.plane(format_args!("{whose} pieces that are attacked and undefended"), undefended);
        observer.count(format_args!("{whose} attacked pieces"), Some(attacked.len() as i32), 0, MAX_COUNT);
        for (kind, victim) in engine.rules.every_kind().iter().zip(pieces) {
            for (how, cells) in [("", attacked), (" undefended", undefended)] {
                let attackers = other.bearing_on(engine, cells & state.board.pieces(side, kind));
                observer.flags(attackers, pieces.len(), |attacker| {
                    format!("{whose}{how} {} is attacked by a {}", victim.name, pieces[attacker].name)
                });
            }
        }
        let bearing = self.bearing_on(engine, goal | engine.royals(&state.board, !side));
        observer
            .flags(bearing, pieces.len(), |kind| format!("{whose} {} bears on the goal", pieces[kind].name));
        if engine.royal.any() {
            let around = engine.royals(&state.board, side).into_iter().map(|royal| engine.neighbours[royal]);
            let around: BitBoard<N> = around.collect();
            let free = around - state.board.of(side) - other.all_attacks;
            for (what, cells) in [("free", free), ("attacked", around & other.all_attacks)] {
                let count = Some(cells.len() as i32);
                observer.count(format_args!("{what} cells around {whose} royal piece"), count, 0, MAX_AROUND);
            }
        }
    }

    /// Which of the opponent's kinds the pieces that the dice allow attack.
    #[inline(always)]
    pub fn describe_allowed_attacks(
        &self,
        engine: &Engine<N>,
        state: &State<N>,
        observer: &mut impl Observer,
    ) {
        let allowed = if state.phase == Phase::Moving { state.allowed } else { Kinds::NONE };
        let reach: BitBoard<N> = allowed.iter().map(|kind| self.attacks[kind.index()]).collect();
        for (kind, piece) in engine.rules.every_kind().iter().zip(&engine.rules.pieces) {
            let holds = reach.intersects(state.board.pieces(!self.side, kind));
            observer.flag(format_args!("an allowed piece attacks their {}", piece.name), holds);
        }
    }

    /// The moves that its pieces have, before check and dice are considered.
    #[inline(always)]
    pub fn moves(&self, engine: &Engine<N>, state: &State<N>) -> i32 {
        let mut count = 0;
        let _ = engine.generate(state, MoveFilter::all(self.side, engine.mobile), &mut |set: MoveSet<N>| {
            count += set.to.len() as i32;
            Flow::Continue(())
        });
        count
    }
}
