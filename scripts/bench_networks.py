"""Measure data sets, distillation, mixed runs and the command's start: `bench_networks.py [PART ...]`.

It measures the installed package on one thread, in CPU seconds, and fails on a missed target.
"""

import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import evenboard

T = TypeVar("T")
#: A line of the report, and whether it meets its target.
Findings = Iterator[tuple[str, bool]]

GAME = "first-to-8"
SMALL_GAME = "first-to-8:height=6,rows=2,width=5"
KOMIS = [-2, -1, 0, 1, 2]
#: Nothing but the training itself.
BARE = {"monitor.checks": 0, "checkpoints.snapshots": 0, "checkpoints.keep": 0, "learner.backend": "native"}
READ = """
import sys, time, evenboard
began = time.process_time()
rows = sum(len(batch.wdl) for batch in evenboard.Dataset(sys.argv[1]).batches(256, seed=1))
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(rows, time.process_time() - began, int(peak) / 1024)
"""


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    result = work()
    return result, time.process_time() - began


def train(variant: str, out: Path, keys: dict[str, Any] | None = None, **keywords: Any) -> tuple[Any, float]:
    usual: dict[str, Any] = {"set": BARE | (keys or {}), "balance_games": 1, "threads": 1, "progress": False}
    return timed(lambda: evenboard.train(variant, out=out, **usual, **keywords))


def score(variant: str, first: str, second: str, games: int) -> tuple[str, tuple[float, float]]:
    result = evenboard.match(variant, first, second, games=games, opening=4, threads=1, progress=False)
    low, high = result["interval"]
    return f"{result['score']:.1%} ({low:.1%} to {high:.1%})", (low, high)


def self_play(folder: Path) -> Findings:
    """The same games by the shipped bot: in a run that takes next to no steps, and as dense arrays."""
    keys = {
        "selfplay.simulations": 16,
        "selfplay.candidates": 8,
        "selfplay.value_scale": 1,
        "targets.shaping": 0,
    }
    keys |= {f"selfplay.{key}": 0 for key in ["cheap_share", "resign_below", "opening_share", "branch_share"]}
    warnings.filterwarnings("ignore", "nothing was learned")
    for variant, games in [(GAME, 1500), ("dragon-chess", 600)]:
        bot = evenboard.Bot.shipped(variant)
        idle = keys | {"init": bot, "learner.reuse": 0.01, "learner.learning_rate": 0}
        overhead = train(variant, folder / f"{variant}-0", idle, games=0)[1]
        trainer = train(variant, folder / variant, idle, games=games)[1] - overhead
        played = evenboard.self_play(variant, bot, games=games, set=keys, threads=1)
        began = time.process_time()
        rows = sum(len(game.values) for game in played)
        own = time.process_time() - began
        text = f"{variant}: {rows} rows in {own:.1f} s, {own / trainer:.2f} times the trainer's time"
        yield text, own <= 1.5 * trainer


def data(folder: Path) -> Findings:
    """Writes two data sets of dragon chess, and reads each in a process of its own. It needs Linux."""
    reads = []
    for games in (400, 4000):
        out = folder / str(games)
        keywords: dict[str, Any] = {"games": games, "out": out, "threads": 1, "progress": False}
        written = evenboard.write_dataset("dragon-chess", "bot:sims=4", shard_rows=4096, **keywords)
        size = sum(file.stat().st_size for file in out.iterdir()) / len(written)
        rows, seconds, peak = map(float, subprocess.check_output([sys.executable, "-c", READ, out]).split())
        reads.append((seconds / rows, peak))
        is_linear = reads[-1][0] < 1.3 * reads[0][0] and peak < 1.1 * reads[0][1]
        text = f"{rows:.0f} rows of {size:.0f} bytes are read in {seconds:.2f} s and {peak:.0f} MB"
        yield text, size < 1000 and is_linear


def distillation(folder: Path) -> Findings:
    """A student of the shipped bot, against self-play with the time of its training, and of its data too."""
    out = folder / "data"
    writing = timed(
        lambda: evenboard.write_dataset(GAME, "bot:sims=16", games=4000, out=out, threads=1, progress=False)
    )[1]
    student, learning = train(GAME, folder / "student", data=out)
    yield f"the data took {writing:.1f} s, and the student {learning:.1f} s", True
    games_a_second = 2000 / train(GAME, folder / "trial", games=2000)[1]
    for seconds in (learning, learning + writing):
        rival, spent = train(GAME, folder / f"rival-{seconds}", games=round(1.1 * games_a_second * seconds))
        text, (low, _) = score(GAME, student["bot"], rival["bot"], 400)
        yield f"it scores {text} against {spent:.1f} s of self-play", low > 0.5


def komi(folder: Path) -> Findings:
    """One bot for five komis, against a specialist for each that has as many games as it has in all."""
    games = 5000
    mixed, seconds = train(SMALL_GAME, folder / "mixed", games=games, mix={"komi": KOMIS})
    yield f"the mixed bot took {seconds:.1f} s", True
    bot = evenboard.Bot.load(mixed["bot"])
    values, scores = [], []
    for komi in KOMIS:
        variant = f"{SMALL_GAME},komi={komi}"
        specialist, seconds = train(
            variant, folder / str(komi), {"network.encoding": 2}, games=games, seed=10 + komi
        )
        text, interval = score(variant, mixed["bot"], specialist["bot"], 200)
        win, draw, _ = bot.evaluate(evenboard.Game(variant).start())[1]
        values.append(win + draw / 2)
        scores.append(fmean(interval))
        yield f"komi {komi}: {text} against {seconds:.1f} s; it expects {values[-1]:.1%} for White", True
    yield f"its mean score is {fmean(scores):.1%}", fmean(scores) > 0.45
    yield "its values fall as the komi rises", values == sorted(values, reverse=True)


def start(_: Path) -> Findings:
    """What the wheel's script runs."""
    code = "import re, sys, evenboard_command; sys.exit(evenboard_command.main())"

    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.check_output([sys.executable, "-c", code, "--version"])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    seconds = median(once() for _ in range(11))
    yield f"--version takes {seconds:.3f} s", seconds < 0.06


PARTS = {part.__name__: part for part in [self_play, data, distillation, komi, start]}


def main(names: list[str]) -> None:
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"no such part: {', '.join(unknown)} (allowed: {', '.join(PARTS)})")
    missed = []
    for name in names or PARTS:
        with TemporaryDirectory() as folder:
            for line, is_met in PARTS[name](Path(folder)):
                print(line if is_met else f"{line} (missed)", flush=True)
                missed += [] if is_met else [name]
    if missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
