"""Runs the `evenboard` command for the other scripts."""

import json
import subprocess
from typing import Any


def run(binary: str, *arguments: str) -> Any:
    """What the command prints with --json. Its error ends the script."""
    done = subprocess.run([binary, *arguments, "--json"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)
