"""The Gymnasium environment."""

from typing import Any, SupportsIndex

import gymnasium
from gymnasium import spaces

from evenboard._base import RENDER_METADATA, BoardsMixin
from evenboard._core import State
from evenboard._types import Agent, Mask, Observation, Side, Variant


class GymEnv(BoardsMixin, gymnasium.Env[Observation, SupportsIndex]):
    """One seat of a game, against any agent.

    The reward is 1 for a win, -1 for a loss and otherwise 0. An illegal action loses the game. With
    `opponent=None` you play both seats, and a step's reward is for the player who took it. `max_steps`
    truncates a game after that many of your steps.
    """

    metadata = RENDER_METADATA.copy()

    def __init__(
        self,
        variant: Variant = "first-to-8",
        opponent: Agent | None = "random",
        *,
        side: Side = "random",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._set_up(variant, 1, opponent, side, max_steps, render_mode)
        self.observation_space = self._planes_space()
        self.action_space = spaces.Discrete(self.game.num_actions)

    @property
    def game_state(self) -> State:
        """A copy of the current state."""
        return self._boards.states()[0]

    def action_masks(self) -> Mask:
        """1 for each legal action, under the name that sb3-contrib looks for."""
        return self.game_state.action_mask()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a game and plays on to your first decision. `options` is ignored."""
        self._boards.reset([seed])
        super().reset(seed=None if seed is None else int(seed))
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        finished = self._boards.step_one(action)
        observation, info = self._observe()
        if finished is None:
            return observation, 0.0, False, False, info
        _, _, reward, result, ending = finished
        info = {"action_mask": info["action_mask"], "result": result, "ending": ending}
        return observation, reward, result is not None, result is None, info

    def render(self) -> Any:
        return self._draw(self.game_state)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        self._show()
        state = self.game_state
        return state.observation(), {"action_mask": state.action_mask(), "player": state.player}
