use std::path::PathBuf;

use clap::value_parser;
use evenboard_env::{Catalogue, Game};
use evenboard_support::words::{counted, path_word, size};
use evenboard_train::TrainError;
use evenboard_train::plumbing::{DataRequest, DataSummary, write_data};

use crate::arguments::{ThreadsArg, VariantArg, contestant};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Who plays both sides
    #[arg(long, default_value = "bot")]
    agent: String,
    /// The games that the data set will have
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=DataRequest::MAX_GAMES))]
    games: u64,
    /// The data set's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The version of the observations and action indices [default: the one that environments give]
    #[arg(long, value_name = "N")]
    encoding: Option<u32>,
    /// Set a key under `selfplay` or `targets`, such as targets.lambda=1; may be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A shard ends with the game that brings it to this many positions
    #[arg(long, value_name = "N", default_value_t = DataRequest::SHARD_ROWS as u32,
          value_parser = value_parser!(u32).range(1..=DataRequest::MAX_SHARD_ROWS as i64))]
    shard_rows: u32,
    /// Go on with the data set in --out, up to --games
    #[arg(long)]
    resume: bool,
    /// The seed of all openings, dice and choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let Args { variant, agent, games, out, encoding, set, shard_rows, resume, seed, threads } = args;
    let mut game = variant.load(catalogue)?;
    let agent = contestant(&agent, &game, catalogue)?;
    if let Some(version) = encoding {
        let lacks = Failure::BadInput(format!("--encoding: {} has no encoding {version}", game.variant()));
        game = game.in_encoding(version).ok_or(lacks)?;
    }
    threads.install()?;
    let request = DataRequest { out, games, seed, set, shard_rows: shard_rows as usize, resume };
    let summary =
        write_data(&request, &game, &agent, catalogue, &Terminal::new(0)).map_err(|error| match error {
            TrainError::Stopped { .. } => {
                Failure::from(error).and("they are kept, and --resume goes on from there")
            }
            error => error.into(),
        })?;
    output.print(&summary, || {
        let DataSummary { folder, agent, games, rows, bytes, .. } = &summary;
        format!(
            "{folder} holds {} from {} by {agent}, in {}.\nLearn from it with: evenboard train --data {}",
            counted(*rows, "position"),
            counted(*games, "game"),
            size(*bytes),
            path_word(&request.out)
        )
    })
}
