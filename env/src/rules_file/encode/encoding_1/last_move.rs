//! The inputs of games like clobber, where every move takes a neighbour and the last move decides. A man only ever
//! moves onto another, so the men fall into groups that never meet again.

use super::facts::{Facts, Marks};
use crate::Player;
use crate::geometry::for_side;
use crate::rules_file::engine::{Engine, State};
use crate::rules_file::rules::{Path, Verdict};

/// *Links* are pairs of neighbours in groups of both colours. They are counted from this many.
const FEWEST_LINKS: u32 = 16;

/// A rotation of the board, and the squares that it may end on.
#[derive(Clone, Copy, Debug)]
struct Step {
    distance: u32,
    ends: u64,
}

impl Step {
    #[inline(always)]
    fn both_ways(self, men: u64) -> [u64; 2] {
        [men.rotate_left(self.distance) & self.ends, (men & self.ends).rotate_right(self.distance)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct LastMove {
    /// The lines along which either side steps, each in one direction.
    lines: Vec<Step>,
}

impl LastMove {
    pub fn new(engine: &Engine<1>) -> Option<Self> {
        let rules = &engine.rules;
        let endings = &rules.endings;
        let [man] = &rules.pieces[..] else { return None };
        let verdict = endings.get(endings.no_move).verdict;
        let is_plain = !man.promotes()
            && !man.has_first_moves()
            && !man.is_royal
            && engine.has_only_moves
            && rules.hands.is_none()
            && !(engine.has_rare_moves || engine.counts_moves || rules.own_captures || endings.either);
        let only_takes = man.jumps.is_empty()
            && man
                .moves
                .iter()
                .all(|movement| !movement.moves && movement.range == 1 && movement.path == Path::Free);
        let is_uniform = rules.frozen.is_empty() && man.stays_in == rules.everywhere();
        let last_move_decides =
            endings.goals == 0 && !endings.passes && matches!(verdict, Verdict::Win | Verdict::Loss);
        if !(is_plain && only_takes && is_uniform && last_move_decides) {
            return None;
        }
        let sorted = |mut offsets: Vec<_>| {
            offsets.sort_unstable();
            offsets.dedup();
            offsets
        };
        let offsets = Player::BOTH
            .map(|side| sorted(man.moves.iter().map(|movement| for_side(side, movement.step)).collect()));
        let lines = sorted(offsets.concat().into_iter().map(|(x, y)| (x, y).max((-x, -y))).collect());
        let step = |&(files, ranks): &(i8, i8)| Step {
            distance: (8 * i32::from(ranks) + i32::from(files)).rem_euclid(64) as u32,
            ends: (engine.cells.into_iter())
                .filter_map(|from| rules.geometry.step(Player::White, from, (files, ranks)))
                .fold(0, |ends, to| ends | 1 << to.0),
        };
        Some(Self { lines: lines.iter().map(step).collect() })
    }

    /// The men that still count, and what kind of neighbours they have.
    #[inline(always)]
    pub fn write_groups(&self, state: &State<1>, facts: &mut Facts) -> Marks {
        let men = self.living(state.board.occupied().word(), state.board.of(state.side).word());
        let sides = [men & state.board.of(state.side).word(), men & state.board.of(!state.side).word()];
        let [beside_own, beside_other] = sides.map(|men| self.neighbours(men));
        let (guarded, forking) = (
            [sides[0] & beside_own[0], sides[1] & beside_other[0]],
            [sides[0] & beside_other[1], sides[1] & beside_own[1]],
        );
        let sheltered = [sides[0] & !beside_other[0], sides[1] & !beside_own[0]];
        for [own, other] in [sides, guarded, forking, sheltered] {
            facts.lead(Some(own.count_ones() as i32 - other.count_ones() as i32), 6);
        }
        facts.lead(Some(self.links(sides[0]) as i32 - self.links(sides[1]) as i32), 6);
        facts.one_of(Some(self.links(men).saturating_sub(FEWEST_LINKS) / 2), 16);
        [guarded[0], guarded[1], forking[0], forking[1], state.board.occupied().word() & !men]
    }

    /// The squares beside one of `men`, and beside two.
    #[inline(always)]
    fn neighbours(&self, men: u64) -> [u64; 2] {
        let (mut one, mut two) = (0, 0);
        for line in &self.lines {
            for beside in line.both_ways(men) {
                two |= one & beside;
                one |= beside;
            }
        }
        [one, two]
    }

    #[inline(always)]
    fn links(&self, men: u64) -> u32 {
        self.lines.iter().map(|line| (men.rotate_left(line.distance) & line.ends & men).count_ones()).sum()
    }

    /// The group of the lowest of `men`.
    #[inline(always)]
    fn first_group(&self, men: u64) -> u64 {
        let mut group = men & men.wrapping_neg();
        loop {
            let before = group;
            for line in &self.lines {
                let [ahead, behind] = line.both_ways(group);
                group |= (ahead | behind) & men;
            }
            if group == before {
                return group;
            }
        }
    }

    /// The men of the groups that have both colours. Nothing can happen in the others.
    #[inline(always)]
    fn living(&self, mut men: u64, own: u64) -> u64 {
        let mut living = 0;
        while men != 0 {
            let group = self.first_group(men);
            men ^= group;
            if group & own != 0 && group & !own != 0 {
                living |= group;
            }
        }
        living
    }
}
