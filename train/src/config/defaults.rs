//! The config that suits a game before the user has given any key.

use std::path::Path;

use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::GameProfile;
use evenboard_support::toml_file::TomlFile;

use super::keys::{NetworkKeys, TrainingKeys};
use super::recipe::recipe;
use super::sizing::Sizing;
use super::{Budget, Config};
use crate::TrainError;

/// A study needs many bots, so each gets this share of the games of a single run.
const STUDY_SHARE: f64 = 0.125;
/// A small game is soon learned, so a bot gets at most this many games for each digit in the size of its tree, and in a
/// tiny one this many for the square of the digits.
const GAMES_FOR_A_DIGIT: f64 = 300.0;
const GAMES_FOR_A_SQUARED_DIGIT: f64 = 40.0;
const FEWEST_STUDY_GAMES: f64 = 200.0;
/// The windows here and in presets are meant for boards of up to this many cells.
const WINDOW_CELLS: usize = 64;
/// What a game costs a module cannot be foreseen.
const MODULE_BUDGET: Budget = Budget::Minutes(10.0);
/// How often a run reads a data set, and how often it then learns from each position.
const DATA_PASSES: u64 = 2;
const DATA_REUSE: f64 = 4.0;

/// What a bot is trained for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// To play well, by self-play.
    Run,
    /// To beat one fixed opponent.
    BestResponse,
    /// To judge the game, as one of many.
    Study,
}

impl Config {
    /// The defaults for a game: the recipe for its profile, and then its preset if the catalogue has one.
    pub(crate) fn defaults<G: Game>(
        game: &G,
        purpose: Purpose,
        catalogue: &Catalogue<G>,
    ) -> Result<Self, TrainError> {
        let mut config = Self::general(game.variant());
        let profile = GameProfile::measure(game);
        (config.settings, config.budget) = recipe(game, &profile);
        if let Some(preset) = catalogue.preset(game.variant()) {
            let name = format!("the preset of {}", game.variant().family());
            config.overlay(&TomlFile::parse(Path::new(&name), preset)?)?;
        }
        config.given.clear();
        let budget = config.budget;
        match purpose {
            Purpose::Run => {}
            Purpose::BestResponse => config.tune_for_best_response(&profile),
            Purpose::Study => config.tune_for_study(&profile),
        }
        shrink_window(&mut config.settings, profile.cells);
        config.sizing = Some(Sizing { usual: config.settings.clone(), budget });
        Ok(config)
    }

    /// Changes the defaults into those for a module, whose evaluations cost far more than ours and are best in large batches.
    pub(crate) fn tune_for_module(&mut self) {
        let TrainingKeys { network, selfplay, learner, .. } = &mut self.settings;
        *network = NetworkKeys::default();
        selfplay.round_positions = 2048;
        selfplay.tch_batch = 256;
        learner.reuse = 4.0;
        learner.window_share = 0.25;
        learner.batch_size = 128;
        learner.learning_rate = 0.002;
        learner.value_weight = 2.0;
        self.budget = MODULE_BUDGET;
        self.sizing = None;
    }

    /// Changes the defaults into those for a data set of this many games, none of which goes stale.
    pub(crate) fn tune_for_data(&mut self, games: u64) -> Result<(), TrainError> {
        self.settings.learner.window_share = 1.0;
        self.settings.learner.reuse = DATA_REUSE;
        if let Some(sizing) = &mut self.sizing {
            sizing.usual = self.settings.clone();
        }
        self.set_budget(Budget::Games(games.saturating_mul(DATA_PASSES)))
    }

    /// Changes the settings of self-play into those of a best response.
    pub(crate) fn tune_for_best_response(&mut self, profile: &GameProfile) {
        // It must stay near the lines that the opponent really plays, and still try them all.
        self.settings.selfplay.opening_share = 0.5;
        self.settings.selfplay.opening_length = 3;
        // The search expects good replies, which the opponent may not find. Only in a short game are results alone
        // steady enough to learn from.
        if profile.is_short() {
            self.settings.targets.lambda = 1.0;
        }
    }

    fn tune_for_study(&mut self, profile: &GameProfile) {
        if let Budget::Games(games) = self.budget.times(STUDY_SHARE) {
            let digits = profile.tree_digits().round();
            let most =
                (digits * GAMES_FOR_A_DIGIT.min(digits * GAMES_FOR_A_SQUARED_DIGIT)).max(FEWEST_STUDY_GAMES);
            self.budget = Budget::Games(games.min(most as u64));
        }
        // The study checks its bots itself.
        self.settings.monitor.checks = 1;
    }
}

/// A position's features and actions grow with the board, so a larger board keeps fewer, though at least two rounds.
fn shrink_window(keys: &mut TrainingKeys, cells: usize) {
    let window = keys.learner.window;
    let two_rounds = 2 * keys.selfplay.round_positions as usize;
    keys.learner.window = (window * WINDOW_CELLS / cells.max(WINDOW_CELLS)).max(two_rounds).min(window);
}

#[cfg(test)]
mod tests {
    use evenboard_env::plumbing::remember;

    use super::*;

    fn defaults(variant: &str) -> Config {
        let catalogue = evenboard_presets::catalogue();
        Config::defaults(&catalogue.parse(variant).unwrap(), Purpose::Run, &catalogue).unwrap()
    }

    #[test]
    fn the_branches_follow_from_the_board_and_the_actions() {
        for (variant, has_layers, channels) in [
            ("chess", true, 0),
            ("connect-four", true, 0),
            ("breakthrough", true, 16),
            ("hex:size=4", true, 0),
            ("hex:size=9", false, 16),
            ("go:size=19", false, 16),
        ] {
            let network = defaults(variant).settings.network;
            assert_eq!(!network.layers.is_empty(), has_layers, "{variant}");
            assert_eq!(network.channels, channels, "{variant}");
            assert_eq!(network.encoding, 2, "{variant}");
        }
    }

    #[test]
    fn a_rule_that_never_applies_changes_no_default() {
        for (game, rule) in [
            ("clobber", "endings.length.count = 500"),
            ("connect-four", "endings.idle.if = 'count(mine) > 99'"),
            ("hex", "endings.length.count = 500"),
        ] {
            let changed =
                defaults(remember(&format!("name = 'idle'\nextends = '{game}'\n{rule}")).unwrap().name);
            assert_eq!(changed.settings, defaults(game).settings, "{game}");
            assert_eq!(changed.budget, defaults(game).budget, "{game}");
        }
    }

    #[test]
    fn the_window_shrinks_on_boards_beyond_64_cells() {
        for (cells, window) in [(0, 100_000), (64, 100_000), (100, 64_000), (361, 17_728), (10_000, 8192)] {
            let mut keys = TrainingKeys::default();
            keys.learner.window = 100_000;
            shrink_window(&mut keys, cells);
            assert_eq!(keys.learner.window, window, "{cells} cells");
        }
    }
}
