use std::path::PathBuf;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::{Explanation, Opening, SetUps};
use evenboard_support::words::counted;
use evenboard_train::plumbing::{ExplainRequest, Explained, run_explain};

use crate::arguments::{ForceArg, ThreadsArg, game_in};
use crate::failure::Result;
use crate::output::{Output, percent, table};
use crate::terminal::Terminal;

/// The page has the whole tree.
const LEAST_SHARE_SHOWN: f64 = 0.08;

#[derive(clap::Args)]
pub struct Args {
    /// A study's folder, whose base and bots are used, a variant, or a bot file as the player of its game
    #[arg(value_name = "STUDY|VARIANT")]
    source: String,
    /// A player; give three or more independent bots for intervals over bots [default: the study's, or the shipped bot]
    #[arg(long, value_name = "AGENT")]
    agent: Vec<String>,
    /// Games from the exact start; up to three times as many begin at random [default: 200 to 2000, by their length]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Write a page with pictures and games to step through [default for a study: explain.html in its folder, or
    /// explain-2.html and so on if that holds another explanation]
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// The seed of all openings, dice and choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let Args { source, mut agent, games, out, force, seed, threads } = args;
    let _lock = out.as_ref().map(|page| force.claim(page)).transpose()?;
    threads.install()?;
    if agent.is_empty() && crate::arguments::names_player(catalogue, &source) {
        agent.push(source.clone());
    }
    let explained = run_explain(
        &ExplainRequest {
            source: game_in(catalogue, &source)?,
            agents: agent,
            games,
            seed,
            out,
            force: force.force,
        },
        catalogue,
        &Terminal::new(0),
    )?;
    output.print(&explained, || {
        let Explained { explanation, report } = &explained;
        let page = report
            .as_ref()
            .map_or("Add --out FILE.html for pictures and games to step through.".to_owned(), |page| {
                format!("Report: {page}")
            });
        format!("{}{page}", text(explanation))
    })
}

fn text(explanation: &Explanation) -> String {
    let Explanation { variant, games, agents, white, .. } = explanation;
    let players =
        if let [agent] = &agents[..] { agent.clone() } else { counted(agents.len() as u64, "player") };
    let score = white.map(|white| format!(" White scores {}.", white.words())).unwrap_or_default();
    let lines = |lines: Vec<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
    let parts = [
        format!("{variant}: {} by {players}.{score}\n", counted(*games, "game")),
        lines(explanation.warnings.iter().map(|flaw| format!("warning: {}", flaw.text)).collect()),
        lines(explanation.points()),
        openings(&explanation.openings),
        lines(explanation.setups.iter().flat_map(setups).collect()),
        lines(explanation.notes.iter().map(|note| format!("note: {note}")).collect()),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).map(|part| part + "\n").collect()
}

fn openings(first_moves: &[Opening]) -> String {
    let row = |opening: &Opening| {
        let answer =
            opening.best_answer.as_ref().map(|answer| format!("{}: {}", answer.action, answer.white.words()));
        [
            opening.moves.join(" "),
            percent(opening.share),
            opening.white.map(|white| white.words()).unwrap_or_default(),
            answer.unwrap_or_default(),
        ]
    };
    let lines = first_moves.iter().flat_map(Opening::lines);
    let rows: Vec<_> =
        lines.filter(|line| line.moves.len() == 1 || line.share >= LEAST_SHARE_SHOWN).map(row).collect();
    if rows.is_empty() {
        String::new()
    } else {
        table(["opening", "played", "White scores", "Black's best answer"], rows)
    }
}

fn setups(found: &SetUps) -> [String; 2] {
    [("best", &found.best), ("worst", &found.worst)].map(|(name, set_up)| {
        format!(
            "Looked {name} for {}, and scores {}: {}",
            found.side,
            set_up.own.words(),
            set_up.actions.join(" ")
        )
    })
}
