"""Each kind of agent in each place that takes one."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest

import evenboard
from evenboard import Bot, Game, Network
from helpers import SMALL, first_legal, knows_nothing, random_game

QUICK = {"games": 8, "balance_games": 2, "progress": False}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    file = tmp_path_factory.mktemp("onnx") / "bot.onnx"
    Bot.shipped("first-to-8").save(file)
    return file


@pytest.mark.parametrize("variant", ["first-to-8", "dice-chess:mode=throne"])
def test_an_export_plays_its_bots_games_though_it_gets_its_leaves_in_batches(tmp_path, variant):
    Bot.shipped(variant).save(tmp_path / "my.onnx")
    games = []
    for number, agent in enumerate(["bot", tmp_path / "my.onnx"]):
        record = tmp_path / f"{number}.jsonl"
        evenboard.match(
            variant, f"{agent}:sims=16,search=gumbel", "greedy", games=2, record=record, progress=False
        )
        games.append(evenboard.read_records(record)["actions"])
    assert games[0] == games[1]


def test_one_search_batches_its_leaves_and_finds_the_same():
    sizes = []

    def uneven(observations, masks):
        sizes.append(len(masks))
        sums = observations.reshape(len(masks), -1) @ np.sin(np.arange(512))
        return np.sin(sums[:, None] * np.arange(masks.shape[1])), np.sin(sums)

    network = Network(uneven, 64, search="gumbel")
    states = random_game("first-to-8", 1)[:-1:5]
    alone = [network.act(state, seed=number) for number, state in enumerate(states)]
    assert np.mean(sizes) > 2
    assert alone == list(evenboard.search(network, states, seed=0).actions)


def test_search_and_self_play_take_every_kind(exported):
    states = random_game("first-to-8", 1)[:6]
    for agent in [Bot.shipped("first-to-8").with_sims(4), f"{exported}:sims=4", "mcts:sims=30", first_legal]:
        found = evenboard.search(agent, states, seed=1)
        assert np.allclose(found.policies.sum(1), 1)
        assert all(
            action in state.legal_actions() for action, state in zip(found.actions, states, strict=True)
        )
        games = list(evenboard.self_play("first-to-8", agent, games=2))
        assert [game.number for game in games] == [0, 1]
        assert np.allclose((games[0].policies * games[0].masks).sum(1), 1)
    with pytest.raises(ValueError, match="searches in its own way"):
        evenboard.self_play(SMALL, "mcts", sims=8)


def test_a_bots_self_play_does_not_depend_on_the_threads():
    one, three = (list(evenboard.self_play(SMALL, "untrained", games=40, threads=count)) for count in (1, 3))
    assert all(np.array_equal(a.policies, b.policies) for a, b in zip(one, three, strict=True))


def test_a_run_meets_live_agents_and_keeps_an_onnx_file(exported, tmp_path):
    keys = {
        "monitor.opponents": [Network(knows_nothing, 2), f"{exported}:sims=2"],
        "monitor.games": 2,
        "monitor.checks": 1,
    }
    evenboard.train(SMALL, against=first_legal, set=keys, out=tmp_path, **QUICK)
    scores = [key.split("@")[0] for key in evenboard.read_metrics(tmp_path) if key.startswith("score/")]
    assert scores == ["score/python:first_legal", "score/python:knows_nothing", "score/bot"]
    assert [file.suffix for file in (tmp_path / "inputs").iterdir()] == [".onnx"]
    with pytest.raises(ValueError, match="give it again"):
        evenboard.train(tmp_path, resume=True, **QUICK)


def test_a_file_that_does_not_fit_is_named(exported, tmp_path):
    def refused(variant, file, message):
        with pytest.raises(ValueError, match=message):
            evenboard.match(variant, file, "random", games=2, progress=False)

    refused("dice-chess", exported, "plays first-to-8, and cannot play dice-chess")
    model = onnx.load(exported)
    del model.metadata_props[:]
    onnx.save(model, tmp_path / "bare.onnx")
    assert evenboard.search(tmp_path / "bare.onnx", [Game("first-to-8").start()]).policies.any()
    refused(
        "dice-chess",
        tmp_path / "bare.onnx",
        r"`observation` has rows of shape \[8, 8, 8\], where \[32, 8, 8\]",
    )
    (tmp_path / "cut.onnx").write_bytes(exported.read_bytes()[:999])
    refused("first-to-8", tmp_path / "cut.onnx", "cut short")
    onnx.save(model, tmp_path / "split.onnx", save_as_external_data=True)
    refused("first-to-8", tmp_path / "split.onnx", "keeps its weights in another file")


def test_the_wheels_command_imports_numpy_only_for_an_onnx_file(exported):
    def imported(*arguments):
        code = (
            "import sys, evenboard_command as command; status = command.main(); print(status, *sys.modules)"
        )
        done = subprocess.run(
            [sys.executable, "-c", code, *map(os.fspath, arguments)], capture_output=True, text=True
        )
        status, *modules = done.stdout.splitlines()[-1].split()
        assert status == "0", done.stderr
        return {"numpy", "gymnasium"} & set(modules)

    assert not imported("perft", "first-to-8", "1")
    assert "numpy" in imported("match", "first-to-8", f"{exported}:sims=1", "random", "--games=2")
