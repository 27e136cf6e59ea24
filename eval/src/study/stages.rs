//! The order of a study's cells. Which ones a stage has depends on what the stages before it found.

use std::path::Path;

use super::design::layout::{Layout, change_text};
use super::results::effects::Comparison;
use super::results::findings::{self, Cells};
use super::{CellSpec, Design, Findings, Judgement, Measurement};
use crate::EvalError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// The base, and the variants that are not screened.
    First,
    /// The control and the other variants.
    Screen,
    /// The largest screened effects, from scratch.
    Effects,
    /// The fairest variant again.
    Fairest,
}

pub(super) struct Stages<'a> {
    pub design: &'a Design,
    pub layout: &'a Layout,
    /// The study's.
    pub folder: &'a Path,
    /// Whether the solver settles the base at once, so that a variant which it also settles needs no bots.
    pub is_base_proven: bool,
}

/// How far the stored results reach.
pub(super) struct Progress {
    pub done: Vec<CellSpec>,
    /// The first stage that is not done, with the cells that it lacks.
    pub waiting: Option<(Stage, Vec<CellSpec>)>,
}

/// Why a walk through the stored results ended early.
enum Halt {
    Waiting(Stage, Vec<CellSpec>),
    Failed(EvalError),
}

impl Stages<'_> {
    pub fn progress(&self) -> Result<Progress, EvalError> {
        let mut done = Vec::new();
        let stored = |stage, cells: &[CellSpec]| {
            let mut results = Vec::new();
            let mut missing = Vec::new();
            for spec in cells {
                match spec.finished(&spec.folder_in(self.folder)).map_err(Halt::Failed)? {
                    Some(measurement) => {
                        results.push(measurement);
                        done.push(spec.clone());
                    }
                    None => missing.push(spec.clone()),
                }
            }
            if missing.is_empty() { Ok(results) } else { Err(Halt::Waiting(stage, missing)) }
        };
        let waiting = match self.walk(stored) {
            Ok(_) => None,
            Err(Halt::Waiting(stage, cells)) => Some((stage, cells)),
            Err(Halt::Failed(error)) => return Err(error),
        };
        Ok(Progress { done, waiting })
    }

    /// Asks `measure` for each stage's cells in turn, until it fails or all are known.
    pub fn walk<E>(
        &self,
        mut measure: impl FnMut(Stage, &[CellSpec]) -> Result<Vec<Measurement>, E>,
    ) -> Result<Findings, E> {
        let settings = &self.design.settings;
        let entries = &self.layout.entries;
        let mut judge = |stage, indices: &[usize], cell: &dyn Fn(&str) -> CellSpec| {
            let specs: Vec<_> = indices.iter().map(|&index| cell(&entries[index].variant)).collect();
            let judged = |((&index, spec), measurement): ((&usize, &CellSpec), Measurement)| {
                let change = change_text(&entries[index].changes);
                (index, Judgement::new(spec, spec.name_in(self.folder), measurement, change, settings.margin))
            };
            Ok(indices.iter().zip(&specs).zip(measure(stage, &specs)?).map(judged).collect::<Vec<_>>())
        };
        let from_scratch = |variant: &str| CellSpec {
            proof_suffices: self.is_base_proven && variant != self.design.variant,
            ..self.design.cell(variant, false)
        };

        let screened = self.screened_indices();
        let first: Vec<_> = (0..entries.len()).filter(|index| !screened.contains(index)).collect();
        let mut judged = judge(Stage::First, &first, &from_scratch)?;
        let mut control = None;
        let bots = judged[0].1.measurement.all_bots();
        if self.is_base_proven {
            // The solver will settle most of them.
            judged.extend(judge(Stage::Screen, &screened, &from_scratch)?);
        } else if !screened.is_empty() {
            let indices = [&[0], screened.as_slice()].concat();
            let mut tuned =
                judge(Stage::Screen, &indices, &|variant| self.design.screening_cell(variant, bots))?;
            control = Some(tuned.remove(0).1);
            judged.extend(tuned);
        }
        judged.sort_by_key(|&(index, _)| index);
        let variants = judged.into_iter().map(|(_, judged)| judged).collect();
        let mut cells = Cells { variants, control, screened: vec![None; entries.len()] };

        let largest = self.mark_largest_effects(&mut cells);
        for (index, confirmed) in judge(Stage::Effects, &largest, &from_scratch)? {
            cells.variants[index] = confirmed;
        }
        let fairest = Some(findings::fairest(&cells.variants));
        // The base was not picked for its score, and a change that is plainly unfair is not going to be advised.
        let is_flattered = |judged: &Judgement| !judged.proven && findings::may_be_fair(judged);
        let fairest =
            fairest.filter(|&index| self.confirms() && index > 0 && is_flattered(&cells.variants[index]));
        let confirmation =
            judge(Stage::Fairest, fairest.as_slice(), &|variant| self.design.cell(variant, true))?.pop();
        Ok(Findings::new(self.design, self.layout, cells, confirmation.map(|(_, judged)| judged)))
    }

    /// Cells like those that may follow this stage.
    pub fn after(&self, stage: Stage) -> Vec<CellSpec> {
        let settings = &self.design.settings;
        let screened = self.screened_indices();
        let mut cells = Vec::new();
        if stage < Stage::Screen && !screened.is_empty() {
            let cell = |&index: &usize| {
                self.design.screening_cell(&self.layout.entries[index].variant, settings.method.seeds)
            };
            cells.extend([0].iter().chain(&screened).map(cell));
        }
        let effects = if stage < Stage::Effects { settings.confirm_effects.min(screened.len()) } else { 0 };
        let fresh = effects + usize::from(stage < Stage::Fairest && self.confirms());
        // No folder has this name, so none of their bots is taken to be there.
        cells.extend(std::iter::repeat_n(self.design.cell("", true), fresh));
        cells
    }

    fn screened_indices(&self) -> Vec<usize> {
        let is_screened =
            |&index: &usize| self.design.settings.screen && self.layout.entries[index].is_tunable;
        (1..self.layout.entries.len()).filter(is_screened).collect()
    }

    fn confirms(&self) -> bool {
        self.design.settings.confirm && self.layout.entries.len() > 1
    }

    /// Notes what screening gave for the effects that are to be confirmed, and gives their indices.
    fn mark_largest_effects(&self, cells: &mut Cells) -> Vec<usize> {
        let settings = &self.design.settings;
        let variants = &cells.variants;
        let comparison = Comparison { layout: self.layout, variants, control: cells.control.as_ref() };
        let indices = (1..variants.len()).filter(|&index| variants[index].screened);
        let mut differences: Vec<_> =
            indices.filter_map(|index| Some((index, comparison.score_difference(index)?))).collect();
        // Its own interval is enough here, since the confirmation guards against a false effect.
        differences.retain(|(_, difference)| {
            difference.own_interval[0] * difference.own_interval[1] > 0.0
                && difference.change.abs() >= settings.margin
        });
        differences.sort_by(|a, b| b.1.change.abs().total_cmp(&a.1.change.abs()));
        differences.truncate(settings.confirm_effects);
        differences.iter().for_each(|&(index, difference)| cells.screened[index] = Some(difference));
        differences.into_iter().map(|(index, _)| index).collect()
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::{AnyGame, Player};

    use super::*;
    use crate::Estimate;
    use crate::study::{Rung, Settings};

    /// The names of each stage's cells, if komi=2 gives Black a large edge and komi=1 a small one.
    fn cells(untunable: &[usize]) -> Vec<Vec<String>> {
        let game = AnyGame::parse("first-to-8").unwrap();
        let settings = Settings { vary: vec!["komi=1,2".into()], screen: true, ..Settings::default() };
        let mut layout = Layout::new(game.variant(), &settings, AnyGame::new).unwrap();
        untunable.iter().for_each(|&index| layout.entries[index].is_tunable = false);
        let measured = |spec: &CellSpec| {
            let score = match spec.variant.chars().last() {
                Some('2') => 0.2,
                Some('1') => 0.5,
                _ => 0.52,
            };
            let estimate = Estimate { bots: 6, ..Estimate::exact(score) };
            let ordinary = Some(Rung::of_bots(32, estimate, 0.0));
            Measurement { ordinary, ..Measurement::bare(&spec.variant, estimate, None, Player::White) }
        };
        let design = Design::new(game.variant(), 1, settings, String::new());
        let mut names = Vec::new();
        let walked =
            Stages { design: &design, layout: &layout, folder: Path::new(""), is_base_proven: false }.walk(
                |_, cells| {
                    names.push(cells.iter().map(|cell| cell.name().replace("first-to-8", "base")).collect());
                    Ok::<_, ()>(cells.iter().map(measured).collect())
                },
            );
        assert_eq!(walked.unwrap().effects.len(), 2);
        names
    }

    #[test]
    fn screening_also_tunes_the_bots_that_the_best_play_added() {
        let game = AnyGame::parse("first-to-8").unwrap();
        let settings = Settings { vary: vec!["komi=1".into()], screen: true, ..Settings::default() };
        let layout = Layout::new(game.variant(), &settings, AnyGame::new).unwrap();
        let design = Design::new(game.variant(), 1, settings, String::new());
        let of_bots = |bots| Estimate { bots, ..Estimate::exact(0.5) };
        let base = Measurement {
            ordinary: Some(Rung::of_bots(32, of_bots(6), 0.0)),
            ..Measurement::bare(&design.variant, of_bots(11), None, Player::White)
        };
        let stages =
            Stages { design: &design, layout: &layout, folder: Path::new(""), is_base_proven: false };
        let screening_bots = stages.walk(|stage, cells| match stage {
            Stage::First => Ok(vec![base.clone()]),
            _ => Err(cells[0].method.seeds),
        });
        assert_eq!(screening_bots.err(), Some(11));
    }

    #[test]
    fn a_large_screened_effect_is_confirmed_and_another_encoding_is_trained_from_scratch() {
        let screened = cells(&[]);
        assert_eq!(screened[1], ["screen_base", "screen_base_komi=1", "screen_base_komi=2"]);
        assert_eq!(screened[0], ["base"]);
        assert_eq!(screened[2], ["base_komi=2"]);
        assert_eq!(screened[3], ["confirm_base_komi=1"]);
        let mixed = cells(&[2]);
        assert_eq!(mixed[0], ["base", "base_komi=2"]);
        assert_eq!(mixed[1].len(), 2);
        assert!(mixed[2].is_empty());
    }
}
