//! The pie rule, around any game.

mod encoding;

use crate::view::{ActionView, View, title};
use crate::{
    Action, ActionParts, ActionShape, Encode, Encoding, EnvError, Game, GameRng, Notation, Observation,
    Outcome, PATTERNS_PER_ACTION, PatternRule, Player, Rules, Schema, Turn, TurnsLeft, Variant,
};
use encoding::Extension;
use evenboard_support::names::expected;

/// The two actions of the offer, which is a state that has no others.
const CHOICES: [Action; 2] = [Action(0), Action(1)];
const SWAP: Action = CHOICES[1];
const CHOICE_NAMES: [&str; 2] = ["keep", "swap"];

/// A game in which, once the first turn of play is over, the other player may `keep` or `swap` colours.
///
/// Turns, results and rewards speak of seats: White is the player who began with the white pieces. A position gains a
/// last field, which is `pie:open` if it is left out. There are two more actions, and an observation
/// that keeps no scalars for the pie rule gains a plane.
///
/// ```
/// use evenboard_env::{AnyGame, Game, Pie, Player, Rules, Turn};
///
/// let game = Pie::new(AnyGame::parse("first-to-8")?);
/// let mut state = game.start();
/// for text in ["a3a4", "swap"] {
///     state = game.after(&state, game.parse_action(&state, text)?);
/// }
/// // The first player now has the black men, which are to move.
/// assert_eq!(game.turn(&state), Turn::Player(Player::White));
/// # Ok::<(), evenboard_env::EnvError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pie<G> {
    game: G,
    extension: Extension,
}

/// A state of a [`Pie`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieState<S> {
    inner: S,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// The first turn is not yet over.
    Open,
    Offered,
    Kept,
    Swapped,
}

const STAGES: [(Stage, &str); 4] =
    [(Stage::Open, "open"), (Stage::Offered, "offered"), (Stage::Kept, "kept"), (Stage::Swapped, "swapped")];

impl<S> PieState<S> {
    fn is_offer(&self) -> bool {
        self.stage == Stage::Offered
    }

    /// Who plays a colour.
    fn seat(&self, colour: Player) -> Player {
        if self.stage == Stage::Swapped { !colour } else { colour }
    }

    /// A result for the colours as one for the seats.
    fn seated(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::White => Outcome::win(self.seat(Player::White)),
            Outcome::Black => Outcome::win(self.seat(Player::Black)),
            Outcome::Draw => Outcome::Draw,
        }
    }
}

impl<G: Game> Pie<G> {
    /// Wraps a game, whose variant should have [`OptionSpec::PIE`](crate::OptionSpec::PIE) set.
    pub fn new(game: G) -> Self {
        Self { extension: Extension::new(game.encoding()), game }
    }
}

impl<G: Game> Rules for Pie<G> {
    type State = PieState<G::State>;

    fn variant(&self) -> &Variant {
        self.game.variant()
    }

    fn start(&self) -> Self::State {
        PieState { inner: self.game.start(), stage: Stage::Open }
    }

    fn turn(&self, state: &Self::State) -> Turn {
        match self.game.turn(&state.inner) {
            _ if state.is_offer() => Turn::Player(self.mover(state)),
            Turn::Player(colour) => Turn::Player(state.seat(colour)),
            Turn::Over(outcome) => Turn::Over(state.seated(outcome)),
            Turn::Chance => Turn::Chance,
        }
    }

    fn mover(&self, state: &Self::State) -> Player {
        state.seat(self.game.mover(&state.inner))
    }

    fn first_mover(&self, state: &Self::State) -> Player {
        state.seat(self.game.first_mover(&state.inner))
    }

    fn is_setting_up(&self, state: &Self::State) -> bool {
        self.game.is_setting_up(&state.inner)
    }

    fn legal_actions(&self, state: &Self::State, actions: &mut Vec<Action>) {
        if state.is_offer() {
            actions.clear();
            actions.extend(CHOICES);
        } else {
            self.game.legal_actions(&state.inner, actions);
        }
    }

    fn apply(&self, state: &mut Self::State, action: Action) {
        let (game, inner) = (&self.game, &mut state.inner);
        match state.stage {
            Stage::Offered => state.stage = if action == SWAP { Stage::Swapped } else { Stage::Kept },
            Stage::Open if !game.is_setting_up(inner) => {
                let opener = game.mover(inner);
                game.apply(inner, action);
                if game.mover(inner) != opener && game.turn(inner).outcome().is_none() {
                    state.stage = Stage::Offered;
                }
            }
            _ => game.apply(inner, action),
        }
    }

    fn chance_weight(&self, state: &Self::State, outcome: Action) -> u32 {
        self.game.chance_weight(&state.inner, outcome)
    }

    fn max_length(&self) -> usize {
        self.game.max_length() + 1
    }

    fn take_turn_counts(&self, state: &mut Self::State) -> TurnsLeft {
        self.game.take_turn_counts(&mut state.inner)
    }

    fn plain_evaluation(&self, state: &Self::State) -> f32 {
        state.seat(Player::White).sign() * self.game.plain_evaluation(&state.inner)
    }

    fn winning_action(&self, state: &Self::State, actions: &[Action]) -> Option<Action> {
        if state.is_offer() { None } else { self.game.winning_action(&state.inner, actions) }
    }

    fn obvious_win(&self, state: &Self::State, actions: &[Action]) -> Option<Action> {
        if state.is_offer() { None } else { self.game.obvious_win(&state.inner, actions) }
    }

    fn playout(
        &self,
        state: &mut Self::State,
        rng: &mut GameRng,
        scratch: &mut Vec<Action>,
    ) -> (Outcome, usize) {
        let mut steps = 0;
        loop {
            if let Turn::Over(outcome) = self.turn(state) {
                return (outcome, steps);
            }
            if matches!(state.stage, Stage::Kept | Stage::Swapped) {
                steps += self.game.playout(&mut state.inner, rng, scratch).1;
            } else {
                self.apply(state, self.random_action(state, rng, scratch));
                steps += 1;
            }
        }
    }
}

impl<G: Game> Notation for Pie<G> {
    fn position(&self, state: &Self::State) -> String {
        format!("{} pie:{}", self.game.position(&state.inner), STAGES[state.stage as usize].1)
    }

    fn parse_position(&self, text: &str) -> Result<Self::State, EnvError> {
        let (text, name) = text.rsplit_once("pie:").unwrap_or((text, "open"));
        let stage = STAGES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
        let unknown = || {
            format!("`{name}` is not a stage of the pie rule{}", expected(name, STAGES.map(|(_, name)| name)))
        };
        let stage = stage.ok_or_else(|| EnvError::position("PIE", unknown()))?.0;
        let state = PieState { inner: self.game.parse_position(text)?, stage };
        if stage != Stage::Open && self.is_setting_up(&state)
            || state.is_offer() && self.game.turn(&state.inner).outcome().is_some()
        {
            return Err(EnvError::position(
                "PIE",
                "the choice comes after the first turn, and before the end",
            ));
        }
        Ok(state)
    }

    fn action_text(&self, state: &Self::State, action: Action) -> String {
        if state.is_offer() {
            CHOICE_NAMES[action.0 as usize].to_owned()
        } else {
            self.game.action_text(&state.inner, action)
        }
    }

    fn ending(&self, state: &Self::State) -> &'static str {
        self.game.ending(&state.inner)
    }

    fn special_rules(&self) -> &[&'static str] {
        self.game.special_rules()
    }

    fn rules_used(&self, state: &Self::State, action: Action) -> u32 {
        if state.is_offer() { 0 } else { self.game.rules_used(&state.inner, action) }
    }

    fn view(&self, state: &Self::State) -> View {
        let mut view = self.game.view(&state.inner);
        if state.is_offer() {
            view.headline = format!("{} to choose", title(self.mover(state)));
            view.detail = "Keep this side, or swap sides with the opponent.".to_owned();
        } else if state.stage == Stage::Swapped {
            let first = self.game.first_mover(&self.game.start());
            for (colour, seat) in [(title(first), "second"), (title(!first), "first")] {
                view.headline =
                    view.headline.replacen(colour, &format!("{colour} (now the {seat} player)"), 1);
            }
            view.is_swapped = true;
        }
        view
    }

    fn action_view(&self, state: &Self::State, action: Action) -> ActionView {
        if state.is_offer() {
            ActionView::new(if action == SWAP { "Swap sides" } else { "Keep sides" })
        } else {
            self.game.action_view(&state.inner, action)
        }
    }
}

impl<G: Game> Encode for Pie<G> {
    fn max_actions(&self) -> usize {
        self.game.max_actions().max(CHOICES.len())
    }

    fn encoding(&self) -> Encoding {
        self.extension.outer
    }

    fn in_encoding(&self, version: u32) -> Option<Self> {
        self.game.in_encoding(version).map(Self::new)
    }

    fn schema(&self) -> Option<Schema> {
        self.game.schema().filter(|_| self.extension.inner.has_pie_entries)
    }

    fn observe(&self, state: &Self::State, observation: &mut Observation<'_>) {
        self.extension.observe(state.stage, observation, |inner| self.game.observe(&state.inner, inner));
    }

    fn for_waiting_side(&self, state: &Self::State) -> Self::State {
        PieState { inner: self.game.for_waiting_side(&state.inner), stage: state.stage }
    }

    fn action_index(&self, state: &Self::State, action: Action) -> usize {
        if state.is_offer() {
            self.extension.inner.actions + action.0 as usize
        } else {
            self.game.action_index(&state.inner, action)
        }
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        match index.checked_sub(self.extension.inner.actions) {
            Some(choice) => ActionShape { kind: self.extension.kind_of(choice), ..ActionShape::default() },
            None => self.game.action_shape(index),
        }
    }

    fn action_parts(&self, state: &Self::State, actions: &[Action], parts: &mut Vec<ActionParts>) {
        if !state.is_offer() {
            return self.game.action_parts(&state.inner, actions, parts);
        }
        parts.clear();
        parts.extend(actions.iter().map(|choice| ActionParts {
            kind: self.extension.kind_of(choice.0 as usize),
            ..ActionParts::default()
        }));
    }

    fn pattern_rules(&self, index: usize) -> [PatternRule; PATTERNS_PER_ACTION] {
        if index < self.extension.inner.actions {
            return self.game.pattern_rules(index).map(|rule| self.extension.moved_rule(rule));
        }
        self.extension.patterns().map(|base| PatternRule { base, terms: Vec::new() })
    }

    fn action_patterns(
        &self,
        state: &Self::State,
        actions: &[Action],
        patterns: &mut Vec<[u16; PATTERNS_PER_ACTION]>,
    ) {
        if !state.is_offer() {
            return self.game.action_patterns(&state.inner, actions, patterns);
        }
        patterns.clear();
        patterns.resize(actions.len(), self.extension.patterns());
    }

    fn symmetries(&self) -> usize {
        self.game.symmetries()
    }

    fn map_state(&self, state: &Self::State, symmetry: usize) -> Option<Self::State> {
        Some(PieState { inner: self.game.map_state(&state.inner, symmetry)?, stage: state.stage })
    }

    fn map_action(&self, state: &Self::State, action: Action, symmetry: usize) -> Action {
        if state.is_offer() { action } else { self.game.map_action(&state.inner, action, symmetry) }
    }
}
