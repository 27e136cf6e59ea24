//! What Python can ask of a `Game`. They make states, which hold the game, so they stand apart from it.

use std::path::PathBuf;
use std::sync::Arc;

use evenboard_env::plumbing::remember;
use evenboard_env::{AnyGame, Player};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::convert::{Object, raise, whole, wrong_type};
use crate::game::PyGame;
use crate::schema;
use crate::state::PyState;

impl PyGame {
    pub fn new(variant: &Object<'_>) -> PyResult<Self> {
        if let Ok(game) = variant.cast::<Self>() {
            return Ok(game.get().clone());
        }
        let text: PathBuf =
            variant.extract().map_err(|_| wrong_type("variant", variant, "text, a path or a Game"))?;
        AnyGame::load(&text.to_string_lossy()).map(|game| Self(Arc::new(game))).map_err(raise)
    }
}

/// White, unless another is given.
fn seat(player: Option<&Object<'_>>) -> PyResult<Player> {
    Ok(Player::BOTH[player.map_or(Ok(0), |player| whole("player", player, 0..=1))?])
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (variant, encoding = None))]
    fn in_encoding(variant: &Object<'_>, encoding: Option<&Object<'_>>) -> PyResult<Self> {
        let game = Self::new(variant)?;
        let Some(encoding) = encoding else { return Ok(game) };
        let version = whole("encoding", encoding, 1..=u32::MAX)?;
        let lacks = || {
            PyValueError::new_err(format!(
                "{} has no encoding {version}; every game has encoding 2",
                game.variant()
            ))
        };
        game.0.in_encoding(version).map(|game| Self(Arc::new(game))).ok_or_else(lacks)
    }

    /// The game's name, without its options.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.variant().spec().title()
    }

    /// The variant in canonical form.
    #[getter]
    pub fn variant(&self) -> String {
        self.0.variant().to_string()
    }

    /// For a game from a rules file, the text of a file that gives the same game; otherwise None.
    #[getter]
    fn rules(&self) -> Option<&str> {
        self.0.variant().spec().rules_text()
    }

    /// Planes, ranks and files of an observation.
    #[getter]
    fn observation_shape(&self) -> (usize, usize, usize) {
        self.0.encoding().shape.into()
    }

    /// The number of scalars, which belong to no cell. Encoding 1 has none.
    #[getter]
    fn num_scalars(&self) -> usize {
        self.0.encoding().scalars
    }

    /// The name of each plane; None in encoding 1.
    #[getter]
    fn plane_names(&self) -> Option<Vec<String>> {
        self.0.schema().map(|schema| schema.planes)
    }

    /// The name of each scalar; None in encoding 1.
    #[getter]
    fn scalar_names(&self) -> Option<Vec<String>> {
        self.0.schema().map(|schema| schema.scalars)
    }

    /// The name of the cell at each place of a flattened plane, as `player` sees the board; None off the board.
    #[pyo3(signature = (player = None))]
    fn cell_names(&self, player: Option<&Object<'_>>) -> PyResult<Vec<Option<String>>> {
        schema::cell_names(&self.0, seat(player)?)
    }

    /// Columns with a row for each action index: its kind, the piece that it places, and its cells for `player`.
    #[pyo3(signature = (player = None))]
    fn action_table<'py>(
        &self,
        py: Python<'py>,
        player: Option<&Object<'_>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        schema::action_table(py, &self.0, seat(player)?)
    }

    /// The symmetries as permutations, for positions in which `player` is to move.
    #[pyo3(signature = (player = None))]
    fn symmetries<'py>(&self, py: Python<'py>, player: Option<&Object<'_>>) -> PyResult<Vec<Object<'py>>> {
        schema::symmetries(py, &self.0, seat(player)?)
    }

    /// Variants with the same fingerprint have inputs that mean the same; None in encoding 1.
    #[getter]
    fn fingerprint(&self) -> Option<String> {
        self.0.schema().map(|_| format!("{:016x}", self.0.encoding().fingerprint))
    }

    /// The number of action indices.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.encoding().actions
    }

    /// The version of the observations and action indices.
    #[getter]
    fn encoding_version(&self) -> u32 {
        self.0.encoding().version
    }

    /// A new state at the position that play begins from.
    fn start(&self) -> PyState {
        PyState::new(self, self.0.start())
    }

    /// A new state from the text of a position.
    fn state(&self, position: &str) -> PyResult<PyState> {
        Ok(PyState::new(self, self.0.parse_position(position).map_err(raise)?))
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.variant())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, Bound<'py, PyTuple>)> {
        let class = py.get_type::<Self>().into_any();
        let arguments = (self.rules(), self.variant(), self.encoding_version());
        Ok((class.getattr("_with_rules")?, arguments.into_pyobject(py)?))
    }

    /// Makes a pickled game again, where its rules file may not be.
    #[classmethod]
    #[pyo3(signature = (rules, variant, encoding = 1))]
    fn _with_rules(
        _class: &Bound<'_, PyType>,
        rules: Option<&str>,
        variant: &str,
        encoding: u32,
    ) -> PyResult<Self> {
        let game = rules.map(remember).transpose().and_then(|_| AnyGame::parse(variant)).map_err(raise)?;
        Ok(Self(Arc::new(game.in_encoding(encoding).unwrap_or(game))))
    }
}
