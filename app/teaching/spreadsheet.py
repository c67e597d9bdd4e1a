"""The numbers on screen as CSV: the settings, the results and one table, a blank line apart."""

import csv
import io
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import es_core as es

from ..frames import Report
from ..settings import Settings
from ..views.target import target
from .calls import call_for
from .exact_link import sentence

Results = dict[str, Any]
Columns = dict[str, Any]


def spreadsheet(s: Settings, link: str, report: Report) -> str:
    function, arguments = call_for(s)
    outcome = function(s.loss, s.theta, progress=report, **arguments)
    results, columns = _TABLES[s.view](s, outcome, report)
    loss = {"formula": _as_text(s.formula)} if s.formula else {"landscape": s.landscape}
    settings = {"view": s.view, **loss, "offset": s.offset, "x": s.x, "y": s.y, **arguments}

    # Excel reads UTF-8 only after a byte order mark.
    file = io.StringIO()
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(["link", link])
    writer.writerows([n, value, sentence(f"setting_{n}", s.lang)] for n, value in settings.items())
    writer.writerow([])
    writer.writerows([name, _cell(value)] for name, value in results.items())
    writer.writerow([])
    writer.writerow(columns)
    rows = itertools.zip_longest(*(np.asarray(column).tolist() for column in columns.values()))
    for index, row in enumerate(rows):
        if index % 500 == 0:
            report(1)
        writer.writerow(map(_cell, row))
    return file.getvalue()


def _as_text(formula: str) -> str:
    """Spreadsheets run a cell like -x or =x and make a date of 1/2, but leave L = … alone."""
    return formula if formula[0].isalpha() else f"L = {formula.lstrip('=＝')}"


def _cell(number: float | None) -> float | None:
    """Empty where there is no value: a spreadsheet would run -inf as a formula."""
    return number if number is not None and math.isfinite(number) else None


def _xy(name: str, vectors: Any) -> dict[str, Any]:
    x, y = np.transpose(vectors).tolist()
    return {f"{name}_x": x, f"{name}_y": y}


def _true_gradients(s: Settings) -> Results:
    t = target(s.loss, s.theta, s.sigma)
    return _xy("grad_l", t.grad_l) | _xy("grad_j", t.grad_j)


def _explore(s: Settings, e: es.Estimate, report: Report) -> tuple[Results, Columns]:
    method = es.METHODS[s.method]
    eps = (e.eps[:, None] * np.array(method.signs)[:, None]).reshape(-1, 2)
    # A pair has one term. It stands in the pair's first row, so the column sums to ĝ.
    terms = np.full_like(eps, np.nan)
    terms[:: len(method.signs)] = e.terms
    results = {
        **_xy("g_hat", e.gradient),
        **_true_gradients(s),
        "loss_at_theta": float(s.loss(s.theta)),
        "evaluations": e.evaluations,
    }
    return results, {
        "sample": range(1, len(eps) + 1),
        **_xy("eps", eps),
        **_xy("point", e.points),
        "loss": e.losses,
        **_xy("term", terms),
    }


def _trials(s: Settings, run: es.Trials, report: Report) -> tuple[Results, Columns]:
    columns = {"trial": range(1, len(run.gradients) + 1), **_xy("g_hat", run.gradients)}
    return _xy("mean", run.mean) | _true_gradients(s), columns


def _descent(s: Settings, walk: es.Descent, report: Report) -> tuple[Results, Columns]:
    exact = es.gradient_descent(s.loss, s.theta, eta=s.eta, steps=s.steps, progress=report)
    results: Results = {}
    columns: Columns = {"generation": range(max(len(walk.path), len(exact.path)))}
    for name, run in (("es", walk), ("gd", exact)):
        results |= {f"{name}_diverged": int(run.diverged), f"{name}_undefined": int(run.undefined)}
        columns |= _xy(name, run.path)
        columns |= {f"{name}_loss": run.losses, f"{name}_evaluations": run.evaluations}
    return results, columns


_TABLES: dict[str, Callable[[Settings, Any, Report], tuple[Results, Columns]]] = {
    "explore": _explore,
    "trials": _trials,
    "descent": _descent,
}
