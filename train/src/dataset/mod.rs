//! Data sets of searched positions: a folder of NumPy files in shards, described in docs/data-sets.md.

mod manifest;
mod npy;
mod reader;
mod shard;

pub(crate) use manifest::{MANIFEST_FILE, Manifest, Origin};
pub(crate) use reader::DataReader;
pub(crate) use shard::Shard;
