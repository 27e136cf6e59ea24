//! Many positions searched at once, by any agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use evenboard_agent::plumbing::{
    Guide, GuideNetwork, Leaves, NetworkEvaluator, Outline, Outside, QuantisedNetwork, Search,
    SearchSettings, answer, visits_and_policy,
};
use evenboard_agent::{AgentError, Contestant, Evaluator, Wdl};
use evenboard_env::{Action, AnyGame, AnyState, Game, GameRng, Turn};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::convert::{self, Object, raise};
use crate::game::PyGame;
use crate::host::Host;
use crate::network::check_room;
use crate::state::PyState;

/// The actions, the improved policies and the values.
type Arrays<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray2<f32>>, Bound<'py, PyArray1<f32>>);

struct Decision {
    action: Action,
    policy: Vec<(Action, f32)>,
    value: Option<Wdl>,
}

/// A state, with the generator of its search.
type Task<'a> = (&'a AnyState, GameRng);

#[pyfunction]
pub fn search<'py>(
    py: Python<'py>,
    agent: &Object<'py>,
    states: Vec<PyState>,
    seed: Option<&Object<'_>>,
    threads: &Object<'_>,
) -> PyResult<Arrays<'py>> {
    let game = game_of(&states)?;
    let seed = convert::seed_or_fresh(seed)?;
    let mut host = Host::new(None);
    let contestant = host.seat(agent, game)?;
    if let Some(Guide { network: GuideNetwork::Outside(_), simulations, .. }) = contestant.guide() {
        check_room(states.len(), *simulations)?;
    }
    let tasks: Vec<Task<'_>> = (0..)
        .zip(&states)
        .map(|(number, each)| (&each.state, GameRng::new(seed.wrapping_add(number))))
        .collect();
    let stop = Arc::clone(&host.herald.stop);
    let work = || decide(&game.0, &contestant, tasks, &stop).map_err(raise);
    let decisions = host.run(py, convert::threads(threads)?, work)?;

    let width = game.0.encoding().actions;
    let mut policies = vec![0.0; states.len() * width];
    for ((decision, state), row) in decisions.iter().zip(&states).zip(policies.chunks_exact_mut(width)) {
        decision.policy.iter().for_each(|&(action, share)| row[state.index_of(action)] = share);
    }
    let actions =
        decisions.iter().zip(&states).map(|(decision, state)| state.index_of(decision.action) as i64);
    let values =
        decisions.iter().map(|decision| decision.value.map_or(f32::NAN, |value| value.win - value.loss));
    let policies = PyArray1::from_vec(py, policies).reshape([states.len(), width])?;
    Ok((PyArray1::from_iter(py, actions), policies, PyArray1::from_iter(py, values)))
}

fn decide(
    game: &AnyGame,
    contestant: &Contestant,
    tasks: Vec<Task<'_>>,
    stop: &Arc<AtomicBool>,
) -> Result<Vec<Decision>, AgentError> {
    // Never shown: the exception that set the flag is raised instead.
    let go_on =
        || if stop.load(Ordering::Relaxed) { Err(AgentError::Failed("stopped".to_owned())) } else { Ok(()) };
    let Some(guide) = contestant.guide() else {
        let act = |(state, mut rng): Task<'_>| {
            go_on()?;
            let mut agent = contestant.spawn()?;
            agent.stop_on(Arc::clone(stop));
            agent.new_game()?;
            let action = agent.act(game, state, &mut rng)?;
            let actions = game.actions(state);
            let (_, policy) = visits_and_policy(&*agent, &actions, action);
            Ok(Decision {
                action,
                policy: actions.into_iter().zip(policy).collect(),
                value: agent.estimate(),
            })
        };
        return tasks.into_par_iter().map(act).collect();
    };
    let network = match &guide.network {
        GuideNetwork::Own(network) => QuantisedNetwork::new(network),
        GuideNetwork::Outside(outside) => return search_in_step(guide, outside, tasks, go_on),
    };
    let search = |evaluator: &mut NetworkEvaluator, (state, mut rng): Task<'_>| {
        go_on()?;
        let mut search = begin(guide, evaluator, state);
        Evaluator::<AnyGame>::begin_search(evaluator);
        search.run(&guide.game, evaluator, &mut rng);
        Ok(conclude(guide, &search, &mut rng))
    };
    tasks.into_par_iter().map_init(|| NetworkEvaluator::quantised(&network), search).collect()
}

/// Each call of the network has a leaf of every search that is not finished.
fn search_in_step(
    guide: &Guide<AnyGame>,
    outside: &Outside,
    tasks: Vec<Task<'_>>,
    go_on: impl Fn() -> Result<(), AgentError>,
) -> Result<Vec<Decision>, AgentError> {
    let game = &guide.game;
    let outline = Outline::new(game, outside.values_chance);
    let mut searches: Vec<_> =
        tasks.into_iter().map(|(state, rng)| (begin(guide, &outline, state), rng)).collect();
    let mut waiting: Vec<_> = searches.iter_mut().collect();
    let mut leaves = Leaves::default();
    loop {
        go_on()?;
        leaves.clear();
        waiting.retain_mut(|(search, rng)| {
            while search.advance(game, rng) {
                if leaves.take(game, &mut search.query()) {
                    return true;
                }
            }
            false
        });
        if waiting.is_empty() {
            return Ok(searches.iter_mut().map(|(search, rng)| conclude(guide, search, rng)).collect());
        }
        let answers = outside.network.answer(&game.encoding(), &leaves)?;
        waiting
            .iter_mut()
            .zip(leaves.rows(&answers))
            .for_each(|((search, _), row)| answer(&mut search.query(), row));
    }
}

fn begin(guide: &Guide<AnyGame>, evaluator: &impl Evaluator, state: &AnyState) -> Search<AnyGame> {
    let simulations = if guide.simulations == 1 { 0 } else { guide.simulations };
    let mut search = Search::new(evaluator);
    search.begin(&guide.game, state, SearchSettings::for_play(&guide.style, guide.method, simulations));
    search
}

fn conclude(guide: &Guide<AnyGame>, search: &Search<AnyGame>, rng: &mut GameRng) -> Decision {
    let mut shares = vec![1.0];
    if search.actions().len() > 1 {
        search.improved_policy(1.0, &mut shares);
    }
    Decision {
        action: search.varied_action(guide.style.tolerance, rng),
        policy: search.actions().iter().copied().zip(shares).collect(),
        value: search.value(),
    }
}

/// The game of all the states.
fn game_of(states: &[PyState]) -> PyResult<&PyGame> {
    let refuse = |reason: String| Err(PyValueError::new_err(reason));
    let Some(first) = states.first() else { return refuse("no state was given".to_owned()) };
    for (number, PyState { game, state }) in states.iter().enumerate() {
        if *game != first.game {
            let (own, other) = (game.0.variant(), first.game.0.variant());
            return refuse(format!("state {number} is of {own}, but the first is of {other}"));
        }
        if !matches!(game.0.turn(state), Turn::Player(_)) {
            return refuse(format!("state {number}: no player is to act in `{}`", game.0.position(state)));
        }
    }
    Ok(&first.game)
}
