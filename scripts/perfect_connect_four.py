"""A UGI engine that plays connect-four perfectly, by the package `bitbully`, and varies its play."""

import random
import sys

import bitbully

FILES = "abcdefg"
# A loser picks among the moves that lose within this much of the slowest, on BitBully's scale of two plies.
SLACK = 1


def board_of(position: str) -> bitbully.Board:
    cells = {"P": [1], "p": [2]}
    ranks = [
        [cell for char in rank for cell in cells.get(char) or [0] * int(char)] for rank in position.split("/")
    ]
    return bitbully.Board([list(column) for column in zip(*reversed(ranks), strict=True)])


def choose(solver: bitbully.BitBully, board: bitbully.Board) -> str:
    scores = solver.score_all_moves(board)
    best = max(scores.values())
    least = best - SLACK if best < 0 else min(best, 1)
    column = random.choice([column for column, score in scores.items() if score >= least])
    return f"{FILES[column]}{board.get_column_height(column) + 1}"


def main() -> None:
    solver = bitbully.BitBully()
    board = bitbully.Board()
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("ugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "fen", position, *_]:
                board = board_of(position)
            case ["go", *_]:
                print("bestmove", choose(solver, board), flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
