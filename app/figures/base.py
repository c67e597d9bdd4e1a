"""What all figures have in common."""

from collections.abc import Mapping
from typing import Any

from bokeh.models import ColumnDataSource, Plot

Colours = Mapping[str, str]

FONT = "system-ui, sans-serif"


def source(name: str, *columns: str) -> ColumnDataSource:
    """An empty source, which the browser fills from the frame's entry of the same name."""
    return ColumnDataSource({column: [] for column in columns}, name=name)


def blank_plot(**options: Any) -> Plot:
    """A plot that fills its box and has no tools, so that a swipe over it scrolls the page."""
    return Plot(
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        border_fill_color=None,
        title=None,
        **options,
    )
