"""Hands a study's units to Ray, and puts what comes back where a local run would have written it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from evenboard import _core
from evenboard.cluster import _node
from evenboard.cluster._errors import BAD_INPUT, StudyError
from evenboard.cluster._tasks import Needs, Tasks

#: As `binary`, this name stands for the package's own command.
OWN_COMMAND = "evenboard"
#: A study's folder that holds no more than these was only planned.
PLAN_FILES = {"design.json", "fix-design.json", ".lock", "inputs"}
LIMITS = {"threads": (1, 1024), "retries": (0, 100), "gpus": (0, 64), "memory": (0, 2**24)}


def run_study(
    arguments: Sequence[str],
    out: str | PathLike[str],
    *,
    fix: bool = False,
    resume: bool = False,
    address: str = "auto",
    binary: str | PathLike[str] = OWN_COMMAND,
    node_binary: str | None = None,
    threads: int = 1,
    retries: int = 3,
    gpus: float | None = None,
    memory: int | None = None,
) -> dict[str, Any]:
    """Runs `evenboard study ARGUMENTS --out OUT` with each unit as a Ray task, and gives its JSON.

    With `fix`, the command is `evenboard fix`.

    `address` is used unless Ray is already connected. `binary` is sent to the nodes, unless `node_binary`
    names their own copy. A unit reserves `threads` CPUs, `gpus` GPUs and `memory` MiB, and starts again up to
    `retries` times if it is killed.
    """
    if isinstance(arguments, str):
        raise TypeError("arguments must be a list of words, not one text")
    _check_limits(threads=threads, retries=retries, gpus=gpus, memory=memory)
    folder, ray = Path(out), _import_ray()
    # A plan opens whatever study it finds, so the command cannot make this check for us.
    if not resume and folder.is_dir() and any(entry.name not in PLAN_FILES for entry in folder.iterdir()):
        raise StudyError(f"{folder} is not empty; add --resume to go on, or name another folder", BAD_INPUT)

    command, program = _command(binary)
    study = [*command, "fix" if fix else "study", f"--out={folder}", "--json", *arguments]
    if units := json.loads(_output([*study, "--plan"])):
        version = _output([*command, "--version"])
        with _only_driver(folder), _connected(ray, address):
            tasks = Tasks(ray, node_binary or program, version, Needs(threads, gpus, memory), retries)
            _compute_all(tasks, study, units, folder)
    findings: dict[str, Any] = json.loads(_output([*study, "--resume"]))
    return findings


def _check_limits(**given: float | None) -> None:
    for name, (least, most) in LIMITS.items():
        if (value := given[name]) is not None and not least <= value <= most:
            raise StudyError(f"{name} {value} is not from {least} to {most}", BAD_INPUT)
    if (gpus := given["gpus"]) and gpus > 1 and gpus % 1:
        raise StudyError(f"gpus {gpus} is more than one, so it must be a whole number", BAD_INPUT)


def _command(binary: str | PathLike[str]) -> tuple[list[str], _node.Program]:
    """The words that start the command here, and the command as it is sent to the nodes."""
    if binary == OWN_COMMAND:
        extension = Path(_core.__file__)
        files = {
            "__main__.py": extension.with_name("__main__.py").read_bytes(),
            "evenboard/__init__.py": b"",
            f"evenboard/{extension.name}": extension.read_bytes(),
        }
        return [sys.executable, "-m", "evenboard_command"], files
    if (path := shutil.which(binary)) is None:
        raise StudyError(f"there is no command `{binary}`; give the path of evenboard as --binary", BAD_INPUT)
    return [path], Path(path).read_bytes()


def _compute_all(tasks: Tasks, study: list[str], units: list[dict[str, Any]], folder: Path) -> None:
    done: list[dict[str, Any]] = []
    # Some units can be planned only once the others are done.
    while units:
        if again := [unit["name"] for unit in units if unit in done]:
            raise StudyError(f"{again[0]} came back from its node, but the study does not accept it")
        tasks.compute(units, folder)
        done += units
        units = json.loads(_output([*study, "--plan"]))


def _output(command: list[str]) -> str:
    """What a command of the driver's own evenboard prints."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        reason = done.stderr.strip().removeprefix("error: ") or f"{shlex.join(command)} failed"
        raise StudyError(reason, BAD_INPUT if done.returncode == BAD_INPUT else 1)
    print(done.stderr, end="", file=sys.stderr)
    return done.stdout


def _import_ray() -> Any:
    try:
        import ray
    except ImportError:
        raise StudyError("Ray is not installed; install this package with its `ray` extra") from None
    return ray


@contextmanager
def _only_driver(folder: Path) -> Iterator[None]:
    """Keeps other drivers out. It locks the folder itself, since each plan takes the command's lock file."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StudyError(f"{folder} is in use by another driver", BAD_INPUT) from None
        except OSError:
            pass  # Some network file systems have no locks, which is no reason not to work on them.
        yield
    finally:
        os.close(handle)


@contextmanager
def _connected(ray: Any, address: str) -> Iterator[None]:
    if ray.is_initialized():
        yield
        return
    try:
        # Ray would print the workers' logs on standard output, which is for the result.
        ray.init(address, log_to_driver=False)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        raise StudyError(f"cannot reach a Ray cluster at `{address}`: {error}") from None
    except RuntimeError as error:
        # Among these is a cluster with another version of Ray or of Python.
        raise StudyError(f"cannot join the Ray cluster at `{address}`: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()
