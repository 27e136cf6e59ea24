use std::path::PathBuf;

use evenboard_env::{Catalogue, Game, Player};
use evenboard_eval::plumbing::{Explanation, Names, Opening, SetUps};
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
        let Explained { explanation, report, names } = &explained;
        let page = report
            .as_ref()
            .map_or("Add --out FILE.html for pictures and games to step through.".to_owned(), |page| {
                format!("Report: {page}")
            });
        format!("{}{page}", text(explanation, names))
    })
}

fn text(explanation: &Explanation, names: &Names) -> String {
    let score =
        explanation.white.map(|white| format!(" The score was {} for {}.", white.words(), names.white()));
    let lines = |lines: Vec<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
    let (serious, slight): (Vec<_>, Vec<_>) = explanation.warnings.iter().partition(|flaw| flaw.is_serious());
    let warnings = serious.iter().map(|flaw| &flaw.text).chain(&explanation.cautions);
    let notes = slight.iter().map(|flaw| &flaw.text).chain(&explanation.notes);
    let parts = [
        format!(
            "{}: {}.{} {}\n",
            explanation.variant,
            explanation.source(),
            score.unwrap_or_default(),
            names.introduction()
        ),
        lines(explanation.points(names)),
        lines(warnings.map(|warning| format!("warning: {warning}")).collect()),
        openings(&explanation.openings, names),
        lines(explanation.setups.iter().flat_map(|found| setups(found, names)).collect()),
        lines(notes.map(|note| format!("note: {note}")).collect()),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).map(|part| part + "\n").collect()
}

fn openings(first_moves: &[Opening], names: &Names) -> String {
    let row = |opening: &Opening| {
        let answer = opening.best_answer.as_ref();
        [
            opening.moves.join(" "),
            percent(opening.share),
            opening.white.map(|white| white.words()).unwrap_or_default(),
            answer.map(|answer| answer.action.clone()).unwrap_or_default(),
            answer.map(|answer| percent(answer.white.score)).unwrap_or_default(),
        ]
    };
    let lines = first_moves.iter().flat_map(Opening::lines);
    let rows: Vec<_> =
        lines.filter(|line| line.moves.len() == 1 || line.share >= LEAST_SHARE_SHOWN).map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let score = format!("score for {}", names.white());
    let answer = format!("best answer for {}", names.side(Player::Black));
    let score_then = format!("then for {}", names.white());
    table(["opening", "played", &score, &answer, &score_then], rows)
}

fn setups(found: &SetUps, names: &Names) -> [String; 2] {
    [("best", &found.best), ("worst", &found.worst)].map(|(name, set_up)| {
        format!(
            "The set-up that looked {name} for {} scores {}: {}",
            names.side(found.side),
            set_up.own.words(),
            set_up.actions.join(" ")
        )
    })
}
