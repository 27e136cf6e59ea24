"""Data sets of searched positions, as `evenboard selfplay` writes them."""

import json
import operator
from collections.abc import Iterator
from contextlib import closing
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, SupportsIndex, get_args

import numpy as np
from numpy.typing import NDArray

from evenboard import _core
from evenboard._core import Game
from evenboard._keys import Keys, assignments
from evenboard._types import Agent, Batch, Variant
from evenboard._watcher import Watcher

FORMAT = "evenboard-dataset"
FORMAT_VERSION = 1
#: Each that is mapped into memory keeps a file open.
MAX_OPEN_FILES = 192

Part = Literal["games", "rows", "moves", "observations"]


class Dataset:
    """A folder of shards, which are read only as they are needed.

    `data[i]` is a `Batch` without its first axis, as PyTorch's `DataLoader` wants. `batches` is faster.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        path = Path(folder, "dataset.json")
        if not path.is_file():
            raise FileNotFoundError(f"{folder} is not a data set: it has no dataset.json")
        try:
            #: The content of `dataset.json`.
            self.info: dict[str, Any] = json.loads(path.read_bytes())
            if self.info["format"] != FORMAT or self.info["format_version"] > FORMAT_VERSION:
                raise ValueError("it is another program's, or needs a later Evenboard")
            self._starts = np.cumsum([0, *(shard["rows"] for shard in self.info["shards"])])
            self.game = Game._with_rules(
                self.info["rules"], self.info["variant"], self.info["encoding_version"]
            )
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} cannot be read: {error}") from None

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, index: SupportsIndex) -> Batch:
        row = range(len(self))[operator.index(index)]
        shard = int(np.searchsorted(self._starts, row, "right")) - 1
        arrays = [_mapped(*self._file(part, shard)) for part in _DENSE_PARTS]
        return Batch(*(column[0] for column in self._dense(arrays, np.array([row - self._starts[shard]]))))

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} positions of {self.game.variant} by {self.info['agent']}>"

    def batches(self, size: int = 256, *, seed: int | None = None) -> Iterator[Batch]:
        """Every row once, with one shard in memory. A `seed` shuffles the shards, and the rows within each.

        The last batch of a shard may be smaller.
        """
        if size < 1:
            raise ValueError(f"size={size} is not at least 1")
        order = np.arange if seed is None else np.random.default_rng(seed).permutation
        for shard in order(len(self.info["shards"])):
            arrays = [_read(*self._file(part, shard)) for part in _DENSE_PARTS]
            rows = order(len(arrays[0]))
            for first in range(0, len(rows), size):
                yield self._dense(arrays, rows[first : first + size])

    def records(self, part: Part = "rows") -> NDArray[Any]:
        """One of the arrays of all the shards, joined. `pandas.DataFrame` takes all but the observations."""
        shards = self.info["shards"]
        if not shards:
            raise ValueError(f"{self.folder} holds no game")
        arrays = [_read(*self._file(part, shard)) for shard in range(len(shards))]
        if part in _OFFSETS:
            field, counted = _OFFSETS[part]
            widest = max((array.dtype for array in arrays), key=lambda dtype: dtype.itemsize)
            kinds = {
                name: np.result_type(*(array.dtype[name] for array in arrays)) for name in widest.names or ()
            }
            arrays = [array.astype(list((kinds | {field: np.dtype(np.int64)}).items())) for array in arrays]
            for array, start in zip(
                arrays, np.cumsum([0, *(each[counted] for each in shards)]), strict=False
            ):
                array[field] += start
        return np.concatenate(arrays)

    def _file(self, part: Part, shard: int) -> tuple[Path, int, int]:
        """Its path, its length and its checksum."""
        entry = self.info["shards"][shard]
        length = entry["rows" if part == "observations" else part]
        return self.folder / f"{part}-{shard:05}.npy", length, entry["crc32c"][get_args(Part).index(part)]

    def _dense(self, arrays: list[NDArray[Any]], chosen: NDArray[Any]) -> Batch:
        game = self.game
        rows, all_moves, bits = arrays[0][chosen], arrays[1], arrays[2][chosen]
        count = game.num_scalars + int(np.prod(game.observation_shape))
        entries = np.unpackbits(bits, axis=1, count=count, bitorder="little")
        lengths = rows["moves"].astype(np.int64)
        owners = np.repeat(np.arange(len(rows)), lengths)
        moves = all_moves[
            np.arange(len(owners)) + (rows["first_move"] - (np.cumsum(lengths) - lengths))[owners]
        ]
        masks = np.zeros((len(rows), game.num_actions), np.int8)
        masks[owners, moves["action"]] = 1
        policies = np.zeros(masks.shape, np.float32)
        # Rounding to 16 bits has moved each sum a little.
        policies[owners, moves["action"]] = moves["policy"] / np.bincount(owners, moves["policy"])[owners]
        return Batch(
            observations=entries[:, game.num_scalars :]
            .astype(np.float32)
            .reshape(-1, *game.observation_shape),
            scalars=entries[:, : game.num_scalars].astype(np.float32),
            masks=masks,
            policies=policies,
            wdl=np.stack([rows["win"], rows["draw"], rows["loss"]], axis=1),
        )


_DENSE_PARTS: list[Part] = ["rows", "moves", "observations"]
#: The field that counts from the start of its shard, and what it counts.
_OFFSETS = {"games": ("first_row", "rows"), "rows": ("first_move", "moves")}


def _read(path: Path, length: int, checksum: int, mode: Literal["r"] | None = None) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.load(path, mmap_mode=mode)
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if len(array) != length:
        raise ValueError(f"{path} has {len(array)} records, but dataset.json says {length}")
    _check_whole(path, checksum)
    return array


@cache
def _check_whole(path: Path, checksum: int) -> None:
    if _core.crc32c(path.read_bytes()) != checksum:
        raise ValueError(f"{path} is damaged or was changed")


@lru_cache(MAX_OPEN_FILES)
def _mapped(path: Path, length: int, checksum: int) -> NDArray[Any]:
    return np.asarray(_read(path, length, checksum, "r"))


def write_dataset(
    variant: Variant,
    agent: Agent = "bot",
    *,
    games: int,
    out: str | PathLike[str],
    seed: int = 1,
    set: Keys | None = None,
    shard_rows: int | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Dataset:
    """The command `selfplay`: writes an agent's games against itself, in the encoding of `variant`."""
    job = {"agent": agent, "games": games, "seed": seed, "set": assignments(set), "shard_rows": shard_rows}
    with closing(Watcher(progress)) as watcher:
        _core.write_dataset(
            Game(variant), out, {**job, "resume": resume, "threads": threads, "watcher": watcher}
        )
    return Dataset(out)
