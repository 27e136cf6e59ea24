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

    /// The checksum that a data set keeps of each of its files.
    #[pyfunction]
    fn crc32c(data: &[u8]) -> u32 {
        ::crc32c::crc32c(data)
    }

    /// Is the `evenboard` command for the rest of this process, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> pyo3::PyResult<u8> {
        use pyo3::types::PyAnyMethods;
        let python = py.import("sys")?.getattr("executable")?.extract()?;
        // With `-m`, a file in the folder that a job works in could take the place of a module.
        let start = "import sys; sys.path[:] = filter(None, sys.path); \
                     import evenboard_command; sys.exit(evenboard_command.main())";
        evenboard::set_launcher(vec![python, "-c".into(), start.into()]);
        Ok(py.detach(|| evenboard::run_built_in([vec!["evenboard".into()], arguments].concat())))
    }
}
