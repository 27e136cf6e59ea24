"""Draws the plots of docs/findings.md from finished studies, and prints its tables."""

import argparse
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

COLOURS = {"white": "#b86a00", "black": "#4650c8", "fair": "#0d8068", "unclear": "#7b828e"}
WIDTH, LEFT, RIGHT, TOP, ROW = 850, 330, 660, 52, 30


@dataclass
class Row:
    """An interval in percentage points."""

    label: str
    value: float
    low: float
    high: float
    tone: str


def row(label: str, value: float, interval: list[float], tone: str) -> Row:
    return Row(label, 100 * value, 100 * interval[0], 100 * interval[1], tone)


def plot(title: str, rows: list[Row], centre: int, margin: float) -> str:
    """Rows of intervals on an axis about `centre`, with a band of `margin` either side of it."""
    reach = 10 * (int(max(max(centre - item.low, item.high - centre) for item in rows)) // 10 + 1)
    reach, bottom, sign = min(reach, centre or 100), TOP + ROW * len(rows), "" if centre else "+"

    def at(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value - centre + reach) / (2 * reach), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 52}" '
        f'font-family="sans-serif" font-size="13" fill="#1d2129"><title>{escape(title)}</title>',
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        f'<text x="16" y="30" font-size="16" font-weight="bold">{escape(title)}</text>',
        f'<path d="M{at(centre - margin)} {TOP}H{at(centre + margin)}V{bottom}H{at(centre - margin)}z" '
        'fill="#dfeeeb"/>',
        f'<text x="{LEFT}" y="{bottom + 38}" fill="#5d6470">← better for Black</text>',
        f'<text x="{RIGHT}" y="{bottom + 38}" fill="#5d6470" text-anchor="end">better for White →</text>',
    ]
    for tick in range(centre - reach, centre + reach + 1, reach // 2):
        parts += [
            f'<path d="M{at(tick)} {TOP}V{bottom}" stroke="{"#5d6470" if tick == centre else "#e2e1dc"}"/>',
            f'<text x="{at(tick)}" y="{bottom + 17}" fill="#5d6470" text-anchor="middle">{tick}</text>',
        ]
    for number, item in enumerate(rows):
        y, colour = TOP + ROW * number + ROW // 2, COLOURS[item.tone]
        figures = f"{item.value:{sign}.1f} ({item.low:{sign}.1f} to {item.high:{sign}.1f})"
        parts += [
            f'<text x="16" y="{y + 4}">{escape(item.label)}</text>',
            f'<path d="M{at(item.low)} {y}H{at(item.high)}" stroke="{colour}" stroke-width="4"/>',
            f'<circle cx="{at(item.value)}" cy="{y}" r="6" fill="{colour}"/>',
            f'<text x="{WIDTH - 16}" y="{y + 4}" text-anchor="end">{figures}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def score_row(judged: Any) -> Row:
    label = judged["variant"] + ("" if judged["reliable"] else " (unreliable)")
    return row(label, judged["score"], judged["interval"], judged["verdict"])


def effect_row(study: Any, effect: Any) -> Row:
    tone = ("white" if effect["change"] > 0 else "black") if effect["significant"] else "unclear"
    return row(
        f"{study['variant']}, {effect['option']}={effect['value']}",
        effect["change"],
        effect["interval"],
        tone,
    )


def table_line(judged: Any) -> str:
    def ranged(estimate: Any) -> str:
        return "{:.1%} ({:.1%} to {:.1%})".format(estimate["score"], *estimate["interval"])

    if judged["proven"]:
        return f"| `{judged['variant']}` | {judged['score']:.0%} | {judged['verdict']}, proven | | | | |"
    cells = [
        f"`{judged['variant']}`" + ("" if judged["rank"] else " again"),
        ranged(judged),
        judged["verdict"] + ("" if judged["reliable"] else ", unreliable"),
        f"{judged['draw_rate']:.1%}",
        " → ".join(f"{100 * rung['score']:.0f}" for rung in judged["ladder"]),
        f"{judged['diagnostics']['strength']['score']:.0%}",
        ", ".join(warning["kind"] for warning in judged["warnings"]),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", type=Path, help="folders of studies in which bots were trained")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    args = parser.parse_args()

    studies = [json.loads((folder / "study.json").read_text()) for folder in args.studies]
    scores = [score_row(study["variants"][0]) for study in studies]
    effects = [effect_row(study, effect) for study in studies for effect in study["effects"]]
    args.out.mkdir(parents=True, exist_ok=True)
    title = "White's score between independently trained bots, in percent, with 95% intervals"
    margin = 100 * studies[0]["settings"]["margin"]
    (args.out / "scores.svg").write_text(plot(title, scores, 50, margin), encoding="utf-8")
    if effects:
        title = "What one rule does to White's score, in points"
        (args.out / "effects.svg").write_text(plot(title, effects, 0, 0), encoding="utf-8")
    print(
        "| variant | White | verdict | draws | ladder | strength | warnings |\n|---|---|---|---|---|---|---|"
    )
    for study in studies:
        for judged in filter(None, [*study["variants"], study["fairest"]["confirmation"]]):
            print(table_line(judged))


if __name__ == "__main__":
    main()
