"""What the three environments have in common: their boards, spaces, rendering and copying."""

import copy
from typing import Any, TypeVar

import numpy as np
from gymnasium import logger, spaces

from evenboard._core import Boards, Game, State
from evenboard._render import render_rgb
from evenboard._types import Agent, Image, Side, Variant

RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 2}

Self = TypeVar("Self", bound="BoardsMixin")


class BoardsMixin:
    """Owns the Rust boards. A deep copy goes on with the same games; a pickled one needs a reset."""

    game: Game
    render_mode: str | None

    def _set_up(
        self,
        variant: Variant,
        count: int,
        opponent: Agent | None,
        side: Side,
        max_steps: int | None,
        render_mode: str | None,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode {render_mode!r} is not None or one of {RENDER_MODES}")
        self.game = Game(variant)
        self.render_mode = render_mode
        self._arguments = (self.game, count, opponent, side, max_steps)
        self._boards = Boards(*self._arguments)

    def _planes_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, self.game.observation_shape, np.float32)

    def _draw(self, state: State) -> str | Image | None:
        if self.render_mode == "ansi":
            return str(state)
        if self.render_mode == "rgb_array":
            return render_rgb(state)
        if self.render_mode == "human":
            print(state, end="\n\n")
        else:
            logger.warn("render() draws nothing without a render_mode")
        return None

    def _show(self) -> None:
        """In "human" mode an environment draws itself after each reset and step."""
        if self.render_mode == "human":
            for state in self._boards.states():
                self._draw(state)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_boards"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._boards = Boards(*self._arguments)

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        twin._boards.copy_from(self._boards)
        return twin
