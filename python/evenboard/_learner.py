"""What `train` needs of a network that is not ours."""

import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, runtime_checkable

from numpy.typing import ArrayLike

from evenboard._core import Game
from evenboard._types import Batch


@runtime_checkable
class Learner(Protocol):
    """A network with its optimiser, in any framework. `train` calls it on your thread."""

    #: What the run's config calls it. A run goes on only with a learner of the same name.
    name: str

    def predict(self, *arrays: Any, **keywords: Any) -> tuple[ArrayLike, ArrayLike]:
        """As the function of a `Network`: it gets observations, masks and any scalars."""

    def learn(
        self, batch: Batch, *, learning_rate: float, weight_decay: float, value_weight: float
    ) -> tuple[float, float]:
        """Takes one step, and gives the mean losses of the policy and of the value."""

    def save(self) -> bytes:
        """All that it carries from one step to the next."""

    def load(self, state: bytes) -> None:
        """Takes up what `save` gave."""

    def to_onnx(self) -> bytes:
        """A model with the interface of docs/onnx.md. The run adds the metadata."""


#: A `torch.nn.Module` or a `Learner`, or a function from the run's `Game` to a new one.
Module: TypeAlias = Learner | Callable[..., Any]

METHODS = ["name", "predict", "learn", "save", "load", "to_onnx"]


def is_made(module: object) -> bool:
    """Whether it has its weights already, as opposed to being a function that makes a module."""
    return _is_torch(module) or (isinstance(module, Learner) and not isinstance(module, type))


def learner_of(module: Module, game: Game, seed: int) -> Learner:
    made: Any = module
    if not is_made(module) and callable(module):
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)
        made = module(game)
    if _is_torch(made):
        from evenboard._torch import TorchLearner  # PyTorch is optional.

        return TorchLearner(made, game)
    if isinstance(made, Learner):
        return made
    missing = ", ".join(name for name in METHODS if not hasattr(made, name))
    raise TypeError(
        f"module must be a torch.nn.Module or a Learner, but {type(made).__name__} has no {missing}"
    )


def _is_torch(module: object) -> bool:
    return "torch" in sys.modules and isinstance(module, sys.modules["torch"].nn.Module)
