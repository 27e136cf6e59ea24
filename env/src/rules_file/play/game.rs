//! The [`Game`] of a rules file.

use std::sync::{Arc, LazyLock};

use super::Engine;
use super::features::MAX_PLANES;
use super::state::{Manner, Move, Phase, State};
use crate::game::{Patience, list_planes};
use crate::native::natively;
use crate::notation::dialects;
use crate::rules_file::squares::each;
use crate::view::{ActionView, View};
use crate::{
    Action, ActionParts, ActionShape, Encoding, EnvError, Feature, Game, GameRng, Outcome, Player, Turn,
    Variant,
};

const SPECIAL_RULES: [&str; 8] =
    ["jump", "multi-jump", "en-passant", "castling", "promotion", "drop", "attack-roll", "pass"];

#[derive(Clone, Debug)]
pub(crate) struct FileGame {
    variant: Variant,
    engine: Arc<Engine>,
    start: State,
    /// The flags among [`SPECIAL_RULES`] of those that this game has, and their names.
    special: (u32, &'static [&'static str]),
}

impl FileGame {
    pub(in crate::rules_file) fn new(mut variant: Variant, engine: Engine) -> Result<Self, EnvError> {
        let special = special_rules(&engine);
        let mut game =
            Self { variant: variant.clone(), start: engine.start, engine: Arc::new(engine), special };
        game.start = variant.resolve_start(&game)?;
        Ok(Self { variant, ..game })
    }

    pub(in crate::rules_file) fn kinds_on_board(&self, state: &State) -> u16 {
        each(state.board.occupied()).fold(0, |kinds, square| kinds | 1 << state.board.kind_at(square))
    }

    /// A flag for the kind that an action takes from one square to another, if it does.
    pub(in crate::rules_file) fn kind_moved(action: Action) -> u16 {
        u16::from(Move(action.0).travels()) << Move(action.0).kind()
    }
}

fn special_rules(engine: &Engine) -> (u32, &'static [&'static str]) {
    // Every choice among the names, so that a list can be handed out for good.
    static LISTS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
        let chosen = |flags: u64| each(flags).map(|rule| SPECIAL_RULES[usize::from(rule)]).collect();
        (0..1 << SPECIAL_RULES.len()).map(chosen).collect()
    });
    let rules = &engine.rules;
    let jumps = rules.kinds.iter().any(|kind| !kind.jumps.is_empty());
    let flags = packed([
        jumps,
        jumps && rules.chains,
        engine.en_passant != 0,
        rules.castling.is_some_and(|castling| castling.rights != 0),
        rules.promotions() != 0,
        rules.hands.is_some() && engine.mobile != 0 && engine.start.phase != Phase::Placing,
        !rules.attacks.is_empty(),
        rules.dice.is_some() || rules.endings.passes,
    ]);
    (flags, &LISTS[flags as usize])
}

fn packed(flags: [bool; SPECIAL_RULES.len()]) -> u32 {
    crate::chess::facts::flags(flags) as u32
}

impl Game for FileGame {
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
            Phase::Over(outcome, _) => Turn::Over(outcome),
            Phase::Rolling | Phase::Pending(_) => Turn::Chance,
            Phase::Placing | Phase::Moving | Phase::Chain(_) => Turn::Player(state.side),
        }
    }

    #[inline]
    fn mover(&self, state: &State) -> Player {
        state.side
    }

    fn first_mover(&self, state: &State) -> Player {
        if self.is_setting_up(state) { self.engine.rules.first } else { state.side }
    }

    fn is_setting_up(&self, state: &State) -> bool {
        state.phase == Phase::Placing
    }

    fn legal_actions(&self, state: &State, actions: &mut Vec<Action>) {
        natively(
            #[inline(always)]
            || self.engine.list(state, actions),
        );
    }

    fn apply(&self, state: &mut State, action: Action) {
        natively(
            #[inline(always)]
            || self.engine.play(state, Move(action.0)),
        );
    }

    fn chance_weight(&self, state: &State, outcome: Action) -> u32 {
        let Phase::Pending(attack) = state.phase else { return 1 };
        let needs = self
            .engine
            .roll_needed(state, state.side, Move::unpacked(attack))
            .map_or(1, |attack| attack.needs.into());
        if Move(outcome.0) == Move::HIT { 7 - needs } else { needs - 1 }
    }

    fn max_actions(&self) -> usize {
        self.engine.space.len().max(self.engine.faces().into()).max(2)
    }

    fn max_length(&self) -> usize {
        // Each of up to 128 pieces is dropped, captured and frozen once, and can cross the board once for every capture.
        const MOST_PROGRESS: usize = 128 * (3 + 2 * 8);
        let (rules, endings) = (&self.engine.rules, &self.engine.rules.endings);
        let limit = |ending: Option<u8>| ending.map(|ending| usize::from(endings.get(ending).count[0]));
        let turns =
            limit(endings.length).unwrap_or((MOST_PROGRESS + 1) * (limit(endings.quiet).unwrap_or(0) + 2));
        let for_each_die = 2 + usize::from(!rules.attacks.is_empty());
        (turns + 1)
            * rules.dice.as_ref().map_or(1, |dice| usize::from(dice.count))
            * for_each_die
            * if rules.chains { 32 } else { 1 }
            + 64
    }

    fn position(&self, state: &State) -> String {
        self.engine.position(state)
    }

    fn parse_position(&self, text: &str) -> Result<State, EnvError> {
        dialects::read(text, self.start, self.engine.rules.grid.height, |text| {
            self.engine.parse_position(text)
        })
    }

    fn action_text(&self, state: &State, action: Action) -> String {
        self.engine.move_text(state, Move(action.0))
    }

    #[inline]
    fn encoding(&self) -> Encoding {
        self.engine.encoding
    }

    fn features(&self, state: &State, features: &mut Vec<Feature>) {
        let mut planes = [0; MAX_PLANES];
        let count = self.engine.write_observation(state, &mut planes);
        list_planes(&planes[..count], features);
    }

    fn observation_bits(&self, state: &State, words: &mut [u64], _scratch: &mut Vec<Feature>) {
        let mut planes = [0; MAX_PLANES];
        let count = self.engine.write_observation(state, &mut planes);
        words.copy_from_slice(&planes[..count]);
    }

    fn waiting_features(&self, state: &State, features: &mut Vec<Feature>) {
        let mut other = State { side: !state.side, passed: [0; 2], ..*state };
        if !matches!(state.phase, Phase::Placing | Phase::Over(..)) {
            self.engine.begin_turn(&mut other);
        }
        self.features(&other, features);
    }

    fn input_features(&self, state: &State, features: &mut Vec<Feature>) {
        let planes = &mut [0; MAX_PLANES][..self.engine.encoding.inputs / 64];
        self.input_bits(state, planes, features);
        natively(
            #[inline(always)]
            || list_planes(planes, features),
        );
    }

    fn input_bits(&self, state: &State, words: &mut [u64], _scratch: &mut Vec<Feature>) {
        natively(
            #[inline(always)]
            || self.engine.write_inputs(state, words),
        );
    }

    #[inline]
    fn action_index(&self, state: &State, action: Action) -> usize {
        self.engine.space.index(state.side, Move(action.0))
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        self.engine.space.shape(index)
    }

    fn action_parts(&self, state: &State, actions: &[Action], parts: &mut Vec<ActionParts>) {
        natively(
            #[inline(always)]
            || self.engine.list_parts(state, actions, parts),
        );
    }

    fn plain_evaluation(&self, state: &State) -> f32 {
        self.engine.evaluate(state)
    }

    fn symmetries(&self) -> usize {
        self.engine.is_even.into()
    }

    fn map_state(&self, state: &State, _symmetry: usize) -> Option<State> {
        self.engine.mirrored(state)
    }

    fn map_action(&self, _state: &State, action: Action, _symmetry: usize) -> Action {
        self.engine.mirrored_move(Move(action.0)).action()
    }

    fn ending(&self, state: &State) -> &'static str {
        match state.phase {
            Phase::Over(_, ending) => self.engine.rules.endings.get(ending).name,
            _ => "end",
        }
    }

    fn special_rules(&self) -> &'static [&'static str] {
        self.special.1
    }

    fn rules_used(&self, state: &State, action: Action) -> u32 {
        let action = Move(action.0);
        let is = |manner| action.manner() == manner;
        let used = packed([
            is(Manner::Jump),
            matches!(state.phase, Phase::Chain(_)),
            is(Manner::EnPassant),
            is(Manner::Castle),
            action.promotion().is_some(),
            is(Manner::Drop),
            is(Manner::Attack),
            is(Manner::Pass),
        ]);
        (0..).zip(each(self.special.0.into())).map(|(place, rule)| (used >> rule & 1) << place).sum()
    }

    fn view(&self, state: &State) -> View {
        let grid = self.engine.rules.grid;
        let mut view = View::new(self, state, grid.width, grid.height);
        self.engine.draw(state, &mut view);
        view
    }

    fn action_view(&self, state: &State, action: Action) -> ActionView {
        self.engine.draw_action(state, Move(action.0))
    }

    fn winning_action(&self, state: &State, actions: &[Action]) -> Option<Action> {
        natively(
            #[inline(always)]
            || self.engine.find_win(state, actions),
        )
    }

    #[inline]
    fn known_outcome(&self, state: &State, patience: Patience) -> Option<Outcome> {
        let last_move = self.engine.last_move.as_ref()?;
        natively(
            #[inline(always)]
            || last_move.outcome(state, patience),
        )
    }

    fn playout(&self, state: &mut State, rng: &mut GameRng, scratch: &mut Vec<Action>) -> (Outcome, usize) {
        natively(
            #[inline(always)]
            || self.engine.playout(state, rng, |state, rng| Move(self.random_action(state, rng, scratch).0)),
        )
    }
}
