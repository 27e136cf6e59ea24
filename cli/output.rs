//! All printing. `println!` panics on a closed pipe, so nothing else uses it.

use std::collections::HashSet;
use std::io::{self, Write};

use evenboard_eval::plumbing::Unfinished;
pub use evenboard_support::words::{path_word, percent, percent_range, variant_word};
use serde::Serialize;

use crate::failure::{Failure, Result};
pub use crate::log::log;

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn is_json(self) -> bool {
        self.json
    }

    /// Prints a command's result: `value` under `--json`, and otherwise `text`.
    pub fn print(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result {
        let printed =
            if self.json { serde_json::to_string_pretty(value).map_err(io::Error::from)? } else { text() };
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "{}", printed.trim_end())?;
        Ok(stdout.flush()?)
    }

    /// Prints a measurement. One that was cut short is printed as far as it got, and then fails.
    pub fn print_measured<T: Serialize>(
        self,
        measured: std::result::Result<T, Unfinished<T>>,
        text: impl FnOnce(&T) -> String,
    ) -> Result {
        #[derive(Serialize)]
        struct SoFar<'a, T> {
            #[serde(flatten)]
            result: &'a T,
            unfinished: &'a str,
        }
        match measured {
            Ok(result) => self.print(&result, || text(&result)),
            Err(Unfinished { so_far: None, error }) => Err(error.into()),
            Err(Unfinished { so_far: Some(result), error }) => {
                let so_far = SoFar { result: &*result, unfinished: &error.to_string() };
                // The failure is reported even if nobody reads the result.
                let _ = self.print(&so_far, || format!("Unfinished. The games so far:\n{}", text(&result)));
                Err(Failure::from(error).and("the result is that of the games that were finished"))
            }
        }
    }
}

/// Each on a line of its own.
pub fn warning_lines<'a>(warnings: impl IntoIterator<Item = &'a String>) -> String {
    // A tournament's matches may share one.
    let mut seen = HashSet::new();
    let distinct = warnings.into_iter().filter(|&warning| seen.insert(warning));
    distinct.map(|warning| format!("Warning: {warning}.\n")).collect()
}

/// What follows the variant in a result whose games did not begin at its start.
pub fn origin(position: &Option<String>, book: &Option<String>) -> String {
    match (position, book) {
        (Some(position), _) => format!(" from `{position}`"),
        (_, Some(book)) => format!(" from the positions of {book}"),
        _ => String::new(),
    }
}

/// Rows in columns that are as wide as their longest cell.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = std::iter::once(header.map(str::to_owned)).chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
