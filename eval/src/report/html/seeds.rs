//! The page of several runs of one config.

use std::path::Path;

use evenboard_support::words::{counted, percent, percent_range};
use maud::html;

use super::charts::{Line, legend, line_chart};
use super::curves::learning_curves;
use super::elements::{page, panel, section, table};
use crate::Balance;
use crate::matches::learning_curve::EloPoint;

/// One of the runs that a page compares.
#[derive(Clone, Debug)]
pub struct ComparedRun<'a> {
    /// What the page calls it.
    pub name: String,
    /// The run's folder.
    pub folder: &'a Path,
    /// That of its final weights.
    pub hash: &'a str,
    /// The games that it learned from.
    pub games: u64,
    /// Its closing games against itself.
    pub balance: &'a Balance,
    /// Its snapshots against its final player.
    pub curve: &'a [EloPoint],
}

pub(crate) fn runs_page(runs: &[ComparedRun<'_>]) -> String {
    let variant = runs.first().map_or("", |run| &run.balance.variant);
    let row = |run: &ComparedRun<'_>| {
        let level = run.balance.levels.last()?;
        let score = format!("{} ({})", percent(level.score), percent_range(level.interval));
        Some([
            run.name.clone(),
            run.games.to_string(),
            score,
            percent(level.profile.draw_rate),
            run.hash.to_owned(),
        ])
    };
    let elo_line = |run: &ComparedRun<'_>| Line {
        name: run.name.clone(),
        points: run.curve.iter().map(|point| [point.games as f64, point.elo]).collect(),
    };
    let title = "Elo over the run";
    let note = "Each snapshot against the final player of its own run, which stands at 0.";
    let strength = html! {
        (legend(runs.iter().map(|run| run.name.as_str())))
        div.charts { (panel(title, note, line_chart(title, &Vec::from_iter(runs.iter().map(elo_line)), false))) }
    };
    let folders: Vec<_> = runs.iter().map(|run| (run.name.as_str(), run.folder)).collect();
    let body = html! {
        section.answer {
            code { (variant) }
            h1 { (counted(runs.len() as u64, "run")) " of one config" }
            p { "Each final player played itself. A score is true of that player only, and has its 95% interval." }
            (table(["run", "games", "White's score", "draws", "hash"], runs.iter().filter_map(row)))
        }
        (section("Would more training help?", "A curve that still climbs says that it would.", strength))
        (section("How they learned", "Each chart runs over the games.", learning_curves(&folders)))
    };
    page("Training runs", variant, body)
}
