use std::path::PathBuf;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::Verdict;
use evenboard_eval::study::CellSpec;
use evenboard_train::plumbing::compute_unit;

use super::text;
use crate::arguments::ThreadsArg;
use crate::failure::{Failure, Result};
use crate::interrupt::offer_way_on;
use crate::output::{Output, path_word};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A file with one unit's `spec`, from the `--plan --json` of `study` or `fix`
    #[arg(value_name = "SPEC.json")]
    spec: PathBuf,
    /// The unit's folder. Copy it into the study's under the unit's name. An unfinished one is resumed
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let spec = CellSpec::load(&args.spec)?;
    args.threads.install()?;
    let way_on = format!("evenboard study-cell {} --out {}", path_word(&args.spec), path_word(&args.out));
    offer_way_on(&way_on);
    let measured =
        compute_unit(&spec, &args.out, catalogue, &Terminal::new(0)).map_err(|error| match Failure::from(
            error,
        )
        .and(&format!("go on with: {way_on}"))
        {
            Failure::Stopped(message) => Failure::Interrupted(message),
            other => other,
        })?;
    output.print(&measured, || match &measured {
        Some(measured) => format!("{}: {}", spec.variant, text::measured(measured, Verdict::DEFAULT_MARGIN)),
        None => format!("{}: this unit is done; plan again for the next", spec.variant),
    })
}
