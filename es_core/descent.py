"""θ ← θ − ηĝ, and θ ← θ − η∇L to compare it with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array, Counts
from .estimators import Estimate, estimate_from, method_named
from .evaluation import Evaluator, Loss, Workers
from .landscapes import Landscape
from .progress import Progress, reporting
from .sampling import Stream

_ESCAPE = 1e12  # times the run's own scale; much further out, θ + ε would round to θ


@dataclass(frozen=True, eq=False)
class Generation:
    index: int
    theta: Array  # the parent, before this generation's step
    estimate: Estimate


@dataclass(frozen=True, eq=False)
class Descent:
    path: Array  # the start, then θ after each step; always finite
    evaluations: Counts  # spent to reach each point of the path
    diverged: bool  # it blew up, or is blowing up: try a smaller η
    undefined: bool  # it stopped early because L, or the gradient, had no value
    _evaluate: Evaluator = field(repr=False)

    @cached_property
    @checks.quiet
    def losses(self) -> Array:
        """L along the path. First reading it costs len(path) calls, beyond `evaluations`."""
        return self._evaluate(self.path)


@checks.quiet
def descend(
    loss: Loss,
    theta: ArrayLike,
    *,
    sigma: float,
    n: int,
    eta: float,
    steps: int,
    seed: int | None = None,
    method: str = "plain",
    vectorized: bool = False,
    workers: Workers = None,
    callback: Callable[[Generation], object] | None = None,
    progress: Progress = None,
) -> Descent:
    """Minimises the loss by θ ← θ − ηĝ, with each generation taking the seed's next n draws."""
    evaluate, rule = Evaluator(loss, vectorized, workers), method_named(method)
    start, sigma = evaluate.checked_theta(theta), checks.sigma(sigma)
    n = checks.whole("n", n, rule.least_n)
    checks.fits("n × d", n, len(start))
    if not (callback is None or callable(callback)):
        raise checks.refusal("callback", "callable", callback)
    walk = _Walk(start, eta, steps, loss.radius if isinstance(loss, Landscape) else 10 * sigma)
    stream = Stream(seed)

    def populations() -> Iterator[Array]:
        for z in stream.populations(walk.steps, n, len(start)):
            z *= sigma
            yield from z

    with reporting(progress, walk.steps * rule.evaluations(n)) as advance:

        def counted(points: Array) -> Array:
            return evaluate(points, advance)

        for index, eps in enumerate(populations()):
            parent = walk.theta
            result = estimate_from(counted, parent, eps, sigma, rule)
            goes_on = walk.step(result.gradient, result.losses)
            if callback is not None:
                callback(Generation(index, parent.copy(), result))
            if not goes_on:
                break
    return walk.result(evaluate, rule.evaluations(n))


@checks.quiet
def gradient_descent(
    landscape: Landscape, theta: ArrayLike, *, eta: float, steps: int, progress: Progress = None
) -> Descent:
    """Minimises a landscape by θ ← θ − η∇L. Each gradient counts as one evaluation."""
    evaluate = Evaluator(Landscape.checked(landscape))
    walk = _Walk(evaluate.checked_theta(theta), eta, steps, landscape.radius)
    with reporting(progress, walk.steps) as advance:
        for _ in range(walk.steps):
            if not walk.step(landscape.gradient(walk.theta), evaluate(walk.theta, advance)):
                break
    return walk.result(evaluate, 1)


class _Walk:
    """Takes the steps, and judges how the run ended from the losses that it met anyway."""

    def __init__(self, start: Array, eta: Any, steps: Any, reach: float) -> None:
        self.eta, self.steps = checks.positive("eta", eta), checks.whole("steps", steps, 0)
        checks.fits("steps × d", self.steps, len(start))
        self.theta, self.path = start, [start]
        self.reach = reach  # a distance that counts as far
        self.limit = _ESCAPE * (reach + np.abs(start).max())
        self.met: list[Array] = []  # the losses of the first generation and of the last two
        self.stopped = False

    def step(self, gradient: Array, losses: Array) -> bool:
        """Steps against the gradient, unless that leads nowhere; says whether it did."""
        self.met = [*self.met[:1], *self.met[1:][-1:], losses]
        self.theta = self.theta - self.eta * gradient
        self.stopped = not np.abs(self.theta).max() <= self.limit
        if not self.stopped:
            self.path.append(self.theta)
        return not self.stopped

    def result(self, evaluate: Evaluator, cost: int) -> Descent:
        path = np.array(self.path)
        has_no_step = self.stopped and bool(np.isnan(self.theta).any())
        diverged = (self.stopped and not has_no_step) or self._is_running_away(path)
        undefined = has_no_step and not diverged
        return Descent(path, cost * np.arange(len(path)), diverged, undefined, evaluate)

    def _is_running_away(self, path: Array) -> bool:
        if len(path) < 2:
            return False
        levels = [level for level in map(np.mean, self.met) if not np.isnan(level)]
        went_uphill = len(levels) > 1 and levels[-1] > levels[0]
        distance = np.linalg.norm(path[-1] - path[0]) / self.reach
        strides = np.linalg.norm(np.diff(path, axis=0), axis=1)
        late = strides[len(strides) // 2 :]
        speeds_up = len(late) >= 5 and (late[1:] > 1.0001 * late[:-1]).all()
        # A loss with no floor blows up downhill.
        explodes = distance > 1000 and strides[-1] > 100 * np.median(strides[:3])
        return bool(explodes or (went_uphill and (distance > 2 or speeds_up)))
