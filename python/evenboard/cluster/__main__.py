"""`python -m evenboard.cluster`: `evenboard study`, with its units on a Ray cluster."""

import argparse
import contextlib
import json
import sys
from pathlib import Path

from evenboard.cluster import StudyError, run_study

INTERRUPTED = 130


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m evenboard.cluster",
        usage="%(prog)s CONFIG|VARIANT [flags of evenboard study] --out DIR [options]",
        description="Runs a study with each unit as a Ray task. Other arguments go to `evenboard study`.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="the study's folder, on this machine")
    add("--fix", action="store_true", help="run `evenboard fix` in place of `evenboard study`")
    add("--resume", action="store_true", help="go on with the study in --out")
    add("--json", action="store_true", help="print the result as JSON")
    add("--address", default="auto", help="the cluster's HOST:PORT [default: RAY_ADDRESS, or the one here]")
    add("--binary", default="evenboard", metavar="PATH", help="a build to use in place of this package's")
    add("--node-binary", metavar="PATH", help="evenboard on the nodes, to run in its place")
    add("--threads", type=int, default=1, metavar="N", help="CPUs for each unit [default: 1]")
    add("--gpus", type=float, metavar="X", help="GPUs for each unit [default: 1 with device=cuda, else 0]")
    add(
        "--memory",
        type=int,
        metavar="MIB",
        help="memory for each unit [default: 512 for a bot, 1024 for games]",
    )
    add("--retries", type=int, default=3, metavar="N", help="new starts for a killed unit [default: 3]")
    known, arguments = parser.parse_known_args()
    options = vars(known)
    as_json = options.pop("json")
    try:
        with contextlib.redirect_stdout(sys.stderr):
            findings = run_study(arguments, **options)
    except (StudyError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status if isinstance(error, StudyError) else 1
    except KeyboardInterrupt:
        print("Stopped. The finished units are kept; add --resume to go on.", file=sys.stderr)
        return INTERRUPTED
    sentences = [findings["summary"]] if known.fix else findings["summary"]
    summary = [*sentences, f"Report: {Path(known.out, 'report.html')}"]
    with contextlib.suppress(BrokenPipeError), open(sys.stdout.fileno(), "w", closefd=False) as stdout:
        print(json.dumps(findings, indent=2) if as_json else "\n\n".join(summary), file=stdout)
    return 0


if __name__ == "__main__":
    sys.exit(main())
