//! The evidence for one variant of a study.

use std::path::Path;

use evenboard_support::words::percent;
use maud::{Markup, html};

use super::curves::learning_curves;
use super::elements::{panel, table, warnings};
use super::games::games;
use super::intervals::{Row, match_scores, white_scores};
use crate::explain::Names;
use crate::study::{Diagnostics, Judgement, Measurement, Rung, Settings, StudyBot, Trend, Warning};
use crate::{Adjusted, Estimate, VarianceShares, Verdict};

/// For a measurement other than the base's, whose answers have said all that comes before the checks.
pub(super) fn evidence(
    study_folder: &Path,
    judged: &Judgement,
    names: &Names,
    settings: &Settings,
) -> Markup {
    let doubts: Vec<_> = judged.shown_warnings().map(Warning::text).collect();
    html! {
        p { (judged.basis(names).join(" ")) }
        (warnings(&doubts, false))
        (checks(study_folder, judged, names, settings))
    }
}

pub(super) fn checks(study_folder: &Path, judged: &Judgement, names: &Names, settings: &Settings) -> Markup {
    let measured = &judged.measurement;
    html! {
        @if let Some(proof) = measured.proof.as_ref().filter(|proof| !proof.best.is_empty()) {
            p { "First moves that keep the proven result: " code { (proof.best.join(" ")) } "." }
        }
        (trends(&measured.trends))
        @if let Some(shares) = measured.variance_shares { (variance_sources(shares)) }
        (ladder(&measured.ladder, names, settings.margin))
        @if let Some(diagnostics) = &measured.diagnostics {
            (other_estimates(measured, diagnostics, names, settings))
            (skill(diagnostics, &settings.method.reference))
            (crosstable(&diagnostics.bots, names))
        }
        @if let Some(profile) = &measured.profile {
            (panel("The games", "Those that the score comes from.", games(profile, names)))
        }
        @if let Some(diagnostics) = &measured.diagnostics {
            (curves(&study_folder.join(&judged.cell), &diagnostics.bots))
        }
    }
}

fn trends(trends: &[Trend]) -> Markup {
    panel(
        "Has it settled?",
        "More training is from snapshots at up to half the budget to these bots. More search is four times as much.",
        table(["", "", ""], trends.iter().map(Trend::words)),
    )
}

fn variance_sources(shares: VarianceShares) -> Markup {
    let rows = shares.sources().map(|(source, share)| [source.to_owned(), percent(share)]);
    panel(
        "Where the doubt comes from",
        "More games shrink only the last part; more bots shrink them all.",
        table(["", "share"], rows),
    )
}

fn ladder(rungs: &[Rung], names: &Names, margin: f64) -> Markup {
    let row = |rung: &Rung| {
        let label = html! {
            (rung.level)
            @if let Some(rate) = rung.draw_rate { " " small { (percent(rate)) " drawn" } }
        };
        white_row(label, &rung.estimate, margin)
    };
    panel(
        "The skill ladder",
        &format!(
            "The score for {} from random play upward; sims=1 is the raw network. An edge that grows with skill is in the rules.",
            names.white()
        ),
        white_scores(&rungs.iter().map(row).collect::<Vec<_>>(), margin),
    )
}

fn white_row(label: Markup, estimate: &Estimate, margin: f64) -> Row {
    Row::score(label, estimate.score, estimate.interval, Verdict::of(estimate.interval, margin))
}

fn other_estimates(
    measured: &Measurement,
    diagnostics: &Diagnostics,
    names: &Names,
    settings: &Settings,
) -> Markup {
    let margin = settings.margin;
    let mut rows = vec![white_row(html! { "each bot against itself" }, &diagnostics.self_play, margin)];
    if let Some(Adjusted { score, interval, .. }) = measured.adjusted {
        let label = html! { "the verdict's games, with the luck of the dice taken out" };
        rows.push(Row::score(label, score, interval, Verdict::of(interval, margin)));
    }
    if let Some(varied) = &diagnostics.varied_openings {
        let decisions = settings.method.opening + settings.method.varied_opening;
        rows.push(white_row(html! { "after " (decisions) " random decisions" }, varied, margin));
    }
    panel(
        "Other ways to ask",
        &format!(
            "The score for {} in other kinds of game. Self-play and random openings mislead more easily than the verdict's games.",
            names.white()
        ),
        white_scores(&rows, margin),
    )
}

fn skill(diagnostics: &Diagnostics, reference: &str) -> Markup {
    let row = |opponent: &str, estimate: Estimate| {
        Row::score(html! { "against " (opponent) }, estimate.score, estimate.interval, Verdict::Unclear)
    };
    let mut rows = Vec::from_iter(diagnostics.skill.map(|skill| row("a quarter of the search", skill)));
    rows.push(row(reference, diagnostics.strength));
    panel(
        "Skill against luck",
        "The ordinary bots' score, in both seats. Near 50%, thinking harder gains little.",
        match_scores(&rows),
    )
}

fn crosstable(bots: &[StudyBot], names: &Names) -> Markup {
    let note = format!(
        "The score for {}, whose bots stand down the side. Self-play, in brackets, is not part of the \
         headline. The bots vary their play among moves within {} of their best.",
        names.white(),
        percent(bots.first().map_or(0.0, |bot| bot.tolerance))
    );
    let cell = |score: f64, is_self_play: bool| {
        let side = if score > 0.5 { "white" } else { "black" };
        let shade = (110.0 * (score - 0.5).abs()).round();
        html! {
            td class={ "heat " (side) @if is_self_play { " own" } } style={ "--share:" (shade) "%" } {
                (format!("{:.0}%", 100.0 * score))
            }
        }
    };
    let body = html! {
        div.scroll tabindex="0" {
            table.cross {
                tr { th {} @for bot in bots { th { (bot.run) } } th { "own score" } th { "hash" } }
                @for (white, bot) in bots.iter().enumerate() {
                    tr {
                        th { (bot.run) }
                        @for (black, &score) in bot.as_white.iter().enumerate() { (cell(score, white == black)) }
                        td { (percent(bot.score)) }
                        td { code { (bot.hash) } }
                    }
                }
            }
        }
    };
    panel("Bot against bot", &note, body)
}

fn curves(cell_folder: &Path, bots: &[StudyBot]) -> Markup {
    let folders: Vec<_> = bots.iter().map(|bot| cell_folder.join(&bot.run)).collect();
    let runs: Vec<_> =
        bots.iter().zip(&folders).map(|(bot, folder)| (bot.run.as_str(), folder.as_path())).collect();
    let note = "Each chart runs over the self-play games. Curves that still move at the end call for a larger budget.";
    panel("How the bots learned", note, learning_curves(&runs))
}
