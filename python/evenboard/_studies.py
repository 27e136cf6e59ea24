"""Studies, and the search for fairer rules: the commands' own code with the GIL released."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np

from evenboard import _core
from evenboard._jobs import Report, config_keys, job_arguments
from evenboard._keys import Keys, variations
from evenboard._types import Variant
from evenboard._watcher import Watcher

#: A `Bot`, what `train` returned, or the path of a bot, of an ONNX file or of a run.
Trained: TypeAlias = _core.Bot | Mapping[str, Any] | str | PathLike[str]
#: Trains one agent, given the variant, a seed and a folder of its own.
Trainer: TypeAlias = Callable[[str, int, Path], Trained]

PLAIN_DESIGN: dict[str, object] = {
    "agents": [],
    "agent_variants": [],
    "vary": [],
    **dict.fromkeys(["grid", "screen", "no_solve", "exploit"], False),
    **dict.fromkeys(["half_width", "max_minutes", "seeds", "margin", "opening"]),
}


def study(
    variant_or_config: Variant,
    *,
    agents: Iterable[Trained] = (),
    trainer: Trainer | None = None,
    vary: Keys | None = None,
    grid: bool = False,
    screen: bool = False,
    half_width: float | None = None,
    max_minutes: float | None = None,
    seeds: int | None = None,
    games: int | None = None,
    minutes: float | None = None,
    margin: float | None = None,
    opening: int | None = None,
    no_solve: bool = False,
    exploit: bool = False,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    set: Keys | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Report:
    """Finds out which side a game favours, and which rule tips it.

    `vary` is `"all"`, an option, `"komi=-1,1"`, a list of those, or a mapping such as `{"komi": [-1, 1]}`.
    `agents` play in place of trained bots. Or `trainer` is called for each of the `seeds` of each variant.
    """
    if isinstance(agents, str | PathLike | Mapping):
        raise TypeError("agents must be a list of two or more")
    agents = list(agents)
    if agents and (trainer or seeds):
        raise ValueError("agents take the place of trainer and seeds; give only one")
    if trainer and (screen or exploit or half_width):
        raise ValueError("screen, exploit and half_width go on training bots, so they take no trainer")
    design = {"vary": variations(vary), "grid": grid, "screen": screen, "no_solve": no_solve, "seeds": seeds}
    method = {"half_width": half_width, "max_minutes": max_minutes, "margin": margin, "opening": opening}
    arguments = {**PLAIN_DESIGN, **design, **method, "exploit": exploit}
    with closing(Watcher(progress)) as watcher, TemporaryDirectory() as folder:
        keys = config_keys(folder, set)
        job = job_arguments(variant_or_config, games, minutes, out, seed, keys, resume, threads, watcher)
        if trainer:
            job["out"], agents, arguments["agent_variants"] = _train_all(trainer, job, arguments)
        files = [_file_of(agent, Path(folder)) for agent in agents]
        result = json.loads(_core.study(job, {**arguments, "agents": files}))
    return Report(result, Path(result["folder"], "report.html"))


def fix(
    variant_or_config: Variant,
    *,
    max_minutes: float | None = None,
    seeds: int | None = None,
    games: int | None = None,
    margin: float | None = None,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    set: Keys | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Report:
    """Looks for small changes of rules that make a game fair. Its `proposals` have the best first."""
    arguments = {**PLAIN_DESIGN, "max_minutes": max_minutes, "seeds": seeds, "margin": margin}
    with closing(Watcher(progress)) as watcher, TemporaryDirectory() as folder:
        keys = config_keys(folder, set)
        job = job_arguments(variant_or_config, games, None, out, seed, keys, resume, threads, watcher)
        result = json.loads(_core.fix(job, arguments))
    return Report(result, Path(result["folder"], "report.html"))


def _train_all(
    trainer: Trainer, job: Mapping[str, object], arguments: Mapping[str, object]
) -> tuple[Path, list[Trained], list[str]]:
    """The study's folder, the agents of all its variants, and the variant of each."""
    folder, seed, count, variants = _core.open_study(job, arguments)
    agents = []
    for place, variant in enumerate(variants):
        for number in range(count):
            (own_seed,) = np.random.SeedSequence([seed, place, number]).generate_state(1)
            agents.append(trainer(variant, int(own_seed), folder / "trained" / f"{place + 1}-{number + 1}"))
    return folder, agents, [variant for variant in variants for _ in range(count)]


def _file_of(agent: Trained, folder: Path) -> Path:
    if isinstance(agent, _core.Bot):
        file = folder / f"{agent.hash}.bot"
        agent.save(file, force=True)
        return file
    if isinstance(agent, Mapping):
        return Path(agent["bot"])
    if isinstance(agent, str | PathLike):
        return Path(agent)
    raise TypeError(
        "a study keeps a copy of each agent, so it takes a Bot, a run or a file; export a network to ONNX"
    )
