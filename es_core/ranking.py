"""Ranks with ties averaged. SciPy's `rankdata` has no rule that puts NaN last."""

import numpy as np

from .checks import Array


def ranks(values: Array) -> Array:
    """Ranks from 0 along the last axis. Ties share their mean rank, and NaN is the largest."""
    n = values.shape[-1]
    rows = values.reshape(-1, n)
    order = (rows.argsort(axis=-1) + n * np.arange(len(rows))[:, None]).ravel()
    ascending = rows.ravel()[order].reshape(-1, n)
    places = np.tile(np.arange(n, dtype=np.float64), len(rows))

    is_new = np.ones(rows.shape, dtype=bool)
    is_new[:, 1:] = (ascending[:, 1:] != ascending[:, :-1]) & ~np.isnan(ascending[:, :-1])
    if not is_new.all():
        firsts = np.flatnonzero(is_new)
        lengths = np.diff(firsts, append=is_new.size)
        places = np.repeat(places[firsts] + (lengths - 1) / 2, lengths)

    result = np.empty(values.size)
    result[order] = places
    return result.reshape(values.shape)
