"""Check with TensorBoard's own reader that a run's event file says what its metrics.jsonl does."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

VARIANT = "first-to-8:width=4,height=5,rows=1"


def expected_series(run: Path) -> dict[str, list[tuple[int, float]]]:
    series: dict[str, list[tuple[int, float]]] = {}
    for text in (run / "metrics.jsonl").read_text().splitlines():
        line = json.loads(text)
        values = {"loss/policy": line["policy_loss"], "selfplay/draw_rate": line["draw_rate"]}
        values |= {f"score/{baseline['agent']}": baseline["score"] for baseline in line["baselines"]}
        for tag, value in values.items():
            if value is not None:
                series.setdefault(tag, []).append((line["games"], value))
    return series


def main(evenboard: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch, "run")
        # The second call resumes the first, which rewrites the event file.
        for budget in ("600", "1200"):
            command = [evenboard, "train", VARIANT, "--games", budget, "--out", str(run), "--resume"]
            subprocess.run(command, check=True, capture_output=True)
        events = EventAccumulator(str(run)).Reload()
        series = expected_series(run)
    if len(series) < 3:
        sys.exit(f"metrics.jsonl has only {sorted(series)}")
    for tag, points in series.items():
        for event, (games, value) in zip(events.Scalars(tag), points, strict=True):
            if event.step != games or not math.isclose(event.value, value, abs_tol=1e-6):
                sys.exit(f"{tag}: TensorBoard reads {event.value} at {event.step}, not {value} at {games}")
    print(f"TensorBoard reads {len(series)} series as metrics.jsonl has them")


if __name__ == "__main__":
    main(sys.argv[1])
