import json
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

from evenboard import Bot
from evenboard.cluster import StudyError, run_study
from evenboard.cluster._tasks import Needs
from helpers import SMALL
from ray_cluster import is_running, two_nodes, wait_for

# One variant, whose two bots can train at once.
STUDY = [SMALL, "--seeds", "2", "--games", "100", "--no-solve"]
STUDY += ["--set", "study.pairing_games=10", "--set", "study.sims=4", "--set", "monitor.checks=0"]


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def local(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local") / "study"
    cli("study", *STUDY, "--out", folder, "--threads", 1)
    return folder


@pytest.fixture
def start(cluster, binary, tmp_path):
    """Starts the driver on the study, with its folder in `tmp_path`."""
    drivers = []

    def start(*flags, study=STUDY, binary=binary, **options):
        out = ["--out", tmp_path / "study", "--binary", binary, "--json"]
        drivers.append(cluster.start_driver(*study, *out, *flags, cwd=tmp_path, **options))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.kill()
        driver.wait()


def finish(driver, status=0):
    stdout, stderr = driver.communicate(timeout=300)
    assert driver.returncode == status, stderr
    assert "Traceback" not in stderr
    return json.loads(stdout) if status == 0 else stderr


def contents(folder):
    """Every file's name, with its content unless that holds timings."""

    def content(path):
        if path.suffix == ".bot":
            return Bot.load(path).hash
        return path.read_bytes() if path.parent.name[:4] != "bot-" and path.is_file() else None

    return {path.relative_to(folder): content(path) for path in folder.rglob("*")}


def leftovers(cluster):
    return [path for scratch in cluster.scratch for path in scratch.glob("evenboard-*")]


class Gate:
    """A command for the nodes that holds the first cells, so that a test catches them at any speed."""

    def __init__(self, folder, binary, cells):
        self.path, self.held = folder / "gate", folder / "held"
        self.held.mkdir()
        self.path.write_text(f"""#!/bin/sh
if [ "$1" = study-cell ]; then
    for number in $(seq {cells}); do
        if ln -s "$$ $4" '{self.held}'/$number 2> /dev/null; then
            kill -STOP $$
            break
        fi
    done
fi
exec '{binary}' "$@"
""")
        self.path.chmod(0o700)

    def cell(self, number):
        """The process of the cell that came in this place, and its scratch folder."""
        wait_for((self.held / str(number)).is_symlink, "a cell to start")
        pid, folder = str((self.held / str(number)).readlink()).split(" ", 1)
        process = psutil.Process(int(pid))
        wait_for(lambda: process.status() == psutil.STATUS_STOPPED, "the cell to be held")
        return process, Path(folder).parent


def test_a_study_on_two_nodes_equals_the_local_one_though_a_worker_and_a_unit_are_killed(
    start, local, cluster, binary, tmp_path
):
    gate = Gate(tmp_path, binary, cells=3)
    driver = start("--node-binary", gate.path)
    (first, folder), (second, other_folder) = gate.cell(1), gate.cell(2)
    assert {folder.parent, other_folder.parent} == set(cluster.scratch)
    next(process for process in first.parents() if process.cmdline()[0].startswith("ray::")).kill()
    wait_for(lambda: not is_running(first) and not folder.exists(), "the dead worker's cell to go")
    gate.cell(3)[0].kill()
    second.resume()
    findings = finish(driver)
    assert findings.pop("folder") == str(tmp_path / "study")
    assert findings == json.loads((local / "study.json").read_text())
    assert contents(tmp_path / "study") == contents(local)
    assert not leftovers(cluster)


def test_nodes_need_neither_the_package_nor_the_rules_file(start, cli, tmp_path):
    # Only the driver runs in the folder that this path is relative to.
    (tmp_path / "tiny.toml").write_text(
        'name = "tiny"\nextends = "hexapawn"\nboard = { width = 4, height = 4 }'
    )
    design = STUDY[1:]
    findings = finish(start(study=["tiny.toml", *design], binary="evenboard"))
    expected = cli("study", tmp_path / "tiny.toml", *design, "--out", tmp_path / "local")
    assert findings["variant"].startswith("tiny@")
    assert findings | {"folder": None} == expected | {"folder": None}


def test_a_fix_and_its_batches_of_games_equal_the_local_ones(start, cli, tmp_path):
    keys = ["study.pairing_games=400", "study.sims=1", "monitor.checks=0", "network.layers=[16]"]
    fix = ["connect-four:width=3,height=3", "--seeds", 2, "--games", 10, *(f"--set={key}" for key in keys)]
    driver = start("--fix", study=fix)
    _, log = driver.communicate(timeout=300)
    assert driver.returncode == 0, log
    assert "+batch-2 done" in log
    cli("fix", *fix, "--out", tmp_path / "local")
    assert (tmp_path / "study/fix.json").read_text() == (tmp_path / "local/fix.json").read_text()


def test_a_resumed_cell_keeps_its_bots(start, local, tmp_path):
    shutil.copytree(local, tmp_path / "study")
    result = next((tmp_path / "study").glob("*/cell.json"))
    result.unlink()
    assert "add --resume" in finish(start(), status=2)
    finish(start("--resume"))
    assert contents(tmp_path / "study") == contents(local)
    # Training again would have written other timings.
    metrics = Path(result.parent.name, "bot-1/metrics.jsonl")
    assert (tmp_path / "study" / metrics).read_text() == (local / metrics).read_text()


def test_a_node_with_another_program_fails_the_study_and_says_so(start):
    message = finish(start("--node-binary", sys.executable), status=1)
    assert "2 of 2 units failed" in message
    assert "the node has Python" in message


def test_a_driver_keeps_another_out_and_stops_its_cells_when_interrupted(start, cluster, binary, tmp_path):
    gate = Gate(tmp_path, binary, cells=1)
    driver = start("--node-binary", gate.path)
    cell, _ = gate.cell(1)
    assert "in use by another driver" in finish(start("--resume"), status=2)
    driver.send_signal(signal.SIGINT)
    assert "add --resume" in finish(driver, status=130)
    wait_for(lambda: not is_running(cell), "the cell to stop")
    wait_for(lambda: not leftovers(cluster), "the scratch folders to go")


@pytest.mark.parametrize(
    ("end", "told"), [("kill -KILL $$", "killed by signal 9"), ("exit 130", "stopped by")]
)
def test_a_cell_that_is_always_killed_starts_only_as_often_as_allowed(start, binary, tmp_path, end, told):
    doomed, starts = tmp_path / "doomed", tmp_path / "starts"
    doomed.write_text(f"#!/bin/sh\n[ $1 = --version ] && exec '{binary}' $1\necho >> '{starts}'\n{end}\n")
    doomed.chmod(0o700)
    assert told in finish(start("--node-binary", doomed, "--retries", 2), status=1)
    assert len(starts.read_text()) == 2 * 3


def test_a_cell_waits_for_its_gpu_and_says_so(start, cluster):
    driver = start("--gpus", 1)
    assert any(
        "no node has room for --threads 1, --gpus 1 and --memory 512" in line for line in driver.stderr
    )
    assert not leftovers(cluster)


def test_a_unit_reserves_what_it_needs(cli, tmp_path):
    (bot, _) = cli("study", *STUDY, "--plan", "--out", tmp_path)
    assert Needs(8, None, None).of(bot["spec"]) == {"CPU": 8, "GPU": 0, "memory": 512 * 2**20}
    games = bot["spec"] | {"unit": {"games": {"after": 0}}}
    assert Needs(1, None, None).of(games)["memory"] == 1024 * 2**20
    on_gpu = bot["spec"] | {"recipe": bot["spec"]["recipe"].replace('"cpu"', '"cuda"')}
    assert Needs(1, None, 100).of(on_gpu) == {"CPU": 1, "GPU": 1, "memory": 100 * 2**20}


def test_a_cluster_of_another_version_is_named(start):
    older = (
        "import ray, runpy; ray.__version__ = '2.0.0'; runpy.run_module('evenboard.cluster', {}, '__main__')"
    )
    assert "Version mismatch" in finish(start(python=["-c", older]), status=1)


def test_a_worker_that_is_killed_before_its_cell_starts_leaves_nothing(start, cluster, tmp_path):
    slow, askers = tmp_path / "slow", tmp_path / "askers"
    askers.mkdir()
    slow.write_text(f"#!/bin/sh\ntouch '{askers}'/$PPID\nexec sleep 20\n")
    slow.chmod(0o700)
    driver = start("--node-binary", slow, "--retries", 0)
    wait_for(lambda: len(list(askers.iterdir())) == 2, "both nodes to try their program")
    assert len(leftovers(cluster)) == 2
    for worker in askers.iterdir():
        psutil.Process(int(worker.name)).kill()
    finish(driver, status=1)
    wait_for(lambda: not leftovers(cluster), "the scratch folders to go")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["first-to-9"], {}, "first-to-8"),
        ([SMALL, "--sedes", "2"], {}, "--seeds"),
        ([SMALL], {"threads": 0}, "threads 0"),
        ([SMALL], {"gpus": 1.5}, "whole number"),
        ([SMALL], {"binary": "./no-such-evenboard"}, "there is no command"),
    ],
)
def test_bad_input_is_refused_before_ray_is_asked(arguments, options, message, binary, tmp_path):
    with pytest.raises(StudyError, match=message) as refusal:
        run_study(arguments, tmp_path / "study", **{"binary": binary} | options)
    assert refusal.value.status == 2
    assert not list(tmp_path.iterdir())
