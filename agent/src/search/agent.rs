use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use evenboard_env::{Action, Game, GameRng};
use evenboard_support::clock::Instant;
use serde::{Deserialize, Serialize};

use super::alpha_beta::{AlphaBeta, Decision};
use super::endgame::proven_win;
use super::params::PARAMS;
use super::{MAX_SIMULATIONS, Search, SearchSettings};
use crate::agent::require_decision;
use crate::solver::Interrupt;
use crate::{Agent, AgentError, Effort, Evaluator, PlayStyle, Query, Wdl};

/// How a bot searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchMethod {
    /// Whichever is stronger with the effort at hand.
    #[default]
    Auto,
    /// Gumbel AlphaZero search, which makes the most of a few evaluations.
    Gumbel,
    /// Alpha-beta that the policy steers, which keeps gaining with many.
    AlphaBeta,
}

impl SearchSettings {
    /// As a bot searches outside training.
    pub fn for_play(style: &PlayStyle, method: SearchMethod, simulations: u32) -> Self {
        // Four times the simulations get twice the candidates.
        let candidates = (style.candidates as f32
            * (simulations as f32 / PARAMS.reference_simulations).sqrt())
        .round() as u32;
        // σ grows with the visits, which would make a long search greedy.
        let damping = (PARAMS.undamped_simulations / simulations as f32).min(1.0).powf(PARAMS.damping_power);
        Self {
            simulations,
            candidates: candidates.max(2),
            value_scale: style.value_scale * if method == SearchMethod::Gumbel { 1.0 } else { damping },
            noise: 0.0,
            sharpness: if method == SearchMethod::Gumbel { 0.0 } else { PARAMS.backup_sharpness },
        }
    }
}

/// Plays by searching over any [`Evaluator`]. At one simulation, it plays the evaluator's raw policy.
pub struct SearchAgent<G: Game, E> {
    evaluator: E,
    method: SearchMethod,
    search: Search<G>,
    alpha_beta: AlphaBeta,
    style: PlayStyle,
    effort: Effort,
    estimate: Option<Wdl>,
    line: Vec<Action>,
    /// The legal actions of the decision under way.
    actions: Vec<Action>,
    /// Measured for the first search against the clock.
    seconds_per_evaluation: Option<f64>,
}

impl<G: Game, E: Evaluator<G>> SearchAgent<G, E> {
    /// An agent that thinks with this much effort about each decision.
    pub fn new(evaluator: E, style: PlayStyle, effort: Effort) -> Self {
        Self {
            search: Search::new(&evaluator),
            evaluator,
            method: SearchMethod::Auto,
            alpha_beta: AlphaBeta::default(),
            style,
            effort,
            estimate: None,
            line: Vec::new(),
            actions: Vec::new(),
            seconds_per_evaluation: None,
        }
    }

    /// The same with another method of search.
    pub fn with_method(self, method: SearchMethod) -> Self {
        Self { method, ..self }
    }

    /// About how many evaluations a decision gets.
    fn budget(&mut self, game: &G, state: &G::State) -> u32 {
        let work = self.effort.work.unwrap_or(u32::MAX);
        let Some(time) = self.effort.time else { return work };
        let Self { evaluator, actions, .. } = self;
        let seconds = *self.seconds_per_evaluation.get_or_insert_with(|| {
            let mut memo = vec![0.0; evaluator.memo_len() + actions.len() * evaluator.memo_len_per_action()];
            let timed = |_| {
                let began = Instant::now();
                evaluator
                    .evaluate(game, &mut [Query::Value { state, memo: &mut memo, wdl: &mut Wdl::default() }]);
                began.elapsed().as_secs_f64()
            };
            (0..PARAMS.timed_evaluations).map(timed).fold(f64::INFINITY, f64::min)
        });
        work.min((time.as_secs_f64() / seconds) as u32)
    }

    fn uses_alpha_beta(&self, budget: u32) -> bool {
        match self.method {
            SearchMethod::Auto if self.style.alpha_beta_from == PlayStyle::NEVER => false,
            // Alpha-beta's first iteration evaluates every action, where Gumbel search samples a few.
            SearchMethod::Auto => budget >= self.style.alpha_beta_from.max(self.actions.len() as u32),
            SearchMethod::Gumbel => false,
            SearchMethod::AlphaBeta => self.effort.work.is_none_or(|work| work >= 2),
        }
    }

    fn settings(&self, simulations: u32) -> SearchSettings {
        SearchSettings::for_play(&self.style, self.method, simulations)
    }

    fn win_without_search(&self, game: &G, state: &G::State, began: Instant) -> Option<Action> {
        if self.effort.work.is_some_and(|work| work <= 1) {
            return None;
        }
        let at_once = game.winning_action(state, &self.actions);
        if at_once.is_some() || self.method == SearchMethod::Gumbel {
            return at_once;
        }
        let by_work = self.effort.work.map(|work| u64::from(work) * PARAMS.endgame_steps_per_evaluation);
        let time = self.effort.time.map(|time| time.mul_f32(PARAMS.endgame_time_share));
        let by_time = time.map(|time| (time.as_secs_f64() * PARAMS.endgame_steps_per_second) as u64);
        let steps = by_work.into_iter().chain(by_time).fold(PARAMS.max_endgame_steps, u64::min);
        let interrupt = Interrupt {
            flags: self.effort.stop.iter().cloned().collect(),
            clock: time.map(|time| (began, time)),
        };
        proven_win(game, state, steps, interrupt)
    }

    /// Sequential halving must know its budget, so a search against the clock runs in batches that double.
    fn search_in_batches(
        &mut self,
        game: &G,
        state: &G::State,
        most: u32,
        began: Instant,
        rng: &mut GameRng,
    ) {
        let searching_since = Instant::now();
        let mut spent = PARAMS.first_batch.min(most);
        self.search.begin(game, state, self.settings(spent));
        self.search.run(game, &mut self.evaluator, rng);
        while spent < most && !self.search.is_settled() && !self.effort.is_spent(began) {
            let mut batch = spent.min(most - spent);
            if let Some(time) = self.effort.time {
                let share_left =
                    time.saturating_sub(began.elapsed()).div_duration_f32(searching_since.elapsed());
                batch = batch.min((share_left * spent as f32) as u32).max(1);
            }
            if batch < spent / 4 {
                return;
            }
            // The values are weighed by all the visits so far.
            let value_scale = self.settings(spent + batch).value_scale;
            self.search.extend(SearchSettings { value_scale, ..self.settings(batch) });
            let mut queries = 0u32;
            while let asked @ 1.. = self.search.ask(game, &mut self.evaluator, rng) {
                queries += asked;
                if queries >= PARAMS.first_batch {
                    queries = 0;
                    if self.effort.is_spent(began) {
                        self.search.cut_short();
                    }
                }
            }
            spent += batch;
        }
    }
}

impl<G: Game, E: Evaluator<G> + Send> Agent<G> for SearchAgent<G, E> {
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        game.legal_actions(state, &mut self.actions);
        let began = Instant::now();
        if let Some(action) = self.win_without_search(game, state, began) {
            self.estimate = Some(Wdl { win: 1.0, ..Wdl::default() });
            self.line = vec![action];
            return Ok(action);
        }
        let budget = self.budget(game, state);
        self.evaluator.begin_search();
        if self.uses_alpha_beta(budget) {
            let Decision { action, estimate } = self.alpha_beta.decide(
                game,
                state,
                &mut self.evaluator,
                (&self.effort, began),
                &self.style,
                rng,
            );
            self.estimate = estimate;
            self.alpha_beta.line(game, state, action, &mut self.line);
            return Ok(action);
        }
        let most = self.effort.work_up_to(MAX_SIMULATIONS);
        if most > 1 && self.effort.is_interruptible() {
            self.search_in_batches(game, state, most, began, rng);
        } else {
            self.search.begin(game, state, self.settings(if most == 1 { 0 } else { most }));
            self.search.run(game, &mut self.evaluator, rng);
        }
        self.estimate = self.search.value();
        let action = self.search.varied_action(self.style.tolerance, rng);
        self.search.line(action, &mut self.line);
        Ok(action)
    }

    fn new_game(&mut self) -> Result<(), AgentError> {
        self.alpha_beta.forget();
        Ok(())
    }

    fn end_game(&mut self) {
        self.search = Search::new(&self.evaluator);
        self.alpha_beta = AlphaBeta::default();
    }

    fn line(&self) -> &[Action] {
        &self.line
    }

    fn estimate(&self) -> Option<Wdl> {
        self.estimate
    }

    fn set_effort(&mut self, effort: Effort) {
        self.effort = effort;
    }

    fn stop_on(&mut self, stop: Arc<AtomicBool>) {
        // A fixed budget is soon spent, and a flag would change how it is shared out.
        if self.effort.time.is_some() {
            self.effort.stop = Some(stop);
        }
    }
}
