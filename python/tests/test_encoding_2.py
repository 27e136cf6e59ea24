"""Encoding 2, and the boards that have no other."""

import copy
import pickle

import numpy as np
import onnxruntime
import pytest
from gymnasium.utils.env_checker import check_env

import evenboard
from evenboard import Bot, Game
from helpers import random_game

LARGE = "breakthrough:width=10,height=9"


def test_a_game_keeps_encoding_1_unless_asked():
    assert Game("dragon-chess").encoding_version == 1
    assert Game("dragon-chess").plane_names is None
    assert Game(LARGE).encoding_version == 2
    with pytest.raises(ValueError, match="has no encoding 1"):
        Game(LARGE, encoding=1)
    game = Game("dragon-chess", encoding=2)
    assert pickle.loads(pickle.dumps(game)) == game != Game("dragon-chess")


def test_planes_and_scalars_have_names():
    game = Game("first-to-8:komi=1", encoding=2)
    state = game.start()
    assert state.observation().shape == (len(game.plane_names), 8, 8)
    assert state.observation()[0, :3].all()
    assert game.plane_names[0] == "own man"
    assert "option komi >= 1" in np.array(game.scalar_names)[state.scalars() == 1]
    assert not state.scalars()[game.scalar_names.index("option komi >= 1, and Black is to move")]
    assert game.fingerprint == Game("first-to-8", encoding=2).fingerprint != Game(LARGE).fingerprint


def test_environments_give_the_scalars_beside_the_planes():
    env = evenboard.GymEnv(LARGE)
    check_env(env, skip_render_check=True)
    observation, _ = env.reset(seed=1)
    assert np.array_equal(observation["observation"], env.game_state.observation())
    assert np.array_equal(observation["scalars"], env.game_state.scalars())

    aec = evenboard.AECEnv("connect-four", encoding=2)
    aec.reset(seed=1)
    assert aec.observation_space("player_0").contains(aec.observe("player_0"))


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_a_vector_environment_agrees_with_its_states(dtype):
    envs = evenboard.VectorEnv(LARGE, 3, dtype=dtype, copy=False)
    envs.reset(seed=1)
    for _ in range(150):
        observations, *_ = envs.step(envs.sample_actions())
        assert envs.observation_space.contains(observations)
        for row, state in enumerate(envs.game_states):
            assert np.array_equal(observations["observation"][row], state.observation())
            assert np.array_equal(observations["scalars"][row], state.scalars())
    assert copy.deepcopy(envs).game_states == envs.game_states


def test_a_network_gets_the_scalars():
    game = Game("connect-four:width=9,height=7")

    def uniform(observations, masks, scalars):
        assert scalars.shape == (len(observations), game.num_scalars)
        return np.zeros(masks.shape), np.zeros(len(masks))

    (samples,) = evenboard.self_play(game, uniform, games=1, sims=4)
    assert samples.scalars.shape == (len(samples.values), game.num_scalars)


@pytest.mark.parametrize("game", [Game(LARGE), Game("dragon-chess:pie=true", 2), Game("first-to-8", 2)])
def test_onnxruntime_agrees_with_our_inference(game, cli, tmp_path):
    bot = Bot.untrained(game)
    bot.save(tmp_path / "in.bot")
    cli("export", tmp_path / "in.bot", "--out", tmp_path / "out.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "out.onnx")
    for state in [state for state in random_game(game, 1) if state.player is not None]:
        inputs = {"observation": state.observation(), "scalars": state.scalars(), "mask": state.action_mask()}
        policy, wdl = session.run(["policy", "wdl"], {name: array[None] for name, array in inputs.items()})
        own_policy, own_wdl = bot.evaluate(state)
        assert np.allclose(policy[0], own_policy, rtol=1e-3, atol=1e-20)
        assert np.allclose(wdl[0], own_wdl, atol=1e-4)


def test_a_bot_plays_in_its_own_encoding():
    bots = [Bot.untrained(Game("checkers", encoding)) for encoding in (1, 2)]
    assert evenboard.match("checkers", *bots, games=2, progress=False)["games"] == 2


def test_a_whole_path_is_applied_at_once():
    state = Game("checkers").state("7m/8/3m4/8/3m4/2M5/8/8 w")
    assert state.after("c3xe5xc7") == state.after("c3e5").after("e5c7")
