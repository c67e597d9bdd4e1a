"""TeX to MathML, with each of the four symbols in its own colour."""

import re
from functools import lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup

_SYMBOLS = {
    r"\\hat\s?(\{g\}|g)": "g_hat",
    r"\\nabla L": "grad_l",
    r"\\nabla J": "grad_j",
    r"\\theta": "theta",
}


@lru_cache(maxsize=1024)
def mathml(tex: str, *, block: bool = False) -> Markup:
    """`tex` is ours or made from a parsed formula, never text as typed."""
    for pattern, symbol in _SYMBOLS.items():
        tex = re.sub(pattern, rf"{{\\color{{symbol-{symbol}}}\g<0>}}", tex)
    markup = convert(tex, display="block" if block else "inline")
    markup = markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return Markup(re.sub(r'mathcolor="symbol-(\w+)"', r'class="\1"', markup))
