"""Config keys and their values, as the command's `--set` and `--vary` take them."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np

from evenboard._core import Bot, Network

#: A mapping from dotted keys to values, or texts of the form `key=value`.
Keys: TypeAlias = Mapping[str, object] | Iterable[str]


def assignments(keys: Keys | None) -> list[str]:
    if isinstance(keys, Mapping):
        return [f"{key}={_text(value)}" for key, value in keys.items()]
    return [keys] if isinstance(keys, str) else list(keys or [])


def with_agents_named(key: str, value: object, folder: Path, guests: list[object]) -> object:
    """A value as a config holds it. A `Bot` is saved in `folder`, and a live agent joins `guests`."""
    if isinstance(value, list | tuple):
        return [with_agents_named(key, item, folder, guests) for item in value]
    if isinstance(value, Bot):
        file = folder / value.hash / "bot.bot"
        value.save(file, force=True)
        return str(file) if key == "init" else f"{file}:sims={value.sims}"
    if callable(value) or isinstance(value, Network):
        if key not in ("against", "monitor.opponents"):
            raise TypeError(f"{key} cannot be a Python policy or network")
        guests.append(value)
        return f"python:<{len(guests) - 1}>"
    return str(value) if isinstance(value, PathLike) else value


def variations(vary: Keys | None) -> list[str]:
    """In a mapping, each option has a value or several."""
    if isinstance(vary, Mapping):
        return assignments(
            {option: ",".join(map(_text, _several(values))) for option, values in vary.items()}
        )
    return assignments(vary)


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, list | tuple | np.ndarray):
        return json.dumps(np.asarray(value).tolist(), ensure_ascii=False)
    return str(value)
