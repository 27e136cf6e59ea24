//! Ctrl-C, SIGTERM and SIGHUP for work that can save itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::log::log;

/// What shells report for a process that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;
/// `timeout` and a closing terminal send their signal twice.
const ECHO: Duration = Duration::from_secs(1);
/// A move can take for ever, and whoever sent the signal may not be there to send another.
const PATIENCE: Duration = Duration::from_secs(60);

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static WAY_ON: OnceLock<String> = OnceLock::new();

/// A flag that a signal sets. If nobody holds it any more, or on a second signal, the process ends at once.
pub fn stop_flag() -> Arc<AtomicBool> {
    Arc::clone(STOP.get_or_init(|| {
        // Without a handler a signal just ends the process, which loses only the work since it last saved.
        let _ = ctrlc::set_handler(on_signal);
        #[cfg(unix)]
        let _ = hear_termination();
        Arc::default()
    }))
}

/// Names the command that goes on with the work, for a signal that ends the process at once.
pub fn offer_way_on(command: &str) {
    WAY_ON.get_or_init(|| command.to_owned());
    stop_flag();
}

/// Asks the work under way to stop.
pub fn on_signal() {
    static FIRST: OnceLock<Instant> = OnceLock::new();
    if FIRST.set(Instant::now()).is_err() {
        if FIRST.get().is_some_and(|first| first.elapsed() > ECHO) {
            end_now();
        }
        return;
    }
    let Some(stop) = STOP.get().filter(|stop| Arc::strong_count(stop) > 1) else { end_now() };
    log("\nStopping once the work under way is saved. Ctrl-C again quits at once.");
    stop.store(true, Ordering::Relaxed);
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        end_now()
    });
}

fn end_now() -> ! {
    let Some(command) = WAY_ON.get() else { std::process::exit(INTERRUPTED.into()) };
    log(format_args!("\nstopped; go on with: {command}"));
    std::process::exit(1)
}

/// `ctrlc` can hear these too, but would then undo `nohup`.
#[cfg(unix)]
fn hear_termination() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    let hangup = (!ignores_hangups()).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new(hangup.into_iter().chain([SIGTERM]))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal())).map(drop)
}

/// Linux says so. Elsewhere it shows only in that `nohup` takes standard error away from the terminal.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or(!std::io::stderr().is_terminal(), |signals| {
        signals >> (signal_hook::consts::SIGHUP - 1) & 1 == 1
    })
}
