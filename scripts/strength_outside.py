"""Our bots against opponents and answers that we did not write."""

import json
import os
import shutil
from collections.abc import Iterator

from command import run
from strength_bench import Bench, Row, script_engine

# The first moves that win on 7 by 7, as solved by Hayward, Björnsson, Johanson, Kan, Po and
# van Rijswijck (2005), and listed in the tests of the program Benzene.
WINNING_HEX_OPENINGS = "a4 a6 a7 b3 b4 b5 b6 c2 c3 c4 c5 c6 d3 d4 d5 e2 e3 e4 e5 e6 f2 f3 f4 f5 g1 g2 g4"


def program(name: str) -> str:
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/games"]))
    if found is None:
        raise SystemExit(f"{name} is missing; on Debian or Ubuntu: apt install {name}")
    return found


def go(bench: Bench) -> Iterator[Row]:
    gnu_go = f"gtp:{program('gnugo')} --mode gtp --chinese-rules --capture-all-dead --level 10"
    result = bench.match("go", f"{bench.default_bot('go', 10)}:ms=100", gnu_go, 40, opening=0)
    yield Row("ten minutes, 100 ms against GNU Go at level 10", "go", [result], 0.7)


def hex_openings(bench: Bench) -> Iterator[Row]:
    variant = "hex:size=7"
    agent = f"--agent={bench.default_bot(variant, 5)}:sims=4000"
    moves = run(bench.binary, "analyze", variant, agent)["moves"]
    winning = WINNING_HEX_OPENINGS.split()
    right = sum((move["score"] > 0.5) == (move["action"].split("@")[-1] in winning) for move in moves)
    result = {"score": right / len(moves), "games": len(moves)}
    yield Row("five minutes, first moves that `analyze` classes rightly", variant, [result], 46 / 49)


def connect_four(bench: Bench) -> Iterator[Row]:
    """Black loses to perfect play, so only our games as White count."""
    variant = "connect-four"
    bot = f"{bench.default_bot(variant, 5)}:sims=10000"
    perfect = script_engine("perfect_connect_four.py") + ":timeout=120"
    record = bench.runs / "connect-four.jsonl"
    flags = ["--games=80", f"--seed={bench.seed}", f"--record={record}", "--force"]
    run(bench.binary, "match", variant, bot, perfect, *flags)
    games = [json.loads(line) for line in record.read_text().splitlines()]
    wins = [game["result"] == "white" for game in games if not game["white"].startswith("ugi:")]
    result = {"score": sum(wins) / len(wins), "games": len(wins)}
    yield Row("five minutes, 10,000 evaluations, wins as White against BitBully", variant, [result], 0.95)


def chess(bench: Bench) -> Iterator[Row]:
    engine = script_engine("uci_bridge.py", program("fairy-stockfish"))
    for nodes, target in [(1000, 0.85), (10000, 0.2)]:
        result = bench.match(
            "chess", f"{bench.default_bot('chess', 10)}:sims=10000", f"{engine}:nodes={nodes}", 100
        )
        what = f"ten minutes, 10,000 evaluations against Fairy-Stockfish at {nodes:,} nodes"
        yield Row(what, "chess", [result], target)
