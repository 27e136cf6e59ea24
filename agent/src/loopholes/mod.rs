//! What a searching agent finds amiss in a game's rules, beyond what random play shows.

mod copying;
mod patterns;

use std::time::{Duration, Instant};

use evenboard_env::plumbing::Review;
use evenboard_env::{Game, GameRng, Turn};
pub use patterns::{GameEnd, one_length, wins_by_giving_away};

use crate::{Agent, AgentError, Contestant};

/// Roughly the random actions that all of the searches' playouts take together.
const PLAYOUT_ACTIONS: f64 = 2e6;
const GAMES: usize = 12;
/// Less is hardly a search, so a long game gets fewer games instead.
const MIN_SIMULATIONS: f64 = 16.0;
const MAX_SIMULATIONS: f64 = 1000.0;
/// Good play can take far longer than random play, and some formulas are slow.
const TIME_LIMIT: Duration = Duration::from_secs(15);
/// Fewer games show no pattern.
const MIN_GAMES: usize = 6;

/// Lets a searching agent play the game of `review`, and brings its warnings up to date.
pub fn find_loopholes<G: Game>(game: &G, review: &mut Review, seed: u64) -> Result<(), AgentError> {
    // A playout is half a game long on average, and each action of a game has its own search.
    let cost = (review.mean_length.powi(2) / 2.0).max(1.0);
    let simulations = (PLAYOUT_ACTIONS / cost / GAMES as f64).clamp(MIN_SIMULATIONS, MAX_SIMULATIONS);
    let count = GAMES.min((PLAYOUT_ACTIONS / cost / simulations).round() as usize);
    let mut agent =
        Contestant::parse(&format!("mcts:sims={}", simulations as u32), game, |_| None)?.spawn()?;
    let mut rng = GameRng::stream(seed, 0, "loopholes");
    let deadline = Instant::now() + TIME_LIMIT;
    let games = (0..count)
        .map_while(|_| play(game, &mut *agent, &mut rng, deadline).transpose())
        .collect::<Result<Vec<_>, _>>()?;
    let count = games.len();

    review.searched_games = count;
    review
        .warnings
        .retain(|warning| games.iter().all(|played| warning.awaited_ending != Some(played.ending)));
    if count >= MIN_GAMES {
        review.warnings.extend(wins_by_giving_away(game, &games));
        if review.mean_length == games[0].actions as f64 {
            review.warnings.extend(one_length(game, &games));
        }
    }
    review.warnings.extend(copying::warning(game, &mut *agent, count, &mut rng, deadline)?);
    Ok(())
}

/// `None` if the time ran out.
fn play<G: Game>(
    game: &G,
    agent: &mut dyn Agent<G>,
    rng: &mut GameRng,
    deadline: Instant,
) -> Result<Option<GameEnd>, AgentError> {
    let mut state = game.start();
    let mut actions = 0;
    while Instant::now() < deadline {
        let action = match game.turn(&state) {
            Turn::Over(outcome) => return Ok(Some(GameEnd::new(game, &state, outcome, actions))),
            Turn::Chance => game.random_action(&state, rng, &mut Vec::new()),
            Turn::Player(_) => agent.act(game, &state, rng)?,
        };
        game.apply(&mut state, action);
        actions += 1;
    }
    Ok(None)
}
