"""The views. Each turns settings into frames, by way of es_core."""

from .descent import DESCENT
from .explore import EXPLORE
from .lesson import LESSON
from .trials import TRIALS

VIEWS = {"explore": EXPLORE, "trials": TRIALS, "descent": DESCENT}

_ALL = (*VIEWS.values(), LESSON)
PARTS = {part.name: part for view in _ALL for part in view.parts}
FIGURES = {name: draw for view in _ALL for name, draw in view.figures.items()}
