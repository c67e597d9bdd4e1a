"""Poses the exercises and marks answers, by way of es_core. It keeps nothing about any reader."""

import json
from typing import Any

from es_core import exercises

from ..exchange import Request, Response
from ..numbers import NumberError, read_number
from ..settings import FIELDS
from ..typeset import numeral


def posed(name: str, variant: int) -> dict[str, Any]:
    """The numbers for an exercise's text and for its figure."""
    problem = exercises.problem(name, variant)
    numbers = {**problem.givens, **problem.solution}
    return {
        "written": {key: numeral(value) for key, value in numbers.items()},
        "settings": {key: value for key, value in problem.givens.items() if key in FIELDS},
    }


def marked(name: str, variant: int, answer: str) -> str:
    """The key of the message that replies to `answer`."""
    if name in exercises.CHOICES:
        mark = exercises.CHOICES[name].mark(answer)
    else:
        problem = exercises.problem(name, variant)
        try:
            mark = problem.mark(read_number(answer, whole=problem.whole))
        except NumberError as error:
            return f"mark_{error.cause}"
    return "mark_right" if mark == "right" else f"hint_{name}_{mark}"


def exercise(request: Request) -> Response:
    """`?name=…&variant=…` poses an exercise; with `&answer=…`, it marks that answer."""
    query = request.query
    try:
        name, variant = query.get("name", ""), int(query.get("variant", 0))
        if "answer" in query:
            return _json({"say": marked(name, variant, query["answer"])})
        return _json(posed(name, variant))
    except ValueError:
        return _json({"error": "no such exercise, variant or option"}, status=400)


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(json.dumps(content), "application/json", status=status)
