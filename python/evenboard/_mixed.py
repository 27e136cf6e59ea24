"""A Gymnasium vector environment whose games are of several variants."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from evenboard._core import Game, State
from evenboard._types import Agent, Mask, Variant
from evenboard._vector import Flags, VectorEnv

BOARD_PLANE = "on the board"

Name = TypeVar("Name", bound=Hashable)


class MixedVectorEnv(gymnasium.vector.VectorEnv[Any, ArrayLike, NDArray[Any]]):
    """A `VectorEnv` for each variant, side by side in common spaces of encoding 2.

    Planes, scalars and actions are matched by what they mean, and a smaller board lies in the first rows and
    columns. Where the boards differ, a last plane marks the cells. `info["variant"]` indexes `games`.
    """

    def __init__(
        self, variants: Sequence[Variant], num_envs: int, opponent: Agent | None = None, **keywords: Any
    ) -> None:
        """The environments are shared out evenly, in order. The `keywords` are those of `VectorEnv`."""
        if isinstance(variants, str) or not 0 < len(variants) <= num_envs:
            raise ValueError(f"variants must be a list of 1 to num_envs={num_envs} variants")
        for keyword in keywords.keys() & {"encoding", "observation_keys", "copy"}:
            raise TypeError(f"MixedVectorEnv has no keyword {keyword!r}")
        self.games = [Game(variant, 2) for variant in variants]
        self.num_envs = num_envs
        self._variants = np.arange(num_envs) * len(variants) // num_envs
        counts = np.bincount(self._variants)
        self._firsts = np.cumsum(counts) - counts
        self._envs = [
            VectorEnv(game, count, opponent, **keywords)
            for game, count in zip(self.games, counts, strict=True)
        ]
        self.metadata = self._envs[0].metadata
        self.render_mode = self._envs[0].render_mode
        self._dtype = np.dtype(keywords.get("dtype", np.float32)).type

        self.plane_names, self._planes = _union(game.plane_names or [] for game in self.games)
        self.scalar_names, self._scalars = _union(game.scalar_names or [] for game in self.games)
        #: For each action index: its kind, its piece, and the row and column where it begins and ends.
        self.action_names, self._actions = _union(map(_action_names, self.games))
        self._own_actions = [np.full(len(self.action_names), -1) for _ in self.games]
        for own, common in zip(self._own_actions, self._actions, strict=True):
            own[common] = np.arange(len(common))
        self._boards = [_board(game) for game in self.games]
        self._marks_cells = not all(np.array_equal(board, self._boards[0]) for board in self._boards)
        self.plane_names += [BOARD_PLANE] * self._marks_cells
        self._shape = (
            len(self.plane_names),
            *map(int, np.max([board.shape for board in self._boards], axis=0)),
        )

        self.single_observation_space = spaces.Dict(
            observation=spaces.Box(0, 1, self._shape, self._dtype),
            scalars=spaces.Box(0, 1, (len(self.scalar_names),), self._dtype),
        )
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def game_states(self) -> list[State]:
        """A copy of each environment's current state."""
        return [state for env in self._envs for state in env.game_states]

    def action_masks(self) -> Mask:
        """The masks that the last reset or step gave in `info["action_mask"]`."""
        return np.concatenate(
            [self._masks(number, env.action_masks()) for number, env in enumerate(self._envs)]
        )

    def sample_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each environment."""
        pairs = zip(self._actions, self._envs, strict=True)
        return np.concatenate([common[env.sample_actions()] for common, env in pairs])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Environment `i` has the seed `seed + i`."""
        super().reset(seed=seed)
        seeds = [None if seed is None else seed + int(first) for first in self._firsts]
        results = [env.reset(seed=own, options=options) for env, own in zip(self._envs, seeds, strict=True)]
        return self._joined(*zip(*results, strict=True))

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        indices = np.asarray(actions)
        if indices.dtype.kind not in "iu" or not self.action_space.contains(indices.astype(np.int64)):
            raise ValueError(
                f"actions must be {self.num_envs} integers from 0 to {len(self.action_names) - 1}"
            )
        results = []
        for env, table, common in zip(
            self._envs, self._own_actions, np.split(indices, self._firsts[1:]), strict=True
        ):
            own = table[common]
            if (own < 0).any():
                # An action that its variant does not have is illegal, as is the one that stands in for it.
                own = np.where(own < 0, env.action_masks().argmin(axis=1), own)
            results.append(env.step(own))
        observations, rewards, terminated, truncated, infos = zip(*results, strict=True)
        observation, info = self._joined(observations, infos)
        return (
            observation,
            np.concatenate(rewards),
            np.concatenate(terminated),
            np.concatenate(truncated),
            info,
        )

    def render(self) -> tuple[Any, ...]:
        return tuple(frame for env in self._envs for frame in env.render())

    def _joined(
        self, observations: Sequence[Any], infos: Sequence[dict[str, Any]]
    ) -> tuple[Any, dict[str, Any]]:
        for number, info in enumerate(infos):
            info["action_mask"] = self._masks(number, info["action_mask"])
            for board in np.flatnonzero(info.get("_final_obs", [])):
                info["final_obs"][board] = self._observation(number, info["final_obs"][board])
        everywhere = np.ones(self.num_envs, np.bool_)
        return (
            self._concatenated([self._observation(*each) for each in enumerate(observations)]),
            self._concatenated(infos) | {"variant": self._variants.copy(), "_variant": everywhere},
        )

    def _concatenated(self, parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """A key that one part lacks is empty there."""
        joined: dict[str, Any] = {}
        for key, model in {key: value for part in parts for key, value in part.items()}.items():
            if isinstance(model, dict):
                joined[key] = self._concatenated([part.get(key, {}) for part in parts])
                continue
            joined[key] = np.full(
                (self.num_envs, *model.shape[1:]), None if model.dtype == object else 0, model.dtype
            )
            for part, first in zip(parts, self._firsts, strict=True):
                if key in part:
                    joined[key][first : first + len(part[key])] = part[key]
        return joined

    def _observation(self, number: int, own: dict[str, Any]) -> dict[str, Any]:
        """Of one game, or of all the games of a variant."""
        batch = own["scalars"].shape[:-1]
        rows, columns = self._boards[number].shape
        planes = np.zeros((*batch, *self._shape), self._dtype)
        planes[..., self._planes[number], :rows, :columns] = own["observation"]
        if self._marks_cells:
            planes[..., -1, :rows, :columns] = self._boards[number]
        scalars = np.zeros((*batch, len(self.scalar_names)), self._dtype)
        scalars[..., self._scalars[number]] = own["scalars"]
        return {"observation": planes, "scalars": scalars}

    def _masks(self, number: int, own: Mask) -> Mask:
        masks = np.zeros((len(own), len(self.action_names)), np.int8)
        masks[:, self._actions[number]] = own
        return masks


def _union(lists: Iterable[Sequence[Name]]) -> tuple[list[Name], list[NDArray[np.int64]]]:
    """All the names in their order, and where each list's names stand there. A list may repeat a name."""
    places: dict[tuple[Name, int], int] = {}
    indices = []
    for names in lists:
        seen: Counter[Name] = Counter()
        own = []
        for name in names:
            seen[name] += 1
            own.append(places.setdefault((name, seen[name]), len(places)))
        indices.append(np.array(own, np.int64))
    return [name for name, _ in places], indices


def _action_names(game: Game) -> list[tuple[Any, ...]]:
    table = game.action_table()
    columns = game.observation_shape[2]
    ends = [
        [None if place < 0 else divmod(place, columns) for place in table[key]]
        for key in ("from_place", "to_place")
    ]
    return list(zip(table["kind"], table["piece"], *ends, strict=True))


def _board(game: Game) -> NDArray[np.bool_]:
    return np.array([name is not None for name in game.cell_names()]).reshape(game.observation_shape[1:])
