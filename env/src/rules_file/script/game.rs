//! The game of a file with formulas, for bitboards of `N` words.

use std::sync::{Arc, OnceLock};

use super::encode::{ScriptEncoder, evaluate, mapped};
use super::machine::{Machine, PassedLimits};
use super::position::ScriptState;
use super::step_move::StepMove;
use super::{text, view};
use crate::TurnsLeft;
use crate::notation::dialects;
use crate::one_of::prelude::*;
use crate::rules_file::encode::Cues;
use crate::rules_file::engine::{DoubleStep, Move, Phase};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{Act, Fact, Kinds};
use crate::rules_file::{notation, special_rules};
use crate::view::{Drawing, EndingRule};

/// Trying this many actions costs less than a network's look at the position.
const FEW_ACTIONS: usize = 6;

#[derive(Clone, Debug)]
pub struct ScriptGame<const N: usize> {
    variant: Variant,
    machine: Arc<Machine<N>>,
    evaluation: Arc<Evaluation<N>>,
    encoder: Arc<ScriptEncoder<N>>,
    start: ScriptState<N>,
    drawing: Arc<OnceLock<Arc<Drawing>>>,
    special_rules: Vec<&'static str>,
    /// Whether a formula reads the turn's number, or whole turns can go by within one action.
    needs_turn_counts: bool,
}

impl<const N: usize> ScriptGame<N> {
    pub fn new(mut variant: Variant, machine: Machine<N>) -> Result<Self, EnvError> {
        let machine = Arc::new(machine);
        let evaluation = Arc::new(Evaluation::new(machine.engine()));
        let special_rules = match &machine.script.steps[..] {
            [] => special_rules::of(machine.engine()),
            [_] => Vec::new(),
            steps => steps.iter().filter(|step| step.act != Act::Auto).map(|step| step.name).collect(),
        };
        let has_auto_steps = machine.script.steps.iter().any(|step| step.act == Act::Auto);
        let mut game = Self {
            needs_turn_counts: has_auto_steps || machine.script.reads(Fact::Turn),
            encoder: Arc::new(ScriptEncoder::new(&variant, &machine, &evaluation)),
            variant: variant.clone(),
            start: machine.start.clone(),
            drawing: Arc::default(),
            machine,
            evaluation,
            special_rules,
        };
        game.start = variant.resolve_start(&game)?;
        Ok(Self { variant, ..game })
    }

    pub fn kinds_on_board(&self, state: &ScriptState<N>) -> Kinds {
        state.position.base.board.kinds()
    }

    pub fn kind_moved(&self, state: &ScriptState<N>, action: Action) -> Kinds {
        let action = self.step_move(state, action).map_or(Move::of(action), |played| played.action);
        if action.has_from() { Kinds::of(action.kind()) } else { Kinds::NONE }
    }

    pub fn passed_limits(&self) -> Option<&PassedLimits> {
        Some(&self.machine.passed_limits)
    }

    /// `None` in a game without steps, whose actions are the engine's moves.
    #[inline]
    fn step_move(&self, state: &ScriptState<N>, action: Action) -> Option<StepMove> {
        (!self.machine.steps.is_empty()).then(|| StepMove::unpacked(&state.position, action))
    }
}

impl<const N: usize> Rules for ScriptGame<N> {
    type State = ScriptState<N>;

    fn variant(&self) -> &Variant {
        &self.variant
    }

    fn start(&self) -> ScriptState<N> {
        self.start.clone()
    }

    #[inline]
    fn turn(&self, state: &ScriptState<N>) -> Turn {
        state.position.base.turn()
    }

    #[inline]
    fn mover(&self, state: &ScriptState<N>) -> Player {
        state.position.side()
    }

    fn first_mover(&self, state: &ScriptState<N>) -> Player {
        if self.is_setting_up(state) { self.machine.engine().rules.first } else { self.mover(state) }
    }

    fn is_setting_up(&self, state: &ScriptState<N>) -> bool {
        state.position.base.phase == Phase::Placing
    }

    fn legal_actions(&self, state: &ScriptState<N>, actions: &mut Vec<Action>) {
        let machine = &*self.machine;
        if machine.steps.is_empty() {
            machine.engine().list_no_inline(&state.position.base, actions);
        } else {
            machine.list_steps(&state.position, &mut machine.frame(&state.position, &state.history), actions);
        }
    }

    fn apply(&self, state: &mut ScriptState<N>, action: Action) {
        if self.machine.steps.is_empty() {
            self.machine.play_without_steps(state, Move::of(action))
        } else {
            self.machine.play_step(state, action)
        }
    }

    fn chance_weight(&self, state: &ScriptState<N>, outcome: Action) -> u32 {
        let Some(played) = self.step_move(state, outcome) else {
            return self.machine.engine().chance_weight(&state.position.base, Move::of(outcome));
        };
        let faces = &self.machine.step(played.step).rules.faces;
        faces.iter().filter(|&&face| face == played.action.face()).count().max(1) as u32
    }

    fn max_length(&self) -> usize {
        self.machine.engine().rules.max_length()
    }

    fn plain_evaluation(&self, state: &ScriptState<N>) -> f32 {
        evaluate(&self.machine, &self.evaluation, state)
    }

    fn take_turn_counts(&self, state: &mut ScriptState<N>) -> TurnsLeft {
        if self.needs_turn_counts {
            return TurnsLeft::UNLIMITED;
        }
        self.machine.engine().take_turn_counts(&mut state.position.base)
    }

    fn winning_action(&self, state: &ScriptState<N>, actions: &[Action]) -> Option<Action> {
        let won = Turn::Over(Outcome::win(self.mover(state)));
        let mut next = state.clone();
        actions.iter().copied().find(|&action| {
            next.clone_from(state);
            self.apply(&mut next, action);
            self.turn(&next) == won
        })
    }

    fn obvious_win(&self, state: &ScriptState<N>, actions: &[Action]) -> Option<Action> {
        if actions.len() <= FEW_ACTIONS {
            return self.winning_action(state, actions);
        }
        let plays_own_moves = self.machine.steps.is_empty();
        let candidate =
            plays_own_moves.then(|| self.machine.engine().find_win(&state.position.base, actions))??;
        self.winning_action(state, &[candidate])
    }

    fn playout(
        &self,
        state: &mut ScriptState<N>,
        rng: &mut GameRng,
        scratch: &mut Vec<Action>,
    ) -> (Outcome, usize) {
        let mut sets = Vec::new();
        let mut steps = 0;
        loop {
            if let Turn::Over(outcome) = self.turn(state) {
                return (outcome, steps);
            }
            let action = self
                .machine
                .random_action(state, rng, &mut sets)
                .unwrap_or_else(|| self.random_action(state, rng, scratch));
            self.apply(state, action);
            steps += 1;
        }
    }
}

impl<const N: usize> Notation for ScriptGame<N> {
    fn position(&self, state: &ScriptState<N>) -> String {
        text::position(&self.machine, &self.evaluation, state)
    }

    fn parse_position(&self, text: &str) -> Result<ScriptState<N>, EnvError> {
        let height = self.machine.engine().rules.geometry.height;
        dialects::read_with_promotions(text, self.start(), height, |text| {
            text::parse_position(&self.machine, text)
        })
    }

    fn action_text(&self, state: &ScriptState<N>, action: Action) -> String {
        match self.step_move(state, action) {
            Some(played) => text::action_text(&self.machine, state, played),
            None => notation::move_text(self.machine.engine(), &state.position.base, Move::of(action)),
        }
    }

    fn view(&self, state: &ScriptState<N>) -> View {
        let engine = self.machine.engine();
        let mut shown =
            View::on(self, state, self.drawing.get_or_init(|| Arc::new(notation::drawing(&engine.rules))));
        notation::fill_view(engine, &self.evaluation, &state.position.base, &mut shown);
        view::fill_view(&self.machine, state, &mut shown);
        shown
    }

    fn action_view(&self, state: &ScriptState<N>, action: Action) -> ActionView {
        match self.step_move(state, action) {
            Some(played) => view::action_view(&self.machine, state, played),
            None => notation::action_view(self.machine.engine(), &state.position.base, Move::of(action)),
        }
    }

    fn ending(&self, state: &ScriptState<N>) -> &'static str {
        self.machine.engine().ending_name(&state.position.base)
    }

    fn ending_rules(&self) -> Vec<EndingRule> {
        notation::ending_rules(&self.machine.engine().rules)
    }

    fn special_rules(&self) -> &[&'static str] {
        &self.special_rules
    }

    fn rules_used(&self, state: &ScriptState<N>, action: Action) -> u32 {
        match self.step_move(state, action) {
            // The steps in which nobody acts stand last, so the others keep their places.
            Some(played) => u32::from(usize::from(played.step) < self.special_rules.len()) << played.step,
            None => special_rules::used(&self.special_rules, state.position.base.phase, Move::of(action)),
        }
    }
}

impl<const N: usize> Encode for ScriptGame<N> {
    fn encoding(&self) -> Encoding {
        self.encoder.encoding
    }

    fn schema(&self) -> Option<Schema> {
        Some(self.encoder.layout.schema.clone())
    }

    fn max_actions(&self) -> usize {
        self.encoder.space.len().max(2)
    }

    fn observe(&self, state: &ScriptState<N>, observation: &mut Observation<'_>) {
        self.encoder
            .features
            .describe(state, &mut self.encoder.layout.writer(self.mover(state), observation));
    }

    fn for_waiting_side(&self, state: &ScriptState<N>) -> ScriptState<N> {
        let mut other = state.clone();
        let position = &mut other.position;
        position.hand_over(!self.mover(state), self.machine.world.neutral);
        position.base.en_passant = DoubleStep::NONE;
        if !matches!(position.base.phase, Phase::Placing | Phase::Over(..)) {
            position.begin_turn();
            self.machine.engine().begin_turn_no_inline(&mut position.base);
            self.machine.resume(&mut other, false);
        }
        other
    }

    fn action_index(&self, state: &ScriptState<N>, action: Action) -> usize {
        let space = &self.encoder.space;
        let side = self.mover(state);
        self.step_move(state, action)
            .map_or_else(|| space.own_moves.index(side, Move::of(action)), |played| space.index(side, played))
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        self.encoder.space.shape(index)
    }

    fn action_parts(&self, state: &ScriptState<N>, actions: &[Action], parts: &mut Vec<ActionParts>) {
        let space = &self.encoder.space;
        let base = &state.position.base;
        let cues = Cues::new(self.machine.engine(), &self.evaluation, base);
        parts.clear();
        parts.extend(actions.iter().map(|&action| {
            let (shape, action) = match self.step_move(state, action) {
                Some(played) => (space.shape_of(base.side, played), played.action),
                None => (space.own_moves.shape_of(base.side, Move::of(action)), Move::of(action)),
            };
            let is_own = action.has_from() && base.board.of(base.side).has(action.from());
            cues.parts(base, shape, action, (is_own || shape.piece.is_some()).then_some(action.kind()))
        }));
    }

    fn symmetries(&self) -> usize {
        self.encoder.symmetries.len()
    }

    fn map_state(&self, state: &ScriptState<N>, symmetry: usize) -> Option<ScriptState<N>> {
        mapped(&self.machine, state, self.encoder.symmetries.get(symmetry)?)
    }

    fn map_action(&self, state: &ScriptState<N>, action: Action, symmetry: usize) -> Action {
        let image = |action: Move| action.mapped(|cell| self.encoder.symmetries[symmetry].cell(cell));
        match self.step_move(state, action) {
            Some(played) => StepMove { action: image(played.action), ..played }.packed(),
            None => image(Move::of(action)).action(),
        }
    }
}
