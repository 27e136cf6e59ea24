import pickle

import numpy as np
import pytest

from evenboard import Bot, Game
from helpers import SMALL, random_game


def test_a_saved_or_pickled_bot_plays_as_the_original(variant, tmp_path):
    bot = Bot.untrained(variant).with_sims(8)
    bot.save(tmp_path / "my.bot")
    twins = [Bot.load(tmp_path / "my.bot").with_sims(8), pickle.loads(pickle.dumps(bot))]
    assert {(twin.variant, twin.hash, twin.sims) for twin in twins} == {(variant, bot.hash, 8)}
    for state in [state for state in random_game(variant, 3) if state.player is not None][:40]:
        action = bot.act(state, seed=1)
        assert action in state.legal_actions()
        assert [twin.act(state, seed=1) for twin in twins] == [action, action]


def test_evaluate_gives_probabilities_on_the_legal_actions():
    state = Game(SMALL).start()
    policy, wdl = Bot.untrained(SMALL).evaluate(state)
    assert np.flatnonzero(policy).tolist() == state.legal_actions()
    assert (policy.sum(), wdl.sum()) == pytest.approx((1, 1))


def test_a_bot_refuses_what_it_cannot_play():
    bot = Bot.untrained(SMALL)
    with pytest.raises(ValueError, match="cannot play dragon-chess"):
        bot.act(Game("dragon-chess").start())
    with pytest.raises(ValueError, match="no player is to act"):
        bot.act(random_game(SMALL, 1)[-1])
    with pytest.raises(ValueError, match="sims=0"):
        bot.with_sims(0)


def test_file_errors_name_the_file(tmp_path):
    file, bot = tmp_path / "my.bot", Bot.untrained(SMALL)
    with pytest.raises(FileNotFoundError, match=r"my\.bot"):
        Bot.load(file)
    file.write_text("notes")
    with pytest.raises(ValueError, match="not a bot file"):
        Bot.load(file)
    with pytest.raises(FileExistsError, match="force=True"):
        bot.save(file)
    with pytest.raises(ValueError, match=r"allowed: \.bot, \.onnx"):
        bot.save(tmp_path / "my.pt")
    with pytest.raises(OSError, match="cannot write"):
        bot.save(file / "inside.bot")
    assert file.read_text() == "notes"
    bot.save(file, force=True)
    assert Bot.load(file).hash == bot.hash
