//! The game of a rules file, for bitboards of `N` words.

use std::sync::{Arc, OnceLock};

use super::encode::{Encoder, encoding_2, mapped_state};
use super::engine::{DoubleStep, Engine, Move, Phase, State};
use super::evaluation::Evaluation;
use super::rules::Kinds;
use super::script::PassedLimits;
use super::{notation, special_rules};
use crate::TurnsLeft;
use crate::native::natively;
use crate::notation::dialects;
use crate::one_of::prelude::*;
use crate::view::{Drawing, EndingRule};

/// Makes encoding 1, if the game has it.
pub type FirstEncoder<const N: usize> = fn(&Arc<Engine<N>>, &Arc<Evaluation<N>>) -> Option<Encoder<N>>;

#[derive(Clone, Debug)]
pub struct BoardGame<const N: usize> {
    variant: Variant,
    engine: Arc<Engine<N>>,
    evaluation: Arc<Evaluation<N>>,
    encoder: Arc<Encoder<N>>,
    start: State<N>,
    shared: Arc<Shared<N>>,
}

/// What a search never asks for.
#[derive(Debug)]
struct Shared<const N: usize> {
    encoding_1: Option<Arc<Encoder<N>>>,
    encoding_2: OnceLock<Arc<Encoder<N>>>,
    drawing: OnceLock<Arc<Drawing>>,
    special_rules: Vec<&'static str>,
    /// Whether it plays a built-in game on a large board, and so writes positions as that does.
    is_stand_in: bool,
}

impl<const N: usize> BoardGame<N> {
    pub fn new(
        mut variant: Variant,
        engine: Engine<N>,
        encoding_1: FirstEncoder<N>,
    ) -> Result<Self, EnvError> {
        let engine = Arc::new(engine);
        let evaluation = Arc::new(Evaluation::new(&engine));
        let shared = Arc::new(Shared {
            encoding_1: encoding_1(&engine, &evaluation).map(Arc::new),
            encoding_2: OnceLock::new(),
            drawing: OnceLock::new(),
            special_rules: special_rules::of(&engine),
            is_stand_in: variant.spec().rules_text().is_none(),
        });
        let second = || shared.encoding_2(&variant, &engine, &evaluation);
        let encoder = shared.encoding_1.clone().unwrap_or_else(second);
        let mut game =
            Self { variant: variant.clone(), start: engine.start, engine, evaluation, encoder, shared };
        game.start = variant.resolve_start(&game)?;
        Ok(Self { variant, ..game })
    }

    pub fn kinds_on_board(&self, state: &State<N>) -> Kinds {
        state.board.kinds()
    }

    pub fn passed_limits(&self) -> Option<&PassedLimits> {
        None
    }

    pub fn kind_moved(&self, _state: &State<N>, action: Action) -> Kinds {
        if Move::of(action).has_from() { Kinds::of(Move::of(action).kind()) } else { Kinds::NONE }
    }
}

impl<const N: usize> Shared<N> {
    fn encoding_2(
        &self,
        variant: &Variant,
        engine: &Arc<Engine<N>>,
        evaluation: &Arc<Evaluation<N>>,
    ) -> Arc<Encoder<N>> {
        self.encoding_2.get_or_init(|| Arc::new(encoding_2::encoder(variant, engine, evaluation))).clone()
    }
}

impl<const N: usize> Rules for BoardGame<N> {
    type State = State<N>;

    fn variant(&self) -> &Variant {
        &self.variant
    }

    fn start(&self) -> State<N> {
        self.start
    }

    #[inline]
    fn turn(&self, state: &State<N>) -> Turn {
        state.turn()
    }

    #[inline]
    fn mover(&self, state: &State<N>) -> Player {
        state.side
    }

    fn first_mover(&self, state: &State<N>) -> Player {
        if self.is_setting_up(state) { self.engine.rules.first } else { state.side }
    }

    fn is_setting_up(&self, state: &State<N>) -> bool {
        state.phase == Phase::Placing
    }

    fn legal_actions(&self, state: &State<N>, actions: &mut Vec<Action>) {
        natively(
            #[inline(always)]
            || self.engine.list(state, actions),
        );
    }

    fn apply(&self, state: &mut State<N>, action: Action) {
        natively(
            #[inline(always)]
            || self.engine.play(state, Move::of(action)),
        );
    }

    fn chance_weight(&self, state: &State<N>, outcome: Action) -> u32 {
        self.engine.chance_weight(state, Move::of(outcome))
    }

    fn max_length(&self) -> usize {
        self.engine.rules.max_length()
    }

    fn plain_evaluation(&self, state: &State<N>) -> f32 {
        self.evaluation.of(&self.engine, state)
    }

    fn take_turn_counts(&self, state: &mut State<N>) -> TurnsLeft {
        self.engine.take_turn_counts(state)
    }

    fn winning_action(&self, state: &State<N>, actions: &[Action]) -> Option<Action> {
        natively(
            #[inline(always)]
            || self.engine.find_win(state, actions),
        )
    }

    fn playout(
        &self,
        state: &mut State<N>,
        rng: &mut GameRng,
        scratch: &mut Vec<Action>,
    ) -> (Outcome, usize) {
        natively(
            #[inline(always)]
            || {
                self.engine
                    .playout(state, rng, |state, rng| Move::of(self.random_action(state, rng, scratch)))
            },
        )
    }
}

impl<const N: usize> Notation for BoardGame<N> {
    fn position(&self, state: &State<N>) -> String {
        let text = notation::position(&self.engine, &self.evaluation, state);
        if self.shared.is_stand_in { notation::with_jumper_field(&text) } else { text }
    }

    fn parse_position(&self, text: &str) -> Result<State<N>, EnvError> {
        dialects::read(text, self.start, self.engine.rules.geometry.height, |text| {
            let own = self.shared.is_stand_in.then(|| notation::without_jumper_field(text));
            notation::parse_any_dialect(
                &self.engine,
                own.as_deref().unwrap_or(text),
                notation::Strictness::Whole,
            )
        })
    }

    fn action_text(&self, state: &State<N>, action: Action) -> String {
        notation::move_text(&self.engine, state, Move::of(action))
    }

    fn view(&self, state: &State<N>) -> View {
        let drawing = self.shared.drawing.get_or_init(|| Arc::new(notation::drawing(&self.engine.rules)));
        let mut view = View::on(self, state, drawing);
        notation::fill_view(&self.engine, &self.evaluation, state, &mut view);
        view
    }

    fn action_view(&self, state: &State<N>, action: Action) -> ActionView {
        notation::action_view(&self.engine, state, Move::of(action))
    }

    fn ending(&self, state: &State<N>) -> &'static str {
        self.engine.ending_name(state)
    }

    fn ending_rules(&self) -> Vec<EndingRule> {
        notation::ending_rules(&self.engine.rules)
    }

    fn special_rules(&self) -> &[&'static str] {
        &self.shared.special_rules
    }

    fn rules_used(&self, state: &State<N>, action: Action) -> u32 {
        special_rules::used(self.special_rules(), state.phase, Move::of(action))
    }
}

impl<const N: usize> Encode for BoardGame<N> {
    #[inline]
    fn encoding(&self) -> Encoding {
        self.encoder.encoding
    }

    fn in_encoding(&self, version: u32) -> Option<Self> {
        let encoder = match version {
            1 => self.shared.encoding_1.clone()?,
            2 => self.shared.encoding_2(&self.variant, &self.engine, &self.evaluation),
            _ => return None,
        };
        Some(Self { encoder, ..self.clone() })
    }

    fn schema(&self) -> Option<Schema> {
        self.encoder.schema.clone()
    }

    fn max_actions(&self) -> usize {
        self.encoder.space.len().max(self.engine.faces().into()).max(2)
    }

    #[inline]
    fn observe(&self, state: &State<N>, observation: &mut Observation<'_>) {
        self.encoder.observe(state, observation);
    }

    fn for_waiting_side(&self, state: &State<N>) -> State<N> {
        let mut other = State { side: !state.side, en_passant: DoubleStep::NONE, ..*state };
        if !matches!(state.phase, Phase::Placing | Phase::Over(..)) {
            self.engine.begin_turn_no_inline(&mut other);
        }
        other
    }

    #[inline]
    fn action_index(&self, state: &State<N>, action: Action) -> usize {
        self.encoder.space.index(state.side, Move::of(action))
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        self.encoder.space.shape(index)
    }

    fn action_parts(&self, state: &State<N>, actions: &[Action], parts: &mut Vec<ActionParts>) {
        natively(
            #[inline(always)]
            || self.encoder.list_parts(&self.engine, &self.evaluation, state, actions, parts),
        );
    }

    fn symmetries(&self) -> usize {
        self.encoder.symmetries.len()
    }

    fn map_state(&self, state: &State<N>, symmetry: usize) -> Option<State<N>> {
        mapped_state(&self.engine, state, self.encoder.symmetries.get(symmetry)?)
    }

    fn map_action(&self, _state: &State<N>, action: Action, symmetry: usize) -> Action {
        Move::of(action).mapped(|cell| self.encoder.symmetries[symmetry].cell(cell)).action()
    }
}
