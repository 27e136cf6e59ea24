//! What each change of the rules does, against the base.

use std::collections::BTreeSet;

use evenboard_env::Outcome;
use serde::Serialize;

use crate::Estimate;
use crate::stats::{Crosstable, Scores, contrast, unbounded_contrast};
use crate::study::design::layout::{Change, Layout, change_text};
use crate::study::{Judgement, Metric};

/// An ending that is rarer than this on both sides is not compared, so that it does not widen the other intervals.
const RARE_ENDING: f64 = 0.01;

/// A change in White's score, or in another metric.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Difference {
    /// Its size; for the score, positive where White gains.
    pub change: f64,
    /// Its interval. All those of a study's scores hold together 95% of the time, and so do all those of its other
    /// metrics.
    pub interval: [f64; 2],
    /// Whether the interval excludes zero.
    pub significant: bool,
    /// Its 95% interval for someone who asked about this change alone.
    pub own_interval: [f64; 2],
}

/// How a change of the rules was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// With bots that were trained on it from scratch.
    Scratch,
    /// With the base's bots fine-tuned on it, against the same bots fine-tuned on the base.
    Screened,
    /// From scratch, which bore out the large effect that screening showed.
    Confirmed,
    /// From scratch, which did not.
    Unconfirmed,
    /// The solver proved its result, and the base's.
    Solver,
}

/// What stands behind a change in the score, and what else the change does.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    /// How it was measured.
    pub measured: Basis,
    /// What perfect play gives with the change, if the solver proved that.
    pub proven_result: Option<Outcome>,
    /// False if the bots on either side may be too weak to speak for the game.
    pub reliable: bool,
    /// What screening gave, for an effect that was then measured from scratch.
    pub screened: Option<Difference>,
    /// Its effect on each other metric.
    pub side_effects: Vec<SideEffect>,
}

/// What a change of the rules does to a metric other than the score.
#[derive(Clone, Debug, Serialize)]
pub struct SideEffect {
    /// The metric.
    #[serde(rename = "figure")]
    pub metric: Metric,
    /// For [`Metric::Ending`], the game's name for the rule.
    pub ending: Option<String>,
    /// The metric without the change.
    pub from: f64,
    /// The difference that the change makes.
    #[serde(flatten)]
    pub difference: Difference,
    /// Whether it is significant, and large enough to matter.
    pub notable: bool,
}

/// What one option's value does.
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// The option.
    pub option: String,
    /// Its value, as in a variant's text.
    pub value: String,
    /// What the option is, in the game's words.
    pub meaning: String,
    /// The base with that value.
    pub variant: String,
    /// That variant's score less the base's, or less the control's if it is screened. Both are between ordinary players,
    /// unless both are proven.
    #[serde(flatten)]
    pub difference: Difference,
    /// The rest that is known of it.
    #[serde(flatten)]
    pub evidence: Evidence,
}

/// What several changes do together.
#[derive(Clone, Debug, Serialize)]
pub struct Combination {
    /// The changes, as `option=value,...`.
    pub options: String,
    /// The base with all of them.
    pub variant: String,
    /// That variant's score less the base's, or less the control's if it is screened. Both are between ordinary players,
    /// unless both are proven.
    #[serde(flatten)]
    pub difference: Difference,
    /// How far that is from the sum of the single effects; `None` if one of those was skipped.
    pub interaction: Option<Difference>,
    /// The rest that is known of it.
    #[serde(flatten)]
    pub evidence: Evidence,
}

/// One metric of one cell.
struct Observation {
    estimate: Estimate,
    /// For a cell that can be paired with others by run.
    paired: Option<Crosstable>,
}

/// The play by which cells are compared. A proof is never held against bots.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Play {
    Perfect,
    Ordinary,
}

impl Play {
    fn common_to(cells: &[&Judgement]) -> Self {
        if cells.iter().all(|judged| judged.proven) { Self::Perfect } else { Self::Ordinary }
    }
}

impl Observation {
    fn of(judged: &Judgement, play: Play, metric: Metric, ending: Option<&str>) -> Option<Self> {
        if play == Play::Perfect {
            return Some(Self { estimate: Self::of_perfect_play(judged, metric)?, paired: None });
        }
        let measured = &judged.measurement;
        let table = measured.tables.as_ref().and_then(|tables| tables.of(metric, ending));
        let estimate = match metric {
            Metric::Score => measured.ordinary.as_ref()?.estimate,
            _ => Estimate::of_table(table.as_ref()?),
        };
        Some(Self { estimate, paired: table.filter(|_| judged.screened) })
    }

    fn of_perfect_play(judged: &Judgement, metric: Metric) -> Option<Estimate> {
        let measured = &judged.measurement;
        match (metric, measured.proof.as_ref()?.result) {
            (Metric::Score, _) => Some(measured.estimate),
            (Metric::Draws, Some(_)) => Some(Estimate::exact(measured.draw_rate?)),
            (Metric::Draws, None) => {
                let profile = measured.profile.as_ref()?;
                Some(Estimate::over_games(Scores::of_results(
                    profile.draws,
                    0,
                    profile.games - profile.draws,
                )))
            }
            _ => None,
        }
    }
}

/// A weighted sum of readings, as one of `comparisons`. `peers` are the study's screened effects on the same metric.
fn difference(
    metric: Metric,
    terms: &[(f64, &Observation)],
    peers: &[Crosstable],
    comparisons: usize,
) -> Difference {
    let tables: Option<Vec<_>> =
        terms.iter().map(|&(weight, of)| Some((weight, of.paired.as_ref()?))).collect();
    let paired = tables.and_then(|tables| Crosstable::paired(&tables));
    let estimates: Vec<_> = terms.iter().map(|&(weight, of)| (weight, &of.estimate)).collect();
    let around = |(value, half_width): (f64, f64)| (value, [value - half_width, value + half_width]);
    let among = |comparisons| match &paired {
        Some(sum) => {
            let (change, interval) = around((sum.mean(), sum.half_width_among(peers, comparisons)));
            let most = if metric == Metric::Length {
                f64::MAX
            } else {
                terms.iter().map(|term| term.0.max(0.0)).sum()
            };
            (change, interval.map(|end| end.clamp(-most, most)))
        }
        None if metric == Metric::Length => around(unbounded_contrast(&estimates, comparisons)),
        None => contrast(&estimates, comparisons),
    };
    let (change, interval) = among(comparisons);
    Difference {
        change,
        interval,
        significant: interval[0] > 0.0 || interval[1] < 0.0,
        own_interval: among(1).1,
    }
}

/// The judged cells of a layout, with the base first.
pub(crate) struct Comparison<'a> {
    pub layout: &'a Layout,
    pub variants: &'a [Judgement],
    pub control: Option<&'a Judgement>,
}

impl Comparison<'_> {
    /// The change in the score for the variant at this index.
    pub fn score_difference(&self, index: usize) -> Option<Difference> {
        self.weighted_scores(&[(1.0, index)], self.comparisons())
    }

    /// `screened` has, for each index, what screening gave before it was confirmed.
    pub fn effects(&self, screened: &[Option<Difference>]) -> (Vec<Effect>, Vec<Combination>) {
        let indices = 1..self.variants.len();
        let others: Vec<_> = indices.clone().map(|index| self.other_metrics(index)).collect();
        let comparisons = others.iter().map(Vec::len).sum();
        let mut effects = Vec::new();
        let mut combinations = Vec::new();
        for (index, others) in indices.zip(others) {
            let entry = &self.layout.entries[index];
            let judged = &self.variants[index];
            let side_effect = |(metric, ending, [before, after]): OtherMetric| {
                let from = before.estimate.score;
                let peers = self.peers(metric, ending.as_deref());
                let difference = difference(metric, &[(1.0, &after), (-1.0, &before)], &peers, comparisons);
                SideEffect {
                    metric,
                    ending,
                    from,
                    difference,
                    notable: difference.significant && metric.matters(difference.change, from),
                }
            };
            // Fresh bots test only the few effects that screening picked.
            let difference = match screened[index] {
                Some(_) => self.weighted_scores(&[(1.0, index)], screened.iter().flatten().count()),
                None => self.score_difference(index),
            };
            let Some(difference) = difference else { continue };
            let evidence = Evidence {
                measured: match screened[index] {
                    _ if judged.proven && self.reference(&[index]).proven => Basis::Solver,
                    _ if judged.screened => Basis::Screened,
                    Some(first) if difference.significant && difference.change * first.change > 0.0 => {
                        Basis::Confirmed
                    }
                    Some(_) => Basis::Unconfirmed,
                    None => Basis::Scratch,
                },
                proven_result: judged.measurement.proof.as_ref().and_then(|proof| proof.result),
                reliable: [judged, self.reference(&[index]), &self.variants[0]]
                    .iter()
                    .all(|cell| cell.has_sound_bots()),
                screened: screened[index],
                side_effects: others.into_iter().map(side_effect).collect(),
            };
            let variant = entry.variant.clone();
            if let [(option, value)] = entry.changes.as_slice() {
                let meaning = self.layout.spec.option(option).map_or("", |option| option.help).to_owned();
                effects.push(Effect {
                    option: (*option).to_owned(),
                    value: value.clone(),
                    meaning,
                    variant,
                    difference,
                    evidence,
                });
                continue;
            }
            let interaction = self.parts(&entry.changes).and_then(|parts| {
                let terms: Vec<_> =
                    [(1.0, index)].into_iter().chain(parts.into_iter().map(|part| (-1.0, part))).collect();
                self.weighted_scores(&terms, self.comparisons())
            });
            combinations.push(Combination {
                options: change_text(&entry.changes),
                variant,
                difference,
                interaction,
                evidence,
            });
        }
        (effects, combinations)
    }

    /// What these variants are held against.
    fn reference(&self, indices: &[usize]) -> &Judgement {
        let are_screened = indices.iter().all(|&index| self.variants[index].screened);
        self.control.filter(|_| are_screened).unwrap_or(&self.variants[0])
    }

    /// A weighted sum of variants' effects on the score. `None` if no one kind of play was measured in all of them.
    fn weighted_scores(&self, terms: &[(f64, usize)], comparisons: usize) -> Option<Difference> {
        let (weights, indices): (Vec<f64>, Vec<usize>) = terms.iter().copied().unzip();
        let cells: Vec<_> =
            indices.iter().map(|&index| &self.variants[index]).chain([self.reference(&indices)]).collect();
        let play = Play::common_to(&cells);
        let scores: Vec<_> = cells
            .iter()
            .map(|judged| Observation::of(judged, play, Metric::Score, None))
            .collect::<Option<_>>()?;
        let weights = weights.iter().copied().chain([-weights.iter().sum::<f64>()]);
        Some(difference(
            Metric::Score,
            &weights.zip(&scores).collect::<Vec<_>>(),
            &self.peers(Metric::Score, None),
            comparisons,
        ))
    }

    fn comparisons(&self) -> usize {
        let interactions = self.layout.entries.iter().filter_map(|entry| self.parts(&entry.changes)).count();
        self.variants.len() - 1 + interactions
    }

    fn peers(&self, metric: Metric, ending: Option<&str>) -> Vec<Crosstable> {
        let table = |judged| Observation::of(judged, Play::Ordinary, metric, ending)?.paired;
        let Some(control) = self.control.and_then(table) else { return Vec::new() };
        let difference = |judged| Crosstable::paired(&[(1.0, &table(judged)?), (-1.0, &control)]);
        self.variants.iter().filter_map(difference).collect()
    }

    /// The indices of the single changes that make up several, if all were measured.
    fn parts(&self, changes: &[Change]) -> Option<Vec<usize>> {
        let alone = |change| {
            self.layout.entries.iter().position(|entry| entry.changes == std::slice::from_ref(change))
        };
        if changes.len() > 1 { changes.iter().map(alone).collect() } else { None }
    }

    fn other_metrics(&self, index: usize) -> Vec<OtherMetric> {
        let cells = [self.reference(&[index]), &self.variants[index]];
        let endings =
            cells.iter().flat_map(|judged| &judged.measurement.profile).flat_map(|profile| &profile.endings);
        let endings: BTreeSet<_> =
            endings.filter(|end| end.share >= RARE_ENDING).map(|end| &*end.ending).collect();
        let figures = [Metric::Draws, Metric::Length, Metric::Skill].map(|metric| (metric, None));
        let read = |(metric, ending): (Metric, Option<&str>)| {
            let [before, after] =
                cells.map(|judged| Observation::of(judged, Play::common_to(&cells), metric, ending));
            Some((metric, ending.map(str::to_owned), [before?, after?]))
        };
        figures
            .into_iter()
            .chain(endings.into_iter().map(|name| (Metric::Ending, Some(name))))
            .filter_map(read)
            .collect()
    }
}

/// A metric, the name of its ending if it has one, and its readings without a change and with it.
type OtherMetric = (Metric, Option<String>, [Observation; 2]);

impl Evidence {
    /// Its effect on the draws, the length or the skill, if that was measured.
    pub fn on(&self, metric: Metric) -> Option<&SideEffect> {
        self.side_effects.iter().find(|side| side.metric == metric)
    }

    /// The side effects that matter, unless the bots are too weak to tell.
    pub fn notable(&self) -> impl Iterator<Item = &SideEffect> {
        self.side_effects.iter().filter(|side| side.notable && self.reliable)
    }
}
