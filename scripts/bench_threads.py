"""Compare training on two threads with one: `bench_threads.py EVENBOARD`. Fails on a missed target."""

import sys
from functools import partial
from tempfile import TemporaryDirectory

from command import run
from rounds import Rates, best_rates

ROUNDS = 3
TARGET = 1.6
# About 20 seconds of one thread each.
GAMES = {
    "first-to-8": 8000,
    "dice-chess": 4000,
    "dice-chess:mode=throne": 10000,
    "dice-chess:mode=home-row": 4000,
    "dragon-chess": 2000,
}


def training_rates(binary: str, variant: str, threads: int) -> Rates:
    with TemporaryDirectory() as folder:
        flags = [f"--games={GAMES[variant]}", f"--threads={threads}", "--balance-games=1", f"--out={folder}"]
        seconds = run(binary, "train", variant, "--set=monitor.checks=0", *flags)["seconds"]
    return {"games_per_s": GAMES[variant] / seconds}


def main(binary: str) -> None:
    trials = [(variant, threads) for variant in GAMES for threads in (1, 2)]
    best = best_rates({trial: partial(training_rates, binary, *trial) for trial in trials}, ROUNDS)
    print("| variant | games a second, one thread | two | ratio |\n|---|---|---|---|")
    missed = []
    for variant in GAMES:
        one, two = (best[variant, threads]["games_per_s"] for threads in (1, 2))
        print(f"| `{variant}` | {one:,.0f} | {two:,.0f} | {two / one:.2f} |")
        if two / one < TARGET:
            missed.append(variant)
    if missed:
        sys.exit(f"below {TARGET}: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1])
