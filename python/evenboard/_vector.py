"""The Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from evenboard._base import RENDER_METADATA, BoardsMixin
from evenboard._core import State
from evenboard._types import Agent, Mask, Observation, Side, Variant

Flags: TypeAlias = NDArray[np.bool_]


class VectorEnv(BoardsMixin, gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games in step, played and observed in Rust with the GIL released.

    Environment `i` behaves as a `GymEnv` with the same arguments and the seed `seed + i`, but by default
    there is no opponent: you play both seats. A game that ends is reset within the same step.
    """

    metadata = RENDER_METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        variant: Variant = "first-to-8",
        num_envs: int = 1,
        opponent: Agent | None = None,
        *,
        side: Side = "random",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._set_up(variant, num_envs, opponent, side, max_steps, render_mode)
        self.num_envs = int(num_envs)
        self.single_observation_space = self._planes_space()
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def game_states(self) -> list[State]:
        """A copy of each environment's current state."""
        return self._boards.states()

    def action_masks(self) -> Mask:
        """The masks that the last reset or step gave in `info["action_mask"]`."""
        masks: Mask = self._observe()[1]["action_mask"]
        return masks

    def sample_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each environment. The seed of `reset` seeds it."""
        return self._boards.sample_actions()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a game everywhere, from one seed or one for each environment."""
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: finished games reset themselves")
        if isinstance(seed, int | np.integer):
            self._boards.reset(range(int(seed), int(seed) + self.num_envs))
            super().reset(seed=int(seed))
        else:
            self._boards.reset([None] * self.num_envs if seed is None else seed)
        self._show()
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        indices = np.asarray(actions)
        if indices.ndim != 1 or indices.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be {self.num_envs} integers, not {indices.dtype} of shape {indices.shape}"
            )
        finished = self._boards.step(indices.astype(np.int64, copy=False))
        observations, info = self._observe()
        rewards = np.zeros(self.num_envs, np.float32)
        terminated, truncated = np.zeros(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        if finished:
            last, results, endings = np.empty((3, self.num_envs), object)
            for board, state, reward, result, ending in finished:
                (truncated if result is None else terminated)[board] = True
                rewards[board], results[board], endings[board] = reward, result, ending
                last[board] = state.observation()
            done = terminated | truncated
            final = {"result": results, "_result": done, "ending": endings, "_ending": done}
            info |= {"final_obs": last, "_final_obs": done, "final_info": final, "_final_info": done}
        self._show()
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...]:
        return tuple(self._draw(state) for state in self.game_states)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        # New arrays on every call, since learners keep what they are given.
        observations = np.empty((self.num_envs, *self.game.observation_shape), np.float32)
        masks = np.empty((self.num_envs, self.game.num_actions), np.int8)
        players = np.empty(self.num_envs, np.int8)
        self._boards.observe(observations, masks, players)
        everywhere = np.ones(self.num_envs, np.bool_)
        info = {"action_mask": masks, "_action_mask": everywhere, "player": players, "_player": everywhere}
        return observations, info
