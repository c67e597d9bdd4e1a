"""The views. Each turns settings into frames, by way of es_core."""

from .descent import DESCENT
from .explore import EXPLORE
from .trials import TRIALS

VIEWS = {"explore": EXPLORE, "trials": TRIALS, "descent": DESCENT}

PARTS = {part.name: part for view in VIEWS.values() for part in view.parts}
FIGURES = {name: draw for view in VIEWS.values() for name, draw in view.figures.items()}
