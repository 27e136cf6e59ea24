use std::num::NonZeroUsize;

use evenboard_env::{Catalogue, Game, Player};
use evenboard_eval::plumbing::balance_so_far;
use evenboard_eval::{Balance, LeadSource, Lengths, Profile, Verdict};

use crate::arguments::{PlayArgs, VariantArg, contestants};
use crate::failure::Result;
use crate::output::{Output, origin, percent, percent_range, table, variant_word, warning_lines};
use crate::progress::with_bar_of;

const LADDER: [&str; 5] = ["random", "bot:sims=1", "bot:sims=8", "bot:sims=32", "bot:sims=128"];
const FIRST_MOVES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// An agent to play both seats; give several, weakest first, for a ladder
    #[arg(long = "agent", value_name = "AGENT", default_values = LADDER)]
    agents: Vec<String>,
    /// Games for each agent
    #[arg(long, default_value_t = 1000, value_name = "N")]
    games: u64,
    /// How near one half the whole interval must lie to be called fair
    #[arg(long, default_value_t = Verdict::DEFAULT_MARGIN, value_name = "X")]
    margin: f64,
    /// Cut a game off after this many actions, and score it as a draw
    #[arg(long, value_name = "N")]
    max_length: Option<NonZeroUsize>,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let game = args.variant.load(catalogue)?;
    let agents = contestants(&args.agents, &game, catalogue)?;
    args.play.threads.install()?;
    let mut schedule = args.play.schedule(args.games);
    schedule.max_length = args.max_length.map(NonZeroUsize::get);
    let total = Balance::total_games(agents.len(), args.games);
    let result = balance_so_far(&game, &agents, &with_bar_of(schedule, "balance", total), args.margin);
    output.print_measured(result, |balance| text(balance, args.variant.text()))
}

/// `source` is a file that holds the game, if it is not built in.
pub fn text(balance: &Balance, source: &str) -> String {
    let Balance { variant, levels, skill, first_mover, opening, seed, version, .. } = balance;
    let rows = levels.iter().map(|level| {
        let Profile { white, draws, black, distinct_games, mean_length, .. } = level.profile;
        [
            level.agent.clone(),
            percent(level.score),
            percent_range(level.interval),
            match level.verdict {
                Verdict::White => "better as White",
                Verdict::Black => "better as Black",
                Verdict::Fair => "as well in either seat",
                Verdict::Unclear => "not clear",
            }
            .to_owned(),
            format!("{white}/{draws}/{black}"),
            distinct_games.to_string(),
            format!("{mean_length:.1}"),
        ]
    });
    let from = origin(&balance.position, &None);
    let first =
        if *first_mover == Player::Black { " Black moves first." } else { " White is the first player." };
    let mut text = format!("White's score in {variant}{from}, each agent against itself.{first}\n");
    text += &table(
        ["agent", "White", "95% interval", "this player does", "White/draw/Black", "distinct", "length"],
        rows,
    );
    text += &warning_lines(&balance.warnings);
    let adjusted = levels.iter().filter_map(|level| {
        level
            .adjusted
            .map(|adjusted| [level.agent.clone(), percent(adjusted.score), percent_range(adjusted.interval)])
    });
    if levels.iter().any(|level| level.adjusted.is_some()) {
        text += "\nThe same with the luck of the dice taken out.\n";
        text += &table(["agent", "White", "95% interval"], adjusted);
    }
    if !skill.is_empty() {
        let rows = skill.iter().map(|step| {
            [step.agent.clone(), step.against.clone(), percent(step.score), percent_range(step.interval)]
        });
        text += "\nSkill against luck: the nearer 50%, the less a better player gains.\n";
        text += &table(["agent", "against", "score", "95% interval"], rows);
    }
    if let Some(top) = levels.last() {
        text += &format!("\nThe games of {}:\n{}", top.agent, profile_text(&top.profile));
    }
    text + &format!(
        "\nOpening {opening}, seed {seed}, evenboard {version}.\n\
         These figures show one player's habits as much as the rules, and are true of that player only.\n\
         To learn whether the game itself is fair, run: evenboard study {}",
        variant_word(variant, source)
    )
}

fn profile_text(profile: &Profile) -> String {
    let Profile { lengths: Lengths { min, p10, median, p90, max, .. }, branching, lead, .. } = profile;
    let opening = profile.opening();
    let list = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
    let endings = profile.endings.iter().map(|end| format!("{} {}", end.ending, percent(end.share)));
    let first_moves = profile.first_moves.iter().take(FIRST_MOVES_SHOWN);
    let first_moves =
        first_moves.map(|first| format!("{} {} of {}", first.action, percent(first.score), first.games));
    let rules = profile.rules.iter().map(|rule| format!("{} {:.2}", rule.rule, rule.per_game));
    let comebacks = lead.comeback_rate.map(|rate| format!("; {} of wins were comebacks", percent(rate)));
    let source =
        if lead.source == LeadSource::Estimate { "the players' estimates" } else { "plain evaluation" };
    let lines = [
        ("draws", format!("{}; cut off {}", percent(profile.draw_rate), percent(profile.truncation_rate))),
        ("endings", list(endings.collect())),
        ("length", format!("median {median} actions; 80% from {p10} to {p90}; all from {min} to {max}")),
        ("branching", format!("{branching:.1} actions a decision; {} forced", percent(profile.forced_rate))),
        (
            "lead",
            format!("{:.2} changes a game{} (by {source})", lead.changes, comebacks.unwrap_or_default()),
        ),
        ("first move", format!("White scores, with this player: {}", list(first_moves.collect()))),
        (
            "opening",
            format!("{}, in any order ({} of games)", opening.actions.join(" "), percent(opening.share)),
        ),
        ("uses a game", list(rules.collect())),
    ];
    lines.map(|(label, line)| format!("  {label:12} {line}\n")).concat()
}
