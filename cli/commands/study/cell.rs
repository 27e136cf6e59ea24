use std::path::PathBuf;

use evenboard_env::AnyGame;
use evenboard_eval::Verdict;
use evenboard_eval::study::CellSpec;

use super::text;
use super::trainer::Trainer;
use crate::arguments::ThreadsArg;
use crate::failure::Result;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A file with one cell's `spec`, from `study --plan --json`
    #[arg(value_name = "SPEC.json")]
    spec: PathBuf,
    /// The cell's folder. Copy it into the study's under the cell's name. An unfinished one is resumed
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run(args: Args, output: Output) -> Result {
    let spec = CellSpec::load(&args.spec)?;
    let game = AnyGame::parse(&spec.variant)?;
    super::trainer::budget(&spec.recipe)?;
    args.threads.install()?;
    let trainer = Trainer::new(spec.method.seeds as u64);
    let measured = spec.compute(&game, &args.out, &|order| trainer.train(order))?;
    output.print(&measured, || {
        format!("{}: {}", spec.variant, text::measured(&measured, Verdict::DEFAULT_MARGIN))
    })
}
