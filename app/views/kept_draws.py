"""Keeps a seed's first draws: they are most of a cloud's cost, and a drag reuses them."""

import threading
from operator import attrgetter
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from es_core.progress import pause
from es_core.sampling import Stream

_SIZES = (25_000, 100_000, 500_000)


def draws_or_seed(seed: int, count: int) -> dict[str, Any]:
    """The argument of `es.trials` that gives it `count` draws of `seed`."""
    size = next((size for size in _SIZES if size >= count), None)
    return {"draws": _kept(seed, size)} if size else {"seed": seed}


@cached(LRUCache(maxsize=24_000_000, getsizeof=attrgetter("nbytes")), lock=threading.Lock())
def _kept(seed: int, size: int) -> NDArray[np.float32]:
    stream, draws = Stream(seed), np.empty((size, 2), np.float32, order="F")
    for piece in np.array_split(draws, size // _SIZES[0]):
        pause()
        piece[:] = stream.take(*piece.shape)
    return draws
