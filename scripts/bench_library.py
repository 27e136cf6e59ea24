"""Compare random playouts of the library's games with OpenSpiel's: `bench_library.py EVENBOARD`.

Fails on a missed target. The two count some games' actions differently, so it compares games a second.
"""

import sys
from functools import partial
from statistics import median

from command import run
from open_spiel_pairs import PAIRS
from peer_rates import open_spiel_playouts
from rounds import Rates, best_rates

ROUNDS = 3
# `bench.py` has the games that fit 8 by 8 and need no formula.
LARGE_BOARDS = {"breakthrough:width=10,height=10": 5, "connect-four:width=9,height=7": 5}
WITHOUT_FORMULAS = ("breakthrough", "checkers", "clobber", "connect-four")
TARGET, MEDIAN_TARGET = 1, 3


def own_playouts(binary: str, variant: str) -> Rates:
    return {"playouts_per_s": run(binary, "bench", variant, "--seconds", "0.5")["playouts_per_s"]}


def main(binary: str) -> None:
    ratios, missed = [], []
    print("| variant | games a second | OpenSpiel's | ratio | target |\n|---|---|---|---|---|")
    for pair in PAIRS:
        if pair.ours.startswith(WITHOUT_FORMULAS) and pair.ours not in LARGE_BOARDS:
            continue
        measures = {
            "ours": partial(own_playouts, binary, pair.variant(is_aligned=True)),
            "theirs": partial(open_spiel_playouts, pair.theirs),
        }
        ours, theirs = (rates["playouts_per_s"] for rates in best_rates(measures, ROUNDS).values())
        target = LARGE_BOARDS.get(pair.ours, TARGET)
        print(f"| `{pair.ours}` | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} | {target} |", flush=True)
        ratios += [] if pair.ours.startswith((*WITHOUT_FORMULAS, "gomoku")) else [ours / theirs]
        missed += [pair.ours] if ours / theirs < target else []
    print(f"With formulas, the median is {median(ratios):.2f}, against a target of {MEDIAN_TARGET}.")
    missed += ["the median"] if median(ratios) < MEDIAN_TARGET else []
    if missed:
        sys.exit(f"below target: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1])
