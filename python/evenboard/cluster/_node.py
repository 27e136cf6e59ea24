"""What runs on a node: one unit, from bytes to bytes.

This module travels with the task and uses only the standard library, so a node needs no Evenboard package.
"""

import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

# What study-cell exits with after a signal that it could catch.
STOPPED_STATUS = 130
LOG_LINES = 10

#: The command as a path on the node, as a binary's content, or as the files of a folder that Python runs.
Program: TypeAlias = str | bytes | dict[str, bytes]

# Makes a scratch folder and names it, runs the command that it is then sent, prints the exit status, and
# cleans up when its input closes. That also happens when the worker is killed, at whatever moment, which
# would otherwise leave the unit training unseen and its files on the node. It forks first, because a worker
# that Ray stops kills its own children, and this must outlive it.
SUPERVISOR = """
import json, os, subprocess, sys, tempfile, threading
if os.fork():
    os.wait()
    sys.exit()
with tempfile.TemporaryDirectory(prefix="evenboard-unit-") as folder:
    print(json.dumps(folder), flush=True)
    if line := sys.stdin.readline():
        child = subprocess.Popen(json.loads(line), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        threading.Thread(target=lambda: print(child.wait(), flush=True)).start()
        sys.stdin.read()
        child.kill()
        child.wait()
"""


def pack(folder: Path) -> bytes:
    """A folder as a zip archive, which is empty if there is no such folder."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as files:
        for path in sorted(folder.rglob("*")):
            files.write(path, path.relative_to(folder))
    return archive.getvalue()


def unpack(archive: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        files.extractall(folder)


def compute_unit(program: Program, version: str, spec: dict[str, Any], begun: bytes, threads: int) -> bytes:
    """Goes on from the packed folder `begun`, and gives the finished one.

    Raises ChildProcessError if a signal ended the unit, which is worth another try; else RuntimeError.
    """
    with tempfile.TemporaryFile() as log:
        with _supervised(log) as (scratch, run):
            unit, spec_file = scratch / "unit", scratch / "spec.json"
            spec_file.write_text(json.dumps(spec))
            unpack(begun, unit)
            command = _checked(_installed(program, scratch / "program"), version)
            status = run([*command, "study-cell", str(spec_file), "--out", str(unit), f"--threads={threads}"])
            if status == 0:
                return pack(unit)
        if status < 0:
            raise ChildProcessError(f"study-cell was killed by signal {-status}")
        if status == STOPPED_STATUS:
            raise ChildProcessError("study-cell was stopped by a signal")
        log.seek(0)
        raise RuntimeError("\n".join(log.read().decode(errors="replace").splitlines()[-LOG_LINES:]))


@contextmanager
def _supervised(log: IO[bytes]) -> Iterator[tuple[Path, Callable[[list[str]], int]]]:
    """A scratch folder and a way to run one command, neither of which outlasts this process."""
    with subprocess.Popen(
        [sys.executable, "-I", "-c", SUPERVISOR],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        start_new_session=True,
        text=True,
    ) as supervisor:
        orders, answers = supervisor.stdin, supervisor.stdout
        assert orders is not None
        assert answers is not None

        def answer() -> Any:
            if line := answers.readline():
                return json.loads(line)
            raise ChildProcessError("the supervisor of study-cell ended")

        def run(command: list[str]) -> int:
            print(json.dumps(command), file=orders, flush=True)
            return int(answer())

        yield Path(answer()), run


def _installed(program: Program, place: Path) -> list[str]:
    """The words that start the command."""
    if isinstance(program, str):
        return [program]
    if isinstance(program, bytes):
        place.write_bytes(program)
        place.chmod(0o700)
        return [str(place)]
    for name, content in program.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(content)
    return [sys.executable, "-E", "-S", "-B", str(place)]


def _checked(command: list[str], version: str) -> list[str]:
    """The same, once it is known to start here and to be the driver's version."""
    try:
        answer = subprocess.run([*command, "--version"], capture_output=True, text=True, check=False)
    except OSError as error:
        raise RuntimeError(f"evenboard does not start on the node: {error}") from None
    if answer.returncode:
        hint = "a build with libtorch needs that where it was built, or on LD_LIBRARY_PATH"
        raise RuntimeError(f"evenboard does not start on the node ({hint}): {answer.stderr.strip()}")
    if answer.stdout != version:
        raise RuntimeError(f"the node has {answer.stdout.strip()}, but the driver has {version.strip()}")
    return command
