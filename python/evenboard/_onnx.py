"""Runs the `.onnx` files that are named as agents."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from evenboard._types import Mask, Observation


def load(model: bytes) -> Callable[..., tuple[Any, Any]]:
    """The model as a network's function, which any thread may call."""
    # onnxruntime would otherwise report its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ModuleNotFoundError:
        raise ModuleNotFoundError("onnxruntime is missing; `pip install onnxruntime` adds it") from None

    options = onnxruntime.SessionOptions()
    # The games already have a thread for each core.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    wanted = {each.name for each in session.get_inputs()}

    def predict(
        observations: Observation, masks: Mask, scalars: Observation | None = None
    ) -> tuple[Any, Any]:
        inputs = {"observation": observations, "mask": masks, "scalars": scalars}
        feed = {name: array for name, array in inputs.items() if name in wanted and array is not None}
        policy, wdl = session.run(["policy", "wdl"], feed)
        if policy.min() < 0:
            raise ValueError("its `policy` has negative entries, where probabilities are needed")
        with np.errstate(divide="ignore"):
            return np.log(policy), wdl

    return predict
