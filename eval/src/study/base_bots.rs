//! The bots of a study's base, for the explanation and the best response.

use std::path::{Path, PathBuf};

use evenboard_agent::Contestant;
use evenboard_agent::plumbing::AgentFile;

use evenboard_env::Game;

use super::cell::result_in;
use super::cell::runs::{bot_file, has_final_bots};
use super::cell::setup::seat;
use super::{CellSpec, Design, Measurement};
use crate::EvalError;
use crate::play::solved::fallback_player;

pub(super) struct Base {
    pub spec: CellSpec,
    pub folder: PathBuf,
    pub measurement: Measurement,
}

impl Base {
    /// The base as it was last measured, even if the study has since been asked for more.
    pub fn of(study: &Path, design: &Design) -> Result<Self, EvalError> {
        let folder = design.base_folder_in(study);
        let refuse = |reason: &str| {
            Err(EvalError::Setting(format!("the study in {} {reason}; resume it first", study.display())))
        };
        match result_in(&folder)? {
            None => refuse("has not measured its base yet"),
            Some((_, measurement)) if !has_final_bots(&folder, measurement.ordinary_bots()) => {
                refuse("has lost a bot of its base")
            }
            Some((spec, measurement)) => Ok(Self { spec, folder, measurement }),
        }
    }

    pub fn seat<G: Game>(&self, game: &G, number: usize) -> Result<Contestant<G>, EvalError> {
        let bot = AgentFile::load(bot_file(&self.folder, number))?;
        seat(game, &self.spec.method, number, &bot, self.spec.method.sims)
    }

    pub fn ordinary_players<G: Game>(&self, game: &G) -> Result<Vec<Contestant<G>>, EvalError> {
        (0..self.measurement.ordinary_bots()).map(|number| self.seat(game, number)).collect()
    }

    /// The perfect player if that is quick, since bots might contradict the proof. Otherwise its ordinary bots.
    pub fn players<G: Game>(&self, game: &G) -> Result<Vec<Contestant<G>>, EvalError> {
        let Measurement { proof, profile, .. } = &self.measurement;
        if proof.is_some() && profile.is_some() || self.measurement.ordinary_bots() == 0 {
            return Ok(vec![fallback_player(game)?]);
        }
        self.ordinary_players(game)
    }
}

/// The players of the base of the study in `folder`, as they played there.
pub fn base_players<G: Game>(
    folder: &Path,
    design: &Design,
    game: &G,
) -> Result<Vec<Contestant<G>>, EvalError> {
    Base::of(folder, design)?.players(game)
}
