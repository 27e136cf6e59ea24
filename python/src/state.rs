use evenboard_env::view::View;
use evenboard_env::{Action, AnyGame, AnyState, Game, Turn};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::{Object, json, natural, no_such_action, raise, whole};
use crate::game::PyGame;

const CHESS_PIECES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// A position: a player's decision, a chance node or a finished game. It holds no random generator.
#[pyclass(name = "State", module = "evenboard", eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub struct PyState {
    pub game: PyGame,
    pub state: AnyState,
}

impl PyState {
    pub fn new(game: &PyGame, state: AnyState) -> Self {
        Self { game: game.clone(), state }
    }

    pub fn rules(&self) -> &AnyGame {
        &self.game.0
    }

    /// The legal action that an index or a text names.
    pub fn action(&self, action: &Object<'_>) -> PyResult<Action> {
        if let Ok(text) = action.cast::<PyString>() {
            return self.rules().parse_action(&self.state, &text.to_cow()?).map_err(raise);
        }
        let actions = self.rules().encoding().actions;
        let index =
            natural("an action", action, "an index or a text")?.filter(|&index| index < actions as u64);
        let index = index.ok_or_else(|| no_such_action(action, actions))?;
        self.rules().action_at(&self.state, index as usize).map_err(raise)
    }

    pub fn index_of(&self, action: Action) -> usize {
        self.rules().action_index(&self.state, action)
    }

    fn flat_observation(&self, player: Option<&Object<'_>>) -> PyResult<Vec<f32>> {
        let game = self.rules();
        let player = player.map(|player| whole("player", player, 0..=1)).transpose()?;
        let waiting =
            player.filter(|&player| player != self.mover()).map(|_| game.for_waiting_side(&self.state));
        let mut features = Vec::new();
        game.features(waiting.as_ref().unwrap_or(&self.state), &mut features);
        let mut entries = vec![0.0; game.encoding().observation_len()];
        features.into_iter().for_each(|feature| entries[usize::from(feature)] = 1.0);
        Ok(entries)
    }

    fn next_turn(&self) -> Turn {
        self.rules().turn(&self.state)
    }
}

#[pymethods]
impl PyState {
    /// Its image under the game's symmetry of this number; None where the rules break it, as castling rights do.
    fn image(&self, symmetry: &Object<'_>) -> PyResult<Option<Self>> {
        let last = self.rules().symmetries().checked_sub(1);
        let last = last.ok_or_else(|| PyValueError::new_err("the game has no symmetry"))?;
        let image = self.rules().map_state(&self.state, whole("symmetry", symmetry, 0..=last)?);
        Ok(image.map(|state| Self::new(&self.game, state)))
    }

    /// The rules.
    #[getter]
    fn game(&self) -> PyGame {
        self.game.clone()
    }

    /// The position as text, which with the variant describes the state wholly.
    #[getter]
    fn position(&self) -> String {
        self.rules().position(&self.state)
    }

    /// The six fields of FEN, as chess programs read them. It raises ValueError unless the pieces are chess's.
    #[getter]
    fn fen(&self) -> PyResult<String> {
        let (position, View { width, height, pieces, hands, .. }) =
            (self.position(), self.rules().view(&self.state));
        let fields: Vec<_> = position.split(' ').filter(|field| !field.contains(':')).take(6).collect();
        let is_chess = pieces.iter().all(|placed| CHESS_PIECES.contains(&placed.piece.kind));
        if fields.len() < 6 || (width, height) != (8, 8) || !is_chess || !hands.is_empty() {
            return Err(PyValueError::new_err(format!(
                "`{position}` is not a chess position, so it has no FEN"
            )));
        }
        Ok(fields.join(" "))
    }

    /// The side to move, also at a chance node and after the end: 0 for White and 1 for Black.
    #[getter]
    fn mover(&self) -> usize {
        self.rules().mover(&self.state).index()
    }

    /// "white", "black", "chance" or "over".
    #[getter]
    fn turn(&self) -> String {
        self.next_turn().to_string()
    }

    /// The player to decide: 0 for White, 1 for Black, None at a chance node and after the end.
    #[getter]
    fn player(&self) -> Option<usize> {
        match self.next_turn() {
            Turn::Player(player) => Some(player.index()),
            _ => None,
        }
    }

    /// "white", "draw" or "black" once the game is over, else None.
    #[getter]
    fn result(&self) -> Option<String> {
        self.next_turn().outcome().map(|outcome| outcome.to_string())
    }

    /// The rule that ended the game, such as "checkmate"; None before the end.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.next_turn().outcome().map(|_| self.rules().ending(&self.state))
    }

    /// The indices of the player's legal actions, in rising order; none at a chance node or after the end.
    fn legal_actions(&self) -> Vec<usize> {
        let actions = self.player().map(|_| self.rules().actions(&self.state)).unwrap_or_default();
        let mut indices: Vec<_> = actions.into_iter().map(|action| self.index_of(action)).collect();
        indices.sort_unstable();
        indices
    }

    /// At a chance node, each outcome's text and probability; otherwise empty.
    fn chance_outcomes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (game, state, chances) = (self.rules(), &self.state, PyDict::new(py));
        if self.next_turn() == Turn::Chance {
            let outcomes = game.actions(state);
            let weight = |outcome: Action| f64::from(game.chance_weight(state, outcome));
            let total: f64 = outcomes.iter().copied().map(weight).sum();
            for outcome in outcomes {
                chances.set_item(game.action_text(state, outcome), weight(outcome) / total)?;
            }
        }
        Ok(chances)
    }

    /// Plays an action, by index or text, or a chance outcome, by text. An illegal one raises ValueError.
    fn apply(&mut self, action: &Object<'_>) -> PyResult<()> {
        *self = self.after(action)?;
        Ok(())
    }

    /// As `apply`, but gives a new state and leaves this one as it is.
    fn after(&self, action: &Object<'_>) -> PyResult<Self> {
        let actions = match action.cast::<PyString>() {
            Ok(text) => self.rules().parse_move(&self.state, &text.to_cow()?).map_err(raise)?,
            Err(_) => vec![self.action(action)?],
        };
        let play = |state, action| self.rules().after(&state, action);
        Ok(Self::new(&self.game, actions.into_iter().fold(self.state.clone(), play)))
    }

    /// The text of the legal action with this index.
    fn action_text(&self, index: &Object<'_>) -> PyResult<String> {
        Ok(self.rules().action_text(&self.state, self.action(index)?))
    }

    /// The index of the player's legal action with this text.
    fn action_index(&self, text: &str) -> PyResult<usize> {
        let action = self.rules().parse_action(&self.state, text).map_err(raise)?;
        self.player().map(|_| self.index_of(action)).ok_or_else(|| {
            let reason = "is a chance outcome, which has no index; apply it by its text".to_owned();
            raise(evenboard_env::EnvError::Action { action: text.to_owned(), reason })
        })
    }

    /// The float32 observation, from the side to move. The other `player` sees the board as if its turn began now.
    #[pyo3(signature = (player = None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        player: Option<&Object<'_>>,
    ) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let encoding = self.rules().encoding();
        PyArray1::from_slice(py, &self.flat_observation(player)?[encoding.scalars..]).reshape(encoding.shape)
    }

    /// The float32 scalars that go with the observation. Encoding 1 has none.
    #[pyo3(signature = (player = None))]
    fn scalars<'py>(
        &self,
        py: Python<'py>,
        player: Option<&Object<'_>>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(PyArray1::from_slice(py, &self.flat_observation(player)?[..self.rules().encoding().scalars]))
    }

    /// An int8 array with 1 at the index of each legal action.
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        let mut mask = vec![0; self.rules().encoding().actions];
        self.legal_actions().into_iter().for_each(|index| mask[index] = 1);
        PyArray1::from_vec(py, mask)
    }

    /// An independent copy.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The view and its drawing as JSON, for the renderer.
    fn _view(&self) -> String {
        let view = self.rules().view(&self.state);
        json(&(&view, &*view.drawing))
    }

    /// The picture that a notebook shows.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        py.import("evenboard._render")?.call_method1("render_png", (self.clone(),))
    }

    fn __str__(&self) -> String {
        self.rules().view(&self.state).to_string()
    }

    fn __repr__(&self) -> String {
        format!("Game('{}').state('{}')", self.game.variant(), self.position())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Object<'_>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((Bound::new(py, self.game())?.getattr("state")?, (self.position(),)))
    }
}
