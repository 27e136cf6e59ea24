"""A PyTorch module as a `Learner`."""

import copy
import hashlib
import io
import warnings
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from evenboard._core import Game
from evenboard._types import Batch, Mask, Observation

#: The logit of an illegal action. It is finite so that an empty mask gives no NaN.
ILLEGAL = -1e9
#: Those of the trainer's own AdamW.
BETAS = (0.9, 0.99)


class TorchLearner:
    """Trains a module in place with AdamW, on the device that it is on.

    The module takes the planes, and in encoding 2 also the scalars. It gives a logit for each action index,
    and either the logits of a win, a draw and a loss, or the mover's expected reward from -1 to 1.
    """

    def __init__(self, module: torch.nn.Module, game: Game) -> None:
        parameters = list(module.parameters())
        if not parameters:
            raise ValueError(f"{type(module).__name__} has no parameters to train")
        shapes = [(name, tuple(tensor.shape)) for name, tensor in module.state_dict().items()]
        self.name = f"{type(module).__name__}@{hashlib.sha256(repr(shapes).encode()).hexdigest()[:8]}"
        self.module = module
        self.optimiser = torch.optim.AdamW(parameters, betas=BETAS)
        self._game = game
        self._device = parameters[0].device
        self._gives_chances = self._checked_value_shape() == (2, 3)

    def predict(
        self, observations: Observation, masks: Mask, scalars: Observation | None = None
    ) -> tuple[Any, Any]:
        self._set_training(False)
        with torch.no_grad():
            logits, values = self._forward(observations, scalars)
            return logits.float().cpu().numpy(), _chances(values.float(), self._gives_chances).cpu().numpy()

    def learn(
        self, batch: Batch, *, learning_rate: float, weight_decay: float, value_weight: float
    ) -> tuple[float, float]:
        self._set_training(True)
        logits, values = self._forward(batch.observations, batch.scalars)
        masks, policies, wdl = map(self._tensor, (batch.masks, batch.policies, batch.wdl))
        log_policies = logits.float().masked_fill(masks == 0, ILLEGAL).log_softmax(1)
        policy_loss = -(policies * log_policies).sum() / policies.sum().clamp(min=1)
        if self._gives_chances:
            value_loss = functional.cross_entropy(values.float(), wdl)
        else:
            value_loss = functional.mse_loss(values.float().flatten(), wdl[:, 0] - wdl[:, 2])
        for group in self.optimiser.param_groups:
            group.update(lr=learning_rate, weight_decay=weight_decay)
        self.optimiser.zero_grad()
        (policy_loss + value_weight * value_loss).backward()
        self.optimiser.step()
        return policy_loss.item(), value_loss.item()

    def save(self) -> bytes:
        file = io.BytesIO()
        state = {"module": self.module.state_dict(), "optimiser": self.optimiser.state_dict()}
        torch.save({**state, "generator": torch.get_rng_state()}, file)
        return file.getvalue()

    def load(self, state: bytes) -> None:
        # A run may come from anyone, so it may hold tensors but no code.
        saved = torch.load(io.BytesIO(state), map_location="cpu", weights_only=True)
        self.module.load_state_dict(saved["module"])
        self.optimiser.load_state_dict(saved["optimiser"])
        torch.set_rng_state(saved["generator"])

    def to_onnx(self) -> bytes:
        observations, scalars = self._example()
        inputs = {
            "observation": observations,
            "mask": np.ones((len(scalars), self._game.num_actions), np.int8),
        }
        if self._game.num_scalars:
            inputs["scalars"] = scalars
        file = io.BytesIO()
        with warnings.catch_warnings():
            # The exporter by tracing is deprecated, but its successor takes far longer for each snapshot.
            warnings.simplefilter("ignore", DeprecationWarning)
            torch.onnx.export(
                _Exported(copy.deepcopy(self.module).cpu(), self._gives_chances).eval(),
                tuple(map(torch.from_numpy, inputs.values())),
                file,
                input_names=list(inputs),
                output_names=["policy", "wdl"],
                dynamic_axes={name: {0: "batch"} for name in [*inputs, "policy", "wdl"]},
                dynamo=False,
            )
        return file.getvalue()

    def _set_training(self, is_training: bool) -> None:
        if self.module.training != is_training:
            self.module.train(is_training)

    def _tensor(self, array: Any) -> Any:
        return torch.from_numpy(array).to(self._device)

    def _forward(self, observations: Observation, scalars: Observation | None) -> Any:
        inputs = [observations, scalars] if self._game.num_scalars else [observations]
        return self.module(*map(self._tensor, inputs))

    def _example(self) -> tuple[Observation, Observation]:
        state = self._game.start()
        return np.stack([state.observation()] * 2), np.stack([state.scalars()] * 2)

    def _checked_value_shape(self) -> tuple[int, ...]:
        game = self._game
        what = f"{type(self.module).__name__} does not fit encoding {game.encoding_version} of {game.variant}"
        observations, scalars = self._example()
        self.module.eval()
        try:
            with torch.no_grad():
                returned = self._forward(observations, scalars)
        except (RuntimeError, TypeError) as error:
            given = f"planes of shape {observations.shape}"
            given += f" and scalars of shape {scalars.shape}" if game.num_scalars else ""
            raise ValueError(f"{what}: given {given}, it raised: {error}") from error
        is_pair = isinstance(returned, tuple | list) and len(returned) == 2
        if not is_pair or not all(map(torch.is_tensor, returned)):
            raise TypeError(f"{what}: it must return two tensors, the logits and the values")
        logits, values = (tuple(tensor.shape) for tensor in returned)
        if logits != (2, game.num_actions):
            raise ValueError(
                f"{what}: its logits have shape {logits}, where (2, {game.num_actions}) is needed"
            )
        if values not in [(2,), (2, 1), (2, 3)]:
            raise ValueError(f"{what}: its values have shape {values}, where (2,) or (2, 3) is needed")
        return values


class _Exported(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """The module with the interface of docs/onnx.md."""

    def __init__(self, module: torch.nn.Module, gives_chances: bool) -> None:
        super().__init__()
        self.gives_chances = gives_chances
        self.module = module

    def forward(self, observation: Any, mask: Any, *scalars: Any) -> tuple[Any, Any]:
        logits, values = self.module(observation, *scalars)
        legal = mask.float()
        return logits.masked_fill(legal == 0, ILLEGAL).softmax(1) * legal, _chances(
            values, self.gives_chances
        )


def _chances(values: Any, are_logits: bool) -> Any:
    if are_logits:
        return values.softmax(1)
    win = (1 + values.reshape(-1, 1).clamp(-1, 1)) / 2
    return torch.cat([win, torch.zeros_like(win), 1 - win], 1)
