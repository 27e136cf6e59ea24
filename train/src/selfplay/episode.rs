//! One self-play game. Like its search, it is suspended whenever it needs the network.

use evenboard_agent::plumbing::{Search, SearchSettings};
use evenboard_agent::{AgentError, Evaluator, Wdl};
use evenboard_env::{Action, Game, GameRng, Outcome, Player, Turn};
use evenboard_eval::plumbing::fitted_opening;
use rand::RngExt;

use super::diagnostics::Notes;
use super::lead_in::LeadIn;
use super::moment::{Moment, PlayedGame};
use super::opponent::Opponent;
use super::targets::set_targets;
use crate::config::keys::{SelfPlayKeys, TargetKeys, TrainingKeys};

/// These games are played to the end, so that the bot learns to finish, and sees what it wrongly gave up.
const PLAYED_OUT_SHARE: f64 = 0.1;
/// The chance of resigning at each hopeless decision, so that one wrong estimate seldom ends a game.
const RESIGN_RATE: f64 = 0.25;

/// One side plays some of its early actions at random. Self-play alone settles into one style for both sides, and
/// the network then misjudges the lopsided positions that any other opponent leads to.
struct Careless {
    side: Player,
    rate: f64,
    /// The game's length at which it stops.
    until: usize,
}

pub(super) struct Episode<G: Game> {
    number: u64,
    state: G::State,
    moments: Vec<Moment<G::State>>,
    /// Actions so far, chance included.
    length: usize,
    pub search: Search<G>,
    searching: bool,
    is_cheap: bool,
    may_resign: bool,
    /// The chances for White in a game that was resigned.
    resigned: Option<Wdl>,
    lead_in: Option<LeadIn<G::State>>,
    careless: Option<Careless>,
    opponent: Option<Opponent<G>>,
    dice: GameRng,
    choices: GameRng,
    scratch: Vec<Action>,
    policy: Vec<f32>,
    notes: Notes,
}

impl<G: Game> Episode<G> {
    pub fn new(game: &G, settings: &TrainingKeys, number: u64, search: Search<G>) -> Self {
        let [mut opening, dice, choices] =
            ["opening", "dice", "search"].map(|purpose| GameRng::stream(settings.seed, number, purpose));
        let mut decisions = 0;
        if opening.random_bool(settings.selfplay.opening_share) {
            decisions = opening.random_range(1..=settings.selfplay.opening_length);
        }
        let (state, actions) = fitted_opening(game, decisions, &mut opening);
        let length = actions.len();
        let careless = opening.random_bool(settings.selfplay.careless_share).then(|| Careless {
            side: Player::BOTH[opening.below(2)],
            rate: opening.random(),
            until: length + opening.random_range(1..=settings.selfplay.careless_length),
        });
        let branches =
            settings.selfplay.branch_share > 0.0 && opening.random_bool(settings.selfplay.branch_share);
        let lead_in = branches.then(|| LeadIn::new(state.clone(), length));
        let (moments, scratch, policy) = Default::default();
        Self {
            number,
            state,
            moments,
            length,
            search,
            searching: false,
            is_cheap: false,
            may_resign: settings.selfplay.resign_below > 0.0 && !opening.random_bool(PLAYED_OUT_SHARE),
            resigned: None,
            lead_in,
            careless,
            opponent: None,
            dice,
            choices,
            scratch,
            policy,
            notes: Notes::default(),
        }
    }

    /// The same game against a fixed opponent. It is played out in earnest, since only results show what works.
    pub fn against(self, opponent: Opponent<G>) -> Self {
        Self { opponent: Some(opponent), may_resign: false, lead_in: None, careless: None, ..self }
    }

    /// Plays on. True if the search now waits for an answer, false if the game is over.
    pub fn advance(
        &mut self,
        game: &G,
        settings: &TrainingKeys,
        values_chance: bool,
    ) -> Result<bool, AgentError> {
        while self.resigned.is_none() {
            if self.searching {
                if self.search.advance(game, &mut self.choices) {
                    return Ok(true);
                }
                self.searching = false;
                if self.lead_in.is_some() {
                    self.lead_on(game);
                    continue;
                }
                let (best, stray) = (self.search.best_action(), self.careless_action(game));
                self.note_decision(game, settings, stray.is_some_and(|stray| stray != best));
                if self.resigned.is_some() {
                    return Ok(false);
                }
                self.play(game, stray.unwrap_or(best));
            }
            match game.turn(&self.state) {
                Turn::Over(_) if self.lead_in.is_some() => self.branch_off(game),
                Turn::Over(_) => return Ok(false),
                Turn::Chance => {
                    if values_chance && self.lead_in.is_none() {
                        self.moments.push(Moment::of_value(self.state.clone(), self.length, None));
                    }
                    let outcome = game.random_action(&self.state, &mut self.dice, &mut self.scratch);
                    self.play(game, outcome);
                }
                Turn::Player(player) => {
                    match self.opponent.as_mut().filter(|opponent| opponent.side != Some(!player)) {
                        Some(opponent) => {
                            let action = opponent.agent.act(game, &self.state, &mut self.choices)?;
                            self.moments.extend(opponent.moment(game, &self.state, self.length, action));
                            self.play(game, action);
                        }
                        None => self.begin_search(game, &settings.selfplay),
                    }
                }
            }
        }
        Ok(false)
    }

    /// Plays the raw policy's action, unless the lead-in has gone far enough.
    fn lead_on(&mut self, game: &G) {
        let Self { lead_in: Some(lead_in), state, length, search, choices, .. } = self else { return };
        if lead_in.goes_on(state, *length, search.value(), choices) {
            self.play(game, self.search.best_action());
        } else {
            self.branch_off(game);
        }
    }

    fn branch_off(&mut self, game: &G) {
        if let Some(lead_in) = self.lead_in.take() {
            (self.state, self.length) = lead_in.branch(game, &mut self.choices);
        }
    }

    fn begin_search(&mut self, game: &G, keys: &SelfPlayKeys) {
        self.is_cheap = keys.cheap_share > 0.0 && self.choices.random_bool(keys.cheap_share);
        let (simulations, candidates, noise) = if self.lead_in.is_some() {
            (0, 1, 1.0)
        } else if self.is_cheap {
            (keys.cheap_simulations, (keys.cheap_simulations / 2).clamp(2, keys.candidates), 0.0)
        } else {
            (keys.simulations, keys.candidates, 1.0)
        };
        let value_scale = keys.value_scale as f32;
        let settings = SearchSettings { simulations, candidates, value_scale, noise, sharpness: 0.0 };
        self.search.begin(game, &self.state, settings);
        self.searching = true;
    }

    /// Runs the search under way to its end, with no batching.
    pub fn finish_search(&mut self, game: &G, evaluator: &mut impl Evaluator<G>) {
        self.search.run(game, evaluator, &mut self.choices);
    }

    /// The game that is over, with `shaping` of its value targets taken from material.
    pub fn finish(mut self, game: &G, targets: &TargetKeys, shaping: f32) -> PlayedGame<G::State> {
        let (outcome, result) = self.result(game);
        set_targets(game, &mut self.moments, &self.state, result, targets, shaping);
        PlayedGame {
            number: self.number,
            outcome,
            length: self.length,
            evaluations: self.search.evaluations(),
            end: self.state,
            moments: self.moments,
            diagnostics: self.notes.finish(outcome),
        }
    }

    /// How a finished game came out, and White's chances at its end.
    fn result(&self, game: &G) -> (Outcome, Wdl) {
        let outcome = game.turn(&self.state).outcome().unwrap_or_else(|| {
            if self.resigned.is_some_and(|wdl| wdl.score() > 0.5) { Outcome::White } else { Outcome::Black }
        });
        let [win, draw, loss] =
            [Outcome::White, Outcome::Draw, Outcome::Black].map(|each| f32::from(each == outcome));
        (outcome, self.resigned.unwrap_or(Wdl { win, draw, loss }))
    }

    fn careless_action(&mut self, game: &G) -> Option<Action> {
        let Careless { side, rate, until } = *self.careless.as_ref()?;
        let strays = game.mover(&self.state) == side && self.length < until && self.choices.random_bool(rate);
        strays.then(|| game.random_action(&self.state, &mut self.choices, &mut self.scratch))
    }

    fn note_decision(&mut self, game: &G, settings: &TrainingKeys, strayed: bool) {
        let Some(value) = self.search.value() else { return };
        let keys = &settings.selfplay;
        if keys.side_visits > 0 && self.opponent.is_none() {
            let side_lines = self.search.side_lines(game, self.search.best_action(), keys.side_visits);
            self.moments.extend(
                side_lines.map(|(state, value)| Moment::side_line(state.clone(), self.length + 1, value)),
            );
        }
        let is_decided = f64::from(value.score().min(1.0 - value.score())) < keys.resign_below;
        let mover = game.mover(&self.state);
        if is_decided && !self.may_resign && self.opponent.is_none() {
            self.notes.hopeless.get_or_insert(if value.score() < 0.5 { mover } else { !mover });
        }
        if self.may_resign && is_decided && self.choices.random_bool(RESIGN_RATE) {
            self.resigned = Some(if mover == Player::White { value } else { value.flipped() });
        }
        let mut visits = Box::default();
        let (actions, policy) = if self.is_cheap && !keys.cheap_policy {
            Default::default()
        } else if let [win] = *self.search.actions() {
            // The search lists only one action that is sure to win, but the policy must learn to tell such apart.
            let actions = game.actions(&self.state);
            let won = Some(Outcome::win(mover));
            let wins = |&action: &Action| {
                action == win || game.turn(&game.after(&self.state, action)).outcome() == won
            };
            let share = 1.0 / actions.iter().filter(|action| wins(action)).count() as f32;
            let policy = actions.iter().map(|action| share * f32::from(wins(action))).collect();
            (actions, policy)
        } else {
            self.search.improved_policy(settings.targets.prior_weight as f32, &mut self.policy);
            visits = self.search.visits().collect();
            if let Some(prior) = self.search.prior().filter(|_| !self.is_cheap) {
                self.notes.add_decision(mover, prior, &self.policy);
            }
            (self.search.actions().to_vec(), self.policy[..].into())
        };
        if strayed {
            self.notes.forget_forecasts();
        }
        self.moments.push(Moment {
            actions,
            policy,
            visits,
            strayed,
            ..Moment::of_value(self.state.clone(), self.length, Some(value))
        });
    }

    fn play(&mut self, game: &G, action: Action) {
        if let Some(moment) = self.moments.last_mut().filter(|moment| moment.ply == self.length) {
            moment.played = Some(action);
        }
        game.apply(&mut self.state, action);
        self.length += 1;
    }
}
