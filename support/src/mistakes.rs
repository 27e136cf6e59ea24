//! All that is wrong in a file that someone wrote, each mistake with its line shown.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use crate::files::{FileError, located};

/// A file with more than this is probably of another kind, so readers stop looking.
pub const MAX_MISTAKES: usize = 20;
/// How much of a long line is kept on each side of the place where a mistake begins.
const CONTEXT_BYTES: usize = 200;

/// One thing that is wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// What messages call the file.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The cause, and what to do about it.
    pub message: String,
    /// The line as it was written; empty if the mistake has none.
    pub text: String,
    /// The bytes of `text` that are at fault.
    #[serde(skip)]
    marked: Range<usize>,
}

impl Mistake {
    /// A mistake in the bytes `marked` of a line, given with its number.
    pub fn new(file: &Path, (line, text): (usize, &str), marked: Range<usize>, message: String) -> Self {
        let start = text.floor_char_boundary(marked.start.saturating_sub(CONTEXT_BYTES));
        let end = text.floor_char_boundary(marked.start + CONTEXT_BYTES);
        let within = |offset: usize| text.floor_char_boundary(offset).clamp(start, end) - start;
        Self {
            file: file.to_owned(),
            line: Some(line),
            message,
            text: text[start..end].to_owned(),
            marked: within(marked.start)..within(marked.end),
        }
    }

    /// The part of `text` before the place at fault, and that place.
    pub fn place(&self) -> (&str, &str) {
        (&self.text[..self.marked.start], &self.text[self.marked.clone()])
    }

    /// A mistake that takes up a whole line, given with its number.
    pub fn of_line(file: &Path, (line, text): (usize, &str), message: String) -> Self {
        let indent = text.len() - text.trim_start().len();
        Self::new(file, (line, text), indent..text.trim_end().len().max(indent), message)
    }
}

impl From<FileError> for Mistake {
    fn from(FileError { path, line, reason }: FileError) -> Self {
        Self { file: path, line, message: reason, text: String::new(), marked: 0..0 }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&located(&self.file, self.line, &self.message))?;
        let Some(line) = self.line.filter(|_| !self.text.is_empty()) else { return Ok(()) };
        let mark = AnnotationKind::Primary.span(self.marked.clone());
        let snippet = Snippet::source(&self.text).line_start(line).annotation(mark);
        let shown = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        write!(f, "\n{}", shown.trim_end())
    }
}

/// The mistakes in a file and in those that it draws on, up to [`MAX_MISTAKES`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Mistakes(Vec<Mistake>);

impl Mistakes {
    /// Takes in more, and keeps each file's in the order of their lines.
    pub fn add(&mut self, more: impl Into<Self>) {
        for mistake in more.into().0 {
            if !self.is_full() && !self.0.contains(&mistake) {
                let follows = |other: &Mistake| other.file == mistake.file && other.line > mistake.line;
                self.0.insert(self.0.iter().position(follows).unwrap_or(self.0.len()), mistake);
            }
        }
    }

    /// Whether there is no use in looking for more.
    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_MISTAKES
    }

    /// Each of them.
    pub fn all(&self) -> &[Mistake] {
        &self.0
    }

    /// An error, unless there are none.
    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl From<Mistake> for Mistakes {
    fn from(mistake: Mistake) -> Self {
        Self(vec![mistake])
    }
}

impl From<FileError> for Mistakes {
    fn from(error: FileError) -> Self {
        Mistake::from(error).into()
    }
}

impl FromIterator<Mistake> for Mistakes {
    fn from_iter<I: IntoIterator<Item = Mistake>>(all: I) -> Self {
        let mut mistakes = Self::default();
        all.into_iter().take(MAX_MISTAKES).for_each(|mistake| mistakes.add(mistake));
        mistakes
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [first, _, ..] = self.all() {
            let count = format!("{}{}", if self.is_full() { "at least " } else { "" }, self.0.len());
            if self.0.iter().all(|mistake| mistake.file == first.file) {
                write!(f, "{} has {count} mistakes.\n\n", first.file.display())?;
            } else {
                write!(f, "the files have {count} mistakes.\n\n")?;
            }
        }
        let each: Vec<_> = self.0.iter().map(Mistake::to_string).collect();
        f.write_str(&each.join("\n\n"))
    }
}

impl std::error::Error for Mistakes {}
