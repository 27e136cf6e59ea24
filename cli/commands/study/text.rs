//! A study in the terminal.

use std::path::Path;

use evenboard_eval::plumbing::Names;
use evenboard_eval::report::{Place, Standing, StudyReport};
use evenboard_eval::study::{Cost, Decide, Design, Findings, Measurement};
use evenboard_support::words::{counted, size};
use evenboard_train::Budget;

use crate::output::{percent, table};

pub fn cost(
    design: &Design,
    Cost { cells, bots, tunings, games, goal_games, .. }: Cost,
    budget: &Budget,
    [kept_bytes, checkpoint_bytes]: [u64; 2],
) -> String {
    let training = match *budget {
        Budget::Games(each) => format!("{each} games each ({} in all)", each * bots),
        Budget::Minutes(each) => format!("{each} minutes each ({:.1} in all)", each * bots as f64),
    };
    let (settings, method) = (&design.settings, &design.settings.method);
    let tuning = format!(", {tunings} to fine-tune for {} of that,", percent(settings.screen_share));
    let mut text = format!(
        "Cost of studying {}: {}, with {} to train for {training}{} and {games} games for them to play.",
        design.variant,
        counted(cells, "cell"),
        counted(bots, "bot"),
        if tunings > 0 { &tuning } else { "" }
    );
    text += &format!(
        " The bots take about {} of disk, and each up to {} more while it trains.",
        size(kept_bytes),
        size(checkpoint_bytes)
    );
    if method.decide != Decide::Nothing && goal_games == 0 {
        text += &format!(
            " It then goes on until the verdict is decided, for up to {} minutes in all.",
            method.max_minutes
        );
    }
    if goal_games > 0 {
        text += &format!(
            " A half-width of {} takes about {goal_games} games if the bots agree, and up to 64 bots if not. No more are added after {} minutes.",
            method.half_width, method.max_minutes
        );
    }
    text
}

pub fn measured(measured: &Measurement, margin: f64) -> String {
    let verdict = measured.verdict(margin);
    format!("White scores {}: {verdict}", measured.estimate.with_interval())
}

/// The answers and the variants. The checks behind them are in the report.
pub fn findings(report: &StudyReport, folder: &Path) -> String {
    let findings = &report.findings;
    let place = Place::Outside(folder);
    let mut text = format!("{}\n\n", findings.variant);
    for (question, answer) in report.answers_at(place).with_questions() {
        text += &format!("{question}\n{}\n", answer.iter().map(|point| indented(point)).collect::<String>());
    }
    if findings.variants.len() > 1 {
        text += &standings(findings, report.names());
    }
    for skipped in &findings.skipped {
        text += &format!("skipped {}: {}\n", skipped.change, skipped.reason);
    }
    text + &format!(
        "Report: {}\nPlay {}: {}\nSeed {}, evenboard {}.",
        folder.join("report.html").display(),
        if findings.to_play().0 == findings.variant { "it" } else { "the fairest" },
        findings.play_command(place),
        findings.seed,
        findings.version
    )
}

/// A command gets a line of its own, without the backticks that a shell would act on.
fn indented(point: &str) -> String {
    match point.strip_suffix('`').and_then(|point| point.split_once(" `evenboard ")) {
        Some((words, command)) => format!("  {words}\n    evenboard {command}\n"),
        None => format!("  {point}\n"),
    }
}

fn standings(findings: &Findings, names: &Names) -> String {
    let row = |standing: &Standing| {
        [
            standing.judged.label().to_owned(),
            standing.estimate.with_interval(),
            standing.verdict.to_string(),
            standing.remarks(names).join(", "),
        ]
    };
    format!(
        "The score for {} {}, the nearest to even first:\n{}\n",
        names.white(),
        findings.level_of_standings(),
        table(["variant", "score (95% interval)", "verdict", "notes"], findings.standings().iter().map(row))
    )
}
