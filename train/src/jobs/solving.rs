//! `solve`: a quick try, and then tries guided by ever better bots, which are trained in memory.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use evenboard_agent::{AgentError, Bot, Solver};
use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::{GameProfile, Solved, solve};
use evenboard_support::tunables::Limit;

use crate::{Config, Progress, Run, TrainError, train};

/// This leaves room to finish within ten minutes.
const DEFAULT_MINUTES: f64 = 9.0;
const MINUTES: RangeInclusive<f64> = 0.0..=100_000.0;
/// For each guide, the steps that are tried before it is trained, and its share of a usual run's games. The steps take
/// about as long as the training, and four times the training about halves a proof.
const GUIDES: [(u64, f64); 2] = [(QUICK_STEPS, 0.1), (100_000_000, 1.0)];
const QUICK_STEPS: u64 = 5_000_000;

/// Hears the share of the time that is spent, and what is going on.
type OnProgress = dyn Fn(f64, String) + Send + Sync;

#[derive(Clone)]
pub struct SolveRequest {
    pub memory_mib: u32,
    /// With none, a game that is far too large is refused after the quick try.
    pub max_minutes: Option<f64>,
    /// With none, guides are trained where they are needed.
    pub guide: Option<Bot>,
    pub stop: Arc<AtomicBool>,
    pub on_progress: Arc<OnProgress>,
}

/// Fails with [`AgentError::TooLarge`] at a limit.
pub fn run_solve<G: Game>(
    game: &G,
    state: &G::State,
    request: &SolveRequest,
    catalogue: &Catalogue<G>,
) -> Result<Solved, TrainError> {
    let minutes = request.max_minutes.unwrap_or(DEFAULT_MINUTES);
    MINUTES.check(&minutes).map_err(|reason| TrainError::setting("max-minutes", reason))?;
    let watch = Watch {
        request: request.clone(),
        began: Instant::now(),
        time: Duration::from_secs_f64(60.0 * minutes),
    };
    let solver =
        Solver::new(game, request.memory_mib).with_max_time(watch.time).stopped_by(request.stop.clone());
    let mut solver = watch.reporting(solver, "proving".to_owned());
    match &request.guide {
        Some(bot) => solver = solver.guided_by(bot)?,
        None => solver = with_trained_guides(solver, game, state, &watch, catalogue)?,
    }
    solver = solver.with_max_steps(u64::MAX);
    let value = solver.value(state)?;
    let solver = watch.reporting(solver, format!("proven: White scores {value:.3}; judging each action"));
    Ok(solve(game, state, solver)?)
}

/// The solver once it has the value, or else with the best guide that it will get.
fn with_trained_guides<G: Game>(
    mut solver: Solver<G>,
    game: &G,
    state: &G::State,
    watch: &Watch,
    catalogue: &Catalogue<G>,
) -> Result<Solver<G>, TrainError> {
    for (steps, share) in GUIDES {
        solver = solver.with_max_steps(steps);
        let last_step = solver.steps() + steps;
        match solver.value(state) {
            Ok(_) => break,
            Err(AgentError::TooLarge(_)) if solver.steps() > last_step => {}
            Err(error) => return Err(error.into()),
        }
        let from_here = starting_at(game, state, catalogue);
        let profile = GameProfile::measure(&from_here);
        let digits = profile.tree_digits();
        if !profile.may_be_provable() && watch.request.max_minutes.is_none() {
            let reason = format!(
                "{} is far too large to solve from `{}`: it can be played in about 10^{digits:.0} ways, and a quick \
                 search found no forced win",
                game.variant(),
                game.position(state)
            );
            return Err(AgentError::TooLarge(reason).into());
        }
        if !solver.can_use_guide() {
            break;
        }
        match train(&from_here, &guide_config(&from_here, share, catalogue)?, &watch.run()) {
            Ok(trained) => solver = solver.guided_by(&trained.bot)?,
            // The solver obeys the same limits, and says which was met.
            Err(TrainError::Stopped { .. }) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(solver)
}

/// The game from this position, so that a guide learns the part that matters. Not every position can be a start.
fn starting_at<G: Game>(game: &G, state: &G::State, catalogue: &Catalogue<G>) -> G {
    let restarted = || catalogue.build(game.variant().with("start", &game.position(state)).ok()?).ok();
    (*state != game.start()).then(restarted).flatten().unwrap_or_else(|| game.clone())
}

fn guide_config<G: Game>(game: &G, share: f64, catalogue: &Catalogue<G>) -> Result<Config, TrainError> {
    let mut config = Config::for_game(game, catalogue)?;
    config.set("monitor.checks=0")?;
    config.set_budget(config.budget().times(share))?;
    Ok(config)
}

/// The clock, and the user who waits.
#[derive(Clone)]
struct Watch {
    request: SolveRequest,
    began: Instant,
    time: Duration,
}

impl Watch {
    fn report(&self, text: String) {
        (self.request.on_progress)(self.began.elapsed().div_duration_f64(self.time).min(1.0), text);
    }

    fn reporting<G: Game>(&self, solver: Solver<G>, task: String) -> Solver<G> {
        let watch = self.clone();
        solver.on_progress(move |steps| {
            watch.report(format!("{task}, {:.1} million steps", steps as f64 / 1e6))
        })
    }

    fn run(&self) -> Run {
        let watch = self.clone();
        let stop = Arc::new(AtomicBool::new(false));
        let mut run = Run::in_memory();
        run.stop = Some(stop.clone());
        run.on_progress = Some(Arc::new(move |progress: &Progress| {
            watch.report(format!("training a bot to guide the search, {:.0}%", 100.0 * progress.done));
            let is_over = watch.began.elapsed() >= watch.time || watch.request.stop.load(Ordering::Relaxed);
            stop.store(is_over, Ordering::Relaxed);
        }));
        run
    }
}
