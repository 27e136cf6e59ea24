"""Holds the verdicts of `evenboard study --no-solve` against the solver, and prints a Markdown table.

Each board is studied with the default config. Studies that are already in --out are reused.
"""

import argparse
import csv
import json
import random
from pathlib import Path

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
    with path.open(newline="") as rows:
        return {row["variant"]: row["perfect_play"] for row in csv.DictReader(rows)}


def longest_training(folder: Path) -> float:
    last_lines = (file.read_text().splitlines()[-1] for file in folder.glob("*/*/*/metrics.jsonl"))
    return max(float(json.loads(line)["seconds"]) for line in last_lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="evenboard")
    parser.add_argument("--out", type=Path, default=ROOT / "checkpoints/runs/solved-boards")
    parser.add_argument("--held-out", type=int, metavar="SEED", help="draw other boards with this seed")
    parser.add_argument("--published", type=Path, metavar="CSV", help="rows of variant,perfect_play")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the studies")
    args = parser.parse_args()

    known = published(args.published) if args.published else {}
    boards = list(known) or (
        tuning_boards(args.binary) if args.held_out is None else held_out_boards(args.binary, args.held_out)
    )
    right = opposite = 0
    print("| board | truth | verdict |\n|---|---|---|")
    for board in boards:
        options = board.removeprefix("first-to-8:").replace(":", "_")
        truth = known.get(board) or run(args.binary, "solve", board)["result"]
        flags = ["--no-solve", "--set=study.explain=false", f"--out={args.out / options}", "--resume"]
        found = run(args.binary, "study", board, f"--seed={args.seed}", *flags)["variants"][0]
        verdict, (low, high) = found["verdict"], found["interval"]
        is_right = verdict == ("fair" if truth == "draw" else truth)
        right += is_right
        opposite += {verdict, truth} == {"white", "black"}
        shown = verdict if is_right else f"**{verdict}**"
        print(
            f"| `{options}` | {truth} | {shown} {found['score']:.2f} ({low:.2f} to {high:.2f}) |", flush=True
        )
    print(f"\n{right} of {len(boards)} verdicts are true, and {opposite} name the opposite winner.")
    print(f"The longest training of a bot took {longest_training(args.out):.1f} s.")


if __name__ == "__main__":
    main()
