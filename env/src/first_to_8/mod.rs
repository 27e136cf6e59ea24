//! First To 8. The rules are in docs/games/first-to-8.md.

mod encoding_2;
mod features;
mod large;
mod moves;
mod options;
mod patterns;
mod playout;
mod position;
mod race;
mod view;

pub(crate) use large::rules_of_large_board;
use moves::{Moves, PASS};
pub(crate) use options::SPEC;
use options::{Blocked, Options};

use crate::encoding::Relabelling;
use crate::geometry::Geometry;
use crate::native::natively;
use crate::notation::dialects;
use crate::view::{ActionView, EndingRole, EndingRule, Square, View};
use crate::{
    Action, ActionShape, Encode, Encoding, EnvError, GameRng, Notation, Observation, Outcome,
    PATTERNS_PER_ACTION, PatternRule, Player, Rules, Schema, Turn, Variant,
};
use std::sync::Arc;

const RANK_1: u64 = 0xFF;

/// A table, since a portable build has no instruction that counts bits.
const MEN_ON_RANK: [u8; 256] = {
    let (mut counts, mut men) = ([0; 256], 0);
    while men < counts.len() {
        counts[men] = men.count_ones() as u8;
        men += 1;
    }
    counts
};

#[derive(Clone, Debug)]
pub(crate) struct FirstTo8 {
    variant: Variant,
    options: Options,
    /// The squares of the board, which lies in the a1 corner of the 8×8 grid.
    board: u64,
    start: State,
    /// Without it, the game is in encoding 1.
    encoding_2: Option<Arc<Relabelling>>,
}

/// The board as the mover sees it: `own` men go up and `enemy` men come down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    own: u64,
    enemy: u64,
    /// The man that must jump again, if one must.
    jumper: u64,
    side: Player,
}

impl FirstTo8 {
    pub(crate) fn new(mut variant: Variant) -> Result<Self, EnvError> {
        let options = Options::read(&variant)?;
        let ranks = |count: u8| (0..count).fold(0, |ranks, _| ranks << 8 | RANK_1 >> (8 - options.width));
        let own = ranks(options.rows);
        let mut game = Self {
            variant: variant.clone(),
            options,
            encoding_2: None,
            board: ranks(options.height),
            start: State {
                own,
                enemy: own << (8 * (options.height - options.rows)),
                jumper: 0,
                side: Player::White,
            },
        };
        game.start = variant.resolve_start(&game)?;
        Ok(Self { variant, ..game })
    }

    fn geometry(&self) -> Geometry {
        Geometry::rectangle(self.options.width, self.options.height)
    }

    /// The same squares, seen from the other side.
    #[inline]
    fn flip(&self, squares: u64) -> u64 {
        squares.swap_bytes() >> (64 - 8 * self.options.height)
    }

    /// The same board with the other player to move.
    #[inline]
    fn handed_over(&self, state: &State) -> State {
        State { own: self.flip(state.enemy), enemy: self.flip(state.own), jumper: 0, side: !state.side }
    }

    #[inline]
    fn empty(&self, state: &State) -> u64 {
        self.board & !(state.own | state.enemy)
    }

    #[inline]
    fn jumps(&self, state: &State) -> Moves {
        Moves::jumps(if state.jumper == 0 { state.own } else { state.jumper }, state.enemy, self.empty(state))
    }

    #[inline]
    fn moves(&self, state: &State) -> Moves {
        let jumps = self.jumps(state);
        let must_jump = jumps.movers() != 0 && (self.options.forced_capture || state.jumper != 0);
        jumps.with_steps(if must_jump { 0 } else { state.own }, self.empty(state))
    }

    /// The mover's and the opponent's men on their far ranks.
    #[inline]
    fn arrived(&self, state: &State) -> [u32; 2] {
        [state.own >> (8 * (self.options.height - 1)), state.enemy]
            .map(|men| MEN_ON_RANK[men as usize % 256].into())
    }

    /// The result if the game is over, given the mover's moves.
    #[inline(always)]
    fn outcome(&self, state: &State, moves: Moves) -> Option<Outcome> {
        let [own, enemy] = self.arrived(state);
        if own.max(enemy) >= self.options.target {
            return Some(Outcome::win(if own > enemy { state.side } else { !state.side }));
        }
        let stuck = moves.movers() == 0;
        let ended = match self.options.blocked {
            Blocked::End => stuck,
            Blocked::EndAtOnce => state.jumper == 0 && (stuck || self.is_opponent_stuck(state)),
            Blocked::Pass => stuck && self.is_opponent_stuck(state),
        };
        if !ended {
            return None;
        }
        let (white, black) = if state.side == Player::White { (own, enemy) } else { (enemy, own) };
        Some(Outcome::by_count(2 * white as i32, 2 * black as i32 + self.options.komi_halves))
    }

    fn far_rank(&self) -> u64 {
        self.board & self.flip(RANK_1)
    }

    fn is_opponent_stuck(&self, state: &State) -> bool {
        self.moves(&self.handed_over(state)).movers() == 0
    }

    /// False only where no one action can end the game: the target is out of reach, and each side has three men
    /// that can step straight ahead, of which an action takes or moves one and blocks another at most.
    fn may_end_next(&self, state: &State) -> bool {
        let empty = self.empty(state);
        let without_one = |men: u64| men & men.wrapping_sub(1);
        let is_short = |free_men: u64| without_one(without_one(free_men)) == 0;
        self.arrived(state)[0] + 1 >= self.options.target
            || is_short(state.enemy & empty << 8)
            || is_short(state.own & empty >> 8)
    }

    /// The sum of the ranks that `men` have gone up.
    #[inline]
    fn progress(men: u64) -> u32 {
        const RANK_BITS: [u64; 3] = [0xFF00_FF00_FF00_FF00, 0xFFFF_0000_FFFF_0000, 0xFFFF_FFFF_0000_0000];
        (0..).zip(RANK_BITS).map(|(bit, ranks)| (men & ranks).count_ones() << bit).sum()
    }

    /// Turns a square from the mover's view to White's, or back.
    fn seen_by(&self, side: Player, square: u8) -> u8 {
        match side {
            Player::White => square,
            Player::Black => 8 * (self.options.height - 1 - square / 8) + square % 8,
        }
    }
}

impl Rules for FirstTo8 {
    type State = State;

    fn variant(&self) -> &Variant {
        &self.variant
    }

    fn start(&self) -> State {
        self.start
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        self.outcome(state, self.moves(state)).map_or(Turn::Player(state.side), Turn::Over)
    }

    #[inline]
    fn mover(&self, state: &State) -> Player {
        state.side
    }

    #[inline]
    fn legal_actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.clear();
        let moves = self.moves(state);
        if self.outcome(state, moves).is_none() {
            moves.list(actions);
            if actions.is_empty() {
                actions.push(PASS);
            }
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, action: Action) {
        if action != PASS {
            let (from, to) = moves::squares(action);
            state.own ^= 1 << from | 1 << to;
            if moves::is_jump(action) {
                state.enemy ^= 1 << ((from + to) / 2);
                state.jumper = 1 << to;
                if self.jumps(state).movers() != 0 {
                    return;
                }
            }
        }
        *state = self.handed_over(state);
    }

    fn max_length(&self) -> usize {
        // Every move takes a man up a rank, and at most one pass comes before each.
        2 * self.board.count_ones() as usize * usize::from(self.options.height)
    }

    fn plain_evaluation(&self, state: &State) -> f32 {
        // A man is worth 1 on its first rank and 2 on its last.
        let ranks = f32::from(self.options.height - 1);
        let worth = |men: u64| men.count_ones() as f32 + Self::progress(men) as f32 / ranks;
        state.side.sign() * (worth(state.own) - worth(self.flip(state.enemy)))
    }

    fn winning_action(&self, state: &State, actions: &[Action]) -> Option<Action> {
        let won = Turn::Over(Outcome::win(state.side));
        let candidates = if self.may_end_next(state) { actions } else { &[] };
        candidates.iter().copied().find(|&action| self.turn(&self.after(state, action)) == won)
    }

    fn playout(&self, state: &mut State, rng: &mut GameRng, _scratch: &mut Vec<Action>) -> (Outcome, usize) {
        natively(
            #[inline(always)]
            || playout::playout(self, state, rng),
        )
    }
}

impl Notation for FirstTo8 {
    fn position(&self, state: &State) -> String {
        position::write(self, state)
    }

    fn parse_position(&self, text: &str) -> Result<State, EnvError> {
        dialects::read(text, self.start, self.options.height, |text| position::parse(self, text))
    }

    fn action_text(&self, state: &State, action: Action) -> String {
        if action == PASS {
            return "pass".to_owned();
        }
        let (from, to) = moves::squares(action);
        [from, to].map(|square| Square::from_index(self.seen_by(state.side, square)).to_string()).concat()
    }

    fn ending(&self, state: &State) -> &'static str {
        if self.arrived(state).iter().any(|&men| men >= self.options.target) { "target" } else { "count" }
    }

    fn ending_rules(&self) -> Vec<EndingRule> {
        let count = EndingRule { name: "count", role: EndingRole::Blocked, compares_scores: true };
        vec![EndingRule::new("target", EndingRole::Goal), count]
    }

    fn view(&self, state: &State) -> View {
        view::of_state(self, state)
    }

    fn action_view(&self, state: &State, action: Action) -> ActionView {
        view::of_action(self, state, action)
    }

    fn special_rules(&self) -> &[&'static str] {
        &["jump", "multi-jump", "pass"]
    }

    fn rules_used(&self, state: &State, action: Action) -> u32 {
        u32::from(moves::is_jump(action)) | u32::from(state.jumper != 0) << 1 | u32::from(action == PASS) << 2
    }
}

impl Encode for FirstTo8 {
    fn max_actions(&self) -> usize {
        // A move ends on an empty square, which at most three men can reach; a man has at most three moves.
        3 * self.board.count_ones() as usize / 2
    }

    fn encoding(&self) -> Encoding {
        self.encoding_2.as_ref().map_or_else(|| features::ENCODING, |relabelling| relabelling.encoding)
    }

    fn in_encoding(&self, version: u32) -> Option<Self> {
        let encoding_2 = (version == 2).then(|| Arc::new(encoding_2::relabelling(self)));
        matches!(version, 1 | 2).then(|| Self { encoding_2, ..self.clone() })
    }

    fn schema(&self) -> Option<Schema> {
        self.encoding_2.as_deref().map(Relabelling::schema)
    }

    #[inline]
    fn observe(&self, state: &State, observation: &mut Observation<'_>) {
        match &self.encoding_2 {
            None => features::write(self, state, observation.words()),
            Some(relabelling) => {
                relabelling.observe(self.mover(state), observation, [encoding_2::WORDS; 2], |words| {
                    encoding_2::write(self, state, words)
                })
            }
        }
    }

    fn for_waiting_side(&self, state: &State) -> State {
        self.handed_over(state)
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        self.encoding_2.as_ref().map_or_else(ActionShape::default, |_| encoding_2::action_shape(self, index))
    }

    fn pattern_rules(&self, index: usize) -> [PatternRule; PATTERNS_PER_ACTION] {
        self.rules_of_patterns(Action(index as u32))
    }

    fn action_patterns(
        &self,
        state: &State,
        actions: &[Action],
        patterns: &mut Vec<[u16; PATTERNS_PER_ACTION]>,
    ) {
        self.list_patterns(state, actions, patterns);
    }

    fn symmetries(&self) -> usize {
        1
    }

    fn map_state(&self, state: &State, _symmetry: usize) -> Option<State> {
        let mirror = |squares: u64| squares.reverse_bits().swap_bytes() >> (8 - self.options.width);
        Some(State {
            own: mirror(state.own),
            enemy: mirror(state.enemy),
            jumper: mirror(state.jumper),
            ..*state
        })
    }

    fn map_action(&self, _state: &State, action: Action, _symmetry: usize) -> Action {
        moves::mirror(action, self.options.width)
    }
}
