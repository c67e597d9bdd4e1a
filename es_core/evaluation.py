"""Calls a loss of any kind (landscape, vectorised or plain function) on arrays of points."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import checks
from .checks import Array
from .landscapes import Landscape
from .progress import Advance, unreported

Loss = Callable[[Any], Any]
Workers = Callable[..., Iterable[Any]] | None

_BLOCKS = 64  # into which a vectorised loss's points are split among workers


@dataclass(frozen=True)
class Evaluator:
    loss: Loss
    vectorized: bool = False
    workers: Workers = None

    def __post_init__(self) -> None:
        if not callable(self.loss):
            raise checks.refusal("loss", "a landscape or a function", self.loss)
        if not isinstance(self.vectorized, bool | np.bool_):
            raise checks.refusal("vectorized", "True or False", self.vectorized)
        if not (self.workers is None or callable(self.workers)):
            raise checks.refusal("workers", "a map-like callable such as pool.map", self.workers)

    def checked_theta(self, theta: Any) -> Array:
        """θ as a vector that this loss can take."""
        if isinstance(self.loss, Landscape):
            return checks.plane_point("theta", theta)
        return checks.finite("theta", theta, (1,))

    def __call__(self, points: Array, advance: Advance = unreported) -> Array:
        """The losses, shape (...), at points of shape (..., d); `advance` counts them."""
        is_landscape = isinstance(self.loss, Landscape)
        if isinstance(self.loss, Landscape) and self.workers is None:
            losses = self.loss.at(points[..., 0], points[..., 1])
            advance(losses.size)
            return losses

        # A copy, because a loss may write to its argument.
        rows = np.array(points, order="C").reshape(-1, points.shape[-1])
        tasks: list[Array]
        if not (self.vectorized or is_landscape):
            tasks = list(rows)
        elif self.workers is None:
            tasks = [rows]
        else:
            tasks = np.array_split(rows, min(len(rows), _BLOCKS))

        losses, done = np.empty(len(rows)), 0
        results = (self.workers or map)(self.loss, tasks)
        for task, result in zip(tasks, results, strict=False):
            count = len(task) if task.ndim == 2 else 1
            is_ready = task.ndim == 1 and isinstance(result, float)
            losses[done : done + count] = result if is_ready else _checked(result, count)
            done += count
            advance(count)
        if done != len(rows):
            raise ValueError("workers must return one result for each item, as map does")
        return losses.reshape(points.shape[:-1])


def _checked(result: Any, count: int) -> Array:
    losses = checks.numbers("the value of loss", result, kinds="biuf")
    if losses.size != count:
        raise ValueError(
            f"loss must return one number per point, but gave shape {losses.shape} for {count:,}"
        )
    return losses.ravel()
