//! This command as a child of itself, which is how the workshop does its long work.

use std::ffi::OsString;
use std::io;
use std::sync::OnceLock;

use crate::interrupt::on_signal;

#[cfg(unix)]
const NICENESS: i32 = 10;

static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// Names the program and arguments that start this command, where it is not the process's own executable.
#[doc(hidden)]
pub fn set_launcher(words: Vec<OsString>) {
    LAUNCHER.get_or_init(|| words);
}

pub fn launcher() -> io::Result<Vec<OsString>> {
    LAUNCHER.get().map_or_else(|| Ok(vec![std::env::current_exe()?.into()]), |words| Ok(words.clone()))
}

/// Gives way to other work, and stops once the parent closes standard input or ends. Threads inherit the priority.
pub fn enter() {
    #[cfg(unix)]
    let _ = rustix::process::nice(NICENESS);
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        on_signal();
    });
}
