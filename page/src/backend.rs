//! The page's requests. A variant is only ever parsed and an opponent only looked up, so none can name a file.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use evenboard_agent::plumbing::{AgentSpec, analyze, review};
use evenboard_env::plumbing::{remember, rules_in_words};
use evenboard_env::view::View;
use evenboard_env::{Catalogue, EnvError, Game, GameRng, Outcome, Turn, Variant};
use evenboard_eval::Record;
use evenboard_eval::plumbing::{
    check_result, in_either_edition, parse_actions, parse_each_record, parse_records,
};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::credit::credited_record;
use crate::frame::{advance, drawn, frame, step};
use crate::insight::{game_work, position_work};
use crate::link::{Linked, MAX_LINK_LENGTH};
use crate::listing::game_json;
use crate::prose::rules_html;
use crate::refusal::{Answer, Refusal};
use crate::roster::{Roster, Seat};

/// A variant, and a position in it; the start if there is none.
#[derive(Deserialize)]
struct Place {
    variant: String,
    position: Option<String>,
    /// The rules file, for a back end that may not have met it.
    rules: Option<String>,
}

impl Place {
    fn state_in<G: Game>(&self, game: &G) -> Result<G::State, EnvError> {
        self.position.as_ref().map_or_else(|| Ok(game.start()), |text| game.parse_position(text))
    }
}

#[derive(Deserialize)]
struct Roll {
    #[serde(flatten)]
    place: Place,
    /// The game's seed, which the answer to its first roll gives.
    dice: Option<u32>,
    /// How many rolls the game has had.
    #[serde(default)]
    number: u32,
}

#[derive(Deserialize)]
struct Act {
    #[serde(flatten)]
    place: Place,
    action: String,
}

#[derive(Deserialize)]
struct Think {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    seat: Seat,
}

#[derive(Deserialize)]
struct Played {
    #[serde(flatten)]
    start: Place,
    actions: Vec<String>,
    white: String,
    black: String,
    #[serde(default)]
    played_by: Vec<Option<String>>,
    /// How the game had ended when it was stored.
    result: Option<Outcome>,
}

#[derive(Deserialize)]
struct Analyse {
    #[serde(flatten)]
    think: Think,
    /// Fewer simulations for each move than the budget allows.
    sims: Option<u32>,
}

#[derive(Deserialize)]
struct Review {
    #[serde(flatten)]
    start: Think,
    actions: Vec<String>,
}

#[derive(Deserialize)]
struct Link {
    text: String,
}

#[derive(Deserialize)]
struct Upload {
    /// Only for messages.
    name: String,
    text: String,
}

/// The largest record file that the page may open.
pub const MAX_RECORD_FILE_BYTES: usize = 16 << 20;

const MOST_FAULTS: usize = 3;

/// It keeps no game: each request names a variant and a position.
pub struct Backend<G: Game> {
    roster: Roster<G>,
    is_variant_chosen: bool,
    is_for_one_game: bool,
    seed: u64,
    streams: AtomicU64,
}

impl<G: Game> Backend<G> {
    /// A back end whose page opens with `home`, and offers the `guests` before the built-in opponents.
    pub fn new(catalogue: Catalogue<G>, home: Option<G>, guests: Vec<AgentSpec>, seed: u64) -> Answer<Self> {
        let is_variant_chosen = home.is_some() || !guests.is_empty();
        Ok(Self {
            roster: Roster::new(catalogue, home, guests)?,
            is_variant_chosen,
            is_for_one_game: false,
            seed,
            streams: AtomicU64::new(0),
        })
    }

    /// A back end whose page offers only `game`, and `bot` as that game's own.
    pub fn for_one_game(catalogue: Catalogue<G>, game: G, bot: Option<AgentSpec>, seed: u64) -> Answer<Self> {
        let has_bot = bot.is_some();
        let mut backend = Self::new(catalogue, Some(game), bot.into_iter().collect(), seed)?;
        if has_bot {
            backend.roster.adopt_guest();
        }
        Ok(Self { is_for_one_game: true, ..backend })
    }

    /// What the user should know about the guests, such as that a bot was trained on other rules.
    pub fn notes(&self) -> &[String] {
        &self.roster.notes
    }

    /// Answers the request `name`, whose arguments are JSON. Setting `stop` ends a search early.
    pub fn call(&self, name: &str, request: &[u8], stop: &Arc<AtomicBool>) -> Answer {
        match name {
            "catalogue" => read(request).and_then(|_: IgnoredAny| self.catalogue()),
            "variant" => self.variant(read(request)?),
            "frame" => self.frame(read(request)?),
            "act" => self.act(read(request)?),
            "roll" => self.roll(read(request)?),
            "think" => self.think(read(request)?, stop),
            "record" => self.record(read(request)?),
            "records" => self.records(read(request)?),
            "analyze" => self.analyze(read(request)?, stop),
            "review" => self.review(read(request)?, stop),
            "link" => Ok(json!({ "text": read::<Linked>(request)?.pack()? })),
            "unlink" => Ok(json!(Linked::unpack(&read::<Link>(request)?.text)?)),
            "replay" => self.replay(read(request)?),
            _ => Err(Refusal::bad_request(format!("there is no request `{name}`"))),
        }
    }

    fn locate(&self, place: &Place) -> Answer<(G, G::State)> {
        place.rules.as_deref().map(remember).transpose()?;
        let game = self.roster.catalogue.parse(&place.variant)?;
        let state = place.state_in(&game)?;
        Ok((game, state))
    }

    fn rng(&self) -> GameRng {
        GameRng::stream(self.seed, self.streams.fetch_add(1, Ordering::Relaxed), "serve")
    }

    /// The games on offer, each with its options, its rules and a picture of its start.
    fn catalogue(&self) -> Answer {
        let (catalogue, home) = (&self.roster.catalogue, self.roster.home());
        let (games, library) = if self.is_for_one_game {
            (vec![self.usual(home)?], Vec::new())
        } else {
            let library = catalogue.library().into_iter().map(|spec| catalogue.build(Variant::new(&spec)));
            (catalogue.standard_games()?, library.collect::<Result<_, _>>()?)
        };
        let listings = |games: Vec<G>| games.iter().map(|game| self.listing(game)).collect::<Value>();
        Ok(json!({
            "games": listings(games),
            "library": listings(library),
            "variant": home.variant().to_string(),
            "is_variant_chosen": self.is_variant_chosen,
            "is_for_one_game": self.is_for_one_game,
            "max_record_file_bytes": MAX_RECORD_FILE_BYTES,
            "max_link_length": MAX_LINK_LENGTH,
        }))
    }

    /// The same game and mode, with no other option changed.
    fn usual(&self, game: &G) -> Answer<G> {
        let mut usual = Variant::new(game.variant().spec());
        if let Some(mode) = usual.spec().mode() {
            usual = usual.with(mode.name, &game.variant().text(mode.name))?;
        }
        Ok(self.roster.catalogue.build(usual)?)
    }

    fn listing(&self, game: &G) -> Value {
        let (mut entry, variant) = (game_json(game), game.variant());
        let mode_option = variant.spec().mode().map(|option| option.name);
        entry["mode_option"] = mode_option.into();
        entry["mode"] = mode_option.map(|option| variant.text(option)).unwrap_or_default().into();
        entry["rules"] = self.roster.catalogue.rules(variant).map(|text| rules_html(text, variant)).into();
        entry["view"] = drawn(&picture(game));
        entry
    }

    /// A variant's canonical text, its rules, who can play it, and the frame to begin from.
    fn variant(&self, place: Place) -> Answer {
        let (game, state) = self.locate(&place)?;
        let variant = game.variant();
        let words =
            rules_in_words(variant).or_else(|| self.roster.catalogue.rules(variant).map(str::to_owned));
        Ok(json!({
            "variant": variant.to_string(),
            // The catalogue cannot list a game that comes later, in a record.
            "listing": self.listing(&self.usual(&game)?),
            "words": words.map(|words| rules_html(&words, variant)),
            "rules_file": variant.spec().rules_text(),
            "start": drawn(&game.view(&game.start())),
            "opponents": self.roster.offered(&game),
            "frame": frame(&game, &state),
        }))
    }

    fn frame(&self, place: Place) -> Answer {
        self.locate(&place).map(|(game, state)| frame(&game, &state))
    }

    fn act(&self, request: Act) -> Answer {
        let (game, state) = self.locate(&request.place)?;
        Ok(advance(&game, &state, game.parse_action(&state, &request.action)?))
    }

    fn roll(&self, request: Roll) -> Answer {
        let (game, state) = self.locate(&request.place)?;
        if game.turn(&state) != Turn::Chance {
            return Err(Refusal::bad_request(format!("no roll is due in `{}`", game.position(&state))));
        }
        let dice = request.dice.unwrap_or_else(|| self.rng().below(u32::MAX as usize) as u32);
        let (outcome, face) = crate::dice::roll(&game, &state, dice, request.number);
        let mut answer = advance(&game, &state, outcome);
        answer["dice"] = dice.into();
        answer["step"]["face"] = face.into();
        Ok(answer)
    }

    /// An opponent's move and its view of the mover's chances. The page plays it, or shows it as a hint.
    fn think(&self, request: Think, stop: &Arc<AtomicBool>) -> Answer {
        let (game, state) = self.locate(&request.place)?;
        if !matches!(game.turn(&state), Turn::Player(_)) {
            return Err(Refusal::bad_request(format!("no player is to act in `{}`", game.position(&state))));
        }
        let (action, estimate) = self.roster.think(&game, &state, &request.seat, &mut self.rng(), stop)?;
        let mut answer = advance(&game, &state, action);
        answer["estimate"] = json!(estimate);
        Ok(answer)
    }

    fn analyze(&self, Analyse { think, sims }: Analyse, stop: &AtomicBool) -> Answer {
        let (game, state) = self.locate(&think.place)?;
        let work = position_work(&game, &state).min(sims.unwrap_or(u32::MAX)).max(1);
        self.roster
            .consult(&game, &think.seat, work, stop, |analyst| Ok(json!(analyze(analyst, &state, || ())?)))
    }

    fn review(&self, request: Review, stop: &AtomicBool) -> Answer {
        let (game, start) = self.locate(&request.start.place)?;
        let actions = parse_actions(&game, &start, &request.actions)?;
        let work = game_work(&game, &start, &actions)?;
        self.roster.consult(&game, &request.start.seat, work, stop, |analyst| {
            Ok(json!(review(analyst, &start, &actions, || ())?))
        })
    }

    fn record(&self, played: Played) -> Answer {
        let place = &played.start;
        place.rules.as_deref().map(remember).transpose()?;
        let (game, start, actions) = in_either_edition(&self.roster.catalogue, &place.variant, |game| {
            let start = place.state_in(&game)?;
            let actions = parse_actions(&game, &start, &played.actions)?;
            if played.result.is_some() {
                check_result(&game, &start, &actions, played.result)?;
            }
            Ok((game, start, actions))
        })?;
        Ok(json!(credited_record(&game, &start, &actions, [&played.white, &played.black], played.played_by)?))
    }

    /// The games of a record file, and a `fault` for each of its first bad lines. Moves are checked in a replay.
    fn records(&self, upload: Upload) -> Answer {
        let path = Path::new(&upload.name);
        let (mut games, mut faults) = (Vec::new(), Vec::new());
        for item in parse_each_record(path, &upload.text) {
            match item {
                Ok((line, record)) => games.push(json!({ "line": line, "record": record })),
                Err(error) if faults.len() < MOST_FAULTS => {
                    faults.push(json!({ "fault": error.to_string() }))
                }
                Err(_) => {}
            }
        }
        if games.is_empty() {
            parse_records(path, &upload.text)?;
        }
        Ok(games.into_iter().chain(faults).collect())
    }

    fn replay(&self, record: Record) -> Answer {
        let (game, mut state, actions) = record.replay_in(&self.roster.catalogue)?;
        let play = |action| {
            let step = step(&game, &state, action);
            game.apply(&mut state, action);
            step
        };
        let steps: Value = actions.into_iter().map(play).collect();
        Ok(json!({ "variant": game.variant().to_string(), "steps": steps }))
    }
}

/// The arguments of a request.
pub fn read<T: DeserializeOwned>(request: &[u8]) -> Answer<T> {
    serde_json::from_slice(request)
        .map_err(|error| Refusal::bad_request(format!("the request is malformed: {error}")))
}

/// The start of a game, with any set-up made at random, and a few pieces dropped on an empty board.
pub fn picture<G: Game>(game: &G) -> View {
    let is_bare = |view: &View| !view.hands.is_empty() && view.pieces.len() < usize::from(view.width);
    let (mut state, mut rng) = (game.start(), GameRng::new(1));
    while game.is_setting_up(&state) && !game.view(&state).hands.is_empty()
        || is_bare(&game.view(&state)) && game.turn(&state).outcome().is_none()
    {
        state = game.after(&state, game.random_action(&state, &mut rng, &mut Vec::new()));
    }
    game.view(&state)
}
