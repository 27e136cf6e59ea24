//! Arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use evenboard_agent::Contestant;
use evenboard_agent::plumbing::{AgentFile, is_network_file};
use evenboard_env::{Catalogue, Game};
use evenboard_eval::{Book, Schedule};
use evenboard_support::lock::OutputLock;

use crate::failure::{Failure, Result};
use crate::forecast;
use crate::output::{log, path_word};

pub const GLOSSARY: &str = "\
VARIANT is game[:option=value,...] or a TOML file with a [variant] table; `evenboard variants` lists them.
AGENT is random, greedy, minimax:depth=N, mcts:sims=N, perfect, bot[:sims=N], untrained[:sims=N] or FILE.bot[:sims=N].
A finished run's folder stands for its bot, and the command of the Python wheel also takes FILE.onnx[:sims=N].
An agent that searches also takes ms=N, and a bot search=gumbel or search=alpha-beta.
ugi:COMMAND[:ms=N,option.NAME=VALUE] and gtp:COMMAND are outside engines.";

#[derive(Args)]
pub struct VariantArg {
    /// game[:option=value,...], a rules file as FILE.toml[:option=value,...], or the game of a config or a bot file
    variant: String,
}

impl VariantArg {
    /// As the user wrote it.
    pub fn text(&self) -> &str {
        &self.variant
    }

    pub fn load<G: Game>(&self, catalogue: &Catalogue<G>) -> Result<G> {
        load_game(catalogue, &self.variant)
    }
}

/// Whether `text` is the path of a bot, of an ONNX network or of a finished run's folder.
pub fn names_player<G: Game>(catalogue: &Catalogue<G>, text: &str) -> bool {
    is_network_file(text)
        || catalogue.names_file(text) && AgentFile::resolve(Path::new(text)) != Path::new(text)
}

/// The variant of a bot file, and any other text as it is.
pub fn game_in<G: Game>(catalogue: &Catalogue<G>, text: &str) -> Result<String> {
    Ok(if names_player(catalogue, text) {
        load_game(catalogue, text)?.variant().to_string()
    } else {
        text.to_owned()
    })
}

/// The variant that a bot names is only parsed, so that it cannot lead to another file.
pub fn load_game<G: Game>(catalogue: &Catalogue<G>, text: &str) -> Result<G> {
    if !names_player(catalogue, text) {
        return Ok(catalogue.load(text)?);
    }
    let unnamed = || Failure::BadInput(format!("{text} does not say which game it plays; name the variant"));
    Ok(catalogue.parse(AgentFile::load(text)?.variant().ok_or_else(unnamed)?)?)
}

#[derive(Args)]
pub struct PositionArg {
    /// The position to begin from, in place of the start
    #[arg(long)]
    pub position: Option<String>,
}

impl PositionArg {
    pub fn state<G: Game>(&self, game: &G) -> Result<G::State> {
        Ok(self.position.as_ref().map_or_else(|| Ok(game.start()), |text| game.parse_position(text))?)
    }
}

#[derive(Args)]
pub struct ActionsArg {
    /// Actions to play first, rolls included, with spaces between them
    #[arg(long, default_value = "", hide_default_value = true)]
    actions: String,
}

impl ActionsArg {
    pub fn play<G: Game>(&self, game: &G, mut state: G::State) -> Result<G::State> {
        let texts = self.actions.split(|letter: char| letter.is_whitespace() || letter == ',');
        for (number, text) in (1..).zip(texts.filter(|text| !is_filler(text))) {
            let actions = game
                .parse_move(&state, text)
                .map_err(|error| Failure::BadInput(format!("--actions, item {number}: {error}")))?;
            actions.into_iter().for_each(|action| game.apply(&mut state, action));
        }
        Ok(state)
    }
}

/// What a list of moves has between and after them: their numbers, `e.p.` and the result.
fn is_filler(word: &str) -> bool {
    let is_number = word.ends_with('.') && word.trim_end_matches('.').parse::<u32>().is_ok();
    is_number || ["", "...", "e.p.", "1-0", "0-1", "1/2-1/2", "*"].contains(&word)
}

#[derive(Args)]
pub struct BookArg {
    /// Openings: a file with a position on each line, as FEN or EPD. Each is played from both sides, in turn
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    book: Option<PathBuf>,
}

impl BookArg {
    /// The schedule of this many `games`, or else of the whole book, or else of the `usual` number.
    pub fn schedule<G: Game>(
        &self,
        game: &G,
        play: &PlayArgs,
        games: Option<u64>,
        usual: u64,
    ) -> Result<Schedule> {
        let book = self.book.as_ref().map(|file| Book::read(file, game)).transpose()?;
        let whole = book.as_ref().map(|book| book.games().min(Schedule::MAX_GAMES));
        let mut schedule = play.schedule(games.or(whole).unwrap_or(usual));
        schedule.book = book;
        Ok(schedule)
    }
}

#[derive(Args)]
pub struct ThreadsArg {
    /// Threads to use [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsArg {
    /// Sizes the global pool, which all parallel work runs on.
    pub fn install(&self) -> Result {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global()
            .map_err(|error| Failure::WhileRunning(format!("cannot start the threads: {error}")))
    }
}

/// What every command that plays games takes.
#[derive(Args)]
pub struct PlayArgs {
    /// Random decisions that start each game
    #[arg(long, default_value_t = 0, value_name = "N")]
    opening: u32,
    #[command(flatten)]
    position: PositionArg,
    /// The seed of all openings, dice and choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub threads: ThreadsArg,
}

impl PlayArgs {
    pub fn schedule(&self, games: u64) -> Schedule {
        let mut schedule = Schedule::new(games).with_opening(self.opening).with_seed(self.seed);
        schedule.position.clone_from(&self.position.position);
        schedule
    }
}

/// Reads an agent, and passes on what the user should know about it.
pub fn contestant<G: Game>(text: &str, game: &G, catalogue: &Catalogue<G>) -> Result<Contestant<G>> {
    let contestant = Contestant::parse(text, game, |variant| catalogue.bot(variant))?;
    for note in contestant.note().into_iter().chain(forecast::of_agent(game, &contestant).as_deref()) {
        log(format_args!("note: {note}"));
    }
    Ok(contestant)
}

pub fn contestants<G: Game>(
    texts: &[String],
    game: &G,
    catalogue: &Catalogue<G>,
) -> Result<Vec<Contestant<G>>> {
    texts.iter().map(|text| contestant(text, game, catalogue)).collect()
}

#[derive(Args)]
pub struct ForceArg {
    /// Replace the output file if it exists
    #[arg(long)]
    pub force: bool,
}

impl ForceArg {
    pub fn check(&self, path: &Path) -> Result {
        let reason = match () {
            () if path.is_dir() => "is a folder; name a file",
            () if path.exists() && !self.force => "exists; name another file, or add --force to replace it",
            () => return Ok(()),
        };
        Err(Failure::BadInput(format!("{} {reason}", path.display())))
    }

    /// The same for a file that takes long to write. No other process can claim it while the lock is held.
    pub fn claim(&self, path: &Path) -> Result<OutputLock> {
        self.check(path)?;
        let in_use = || Failure::BadInput(format!("{} is being written by another process", path.display()));
        let lock = OutputLock::claim(path)?.ok_or_else(in_use)?;
        // Another process may have finished it in between.
        self.check(path)?;
        Ok(lock)
    }
}

/// A folder as a word of a command that takes a variant too. It must not be taken for the game of the same name.
pub fn folder_word<G: Game>(folder: &Path, catalogue: &Catalogue<G>) -> String {
    let is_plain = catalogue.names_file(&folder.display().to_string());
    path_word(&Path::new(if is_plain { "" } else { "." }).join(folder))
}
