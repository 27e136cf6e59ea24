//! The file that `evenboard new` writes.

use evenboard_support::names::{expected, normalise};

use super::names;
use super::text::{library_file, library_names};
use crate::EnvError;

const BLANK: &str = include_str!("template.toml");
const HEADING: &str = "# A rules file. Change anything: the workshop and `evenboard check`\n\
    # say the rules back in words. A line that begins with # is a comment.\n\n";

/// A commented file for a game called `name`: a small game, or one of the library to change.
pub fn template(name: &str, from: Option<&str>) -> Result<String, EnvError> {
    let name = normalise(name).replace(' ', "-");
    names::check(&name).map_err(EnvError::Variant)?;
    let text = match from {
        None => BLANK,
        Some(game) => {
            let unknown = || {
                EnvError::Variant(format!(
                    "`{game}` is not a game of the library{}",
                    expected(game, library_names())
                ))
            };
            library_file(game).ok_or_else(unknown)?.1
        }
    };
    let (_, rest) = text.split_once('\n').unwrap_or_default();
    let inherits = rest.lines().find_map(|line| line.strip_prefix("extends = "));
    let note = inherits.map(|parent| format!("# What is not said here is as in {parent}. To see all of that: evenboard new other --from {parent}\n"));
    Ok(format!("{HEADING}{}name = \"{name}\"\n{rest}", note.unwrap_or_default()))
}
