//! The page's requests. A variant is only ever parsed and an opponent is a number, so none can name a file.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use evenboard_env::view::View;
use evenboard_env::{AnyGame, AnyState, Game, GameRng, Turn};
use evenboard_eval::Record;
use evenboard_eval::plumbing::{parse_actions, parse_records};
use serde::Deserialize;
use serde_json::json;

use super::assets;
use super::frame::{advance, frame, step};
use super::refusal::{Answer, Refusal};
use super::roster::{Roster, Seat, standard_games};
use crate::commands::variants::game_json;

/// A variant, and a position in it; the start if there is none.
#[derive(Deserialize)]
pub struct Place {
    variant: String,
    position: Option<String>,
}

impl Place {
    fn read(&self) -> Answer<(AnyGame, AnyState)> {
        let game = AnyGame::parse(&self.variant)?;
        let state =
            self.position.as_ref().map_or_else(|| Ok(game.start()), |text| game.parse_position(text))?;
        Ok((game, state))
    }
}

#[derive(Deserialize)]
pub struct Act {
    #[serde(flatten)]
    place: Place,
    action: String,
}

#[derive(Deserialize)]
pub struct Think {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    seat: Seat,
}

#[derive(Deserialize)]
pub struct Played {
    #[serde(flatten)]
    start: Place,
    actions: Vec<String>,
    white: String,
    black: String,
}

#[derive(Deserialize)]
pub struct Upload {
    /// Only for messages.
    name: String,
    text: String,
}

pub struct Api {
    roster: Roster,
    is_variant_chosen: bool,
    seed: u64,
    streams: AtomicU64,
}

impl Api {
    pub const MAX_RECORD_FILE_BYTES: usize = 16 << 20;

    pub fn new(roster: Roster, is_variant_chosen: bool, seed: u64) -> Self {
        Self { roster, is_variant_chosen, seed, streams: AtomicU64::new(0) }
    }

    fn rng(&self) -> GameRng {
        GameRng::stream(self.seed, self.streams.fetch_add(1, Ordering::Relaxed), "serve")
    }

    /// The games on offer, each with its options, its rules and a picture of its start.
    pub fn catalogue(&self) -> Answer {
        let entry = |game: AnyGame| {
            let mut entry = game_json(&game);
            entry["mode"] = game.variant().text("mode").into();
            entry["rules"] = assets::rules(game.variant().spec().name).into();
            entry["view"] = json!(picture(&game));
            entry
        };
        Ok(json!({
            "games": standard_games()?.into_iter().map(entry).collect::<Vec<_>>(),
            "variant": self.roster.home().variant().to_string(),
            "is_variant_chosen": self.is_variant_chosen,
            "max_record_file_bytes": Self::MAX_RECORD_FILE_BYTES,
        }))
    }

    /// A variant's canonical text, who can play it, and the frame to begin from.
    pub fn variant(&self, place: Place) -> Answer {
        let (game, state) = place.read()?;
        Ok(json!({
            "variant": game.variant().to_string(),
            "opponents": self.roster.offered(&game),
            "frame": frame(&game, &state),
        }))
    }

    pub fn frame(&self, place: Place) -> Answer {
        place.read().map(|(game, state)| frame(&game, &state))
    }

    pub fn act(&self, request: Act) -> Answer {
        let (game, state) = request.place.read()?;
        Ok(advance(&game, &state, game.parse_action(&state, &request.action)?))
    }

    pub fn roll(&self, place: Place) -> Answer {
        let (game, state) = place.read()?;
        if game.turn(&state) != Turn::Chance {
            return Err(Refusal::bad_request(format!("no roll is due in `{}`", game.position(&state))));
        }
        Ok(advance(&game, &state, game.random_action(&state, &mut self.rng(), &mut Vec::new())))
    }

    /// An opponent's move and its view of the mover's chances. The page plays it, or shows it as a hint.
    pub fn think(&self, request: Think, stop: &Arc<AtomicBool>) -> Answer {
        let (game, state) = request.place.read()?;
        if !matches!(game.turn(&state), Turn::Player(_)) {
            return Err(Refusal::bad_request(format!("no player is to act in `{}`", game.position(&state))));
        }
        let (action, estimate) = self.roster.think(&game, &state, request.seat, &mut self.rng(), stop)?;
        let mut answer = advance(&game, &state, action);
        answer["estimate"] = json!(estimate);
        Ok(answer)
    }

    pub fn record(&self, played: Played) -> Answer {
        let (game, start) = played.start.read()?;
        let actions = parse_actions(&game, &start, &played.actions)?;
        Ok(json!(Record::new(&game, &start, &actions, [&played.white, &played.black])))
    }

    /// The games of a record file. Their moves are checked when one is replayed.
    pub fn records(&self, upload: Upload) -> Answer {
        let records = parse_records(Path::new(&upload.name), &upload.text)?;
        Ok(records.into_iter().map(|(line, record)| json!({ "line": line, "record": record })).collect())
    }

    pub fn replay(&self, record: Record) -> Answer {
        let (game, mut state, actions) = record.replay()?;
        let play = |action| {
            let step = step(&game, &state, action);
            game.apply(&mut state, action);
            step
        };
        Ok(actions.into_iter().map(play).collect())
    }
}

/// The start of a game, with any pieces in hand placed at random.
fn picture(game: &AnyGame) -> View {
    let (mut state, mut rng) = (game.start(), GameRng::new(1));
    while !game.view(&state).hands.is_empty() && game.turn(&state).outcome().is_none() {
        state = game.after(&state, game.random_action(&state, &mut rng, &mut Vec::new()));
    }
    game.view(&state)
}
