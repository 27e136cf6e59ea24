//! Random games of one kind of piece with a few short moves, which two bitboards hold whole.

use super::Engine;
use super::playout::nth_bit;
use super::state::{Board, Phase, State};
use super::tables::Shift;
use crate::rules_file::rules::{Kind, When};
use crate::rules_file::squares::all_if;
use crate::{GameRng, Player};

/// The most steps, and the most jumps, that a man may have. Each set fills one vector.
const WAYS: usize = 4;

/// Directions by column. Those that a game lacks end nowhere.
#[derive(Clone, Copy, Debug, Default)]
struct Ways {
    distances: [u32; WAYS],
    /// From the square of a victim to the end of the move.
    from_victims: [u32; WAYS],
    moves: [u64; WAYS],
    captures: [u64; WAYS],
}

impl Ways {
    fn new(shifts: &[Shift]) -> Option<Self> {
        let mut ways = Self::default();
        for (way, shift) in shifts.iter().enumerate() {
            *ways.distances.get_mut(way)? = shift.distance;
            ways.from_victims[way] = shift.from_middle;
            ways.moves[way] = shift.moves;
            ways.captures[way] = shift.captures;
        }
        Some(ways)
    }

    #[inline(always)]
    fn steps(&self, men: u64, victims: u64, empty: u64) -> [u64; WAYS] {
        let mut ends = [0; WAYS];
        for (way, ends) in ends.iter_mut().enumerate() {
            *ends = men.rotate_left(self.distances[way])
                & (self.moves[way] & empty | self.captures[way] & victims);
        }
        ends
    }

    #[inline(always)]
    fn jumps(&self, men: u64, victims: u64, empty: u64) -> [u64; WAYS] {
        let mut ends = [0; WAYS];
        for (way, ends) in ends.iter_mut().enumerate() {
            *ends = men.rotate_left(self.distances[way])
                & victims.rotate_left(self.from_victims[way])
                & self.captures[way]
                & empty;
        }
        ends
    }
}

#[derive(Clone, Copy, Debug)]
struct Side {
    steps: Ways,
    jumps: Ways,
    thawed: u64,
    /// The game ends once `arrivals` of its men are in `goal`, or it has fewer than `survivors`.
    goal: u64,
    arrivals: u32,
    survivors: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Men {
    sides: [Side; 2],
    has_jumps: bool,
    forced_captures: bool,
    chains: bool,
}

#[inline(always)]
fn any(ends: [u64; WAYS]) -> u64 {
    ends[0] | ends[1] | ends[2] | ends[3]
}

#[inline(always)]
fn count(ends: [u64; WAYS]) -> u32 {
    ends[0].count_ones() + ends[1].count_ones() + ends[2].count_ones() + ends[3].count_ones()
}

/// The way and the end of the move that has `ticket` others before it, found without a branch.
#[inline(always)]
fn pick(ends: [u64; WAYS], ticket: u32) -> (usize, u64) {
    let (mut way, mut skipped, mut total) = (0, 0, 0);
    for ends in &ends[..WAYS - 1] {
        total += ends.count_ones();
        way += usize::from(ticket >= total);
        skipped = if ticket >= total { total } else { skipped };
    }
    (way % WAYS, 1 << nth_bit(ends[way % WAYS], ticket - skipped))
}

impl Engine {
    /// Whether the board and the side to move are all that there is to a position, and all pieces are alike.
    pub(super) fn has_only_a_board(&self) -> bool {
        let rules = &self.rules;
        let is_plain = |kind: &Kind| {
            kind.promotes_to == [0; 2] && kind.moves.iter().all(|movement| !movement.is_first_only)
        };
        matches!(&rules.kinds[..], [kind] if is_plain(kind))
            && self.has_only_moves
            && self.royal == 0
            && self.hands.at_start == 0
            && !(self.has_rare_moves || self.counts_moves || rules.own_captures || rules.endings.either)
    }

    pub(super) fn has_only_men(&self) -> bool {
        self.has_only_a_board() && self.rules.hands.is_none()
    }
}

impl Men {
    pub fn new(engine: &Engine) -> Option<Self> {
        let (rules, goals) = (&engine.rules, engine.rules.endings.goals());
        if !engine.has_only_men() || goals.iter().any(|goal| goal.when > When::Reach || goal.pieces == 0) {
            return None;
        }
        let side = |side: Player| {
            let (tables, at) = (engine.tables(side, 0), side.index());
            let goals = |when| goals.iter().filter(move |goal| goal.when == when && goal.sides[at]);
            let has_steps = tables.is_shifted && tables.shifts.iter().all(|shift| shift.from_middle == 0);
            let mut reached = goals(When::Reach);
            let (goal, arrivals) =
                reached.next().map_or((0, 1), |goal| (goal.region[at], goal.count[at].into()));
            reached.next().is_none().then_some(Side {
                steps: Ways::new(&tables.shifts).filter(|_| has_steps)?,
                jumps: Ways::new(&tables.jumps)?,
                thawed: !rules.frozen[at],
                goal,
                arrivals,
                survivors: goals(When::Extinction)
                    .map(|goal| u32::from(goal.count[at]) + 1)
                    .max()
                    .unwrap_or(0),
            })
        };
        Some(Self {
            sides: [side(Player::White)?, side(Player::Black)?],
            has_jumps: !rules.kinds[0].jumps.is_empty(),
            forced_captures: rules.forced_captures,
            chains: rules.chains,
        })
    }

    /// Plays random turns from the start of one, until a player has no move or an ending has come. Gives the
    /// number of actions. Only the board and the side are brought up to date.
    #[inline(always)]
    pub fn play_on(&self, state: &mut State, rng: &mut GameRng) -> usize {
        debug_assert_eq!(state.phase, Phase::Moving);
        let (mut side, mut actions) = (state.side, 0);
        let (mut own, mut other) = (state.board.of(side), state.board.of(!side));
        loop {
            let (mover, waiting) = (&self.sides[side.index()], &self.sides[(!side).index()]);
            let is_over = |own: u64, other: u64| {
                (own & mover.goal).count_ones() >= mover.arrivals || other.count_ones() < waiting.survivors
            };
            let (men, victims, empty) = (own & mover.thawed, other & waiting.thawed, !(own | other));
            let mut jumps = if self.has_jumps { mover.jumps.jumps(men, victims, empty) } else { [0; WAYS] };
            let mut steps = mover.steps.steps(men, victims, empty);
            if self.forced_captures {
                let allowed = victims | all_if(any(jumps) | any(steps) & victims == 0);
                steps.iter_mut().for_each(|ends| *ends &= allowed);
            }
            let (step_count, jump_count) = (count(steps), if self.has_jumps { count(jumps) } else { 0 });
            if step_count + jump_count == 0 {
                break;
            }
            let ticket = rng.below((step_count + jump_count) as usize) as u32;
            actions += 1;
            if let Some(mut ticket) = ticket.checked_sub(step_count) {
                loop {
                    let (way, to) = pick(jumps, ticket);
                    own ^= to | to.rotate_right(mover.jumps.distances[way]);
                    other ^= to.rotate_right(mover.jumps.from_victims[way]);
                    jumps = mover.jumps.jumps(to & mover.thawed, other & waiting.thawed, !(own | other));
                    if !self.chains || any(jumps) == 0 || is_over(own, other) {
                        break;
                    }
                    ticket = rng.below(count(jumps) as usize) as u32;
                    actions += 1;
                }
            } else {
                let (way, to) = pick(steps, ticket);
                own ^= to | to.rotate_right(mover.steps.distances[way]);
                other &= !to;
            }
            let has_ended = is_over(own, other);
            (own, other, side) = (other, own, !side);
            if has_ended {
                break;
            }
        }
        state.board = Board::of_men(if side == Player::White { [own, other] } else { [other, own] });
        state.side = side;
        actions
    }
}
