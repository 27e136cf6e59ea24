"""A `Learner` in NumPy alone, so that a module's run is tested where PyTorch is not installed."""

import io

import numpy as np
from onnx import TensorProto, helper, numpy_helper


def softmax(logits):
    shares = np.exp(logits - logits.max(1, keepdims=True))
    return shares / shares.sum(1, keepdims=True)


class Linear:
    """It reads the first two planes. `einsum` keeps to one thread, where a product would wake them all."""

    name = "linear"

    def __init__(self, game):
        self.shape = game.observation_shape
        self.weights = np.zeros((2 * np.prod(self.shape[1:]), game.num_actions + 3), np.float32)

    def predict(self, observations, masks):
        outputs = np.einsum("ni,io->no", observations[:, :2].reshape(len(masks), -1), self.weights)
        return outputs[:, 3:], softmax(outputs[:, :3])

    def learn(self, batch, *, learning_rate, weight_decay, value_weight):
        logits, chances = self.predict(batch.observations, batch.masks)
        policies = softmax(np.where(batch.masks, logits, -1e9)) * batch.masks
        slopes = np.hstack([chances - batch.wdl, policies - batch.policies])
        inputs = batch.observations[:, :2].reshape(len(slopes), -1)
        self.weights -= learning_rate * np.einsum("ni,no->io", inputs, slopes) / len(slopes)
        pairs = [(batch.policies, policies), (batch.wdl, chances)]
        return tuple(-(target * np.log(own + 1e-9)).sum(1).mean() for target, own in pairs)

    def save(self):
        file = io.BytesIO()
        np.save(file, self.weights)
        return file.getvalue()

    def load(self, state):
        self.weights = np.load(io.BytesIO(state))

    def to_onnx(self):
        def tensor(name, *shape):
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", *shape])

        padded = np.pad(self.weights, [(0, np.prod(self.shape) - len(self.weights)), (0, 0)])
        heads = {"wdl": padded[:, :3], "policy": padded[:, 3:]}
        nodes = [helper.make_node("Flatten", ["observation"], ["flat"])]
        for name in heads:
            nodes.append(helper.make_node("MatMul", ["flat", f"{name}.weight"], [f"{name}.logits"]))
            nodes.append(helper.make_node("Softmax", [f"{name}.logits"], [name]))
        graph = helper.make_graph(
            nodes,
            "linear",
            [tensor("observation", *self.shape)],
            [tensor(name, weights.shape[1]) for name, weights in heads.items()],
            [numpy_helper.from_array(weights, f"{name}.weight") for name, weights in heads.items()],
        )
        return helper.make_model(
            graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)]
        ).SerializeToString()
