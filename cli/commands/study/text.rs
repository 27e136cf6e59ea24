//! A study in the terminal.

use std::path::Path;

use evenboard_eval::report::StudyReport;
use evenboard_eval::study::{
    Cost, Decide, Design, Difference, Evidence, Findings, Judgement, Measurement, SideEffect, Trend,
};
use evenboard_support::words::{counted, known_range, listed, signed, size};
use evenboard_train::Budget;

use crate::commands::balance::profile_text;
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
    match measured.proof {
        Some(_) => format!("White scores {}: {verdict}, proven", percent(measured.estimate.score)),
        None => format!(
            "White scores {} ({}): {verdict}",
            percent(measured.estimate.score),
            known_range(measured.estimate.interval)
        ),
    }
}

pub fn findings(StudyReport { findings, answers, .. }: &StudyReport, folder: &Path) -> String {
    let judged = findings.ranked().into_iter().chain(findings.unranked());
    let mut text = format!("{}\n\n", findings.variant);
    for (question, answer) in answers.with_questions() {
        text += &format!("{question}\n  {}\n\n", answer.join("\n  "));
    }
    text += &table(
        ["rank", "variant", "White", "95% interval", "verdict", "draws", "notes"],
        judged.map(ranked_row),
    );
    text += &effects(findings);
    for skipped in &findings.skipped {
        text += &format!("skipped {}: {}\n", skipped.change, skipped.reason);
    }
    text += &evidence(&findings.variants[0], &findings.settings.method.reference);

    text + &format!(
        "\nReport: {}\nPlay {}: {}\nSeed {}, evenboard {}.",
        folder.join("report.html").display(),
        if findings.to_play().0 == findings.variant { "it" } else { "the fairest" },
        findings.play_command(folder),
        findings.seed,
        findings.version
    )
}

fn effects(findings: &Findings) -> String {
    let changes = findings.differences();
    if changes.is_empty() {
        return String::new();
    }
    let rows =
        changes.iter().map(|(name, difference, evidence)| effect_row(name.clone(), *difference, evidence));
    let interactions = findings.combinations.iter();
    let interactions = interactions.filter_map(|set| {
        Some(effect_row(format!("{} (interaction)", set.options), set.interaction?, &set.evidence))
    });
    let control = if findings.control.is_some() {
        "A screened effect is against the control: the base's bots after as much extra training on the base.\n"
    } else {
        ""
    };
    let others = changes.iter().filter_map(|(name, _, evidence)| {
        let notable: Vec<_> = evidence.notable().map(SideEffect::words).collect();
        (!notable.is_empty()).then(|| format!("{name} takes {}.\n", listed(&notable)))
    });
    format!(
        "\nEffects on White's score, in points: from 50% to 55% is 5. The intervals hold together 95% of the time.\n{control}{}{}",
        table(["change", "effect", "interval", "", "notes"], rows.chain(interactions)),
        others.collect::<String>()
    )
}

fn ranked_row(judged: &Judgement) -> [String; 7] {
    let measured = &judged.measurement;
    [
        judged.rank.map_or(if judged.screened { "" } else { "again" }.to_owned(), |rank| rank.to_string()),
        judged.label().to_owned(),
        percent(measured.estimate.score),
        if judged.proven { "exact".to_owned() } else { known_range(measured.estimate.interval) },
        judged.verdict.to_string(),
        measured.draw_rate.map(percent).unwrap_or_default(),
        judged.marks().join(", "),
    ]
}

fn effect_row(
    name: String,
    difference @ Difference { change, significant, .. }: Difference,
    evidence: &Evidence,
) -> [String; 5] {
    let side = if change > 0.0 { "helps White" } else { "helps Black" };
    [
        name,
        signed(change),
        difference.range(),
        if significant { side } else { "" }.to_owned(),
        evidence.marks().join(", "),
    ]
}

fn evidence(base: &Judgement, reference: &str) -> String {
    let measured = &base.measurement;
    let mut rows: Vec<_> = measured
        .ladder
        .iter()
        .map(|rung| (format!("White at {}", rung.level), Some(rung.estimate)))
        .collect();
    if let Some(checks) = &measured.diagnostics {
        rows.extend([
            ("White in self-play".to_owned(), Some(checks.self_play)),
            ("White after random openings".to_owned(), checks.varied_openings),
            ("bots against less search".to_owned(), checks.skill),
            (format!("bots against {reference}"), Some(checks.strength)),
        ]);
    }
    let rows = rows.into_iter().filter_map(|(name, estimate)| {
        estimate.map(|estimate| [name, percent(estimate.score), known_range(estimate.interval)])
    });
    let notes: String = base.shown_warnings().map(|warning| format!("note: {}\n", warning.text())).collect();
    let trends = measured.trends.iter().map(Trend::words);
    let trends = if measured.trends.is_empty() {
        String::new()
    } else {
        format!("\n{}", table(["has it settled?", "", ""], trends))
    };
    let games = measured.profile.as_ref().map(|profile| {
        format!(
            "\nIts {} games, {} of them distinct:\n{}",
            profile.games,
            profile.distinct_games,
            profile_text(profile, true)
        )
    });
    format!(
        "\n{}{trends}{notes}{}",
        table(["checks on the base", "score", "95% interval"], rows),
        games.unwrap_or_default()
    )
}
