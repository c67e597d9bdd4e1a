"""Races between ES and gradient descent that each make one point."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Settings for `descend`, from the start of the landscape of this name."""

    landscape: str
    eta: float
    steps: int
    sigma: float = 0.7
    n: int = 20
    method: str = "antithetic"


SCENES: dict[str, Scene] = {
    # Both arrive, and gradient descent spends far fewer evaluations.
    "bowl": Scene(landscape="bowl", eta=0.1, steps=100),
    # Gradient descent sticks in a ripple, and ES gets through.
    "ripples": Scene(landscape="ripples", eta=0.05, steps=200),
    # Gradient descent never moves, and ES reaches safety.
    "cliff": Scene(landscape="cliff", eta=0.3, steps=100),
    # σ decides which well ES ends in.
    "narrow_well": Scene(landscape="wells", sigma=0.2, eta=0.1, steps=500),
    "wide_well": Scene(landscape="wells", sigma=1.2, eta=0.1, steps=500),
}
