"""Evolution strategies: gradients from values of a loss alone. Start with estimators.py."""

from .estimators import METHODS, Estimate, Method, estimate
from .landscapes import LANDSCAPES, Landscape, landscape
from .sampling import draws

__all__ = [
    "LANDSCAPES",
    "METHODS",
    "Estimate",
    "Landscape",
    "Method",
    "draws",
    "estimate",
    "landscape",
]
