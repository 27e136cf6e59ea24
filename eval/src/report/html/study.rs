//! The page of a study: the answer, how the game is won, and then behind a fold the statistics.

use std::path::Path;

use evenboard_env::{Game, Player};
use evenboard_support::words::{percent, points};
use maud::{Markup, html};

use super::boards::{board, piece_art};
use super::effects::effects;
use super::elements::{bullets, chips, figure, first_screen, page, section, table, warnings};
use super::explanation::sections;
use super::intervals::{Row, gauge, white_scores};
use super::maps::{MoveScore, move_map};
use super::variant::evidence;
use crate::explain::Explanation;
use crate::report::StudyReport;
use crate::study::{Findings, Judgement};

pub(crate) fn study_page<G: Game>(folder: &Path, base: &G, report: &StudyReport, recipe: &str) -> String {
    let StudyReport { findings, answers, names, .. } = report;
    let explanation = findings.told_explanation();
    let details = html! {
        @for (number, judged) in findings.variants.iter().chain(findings.unranked()).enumerate() {
            details.variant open[number == 0] {
                summary { (name(judged)) }
                (evidence(folder, judged, &findings.settings))
            }
        }
    };
    let body = html! {
        (piece_art())
        (answer(base, report, explanation.as_ref()))
        @if findings.variants.len() > 1 { (ranking(findings)) }
        (skipped(findings))
        @if let Some(explanation) = &explanation { (sections(base, names, explanation, 0)) }
        (how_to_play(findings))
        details.statistics {
            summary { "The statistics" }
            (section("How sure are we?", "", bullets(&answers.sure)))
            @if findings.variants.len() > 1 { (effects(findings)) }
            (section("The evidence", "The checks behind each verdict, and what the games were like.", details))
            (method(findings, recipe))
        }
    };
    page("Balance study", &findings.variant, body)
}

fn name(judged: &Judgement) -> Markup {
    html! {
        code { (judged.label()) }
        @if judged.rank.is_none() && !judged.screened { " again, with fresh bots" }
        " " (chips([judged.verdict])) (chips(judged.marks()))
    }
}

fn row(label: Markup, judged: &Judgement) -> Row {
    Row::score(label, judged.measurement.estimate.score, judged.measurement.estimate.interval, judged.verdict)
}

fn answer<G: Game>(game: &G, report: &StudyReport, explanation: Option<&Explanation>) -> Markup {
    let StudyReport { findings, answers, names, .. } = report;
    let base = &findings.variants[0];
    let estimate = base.measurement.estimate;
    let sides = Player::BOTH.map(|side| names.side(side));
    let heading = html! {
        h1 { (base.title()) }
        (gauge(sides, estimate.score, estimate.interval, base.verdict, findings.settings.margin))
    };
    let start = game.start();
    let moves = base.measurement.profile.iter().flat_map(|profile| &profile.first_moves);
    let moves: Vec<_> = moves
        .map(|first| MoveScore {
            action: &first.action,
            score: first.score,
            is_proven: false,
            is_fairest: false,
        })
        .collect();
    let picture = if moves.is_empty() {
        figure("The start", &names.introduction(), board(&game.view(&start), "The start", html! {}))
    } else {
        let note = format!("The score for {} after each. {}", names.white(), names.introduction());
        figure("The first moves", &note, move_map(game, &start, names, &moves, findings.settings.margin))
    };
    let reasons = explanation.map(|explanation| explanation.reasons(names)).unwrap_or_default();
    let text = html! {
        (warnings(&answers.broken, true))
        h2 { "Why" }
        p.aim { (names.gloss(&names.aim)) }
        (bullets(&reasons))
        h2 { "What to change" }
        (bullets(&answers.change))
    };
    first_screen(&findings.variant, heading, picture, text)
}

fn ranking(findings: &Findings) -> Markup {
    let rows = findings.ranked().into_iter().chain(findings.unranked()).map(|judged| {
        let label = html! {
            (name(judged))
            @if let Some(rate) = judged.measurement.draw_rate { " " small { (percent(rate)) " drawn" } }
        };
        row(label, judged)
    });
    section(
        "The variants, nearest to even first",
        "Ranked by the largest edge that is not ruled out. A variant is fair when its whole interval lies in the \
         green band.",
        white_scores(&rows.collect::<Vec<_>>(), findings.settings.margin),
    )
}

fn how_to_play(findings: &Findings) -> Markup {
    let (variant, bot) = findings.to_play();
    let title = if variant == findings.variant { "Play it" } else { "Play the fairest" };
    let lead = match bot {
        Some(_) => "Run this in the report's folder, to meet a bot from this study.",
        None => "Run this in the report's folder, to meet the solver.",
    };
    section(title, lead, html! { pre { (findings.play_command(Path::new(""))) } })
}

fn skipped(findings: &Findings) -> Markup {
    let list = html! {
        @if !findings.skipped.is_empty() {
            ul {
                @for skipped in &findings.skipped { li { code { (skipped.change) } ": " (skipped.reason) } }
            }
        }
    };
    section("Left out", "These variants were asked for and not measured.", list)
}

fn method(findings: &Findings, recipe: &str) -> Markup {
    let method = &findings.settings.method;
    let start = match method.opening {
        0 => "the exact start".to_owned(),
        decisions => format!("openings of {decisions} random decisions"),
    };
    let lead = format!(
        "Unless the solver settled it, each variant had at least {} bots that share no weights and no games. Each played \
         each other in both seats, from {start}, with {} simulations a decision. The interval allows for how much the \
         bots differ, and for the luck of the games. A point is one percent of the score, and fair means within {} of \
         50%. A measured verdict is about the game at this level of play, and stronger players may find otherwise.",
        method.seeds,
        method.sims,
        points(findings.settings.margin)
    );
    let settings = toml::Table::try_from(&findings.settings).unwrap_or_default();
    let settings = settings.iter().map(|(key, value)| [key.clone(), value.to_string()]);
    let rows = settings.chain([["seed".to_owned(), findings.seed.to_string()]]);
    let body = html! {
        details { summary { "The study's settings" } (table(["key", "value"], rows)) }
        details { summary { "How each bot was trained" } pre { (recipe) } }
    };
    section("How it was measured", &lead, body)
}
