//! The network that a run begins with.

use std::sync::Arc;

use evenboard_agent::Bot;
use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Architecture, Network};
use evenboard_env::{Game, GameRng};

use crate::config::in_latest_encoding;
use crate::config::keys::{NetworkKeys, TrainingKeys};
use crate::{Config, TrainError};

/// The game in the encoding that the run's network reads.
pub(crate) fn in_run_encoding<G: Game>(game: &G, settings: &TrainingKeys) -> Result<G, TrainError> {
    match settings.network.encoding {
        0 if settings.network.channels > 0 => Ok(in_latest_encoding(game)),
        0 => Ok(game.clone()),
        version => game.in_encoding(version).ok_or_else(|| {
            TrainError::setting("network.encoding", format!("{} has no encoding {version}", game.variant()))
        }),
    }
}

/// The keys that give a bot's network its shape in a game.
pub(crate) fn network_keys_of<G: Game>(bot: &Bot, game: &G) -> NetworkKeys {
    let cells = bot.network().architecture().cells.as_ref();
    NetworkKeys {
        encoding: bot.in_own_encoding(game).encoding().version,
        layers: bot.layers().to_vec(),
        channels: cells.map_or(0, |cells| cells.channels),
        blocks: cells.map_or(0, |cells| cells.blocks),
        ..NetworkKeys::default()
    }
}

pub(crate) fn architecture<G: Game>(game: &G, settings: &TrainingKeys) -> Result<Architecture, TrainError> {
    let game = &in_run_encoding(game, settings)?;
    let NetworkKeys { layers, channels, blocks, patterns, .. } = &settings.network;
    let has_no_board = || {
        let reason = format!(
            "encoding {} of {} lays out no board to share them over; set it to 0",
            game.encoding().version,
            game.variant()
        );
        TrainError::setting("network.channels", reason)
    };
    let cells = (*channels > 0)
        .then(|| CellShape::new(game, *channels, *blocks).ok_or_else(has_no_board))
        .transpose()?;
    let mut architecture = Architecture::new(&game.encoding(), layers, cells, *patterns)
        .map_err(|reason| TrainError::setting("network.layers", reason))?;
    architecture.values_chance &= settings.network.values_chance;
    if u16::try_from(architecture.policy_rows).is_err() {
        return Err(TrainError::setting(
            "variant",
            format!("the game has more than {} policy rows", u16::MAX),
        ));
    }
    Ok(architecture)
}

/// The weights that a run begins with: those of `init`, or random ones. The `game` must be in the run's encoding.
pub(crate) fn first_network<G: Game>(game: &G, config: &Config) -> Result<Arc<Network>, TrainError> {
    let architecture = architecture(game, &config.settings)?;
    let rng = &mut GameRng::stream(config.seed(), 0, "weights");
    let Some(path) = &config.init else { return Ok(Arc::new(Network::random(architecture, rng))) };
    let bot = Bot::load(path).map_err(|error| TrainError::setting("init", error))?;
    let NetworkKeys { layers, channels, blocks, .. } = network_keys_of(&bot, game);
    let given = &config.settings.network;
    let refuse = |keys: String| {
        TrainError::setting("init", format!("{} has another shape; set {keys}", path.display()))
    };
    if channels != given.channels || channels > 0 && blocks != given.blocks {
        return Err(refuse(format!("network.channels = {channels} and network.blocks = {blocks}")));
    }
    let network = bot.network_for(game).map_err(|error| TrainError::setting("init", error))?;
    if layers != given.layers {
        return Err(refuse(format!("network.layers = {layers:?}")));
    }
    if network.architecture().reads_patterns && !architecture.reads_patterns {
        return Err(TrainError::setting(
            "init",
            format!("{} reads patterns; set network.patterns = true", path.display()),
        ));
    }
    Ok(Arc::new(network.padded(architecture)))
}
