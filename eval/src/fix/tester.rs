//! The three tests of a change. Each keeps its result in the folder, so a search that is resumed repeats no work.

use std::path::{Path, PathBuf};

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentFile;
use evenboard_env::{Game, Player, Turn};
use serde_json::json;

use super::reading::Reading;
use crate::EvalError;
use crate::study::cell::round_robin::RoundRobin;
use crate::study::cell::runs::bot_file;
use crate::study::cell::setup::seat;
use crate::study::{CellSpec, Decide, Design, Host, Judgement, Method, store};

const GLANCES_FOLDER: &str = "glances";
const GLANCE_GAMES: u64 = 180;
/// A fine-tuning has this many of the base's bots, this share of their budget, and about this many games.
const TUNED_BOTS: usize = 4;
const TUNING_SHARE: f64 = 0.3;
const TUNED_GAMES: u64 = 600;

pub(super) struct Tester<'a, G> {
    folder: &'a Path,
    design: &'a Design,
    host: &'a Host<'a, G>,
    base_folder: PathBuf,
    /// The base's first bots.
    bots: Vec<AgentFile>,
}

fn judge<G: Game>(
    game: &G,
    spec: &CellSpec,
    folder: &Path,
    design: &Design,
    host: &Host<G>,
) -> Result<Judgement, EvalError> {
    let measurement = spec.compute(game, &spec.folder_in(folder), host)?.ok_or(EvalError::NeedsBots)?;
    Ok(Judgement::new(spec, spec.name_in(folder), measurement, String::new(), design.settings.margin))
}

impl<'a, G: Game> Tester<'a, G> {
    /// Measures the base, whose bots the tests begin from.
    pub fn new(
        base: &G,
        folder: &'a Path,
        design: &'a Design,
        host: &'a Host<'a, G>,
    ) -> Result<(Self, Judgement), EvalError> {
        let spec = design.cell(&design.variant, false);
        let judged = judge(base, &spec, folder, design, host)?;
        let base_folder = spec.folder_in(folder);
        let bots = (0..spec.method.seeds).map(|number| AgentFile::load(bot_file(&base_folder, number)));
        Ok((Self { folder, design, host, bots: bots.collect::<Result<_, _>>()?, base_folder }, judged))
    }

    /// White's score in a position of the base, as the bots' networks see it with no search.
    pub fn first_impression(&self, base: &G, state: &G::State) -> f64 {
        let of_bot = |bot: &Bot| match (bot.evaluate(base, state), base.turn(state)) {
            (Ok((wdl, _)), Turn::Player(_) | Turn::Chance) if base.mover(state) == Player::White => {
                wdl.score()
            }
            (Ok((wdl, _)), _) => 1.0 - wdl.score(),
            (Err(_), _) => 0.5,
        };
        f64::from(self.bots.iter().filter_map(AgentFile::bot).map(of_bot).sum::<f32>())
            / self.bots.len() as f64
    }

    /// Whether the base's bots can read the changed game.
    fn can_play(&self, game: &G) -> bool {
        seat(game, &self.design.settings.method, 0, &self.bots[0], 1).is_ok()
    }

    /// `None` if the base's bots cannot read the changed game.
    pub fn glance(&self, game: &G) -> Result<Option<Reading>, EvalError> {
        if !self.can_play(game) {
            return Ok(None);
        }
        let spec = self.design.cell(&game.variant().to_string(), false);
        let method = spec.method.without_goal();
        let play = || {
            let player = |(number, bot)| Ok(vec![seat(game, &method, number, bot, method.sims)?]);
            let team = self.bots.iter().enumerate().map(player).collect::<Result<_, EvalError>>()?;
            let games = pairing_games(&method, self.bots.len(), GLANCE_GAMES);
            let schedule = self.host.schedule(&spec, "glance", 0, games).unadjusted();
            let RoundRobin { games, profile, .. } = RoundRobin::play(game, &team, None, schedule)?;
            Ok(Reading {
                score: games.mean(),
                draw_rate: profile.draw_rate,
                mean_length: profile.mean_length,
                skill: None,
            })
        };
        let file = self.folder.join(GLANCES_FOLDER).join(format!("{}.json", spec.name()));
        let hashes: Vec<_> = self.bots.iter().map(AgentFile::hash).collect();
        store::cached(&file, json!([spec.variant, method, hashes]), play).map(Some)
    }

    pub fn fine_tune(&self, game: &G) -> Result<Reading, EvalError> {
        let mut spec = self.design.cell(&game.variant().to_string(), false);
        spec.tuning = self.can_play(game).then_some(TUNING_SHARE);
        spec.method.seeds = spec.method.seeds.min(TUNED_BOTS);
        spec.method.pairing_games = pairing_games(&spec.method, spec.method.seeds, TUNED_GAMES);
        spec.method.solve = false;
        spec.inherit(&spec.folder_in(self.folder), &self.base_folder)?;
        let judged = judge(game, &spec, self.folder, self.design, self.host)?;
        Ok(Reading::of(Decide::Ordinary, &judged.measurement))
    }

    /// As the base was measured, with bots that share nothing with those which picked the change.
    pub fn confirm(&self, game: &G) -> Result<Judgement, EvalError> {
        let mut spec = self.design.cell(&self.design.variant, false);
        spec.variant = game.variant().to_string();
        spec.confirmation = true;
        // A proof says nothing of ordinary players.
        spec.method.solve &= spec.method.decide != Decide::Ordinary;
        judge(game, &spec, self.folder, self.design, self.host)
    }
}

fn pairing_games(method: &Method, bots: usize, all_games: u64) -> u64 {
    all_games.div_ceil((bots * (bots - 1)) as u64).min(method.pairing_games)
}
