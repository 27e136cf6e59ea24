//! The extension module `evenboard._core`. Its types are declared in `evenboard/_core.pyi`.

mod agent_games;
mod agents;
mod boards;
mod bot;
mod convert;
mod episode;
mod game;
mod game_methods;
mod host;
mod jobs;
mod measure;
mod network;
mod observations;
mod permutations;
mod positions;
mod schema;
mod search;
mod self_play;
mod signals;
mod state;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::agent_games::AgentGames;
    #[pymodule_export]
    use crate::boards::Boards;
    #[pymodule_export]
    use crate::bot::PyBot;
    #[pymodule_export]
    use crate::game::{PyGame, games};
    #[pymodule_export]
    use crate::jobs::{explain, fix, open_study, study, train, write_dataset};
    #[pymodule_export]
    use crate::measure::{balance, play_match, tournament};
    #[pymodule_export]
    use crate::network::PyNetwork;
    #[pymodule_export]
    use crate::positions::{analyze, solve};
    #[pymodule_export]
    use crate::search::search;
    #[pymodule_export]
    use crate::self_play::SelfPlay;
    #[pymodule_export]
    use crate::state::PyState;

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        evenboard_agent::plumbing::install_onnx_runtime(crate::network::load_onnx);
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = evenboard_eval::VERSION;

    /// Is the `evenboard` command for the rest of this process, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> pyo3::PyResult<u8> {
        use pyo3::types::PyAnyMethods;
        let python = py.import("sys")?.getattr("executable")?.extract()?;
        evenboard::set_launcher(vec![python, "-m".into(), "evenboard".into()]);
        Ok(py.detach(|| evenboard::run_built_in([vec!["evenboard".into()], arguments].concat())))
    }
}
