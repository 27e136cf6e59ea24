"""The types that the package's signatures share."""

from collections.abc import Callable
from os import PathLike
from typing import Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenboard._core import Bot, Game, Network, State

#: Chooses a legal action, by index or text, in a state where a player is to decide.
Policy: TypeAlias = Callable[[State], SupportsIndex | str]
#: An agent's text as the command takes it, a bot's path, a bot, a network, or a policy.
Agent: TypeAlias = str | PathLike[str] | Bot | Network | Policy

Variant: TypeAlias = str | PathLike[str] | Game
Side: TypeAlias = Literal["white", "black", "random"]
Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]
Image: TypeAlias = NDArray[np.uint8]
#: From a batch of observations and masks to a logit for each action index, and either the mover's expected
#: reward or its chances of a win, a draw and a loss. In encoding 2, the scalars are a third argument.
NetworkFunction: TypeAlias = (
    Callable[[Observation, Mask], tuple[ArrayLike, ArrayLike]]
    | Callable[[Observation, Mask, Observation], tuple[ArrayLike, ArrayLike]]
)


class Batch(NamedTuple):
    """Positions to learn from, with a row for each."""

    observations: Observation
    #: Encoding 1 has none.
    scalars: Observation
    #: The masks and the policies are all zeros where only the value is learned, as before a roll.
    masks: Mask
    policies: NDArray[np.float32]
    #: The mover's chances of a win, a draw and a loss: TD(lambda) over the search's values.
    wdl: NDArray[np.float32]


class Symmetry(NamedTuple):
    """For each entry of a position's image, the index of the position's own entry that it comes from."""

    #: `state.image(number)` is that image.
    number: int
    #: In the shape of an observation, and into a flattened one.
    planes: NDArray[np.int64]
    scalars: NDArray[np.int64]
    #: For masks and policies.
    actions: NDArray[np.int64]
