"""The manual's Python examples, run as written but at small budgets."""

import re
from importlib.util import find_spec

import pytest

import evenboard
from helpers import ROOT

QUIET = {"monitor.checks": 0, "checkpoints.snapshots": 0}
SMALL = {
    "train": {"games": 8, "minutes": None, "balance_games": 2, "set": QUIET},
    "study": {"games": 8, "seeds": 2, "no_solve": True, "set": {"study.sims": 2, "study.pairing_games": 2}},
    "match": {"games": 2},
    "self_play": {"games": 2},
    "write_dataset": {"games": 4},
}
PAGES = {
    page.name: blocks
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (blocks := re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))
}


def at_small_budget(function, small):
    return lambda *arguments, **keywords: function(*arguments, **(keywords | small))


@pytest.mark.filterwarnings("ignore:nothing was learned")
@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, small in SMALL.items():
        monkeypatch.setattr(evenboard, name, at_small_budget(getattr(evenboard, name), small))
    evenboard.Bot.shipped("first-to-8").save("my.onnx")
    names = {"__name__": "example"}
    for block in PAGES[page]:
        if all(
            find_spec(optional)
            for optional in re.findall(r"^import .*\b(torch|pandas)$", block, re.MULTILINE)
        ):
            exec(compile(block, page, "exec"), names)
    assert "evenboard" in names
