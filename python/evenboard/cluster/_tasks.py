"""Units of work as Ray tasks: what they reserve, how they start again, and where their results go."""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenboard.cluster import _node
from evenboard.cluster._errors import StudyError

CANCEL_SECONDS = 5
MIB = 2**20
#: A run with the default window peaks at about 420 MB.
MIB_PER_BOT = 512
#: The solver's table is the largest part.
MIB_FOR_GAMES = 1024
USES_CUDA = re.compile(r'^device = "cuda"$', re.MULTILINE)


@dataclass(frozen=True)
class Needs:
    """What a unit reserves. `gpus` and `memory` follow from the unit unless they are given."""

    threads: int
    gpus: float | None
    memory: int | None

    def of(self, spec: dict[str, Any]) -> dict[str, float]:
        """Under the names that Ray gives a node's resources."""
        gpus = float(bool(USES_CUDA.search(spec["recipe"]))) if self.gpus is None else self.gpus
        usual_memory = MIB_FOR_GAMES if "games" in spec["unit"] else MIB_PER_BOT
        memory = usual_memory if self.memory is None else self.memory
        # The unit for the rest of a variant's games may train a best response, but a batch only plays.
        return {"CPU": self.threads, "GPU": 0 if "batch" in spec["unit"] else gpus, "memory": memory * MIB}


class Tasks:
    def __init__(self, ray: Any, program: _node.Program, version: str, needs: Needs, retries: int) -> None:
        ray.cloudpickle.register_pickle_by_value(_node)
        self._ray, self._version, self._needs, self._retries = ray, version, needs, retries
        self._program = ray.put(program)
        # With any other number, Ray would repeat for ever a task that its memory monitor kills.
        self._task = ray.remote(max_retries=0)(_node.compute_unit)

    def compute(self, units: list[dict[str, Any]], folder: Path) -> None:
        """Stores each unit as it finishes. One that fails does not cost the others their work."""
        ray, ended, failures = self._ray, 0, []
        running: dict[Any, tuple[dict[str, Any], int]] = {}
        for needs in {tuple(self._needs.of(unit["spec"]).items()) for unit in units}:
            self._tell_if_no_node_fits(dict(needs))
        try:
            for unit in units:
                running[self._start(unit, folder)] = unit, self._retries
            while running:
                (finished,), _ = ray.wait(list(running))
                unit, retries = running.pop(finished)
                try:
                    _replace(folder / unit["name"], ray.get(finished))
                    outcome = "done"
                except ray.exceptions.RayError as error:
                    if retries and self._was_killed(error):
                        running[self._start(unit, folder)] = unit, retries - 1
                        continue
                    outcome = f"failed: {getattr(error, 'cause', error)}"
                    failures.append(f"{unit['name']} {outcome}")
                ended += 1
                print(f"[{ended}/{len(units)}] {unit['name']} {outcome}", file=sys.stderr)
        finally:
            for abandoned in running:
                ray.cancel(abandoned, force=True)
            # `cancel` returns at once, and the connection may close before it has been sent.
            if running:
                ray.wait(list(running), num_returns=len(running), timeout=CANCEL_SECONDS)
        if failures:
            raise StudyError(
                f"{len(failures)} of {ended} units failed; --resume keeps the others. {failures[0]}"
            )

    def _start(self, unit: dict[str, Any], folder: Path) -> Any:
        needs, begun = self._needs.of(unit["spec"]), _node.pack(folder / unit["name"])
        task = self._task.options(num_cpus=needs["CPU"], num_gpus=needs["GPU"], memory=needs["memory"])
        return task.remote(self._program, self._version, unit["spec"], begun, self._needs.threads)

    def _was_killed(self, error: Exception) -> bool:
        """Any error that the task did not raise itself is the loss of its worker, node or result."""
        if isinstance(error, self._ray.exceptions.RayTaskError):
            return isinstance(error.cause, ChildProcessError)
        return not isinstance(error, self._ray.exceptions.TaskCancelledError)

    def _tell_if_no_node_fits(self, needs: dict[str, float]) -> None:
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        if not any(all(node.get(name, 0) >= amount for name, amount in needs.items()) for node in nodes):
            wanted = (
                f"--threads {needs['CPU']}, --gpus {needs['GPU']:g} and --memory {needs['memory'] // MIB}"
            )
            print(f"note: no node has room for {wanted}; the units wait until one joins", file=sys.stderr)


def _replace(unit: Path, archive: bytes) -> None:
    """Unpacks beside the unit and then renames, so that the study never sees half of it."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=unit.parent) as draft:
        _node.unpack(archive, Path(draft, "new"))
        if unit.exists():
            unit.rename(Path(draft, "old"))
        Path(draft, "new").rename(unit)
