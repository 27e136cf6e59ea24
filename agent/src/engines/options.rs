//! An engine's text: `PROTOCOL:COMMAND[:key=value,...]`.

use std::time::Duration;

use evenboard_support::names::normalise;

/// Each key with its highest value.
const KEYS: [(&str, u32); 4] = [("ms", 3_600_000), ("nodes", u32::MAX), ("depth", 1000), ("timeout", 86_400)];
const DEFAULT_MILLISECONDS: u32 = 100;
const DEFAULT_TIMEOUT_SECONDS: u32 = 10;
/// A GTP engine thinks for as long as its own settings say.
const GTP_TIMEOUT_SECONDS: u32 = 120;
/// As in Cute Chess, `option.NAME=VALUE` sets an option of the engine's own.
const OPTION_PREFIX: &str = "option.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Ugi,
    Gtp,
}

impl Protocol {
    /// The protocol that an agent's text begins with, and what follows it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let (scheme, rest) = text.split_once(':')?;
        let protocol =
            [Self::Ugi, Self::Gtp].into_iter().find(|own| own.name().eq_ignore_ascii_case(scheme))?;
        Some((protocol, rest))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Gtp => "gtp",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    pub protocol: Protocol,
    /// The program, then its arguments. Never empty.
    pub command: Vec<String>,
    pub time: Option<Duration>,
    nodes: Option<u32>,
    depth: Option<u32>,
    /// How long an answer may take, beyond the time for thinking.
    pub timeout: Duration,
    /// Each name and value for `setoption`.
    pub own: Vec<(String, String)>,
}

enum Setting<'a> {
    /// The key's place in [`KEYS`], and the value.
    Ours(usize, &'a str),
    Engines(&'a str, &'a str),
}

impl EngineOptions {
    pub fn parse(protocol: Protocol, text: &str) -> Result<Self, String> {
        let (command, settings) = split(text);
        let mut values = [None; KEYS.len()];
        let mut own = Vec::new();
        for setting in settings {
            let (index, value) = match setting {
                Setting::Ours(index, value) => (index, value),
                Setting::Engines(name, value) => {
                    own.push((name.to_owned(), value.to_owned()));
                    continue;
                }
            };
            let (key, most) = KEYS[index];
            let number =
                value.trim().replace('_', "").parse().ok().filter(|number| (1..=most).contains(number));
            let number =
                number.ok_or_else(|| format!("{key}={value} is not a whole number from 1 to {most}"))?;
            if values[index].replace(number).is_some() {
                return Err(format!("`{key}` is given twice"));
            }
        }
        // On Windows a backslash belongs to a path, and escapes nothing.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let command = shlex::split(&command).ok_or("the command has a quote that is not closed")?;
        if command.is_empty() {
            return Err(format!("a command must follow `{}:`", protocol.name()));
        }
        let [milliseconds, nodes, depth, timeout] = values;
        if protocol == Protocol::Gtp && (milliseconds.or(nodes).or(depth).is_some() || !own.is_empty()) {
            return Err(
                "a GTP engine takes only `timeout` here; set its strength in its own command".to_owned()
            );
        }
        let usual_timeout =
            if protocol == Protocol::Gtp { GTP_TIMEOUT_SECONDS } else { DEFAULT_TIMEOUT_SECONDS };
        let milliseconds = milliseconds.or(nodes.or(depth).is_none().then_some(DEFAULT_MILLISECONDS));
        let time = milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        let timeout = Duration::from_secs(timeout.unwrap_or(usual_timeout).into());
        Ok(Self { protocol, command, time, nodes, depth, timeout, own })
    }

    /// The line that starts a search.
    pub fn go(&self) -> String {
        let milliseconds = self.time.map(|time| time.as_millis() as u32);
        let limits = [("movetime", milliseconds), ("nodes", self.nodes), ("depth", self.depth)];
        let given = limits.into_iter().filter_map(|(name, limit)| Some(format!(" {name} {}", limit?)));
        given.fold("go".to_owned(), |line, limit| line + &limit)
    }
}

/// A command may hold colons of its own, so what follows the last counts as settings only if all its keys are ours.
fn split(text: &str) -> (&str, Vec<Setting<'_>>) {
    let known = |(command, tail)| Some((command, str::split(tail, ',').map(setting).collect::<Option<_>>()?));
    text.rsplit_once(':').and_then(known).unwrap_or((text, Vec::new()))
}

fn setting(text: &str) -> Option<Setting<'_>> {
    let (key, value) = text.split_once('=').filter(|_| !text.contains(char::is_control))?;
    if let Some(name) = key.trim().strip_prefix(OPTION_PREFIX) {
        return (!value.contains(['"', '\''])).then(|| Setting::Engines(name, value.trim()));
    }
    let place = KEYS.iter().position(|&(known, _)| known == normalise(key))?;
    (!value.contains([' ', '"', '\''])).then_some(Setting::Ours(place, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_told_from_the_commands_own_colons() {
        for (text, last_word, go) in [
            ("engine", "engine", "go movetime 100"),
            ("'my engine':nodes=5,timeout=2", "my engine", "go nodes 5"),
            ("evenboard ugi first-to-8:width=4 bot:sims=8", "bot:sims=8", "go movetime 100"),
            ("evenboard ugi first-to-8 'minimax:depth=2'", "minimax:depth=2", "go movetime 100"),
            ("engine a:b:depth=3,MS=20", "a:b", "go movetime 20 depth 3"),
            ("engine $HOME;*", "$HOME;*", "go movetime 100"),
        ] {
            let settings = EngineOptions::parse(Protocol::Ugi, text).unwrap();
            assert_eq!((settings.command.last().unwrap().as_str(), settings.go().as_str()), (last_word, go));
        }
    }
}
