"""Evolution strategies: gradients from values of a loss alone. Start with estimators.py."""

from .descent import Descent, Generation, descend, gradient_descent
from .differences import finite_differences
from .dimension import AlignmentByDimension, alignment_by_dimension
from .estimators import METHODS, Estimate, Method, estimate
from .fields import smoothed_field
from .formulas import FormulaError, formula
from .landscapes import LANDSCAPES, Landscape, landscape
from .pairs import Pair, one_pair
from .ranges import loss_range
from .regions import Region
from .repeats import ErrorByN, Trials, error_by_n, trials
from .sampling import draws
from .scenes import SCENES, Scene
from .smoothing import Smoothed, smoothed
from .spread import MethodScore, compare_methods, typical_angle, variance_by_sigma
from .sweeps import Sweep, sweep
from .vectors import angle, length_ratio

__all__ = [
    "LANDSCAPES",
    "METHODS",
    "SCENES",
    "AlignmentByDimension",
    "Descent",
    "ErrorByN",
    "Estimate",
    "FormulaError",
    "Generation",
    "Landscape",
    "Method",
    "MethodScore",
    "Pair",
    "Region",
    "Scene",
    "Smoothed",
    "Sweep",
    "Trials",
    "alignment_by_dimension",
    "angle",
    "compare_methods",
    "descend",
    "draws",
    "error_by_n",
    "estimate",
    "finite_differences",
    "formula",
    "gradient_descent",
    "landscape",
    "length_ratio",
    "loss_range",
    "one_pair",
    "smoothed",
    "smoothed_field",
    "sweep",
    "trials",
    "typical_angle",
    "variance_by_sigma",
]
