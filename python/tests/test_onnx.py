import json
import random

import numpy as np
import onnx
import onnxruntime
import pytest

import evenboard
from evenboard import Bot, Game
from helpers import SMALL, random_game


def decisions(variant):
    """512 decisions of random games, from all their stages."""
    states = [state for seed in range(12) for state in random_game(variant, seed) if state.player is not None]
    return random.Random(1).choices(states, k=512)


def export(bot, cli, folder):
    bot.save(folder / "in.bot")
    assert cli("export", folder / "in.bot", "--out", folder / "out.onnx")["hash"] == bot.hash
    onnx.checker.check_model(folder / "out.onnx", full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / "out.onnx", options)


def assert_agreement(bot, session):
    game = Game(bot.variant, int(session.get_modelmeta().custom_metadata_map["encoding_version"]))
    states = decisions(game)
    scalars = np.stack([state.scalars() for state in states])
    observations = np.stack([state.observation() for state in states])
    masks = np.stack([state.action_mask() for state in states])
    policies, wdls = map(np.stack, zip(*map(bot.evaluate, states), strict=True))
    for batch in [1, 64]:
        for rows in np.arange(len(states)).reshape(-1, batch):
            inputs = {"observation": observations[rows], "mask": masks[rows]}
            if game.num_scalars:
                inputs["scalars"] = scalars[rows]
            policy, wdl = session.run(["policy", "wdl"], inputs)
            assert np.abs(policy - policies[rows]).max() < 1e-4
            assert np.abs(wdl - wdls[rows]).max() < 1e-4
            assert not policy[masks[rows] == 0].any()
            # An unlikely action's wrong logit would hide under the absolute bound.
            assert np.allclose(policy, policies[rows], rtol=1e-3, atol=1e-20)


@pytest.mark.parametrize("make", [Bot.shipped, Bot.untrained])
def test_onnxruntime_agrees_with_our_inference(make, variant, cli, tmp_path):
    bot = make(variant)
    assert bot.variant == variant
    assert_agreement(bot, export(bot, cli, tmp_path))


@pytest.mark.parametrize(
    ("name", "layers", "channels"),
    [
        ("go:size=5", [], 16),
        ("havannah:size=3", [], 32),
        ("gardner", [32, 16], 16),
        ("nine-mens-morris", [32], 16),
    ],
)
def test_onnxruntime_agrees_for_the_branch_over_cells(name, layers, channels, cli, tmp_path):
    keys = [
        f"network.layers={layers}",
        f"network.channels={channels}",
        "monitor.checks=0",
        "learner.batch_size=32",
    ]
    flags = [f"--set={key}" for key in keys]
    run = cli("train", name, "--games=24", "--balance-games=1", "--out", tmp_path / "run", *flags)
    bot = Bot.load(run["bot"])
    assert run["steps"] > 5
    assert_agreement(bot, export(bot, cli, tmp_path))


def test_the_model_describes_itself(cli, tmp_path):
    bot, game = Bot.untrained(SMALL), Game(SMALL)
    session = export(bot, cli, tmp_path)
    metadata = dict(session.get_modelmeta().custom_metadata_map)
    assert json.loads(metadata.pop("play"))["candidates"] == bot.style["candidates"]
    assert metadata == {
        "format": "evenboard-onnx",
        "format_version": "1",
        "variant": SMALL,
        "encoding_version": str(game.encoding_version),
        "fingerprint": str(int(game.fingerprint or "0", 16)),
        "values_chance": json.dumps(bot.style["values_chance"]),
        "hash": bot.hash,
    }
    assert onnx.load(tmp_path / "out.onnx").producer_version == evenboard.__version__
    assert {end.name: end.shape for end in session.get_inputs() + session.get_outputs()} == {
        "observation": ["batch", *game.observation_shape],
        "mask": ["batch", game.num_actions],
        "policy": ["batch", game.num_actions],
        "wdl": ["batch", 3],
    }
    bot.save(tmp_path / "saved.onnx")
    assert (tmp_path / "saved.onnx").read_bytes() == (tmp_path / "out.onnx").read_bytes()


def test_a_finished_game_gives_an_empty_policy(variant, cli, tmp_path):
    session, state = export(Bot.untrained(variant), cli, tmp_path), random_game(variant, 1)[-1]
    inputs = {"observation": state.observation()[None], "mask": state.action_mask()[None]}
    policy, wdl = session.run(None, inputs)
    assert not policy.any()
    assert wdl.sum() == pytest.approx(1)
