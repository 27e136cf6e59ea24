"""Trains with one idea changed at a time, and prints the table of docs/training.md.

Runs that are already in --out are reused.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from command import run


class Trial(NamedTuple):
    variant: str
    games: int
    opponent: str


# Each opponent is strong enough that so short a run does not win every game.
TRIALS = [
    Trial("first-to-8", 6000, "minimax:depth=4"),
    Trial("dice-chess", 4000, "minimax:depth=2"),
    Trial("dragon-chess", 2000, "minimax:depth=2"),
]
CHANGES = {
    "none": "",
    "another seed, to show the noise": "seed=2",
    "final results as the value target": "targets.lambda=1",
    "no material head": "learner.material_weight=0",
    "no material shaping": "targets.shaping=0",
    "a large replay window": "learner.window=500000",
    "no random openings": "selfplay.opening_share=0",
    "no mirror images": "targets.symmetries=false",
    "one hidden layer": "network.layers=[128]",
    "weight averaging": "learner.averaging=0.8",
}


def score(binary: str, trial: Trial, assignment: str, folder: Path) -> float:
    keys = [f"--set={key}" for key in ["monitor.checks=0", "checkpoints.keep=0", assignment] if key]
    flags = [f"--games={trial.games}", "--balance-games=1", f"--out={folder}", "--resume"]
    bot = run(binary, "train", trial.variant, *keys, *flags)["bot"]
    return float(run(binary, "match", trial.variant, bot, trial.opponent, "--opening=4")["score"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="evenboard")
    parser.add_argument("--out", type=Path, default=Path("checkpoints/runs/ideas"))
    args = parser.parse_args()

    print(f"| change | key | {' | '.join(trial.variant for trial in TRIALS)} |")
    print("|---" * (2 + len(TRIALS)) + "|")
    for change, assignment in CHANGES.items():
        scores = (
            score(args.binary, trial, assignment, args.out / trial.variant / (assignment or "defaults"))
            for trial in TRIALS
        )
        key = f"`{assignment}`" if assignment else ""
        print(f"| {change} | {key} | {' | '.join(f'{each:.0%}' for each in scores)} |", flush=True)


if __name__ == "__main__":
    main()
