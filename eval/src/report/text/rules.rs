//! Which rules matter?

use evenboard_env::{Outcome, Player};
use evenboard_support::words::{counted, listed, points};

use super::commands::Place;
use super::verdict::proven_result;
use crate::explain::Names;
use crate::study::{Basis, Difference, Evidence, Findings, Metric, SideEffect};

const NAMED: usize = 3;

type Change<'a> = (String, Difference, &'a Evidence);

/// `has_options` is whether the game declares any that `--screen` would try.
pub(super) fn which_matter(
    findings: &Findings,
    sides: &Names,
    has_options: bool,
    place: Place,
) -> Vec<String> {
    if findings.variants.len() == 1 {
        let has_tried = findings.settings.screen || !findings.settings.vary.is_empty();
        return vec![if has_options && !has_tried {
            place.resume("No rule was varied. To try every option that the game declares", "--screen")
        } else {
            "No rule was varied, and the game declares no option to try.".to_owned()
        }];
    }
    let mut sentences = proofs(findings, sides);
    // Two proofs have been compared in words, and differ by no number that a reader could use.
    let mut changes = findings.differences();
    changes.retain(|(.., evidence)| evidence.measured != Basis::Solver || evidence.proven_result.is_none());
    let (unconfirmed, others): (Vec<_>, Vec<_>) =
        changes.iter().cloned().partition(|(.., evidence)| evidence.measured == Basis::Unconfirmed);
    let (mut significant, rest): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|(_, difference, _)| difference.significant);
    significant.sort_by(|a, b| b.1.change.abs().total_cmp(&a.1.change.abs()));
    let mut explained = Vec::new();
    sentences.extend(
        significant.iter().take(NAMED).map(|change| effect_sentence(findings, sides, change, &mut explained)),
    );
    if significant.len() > NAMED {
        sentences.push(format!("The score also moves with {}.", names(&significant[NAMED..])));
    }

    if !unconfirmed.is_empty() {
        sentences.push(format!(
            "A quick test showed an effect of {}, which fresh bots did not confirm.",
            names(&unconfirmed)
        ));
    }

    let mut with_side_effects: Vec<_> =
        changes.iter().filter_map(|(name, _, evidence)| Some((name, largest(evidence)?))).collect();
    with_side_effects.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
    sentences.extend(
        with_side_effects
            .iter()
            .take(NAMED)
            .map(|(name, side)| format!("Setting {name} takes {}.", side.words())),
    );
    if with_side_effects.len() > NAMED {
        let more = counted((with_side_effects.len() - NAMED) as u64, "more change");
        sentences.push(format!("The draws, length, endings or skill also differ for {more}."));
    }

    let is_small = |(_, difference, evidence): &Change| {
        evidence.reliable && largest_plausible(difference) <= 2.0 * findings.settings.margin
    };
    let (small, mut open): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_small);
    open.retain(|(.., evidence)| evidence.proven_result.is_none());
    match small.iter().map(|(_, difference, _)| largest_plausible(difference)).reduce(f64::max) {
        Some(0.0) => sentences.push(format!("The score stays the same with {}.", names(&small))),
        Some(most) => {
            sentences.push(format!("The score moves by at most {} with {}.", points(most), names(&small)))
        }
        None => {}
    }
    if !open.is_empty() {
        sentences.push(format!("The study cannot tell whether the score moves with {}.", names(&open)));
    }
    sentences
}

/// The changes for which the solver proved who wins.
fn proofs(findings: &Findings, sides: &Names) -> Vec<String> {
    let sentence = |result: Outcome| {
        let proven = findings.variants.iter().skip(1).filter(|judged| judged.forced_result() == Some(result));
        let changes: Vec<_> = proven.map(|judged| described(findings, &judged.change)).collect();
        let as_before = if findings.variants[0].forced_result() == Some(result) { ", as before" } else { "" };
        let changes = match &changes[..] {
            [] => return None,
            few if few.len() <= NAMED => few.join(" or "),
            many => format!("any of {} changes", many.len()),
        };
        Some(format!("With {changes}, {}{as_before}.", proven_result(result, sides)))
    };
    [Outcome::White, Outcome::Draw, Outcome::Black].into_iter().filter_map(sentence).collect()
}

fn described(findings: &Findings, change: &str) -> String {
    findings.effect(change).map_or(change.to_owned(), |effect| format!("{change} ({})", effect.meaning))
}

/// Says what an option is, unless it is among those `explained`.
fn effect_sentence(
    findings: &Findings,
    sides: &Names,
    (name, Difference { change, .. }, evidence): &Change,
    explained: &mut Vec<String>,
) -> String {
    let effect = findings.effect(name).filter(|effect| !explained.contains(&effect.option));
    explained.extend(effect.map(|effect| effect.option.clone()));
    let meaning = effect.map(|effect| format!(" ({})", effect.meaning)).unwrap_or_default();
    let mark = match evidence.measured {
        _ if !evidence.reliable => ", but that is unreliable, since the bots may be too weak",
        Basis::Screened => ", by a quick test alone",
        Basis::Confirmed => ", confirmed with fresh bots",
        Basis::Scratch | Basis::Unconfirmed | Basis::Solver => "",
    };
    let side = sides.side(if *change > 0.0 { Player::White } else { Player::Black });
    format!("Setting {name}{meaning} helps {side}{mark}.")
}

fn names(changes: &[Change]) -> String {
    if changes.len() > NAMED + 1 {
        return counted(changes.len() as u64, "change");
    }
    listed(&changes.iter().map(|(name, ..)| name.clone()).collect::<Vec<_>>())
}

/// The largest change that is not ruled out.
fn largest_plausible(difference: &Difference) -> f64 {
    difference.interval[0].abs().max(difference.interval[1].abs())
}

fn size(side: &SideEffect) -> f64 {
    side.metric.size(side.difference.change, side.from)
}

/// An ending that gives way to another often only changes its name, so endings come last.
fn largest(evidence: &Evidence) -> Option<&SideEffect> {
    let rank = |side: &SideEffect| size(side) - f64::from(side.metric == Metric::Ending);
    evidence.notable().max_by(|a, b| rank(a).total_cmp(&rank(b)))
}
