//! What a study measures, and how: its settings, its variants, and the spec of each cell.

pub(crate) mod cell_spec;
pub(crate) mod layout;
pub(crate) mod settings;

use std::path::{Path, PathBuf};

use evenboard_env::{EnvError, GameSpec, Variant};
use serde::{Deserialize, Serialize};

use super::store::{self, FORMAT_VERSION};
use super::{CellSpec, Decide, Settings};
use crate::EvalError;

pub(crate) const DESIGN_FILE: &str = "design.json";

/// All that a study's findings depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    format_version: u32,
    /// The base variant, in canonical form.
    pub variant: String,
    /// Its options that were given their default, and that keep it when the option which it follows is varied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<String>,
    /// The seed that every bot's and every game's seed comes from.
    pub seed: u64,
    /// What is varied, and how it is measured.
    pub settings: Settings,
    /// How to train a bot, in whatever text the [`Trainer`](super::Trainer) reads.
    pub recipe: String,
    /// The hashes of the agents that the user brought, which play in place of trained bots.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub brought: Vec<String>,
}

impl Design {
    /// The folder of the base's cell.
    pub(crate) fn base_folder_in(&self, study: &Path) -> PathBuf {
        self.cell(&self.variant, false).folder_in(study)
    }

    /// The design of a new study.
    pub fn new(variant: &Variant, seed: u64, mut settings: Settings, recipe: String) -> Self {
        // It is settled now, so that adding seeds later does not take the best play away.
        if settings.method.decide == Decide::Auto {
            settings.method.decide = Decide::BestPlay;
        }
        let pinned = variant.pinned().into_iter().map(str::to_owned).collect();
        Self {
            format_version: FORMAT_VERSION,
            variant: variant.to_string(),
            pinned,
            seed,
            settings,
            recipe,
            brought: Vec::new(),
        }
    }

    /// The base variant as it was given.
    pub(crate) fn base(&self, spec: &GameSpec) -> Result<Variant, EnvError> {
        let canonical = Variant::parse(&self.variant, &[spec])?;
        self.pinned.iter().try_fold(canonical, |variant, option| variant.with(option, &variant.text(option)))
    }

    /// The design of the study in `folder`, if there is one.
    pub fn stored_in(folder: &Path) -> Result<Option<Self>, EvalError> {
        store::read_if_there(&folder.join(DESIGN_FILE))
    }

    /// The cell that trains this variant's bots from scratch. Only the base's goes on until it meets a goal.
    pub(crate) fn cell(&self, variant: &str, confirmation: bool) -> CellSpec {
        let method = &self.settings.method;
        let is_base = variant == self.variant && !confirmation;
        CellSpec {
            format_version: FORMAT_VERSION,
            variant: variant.to_owned(),
            confirmation,
            seed: self.seed,
            tuning: None,
            method: if is_base { method.clone() } else { method.without_goal() },
            recipe: self.recipe.clone(),
            margin: Some(self.settings.margin).filter(|_| is_base && method.decide != Decide::Nothing),
            proof_suffices: false,
            unit: None,
        }
    }

    /// The cell that fine-tunes the base's `bots` on a variant. On the base itself, it is the control.
    pub(crate) fn screening_cell(&self, variant: &str, bots: usize) -> CellSpec {
        let mut method = self.settings.method.for_screening(bots);
        method.solve &= variant != self.variant;
        CellSpec {
            tuning: Some(self.settings.screen_share),
            method,
            margin: None,
            ..self.cell(variant, false)
        }
    }
}
