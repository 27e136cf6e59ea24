//! What the page calls the agents that were named on the command line. Visitors see these names, and records and
//! links carry them, so they must not tell where the files are.

use std::path::{Component, Path, is_separator};

use evenboard_agent::plumbing::AgentSpec;

/// The guests under their public names, each with a label for the page's list.
pub(crate) fn with_public_names(guests: Vec<AgentSpec>) -> Vec<(AgentSpec, String)> {
    let names: Vec<_> = guests.iter().map(|guest| guest.name().to_owned()).collect();
    let mut programs = Vec::new();
    let rename = |guest: AgentSpec| {
        let label = match guest.command() {
            Some(command) if guest.name().contains(is_separator) => {
                engine_name(guest.name(), &command[0], &mut programs)
            }
            None if guest.file().is_some() => shortest_end(guest.name(), &names).to_owned(),
            _ => guest.name().to_owned(),
        };
        let is_kept = guest.command().is_none() && is_within_working_folder(guest.name());
        (if is_kept { guest } else { guest.known_as(&label) }, label)
    };
    guests.into_iter().map(rename).collect()
}

fn is_within_working_folder(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The shortest end of `path` that tells it from the others.
fn shortest_end<'a>(path: &'a str, paths: &[String]) -> &'a str {
    let is_telling = |end: &&str| paths.iter().all(|other| other == path || !Path::new(other).ends_with(end));
    path.rmatch_indices(is_separator).map(|(at, _)| &path[at + 1..]).find(is_telling).unwrap_or(path)
}

/// The protocol and the program's file name, with a number if an `earlier` engine has the same.
fn engine_name(agent: &str, program: &str, earlier: &mut Vec<String>) -> String {
    let protocol = agent.split(':').next().unwrap_or_default().to_lowercase();
    let name = format!("{protocol}:{}", program.rsplit(is_separator).next().unwrap_or_default());
    earlier.push(name.clone());
    match earlier.iter().filter(|other| **other == name).count() {
        1 => name,
        number => format!("{name} ({number})"),
    }
}
