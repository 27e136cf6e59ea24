//! Dragon chess. The rules are in docs/games/dragon-chess.md.

mod apply;
mod combat;
mod encoding_2;
mod features;
mod movegen;
mod options;
mod position;
mod random;
mod special_rules;
mod validate;
mod view;
mod winning;

use combat::HIGHEST_ROLL;
use cozy_chess::BitBoard;
use options::Options;
pub(crate) use options::SPEC;

use crate::chess::{Manner, Move};
use crate::encoding::{Layout, Relabelling};
use crate::notation::dialects;
use crate::view::{ActionView, EndingRole, EndingRule, View};
use crate::{
    Action, ActionParts, ActionShape, Encode, Encoding, EnvError, GameRng, Notation, Observation, Outcome,
    Player, Rules, Schema, Turn, TurnsLeft, Variant,
};
use std::sync::Arc;

type Board = crate::chess::Board<true>;

const HIT: Move = Move::roll(0);
const MISS: Move = Move::roll(1);
const CHOICES: [Move; 2] = [Move::bare(Manner::ChooseDark), Move::bare(Manner::ChooseLight)];

/// In pawns, by kind. A dragon lies between rook and queen, and a tower or carrier adds its load.
const VALUES: [i32; 8] = [1, 7, 3, 5, 9, 0, 7 + 5, 7 + 9];
const CHECK_VALUE: f32 = 1.5;

#[derive(Clone, Debug)]
pub(crate) struct DragonChess {
    variant: Variant,
    options: Options,
    start: State,
    /// Without it, the game is in encoding 1.
    encoding_2: Option<Arc<Relabelling>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    board: Board,
    /// White's and Black's choice for their bishops, each as that player sees the board.
    aggressive: [Option<Shade>; 2],
    /// Given by White and by Black.
    checks: [u8; 2],
    /// Follows from the position's text. It is kept so that asking whose turn it is costs nothing.
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Choosing,
    Moving,
    /// A move awaits its roll.
    Pending(Move),
    Over(Outcome, Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ending {
    KingTaken,
    Checkmate,
    Stalemate,
    QuietLimit,
}

/// A colour of squares. Turning the board over for Black swaps the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Shade {
    Dark,
    Light,
}

impl Shade {
    fn other(self) -> Self {
        if self == Self::Dark { Self::Light } else { Self::Dark }
    }

    /// Turns a colour from `side`'s view to White's, or back.
    fn seen_by(self, side: Player) -> Self {
        if side == Player::White { self } else { self.other() }
    }
}

impl State {
    /// The squares on which `side`'s bishops are aggressive, as it sees the board.
    #[inline]
    fn aggressive_squares(&self, side: Player) -> BitBoard {
        match self.aggressive[side.index()] {
            Some(Shade::Dark) => BitBoard::DARK_SQUARES,
            Some(Shade::Light) => BitBoard::LIGHT_SQUARES,
            None => BitBoard::EMPTY,
        }
    }
}

impl DragonChess {
    pub(crate) fn new(mut variant: Variant) -> Result<Self, EnvError> {
        let start =
            State { board: Board::orthodox(), aggressive: [None; 2], checks: [0; 2], phase: Phase::Choosing };
        let usual =
            Self { variant: variant.clone(), options: Options::read(&variant), start, encoding_2: None };
        Ok(Self { start: variant.resolve_start(&usual)?, variant, ..usual })
    }

    #[inline]
    fn may_eat_king(&self, state: &State, side: Player) -> bool {
        state.checks[side.index()] >= self.options.checks_needed
    }
}

impl Rules for DragonChess {
    type State = State;

    fn variant(&self) -> &Variant {
        &self.variant
    }

    fn start(&self) -> State {
        self.start
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        match state.phase {
            Phase::Choosing | Phase::Moving => Turn::Player(state.board.side),
            Phase::Pending(_) => Turn::Chance,
            Phase::Over(outcome, _) => Turn::Over(outcome),
        }
    }

    #[inline]
    fn mover(&self, state: &State) -> Player {
        state.board.side
    }

    fn is_setting_up(&self, state: &State) -> bool {
        state.phase == Phase::Choosing
    }

    fn legal_actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.clear();
        match state.phase {
            Phase::Choosing => actions.extend(CHOICES.map(Move::action)),
            Phase::Moving => _ = self.moves(state, &self.guard(&state.board), |set| set.list(actions)),
            Phase::Pending(_) => actions.extend([HIT, MISS].map(Move::action)),
            Phase::Over(..) => {}
        }
    }

    fn apply(&self, state: &mut State, action: Action) {
        self.play(state, Move::of(action));
    }

    fn chance_weight(&self, state: &State, outcome: Action) -> u32 {
        let Phase::Pending(pending) = state.phase else { return 1 };
        let misses = self.roll_needed(state, pending.from(), pending.to()) - 1;
        u32::from(if Move::of(outcome) == MISS { misses } else { HIGHEST_ROLL - misses })
    }

    fn max_length(&self) -> usize {
        // Progress is one of 6 steps by each of 16 pawns, or one of 32 pieces leaving the game.
        let stretches = 6 * 16 + 32 + 1;
        2 + 2 * stretches * usize::from(self.options.quiet_limit)
    }

    fn take_turn_counts(&self, state: &mut State) -> TurnsLeft {
        state.board.take_turn_counts(self.options.quiet_limit)
    }

    fn plain_evaluation(&self, state: &State) -> f32 {
        let [white, black] = state.checks.map(f32::from);
        state.board.side.sign() * state.board.material_lead(&VALUES) as f32 + CHECK_VALUE * (white - black)
    }

    fn winning_action(&self, state: &State, actions: &[Action]) -> Option<Action> {
        self.find_win(state, actions)
    }

    #[inline]
    fn random_action(&self, state: &State, rng: &mut GameRng, _scratch: &mut Vec<Action>) -> Action {
        match state.phase {
            Phase::Choosing => CHOICES[rng.below(CHOICES.len())].action(),
            Phase::Pending(pending) => {
                if self.rolls_a_hit(state, pending, rng) { HIT } else { MISS }.action()
            }
            _ => self.random_move(state, &self.guard(&state.board), rng).action(),
        }
    }

    fn playout(&self, state: &mut State, rng: &mut GameRng, scratch: &mut Vec<Action>) -> (Outcome, usize) {
        let mut steps = 0;
        loop {
            match state.phase {
                Phase::Over(outcome, _) => return (outcome, steps),
                Phase::Moving => steps += self.play_on_at_random(state, rng),
                _ => {
                    let action = self.random_action(state, rng, scratch);
                    self.apply(state, action);
                    steps += 1;
                }
            }
        }
    }
}

impl Notation for DragonChess {
    fn position(&self, state: &State) -> String {
        position::write(state)
    }

    fn parse_position(&self, text: &str) -> Result<State, EnvError> {
        dialects::read(text, self.start, 8, |text| position::parse(self, text))
    }

    fn action_text(&self, state: &State, action: Action) -> String {
        let action = Move::of(action);
        let text = match (action.manner(), state.board.side) {
            (Manner::ChooseDark, Player::White) | (Manner::ChooseLight, Player::Black) => "aggressive:dark",
            (Manner::ChooseDark | Manner::ChooseLight, _) => "aggressive:light",
            _ if action == HIT => "hit",
            _ if action == MISS => "miss",
            _ => return state.board.move_text(action),
        };
        text.to_owned()
    }

    fn ending(&self, state: &State) -> &'static str {
        match state.phase {
            Phase::Over(_, Ending::KingTaken) => "king-captured",
            Phase::Over(_, Ending::Checkmate) => "checkmate",
            Phase::Over(_, Ending::Stalemate) => "stalemate",
            _ => "quiet-limit",
        }
    }

    fn ending_rules(&self) -> Vec<EndingRule> {
        let mut rules = vec![
            EndingRule::new("king-captured", EndingRole::Goal),
            EndingRule::new("stalemate", EndingRole::Blocked),
            EndingRule::new("quiet-limit", EndingRole::Limit),
        ];
        rules.extend(self.options.strict.then(|| EndingRule::new("checkmate", EndingRole::Goal)));
        rules
    }

    fn view(&self, state: &State) -> View {
        view::of_state(self, state)
    }

    fn action_view(&self, state: &State, action: Action) -> ActionView {
        view::of_action(self, state, action)
    }

    fn special_rules(&self) -> &[&'static str] {
        special_rules::NAMES
    }

    fn rules_used(&self, state: &State, action: Action) -> u32 {
        special_rules::used(self, state, Move::of(action))
    }
}

impl Encode for DragonChess {
    fn max_actions(&self) -> usize {
        // Ten dragons that fly or carry, a king, and twenty other pieces that move no more than a queen.
        10 * (63 + 35) + 10 + 20 * 27
    }

    fn encoding(&self) -> Encoding {
        self.encoding_2.as_ref().map_or_else(features::encoding, |relabelling| relabelling.encoding)
    }

    fn in_encoding(&self, version: u32) -> Option<Self> {
        let encoding_2 = (version == 2).then(|| Arc::new(encoding_2::relabelling(&self.variant)));
        matches!(version, 1 | 2).then(|| Self { encoding_2, ..self.clone() })
    }

    fn schema(&self) -> Option<Schema> {
        self.encoding_2.as_deref().map(Relabelling::schema)
    }

    #[inline]
    fn observe(&self, state: &State, observation: &mut Observation<'_>) {
        let write = |words: &mut [u64]| {
            if words.len() == features::INPUT_PLANES {
                self.write_inputs(state, words)
            } else {
                self.write_observation(state, words)
            }
        };
        match &self.encoding_2 {
            None => write(observation.words()),
            Some(relabelling) => {
                let words = [features::INPUT_PLANES, features::PLANES];
                relabelling.observe(self.mover(state), observation, words, write);
            }
        }
    }

    fn for_waiting_side(&self, state: &State) -> State {
        let phase = if let Phase::Pending(_) = state.phase { Phase::Moving } else { state.phase };
        State { board: state.board.handed_over(), phase, ..*state }
    }

    #[inline]
    fn action_index(&self, _state: &State, action: Action) -> usize {
        features::ACTIONS.index(action)
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        let shape = features::ACTIONS.shape(index);
        if self.encoding_2.is_some() {
            ActionShape { kind: Layout::action_kind(shape.kind), ..shape }
        } else {
            shape
        }
    }

    fn action_parts(&self, state: &State, actions: &[Action], parts: &mut Vec<ActionParts>) {
        self.cues(state).list_parts(&state.board, &features::ACTIONS, actions, parts);
        if self.encoding_2.is_some() {
            parts.iter_mut().for_each(|parts| parts.kind = Layout::action_kind(parts.kind));
        }
    }

    fn symmetries(&self) -> usize {
        1
    }

    fn map_state(&self, state: &State, _symmetry: usize) -> Option<State> {
        Some(State {
            board: state.board.mirrored()?,
            aggressive: state.aggressive.map(|choice| choice.map(Shade::other)),
            checks: state.checks,
            phase: if let Phase::Pending(action) = state.phase {
                Phase::Pending(action.mirrored())
            } else {
                state.phase
            },
        })
    }

    fn map_action(&self, _state: &State, action: Action, _symmetry: usize) -> Action {
        Move::of(action).mirrored().action()
    }
}
