"""Starts the `evenboard` command without the package's `__init__`, whose imports are slow."""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def main() -> int:
    _load("evenboard._core")
    status: int = _load("evenboard.__main__").main()
    return status


def _load(name: str) -> ModuleType:
    package = find_spec("evenboard")
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
