//! The extension module `evenboard._core`. Its types are declared in `evenboard/_core.pyi`.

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
mod positions;
mod signals;
mod state;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::boards::Boards;
    #[pymodule_export]
    use crate::bot::PyBot;
    #[pymodule_export]
    use crate::game::{PyGame, games};
    #[pymodule_export]
    use crate::jobs::{explain, study, train};
    #[pymodule_export]
    use crate::measure::{balance, play_match, tournament};
    #[pymodule_export]
    use crate::network::{PyNetwork, SelfPlay, search};
    #[pymodule_export]
    use crate::positions::{analyze, solve};
    #[pymodule_export]
    use crate::state::PyState;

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
