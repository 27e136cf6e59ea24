use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;
use evenboard_agent::{AgentError, Bot, Solver};
use evenboard_env::{Catalogue, Game, Outcome, Player};
use evenboard_eval::EvalError;
use evenboard_eval::plumbing::Solved;
use evenboard_train::TrainError;
use evenboard_train::plumbing::{SolveRequest, finished_bot, run_solve};

use crate::arguments::{PositionArg, ThreadsArg, VariantArg};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::progress::bar;

const BAR_LENGTH: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    position: PositionArg,
    /// The bot that guides the search; `bot` is the shipped one [default: one trained on the spot, if needed]
    #[arg(long, value_name = "RUN|FILE.bot|bot")]
    agent: Option<PathBuf>,
    /// Give up after this long [default: 9, or at once if the game is far too large]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_minutes: Option<f64>,
    /// The most memory for the table of positions, in MiB
    #[arg(long, default_value_t = Solver::DEFAULT_MEMORY_MIB, value_name = "MIB")]
    #[arg(value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let game = args.variant.load(catalogue)?;
    let state = args.position.state(&game)?;
    let guide = args.agent.as_deref().map(|source| guide(source, &game, catalogue)).transpose()?;
    args.threads.install()?;
    let bar = bar("solve", BAR_LENGTH, "{elapsed}");
    let request = SolveRequest {
        memory_mib: args.memory,
        max_minutes: args.max_minutes,
        guide,
        stop: Arc::default(),
        on_progress: Arc::new(move |spent, text| {
            bar.set_position((spent * BAR_LENGTH as f64) as u64);
            bar.set_message(text);
        }),
    };
    let solved = run_solve(&game, &state, &request, catalogue).map_err(|error| match error {
        TrainError::Eval(EvalError::Agent(AgentError::TooLarge(reason))) => Failure::BadInput(format!(
            "{reason}; measure it with `evenboard study`, give a smaller board or a later --position, or raise \
             --memory or --max-minutes"
        )),
        other => other.into(),
    })?;
    drop(request);
    output.print(&solved, || text(&solved))
}

/// A run or a file called `bot` comes before the shipped bot.
fn guide<G: Game>(source: &Path, game: &G, catalogue: &Catalogue<G>) -> Result<Bot> {
    if source != Path::new("bot") || source.exists() {
        return Ok(finished_bot(source)?);
    }
    let file = catalogue.bot(game.variant()).ok_or_else(|| {
        Failure::BadInput(format!(
            "no bot is shipped for {}; leave out --agent to have one trained",
            game.variant()
        ))
    })?;
    Ok(Bot::from_bytes(file, "the shipped bot")?)
}

fn text(
    Solved { variant, position, first_mover, value, result, best, undecided, positions, .. }: &Solved,
) -> String {
    let result = match result {
        Some(Outcome::White) => "White wins",
        Some(Outcome::Draw) => "the game is a draw",
        Some(Outcome::Black) => "Black wins",
        None => "chance decides",
    };
    let first = if *first_mover == Player::Black { " Black moves first." } else { "" };
    let mut text = format!(
        "Proven: with perfect play {result}.{first}\n\
         variant    {variant}\nposition   {position}\nvalue      {value} for White\npositions  {positions}\n"
    );
    if !best.is_empty() {
        text += &format!("best       {}\n", best.join(" "));
    }
    if !undecided.is_empty() {
        text += &format!("{} other actions could not be judged within the limits.\n", undecided.len());
    }
    text
}
