"""Compare training on two threads with one: `bench_threads.py EVENBOARD`. Fails on a missed target."""

import sys
from tempfile import TemporaryDirectory

from command import run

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


def seconds(binary: str, variant: str, threads: int) -> float:
    with TemporaryDirectory() as folder:
        flags = [f"--games={GAMES[variant]}", f"--threads={threads}", "--balance-games=1", f"--out={folder}"]
        return float(run(binary, "train", variant, "--set=monitor.checks=0", *flags)["seconds"])


def main(binary: str) -> None:
    trials = [(variant, threads) for variant in GAMES for threads in (1, 2)]
    rounds = [{trial: seconds(binary, *trial) for trial in trials} for _ in range(ROUNDS)]
    print("| variant | games a second, one thread | two | ratio |\n|---|---|---|---|")
    missed = []
    for variant, games in GAMES.items():
        one, two = (games / min(each[variant, threads] for each in rounds) for threads in (1, 2))
        print(f"| `{variant}` | {one:,.0f} | {two:,.0f} | {two / one:.2f} |")
        if two / one < TARGET:
            missed.append(variant)
    if missed:
        sys.exit(f"below {TARGET}: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1])
