//! An outside engine that speaks version 2 of the Go Text Protocol, as those of Go and Hex do.
//!
//! Such an engine keeps its own board, while an agent is only shown positions. So the moves since its last one are
//! worked out, and a position that they do not lead to is set up stone by stone.

use std::time::{Duration, Instant};

use evenboard_env::view::{Square, View};
use evenboard_env::{Action, Game, GameRng, Player, Turn};
use evenboard_support::lines::excerpt;

use super::EngineOptions;
use super::process::Process;
use crate::agent::require_decision;
use crate::{Agent, AgentError};

/// The most moves that are looked for between two positions, which allows for a forced pass.
const MAX_MISSED_MOVES: usize = 2;
/// With this, an engine takes the dead stones off before it passes. Our games score the board as it stands.
const GENMOVE_CLEANUP: &str = "kgs-genmove_cleanup";

/// Says why GTP cannot describe a game.
pub(super) fn check_game<G: Game>(game: &G) -> Result<(), String> {
    let start = game.start();
    let only_places =
        game.actions(&start).into_iter().all(|action| game.action_view(&start, action).from.is_none());
    if game.view(&start).width == 0 || game.turn(&start) == Turn::Chance || !only_places {
        return Err(format!(
            "GTP only places stones on a board, which {} does not begin with",
            game.variant()
        ));
    }
    if game.variant().flag("pie") {
        return Err("GTP has no command for the pie rule; set pie=false".to_owned());
    }
    Ok(())
}

pub(super) struct Engine<G: Game> {
    name: String,
    timeout: Duration,
    process: Process,
    genmove: &'static str,
    /// Go's engines have no column I, and those for hexagons have one.
    skips_i: bool,
    /// What the engine's board holds, if that is known.
    known: Option<G::State>,
}

impl<G: Game> Engine<G> {
    pub fn start(name: &str, options: &EngineOptions, game: &G) -> Result<Self, AgentError> {
        let View { width, height, drawing, .. } = game.view(&game.start());
        let mut engine = Self {
            name: name.to_owned(),
            timeout: options.timeout,
            process: Process::start(name, &options.command)?,
            genmove: "genmove",
            skips_i: drawing.outline.len() != 6,
            known: None,
        };
        engine.ask(&if width == height {
            format!("boardsize {width}")
        } else {
            format!("boardsize {width} {height}")
        })?;
        if game.variant().get("komi").is_some() {
            engine.ask(&format!("komi {}", game.variant().text("komi")))?;
        }
        if engine.ask(&format!("known_command {GENMOVE_CLEANUP}"))? == "true" {
            engine.genmove = GENMOVE_CLEANUP;
        }
        Ok(engine)
    }

    /// Sends a command, and gives the first line of its response.
    fn ask(&mut self, command: &str) -> Result<String, AgentError> {
        let deadline = Instant::now() + self.timeout;
        self.process.send(command.to_owned());
        loop {
            let line = self.process.receive(deadline).map_err(|silence| {
                self.failure(&format!("gave no response to `{command}`: {}", silence.explain(self.timeout)))
            })?;
            if let Some(response) = line.strip_prefix('=') {
                return Ok(response.trim().to_lowercase());
            }
            if let Some(reason) = line.strip_prefix('?') {
                return Err(self.failure(&format!("refused `{command}`: {}", excerpt(reason.trim()))));
            }
        }
    }

    fn failure(&self, what: &str) -> AgentError {
        self.process.failure(&self.name, what)
    }

    /// Brings the engine's board to `state`.
    fn catch_up(&mut self, game: &G, state: &G::State) -> Result<(), AgentError> {
        let since_known =
            self.known.take().and_then(|known| moves_between(game, &known, state, MAX_MISSED_MOVES));
        let moves = match since_known {
            Some(moves) => moves,
            None => {
                self.ask("clear_board")?;
                moves_between(game, &game.start(), state, MAX_MISSED_MOVES)
                    .map_or_else(|| self.stones(game, state), Ok)?
            }
        };
        moves.into_iter().try_for_each(|(side, square)| self.play(game, side, square))
    }

    /// In a position that can arise, every group has a liberty, so these stones capture nothing in any order.
    fn stones(&self, game: &G, state: &G::State) -> Result<Vec<Placement>, AgentError> {
        if !game.view(&game.start()).pieces.is_empty() {
            return Err(self
                .failure("cannot be given this position, since its game does not begin on an empty board"));
        }
        Ok(game.view(state).pieces.iter().map(|placed| (placed.piece.side, Some(placed.square))).collect())
    }

    fn play(&mut self, game: &G, side: Player, square: Option<Square>) -> Result<(), AgentError> {
        self.ask(&format!("play {} {}", colour(game, side), self.vertex(square))).map(drop)
    }

    fn vertex(&self, square: Option<Square>) -> String {
        let Some(square) = square else { return "pass".to_owned() };
        let skipped = u8::from(self.skips_i && square.file >= b'i' - b'a');
        Square { file: square.file + skipped, ..square }.to_string()
    }
}

impl<G: Game> Agent<G> for Engine<G> {
    fn act(&mut self, game: &G, state: &G::State, _rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        self.catch_up(game, state)?;
        let response = self.ask(&format!("{} {}", self.genmove, colour(game, game.mover(state))))?;
        let actions = game.actions(state);
        let named = |vertex: &str| {
            actions.iter().copied().find(|&action| self.vertex(game.action_view(state, action).to) == vertex)
        };
        if response == "resign" {
            // A game goes on to its end, so the engine gives up its turn as far as the rules allow.
            return Ok(named("pass").unwrap_or(actions[0]));
        }
        let action = named(&response).ok_or_else(|| {
            self.failure(&format!(
                "played `{}`, which is illegal in `{}`",
                excerpt(&response),
                game.position(state)
            ))
        })?;
        self.known = Some(game.after(state, action));
        Ok(action)
    }

    fn new_game(&mut self) -> Result<(), AgentError> {
        self.known = None;
        Ok(())
    }
}

/// Who plays, and where. A pass has no square.
type Placement = (Player, Option<Square>);

/// In GTP, black begins.
fn colour<G: Game>(game: &G, side: Player) -> &'static str {
    if side == game.mover(&game.start()) { "black" } else { "white" }
}

/// The fewest moves, up to `most`, that lead from one state to another.
fn moves_between<G: Game>(game: &G, from: &G::State, to: &G::State, most: usize) -> Option<Vec<Placement>> {
    (0..=most).find_map(|count| exact_moves_between(game, from, to, count))
}

fn exact_moves_between<G: Game>(
    game: &G,
    from: &G::State,
    to: &G::State,
    count: usize,
) -> Option<Vec<Placement>> {
    if count == 0 {
        return (from == to).then(Vec::new);
    }
    game.actions(from).into_iter().find_map(|action| {
        let mut moves = exact_moves_between(game, &game.after(from, action), to, count - 1)?;
        moves.insert(0, (game.mover(from), game.action_view(from, action).to));
        Some(moves)
    })
}
