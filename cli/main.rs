//! The `evenboard` command: arguments, progress and printing. The rules and the statistics live in the libraries.

mod arguments;
mod commands;
mod failure;
#[cfg(feature = "train")]
mod folders;
#[cfg(feature = "train")]
mod interrupt;
mod output;
mod progress;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::output::Output;

/// Train board-game bots by self-play, and measure which rules favour the first player.
#[derive(Parser)]
#[command(name = "evenboard", version, after_help = arguments::GLOSSARY)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value and nothing else on standard output
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    // A negative number is then refused as out of range, not as an unknown flag.
    let parser = Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true));
    let cli = Cli::from_arg_matches(&parser.get_matches()).unwrap_or_else(|error| error.exit());
    match cli.command.run(Output::new(cli.json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
