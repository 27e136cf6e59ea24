"""What encoding 2 says of itself, and the vector environment that matches variants by it."""

import re

import numpy as np
import pytest

from evenboard import Game, MixedVectorEnv, VectorEnv
from helpers import random_game

GAMES = [
    ("first-to-8:pie=true", 1),
    ("dragon-chess", 1),
    ("breakthrough", 1),
    ("connect-four", 1),
    ("y:size=5", 5),
    ("havannah:size=4", 11),
    ("go:size=5", 7),
]


def decisions(game, player):
    return [state for seed in range(3) for state in random_game(game, seed) if state.player == player]


@pytest.mark.parametrize(("variant", "count"), GAMES)
@pytest.mark.parametrize("player", [0, 1])
def test_the_permutations_give_each_image(variant, count, player):
    game = Game(variant, 2)
    symmetries = game.symmetries(player)
    assert len(symmetries) == count
    for symmetry in symmetries:
        pairs = [(state, state.image(symmetry.number)) for state in decisions(game, player)]
        pairs = [(state, image) for state, image in pairs if image is not None]
        assert pairs
        for state, image in pairs:
            assert np.array_equal(image.observation(), state.observation().ravel()[symmetry.planes])
            assert np.array_equal(image.scalars(), state.scalars()[symmetry.scalars])
            assert np.array_equal(image.action_mask(), state.action_mask()[symmetry.actions])


@pytest.mark.parametrize(
    "variant", ["first-to-8", "first-to-8:width=9", "breakthrough", "hex:size=5", "connect-four"]
)
@pytest.mark.parametrize("player", [0, 1])
def test_the_table_names_the_cells_of_each_actions_text(variant, player):
    game = Game(variant, 2)
    table = game.action_table(player)
    for state in decisions(game, player)[:40]:
        for index in state.legal_actions():
            cells = [table[end][index] for end in ("from", "to") if table[end][index]]
            assert cells == re.findall(r"[a-s]\d+", state.action_text(index))


def test_encoding_1_says_how_to_get_the_names():
    with pytest.raises(ValueError, match="encoding=2"):
        Game("first-to-8").action_table()


def test_a_mixed_vector_plays_each_variant_as_its_own_vector_does():
    variants = ["first-to-8:width=4,height=4,rows=1", "first-to-8:width=5,height=6,rows=1,komi=1"]
    mixed = MixedVectorEnv(variants, 4)
    alone = VectorEnv(variants[1], 2, encoding=2)
    mixed.reset(seed=1)
    alone.reset(seed=3)
    endings = 0
    for _ in range(60):
        actions = mixed.sample_actions()
        observation, rewards, terminated, _, info = mixed.step(actions)
        own, own_rewards, *_ = alone.step(alone.sample_actions())
        assert mixed.observation_space.contains(observation)
        assert np.array_equal(observation["observation"][2:, :-1], own["observation"])
        assert np.array_equal(rewards[2:], own_rewards)
        assert list(info["action_mask"].sum(1)) == [len(state.legal_actions()) for state in mixed.game_states]
        for board in np.flatnonzero(terminated):
            endings += 1
            assert mixed.single_observation_space.contains(info["final_obs"][board])
            assert info["final_info"]["ending"][board] != "illegal-action"
    assert endings > 4
    assert list(observation["observation"][:, -1].sum((1, 2))) == [16, 16, 30, 30]
    assert list(observation["scalars"][:, mixed.scalar_names.index("option komi >= 1")]) == [0, 0, 1, 1]

    beyond_the_small_board = mixed.action_names.index(("step", None, (4, 4), (5, 4)))
    info = mixed.step([beyond_the_small_board, *mixed.sample_actions()[1:]])[4]
    assert info["final_info"]["ending"][0] == "illegal-action"
