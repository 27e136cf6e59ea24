"""A run of the user's own network."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import onnx
import pytest

import evenboard
from evenboard import Game
from helpers import ROOT, SMALL
from linear_learner import Linear

KEYS = {
    "selfplay.round_positions": 200,
    "selfplay.simulations": 8,
    "learner.batch_size": 32,
    "learner.learning_rate": 0.3,
    "monitor.checks": 1,
    "monitor.games": 2,
    "checkpoints.every_seconds": 0,
    "checkpoints.snapshots": 3,
}


def train(module, out, variant=SMALL, **keywords):
    usual = {"games": 300, "set": KEYS, "balance_games": 4, "progress": False}
    return evenboard.train(variant, module=module, out=out, **(usual | keywords))


class Doomed(Linear):
    steps = 0

    def learn(self, batch, **keywords):
        self.steps += 1
        if self.steps == 60:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().learn(batch, **keywords)


def move_in_the_page(run):
    """The move from the start of the first opponent that `serve` offers."""
    command = [sys.executable, "-m", "evenboard", "serve", run, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().decode().split()[2]
            body = json.dumps({"variant": SMALL, "opponent": 0, "level": 0}).encode()
            with build_opener(ProxyHandler({})).open(
                Request(f"{url}api/think", body, {"Content-Type": "application/json"})
            ) as answer:
                return json.load(answer)["step"]["action"]["text"]
        finally:
            server.kill()


def test_a_killed_run_resumes_to_the_same_network_which_then_plays_everywhere(tmp_path):
    whole = train(Linear, tmp_path / "whole")
    killed = multiprocessing.get_context("spawn").Process(target=train, args=(Doomed, tmp_path / "run"))
    killed.start()
    killed.join()
    assert killed.exitcode == -signal.SIGKILL
    assert list((tmp_path / "run").glob("checkpoint-*"))
    run = train(Linear, tmp_path / "run", resume=True, threads=1)
    assert run["hash"] == whole["hash"]
    assert run["bot"].endswith("final.onnx")
    assert len(run["elo_curve"]) == 3
    assert evenboard.read_metrics(run["run"])["policy_entropy"][0] > 0

    result = evenboard.match(SMALL, f"{run['run']}:sims=1", "random", games=200, progress=False)
    assert result["interval"][0] > 0.5
    assert evenboard.balance(SMALL, run["run"], games=4, progress=False)["levels"][0]["hash"] == run["hash"]
    assert evenboard.explain(SMALL, f"{run['run']}:sims=2", games=4, progress=False)["variant"] == SMALL
    assert Game(SMALL).start().after(move_in_the_page(run["run"])).turn == "black"

    fresh = Linear(Game(SMALL))
    train(fresh, tmp_path / "run", resume=True)
    assert np.array_equal(fresh.weights, np.load(tmp_path / "run/final.state"))


def test_a_study_trains_through_a_function_and_judges_the_same_agents_alike(tmp_path):
    runs = []

    def trainer(variant, seed, folder):
        runs.append(train(Linear, folder, variant, seed=seed, games=60, resume=True))
        return runs[-1]

    keys = {"study.sims": 2, "study.pairing_games": 4, "study.explain": False}
    usual = {"vary": {"komi": 1}, "no_solve": True, "set": keys, "progress": False}
    study = evenboard.study(SMALL, trainer=trainer, seeds=2, out=tmp_path / "study", **usual)
    played = [bot["hash"] for variant in study["variants"] for bot in variant["diagnostics"]["bots"]]
    assert played == [run["hash"] for run in runs]
    assert (tmp_path / "study" / study["variants"][0]["bot"]).suffix == ".onnx"
    again = evenboard.study(SMALL, agents=runs, out=tmp_path / "again", **usual)
    assert again["variants"] == study["variants"]

    def without_metadata(variant, seed, folder):
        model = onnx.load(runs.pop(0)["bot"])
        del model.metadata_props[:]
        onnx.save(model, tmp_path / f"{seed}.onnx")
        return tmp_path / f"{seed}.onnx"

    bare = evenboard.study(SMALL, trainer=without_metadata, seeds=2, out=tmp_path / "bare", **usual)
    assert [bot["hash"] for variant in bare["variants"] for bot in variant["diagnostics"]["bots"]] == played


def test_a_module_learns_from_data_and_with_several_seeds(tmp_path):
    data = evenboard.write_dataset(SMALL, "mcts:sims=20", games=20, out=tmp_path / "data", progress=False)
    runs = train(Linear, tmp_path / "runs", data=data, seeds=2, games=40)["runs"]
    assert runs[0]["hash"] != runs[1]["hash"]
    with pytest.raises(TypeError, match="function that makes"):
        train(Linear(Game(SMALL)), tmp_path / "other", seeds=2)
    (tmp_path / "runs/seed-1/final.state").unlink()
    with pytest.raises((OSError, ValueError), match=r"final\.state cannot be read"):
        train(Linear, tmp_path / "runs", data=data, seeds=2, games=40, resume=True)


def test_a_module_that_does_not_fit_is_named_before_a_folder_is_made(tmp_path):
    with pytest.raises(ValueError, match=r"`observation` has rows of shape \[32, 8, 8\], where \[8, 8, 8\]"):
        train(Linear(Game("dice-chess")), tmp_path / "run")
    with pytest.raises(TypeError, match="dict has no name, predict"):
        train({}, tmp_path / "run")
    with pytest.raises(ValueError, match="a module has one shape"):
        train(Linear, tmp_path / "run", mix={"width": [4, 5]})
    assert not (tmp_path / "run").exists()


def test_a_run_goes_on_only_with_its_own_module_whose_exceptions_come_through(tmp_path):
    class Failing(Linear):
        def learn(self, batch, **keywords):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        train(Failing, tmp_path)
    with pytest.raises(ValueError, match="is one of a module"):
        train(None, tmp_path, resume=True)
    with pytest.raises(ValueError, match='has module = "linear"'):
        train(type("Other", (Linear,), {"name": "other"}), tmp_path, resume=True)


def test_the_residual_network_is_killed_and_resumes_and_is_distilled(tmp_path):
    pytest.importorskip("torch")
    keys = [f"--set={key}={value}" for key, value in (KEYS | {"learner.learning_rate": 0.01}).items()]

    def command(folder):
        sizes = ["--games=200", "--channels=8", "--blocks=1"]
        return [sys.executable, ROOT / "python/examples/resnet.py", SMALL, tmp_path / folder, *sizes, *keys]

    subprocess.run(command("whole"), check=True)
    with subprocess.Popen(command("run")) as killed:
        while killed.poll() is None and not list(tmp_path.glob("run/snapshot-*")):
            time.sleep(0.01)
        killed.kill()
    assert not (tmp_path / "run/final.onnx").exists()
    subprocess.run(command("run"), check=True)
    result = evenboard.match(SMALL, tmp_path / "run", tmp_path / "whole", games=2, progress=False)
    assert result["agents"][0]["hash"] == result["agents"][1]["hash"]
    assert move_in_the_page(tmp_path / "run")
    data = evenboard.write_dataset(SMALL, f"{tmp_path / 'run'}:sims=8", games=100, out=tmp_path / "data")
    assert evenboard.train(SMALL, data=data, out=tmp_path / "small", balance_games=2)["steps"] > 0


def test_a_torch_module_of_the_wrong_shape_is_named(tmp_path):
    torch = pytest.importorskip("torch")

    class Net(torch.nn.Linear):
        def forward(self, planes):
            return super().forward(planes.flatten(1)), planes[:, 0, 0, 0]

    with pytest.raises(ValueError, match=r"given planes of shape \(2, 8, 8, 8\)"):
        train(Net(100, 321), tmp_path)
    with pytest.raises(ValueError, match=r"logits have shape \(2, 7\), where \(2, 321\)"):
        train(Net(512, 7), tmp_path)
    assert train(Net(512, 321), tmp_path, games=40)["steps"] > 0
