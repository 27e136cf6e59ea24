//! What each piece is worth: the weights with which differences in material best predict results.

use std::collections::{BTreeMap, BTreeSet};

use evenboard_support::words::listed;

use super::jackknife::{Keep, half_widths};
use super::regression::{Row, fit, logistic};
use super::results::{PieceValue, ScoreEstimate};
use super::trace::{GameTrace, Kind, Material};

/// A piece is valued only if its balance was upset, for a while, in this many games.
const MIN_UNEVEN_GAMES: usize = 30;
/// The commonest piece is the unit, unless the half-width of its weight is more than this share of it.
const MAX_UNIT_RELATIVE_ERROR: f64 = 0.5;
/// The ridge penalty. It is only large enough to keep a weight finite where a piece always wins.
pub(super) const MATERIAL_PENALTY: f64 = 0.05;

#[derive(Default)]
pub(super) struct Valuation {
    pub unit: Option<String>,
    pub values: BTreeMap<String, PieceValue>,
    pub note: Option<String>,
}

fn lead(material: &Material, kind: Kind) -> i32 {
    material.get(kind).map_or(0, |[white, black]| white - black)
}

/// White's lead in each of `kinds`, followed by the intercept.
pub(super) fn leads(kinds: &[Kind], material: &Material) -> Vec<(usize, f64)> {
    kinds
        .iter()
        .map(|kind| f64::from(lead(material, kind)))
        .chain([1.0])
        .enumerate()
        .filter(|&(_, lead)| lead != 0.0)
        .collect()
}

/// For each kind whose balance varies, the games in which it left its usual value for a while. A lead that a side
/// always has says nothing about the piece.
fn uneven_games(traces: &[GameTrace]) -> BTreeMap<Kind, usize> {
    let positions = || traces.iter().flat_map(|trace| &trace.settled);
    let kinds: BTreeSet<Kind> = positions().flat_map(Material::keys).copied().collect();
    let uneven = |kind: Kind| {
        let mut times = BTreeMap::<i32, usize>::new();
        positions().for_each(|material| *times.entry(lead(material, kind)).or_default() += 1);
        let (usual, _) = times.into_iter().max_by_key(|&(_, times)| times)?;
        let differs = |trace: &&GameTrace| trace.settled.iter().any(|material| lead(material, kind) != usual);
        Some((kind, traces.iter().filter(differs).count())).filter(|&(_, games)| games > 0)
    };
    kinds.into_iter().filter_map(uneven).collect()
}

pub(super) fn valuation(traces: &[GameTrace]) -> Valuation {
    let uneven = uneven_games(traces);
    if uneven.is_empty() {
        return Valuation::default();
    }
    let kinds: Vec<_> = uneven.keys().copied().collect();
    let is_seen = |kind: &Kind| uneven[kind] >= MIN_UNEVEN_GAMES;
    let at_start =
        |&index: &usize| traces[0].first_material.get(kinds[index]).map(|[white, black]| white + black);
    let withheld = |reason: &str| Valuation {
        note: Some(format!("No piece is valued: {reason}.")),
        ..Valuation::default()
    };
    let Some(commonest) = (0..kinds.len()).filter(|&index| is_seen(&kinds[index])).max_by_key(at_start)
    else {
        return withheld("too few games had a lasting difference in material");
    };

    let rows = traces.iter().flat_map(|trace| {
        let row =
            |material| Row { features: leads(&kinds, material), score: trace.colour_score, weight: 1.0 };
        trace.settled.iter().map(row).map(|row| (trace.played.seating, row)).collect::<Vec<_>>()
    });
    let rows: Vec<_> = rows.collect();
    let penalties = vec![MATERIAL_PENALTY; kinds.len() + 1];
    let refit = |keep: &Keep, from: Vec<f64>| {
        fit(
            &rows.iter().filter(|(game, _)| keep(*game)).map(|(_, row)| row).collect::<Vec<_>>(),
            &penalties,
            from,
        )
    };
    let weights = refit(&|_| true, vec![0.0; penalties.len()]);
    let seatings: Vec<_> = traces.iter().map(|trace| trace.played.seating).collect();
    let weight_widths = half_widths(&seatings, |keep| refit(keep, weights.clone()));
    let relative_error = |&index: &usize| weight_widths[index] / weights[index].max(f64::MIN_POSITIVE);
    // The unit's error enters every value, so a poorly known unit is replaced by the best known piece.
    let surest = (0..kinds.len())
        .filter(|&index| is_seen(&kinds[index]))
        .min_by(|a, b| relative_error(a).total_cmp(&relative_error(b)));
    let unit = surest.filter(|_| relative_error(&commonest) > MAX_UNIT_RELATIVE_ERROR).unwrap_or(commonest);
    if relative_error(&unit) >= 1.0 {
        return withheld("having more of one was not shown to help");
    }
    let ratios = |weights: Vec<f64>| weights.iter().map(|weight| weight / weights[unit]).collect();
    let ratio_widths = half_widths(&seatings, |keep| ratios(refit(keep, weights.clone())));

    let mut values = BTreeMap::new();
    let mut unknown = Vec::new();
    for (index, kind) in kinds.iter().enumerate() {
        let weight = weights[index];
        let value = weights[index] / weights[unit];
        let half_width = ratio_widths[index];
        if is_seen(kind) && half_width <= value.abs().max(1.0) {
            let interval = [-1.0, 1.0].map(|side| logistic(weight + side * weight_widths[index]));
            let ahead = ScoreEstimate { score: logistic(weight), interval };
            values.insert(
                (*kind).to_owned(),
                PieceValue { value, interval: [value - half_width, value + half_width], ahead },
            );
        } else {
            unknown.push(format!("the {kind}"));
        }
    }
    let note =
        (!unknown.is_empty()).then(|| format!("There were too few games to value {}.", listed(&unknown)));
    Valuation { unit: Some(kinds[unit].to_owned()), values, note }
}
