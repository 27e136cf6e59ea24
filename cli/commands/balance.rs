use evenboard_env::Player;
use evenboard_eval::{Balance, Verdict, balance};

use crate::arguments::{PlayArgs, VariantArg, contestants};
use crate::failure::Result;
use crate::output::{Output, percent, percent_range, shell_word, table};
use crate::progress::with_bar;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// An agent to play both seats; may be given several times
    #[arg(long = "agent", value_name = "AGENT", default_values = ["random", "bot:sims=1", "bot:sims=32"])]
    agents: Vec<String>,
    /// Games for each agent
    #[arg(long, default_value_t = 1000, value_name = "N")]
    games: u64,
    /// How near one half the whole interval must lie to be called fair
    #[arg(long, default_value_t = Verdict::DEFAULT_MARGIN, value_name = "X")]
    margin: f64,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn run(args: Args, output: Output) -> Result {
    let game = args.variant.load()?;
    let agents = contestants(&args.agents, &game)?;
    args.play.threads.install()?;
    let schedule = args.play.schedule(args.games);
    let result = balance(&game, &agents, &with_bar(schedule, "balance", agents.len()), args.margin)?;
    output.print(&result, || text(&result))
}

pub fn text(Balance { variant, levels, first_mover, opening, seed, version, .. }: &Balance) -> String {
    let rows = levels.iter().map(|level| {
        [
            level.agent.clone(),
            percent(level.score),
            percent_range(level.interval),
            level.verdict.to_string(),
            format!("{}/{}/{}", level.white, level.draws, level.black),
            level.distinct_games.to_string(),
            format!("{:.1}", level.mean_length),
        ]
    });
    let table =
        table(["agent", "White", "95% interval", "verdict", "White/draw/Black", "distinct", "length"], rows);
    let first = if *first_mover == Player::Black { " Black moves first." } else { "" };
    format!(
        "White's score in {variant}, each agent against itself.{first}\n{table}\
         Opening {opening}, seed {seed}, evenboard {version}.\n\
         A verdict here is true of that player only. For the game itself, run: evenboard study {}",
        shell_word(variant)
    )
}
