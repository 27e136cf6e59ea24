//! `study` and `study-cell`.

pub mod cell;
mod text;

use std::path::{Path, PathBuf};
use std::time::Instant;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::report::StudyReport;
use evenboard_eval::study::{CellSpec, Cost, Decide, Measurement, PlannedUnit};
use evenboard_support::words::{counted, shell_word};
use evenboard_train::Budget;
use evenboard_train::plumbing::{ConfigChanges, StudyJob, StudyRequest};
use indicatif::HumanDuration;
use serde::Serialize;

use crate::arguments::{ThreadsArg, folder_word, game_in};
use crate::failure::{Failure, Result};
use crate::interrupt::offer_way_on;
use crate::output::{Output, log};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A training config that may have a [study] table, a variant or a bot for it, or (to resume it) a study's folder
    #[arg(value_name = "CONFIG|VARIANT")]
    source: String,
    /// A bot, a run's folder or an ONNX file to judge in place of trained bots; give three or more that were trained apart
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seeds", "games", "minutes", "plan"])]
    agent: Vec<PathBuf>,
    /// An option to vary, with its usual values or with these; may be given several times
    #[arg(long, value_name = "all|OPTION[=A,B,...]")]
    vary: Vec<String>,
    /// Try every combination of the varied options, not just one at a time
    #[arg(long)]
    grid: bool,
    /// Measure each change by fine-tuning the base's bots, and confirm the largest; alone, it varies every option
    #[arg(long)]
    screen: bool,
    /// Also train a bot to beat one of the base's, to see how far they can be exploited
    #[arg(long)]
    exploit: bool,
    /// Add games or bots until the base's interval is this narrow either way, such as 0.02
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    half_width: Option<f64>,
    /// The most time for the base's verdict [default: 10, or 60 with --half-width]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_minutes: Option<f64>,
    /// Measure ordinary play once, with this many bots for each variant [default: 6, and more until the verdict is decided]
    #[arg(long, value_name = "K")]
    seeds: Option<u32>,
    /// Training games for each bot; with 0 the networks stay untrained, as a control [default: up to an eighth of `train`'s]
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    games: Option<u64>,
    /// Training minutes for each bot; the study is then not repeatable
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,
    /// How near one half the whole interval must lie to be called fair [default: 0.05]
    #[arg(long, value_name = "X")]
    margin: Option<f64>,
    /// Random decisions that start each measured game [default: 0]
    #[arg(long, value_name = "N")]
    opening: Option<u32>,
    /// Judge by bots even where the solver could prove the result
    #[arg(long)]
    no_solve: bool,
    /// Set a key of the config, such as study.sims=64; may be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The study's folder [default: a new one in checkpoints/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the study in --out, or with this variant's latest; it may get more --seeds or variants
    #[arg(long)]
    resume: bool,
    /// State the cost, and list the units of work that `study-cell` can compute now; it commits the study to nothing
    #[arg(long)]
    plan: bool,
    /// The seed that all bots' and games' seeds come from
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadsArg,
}

#[derive(Serialize)]
struct StudyOutput<'a> {
    /// What the paths in the findings are relative to.
    folder: String,
    #[serde(flatten)]
    report: &'a StudyReport,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let Args {
        source,
        agent,
        vary,
        grid,
        screen,
        exploit,
        half_width,
        max_minutes,
        seeds,
        games,
        minutes,
        margin,
        opening,
        no_solve,
        set,
        out,
        resume,
        plan,
        seed,
        threads,
    } = args;
    let changes =
        ConfigChanges { set, seed, budget: games.map(Budget::Games).or(minutes.map(Budget::Minutes)) };
    let request = StudyRequest {
        source: game_in(catalogue, &source)?,
        out,
        changes,
        agents: agent,
        agent_variants: Vec::new(),
        vary,
        grid,
        screen,
        exploit,
        half_width,
        max_minutes,
        seeds,
        margin,
        opening,
        no_solve,
        resume,
        plan,
    };
    threads.install()?;
    let job = StudyJob::open(&request, catalogue, &Terminal::new(0))?;
    for skipped in job.study.skipped() {
        log(format_args!("skipped {}: {}", skipped.change, skipped.reason));
    }
    let cost = job.study.cost()?;
    if cost.cells > 0 && job.design.brought.is_empty() {
        log(text::cost(&job.design, cost, &job.recipe.budget(), job.disk_bytes(cost)?));
    }
    if job.design.settings.exploit {
        log(format_args!("The best response costs one more bot's training, unless it is already there."));
    }
    if plan {
        return print_plan(&job.study.pending()?, &job.folder, output);
    }
    let report = compute(&job, cost, &way_on(&job, catalogue))?;
    let finished = StudyOutput { folder: job.folder.display().to_string(), report: &report };
    // The note was given before the work, and would have scrolled away by now.
    let note = job.rules_note.as_ref().map(|note| format!("\nnote: {note}")).unwrap_or_default();
    output.print(&finished, || text::findings(&report, &job.folder) + &note)
}

pub(super) fn print_plan(units: &[PlannedUnit], folder: &Path, output: Output) -> Result {
    output.print(&units, || {
        let names: String = units.iter().map(|unit| format!("\n{}", unit.name)).collect();
        format!("{} to compute now in {}{names}", counted(units.len() as u64, "unit"), folder.display())
    })
}

/// The command that goes on with the study.
fn way_on<G: Game>(job: &StudyJob<G>, catalogue: &Catalogue<G>) -> String {
    let settings =
        job.study.new_settings().into_iter().map(|setting| format!(" --set {}", shell_word(&setting)));
    format!(
        "evenboard study {} --resume{}",
        folder_word(&job.folder, catalogue),
        settings.collect::<String>()
    )
}

fn compute<G: Game>(job: &StudyJob<G>, cost: Cost, way_on: &str) -> Result<StudyReport> {
    let cells = cost.cells;
    let method = &job.design.settings.method;
    let may_grow = cost.goal_games > 0 || method.decide != Decide::Nothing;
    offer_way_on(way_on);
    if let Some(time) = job.rough_time(cost)? {
        let more = if may_grow { ", and more if the answer is in doubt" } else { "" };
        log(format_args!("That is very roughly {} with these threads{more}.", HumanDuration(time)));
        if cost.goal_games > 0 && time.as_secs_f64() > 60.0 * method.max_minutes {
            log(format_args!(
                "warning: it may stop short of the half-width; raise --max-minutes to let it go on"
            ));
        }
    }
    if cells > 0 {
        log(format_args!("It can be stopped at any time; go on with: {way_on}"));
    }
    // The time left is told from the bots left, so only when those are alike and their number is known.
    let terminal = Terminal::new(if cost.tunings == 0 && !may_grow { cost.bots } else { 0 });
    let (mut number, mut began) = (0, Instant::now());
    let on_cell = |spec: &CellSpec, measurement: Option<&Measurement>| match measurement {
        None => {
            (number, began) = (number + 1, Instant::now());
            let stage = match (spec.confirmation, spec.tuning) {
                (true, _) => " again, with fresh bots",
                (_, Some(_)) => ", by fine-tuning",
                _ => "",
            };
            log(format_args!("[{number}/{cells}] {}{stage}", spec.variant));
        }
        Some(measured) => {
            if measured.ordinary.is_none() {
                terminal.forgo_bots(spec.method.seeds as u64);
            }
            let line = text::measured(measured, job.design.settings.margin);
            log(format_args!("  {line} ({:.0} s)", began.elapsed().as_secs_f64()));
        }
    };
    job.run(&terminal, on_cell).map_err(|error| Failure::from(error).and(&format!("go on with: {way_on}")))
}
