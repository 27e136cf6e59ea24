//! The `evenboard` command, run as a user would run it.

mod balancing;
mod books;
mod bringing;
mod compatibility;
mod data_sets;
mod deciding;
mod engines;
mod explaining;
mod exploiting;
mod exporting;
mod faults;
mod fixing;
#[cfg(unix)]
mod gtp;
mod inspecting;
mod keeping_work;
mod luck;
mod manual;
mod measuring;
mod mixing;
mod narrowing;
mod playing;
mod repeating;
mod report_pages;
mod reporting;
mod resuming;
mod rules_files;
mod screening;
mod serving;
mod sharing;
mod shipped;
mod snapshots;
mod solving;
#[cfg(unix)]
mod stopping;
mod studying;
mod training;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use evenboard_agent::{Bot, Precision};
use evenboard_env::AnyGame;
use serde_json::Value;
use tempfile::TempDir;

/// The limit is there only so that a failure does not hang.
fn wait_until(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never came to pass");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A figure that must be there. A missing one would be `None`, which is less than any `Some`.
#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// An empty folder to run the command in.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn save_untrained_bot(&self, variant: &str, name: &str) {
        Bot::untrained(&AnyGame::parse(variant).unwrap(), 1).save(self.path(name), Precision::Full).unwrap();
    }

    /// `line` is split at spaces, and `~` stands for a space within an argument.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evenboard"));
        command.current_dir(self.0.path()).args(line.split_whitespace().map(|word| word.replace('~', " ")));
        command
    }

    fn exits_with(&self, status: i32, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.exits_with(0, line).stdout).unwrap()
    }

    /// What a command prints that is given `input` and succeeds.
    fn fed(&self, line: &str, input: &str) -> String {
        fs::write(self.path("input"), input).unwrap();
        let output = self.command(line).stdin(File::open(self.path("input")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// What a command says on standard error that ends with `status`.
    fn says(&self, status: i32, line: &str) -> String {
        String::from_utf8(self.exits_with(status, line).stderr).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files in a folder, each with its content.
    fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries
            .filter_map(|entry| entry.file_name().into_string().ok().zip(fs::read(entry.path()).ok()))
            .collect()
    }

    /// Bad input: status 2, nothing on standard output, and `message` on standard error.
    fn refuses(&self, line: &str, message: &str) {
        let output = self.exits_with(2, line);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.stdout.is_empty() && stderr.contains(message), "{line}: {stderr}");
    }
}
