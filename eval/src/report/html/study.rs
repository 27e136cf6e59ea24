//! The page of a study: the answer, how the game is won, and then behind a fold the statistics.

use std::path::Path;

use evenboard_env::Game;
use evenboard_support::words::points;
use maud::{Markup, html};

use super::boards::{board, piece_art};
use super::effects::effects;
use super::elements::{bullets, chips, figure, first_screen, page, section, table, warnings};
use super::explanation::{notes, sections};
use super::intervals::{Row, gauges, scores_of};
use super::maps::move_map;
use super::variant::{checks, evidence};
use crate::explain::{Explanation, Names, uncapitalised};
use crate::report::{Place, Standing, StudyReport};
use crate::study::{Findings, Judgement, WarningKind};

pub(crate) fn study_page<G: Game>(folder: &Path, base: &G, report: &StudyReport, recipe: &str) -> String {
    let StudyReport { findings, answers, subject, .. } = report;
    let names = &subject.names;
    let explanation = findings.told_explanation();
    let has_changes = findings.variants.len() > 1;
    let others = html! {
        @for judged in findings.variants.iter().skip(1).chain(findings.unranked()) {
            details.variant { summary { (name(judged)) } (evidence(folder, judged, names, &findings.settings)) }
        }
    };
    let body = html! {
        (piece_art())
        (answer(base, report, explanation.as_ref()))
        @if has_changes { (standings(findings, names, &answers.rules)) }
        (skipped(findings))
        @if let Some(explanation) = &explanation { (sections(base, names, explanation, 0)) }
        (what_next(findings, if has_changes { &[] } else { &answers.rules }))
        details.statistics {
            summary { "The statistics" }
            (section("How sure are we?", "", bullets(&answers.sure)))
            @if has_changes { (effects(findings)) }
            (section("The checks on the rules as they are", "", checks(folder, &findings.variants[0], names, &findings.settings)))
            (section("The other measurements", "", others))
            @if let Some(explanation) = &explanation { (notes(explanation)) }
            (method(findings, recipe))
        }
    };
    page("Balance study", &findings.variant, body)
}

fn name(judged: &Judgement) -> Markup {
    html! {
        code { (judged.label()) }
        @if judged.rank.is_none() && !judged.screened { " again, with fresh bots" }
        " " (chips(judged.marks()))
    }
}

fn answer<G: Game>(game: &G, report: &StudyReport, explanation: Option<&Explanation>) -> Markup {
    let StudyReport { findings, answers, subject, .. } = report;
    let names = &subject.names;
    let base = &findings.variants[0];
    let margin = findings.settings.margin;
    let heading = html! {
        h1 { (base.title(names)) }
        @if let Some(known) = base.what_is_known(names, margin) { p.known { (known) } }
        (gauges(base.levels().into_iter().map(|level| (names, level)), margin))
    };
    let moves = &base.measurement.first_move_values;
    let picture = if moves.is_empty() {
        figure("The start", &names.introduction(), board(&game.view(&game.start()), "The start", html! {}))
    } else {
        let are_results = moves.iter().all(|value| value.proven && [0.0, 0.5, 1.0].contains(&value.score));
        let note = if are_results {
            format!("The result for {} after each, with perfect play.", names.white())
        } else {
            format!("The score for {} after each, out of 100.", names.white())
        };
        let note = format!("{note} {}", names.introduction());
        let state = &base.measurement.first_move_state(game);
        let title = match base.measurement.first_move_position {
            Some(_) => "The first moves after the favourite set-up",
            None if game.is_setting_up(state) => "The first step of the set-up",
            None => "The first moves",
        };
        figure(title, &note, move_map(game, state, names, moves, margin))
    };
    // The heading tells of an open question and of a wide interval.
    let is_urgent = |kind: WarningKind| {
        kind.is_serious() && !matches!(kind, WarningKind::Open | WarningKind::Wide)
            || matches!(kind, WarningKind::Drawish | WarningKind::Repetitive)
    };
    let doubts =
        base.shown_warnings().filter(|warning| is_urgent(warning.kind())).map(|warning| warning.plain_text());
    let doubts: Vec<_> = findings.random_opening().into_iter().chain(doubts).collect();
    let aim = names.has_short_aim().then(|| format!("The aim: {}", uncapitalised(&names.gloss(&names.aim))));
    let reasons = explanation.iter().flat_map(|explanation| explanation.reasons(names));
    let reasons: Vec<_> = aim.into_iter().chain(subject.first_moves.clone()).chain(reasons).collect();
    let text = html! {
        (warnings(&answers.broken, true))
        (warnings(&doubts, false))
        h2 { "What to change" }
        (bullets(&answers.change))
        @if !reasons.is_empty() { h2 { "Why it comes out so" } (bullets(&reasons)) }
    };
    first_screen(&findings.variant, heading, picture, text)
}

fn standings(findings: &Findings, names: &Names, sentences: &[String]) -> Markup {
    let row = |standing: &Standing| {
        let change = &standing.judged.change;
        let label = html! {
            @if change.is_empty() { b { "the rules as they are" } } @else { code { (change) } }
            @if let Some(effect) = findings.effect(change) { span.meaning { (effect.meaning) } }
            span.meaning { (standing.remarks(names).join(", ")) }
        };
        Row::score(label, standing.estimate.score, standing.estimate.interval, standing.verdict)
    };
    let rows: Vec<_> = findings.standings().iter().map(row).collect();
    let lead = format!(
        "The score for {} {}, the nearest to even first. A change is fair when its whole bar lies in the green band.",
        names.white(),
        findings.level_of_standings()
    );
    let body = html! { (scores_of(names, &rows, findings.settings.margin)) (bullets(sentences)) };
    section("The changes that were tried", &lead, body)
}

fn what_next(findings: &Findings, on_rules: &[String]) -> Markup {
    let (variant, bot) = findings.to_play();
    let game = if variant == findings.variant { "it" } else { "the fairest" };
    let opponent = if bot.is_some() { "a bot from this study" } else { "the solver" };
    let play = format!(
        "To play {game} against {opponent}, run in the report's folder: `{}`",
        findings.play_command(Place::Inside)
    );
    section("What next", "", bullets(&[&[play], on_rules].concat()))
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
    let lead = format!(
        "A variant's bots share no weights and no training games, and each plays each other in both seats. An interval \
         holds the truth 95% of the time, and allows for how much the bots differ and for the luck of the games. A point \
         is one percent of the score, and fair means within {} of 50%. Unless it is proven, a verdict is about the game \
         at the level of play that was reached, and stronger players may find otherwise.",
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
