//! How a game is won: its openings, pieces, squares and set-ups, and what may be wrong with it.
//! docs/explaining.md gives the methods.

mod examples;
mod flaws;
mod jackknife;
mod milestones;
mod names;
mod openings;
mod pieces;
mod regression;
mod results;
mod sampler;
mod setups;
mod squares;
mod trace;

use std::collections::{BTreeMap, BTreeSet};

use evenboard_agent::Contestant;
use evenboard_env::Game;
use jackknife::{MIN_BOTS, MIN_GAMES, estimate_score};
pub use names::{Names, action_words, quoted, uncapitalised};
use rayon::prelude::*;
pub use results::{
    Answer, Example, Explanation, Flaw, FlawKind, Milestone, Opening, PieceValue, ScoreEstimate, SetUp,
    SetUps, SquareMap,
};
use sampler::Sampler;
use trace::GameTrace;

use crate::play::arena::PlayedGame;
use crate::play::repeats::are_repetitive;
use crate::records::agent_names::short_agent_names;
use crate::{EvalError, Schedule, VERSION};

const MAX_GAMES: u64 = 20_000;
/// Unless a number is given, a batch has about this many actions, within these numbers of games.
const USUAL_ACTIONS: u64 = 400_000;
const USUAL_GAMES: [u64; 2] = [200, 2000];
const TRIAL_GAMES: u64 = 16;
/// Games for the pieces and squares begin with up to this many random moves, so that they differ.
const VARIED_MOVES: usize = 8;

/// How many games an explanation plays from the exact start.
#[derive(Clone, Copy, Debug)]
pub enum Games {
    /// So many.
    Exactly(u64),
    /// What suits the game's length, up to so many.
    AtMost(u64),
}

/// Plays the players against each other, and says what their games show. `watch` is handed each batch by its name.
pub fn explain<G: Game>(
    game: &G,
    players: &[Contestant<G>],
    games: Games,
    seed: u64,
    watch: &(dyn Fn(&str, Schedule) -> Schedule + Sync),
) -> Result<Explanation, EvalError> {
    let agents = short_agent_names(&players.iter().map(Contestant::name).collect::<Vec<_>>());
    let players: Vec<_> =
        players.iter().zip(&agents).map(|(player, name)| player.clone().renamed(name)).collect();
    let cautions: BTreeSet<_> =
        players.iter().filter_map(Contestant::note).map(|note| format!("{note}.")).collect();
    let sampler = Sampler { game, players: &players, seed, watch };
    let games = number_of_games(&sampler, games)?;
    let names = Names::of(game);
    let (forced_win, its_game) = flaws::proven_win(game, &names, games).unzip();
    let mut explanation = Explanation {
        variant: game.variant().to_string(),
        agents,
        games,
        white: None,
        endings: Vec::new(),
        results: Vec::new(),
        finishers: BTreeMap::new(),
        milestones: Vec::new(),
        warnings: Vec::from_iter(forced_win),
        openings: Vec::new(),
        piece_unit: None,
        piece_values: BTreeMap::new(),
        squares: Vec::new(),
        setups: Vec::new(),
        examples: Vec::from_iter(its_game),
        notes: Vec::new(),
        cautions: Vec::from_iter(cautions),
        seed,
        version: VERSION.to_owned(),
    };
    if games < MIN_GAMES as u64 {
        explanation.notes.push(format!(
            "There are too few games to support any figure: {games}, where it takes {MIN_GAMES}."
        ));
        return Ok(explanation);
    }
    let read = |games: Vec<PlayedGame>| {
        games.into_par_iter().map(|played| GameTrace::new(game, played)).collect::<Vec<_>>()
    };
    let plain = read(sampler.play(sampler.schedule("games", games), None)?);
    add_game_findings(&sampler, &names, &plain, &mut explanation)?;
    let opening_generator = |opening_id: u64, rng: &mut _| {
        sampler.varied(&plain[opening_id as usize].played.actions, VARIED_MOVES, rng)
    };
    let varied = read(sampler.play(sampler.schedule("varied games", games), Some(&opening_generator))?);
    add_pieces_and_squares(game, &varied, &mut explanation);
    explanation.warnings.extend(flaws::loopholes(game, &names, &plain));
    let all: Vec<_> = plain.into_iter().chain(varied).collect();
    if all.len() >= flaws::MIN_GAMES_FOR_NEVER {
        explanation.warnings.extend(flaws::idle_goals(game, &all));
        explanation.warnings.extend(flaws::idle_pieces(&all, &explanation.piece_values));
        explanation.warnings.extend(flaws::idle_rules(game, &all));
    } else {
        explanation
            .notes
            .push("There are too few games to tell whether a piece or a rule never matters.".to_owned());
    }
    if game.is_setting_up(&game.start()) {
        explanation.setups = setups::setups(&sampler, games)?;
        let none = explanation.setups.is_empty();
        explanation.notes.extend(none.then(|| "There are too few games to compare set-ups.".to_owned()));
    }
    Ok(explanation)
}

fn number_of_games<G: Game>(sampler: &Sampler<G>, games: Games) -> Result<u64, EvalError> {
    match games {
        _ if sampler.players.is_empty() => {
            Err(EvalError::Setting("there is no player to explain the game by".to_owned()))
        }
        Games::Exactly(games @ 1..=MAX_GAMES) => Ok(games),
        Games::AtMost(most) if most <= USUAL_GAMES[0] => Ok(most),
        Games::Exactly(games) => {
            Err(EvalError::Setting(format!("{games} games were asked for (allowed: 1 to {MAX_GAMES})")))
        }
        Games::AtMost(most) => {
            let trial = sampler.play(sampler.schedule("trial", TRIAL_GAMES), None)?;
            let actions: usize = trial.iter().map(|played| played.actions.len()).sum();
            Ok((USUAL_ACTIONS * TRIAL_GAMES / actions as u64).clamp(USUAL_GAMES[0], USUAL_GAMES[1]).min(most))
        }
    }
}

/// What the games from the exact start show.
fn add_game_findings<G: Game>(
    sampler: &Sampler<G>,
    names: &Names,
    traces: &[GameTrace],
    explanation: &mut Explanation,
) -> Result<(), EvalError> {
    let game = sampler.game;
    explanation.white = estimate_score(
        &traces.iter().map(|trace| (trace.played.seating, trace.white_score())).collect::<Vec<_>>(),
    );
    explanation.results = examples::endings(traces);
    explanation.endings = explanation.results.iter().map(|end| (end.ending.clone(), end.share)).collect();
    explanation.finishers = examples::finishers(traces);
    explanation.milestones = milestones::milestones(traces);
    explanation.openings = openings::openings(game, traces, sampler.players.len());
    explanation.examples.extend(examples::examples(game, names, traces));

    let Explanation { warnings, openings, notes, cautions, .. } = explanation;
    if warnings.is_empty() {
        warnings.extend(flaws::dominant_opening(game, names, traces));
    }
    warnings.extend(flaws::quick_games(game, traces));
    warnings.extend(flaws::shuffling(traces));
    warnings.extend(flaws::luck(sampler, traces)?);
    let distinct = traces.iter().map(|trace| trace.played.fingerprint()).collect::<BTreeSet<_>>().len();
    if are_repetitive(distinct as u64, traces.len() as u64) {
        cautions.push(format!(
            "Only {distinct} of the {} games differ, so they show few lines of play.",
            traces.len()
        ));
    }
    if sampler.players.len() < MIN_BOTS {
        notes.push("With fewer than three players the intervals are over games, and other players may find otherwise.".to_owned());
    }
    if openings.is_empty() {
        notes.push("No first move was played often enough to list.".to_owned());
    }
    Ok(())
}

/// What the varied games show of the pieces and the squares.
fn add_pieces_and_squares<G: Game>(game: &G, traces: &[GameTrace], explanation: &mut Explanation) {
    let view = game.view(&game.start());
    if view.width == 0 {
        return;
    }
    let valuation = pieces::valuation(traces);
    explanation.piece_unit = valuation.unit;
    explanation.piece_values = valuation.values;
    explanation.notes.extend(valuation.note);
    explanation.squares = squares::square_maps(traces, &view);
    if explanation.squares.is_empty() {
        explanation
            .notes
            .push("No map of the squares is shown: two halves of the games did not agree on one.".to_owned());
    }
}
