//! The games of one round as samples, whether they are played or read from a data set.

use std::ops::Range;
use std::time::{Duration, Instant};

use evenboard_agent::{AgentError, Bot, Contestant};
use evenboard_env::{Game, Outcome};
use rayon::prelude::*;

use crate::first_network::{first_network, in_run_encoding};
use crate::replay::Sample;
use crate::selfplay::{Diagnostics, Inference, PlayedGame, Table, samples};
use crate::setup::Setup;
use crate::{Config, TrainError};

pub(crate) struct FinishedGame {
    pub samples: Vec<Sample>,
    pub outcome: Outcome,
    pub length: usize,
    pub evaluations: u64,
    pub diagnostics: Diagnostics,
}

/// What the games of one round share.
pub(crate) struct Collector<'a, G: Game> {
    setup: &'a Setup<G>,
    /// The variants take turns. Each comes with its layout, and a run on a data set has none.
    tables: Vec<(u8, Table<G>)>,
}

impl<'a, G: Game> Collector<'a, G> {
    /// For the round that begins when `done` of the run is over. `inference` gives the player for a layout.
    pub fn new(
        setup: &'a Setup<G>,
        done: f64,
        shaping: f32,
        opponent: Option<&Contestant<G>>,
        inference: impl Fn(u8) -> Inference<G>,
    ) -> Self {
        let mut tables: Vec<(u8, Table<G>)> = Vec::new();
        for (game, layout) in setup.variants.at(done).iter().filter(|_| setup.data.is_none()) {
            let shared =
                tables.iter().find(|(own, _)| own == layout).map(|(_, table)| table.inference.clone());
            let table = Table {
                game: game.clone(),
                inference: shared.unwrap_or_else(|| inference(*layout)),
                keeps_chance: setup.values_chance(),
                shaping,
                opponent: opponent.cloned(),
            };
            tables.push((*layout, table));
        }
        Self { setup, tables }
    }

    /// How many games are played together.
    pub fn batch_len(&self) -> u64 {
        self.tables
            .iter()
            .map(|(_, table)| table.inference.batch_len(&self.setup.settings))
            .max()
            .unwrap_or(1)
    }

    /// The games with these numbers, in that order.
    pub fn play(&self, numbers: Range<u64>) -> Result<Vec<FinishedGame>, AgentError> {
        let Setup { game, settings, data, .. } = self.setup;
        if let Some(data) = data {
            let read = |number| Ok(self.finish(game, 0, data.game(number, self.setup.values_chance())?));
            return numbers.map(read).collect();
        }
        let mut played = Vec::new();
        for (turn, (layout, table)) in (0..).zip(&self.tables) {
            let own: Vec<_> =
                numbers.clone().filter(|number| number % self.tables.len() as u64 == turn).collect();
            if !own.is_empty() {
                played
                    .extend(table.play(settings, &own)?.into_iter().map(|each| (&table.game, *layout, each)));
            }
        }
        played.sort_by_key(|(_, _, each)| each.number);
        Ok(played.into_par_iter().map(|(game, layout, each)| self.finish(game, layout, each)).collect())
    }

    fn finish(&self, game: &G, layout: u8, played: PlayedGame<G::State>) -> FinishedGame {
        let PlayedGame { outcome, length, evaluations, end, moments, diagnostics, .. } = played;
        let architecture = self.setup.architecture(layout);
        let samples =
            samples(game, architecture, layout, moments, &end, self.setup.settings.targets.symmetries);
        FinishedGame { samples, outcome, length, evaluations, diagnostics }
    }
}

/// The rate of self-play on this thread, search and targets included. A `bot` lends its weights, since a trained
/// network plays other positions than a random one.
pub fn evaluations_per_second<G: Game>(
    game: &G,
    config: &Config,
    bot: Option<&Bot>,
    duration: Duration,
) -> Result<f64, TrainError> {
    let settings = &config.settings;
    let game = &bot.map_or_else(|| in_run_encoding(game, settings), |bot| Ok(bot.in_own_encoding(game)))?;
    let network = bot.map_or_else(|| first_network(game, config), |bot| Ok(bot.network_for(game)?))?;
    let setup = Setup::plain(game, settings, network.architecture());
    let collector = Collector::new(&setup, 0.0, 0.0, None, |_| Inference::of_network(&network, settings));
    let began = Instant::now();
    let numbers = (0..).take_while(|&number| number == 0 || began.elapsed() < duration);
    let mut evaluations = 0;
    for number in numbers {
        evaluations += collector.play(number..number + 1)?.iter().map(|game| game.evaluations).sum::<u64>();
    }
    Ok(evaluations as f64 / began.elapsed().as_secs_f64())
}
