"""What one minute of training gives in the library's games."""

from collections.abc import Iterator

from strength_bench import SEEDS, Bench, Row, level_with

# Those of up to 100 cells that are too large to solve, and that luck does not decide.
TUNED_ON = [
    *("amazons", "ataxx", "breakthrough", "checkers", "chess", "clobber", "connect-four", "gardner", "go"),
    *("gomoku:size=9", "hex:size=9", "konane", "nine-mens-morris", "othello"),
]
# No default was chosen with a result in these games in view.
HELD_BACK = [
    *("brandubh", "crazyhouse", "international-draughts", "kalah", "lines-of-action", "los-alamos"),
    *("y", "yavalath"),
]
GAMES = 60
# Rules that no game can reach: a length limit, and an ending that makes it a game with formulas.
IDLE_RULES = {
    "clobber": "endings.length.count = 500",
    "connect-four": 'endings.idle.if = "count(mine) > 99"',
}


def against_plain_search(bench: Bench, what: str, variants: list[str]) -> Iterator[Row]:
    for variant in bench.chosen(variants):
        result = bench.match(variant, f"{bench.default_bot(variant, 1)}:ms=1", "mcts:ms=10", GAMES, opening=2)
        yield Row(f"one minute, 1 ms against `mcts:ms=10`{what}", variant, [result], 0.85)


def library(bench: Bench) -> Iterator[Row]:
    return against_plain_search(bench, "", TUNED_ON)


def held_back(bench: Bench) -> Iterator[Row]:
    return against_plain_search(bench, ", held back", HELD_BACK)


def idle_rules(bench: Bench) -> Iterator[Row]:
    """The opponent has a fixed number of simulations, since a rule can change what one costs."""
    games = 400
    for variant in bench.chosen(list(IDLE_RULES)):
        file = bench.runs / f"idle-{variant}.toml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'name = "idle-{variant}"\nextends = "{variant}"\n{IDLE_RULES[variant]}\n')
        plain, idle = (
            bench.match(each, f"{bench.default_bot(each, 1)}:ms=1", "mcts:sims=1000", games, opening=2)
            for each in [variant, str(file)]
        )
        yield Row("one minute, 1 ms against `mcts:sims=1000`", variant, [plain], None)
        least = plain["score"] - 0.5 + level_with(games)
        yield Row(f"the same with `{IDLE_RULES[variant]}`", variant, [idle], least)


def branches(bench: Bench) -> Iterator[Row]:
    sparse = [
        "--minutes=1",
        f"--seed={SEEDS[0]}",
        "--set=network.channels=0",
        "--set=network.layers=[128,16]",
    ]
    targets = {"hex:size=9": 0.95, "gomoku:size=9": 0.95, "othello": 0.9}
    for variant in bench.chosen(list(targets)):
        other = bench.train(bench.binary, f"sparse/{variant.replace(':', '-')}", variant, *sparse)
        result = bench.match(
            variant, f"{bench.default_bot(variant, 1)}:ms=1", f"{other}:ms=1", 200, opening=2
        )
        yield Row(
            "one minute and 1 ms each, against the sparse branch alone", variant, [result], targets[variant]
        )
