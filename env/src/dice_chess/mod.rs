//! Dice chess. The rules are in docs/games/dice-chess.md.

mod apply;
mod encoding_2;
mod evaluation;
mod features;
mod movegen;
mod options;
mod position;
mod validate;
mod view;
mod winning;

use cozy_chess::Square;
pub(crate) use options::SPEC;
use options::{Goal, Options};

use crate::chess::{Kind, Manner, Move, Picker};
use crate::encoding::{Layout, Relabelling};
use crate::notation::dialects;
use crate::view::{ActionView, EndingRole, EndingRule, View};
use crate::{
    Action, ActionParts, ActionShape, Encode, Encoding, EnvError, GameRng, Notation, Observation, Outcome,
    Player, Rules, Schema, Turn, TurnsLeft, Variant,
};
use std::sync::Arc;

type Board = crate::chess::Board<false>;

/// The kind of piece for each roll, from 1 up.
const FACES: [Kind; 6] = [Kind::Pawn, Kind::Rook, Kind::Knight, Kind::Bishop, Kind::Queen, Kind::King];
/// The square that wins in throne mode, from the mover's side.
const THRONE: Square = Square::E8;

fn face_of(kind: Kind) -> usize {
    1 + FACES.iter().take_while(|&&face| face != kind).count()
}

#[derive(Clone, Debug)]
pub(crate) struct DiceChess {
    variant: Variant,
    options: Options,
    start: State,
    /// Without it, the game is in encoding 1.
    encoding_2: Option<Arc<Relabelling>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    board: Board,
    /// Follows from the position's text. It is kept so that asking whose turn it is costs nothing.
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Placing,
    Rolling,
    Rolled(Kind),
    /// A turn that has no roll: any piece may move.
    Unrolled,
    Over(Outcome, Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ending {
    Goal,
    Stalemate,
    /// Neither side can move.
    Blocked,
    QuietLimit,
}

impl DiceChess {
    pub(crate) fn new(mut variant: Variant) -> Result<Self, EnvError> {
        let options = Options::read(&variant);
        let start = State { board: Board::EMPTY, phase: Phase::Placing };
        let mut game = Self { variant: variant.clone(), encoding_2: None, options, start };
        if !options.placement {
            let board = Board::orthodox().seen_by(options.opener);
            game.start = State { board, phase: game.start_of_turn(&board) };
        }
        game.start = variant.resolve_start(&game)?;
        Ok(Self { variant, ..game })
    }
}

impl Rules for DiceChess {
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
            Phase::Rolling => Turn::Chance,
            Phase::Over(outcome, _) => Turn::Over(outcome),
            _ => Turn::Player(state.board.side),
        }
    }

    #[inline]
    fn mover(&self, state: &State) -> Player {
        state.board.side
    }

    fn first_mover(&self, state: &State) -> Player {
        if state.phase == Phase::Placing { self.options.opener } else { state.board.side }
    }

    fn is_setting_up(&self, state: &State) -> bool {
        state.phase == Phase::Placing
    }

    fn legal_actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.clear();
        match state.phase {
            Phase::Over(..) => {}
            Phase::Rolling => actions.extend(FACES.map(|kind| Move::roll(kind.index()).action())),
            _ => {
                let _ = self.moves(state, |set| set.list(actions));
                if actions.is_empty() {
                    actions.push(Move::bare(Manner::Pass).action());
                }
            }
        }
    }

    fn apply(&self, state: &mut State, action: Action) {
        self.play(state, Move::of(action));
    }

    fn max_length(&self) -> usize {
        // Progress is one of 7 steps by each of 16 pawns, or one of 32 pieces being taken or frozen.
        let stretches = 7 * 16 + 32 + 1;
        32 + 2 * stretches * usize::from(self.options.quiet_limit)
    }

    fn take_turn_counts(&self, state: &mut State) -> TurnsLeft {
        state.board.take_turn_counts(self.options.quiet_limit)
    }

    fn plain_evaluation(&self, state: &State) -> f32 {
        self.evaluate(state)
    }

    fn winning_action(&self, state: &State, actions: &[Action]) -> Option<Action> {
        self.find_win(state, actions)
    }

    #[inline]
    fn random_action(&self, state: &State, rng: &mut GameRng, _scratch: &mut Vec<Action>) -> Action {
        if state.phase == Phase::Rolling {
            return Move::roll(rng.below(FACES.len())).action();
        }
        let mut picker = Picker::new(rng);
        let _ = self.moves(state, |set| picker.offer(set));
        picker.action()
    }
}

impl Notation for DiceChess {
    fn position(&self, state: &State) -> String {
        position::write(state)
    }

    fn parse_position(&self, text: &str) -> Result<State, EnvError> {
        dialects::read(text, self.start, 8, |text| position::parse(self, text))
    }

    fn action_text(&self, state: &State, action: Action) -> String {
        let action = Move::of(action);
        match action.manner() {
            Manner::Pass => "pass".to_owned(),
            Manner::Roll => format!("roll:{}", face_of(action.named_kind())),
            Manner::Drop => {
                format!("{}@{}", Board::letter(action.named_kind()), state.board.absolute(action.to()))
            }
            _ => state.board.move_text(action),
        }
    }

    fn ending(&self, state: &State) -> &'static str {
        match state.phase {
            Phase::Over(_, Ending::Stalemate) => "stalemate",
            Phase::Over(_, Ending::Blocked) => "blocked",
            Phase::Over(_, Ending::QuietLimit) => "quiet-limit",
            _ => view::goal_name(self.options.goal),
        }
    }

    fn ending_rules(&self) -> Vec<EndingRule> {
        let compares_scores = self.options.goal == Goal::HomeRow;
        vec![
            EndingRule::new(view::goal_name(self.options.goal), EndingRole::Goal),
            EndingRule::new("stalemate", EndingRole::Blocked),
            EndingRule { name: "blocked", role: EndingRole::Blocked, compares_scores },
            EndingRule { name: "quiet-limit", role: EndingRole::Limit, compares_scores },
        ]
    }

    fn view(&self, state: &State) -> View {
        view::of_state(self, state)
    }

    fn action_view(&self, state: &State, action: Action) -> ActionView {
        view::of_action(self, state, action)
    }

    fn special_rules(&self) -> &[&'static str] {
        apply::SPECIAL_RULES
    }

    fn rules_used(&self, state: &State, action: Action) -> u32 {
        self.special_rules_in(state, Move::of(action))
    }
}

impl Encode for DiceChess {
    fn max_actions(&self) -> usize {
        // Nine queens, the other officers and the king, each with all the moves that it can ever have.
        9 * 27 + 2 * (14 + 13 + 8) + 10
    }

    fn encoding(&self) -> Encoding {
        self.encoding_2.as_ref().map_or_else(features::encoding, |relabelling| relabelling.encoding)
    }

    fn in_encoding(&self, version: u32) -> Option<Self> {
        let encoding_2 =
            (version == 2).then(|| Arc::new(encoding_2::relabelling(&self.variant, self.options.goal)));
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
        let board = state.board.handed_over();
        let phase = match state.phase {
            Phase::Placing | Phase::Over(..) => state.phase,
            _ => self.start_of_turn(&board),
        };
        State { board, phase }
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
        self.cues(&state.board).list_parts(&state.board, &features::ACTIONS, actions, parts);
        if self.encoding_2.is_some() {
            parts.iter_mut().for_each(|parts| parts.kind = Layout::action_kind(parts.kind));
        }
    }

    fn symmetries(&self) -> usize {
        1
    }

    fn map_state(&self, state: &State, _symmetry: usize) -> Option<State> {
        // The thrones are off centre.
        let board = state.board.mirrored().filter(|_| self.options.goal != Goal::Throne)?;
        Some(State { board, ..*state })
    }

    fn map_action(&self, _state: &State, action: Action, _symmetry: usize) -> Action {
        Move::of(action).mirrored().action()
    }
}
