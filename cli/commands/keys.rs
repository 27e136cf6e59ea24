use evenboard_eval::study::Settings;
use evenboard_support::tunables::{Key, Tunables};
use evenboard_train::plumbing::config_keys;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::output::{Output, table};

#[derive(clap::Args)]
pub struct Args {
    /// List only the keys that begin so, such as `learner` or `study`
    #[arg(default_value = "", hide_default_value = true)]
    prefix: String,
}

pub fn run(Args { prefix }: Args, output: Output) -> Result {
    let study = Settings::keys().into_iter().map(|key| Key { name: format!("study.{}", key.name), ..key });
    let keys: Vec<_> = config_keys()
        .into_iter()
        .chain(study)
        .filter(|key| key.name.starts_with(&prefix.to_lowercase()))
        .collect();
    if keys.is_empty() {
        return Err(Failure::BadInput(format!(
            "no key with a default begins with `{prefix}`; leave it out to list them all"
        )));
    }
    let entry = |key: &Key| json!({ "key": key.name, "default": key.default, "allowed": key.allowed, "meaning": key.help });
    output.print(&json!({ "keys": keys.iter().map(entry).collect::<Vec<_>>() }), || {
        let row =
            |key: &Key| [key.name.clone(), key.default.to_string(), key.allowed.clone(), key.help.to_owned()];
        table(["key", "default", "allowed", "meaning"], keys.iter().map(row))
            + "\nA config may also give `games` or `minutes`, `init`, `against`, `data`, `mix` and `schedule`.\nEach game changes some of these, by its preset or by what its random games show. A run's config.toml has the values in force."
    })
}
