//! The bots that a run keeps on its way.

use std::path::{Path, PathBuf};

use evenboard_agent::plumbing::AgentFile;
use evenboard_support::files::names_in;

const PREFIX: &str = "snapshot-";
const SUFFIX: &str = ".bot";

/// The file for the bot after this many games.
pub fn snapshot_file(folder: &Path, games: u64) -> PathBuf {
    folder.join(format!("{PREFIX}{games:010}{SUFFIX}"))
}

/// Each snapshot's games and file, the earliest first.
pub fn snapshots_in(folder: &Path) -> Vec<(u64, PathBuf)> {
    numbered_players(folder, PREFIX)
}

/// The bots and ONNX networks whose names are `prefix` and a number, each with that number, the lowest first.
pub fn numbered_players(folder: &Path, prefix: &str) -> Vec<(u64, PathBuf)> {
    let read = |name: &String| {
        let (games, extension) = name.strip_prefix(prefix)?.split_once('.')?;
        Some((games.parse().ok()?, folder.join(name))).filter(|_| AgentFile::EXTENSIONS.contains(&extension))
    };
    let mut players: Vec<_> = names_in(folder).iter().filter_map(read).collect();
    players.sort();
    players
}
