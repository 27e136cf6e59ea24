import _thread
import json
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import evenboard
from evenboard import Bot, Game, analyze, explain, solve, study, train
from helpers import SMALL, first_legal
from ray_cluster import wait_for

NATIVE = {"learner.backend": "native"}
QUICK_STUDY = NATIVE | {"study.pairing_games": 10, "study.sims": 4}


def flags(keys):
    return [f"--set={key}={value}" for key, value in keys.items()]


@contextmanager
def ctrl_c_once(condition):
    """The condition is watched by a Python thread, which can run only while the GIL is released."""
    thread = threading.Thread(
        target=lambda: wait_for(condition, "the work") and _thread.interrupt_main(), daemon=True
    )
    with pytest.raises(KeyboardInterrupt) as stopped:
        thread.start()
        yield stopped
    thread.join()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    keys = NATIVE | {"network.layers": (32, 16), "learner.reuse": np.float64(2), "targets.symmetries": False}
    out = tmp_path_factory.mktemp("run")
    return train(Game(SMALL), games=600, out=out, seed=3, set=keys, balance_games=16, progress=False)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    design = {"vary": {"komi": [-1, 1]}, "seeds": 2, "games": 100, "no_solve": True, "seed": 4}
    return study(SMALL, **design, set=QUICK_STUDY, out=tmp_path_factory.mktemp("study"), progress=False)


def test_a_training_equals_the_commands(run, cli, tmp_path):
    keys = NATIVE | {"network.layers": "[32,16]", "learner.reuse": 2, "targets.symmetries": "false"}
    expected = cli(
        "train", SMALL, "--games=600", "--seed=3", "--balance-games=16", *flags(keys), "--out", tmp_path
    )
    own = json.loads(json.dumps(run).replace(run["run"], str(tmp_path)))
    assert own | {"seconds": None} == expected | {"seconds": None}


def test_a_study_equals_the_commands(findings, cli, tmp_path):
    design = ["--vary=komi=-1,1", "--seeds=2", "--games=100", "--no-solve", "--seed=4"]
    expected = cli("study", SMALL, *design, *flags(QUICK_STUDY), "--out", tmp_path)
    assert findings == expected | {"folder": findings["folder"]}


def test_solve_and_analyze_equal_the_commands(cli):
    state = Game(SMALL).start().after("a1a2")
    assert (
        solve(state)
        == solve(SMALL, position=state.position)
        == cli("solve", SMALL, "--position", state.position)
    )
    assert analyze("hexapawn", progress=False) == cli("analyze", "hexapawn")
    own = analyze("first-to-8", actions="a3a4", agent="bot:sims=16", seed=2, progress=False)
    assert own == cli("analyze", "first-to-8", "--actions=a3a4", "--agent=bot:sims=16", "--seed=2")


def test_an_explanation_equals_the_commands_and_takes_any_agent(findings, cli):
    own = explain(findings, games=20, progress=False)
    assert own == cli("explain", findings["folder"], "--games=20")
    assert own._repr_html_()
    assert explain(SMALL, {"mine": first_legal}, games=20, progress=False)["agents"] == ["mine"]


def test_an_explanation_replaces_no_page_and_names_no_untyped_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    proven = study("hexapawn", out="proven", progress=False)
    pages = [explain(proven, agent, games=20, progress=False)["report"] for agent in ["greedy", "random"]]
    assert pages == ["./proven/explain.html", "./proven/explain-2.html"]


def test_every_flag_of_a_command_is_a_keyword(binary):
    renamed = {name: {"agent": "agents"} for name in ["explain", "study"]}
    for function in [train, study, evenboard.fix, solve, analyze, explain]:
        name, code = function.__name__, function.__code__
        lines = subprocess.check_output([binary, name, "--help"], text=True).splitlines()
        words = [line.split()[0] for line in lines if line.strip().startswith("--")]
        wanted = {word[2:].replace("-", "_") for word in words} - {"json", "plan"}
        wanted = {renamed.get(name, {}).get(flag, flag) for flag in wanted}
        assert wanted
        assert wanted <= set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]), name


def test_ctrl_c_keeps_a_run_that_then_goes_on(tmp_path, capsys):
    def trained(**more):
        return train(SMALL, set=NATIVE, out=tmp_path / "run", balance_games=2, **more)

    metrics = tmp_path / "run/metrics.jsonl"
    with ctrl_c_once(lambda: metrics.exists() and metrics.stat().st_size) as stopped:
        trained(games=100_000)
    assert "resume=True" in str(stopped.value)
    assert "train:" in capsys.readouterr().err
    (checkpoint,) = (tmp_path / "run").glob("checkpoint-*.safetensors")
    kept, lines = int(checkpoint.stem.split("-")[1]), metrics.read_text()
    assert trained(games=kept + 100, resume=True, progress=False)["games"] == kept + 100
    assert metrics.read_text().startswith(lines)
    assert not capsys.readouterr().err


def test_ctrl_c_stops_a_study_and_a_proof_that_would_take_days(tmp_path):
    with ctrl_c_once(lambda: list(tmp_path.glob("*/bot-1/config.toml"))) as stopped:
        study(SMALL, games=10**8, no_solve=True, set=NATIVE, out=tmp_path, progress=False)
    assert str(tmp_path) in str(stopped.value)
    measuring = tmp_path / "measuring"
    slow = NATIVE | {"study.sims": 1000, "study.pairing_games": 2000}
    with ctrl_c_once(lambda: len(list(measuring.glob("*/bot-*/final.bot"))) == 2):
        study("first-to-8", games=0, seeds=2, no_solve=True, set=slow, out=measuring, progress=False)
    assert not list(measuring.glob("*/cell.json"))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        solve("first-to-8", memory=2**20)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda out: train(SMALL, games=1, minutes=1, out=out), ValueError, "only one of games and minutes"),
        (lambda out: train(SMALL, games=1e3, out=out), TypeError, "games must be an integer"),
        (lambda out: train(SMALL, minutes=float("nan"), out=out), ValueError, "minutes"),
        (lambda out: train(SMALL, set={"learner.rate": 1}, out=out), ValueError, "learner.rate"),
        (lambda out: train(8, out=out), TypeError, "variant must be"),
        (lambda out: train(SMALL, threads=0, out=out), ValueError, "threads=0"),
        (lambda out: study(SMALL, vary="komu", out=out), ValueError, "komi"),
        (lambda out: study(SMALL, margin="wide", out=out), TypeError, "margin must be a number"),
        (lambda out: solve("first-to-8", memory=1), ValueError, "too large to solve.*raise memory"),
        (lambda out: analyze(SMALL, agent="random"), ValueError, "forms no view"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(call, error, message, tmp_path):
    with pytest.raises(error, match=message):
        call(tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_run_is_not_overwritten_unasked(run):
    with pytest.raises(ValueError, match="resume"):
        train(SMALL, games=10, out=run["run"])
    assert evenboard.Bot.load(run["bot"]).hash == run["hash"]


def test_the_readers_give_columns(run, findings, tmp_path):
    evenboard.match(SMALL, run["bot"], "random", games=6, record=tmp_path / "games.jsonl")
    metrics, cells = evenboard.read_metrics(run["run"]), evenboard.read_cells(findings["folder"])
    records = evenboard.read_records(tmp_path / "games.jsonl")
    for columns in [metrics, cells, records]:
        assert len({len(column) for column in columns.values()}) == 1
    assert metrics["games"][-1] == 600
    assert 0 <= metrics["score/minimax:depth=2"][-1] <= 1
    assert cells["variant"][:3] == [each["variant"] for each in findings["variants"]]
    assert cells["score"][:3] == [each["score"] for each in findings["variants"]]
    assert (cells["proven"][0], cells["effect"][0], cells["change"][1]) == (False, None, "komi=-1")
    assert records["black"][::2] == ["random"] * 3
    assert records["length"] == list(map(len, records["actions"]))
    assert evenboard.read_study(findings["folder"]) == findings


def test_a_cut_last_line_is_passed_over_and_a_foreign_file_is_named(run, tmp_path):
    whole, cut = Path(run["run"], "metrics.jsonl"), tmp_path / "cut.jsonl"
    cut.write_text(whole.read_text()[:-20])
    with pytest.warns(UserWarning, match="cut short"):
        assert evenboard.read_metrics(cut)["games"] == evenboard.read_metrics(whole)["games"][:-1]
    with pytest.raises(ValueError, match=r"metrics\.jsonl, line 1: not a game record"):
        evenboard.read_records(whole)
    with pytest.raises(ValueError, match="not a study's table"):
        evenboard.read_cells(whole)
    with pytest.raises(FileNotFoundError, match=r"study\.csv"):
        evenboard.read_cells(run["run"])


def test_a_notebook_shows_boards_and_reports(run, findings):
    assert Game(SMALL).start()._repr_png_().startswith(b"\x89PNG")
    for result in [run, pickle.loads(pickle.dumps(findings))]:
        assert 'srcdoc="&lt;!DOCTYPE html' in result._repr_html_()
    assert findings["variant"] in findings._repr_html_()


def test_the_packages_command_is_the_command(cli):
    command = [sys.executable, "-m", "evenboard"]
    assert json.loads(subprocess.check_output([*command, "variants", "--json"])) == cli("variants")
    refused = subprocess.run([*command, "show", "first-to-9"], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.startswith("error: unknown game")) == (2, True)
    with subprocess.Popen([*command, "serve", "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        assert "http://127.0.0.1" in server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait() == -signal.SIGINT


def test_a_bot_serves_as_the_opponent_and_as_the_start(run, tmp_path):
    bot = Bot.load(run["bot"]).with_sims(2)
    flags = {"games": 16, "balance_games": 2, "progress": False}
    keys = {"init": bot, "monitor.opponents": [bot, Path(run["bot"])], "monitor.checks": 1}
    response = train(SMALL, against=bot, set=keys, out=tmp_path / "run", **flags)
    assert response["against"]["agents"][1]["agent"] == f"bot@{bot.hash[:8]}.bot:sims=2"
    assert train(tmp_path / "run/config.toml", out=tmp_path / "again", **flags)["hash"] == response["hash"]
    with pytest.raises(TypeError, match="init cannot be a Python policy"):
        train(SMALL, set={"init": lambda state: 0}, out=tmp_path / "none", **flags)


def test_fix_proposes_nothing_for_a_fair_game(tmp_path):
    keys = {"study.sims": 2, "study.pairing_games": 20, "monitor.checks": 0}
    found = evenboard.fix(
        "connect-four:width=3,height=3", games=8, seeds=3, set=keys, out=tmp_path / "fix", progress=False
    )
    assert found["proposals"] == []
    assert found["base"]["ordinary_verdict"] == "fair"
