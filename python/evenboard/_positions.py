"""Questions about one position. Each gives what its command prints with `--json`."""

import json
from collections.abc import Iterable
from contextlib import closing
from typing import Any, SupportsIndex

from evenboard import _core
from evenboard._core import Bot, Game, State
from evenboard._types import Agent, Variant
from evenboard._watcher import Watcher


def solve(
    variant: Variant | State,
    *,
    position: str | None = None,
    agent: Bot | None = None,
    max_minutes: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Proves the value of a small game, a position of it or a `State`, within `memory` MiB.

    The agent guides the search. With none, a bot is trained on the spot if a quick try fails.
    """
    with closing(Watcher(progress)) as watcher:
        state = _state(variant, position)
        result: dict[str, Any] = json.loads(_core.solve(state, agent, max_minutes, memory, threads, watcher))
    return result


def analyze(
    variant: Variant | State,
    *,
    position: str | None = None,
    actions: str | Iterable[SupportsIndex | str] = (),
    agent: Agent | None = None,
    seed: int = 1,
    progress: bool = True,
) -> dict[str, Any]:
    """Every move's worth, best first, in the position that `actions` lead to.

    The agent is a bot, a `Network` or `"perfect"`; by default the shipped bot, if there is one.
    """
    with closing(Watcher(progress)) as watcher:
        state = _state(variant, position, actions)
        result: dict[str, Any] = json.loads(_core.analyze(state, agent, seed, watcher))
    return result


def _state(
    variant: Variant | State, position: str | None, actions: Iterable[SupportsIndex | str] = ()
) -> State:
    game = variant.game if isinstance(variant, State) else Game(variant)
    start = variant if isinstance(variant, State) else game.start()
    state = start if position is None else game.state(position)
    for action in actions.split() if isinstance(actions, str) else actions:
        state = state.after(action)
    return state
