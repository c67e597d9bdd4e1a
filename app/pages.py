"""Everything that is fetched by address, keyed by path."""

import mimetypes
from collections.abc import Callable
from functools import cache, partial

from .drawings import DRAWINGS
from .exchange import Request, Response
from .reading import read_link
from .rendering import render, script_config, templates
from .teaching import pages as teaching

_VISIT = "<!-- visit -->"


def lab(request: Request) -> Response:
    settings, refusals = read_link(request.query, request.accept_language)
    visit = templates.get_template("visit.html").render(
        visit={"settings": settings.values(), "refusals": refusals}
    )
    return Response(_lab_shell(settings.lang, settings.view, settings.embed).replace(_VISIT, visit))


@cache
def _lab_shell(lang: str, view: str, embed: bool) -> str:
    """The part of the page that holds nothing of any one visitor."""
    return render("lab.html", lang, config=script_config(), shown_view=view, embed=embed)


def _drawing(path: str, request: Request) -> Response:
    return Response(DRAWINGS[path](), content_type=mimetypes.guess_type(path)[0] or "")


PAGES: dict[str, Callable[[Request], Response]] = {
    "": lab,
    **teaching.PAGES,
    **{path: partial(_drawing, path) for path in DRAWINGS},
}
