//! What must hold in every state.

use std::collections::{HashMap, HashSet};

use crate::{Action, Feature, Game, GameRng, Outcome, PatternRule, Player, Turn};

/// Parsing an action lists all the others, so only this many are tried in each state.
const PARSED_ACTIONS: usize = 2;

/// Each legal action's index, and the mover's reward if it ends the game.
type Consequences = Vec<(usize, Option<i8>)>;

pub(super) struct Checker<'a, G: Game> {
    game: &'a G,
    seen: HashMap<Vec<Feature>, Consequences>,
    /// Where the check stands, for messages.
    place: String,
}

impl<'a, G: Game> Checker<'a, G> {
    pub fn new(game: &'a G) -> Self {
        Self { game, seen: HashMap::new(), place: String::new() }
    }

    pub fn check_playout(&mut self, mut state: G::State, rng: &mut GameRng) {
        let game = self.game;
        let mut end = state.clone();
        let (outcome, steps) = game.playout(&mut end, rng, &mut Vec::new());
        assert_eq!(game.turn(&end), Turn::Over(outcome), "playout of {}", game.variant());
        assert!(steps <= game.max_length(), "playout of {}", game.variant());

        for _ in 0..=game.max_length() {
            self.place = format!("{} at `{}`", game.variant(), game.position(&state));
            let actions = game.actions(&state);
            self.check_state(&state, &actions, rng);
            if actions.is_empty() {
                return;
            }
            let action = game.random_action(&state, rng, &mut Vec::new());
            assert!(actions.contains(&action), "a random action is legal: {}", self.place);
            self.check_symmetries(&state, &actions, action);
            self.check_turn_counts(&state, action);
            game.apply(&mut state, action);
        }
        panic!("a game outlasts max_length: {}", self.place);
    }

    fn check_state(&mut self, state: &G::State, actions: &[Action], rng: &mut GameRng) {
        let (game, place) = (self.game, &self.place);
        assert_eq!(game.parse_position(&game.position(state)).as_ref(), Ok(state), "position text: {place}");
        assert!(game.plain_evaluation(state).is_finite(), "plain_evaluation: {place}");
        assert_eq!(
            actions.is_empty(),
            game.turn(state).outcome().is_some(),
            "only the end has no action: {place}"
        );
        self.check_action_text(state, actions, rng);
        let features = self.checked_features(state);
        match game.turn(state) {
            Turn::Over(_) => assert!(!game.ending(state).is_empty(), "ending: {place}"),
            Turn::Chance => {
                assert!(
                    actions.iter().all(|&outcome| game.chance_weight(state, outcome) > 0),
                    "weights: {place}"
                );
            }
            Turn::Player(player) => {
                assert_eq!(player, game.mover(state), "mover: {place}");
                assert!(actions.len() <= game.max_actions(), "max_actions: {place}");
                self.check_parts(state, actions, &features);
                self.check_decision(state, actions, player, features);
            }
        }
    }

    fn check_action_text(&self, state: &G::State, actions: &[Action], rng: &mut GameRng) {
        let (game, place) = (self.game, &self.place);
        let texts: HashSet<_> = actions.iter().map(|&action| game.action_text(state, action)).collect();
        assert_eq!(texts.len(), actions.len(), "each action has its own text: {place}");
        assert!(!texts.iter().any(|text| text.contains(' ')), "action text has no spaces: {place}");
        for _ in 0..PARSED_ACTIONS.min(actions.len()) {
            let action = actions[rng.below(actions.len())];
            assert_eq!(game.parse_action(state, &game.action_text(state, action)), Ok(action), "{place}");
            let undeclared = u64::from(game.rules_used(state, action)) >> game.special_rules().len();
            assert_eq!(undeclared, 0, "rules_used: {place}");
        }
    }

    fn checked_features(&self, state: &G::State) -> Vec<Feature> {
        let (game, place, encoding) = (self.game, &self.place, self.game.encoding());
        // Stale entries show whether the buffers are cleared.
        let (mut features, mut inputs) = (vec![Feature::MAX], vec![Feature::MAX]);
        game.features(state, &mut features);
        game.input_features(state, &mut inputs);
        let cues_begin = features.partition_point(|&feature| usize::from(feature) < encoding.inputs);
        assert_eq!(inputs, features[..cues_begin], "input_features: {place}");
        assert!(
            features.iter().all(|&f| usize::from(f) < encoding.observation_len()),
            "feature range: {place}"
        );
        // Observing for the side that waits must not panic.
        game.features(&game.for_waiting_side(state), &mut inputs);
        features
    }

    fn check_parts(&self, state: &G::State, actions: &[Action], features: &[Feature]) {
        let (game, place, encoding) = (self.game, &self.place, self.game.encoding());
        if encoding.patterns > 0 {
            self.check_patterns(state, actions, features);
        }
        let Some(layout) = encoding.parts else { return };
        let mut observation = vec![0.0; encoding.observation_len()];
        features.iter().for_each(|&feature| observation[usize::from(feature)] = 1.0);
        let mut parts = Vec::new();
        game.action_parts(state, actions, &mut parts);
        assert_eq!(parts.len(), actions.len(), "action_parts: {place}");
        for (&action, parts) in actions.iter().zip(parts) {
            let read = layout.read(game.action_shape(game.action_index(state, action)), &observation);
            assert_eq!(parts, read, "parts of {}: {place}", game.action_text(state, action));
            assert!(usize::from(parts.kind) < layout.kinds, "kind of action: {place}");
        }
    }

    fn check_patterns(&self, state: &G::State, actions: &[Action], sorted_features: &[Feature]) {
        let (game, place) = (self.game, &self.place);
        let read = |rule: PatternRule| {
            let set = rule.terms.iter().filter(|(feature, _)| sorted_features.binary_search(feature).is_ok());
            rule.base + set.map(|(_, worth)| worth).sum::<u16>()
        };
        let by_rule =
            actions.iter().map(|&action| game.pattern_rules(game.action_index(state, action)).map(read));
        let mut patterns = Vec::new();
        game.action_patterns(state, actions, &mut patterns);
        assert_eq!(patterns, by_rule.collect::<Vec<_>>(), "action_patterns: {place}");
        let is_in_range = |&pattern: &u16| usize::from(pattern) < game.encoding().patterns;
        assert!(patterns.as_flattened().iter().all(is_in_range), "pattern range: {place}");
    }

    fn check_decision(
        &mut self,
        state: &G::State,
        actions: &[Action],
        player: Player,
        features: Vec<Feature>,
    ) {
        let (game, place) = (self.game, &self.place);
        let outcome = |action: Action| game.turn(&game.after(state, action)).outcome();
        let mut consequences: Consequences = (actions.iter())
            .map(|&action| {
                (game.action_index(state, action), outcome(action).map(|end| end.reward(player) as i8))
            })
            .collect();
        consequences.sort_unstable();
        assert!(consequences.is_sorted_by(|a, b| a.0 < b.0), "each action has its own index: {place}");
        assert!(
            consequences.iter().all(|&(index, _)| index < game.encoding().actions),
            "index range: {place}"
        );
        assert_eq!(game.action_at(state, game.action_index(state, actions[0])), Ok(actions[0]), "{place}");

        let can_win = consequences.iter().any(|&(_, reward)| reward == Some(1));
        let found = game.winning_action(state, actions).map(outcome);
        assert_eq!(found, can_win.then_some(Some(Outcome::win(player))), "winning_action: {place}");
        let obvious = game.obvious_win(state, actions).map(outcome);
        assert!(obvious.is_none() || obvious == found, "obvious_win: {place}");

        let earlier = self.seen.entry(features).or_insert_with(|| consequences.clone());
        assert_eq!(*earlier, consequences, "equal observations have equal masks and rewards: {place}");
    }

    fn check_turn_counts(&self, state: &G::State, played: Action) {
        let game = self.game;
        let before = game.take_turn_counts(&mut state.clone()).fewest();
        let after = game.take_turn_counts(&mut game.after(state, played)).fewest();
        assert!(after >= before.saturating_sub(1), "an action takes at most one turn: {}", self.place);
    }

    fn check_symmetries(&self, state: &G::State, actions: &[Action], played: Action) {
        let (game, place) = (self.game, &self.place);
        for symmetry in 0..game.symmetries() {
            let Some(image) = game.map_state(state, symmetry) else { continue };
            let map = |action: Action| game.map_action(state, action, symmetry);
            assert_eq!(game.turn(&image), game.turn(state), "a symmetry keeps the turn: {place}");
            let mapped: HashSet<_> = actions.iter().copied().map(map).collect();
            assert_eq!(mapped, HashSet::from_iter(game.actions(&image)), "a symmetry keeps actions: {place}");
            if game.turn(state) == Turn::Chance {
                assert_eq!(
                    game.chance_weight(&image, map(played)),
                    game.chance_weight(state, played),
                    "{place}"
                );
            }
            let (next, next_of_image) = (game.after(state, played), game.after(&image, map(played)));
            assert_eq!(game.turn(&next), game.turn(&next_of_image), "a symmetry keeps results: {place}");
            assert_eq!(game.map_state(&next, symmetry), Some(next_of_image), "a symmetry commutes: {place}");
        }
    }
}
