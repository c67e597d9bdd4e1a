"""The call of es_core that gives a view's numbers. The CSV makes it, and the snippet spells it."""

from collections.abc import Callable
from typing import Any

import es_core as es

from ..settings import Settings
from ..views.trials import REPEATS


def call_for(s: Settings) -> tuple[Callable[..., Any], dict[str, Any]]:
    """The function, and its arguments after the loss and θ."""
    common = {"sigma": s.sigma, "n": s.n, "seed": s.seed, "method": s.method}
    calls: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
        "explore": (es.estimate, common),
        "trials": (es.trials, {**common, "repeats": REPEATS}),
        "descent": (es.descend, {**common, "eta": s.eta, "steps": s.steps}),
    }
    return calls[s.view]
