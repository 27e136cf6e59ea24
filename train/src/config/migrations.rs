//! How a config is brought from each format version to the next.
//!
//! A config that Evenboard wrote has `generated = true`, and gives every key of its version. A migration gives such a
//! file each new key, with the value that leaves its run as it was. Any other config takes new keys from the defaults.

use evenboard_support::format::{Migration, latest_version, migrate};
use evenboard_support::names::normalise;
use evenboard_support::toml_file::TomlFile;
use evenboard_support::tunables::{kind, like};
use toml::{Table, Value};

use super::assign::flatten;
use crate::TrainError;

const MIGRATIONS: [Migration<Table>; 1] = [to_format_2];

pub(super) const FORMAT_VERSION: u32 = latest_version(&MIGRATIONS);
pub(super) const GENERATED: &str = "generated";

/// The keys that every generated config of format 1 has, apart from `[monitor]` and `[checkpoints]`.
const FORMAT_1_KEYS: &str = "seed inference device network.layers network.values_chance \
    selfplay.simulations selfplay.candidates selfplay.value_scale selfplay.opening_share selfplay.opening_length \
    selfplay.careless_share selfplay.careless_length selfplay.round_positions selfplay.tch_batch \
    targets.lambda targets.prior_weight targets.material_decay targets.shaping targets.symmetries \
    learner.window learner.reuse learner.batch_size learner.learning_rate learner.decay_from learner.final_rate_share \
    learner.weight_decay learner.value_weight learner.material_weight learner.averaging \
    play.candidates play.value_scale play.tolerance";

/// The file in the latest format. One that gives no version has format 1.
pub(super) fn migrated(file: &TomlFile) -> Result<TomlFile, TrainError> {
    let mut migrated = file.clone();
    let given = file.table.iter().find(|(key, _)| normalise(key) == "format-version");
    let first = Value::Integer(1);
    let (key, version) = given.map_or(("format_version", &first), |(key, version)| (key, version));
    let result = match like(&first, version) {
        Some(Value::Integer(version)) => migrate(&mut migrated.table, version as u64, &MIGRATIONS),
        _ => Err(format!("`{key}`: {version} is not {}", kind(&first))),
    };
    result.map_err(|reason| file.error_at(key, reason))?;
    Ok(migrated)
}

pub(super) fn is_generated(table: &Table) -> bool {
    table.get(GENERATED) == Some(&Value::Boolean(true))
}

/// Format 1 has no mark for a generated config, and may lack the keys that are added here.
fn to_format_2(table: &mut Table) {
    let given = flatten(table);
    let value_of =
        |key: &str| given.iter().find(|(name, _)| normalise(name) == normalise(key)).map(|(_, value)| value);
    // A stored run or study may name a GPU that it never used, which is now refused.
    let is_native = |key: &str| value_of(key).and_then(Value::as_str) == Some("native");
    if is_generated(table) && is_native("learner.backend") && is_native("inference") {
        table.insert("device".to_owned(), "cpu".into());
    }
    if !is_generated(table) && FORMAT_1_KEYS.split(' ').any(|key| value_of(key).is_none()) {
        return;
    }
    table.insert(GENERATED.to_owned(), true.into());
    let additions: [(&str, Value); _] = [
        ("network.encoding", 0.into()),
        ("network.channels", 0.into()),
        ("network.blocks", 4.into()),
        ("network.patterns", false.into()),
        ("selfplay.branch_share", 0.0.into()),
        ("selfplay.cheap_share", 0.0.into()),
        ("selfplay.cheap_simulations", 4.into()),
        ("selfplay.cheap_policy", false.into()),
        ("selfplay.side_visits", 0.into()),
        ("selfplay.resign_below", 0.0.into()),
        ("learner.backend", "tch".into()),
        ("learner.window_share", 1.0.into()),
        ("learner.owner_weight", 0.0.into()),
        ("play.alpha_beta_from", 300.into()),
        ("checkpoints.snapshots", 0.into()),
    ];
    for (key, value) in additions {
        if value_of(key).is_none() {
            table.insert(key.to_owned(), value);
        }
    }
}
