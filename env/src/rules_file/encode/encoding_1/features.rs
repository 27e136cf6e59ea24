//! The planes of pieces and marks, and the packed facts.

use super::facts::{Facts, TACTIC_WORDS};
use super::grid::{Grid, ODD_RANKS, Squares, all_if};
use crate::Player;
use crate::geometry::BitBoard;
use crate::rules_file::engine::{Engine, Phase, State};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{Kind, Kinds, MAX_KINDS, When};

/// With up to this many kinds, every attacked piece is marked; with more, only those that nothing defends.
const FEW_KINDS: usize = 3;
/// With up to this many kinds, there is a flag for each pair of attacker and victim.
const PAIRED_KINDS: usize = 8;
/// For each side: pieces in danger, and squares that meet a goal. Then the squares that the turn is about.
const MARK_PLANES: usize = 5;
const SIDE_FACTS: usize = 64;
const TURN_FACTS: usize = 128;

/// One side's pieces, and the squares on which they could capture.
struct Army {
    pieces: [Squares; MAX_KINDS],
    attacks: [Squares; MAX_KINDS],
    all_attacks: Squares,
}

fn count_size(kinds: usize) -> usize {
    if kinds <= FEW_KINDS { 33 } else { 10 }
}

fn pairs(kinds: usize) -> usize {
    if kinds <= PAIRED_KINDS { kinds * kinds } else { kinds }
}

pub fn tactic_words(kinds: usize) -> usize {
    if kinds <= FEW_KINDS { TACTIC_WORDS } else { 0 }
}

pub fn input_planes(kinds: usize) -> usize {
    let for_each_side = kinds * (count_size(kinds) + 4 + 1) + 2 * pairs(kinds) + SIDE_FACTS;
    2 * kinds + MARK_PLANES + (2 * for_each_side + 2 * kinds + TURN_FACTS).div_ceil(64) + tactic_words(kinds)
}

pub struct Features<'a> {
    pub engine: &'a Engine<1>,
    pub evaluation: &'a Evaluation<1>,
    pub grid: Grid,
    pub state: &'a State<1>,
}

impl Features<'_> {
    /// Fills every word.
    #[inline(always)]
    pub fn write(&self, words: &mut [u64]) {
        let state = self.state;
        let kinds = self.kinds();
        let seen = |squares| self.grid.seen_by(state.side, squares);
        let armies = [self.army(state.side), self.army(!state.side)];
        let (planes, facts) = words.split_at_mut(2 * kinds + MARK_PLANES);
        let mut facts = Facts::new(facts);
        let mut distances = [None; 2];
        for (place, side) in [state.side, !state.side].into_iter().enumerate() {
            let army = &armies[place];
            let other = &armies[1 - place];
            for kind in 0..kinds {
                planes[place * kinds + kind] = seen(army.pieces[kind]);
            }
            let defended = army.all_attacks.when(kinds > FEW_KINDS);
            planes[2 * kinds + place] = seen((state.board.of(side) & other.all_attacks) - defended);
            self.write_army(side, army, other, &mut facts);
            let (marks, distance) = self.write_goal(side, other.all_attacks, &mut facts);
            planes[2 * kinds + 2 + place] = seen(marks);
            distances[place] = distance;
        }
        planes[2 * kinds + 4] = seen(match state.phase {
            Phase::Chain(jumper) => BitBoard::of(jumper),
            Phase::Pending(attack) => BitBoard::of(attack.from()) | BitBoard::of(attack.to()),
            _ => state.double_step().map_or(BitBoard::EMPTY, |step| BitBoard::of(step.skipped)),
        });
        facts.lead(distances[0].zip(distances[1]).map(|(own, other)| other as i32 - own as i32), 10);
        self.write_turn(&armies, &mut facts);
    }

    #[inline(always)]
    fn kinds(&self) -> usize {
        self.engine.rules.pieces.len()
    }

    #[inline(always)]
    fn army(&self, side: Player) -> Army {
        let none = [BitBoard::EMPTY; MAX_KINDS];
        let mut army = Army { pieces: none, attacks: none, all_attacks: BitBoard::EMPTY };
        for kind in (0..self.kinds() as u8).map(Kind) {
            let attacks = self.engine.attacks(self.state, side, kind);
            army.pieces[kind.index()] = self.state.board.pieces(side, kind);
            army.attacks[kind.index()] = attacks;
            army.all_attacks |= attacks;
        }
        army
    }

    #[inline(always)]
    fn write_army(&self, side: Player, army: &Army, other: &Army, facts: &mut Facts) {
        let Self { engine, state, .. } = *self;
        let board = &state.board;
        let kinds = self.kinds();
        let held = engine.hands.held(state.hands, side);
        for kind in (0..kinds as u8).map(Kind) {
            facts.one_of(Some(army.pieces[kind.index()].len()), count_size(kinds));
            facts.one_of(held.has(kind).then(|| engine.hands.count(state.hands, side, kind) - 1), 4);
        }
        let mut attacked = 0;
        let mut undefended = 0;
        for square in army.all_attacks & board.of(!side) {
            let mut pairs = 1 << board.kind_at(square).0;
            if (2..=PAIRED_KINDS).contains(&kinds) {
                pairs *= (0..kinds)
                    .map(|kind| u64::from(army.attacks[kind].has(square)) << (kinds * kind))
                    .sum::<u64>();
            }
            attacked |= pairs;
            undefended |= pairs & all_if(!other.all_attacks.has(square));
        }
        facts.flags(attacked, pairs(kinds));
        facts.flags(undefended, pairs(kinds));
        // Which kinds bear on the goal, for a die to name.
        let goal = engine.royals(board, !side) | self.evaluation.rings[side.index()][0];
        facts.flags(
            (0..kinds).map(|kind| u64::from(army.attacks[kind].intersects(goal)) << kind).sum(),
            kinds,
        );

        let around = engine.royals(board, side).first().map(|royal| self.grid.spread(BitBoard::of(royal)));
        facts.one_of(around.map(|around| (around - board.of(side) - other.all_attacks).len()), 6);
        facts.one_of(around.map(|around| (around & other.all_attacks).len()), 6);
        facts.flags(engine.castling_rights(state, side).len().min(3).into(), 2);
        facts.one_of(engine.counts_checks.then(|| state.checks_by(side).into()), 6);
        facts.one_of((kinds <= FEW_KINDS).then(|| (army.all_attacks & board.of(!side)).len()), 16);
    }

    /// Writes how near a side is to its goal. Gives the squares to mark, and the steps that its nearest pieces need.
    #[inline(always)]
    fn write_goal(&self, side: Player, attacked: Squares, facts: &mut Facts) -> (Squares, Option<u32>) {
        let engine = self.engine;
        let board = &self.state.board;
        let mut counts = [None; 3];
        let mut marks = BitBoard::EMPTY;
        let mut steps = None;
        if engine.rules.endings.goal(side, When::Row).is_some() {
            marks = engine.row_gaps(board, side)[0];
            let ready = marks & engine.drop_cells(engine.cells - board.occupied(), side);
            let odd_ranks = BitBoard([ODD_RANKS]);
            counts = [ready, marks & odd_ranks, marks - odd_ranks].map(|squares| Some(squares.len()));
        } else if let Some((_, goal)) = engine.rules.endings.goal(side, When::Reach) {
            let pieces = engine.counted(board, side, goal.pieces);
            let rings = &self.evaluation.rings[side.index()];
            let nearest =
                |pieces| rings.iter().position(|ring| ring.intersects(pieces)).map(|steps| steps as u32);
            let away = pieces - rings[0];
            counts = [Some((pieces & rings[0]).len()), nearest(away), nearest(away - attacked)];
            marks = away & rings[1];
            steps = self.evaluation.steps_to_goal(side, pieces, goal.count_for(side));
        }
        for count in counts {
            facts.one_of(count, 9);
        }
        facts.skip(SIDE_FACTS - (6 + 6 + 2 + 6 + 16 + 3 * 9));
        (marks, steps)
    }

    #[inline(always)]
    fn write_turn(&self, armies: &[Army; 2], facts: &mut Facts) {
        let Self { engine, state, .. } = *self;
        let kinds = self.kinds();
        let endings = &engine.rules.endings;
        let material = |army: &Army| {
            (0..kinds)
                .map(|kind| army.pieces[kind].len() as f32 * self.evaluation.piece_values[kind])
                .sum::<f32>()
        };
        facts.lead(Some((material(&armies[0]) - material(&armies[1])).round() as i32), 12);
        let phase = match state.phase {
            Phase::Placing => Some(0),
            Phase::Rolling => Some(1),
            Phase::Chain(_) => Some(2),
            Phase::Pending(_) => Some(3),
            Phase::Moving | Phase::Over(..) => None,
        };
        facts.one_of(phase, 4);
        facts.flags(state.side.index() as u64, 1);
        for (limit, turns) in
            [(endings.quiet, state.quiet.into()), (endings.length, engine.turns_played(state))]
        {
            let left = endings.limit(limit).map(|limit| limit.saturating_sub(turns));
            facts.one_of(left.filter(|&left| left <= 128).map(|left| left.next_power_of_two().ilog2()), 8);
        }
        let is_rolled = engine.rules.dice.is_some() && state.phase == Phase::Moving;
        let rolled = if is_rolled { state.allowed } else { Kinds::NONE };
        facts.flags(rolled.0.into(), kinds);
        let mut faces = state.dice.faces();
        for _ in 0..3 {
            facts.one_of(faces.next().map(|face| u32::from(face) - 1), 12);
        }
        let reach: Squares = rolled.iter().map(|kind| armies[0].attacks[kind.index()]).collect();
        facts.flags(
            (0..kinds).map(|kind| u64::from(reach.intersects(armies[1].pieces[kind])) << kind).sum(),
            kinds,
        );
    }
}
