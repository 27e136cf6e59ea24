"""Draws the plot of docs/findings.md from finished studies, and prints its tables."""

import argparse
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

WHITE, BLACK = "#b86a00", "#4650c8"
WIDTH, LEFT, RIGHT, TOP, ROW = 900, 380, 710, 52, 30
TITLE = "The rules that move White's score, in points"


@dataclass
class Row:
    """An effect with its interval, in percentage points."""

    label: str
    value: float
    low: float
    high: float


def plot(rows: list[Row]) -> str:
    reach = 10 * (int(max(max(-item.low, item.high) for item in rows)) // 10 + 1)
    bottom = TOP + ROW * len(rows)

    def at(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value + reach) / (2 * reach), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 52}" '
        f'font-family="sans-serif" font-size="13" fill="#1d2129"><title>{escape(TITLE)}</title>',
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        f'<text x="16" y="30" font-size="16" font-weight="bold">{escape(TITLE)}</text>',
        f'<text x="{LEFT}" y="{bottom + 38}" fill="#5d6470">← better for Black</text>',
        f'<text x="{RIGHT}" y="{bottom + 38}" fill="#5d6470" text-anchor="end">better for White →</text>',
    ]
    for tick in range(-reach, reach + 1, reach // 2):
        parts += [
            f'<path d="M{at(tick)} {TOP}V{bottom}" stroke="{"#e2e1dc" if tick else "#5d6470"}"/>',
            f'<text x="{at(tick)}" y="{bottom + 17}" fill="#5d6470" text-anchor="middle">{tick}</text>',
        ]
    for number, item in enumerate(rows):
        y, colour = TOP + ROW * number + ROW // 2, WHITE if item.value > 0 else BLACK
        figures = f"{item.value:+.1f} ({item.low:+.1f} to {item.high:+.1f})"
        parts += [
            f'<text x="16" y="{y + 4}">{escape(item.label)}</text>',
            f'<path d="M{at(item.low)} {y}H{at(item.high)}" stroke="{colour}" stroke-width="4"/>',
            f'<circle cx="{at(item.value)}" cy="{y}" r="6" fill="{colour}"/>',
            f'<text x="{WIDTH - 16}" y="{y + 4}" text-anchor="end">{figures}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def effect_row(study: Any, effect: Any) -> Row:
    low, high = effect["interval"]
    label = f"{study['variant']}, {effect['option']}={effect['value']}"
    return Row(label, 100 * effect["change"], 100 * low, 100 * high)


def base_line(study: Any) -> str:
    base = study["variants"][0]
    moving = [trend for trend in base["trends"] if trend["direction"] in ("rising", "falling")]
    cells = [
        f"`{base['variant']}`",
        study["seed"],
        "{:.1%} ({:.1%} to {:.1%})".format(base["score"], *base["interval"]),
        base["verdict"] + ("" if base["reliable"] else ", unreliable"),
        f"{base['adjusted']['score']:.1%}" if base["adjusted"] else "",
        f"{base['draw_rate']:.0%}",
        base["bots"],
        "; ".join("{figure} {direction} with {over}".format(**trend) for trend in moving),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def side_effect(side: Any) -> str:
    form = "{:.0f} → {:.0f}" if side["figure"] == "length" else "{:.0%} → {:.0%}"
    return f"{side['figure']} {form.format(side['from'], max(side['from'] + side['change'], 0))}"


def effect_line(effect: Any) -> str:
    size = "{:+.1f} ({:+.1f} to {:+.1f})".format(
        *(100 * end for end in [effect["change"], *effect["interval"]])
    )
    notable = [side for side in effect["side_effects"] if side["notable"] and not side["ending"]]
    cells = [
        f"`{effect['option']}={effect['value']}`",
        f"**{size}**" if effect["significant"] else size,
        effect["measured"] + ("" if effect["reliable"] else ", unreliable"),
        ", ".join(map(side_effect, notable)),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", type=Path, help="folders of studies in which bots were trained")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    args = parser.parse_args()

    studies = [json.loads((folder / "study.json").read_text()) for folder in args.studies]
    args.out.mkdir(parents=True, exist_ok=True)
    clear = [effect_row(study, one) for study in studies for one in study["effects"] if one["significant"]]
    if clear:
        (args.out / "effects.svg").write_text(plot(clear), encoding="utf-8")
    print(
        "| game | seed | White | verdict | without luck | draws | bots | still moving |\n" + "|---" * 8 + "|"
    )
    print(*map(base_line, studies), sep="\n")
    for study in filter(lambda study: study["effects"], studies):
        print(
            f"\n| `{study['variant']}` with | points for White | measured | also changes |\n|---|---|---|---|"
        )
        print(*map(effect_line, study["effects"]), sep="\n")


if __name__ == "__main__":
    main()
