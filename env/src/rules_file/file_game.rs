//! The game of a rules file, with the narrowest bitboards that hold its board.

use super::board_game::{BoardGame, FirstEncoder};
use super::encode::encoding_1;
use super::engine::{Engine, Phase, State};
use super::rules::{Ending, Kinds, Ruleset};
use super::script::PassedLimits;
use super::script::{Machine, ScriptGame, ScriptState};
use super::text::Fault;
use super::words::what_happened;
use crate::geometry::MAX_WORDS;
use crate::one_of::one_of;
use crate::one_of::prelude::*;
use crate::view::title;

/// The words of a board of up to 128 cells. An exported page must be small, so it does without engines of that width.
const MEDIUM: usize = if cfg!(target_family = "wasm") { MAX_WORDS } else { 2 };

#[derive(Clone, Debug)]
pub(crate) struct FileGame(Games);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileState(States);

// Inlined, all six engines would be compiled again in every crate that plays a game.
one_of!($ #[inline(never)] FileGame, FileState, forward, wrap:
    Narrow(BoardGame<1>, State<1>),
    Medium(BoardGame<MEDIUM>, Box<State<MEDIUM>>),
    Wide(BoardGame<MAX_WORDS>, Box<State<MAX_WORDS>>),
    NarrowScript(ScriptGame<1>, Box<ScriptState<1>>),
    MediumScript(ScriptGame<MEDIUM>, Box<ScriptState<MEDIUM>>),
    WideScript(ScriptGame<MAX_WORDS>, Box<ScriptState<MAX_WORDS>>),
);

/// A game that can begin, and lacks only its variant.
pub(super) type Compiled = Box<dyn FnOnce(Variant) -> Result<FileGame, EnvError>>;

pub(super) fn compile(rules: Ruleset) -> Result<Compiled, Fault> {
    match rules.geometry.words() {
        1 => in_width(rules, encoding_1::encoder, Games::Narrow, Games::NarrowScript),
        2 => in_width(rules, |_, _| None, Games::Medium, Games::MediumScript),
        _ => in_width(rules, |_, _| None, Games::Wide, Games::WideScript),
    }
}

fn in_width<const N: usize>(
    rules: Ruleset,
    encoding_1: FirstEncoder<N>,
    plain: fn(BoardGame<N>) -> Games,
    with_formulas: fn(ScriptGame<N>) -> Games,
) -> Result<Compiled, Fault> {
    let engine = Engine::new(rules);
    let Some(script) = engine.rules.script.clone() else {
        if let Some((ending, player)) = engine.why_over(&engine.start) {
            return Err(over_at_once(ending, &what_happened(&engine.rules, ending, title(player), player)));
        }
        return Ok(Box::new(move |variant| {
            Ok(FileGame(plain(BoardGame::new(variant, engine, encoding_1)?)))
        }));
    };
    let machine = Machine::new(engine, script);
    if let Phase::Over(_, ending) = machine.start.position.base.phase {
        let ending = machine.engine().rules.endings.get(ending);
        return Err(over_at_once(ending, &format!("the ending `{}` holds", ending.name)));
    }
    if !machine.reaches_a_decision() {
        return Err(Fault::new(
            "turn",
            "chance plays the whole game, and no player ever acts; name the player's step in the `next` of the roll",
        ));
    }
    Ok(Box::new(move |variant| Ok(FileGame(with_formulas(ScriptGame::new(variant, machine)?)))))
}

fn over_at_once(ending: &Ending, cause: &str) -> Fault {
    let path = if ending.is_implied { "board".to_owned() } else { format!("endings.{}", ending.name) };
    Fault::new(
        &path,
        format!("the game is over before it begins: {cause}; change the start, the moves or this ending"),
    )
}

impl FileGame {
    pub(super) fn kinds_on_board(&self, state: &FileState) -> Kinds {
        forward!(self, &state.0, |game, state| game.kinds_on_board(state))
    }

    /// `None` without formulas, where play meets no limit.
    pub(super) fn passed_limits(&self) -> Option<&PassedLimits> {
        forward!(self, |game| game.passed_limits())
    }

    /// The kind that an action takes from one cell to another, if it does.
    pub(super) fn kind_moved(&self, state: &FileState, action: Action) -> Kinds {
        forward!(self, &state.0, |game, state| game.kind_moved(state, action))
    }
}
