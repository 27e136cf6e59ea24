"""Holds `evenboard solve` or `evenboard study` against known results, and prints a Markdown table.

The results are the published ones of solved_games.csv, where White is the first player.
Studies that are already in --out are reused. It fails if any answer is false.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from command import run

ROOT = Path(__file__).resolve().parent.parent
# Width, height and rows of the boards that --held-out draws from.
SHAPES = [
    (2, 5, 2),
    (2, 6, 2),
    (2, 7, 3),
    (3, 4, 1),
    (3, 5, 1),
    (3, 5, 2),
    (3, 6, 1),
    (3, 7, 1),
    (4, 4, 1),
    (4, 5, 1),
]


def tuning_boards(binary: str) -> list[str]:
    with (ROOT / "env/tests/data/solved.csv").open(newline="") as rows:
        return [run(binary, "show", row["variant"])["variant"] for row in csv.DictReader(rows)]


def held_out_boards(binary: str, seed: int) -> list[str]:
    """As many other boards, with their rules drawn at random."""
    known, rng = tuning_boards(binary), random.Random(seed)
    boards: list[str] = []
    while len(boards) < len(known):
        width, height, rows = rng.choice(SHAPES)
        rules = [
            f"width={width},height={height},rows={rows}",
            f"target={rng.choice([width, rng.randint(1, width)])}",
            f"capture={rng.choice(['forced', 'optional'])}",
            f"blocked={rng.choice(['end', 'end-at-once', 'pass'])}",
            f"komi={rng.choice([0, 0, 0, -1, -0.5, 0.5, 1])}",
        ]
        board = run(binary, "show", f"first-to-8:{','.join(rules)}")["variant"]
        if board not in known + boards:
            boards.append(board)
    return boards


def published(path: Path) -> dict[str, str]:
    with path.open(newline="", encoding="utf-8-sig") as rows:
        return {row["variant"]: row["perfect_play"] for row in csv.DictReader(rows)}


@dataclass
class Timed:
    """What a command printed with --json, or None if the game was too large, and what that took."""

    printed: Any
    seconds: float
    cpu_seconds: float
    peak_mib: float


def timed(binary: str, *arguments: str) -> Timed:
    began = time.monotonic()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([binary, *arguments, "--json"], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        message = errors.read()
        if process.returncode != 0 and "too large to solve" not in message:
            raise SystemExit(message or f"{binary} ended with status {process.returncode}")
        printed = json.load(output) if process.returncode == 0 else None
    # macOS counts bytes, and Linux KiB.
    peak_mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timed(printed, time.monotonic() - began, usage.ru_utime + usage.ru_stime, peak_mib)


def by_solve(args: argparse.Namespace, variant: str) -> tuple[str, str, Timed]:
    """The result in the words of the table, what else there is to say, and the cost."""
    done = timed(args.binary, "solve", variant, *args.flag)
    if done.printed is None:
        return "unclear", "too large", done
    return done.printed["result"], f"{done.printed['positions']:,} positions", done


def by_study(args: argparse.Namespace, variant: str) -> tuple[str, str, Timed]:
    """As `by_solve`."""
    folder = args.out / "_".join([variant.replace(":", "_"), f"seed={args.seed}", *args.flag])
    flags = [f"--seed={args.seed}", f"--out={folder}", "--resume", *args.flag]
    done = timed(args.binary, "study", variant, *flags)
    found = done.printed["variants"][0]
    low, high = found["interval"]
    detail = "proven" if found.get("proven") else f"{found['score']:.2f} ({low:.2f} to {high:.2f})"
    return "draw" if found["verdict"] == "fair" else found["verdict"], detail, done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["solve", "study"])
    parser.add_argument("--binary", default="evenboard")
    parser.add_argument("--out", type=Path, default=ROOT / "checkpoints/runs/solved-boards")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the studies")
    parser.add_argument(
        "--published",
        type=Path,
        default=ROOT / "scripts/solved_games.csv",
        metavar="CSV",
        help="rows of variant,perfect_play",
    )
    parser.add_argument(
        "--held-out",
        type=int,
        metavar="SEED",
        help="draw boards of First To 8 with this seed instead, and take the truth from `solve`",
    )
    parser.add_argument("--rows", type=int, nargs="+", metavar="N", help="only these rows, counted from 1")
    parser.add_argument(
        "--flag", action="append", default=[], help="a flag for the command, such as --flag=--no-solve"
    )
    args = parser.parse_args()

    if args.held_out is None:
        known = published(args.published)
    else:
        boards = held_out_boards(args.binary, args.held_out)
        known = {board: run(args.binary, "solve", board)["result"] for board in boards}
    if not set(args.rows or []) <= set(range(1, len(known) + 1)):
        parser.error(f"--rows must lie between 1 and {len(known)}")

    answer = by_solve if args.mode == "solve" else by_study
    marks: Counter[str] = Counter()
    print("| row | variant | truth | answer | it is | detail | seconds | CPU seconds | peak MiB |")
    print("|---" * 9 + "|")
    for row, (variant, truth) in enumerate(known.items(), start=1):
        if args.rows and row not in args.rows:
            continue
        result, detail, cost = answer(args, variant)
        mark = "true" if result == truth else "unclear" if result == "unclear" else "false"
        marks[mark] += 1
        figures = f"{cost.seconds:.0f} | {cost.cpu_seconds:.0f} | {cost.peak_mib:.0f}"
        print(f"| {row} | `{variant}` | {truth} | {result} | {mark} | {detail} | {figures} |", flush=True)
    print(f"\nOf {marks.total()} answers, {marks['true']} are true, {marks['unclear']} unclear", end=" ")
    print(f"and {marks['false']} false.")
    if marks["false"]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
