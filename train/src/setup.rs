//! What stays the same throughout a run: its games, where they come from, and the shape of what learns.

use std::sync::Arc;

use evenboard_agent::plumbing::Architecture;
use evenboard_env::Game;

use crate::config::keys::TrainingKeys;
use crate::dataset::DataReader;
use crate::first_network::architecture;
use crate::module::Module;
use crate::variants::{Builder, Variants};
use crate::{Config, TrainError};

pub(crate) enum Student {
    Own(Architecture),
    Module(Arc<dyn Module>),
}

pub(crate) struct Setup<G: Game> {
    /// In the run's encoding.
    pub game: G,
    pub settings: TrainingKeys,
    pub student: Student,
    pub variants: Variants<G>,
    /// The games are read from it, if there is one.
    pub data: Option<DataReader<G>>,
}

impl<G: Game> Setup<G> {
    pub fn new(
        game: &G,
        config: &Config,
        module: Option<Arc<dyn Module>>,
        build: Option<Builder<G>>,
    ) -> Result<Self, TrainError> {
        config.check_sources()?;
        let (student, variants) = match module {
            Some(module) => {
                if u16::try_from(game.encoding().actions - 1).is_err() {
                    return Err(TrainError::setting(
                        "module",
                        "the game has more than 65,536 action indices",
                    ));
                }
                (Student::Module(module), Variants::new(game, config, None, build)?)
            }
            None => {
                let architecture = architecture(game, &config.settings)?;
                let variants = Variants::new(game, config, Some(&architecture), build)?;
                (Student::Own(architecture), variants)
            }
        };
        let data = config.data.as_deref().map(|folder| DataReader::open(folder, game)).transpose()?;
        Ok(Self { game: game.clone(), settings: config.settings.clone(), student, variants, data })
    }

    /// Self-play of one variant by our own network.
    pub fn plain(game: &G, settings: &TrainingKeys, architecture: &Architecture) -> Self {
        Self {
            game: game.clone(),
            settings: settings.clone(),
            student: Student::Own(architecture.clone()),
            variants: Variants::only(game),
            data: None,
        }
    }

    /// That of our own network in one of the layouts. A module has none.
    pub fn architecture(&self, layout: u8) -> Option<&Architecture> {
        let Student::Own(own) = &self.student else { return None };
        Some(self.variants.adaptation(layout).map_or(own, |adaptation| &adaptation.architecture))
    }

    pub fn values_chance(&self) -> bool {
        match &self.student {
            Student::Own(architecture) => architecture.values_chance,
            Student::Module(_) => self.settings.network.values_chance && self.game.encoding().observes_chance,
        }
    }
}
