//! How the JSON files of a study are brought from each format version to the next.

use evenboard_support::format::{Migration, latest_version, migrate};
use serde_json::{Value, json};

const MIGRATIONS: [Migration<Value>; 1] = [to_format_2];

/// The version of every file format of a study.
pub(crate) const FORMAT_VERSION: u32 = latest_version(&MIGRATIONS);

/// Brings any file of a study from `version` to the latest.
pub(crate) fn bring_up_to_date(file: &mut Value, version: u64) -> Result<(), String> {
    migrate(file, version, &MIGRATIONS)?;
    // A file may hold a cell's spec, which has a version of its own.
    for_each_under(file, "format_version", &|version| *version = FORMAT_VERSION.into());
    Ok(())
}

/// Format 1 may lack these keys. Each gets the value that gives the behaviour of a study without it.
fn to_format_2(file: &mut Value) {
    let method = json!({
        "snapshots": 1,
        "half_width": 0.5,
        "max_minutes": 60.0,
        "search": "gumbel",
        "decide": "nothing",
        "train_further": false,
    });
    let settings = json!({
        "screen": false,
        "screen_share": 0.1,
        "confirm_effects": 2,
        "explain": false,
        "exploit": false,
    });
    for_each_under(file, "method", &|table| add_missing(table, &method));
    for_each_under(file, "settings", &|table| {
        add_missing(table, &settings);
        add_missing(table, &method);
    });
    // Its bots were all ordinary.
    let sims = file["spec"]["method"]["sims"].clone();
    if let Some(measurement) = file.get_mut("measurement").filter(|measurement| measurement["bots"] != 0) {
        let keys = ["score", "interval", "bots", "games", "bot_error", "game_error", "draw_rate"];
        let mut ordinary: Value = keys.into_iter().map(|key| (key, measurement[key].clone())).collect();
        ordinary["level"] = format!("sims={sims}").into();
        add_missing(measurement, &json!({ "ordinary": ordinary }));
    }
}

/// Changes the value of every `key`, at any depth.
fn for_each_under(value: &mut Value, key: &str, change: &dyn Fn(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_under(item, key, change)),
        Value::Object(entries) => {
            for (name, entry) in entries {
                if name == key { change(entry) } else { for_each_under(entry, key, change) }
            }
        }
        _ => {}
    }
}

fn add_missing(table: &mut Value, additions: &Value) {
    let Some(table) = table.as_object_mut() else { return };
    for (key, value) in additions.as_object().into_iter().flatten() {
        table.entry(key).or_insert_with(|| value.clone());
    }
}
