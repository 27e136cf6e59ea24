//! Outside engines as agents.

mod gtp;
mod options;
mod process;
mod ugi;

use evenboard_env::Game;
pub(crate) use options::{EngineOptions, Protocol};

use crate::{AgentError, Contestant};

/// The engine as a player of `game`. No process starts until it is seated.
pub(crate) fn contestant<G: Game>(
    name: &str,
    options: &EngineOptions,
    game: &G,
) -> Result<Contestant<G>, AgentError> {
    let own_name = name.to_owned();
    let options = options.clone();
    let game = game.clone();
    Ok(match options.protocol {
        Protocol::Ugi => Contestant::new(name, move || {
            Ok(Box::new(ugi::Engine::start(&own_name, options.clone(), game.variant())?))
        }),
        Protocol::Gtp => {
            gtp::check_game(&game).map_err(|reason| AgentError::Spec { agent: name.to_owned(), reason })?;
            Contestant::new(name, move || Ok(Box::new(gtp::Engine::start(&own_name, &options, &game)?)))
        }
    })
}
