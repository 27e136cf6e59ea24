//! One module for each command.

mod analyze;
mod balance;
mod bench;
mod check;
mod completions;
mod explain;
mod export;
mod fix;
mod import;
mod keys;
mod matches;
mod new;
mod perft;
mod play;
mod selfplay;
mod serve;
mod show;
mod solve;
mod study;
mod tournament;
mod train;
mod ugi;
mod variants;
mod workshop;

use clap::Subcommand;
use evenboard_env::{Catalogue, Game};

use crate::failure::Result;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Write, play, study and fix a game of your own in the browser
    Workshop(workshop::Args),
    /// List the games and their options
    Variants(variants::Args),
    /// Write a rules file for a game of your own
    New(new::Args),
    /// Say a rules file's game back in words, and warn of mistakes
    Check(check::Args),
    /// Turn a Fairy-Stockfish variant into a rules file
    Import(import::Args),
    /// Show a position and its legal actions
    Show(show::Args),
    /// Count the sequences of actions of one length
    Perft(perft::Args),
    /// Train a bot by self-play
    Train(train::Args),
    /// Write a data set of an agent's games against itself
    Selfplay(selfplay::Args),
    /// List the keys of a config, with their defaults and limits
    Keys(keys::Args),
    /// Write a bot to a file, or as one web page that plays it
    Export(export::Args),
    /// Play one agent against another
    Match(matches::Args),
    /// Rate several agents in a round robin
    Tournament(tournament::Args),
    /// Measure White's score when an agent plays itself
    Balance(balance::Args),
    /// Say what every legal move of a position is worth
    Analyze(analyze::Args),
    /// Measure the speed of one thread
    Bench(bench::Args),
    /// Prove the value of a small game or position
    Solve(solve::Args),
    /// Find out which side a game favours, and which rule tips it
    Study(study::Args),
    /// Look for small changes of rules that make a game fair
    Fix(fix::Args),
    /// Say how a game is won: openings, piece values, set-ups and what may be broken
    Explain(explain::Args),
    /// Compute one unit of the plan of a study or a fix, on any machine
    StudyCell(study::cell::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Play in the browser
    Serve(serve::Args),
    /// Run an agent as an engine that speaks the Universal Game Interface
    Ugi(ugi::Args),
    /// Print a script that lets a shell complete these commands
    Completions(completions::Args),
}

impl Command {
    pub fn run<G: Game>(self, catalogue: &Catalogue<G>, output: Output) -> Result {
        match self {
            Self::Workshop(args) => workshop::run(args, !catalogue.library().is_empty(), output),
            Self::Variants(args) => variants::run(args, catalogue, output),
            Self::New(args) => new::run(args, output),
            Self::Check(args) => check::run(args, catalogue, output),
            Self::Import(args) => import::run(args, output),
            Self::Show(args) => show::run(args, catalogue, output),
            Self::Perft(args) => perft::run(args, catalogue, output),
            Self::Train(args) => train::run(args, catalogue, output),
            Self::Selfplay(args) => selfplay::run(args, catalogue, output),
            Self::Keys(args) => keys::run(args, output),
            Self::Export(args) => export::run(args, catalogue, output),
            Self::Match(args) => matches::run(args, catalogue, output),
            Self::Tournament(args) => tournament::run(args, catalogue, output),
            Self::Balance(args) => balance::run(args, catalogue, output),
            Self::Analyze(args) => analyze::run(args, catalogue, output),
            Self::Bench(args) => bench::run(args, catalogue, output),
            Self::Solve(args) => solve::run(args, catalogue, output),
            Self::Study(args) => study::run(args, catalogue, output),
            Self::Fix(args) => fix::run(args, catalogue, output),
            Self::Explain(args) => explain::run(args, catalogue, output),
            Self::StudyCell(args) => study::cell::run(args, catalogue, output),
            Self::Play(args) => play::run(args, catalogue, output),
            Self::Serve(args) => serve::run(args, catalogue, output),
            Self::Ugi(args) => ugi::run(args, catalogue, output),
            Self::Completions(args) => completions::run(args, output),
        }
    }
}
