"""Search and self-play in batches, by any agent or over a network of the caller's."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenboard import _core
from evenboard._core import Game, Network, State
from evenboard._keys import Keys, assignments
from evenboard._types import Agent, Mask, NetworkFunction, Observation, Variant


class Decisions(NamedTuple):
    """What a search found, with a row for each state."""

    #: The index of the action that it chose.
    actions: NDArray[np.int64]
    #: The improved policy: a probability for each action index.
    policies: NDArray[np.float32]
    #: The mover's expected reward, from -1 to 1. NaN where the action is forced, or the agent has no view.
    values: NDArray[np.float32]


class Samples(NamedTuple):
    """One game. The arrays have a row for each position to learn from, mirror images included."""

    observations: Observation
    masks: Mask
    #: The search's improved policy. All zeros where only the value is learned, as before a roll.
    policies: NDArray[np.float32]
    #: The mover's reward to come, from -1 to 1: TD(lambda) over the search's values.
    values: NDArray[np.float32]
    #: The same as chances of a win, a draw and a loss.
    wdl: NDArray[np.float32]
    #: Games are numbered as they begin, and given as they end.
    number: int
    result: Literal["white", "draw", "black"]
    #: Its actions, rolls included.
    length: int
    #: The positions that the network was asked about.
    evaluations: int
    #: Those that go with the observations. Encoding 1 has none.
    scalars: NDArray[np.float32]


def search(
    network: Agent | NetworkFunction,
    states: Iterable[State],
    *,
    seed: int | None = None,
    threads: int | None = None,
) -> Decisions:
    """Searches all the states, in step where a network is called. State `i` has the seed `seed + i`.

    An agent with a network uses Gumbel search. Another's policy is its shares of visits, or just its action.
    """
    return Decisions(*_core.search(_agent(network), list(states), seed, threads))


def self_play(
    variant: Variant,
    network: Agent | NetworkFunction,
    *,
    games: int | None = None,
    sims: int | None = None,
    batch: int = 256,
    seed: int = 1,
    set: Keys | None = None,
    threads: int | None = None,
) -> Iterator[Samples]:
    """Plays games as the trainer does, and gives each as it ends; for ever, without `games`.

    A network of yours gets `batch` games in step. It is called only while the next game is asked for, so it
    may learn in between. Other agents play ahead, on `threads`. `sims` is the agent's own, or 16 for a bare
    function. `set` changes the config's keys under `selfplay` and `targets`.
    """
    if sims is None and isinstance(network, Network):
        sims = network.sims
    keys = ([] if sims is None else [f"selfplay.simulations={sims}"]) + assignments(set)
    agent = _agent(network)
    if isinstance(agent, Network):
        return _Games(_core.SelfPlay(Game(variant), agent, games, batch, seed, keys))
    return _Games(_core.AgentGames(Game(variant), agent, games, batch, seed, keys, threads))


class _Games:
    """Unlike a generator, it can go on after an exception, so Ctrl-C does not cost the games under way."""

    def __init__(self, boards: _core.SelfPlay | _core.AgentGames) -> None:
        self._boards = boards

    def __iter__(self) -> "_Games":
        return self

    def __next__(self) -> Samples:
        try:
            fields = self._boards.next_game()
        except StopIteration as error:
            raise RuntimeError("the network raised StopIteration") from error
        if fields is None:
            raise StopIteration
        return Samples(**fields)


def _agent(given: Any) -> Agent:
    """A function is a policy if it takes just one argument, and otherwise a network's."""
    agent: Agent = Network(given) if callable(given) and not _takes_only_a_state(given) else given
    return agent


def _takes_only_a_state(function: Any) -> bool:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return False
    positional = [each for each in parameters if each.kind < each.KEYWORD_ONLY]
    return len(positional) == 1 and positional[0].kind != positional[0].VAR_POSITIONAL
