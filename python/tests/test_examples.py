import re
import subprocess
import sys

from evenboard import Bot
from helpers import ROOT


def run(example, *arguments):
    command = [sys.executable, ROOT / "python/examples" / example, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_pettingzoo_loop_plays_a_game_to_its_end():
    rewards = re.findall(r"player_\d gets (\S+)", run("pettingzoo_loop.py"))
    assert len(rewards) == 2
    assert sum(map(int, rewards)) == 0


def test_the_onnx_player_beats_random(tmp_path):
    Bot.shipped("first-to-8").save(tmp_path / "bot.onnx")
    low = re.search(r"\((\S+)% to", run("onnx_player.py", tmp_path / "bot.onnx"))[1]
    assert float(low) > 50
