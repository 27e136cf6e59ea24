//! Whether a study can be resumed with a design. Only trained bots and results constrain it, and a mere plan does
//! not.

use std::path::Path;

use evenboard_support::files::{DRAFT_PREFIX, names_in};
use evenboard_support::words::listed;

use super::cell::{result_in, work_in};
use super::design::layout::Layout;
use super::{CellSpec, Design};

/// The specs of a study's cells, as far as they have been worked on.
pub(crate) struct Work {
    /// Those with a bot or a result.
    begun: Vec<CellSpec>,
    /// Those with a result.
    measured: Vec<CellSpec>,
}

/// Whether the study in `folder` has trained or measured anything.
pub fn holds_work(folder: &Path) -> bool {
    !Work::in_study(folder).is_empty()
}

impl Work {
    /// A cell that cannot be read is left out here, and is named when the study comes to it.
    pub fn in_study(study: &Path) -> Self {
        let mut names = names_in(study);
        names.retain(|name| !name.starts_with(DRAFT_PREFIX));
        names.sort();
        let folders = || names.iter().map(|name| study.join(name));
        Self {
            begun: folders().filter_map(|folder| work_in(&folder).ok()?).collect(),
            measured: folders().filter_map(|folder| Some(result_in(&folder).ok()??.0)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.begun.is_empty()
    }

    /// Why `design`, whose variants are those of `layout`, cannot go on from the work that `earlier` did.
    pub fn conflict(&self, earlier: &Design, design: &Design, layout: &Layout) -> Option<String> {
        other_bots(earlier, design)
            .or_else(|| self.other_screen_share(design))
            .or_else(|| self.dropped_seeds(design))
            .or_else(|| self.dropped_variants(layout))
    }

    fn other_screen_share(&self, design: &Design) -> Option<String> {
        let mut shares = self.begun.iter().filter_map(|spec| spec.tuning);
        let share = shares.find(|&share| share != design.settings.screen_share)?;
        Some(format!("its screen_share is {share}"))
    }

    fn dropped_seeds(&self, design: &Design) -> Option<String> {
        let from_scratch = self.measured.iter().filter(|spec| spec.tuning.is_none());
        let had = from_scratch.map(|spec| spec.method.seeds).max()?;
        let seeds = design.settings.method.seeds;
        (seeds < had).then(|| format!("it has {had} seeds, and {seeds} would drop some"))
    }

    fn dropped_variants(&self, layout: &Layout) -> Option<String> {
        let mut dropped: Vec<_> = self.measured.iter().map(|spec| spec.variant.clone()).collect();
        dropped.retain(|variant| layout.entries.iter().all(|entry| entry.variant != *variant));
        dropped.sort();
        dropped.dedup();
        (!dropped.is_empty()).then(|| {
            format!(
                "it has measured {}, which would be dropped; repeat the earlier --vary too",
                listed(&dropped)
            )
        })
    }
}

/// Why the bots of the `earlier` design cannot serve `design`, if they cannot.
pub(crate) fn other_bots(earlier: &Design, design: &Design) -> Option<String> {
    if design.variant != earlier.variant {
        let [old_rules, new_rules] = [earlier, design].map(|design| design.variant.split(':').next());
        let [old_name, new_name] = [earlier, design].map(|design| design.variant.split([':', '@']).next());
        let is_edited = old_name == new_name && old_rules != new_rules;
        let advice = if is_edited {
            "; the rules were edited, so name another folder to study the new ones"
        } else {
            ""
        };
        Some(format!("it is a study of {}, not of {}{advice}", earlier.variant, design.variant))
    } else if design.brought != earlier.brought {
        Some("it has other agents; name another folder for these".to_owned())
    } else if design.seed != earlier.seed {
        Some(format!("its seed is {}, not {}", earlier.seed, design.seed))
    } else if design.recipe != earlier.recipe {
        let lines = earlier.recipe.lines().zip(design.recipe.lines()).find(|(then, now)| then != now);
        let detail = lines.map(|(then, now)| format!(" (`{then}`, not `{now}`)")).unwrap_or_default();
        Some(format!("its bots are trained otherwise{detail}"))
    } else {
        None
    }
}
