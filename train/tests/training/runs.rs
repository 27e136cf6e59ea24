use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use evenboard_agent::plumbing::Network;
use evenboard_agent::{Bot, Precision};
use evenboard_env::AnyGame;
use evenboard_train::{Config, Run, TrainError};
use tempfile::TempDir;

use crate::{config, run, trained};

const SMALL: &str = "first-to-8:width=4,height=5,rows=1";
const QUICK: &str = "games=300 network.layers=[32,16] selfplay.round_positions=256 learner.batch_size=100 \
                     learner.window=700 learner.averaging=0.5 checkpoints.every_seconds=0";

fn checkpoints(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "safetensors"));
    paths.sort();
    paths
}

fn stop_after(games: u64, config: &Config, folder: &Path) {
    let (mut options, stop) = (Run::in_folder(folder).resuming(), Arc::new(AtomicBool::new(false)));
    options.stop = Some(Arc::clone(&stop));
    options.on_progress =
        Some(Arc::new(move |progress| stop.store(progress.games >= games, Ordering::Relaxed)));
    assert!(matches!(run(config, &options), Err(TrainError::Stopped { .. })));
}

#[test]
fn the_bot_does_not_depend_on_the_threads() {
    let dice = "dice-chess:mode=throne,quiet_limit=6";
    let native = "learner.backend=native learner.batch_size=256 selfplay.side_visits=2";
    let cells = "games=40 network.channels=16 network.blocks=1 learner.batch_size=128 learner.owner_weight=1";
    for (variant, keys) in [
        (SMALL, ""),
        (SMALL, native),
        (SMALL, "inference=tch selfplay.tch_batch=5"),
        (dice, "games=40"),
        ("hex:size=4", &format!("{cells} learner.backend=native")),
        (
            "hex:size=4",
            &format!("{cells} games=140 inference=tch selfplay.tch_batch=70 selfplay.round_positions=1024"),
        ),
    ] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| trained(variant, &format!("{QUICK} {keys}")).bot)
        });
        assert_eq!(one.hash(), three.hash(), "{variant} {keys}");
        assert_ne!(one.hash(), trained(variant, &format!("{QUICK} {keys} seed=2")).bot.hash());
    }
}

#[test]
fn resuming_falls_back_past_a_damaged_checkpoint_to_the_same_bot() {
    let (folder, config) = (TempDir::new().unwrap(), config(SMALL, QUICK));
    stop_after(100, &config, folder.path());
    stop_after(200, &config, folder.path());
    let [_, latest] = &checkpoints(folder.path())[..] else { panic!("older checkpoints are pruned") };
    let mut bytes = fs::read(latest).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(latest, bytes).unwrap();

    let (mut options, warnings) =
        (Run::in_folder(folder.path()).resuming(), Arc::new(Mutex::new(String::new())));
    let sink = Arc::clone(&warnings);
    options.on_warning = Some(Arc::new(move |warning| sink.lock().unwrap().push_str(warning)));
    assert_eq!(run(&config, &options).unwrap().bot.hash(), trained(SMALL, QUICK).bot.hash());
    assert!(warnings.lock().unwrap().contains("checksum") && latest.with_extension("damaged").exists());
}

#[test]
fn the_native_learner_resumes_to_the_same_bot() {
    let (folder, keys) = (TempDir::new().unwrap(), format!("{QUICK} learner.backend=native"));
    let config = config(SMALL, &keys);
    stop_after(130, &config, folder.path());
    let resumed = run(&config, &Run::in_folder(folder.path()).resuming()).unwrap();
    assert_eq!(resumed.bot.hash(), trained(SMALL, &keys).bot.hash());
}

#[test]
fn a_branch_over_cells_resumes_to_the_same_bot() {
    for backend in ["native", "tch"] {
        let keys = format!(
            "{QUICK} games=90 network.layers=[] network.channels=16 learner.owner_weight=1 learner.backend={backend}"
        );
        let folder = TempDir::new().unwrap();
        let config = config("y:size=5", &keys);
        stop_after(40, &config, folder.path());
        let resumed = run(&config, &Run::in_folder(folder.path()).resuming()).unwrap();
        assert_eq!(resumed.bot.hash(), trained("y:size=5", &keys).bot.hash(), "{backend}");
    }
}

#[test]
fn a_run_keeps_the_sizes_of_its_first_budget_when_it_is_given_a_larger() {
    let folder = TempDir::new().unwrap();
    stop_after(10, &config(SMALL, "games=100"), folder.path());
    stop_after(20, &config(SMALL, "games=9000000"), folder.path());
}

#[test]
fn a_newer_checkpoint_is_refused_and_left_alone() {
    let (folder, config) = (TempDir::new().unwrap(), config(SMALL, QUICK));
    stop_after(50, &config, folder.path());
    let latest = checkpoints(folder.path()).pop().unwrap();
    let (mut bytes, version) = (fs::read(&latest).unwrap(), br#""format_version":"1"#);
    let at = bytes.windows(version.len()).position(|window| window == version).unwrap();
    bytes[at + version.len() - 1] = b'9';
    fs::write(&latest, bytes).unwrap();
    assert!(
        run(&config, &Run::in_folder(folder.path()).resuming()).unwrap_err().to_string().contains("upgrade")
    );
    assert!(latest.exists());
}

#[test]
fn a_folder_is_never_taken_over() {
    let (folder, same) = (TempDir::new().unwrap(), config(SMALL, QUICK));
    let (fresh, resuming) = (Run::in_folder(folder.path()), Run::in_folder(folder.path()).resuming());
    let refusal = |config: &Config, options: &Run| run(config, options).unwrap_err().to_string();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert!(refusal(&same, &resuming).contains("is not empty"));
    fs::remove_file(folder.path().join("notes.txt")).unwrap();

    let (mut first, rival) = (fresh.clone(), (same.clone(), resuming.clone()));
    first.on_progress =
        Some(Arc::new(move |_| assert!(refusal(&rival.0, &rival.1).contains("in use by another run"))));
    let bot = run(&same, &first).unwrap().bot;
    assert!(refusal(&same, &fresh).contains("already holds a run"));
    assert!(refusal(&config(SMALL, &format!("{QUICK} seed=5")), &resuming).contains("has seed = 1"));
    assert!(refusal(&config(SMALL, &format!("{QUICK} variant.komi=1")), &resuming).contains("variant.komi"));
    assert_eq!(run(&same, &resuming).unwrap().bot.hash(), bot.hash());
    assert_eq!(run(&config(SMALL, &format!("{QUICK} games=400")), &resuming).unwrap().games, 400);
}

#[test]
fn init_starts_from_another_variants_weights() {
    let folder = TempDir::new().unwrap();
    let (path, bot) = (folder.path().join("base.bot"), trained(SMALL, QUICK).bot);
    bot.save(&path, Precision::Full).unwrap();
    let from_base = |variant: &str, keys: &str| {
        let mut config = config(variant, keys);
        config.set(&format!("init={}", path.display())).unwrap();
        run(&config, &Run::in_memory())
    };
    let copy = from_base("first-to-8", "games=0 network.layers=[32,16]").unwrap().bot;
    assert_eq!((copy.hash(), copy.variant()), (bot.hash(), "first-to-8"));
    assert_eq!(from_base("first-to-8", "games=0").unwrap().bot.hash(), bot.hash(), "the layers follow");
    let other_layers = from_base("first-to-8", "games=0 network.layers=[64]");
    assert!(other_layers.unwrap_err().to_string().contains("network.layers = [32, 16]"));
    assert!(
        from_base("dragon-chess", "games=0").unwrap_err().to_string().contains("cannot play dragon-chess")
    );
}

#[test]
fn a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint() {
    let (folder, game) = (TempDir::new().unwrap(), AnyGame::parse(SMALL).unwrap());
    let sane = trained(SMALL, &format!("{QUICK} games=0")).bot;
    let huge = Network::new(sane.network().architecture().clone(), |parameters| parameters.fill(1e20));
    let (init, out) = (folder.path().join("huge.bot"), folder.path().join("run"));
    Bot::new(&game, Arc::new(huge), sane.style(), sane.training().clone())
        .save(&init, Precision::Full)
        .unwrap();
    let mut config = config(SMALL, QUICK);
    config.set(&format!("init={}", init.display())).unwrap();

    let mut options = Run::in_folder(&out).resuming();
    options.on_warning = Some(Arc::new(|warning| panic!("the checkpoint is good: {warning}")));
    for _ in 0..2 {
        let error = run(&config, &options).unwrap_err();
        assert!(matches!(error, TrainError::Diverged { step: 1 }) && !error.is_bad_input(), "{error}");
        assert!(!checkpoints(&out).is_empty() && !out.join("final.bot").exists());
    }
}

#[test]
fn cuda_trains_where_there_is_one_and_is_refused_elsewhere() {
    let result = run(&config(SMALL, "games=1 device=cuda"), &Run::in_memory());
    if tch::Cuda::is_available() {
        assert_eq!(result.unwrap().games, 1);
    } else {
        let error = result.unwrap_err().to_string();
        assert!(error.contains("CUDA is not available"), "{error}");
    }
}

#[test]
fn a_run_whose_budget_changed_on_the_way_is_repeated_by_its_config() {
    let folder = TempDir::new().unwrap();
    stop_after(100, &config(SMALL, QUICK), folder.path());
    stop_after(150, &config(SMALL, &format!("{QUICK} games=900")), folder.path());
    let last = config(SMALL, &format!("{QUICK} games=250"));
    let bot = run(&last, &Run::in_folder(folder.path()).resuming()).unwrap().bot;
    assert_ne!(run(&last, &Run::in_memory()).unwrap().bot.hash(), bot.hash());

    let stored = Config::load(folder.path().join("config.toml").to_str().unwrap()).unwrap();
    let repeat = TempDir::new().unwrap();
    stop_after(50, &stored, repeat.path());
    assert_eq!(run(&stored, &Run::in_folder(repeat.path()).resuming()).unwrap().bot.hash(), bot.hash());
}

#[test]
fn a_board_too_short_for_the_openings_still_trains() {
    let keys =
        "games=40 monitor.checks=1 monitor.opening=30 selfplay.opening_length=30 selfplay.opening_share=1";
    assert_eq!(trained("first-to-8:width=2,height=3,rows=1,target=1", keys).games, 40);
}
