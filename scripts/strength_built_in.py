"""The built-in games: the search, the shipped bots and the two learners."""

from collections.abc import Iterator
from pathlib import Path

from strength_bench import BUILT_IN, SEEDS, Bench, Row, level_with

DEEP_GAMES = 100
SHIPPED = Path(__file__).resolve().parent.parent / "checkpoints"


def same_file(bench: Bench, sims: int, games: int) -> Iterator[Row]:
    """Both builds play the same file, so only their searches differ."""
    for family, variant in BUILT_IN.items():
        bot = str(SHIPPED / f"{family}.bot")
        result = bench.match(
            variant, f"{bot}:sims={sims}", bench.by_baseline(variant, bot, f"sims={sims}"), games
        )
        yield Row(f"one file, {sims:,} evaluations", variant, [result], level_with(games))


def shallow(bench: Bench) -> Iterator[Row]:
    yield from same_file(bench, 32, 1000)
    yield from same_file(bench, 256, 300)


def deep(bench: Bench) -> Iterator[Row]:
    return same_file(bench, 5000, DEEP_GAMES)


def scaling(bench: Bench) -> Iterator[Row]:
    for variant, target in [("first-to-8", 0.85), ("dragon-chess", 0.7)]:
        result = bench.match(variant, "bot:sims=10000", "bot:sims=1000", DEEP_GAMES)
        yield Row("10,000 evaluations against 1,000", variant, [result], target)


def minute(bench: Bench) -> Iterator[Row]:
    for family, variant in BUILT_IN.items():
        results = []
        for seed in SEEDS:
            new = bench.default_bot(variant, 1, seed)
            old = bench.train(
                bench.baseline, f"baseline/{family}-{seed}", variant, "--minutes=1", f"--seed={seed}"
            )
            results.append(bench.match(variant, f"{new}:ms=1", bench.by_baseline(variant, old, "ms=1"), 200))
        yield Row("one minute and 1 ms each", variant, results, level_with(200 * len(SEEDS)))


def shipped(bench: Bench) -> Iterator[Row]:
    for variant in BUILT_IN.values():
        result = bench.match(variant, "bot:ms=1", bench.by_baseline(variant, "bot", "ms=1"), 400)
        target = 0.6 if variant in {"first-to-8", "dragon-chess", "dice-chess"} else 0.5
        yield Row("the shipped bots, 1 ms each", variant, [result], target)


def learners(bench: Bench) -> Iterator[Row]:
    for variant in ["first-to-8", "othello"]:
        results = []
        for seed in SEEDS:
            flags = ["--games=4000", f"--seed={seed}", "--set=monitor.checks=0"]
            native, tch = (
                bench.train(
                    bench.binary, f"{name}/{variant}-{seed}", variant, *flags, f"--set=learner.backend={name}"
                )
                for name in ["native", "tch"]
            )
            results.append(bench.match(variant, native, tch, 1000))
        yield Row("the native learner against tch's, after the same games", variant, results, None)
