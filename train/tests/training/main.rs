//! Training, through the public interface.

mod configs;
mod learning;
mod runs;

use evenboard_env::AnyGame;
use evenboard_train::{Config, Run, TrainError, Trained, train};

/// The variant's defaults with no monitoring, and then these keys.
fn config(variant: &str, keys: &str) -> Config {
    let mut config = Config::load(variant).unwrap();
    format!("monitor.checks=0 {keys}").split_whitespace().for_each(|key| config.set(key).unwrap());
    config
}

fn run(config: &Config, run: &Run) -> Result<Trained, TrainError> {
    train(&AnyGame::new(config.variant().clone()).unwrap(), config, run)
}

fn trained(variant: &str, keys: &str) -> Trained {
    run(&config(variant, keys), &Run::in_memory()).unwrap()
}
