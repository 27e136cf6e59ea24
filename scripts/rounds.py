"""Repeats a benchmark's measures and keeps the best, since a shared machine only ever slows one down."""

from collections.abc import Callable, Mapping
from typing import TypeVar

Name = TypeVar("Name")
Rates = dict[str, float]


def best_rates(measures: Mapping[Name, Callable[[], Rates]], rounds: int) -> dict[Name, Rates]:
    """Each round takes every measure in turn, so that a slow spell does not fall on one of them alone."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {
        name: {key: max(each[name][key] for each in taken) for key in taken[0][name]} for name in measures
    }
