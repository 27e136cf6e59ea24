"""Studies on a Ray cluster: `python -m evenboard.cluster`, or `run_study`. Needs the `ray` extra."""

from evenboard.cluster._driver import StudyError, run_study

__all__ = ["StudyError", "run_study"]
