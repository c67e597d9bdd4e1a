"""What a view is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bokeh.models import Plot

from ..figures.base import Colours
from ..frames import Part


@dataclass(frozen=True)
class View:
    """Its markup is assets/pages/views/<name>.html, and its words assets/messages/<name>.toml."""

    parts: tuple[Part, ...]
    figures: Mapping[str, Callable[[Colours], Plot]]
    markup: Mapping[str, Any] = field(default_factory=dict)  # variables for its template
