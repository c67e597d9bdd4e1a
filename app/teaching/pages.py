"""The teacher's tools that are fetched by address."""

from collections.abc import Callable

from ..exchange import Request, Response

PAGES: dict[str, Callable[[Request], Response]] = {}
