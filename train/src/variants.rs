//! The variants that one run plays, and how one set of weights serves them all.
//!
//! Variants whose inputs mean the same share a layout. Every other layout, such as another size of board, reads the
//! run's weights as a bot does when it is adapted, so each of its weights is a copy of one of the run's.

use std::sync::Arc;

use evenboard_agent::plumbing::{Architecture, Network};
use evenboard_agent::{Bot, PlayStyle};
use evenboard_env::{EnvError, Game, Variant};

use crate::{Config, TrainError};

pub(crate) type Builder<G> = fn(Variant) -> Result<G, EnvError>;

pub(crate) struct Variants<G> {
    /// For each equal part of the run, its games with their layouts.
    stages: Vec<Vec<(G, u8)>>,
    /// From layout 1 on, since 0 is the run's own.
    others: Vec<Adaptation>,
}

/// The network for another layout.
pub(crate) struct Adaptation {
    pub architecture: Architecture,
    /// For each of its parameters, the run's own that it copies.
    sources: Vec<Option<u32>>,
}

impl<G: Game> Variants<G> {
    pub fn only(game: &G) -> Self {
        Self { stages: vec![vec![(game.clone(), 0)]], others: Vec::new() }
    }

    /// `game` is the run's own, in its encoding. Without an `architecture`, all must have its layout.
    pub fn new(
        game: &G,
        config: &Config,
        architecture: Option<&Architecture>,
        build: Option<Builder<G>>,
    ) -> Result<Self, TrainError> {
        let Some(key) = config.mix.key() else { return Ok(Self::only(game)) };
        let refuse = |reason: String| TrainError::setting(key, reason);
        let build = build
            .ok_or_else(|| refuse("is only for `evenboard train`, or for `train_in` in Rust".to_owned()))?;
        let version = game.encoding().version;
        let mut layouts = vec![game.encoding()];
        let mut others = Vec::new();
        let mut place = |variant: Variant| {
            let built = build(variant.clone()).map_err(|error| format!("{variant}: {error}"))?;
            let other =
                built.in_encoding(version).ok_or_else(|| format!("{variant} has no encoding {version}"))?;
            let encoding = other.encoding();
            let is_shared = |own: &evenboard_env::Encoding| {
                own.shares_network_with(&encoding) && (architecture.is_some() || *own == encoding)
            };
            if let Some(layout) = layouts.iter().position(is_shared) {
                return Ok((other, layout as u8));
            }
            let architecture = architecture.ok_or_else(|| {
                format!(
                    "{variant} has other inputs or actions than {}, and a module has one shape",
                    game.variant()
                )
            })?;
            others.push(Adaptation::new(game, architecture, &other)?);
            layouts.push(encoding);
            Ok((other, others.len() as u8))
        };
        let stages = config.mix.stages(game.variant())?.into_iter();
        let stages =
            stages.map(|stage| stage.into_iter().map(&mut place).collect()).collect::<Result<_, _>>();
        Ok(Self { stages: stages.map_err(refuse)?, others })
    }

    /// Those that are played when this share of the run is over.
    pub fn at(&self, done: f64) -> &[(G, u8)] {
        &self.stages[((done * self.stages.len() as f64) as usize).min(self.stages.len() - 1)]
    }

    pub fn layouts(&self) -> usize {
        1 + self.others.len()
    }

    /// `None` for the run's own layout.
    pub fn adaptation(&self, layout: u8) -> Option<&Adaptation> {
        self.others.get(usize::from(layout).checked_sub(1)?)
    }

    /// The text of each.
    pub fn names(&self) -> Vec<String> {
        self.stages.iter().flatten().map(|(game, _)| game.variant().to_string()).collect()
    }
}

impl Adaptation {
    fn new<G: Game>(home: &G, own: &Architecture, other: &G) -> Result<Self, String> {
        // Adapting only copies weights, so a network whose weights are their own numbers shows where each one goes.
        let numbered = Network::new(own.clone(), |parameters| {
            parameters
                .iter_mut()
                .zip(1..)
                .for_each(|(parameter, number)| *parameter = f32::from_bits(number));
        });
        let bot = Bot::new(home, Arc::new(numbered), PlayStyle::default(), serde_json::Value::Null);
        let unfit = |_| format!("one network cannot play both {} and {}", home.variant(), other.variant());
        let adapted = bot.network_for(other).map_err(unfit)?;
        if u16::try_from(adapted.architecture().policy_rows).is_err() {
            return Err(format!("{} has more than {} policy rows", other.variant(), u16::MAX));
        }
        let sources = adapted.parameters().iter().map(|number| number.to_bits().checked_sub(1)).collect();
        Ok(Self { architecture: adapted.architecture().clone(), sources })
    }

    /// From a value for each of the run's parameters, one for each of its own.
    pub fn gather(&self, own: &[f32]) -> Vec<f32> {
        self.sources.iter().map(|source| source.map_or(0.0, |source| own[source as usize])).collect()
    }

    pub fn network(&self, own: &[f32]) -> Network {
        Network::new(self.architecture.clone(), |parameters| parameters.copy_from_slice(&self.gather(own)))
    }

    /// The way back: each of the run's values that has copies becomes their mean.
    pub fn scatter(&self, copies: &[f32], own: &mut [f32]) {
        let mut counts = vec![0.0; own.len()];
        for (source, copy) in self.sources.iter().zip(copies) {
            let Some(source) = source.map(|source| source as usize) else { continue };
            counts[source] += 1.0;
            own[source] += (copy - own[source]) / counts[source];
        }
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::{AnyGame, GameRng};

    use super::*;
    use crate::first_network::{architecture, in_run_encoding};

    #[test]
    fn another_size_reads_the_weights_as_an_adapted_bot_does_and_gives_its_changes_back() {
        let config = Config::load("hex:size=7").unwrap();
        let [home, other] = ["hex:size=7", "hex:size=9"]
            .map(|text| in_run_encoding(&AnyGame::parse(text).unwrap(), &config.settings).unwrap());
        let own = architecture(&home, &config.settings).unwrap();
        let network = Arc::new(Network::random(own.clone(), &mut GameRng::new(1)));
        let bot = Bot::new(&home, Arc::clone(&network), PlayStyle::default(), serde_json::Value::Null);
        let adaptation = Adaptation::new(&home, &own, &other).unwrap();
        let copies = adaptation.gather(network.parameters());
        assert_eq!(copies, bot.network_for(&other).unwrap().parameters());

        let mut changed = network.parameters().to_vec();
        adaptation.scatter(&Vec::from_iter(copies.iter().map(|copy| copy + 1.0)), &mut changed);
        // A weight of an input that the other board lacks has no copy.
        let is_copied = |place: usize| adaptation.sources.contains(&Some(place as u32));
        for (place, (new, old)) in changed.iter().zip(network.parameters()).enumerate().step_by(37) {
            assert!((new - old - f32::from(is_copied(place))).abs() < 1e-5, "weight {place}");
        }
    }
}
