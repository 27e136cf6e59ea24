//! Writing a data set of one agent's games against itself.

use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::Ordering;

use evenboard_agent::Contestant;
use evenboard_env::{Catalogue, Game};
use evenboard_eval::{Schedule, VERSION};
use evenboard_support::lock::{FolderLock, Obstacle};
use serde::Serialize;
use serde_json::json;

use super::Frontend;
use crate::config::in_latest_encoding;
use crate::dataset::{MANIFEST_FILE, Manifest, Origin, Shard};
use crate::selfplay::SelfPlayer;
use crate::{Config, TrainError};

/// The games that an outside network is asked about at once.
const BATCH: usize = 128;

/// The arguments of `evenboard selfplay`, besides the game and the agent.
#[derive(Clone, Debug)]
pub struct DataRequest {
    pub out: PathBuf,
    pub games: u64,
    pub seed: u64,
    /// Each as `key=value`, for keys under `selfplay` and `targets`.
    pub set: Vec<String>,
    pub shard_rows: usize,
    pub resume: bool,
}

impl DataRequest {
    pub const MAX_GAMES: u64 = 1_000_000_000;
    pub const SHARD_ROWS: usize = 16_384;
    pub const MAX_SHARD_ROWS: usize = 1 << 18;
}

/// The keys of `selfplay --json`.
#[derive(Clone, Debug, Serialize)]
pub struct DataSummary {
    pub variant: String,
    pub folder: String,
    pub agent: String,
    pub games: u64,
    pub rows: u64,
    pub shards: usize,
    pub bytes: u64,
    pub hash: String,
    pub seed: u64,
    pub version: &'static str,
}

/// The variant of the data set in `folder`, as text that a catalogue can now read.
pub fn variant_of_data(folder: &Path) -> Result<String, TrainError> {
    Ok(Manifest::read(folder)?.origin.variant)
}

/// Plays on the current rayon pool. The data set is in the encoding of `game`, and is whole after every shard.
pub fn write_data<G: Game>(
    request: &DataRequest,
    game: &G,
    agent: &Contestant<G>,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<DataSummary, TrainError> {
    let encoding = game.encoding();
    if u16::try_from(encoding.actions - 1).is_err() {
        return Err(TrainError::refused(
            "a data set cannot hold a game of more than 65,536 action indices".to_owned(),
        ));
    }
    let player = self_player(request, game, agent, catalogue)?;
    let folder = &request.out;
    let (lock, mut manifest) = open(request, origin(request, game, agent, &player))?;

    // A shard that is not full is written again, so that the files do not depend on where the work was stopped.
    if manifest.games() < request.games {
        manifest.shards.pop_if(|last| last.rows < request.shard_rows);
    }
    let mut next = manifest.games();
    let schedule = frontend.watch_games("selfplay", Schedule::new(request.games - next), 1);
    let is_stopped = || schedule.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed));
    let mut add = |shard: Shard| {
        lock.check_in_place()?;
        // First without the shard whose files are about to be replaced.
        manifest.write(folder)?;
        manifest.shards.push(shard.write(folder, manifest.shards.len(), encoding.observation_len())?);
        manifest.write(folder)
    };
    let mut shard = Shard::default();
    let kept = Manifest::read(folder)?.games();
    let mut failure = None;
    while next < request.games && !is_stopped() && failure.is_none() {
        let numbers = next..(next + 1).next_multiple_of(player.round_len()).min(request.games);
        let games = player.play(numbers, is_stopped, |played| {
            schedule.on_game.iter().for_each(|on_game| on_game());
            Shard::of_game(game, &played)
        });
        // The games so far are saved first. Ctrl-C makes an agent in Python fail.
        let games = games.map_err(|error| failure = Some(error)).unwrap_or_default();
        next += games.len() as u64;
        for played in games {
            shard.append(played);
            if shard.rows() >= request.shard_rows {
                add(std::mem::take(&mut shard))?;
            }
        }
    }
    if shard.games() > 0 && next > kept {
        add(shard)?;
    }
    if let Some(error) = failure {
        return Err(error.into());
    }
    if next < request.games {
        return Err(TrainError::Stopped { games: next.max(kept) });
    }
    let sizes = manifest.files(folder).filter_map(|file| Some(file.metadata().ok()?.len()));
    Ok(DataSummary {
        variant: manifest.origin.variant.clone(),
        folder: folder.display().to_string(),
        agent: manifest.origin.agent.clone(),
        games: manifest.games(),
        rows: manifest.rows(),
        shards: manifest.shards.len(),
        bytes: sizes.sum(),
        hash: manifest.hash(),
        seed: request.seed,
        version: VERSION,
    })
}

/// The games begin and end as in training, but every search is a whole one.
fn self_player<G: Game>(
    request: &DataRequest,
    game: &G,
    agent: &Contestant<G>,
    catalogue: &Catalogue<G>,
) -> Result<SelfPlayer<G>, TrainError> {
    let mut config = Config::for_game(game, catalogue)?;
    config.settings.seed = request.seed;
    config.settings.selfplay.cheap_share = 0.0;
    config.settings.selfplay.tch_batch = BATCH;
    config.settings.targets.shaping = 0.0;
    let mut player = SelfPlayer::over(config, game, agent, &request.set)?;
    // Whoever learns from it may value positions before a roll, even if this agent does not.
    player.table.keeps_chance = in_latest_encoding(game).encoding().observes_chance;
    Ok(player)
}

fn origin<G: Game>(request: &DataRequest, game: &G, agent: &Contestant<G>, player: &SelfPlayer<G>) -> Origin {
    let encoding = game.encoding();
    let name = agent.name().replace("/:", ":");
    Origin {
        variant: game.variant().to_string(),
        rules: game.variant().spec().rules_text().map(str::to_owned),
        encoding_version: encoding.version,
        observation_shape: encoding.shape,
        num_scalars: encoding.scalars,
        num_actions: encoding.actions,
        // A data set is made to be shared, so it names no folder.
        agent: name.rsplit(is_separator).next().unwrap_or_default().to_owned(),
        hash: agent.hash().map(str::to_owned),
        seed: request.seed,
        config: json!({ "selfplay": player.settings.selfplay, "targets": player.settings.targets }),
        shard_rows: request.shard_rows,
    }
}

/// Takes the folder, and gives the manifest that it then holds.
fn open(request: &DataRequest, origin: Origin) -> Result<(FolderLock, Manifest), TrainError> {
    let folder = &request.out;
    let refuse = |reason: &str| TrainError::Folder { path: folder.clone(), reason: reason.to_owned() };
    let lock = FolderLock::claim(folder, MANIFEST_FILE).map_err(|obstacle| match obstacle {
        Obstacle::IsFile => refuse("is a file; name a folder"),
        Obstacle::OtherFiles => refuse("is not empty and holds no data set; name another folder"),
        Obstacle::InUse => refuse("is being written by another process"),
        Obstacle::Unwritable(error) => error.into(),
    })?;
    if !folder.join(MANIFEST_FILE).exists() {
        let manifest = Manifest::new(origin);
        manifest.write(folder)?;
        return Ok((lock, manifest));
    }
    if !request.resume {
        return Err(refuse("already holds a data set; resume it, or name another folder"));
    }
    let manifest = Manifest::read(folder)?;
    let [then, now] = [&manifest.origin, &origin].map(|origin| json!(origin));
    if let Some((key, was)) = then.as_object().into_iter().flatten().find(|(key, was)| now[key] != **was) {
        return Err(refuse(&format!("has {key} = {was}, so it cannot go on with {}", now[key])));
    }
    if manifest.games() > request.games {
        return Err(refuse(&format!("has {} games, which is more than {}", manifest.games(), request.games)));
    }
    Ok((lock, manifest))
}
