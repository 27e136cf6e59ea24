//! The `evenboard` command as a library, so that a game of your own gets every subcommand:
//!
//! ```no_run
//! use evenboard_env::{AnyGame, Catalogue};
//!
//! fn main() -> std::process::ExitCode {
//!     // Your game's declaration and constructor go here.
//!     evenboard::main(&Catalogue::new(AnyGame::specs(), AnyGame::new))
//! }
//! ```
//!
//! It holds arguments, progress and printing. The work is done by the other crates.

mod arguments;
mod background;
mod commands;
mod failure;
mod forecast;
mod http;
mod interrupt;
mod log;
mod output;
mod progress;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use evenboard_env::{AnyGame, Catalogue, Game};
use include_dir::{Dir, include_dir};

pub use crate::background::set_launcher;
use crate::commands::Command;
use crate::output::Output;

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/games");

/// Train board-game bots by self-play, and measure which rules favour the first player.
#[derive(Parser)]
#[command(name = "evenboard", version, after_help = arguments::GLOSSARY)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value and nothing else on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Run at low priority, and stop as on Ctrl-C when standard input closes
    #[arg(long, global = true, hide = true)]
    background: bool,
}

/// The built-in games with their presets, shipped bots and rules.
pub fn catalogue() -> Catalogue<AnyGame> {
    let pages = RULES.files().filter_map(|file| file.path().file_stem()?.to_str().zip(file.contents_utf8()));
    pages.fold(evenboard_bots::catalogue(), |catalogue, (game, rules)| catalogue.with_rules(game, rules))
}

/// Runs the subcommand that the process's arguments name, for the games of `catalogue`.
pub fn main<G: Game>(catalogue: &Catalogue<G>) -> ExitCode {
    run(catalogue, std::env::args_os().collect()).into()
}

/// Runs a whole command line for the built-in games, and gives its exit status. Being generic over nothing, it is
/// compiled once for the binary and the Python package.
pub fn run_built_in(words: Vec<OsString>) -> u8 {
    run(&catalogue(), words)
}

fn run<G: Game>(catalogue: &Catalogue<G>, words: Vec<OsString>) -> u8 {
    // A negative number is then refused as out of range, not as an unknown flag.
    let parser = Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true));
    let cli = Cli::from_arg_matches(&parser.get_matches_from(words)).unwrap_or_else(|error| error.exit());
    if cli.background {
        background::enter();
    }
    match cli.command.run(catalogue, Output::new(cli.json)) {
        Ok(()) => 0,
        Err(failure) => failure.report(),
    }
}
