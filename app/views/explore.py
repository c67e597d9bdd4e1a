"""Explore: one population around θ, and its ĝ beside the true gradients."""

import math
from typing import Any

import numpy as np

import es_core as es
from es_core.progress import pause

from .. import palette
from ..contours import Floats
from ..frames import Job, Part
from ..settings import ESTIMATE, POINT, Settings
from ..typeset import mathml
from .target import Target, is_defined, target, typical_angles
from .terrain import MAP, TERRAIN
from .view import View

MAX_TERMS = 50
_AHEAD = ("n", "sigma", "seed")
_STREAMED = ("offset",)


def _draws(job: Job) -> dict[str, Any]:
    """The browser puts sample i at θ + σ × draw i. The draws are exact in 32 bits."""
    most = max(job.over("n"))
    draws = [es.draws(seed, most).astype(np.float32).ravel() for seed in job.over("seed")]
    return {"draws": job.rows(draws), "count": job.rows(job.over("n"))}


def _estimate(job: Job) -> dict[str, Any]:
    s, sigmas, ns = job.settings, job.over("sigma"), job.over("n")
    loss, theta, targets, typical = s.loss, s.theta, [], []
    for done, sigma in enumerate(sigmas):
        job.report(done / len(sigmas))
        targets.append(target(loss, theta, sigma))
        typical += typical_angles(loss, theta, sigma, s.method, ns)

    sweeps = [
        es.sweep(loss, theta, sigma=sigmas, n=ns, seed=seed, method=s.method, progress=job.report)
        for seed in job.over("seed")
    ]
    g_hat = np.concatenate([sweep.gradients for sweep in sweeps])
    losses = np.concatenate([sweep.losses for sweep in sweeps])
    aims = np.array([getattr(t, t.aim) for t in targets])
    low, high = np.array([[t.low, t.high] for t in targets]).T[..., None]
    method = es.METHODS[s.method]

    def numbers(values: Any) -> Any:
        return job.rows(np.asarray(values, dtype=float).tolist())

    return {
        **job.rows_of([_about(t, s) for t in targets]),
        "signs": method.signs,
        "shades": job.rows(palette.shades(losses, low, high)),
        "g_hat": job.rows(g_hat),
        "g_hat_arrow": None if method.unbiased else job.rows(_as_drawn(g_hat, g_hat, targets)),
        "g_hat_length": numbers(np.hypot(*g_hat.T)) if method.unbiased else None,
        "g_hat_note": job.rows(_g_hat_notes(g_hat, method)),
        "angle_j": numbers(es.angle(g_hat, [t.grad_j for t in targets])),
        "angle_l": numbers(es.angle(g_hat, [t.grad_l for t in targets])),
        "ratio": numbers(es.length_ratio(g_hat, aims)) if method.unbiased else None,
        "evaluations": job.rows([method.evaluations(n) for n in ns]),
        "typical": job.rows(typical),
        "has_typical": job.rows([math.isfinite(angle) for angle in typical]),
        "estimator_math": mathml(rf"\hat{{g}} = {method.tex}", block=True),
    }


def _about(t: Target, s: Settings) -> dict[str, Any]:
    return {
        **t.arrow_entries(),
        # The row for ∇J must not come and go as σ moves.
        "has_grad_j": bool(s.formula) or s.landscape != Settings.landscape,
        "aim": t.aim,
        "low": t.low,
        "high": t.high,
        "unit": t.unit,
    }


def _g_hat_notes(g_hat: Floats, method: es.Method) -> list[str]:
    usual = "" if method.unbiased else "g_hat_direction"
    cases = [np.isnan(g_hat).any(axis=1), ~g_hat.any(axis=1)]
    notes: list[str] = np.select(cases, ["g_hat_undefined", "g_hat_zero"], usual).tolist()
    return notes


def _as_drawn(vectors: Floats, g_hat: Floats, targets: list[Target]) -> Floats:
    """Stretches vectors as much as a direction-only ĝ, which is drawn at the typical slope."""
    slopes = np.array([[t.slope, 0] for t in targets])
    drawn: Floats = vectors * es.length_ratio(slopes, g_hat)[..., None]
    return drawn


def _estimate_with_terms(s: Settings) -> tuple[es.Estimate, Floats]:
    """The estimate, and its terms on the scale of the arrow for ĝ."""
    e = es.estimate(s.loss, s.theta, sigma=s.sigma, n=s.n, seed=s.seed, method=s.method)
    if not is_defined(e.gradient):
        return e, np.full_like(e.terms, np.nan)
    if es.METHODS[s.method].unbiased:
        return e, e.terms
    return e, _as_drawn(e.terms, e.gradient, [target(s.loss, s.theta, s.sigma)])


def _terms(job: Job) -> dict[str, Any]:
    def record(s: Settings) -> dict[str, Any]:
        pause()
        if s.n > MAX_TERMS:
            return {"chain": None, "terms_note": "terms_too_many"}
        return {"chain": _estimate_with_terms(s)[1].cumsum(axis=0), "terms_note": ""}

    return {**job.rows_of([record(s) for s in job.each()]), "max_terms": MAX_TERMS}


def _pick(job: Job) -> dict[str, Any]:
    s = job.settings
    e, drawn = _estimate_with_terms(s)
    if s.picked > len(e.points):
        return {"pick": {"say": "pick_absent", "last": len(e.points)}}
    signs = es.METHODS[s.method].signs
    draw, side = divmod(s.picked - 1, len(signs))
    pick = {
        "say": "pick_pair" if len(signs) == 2 else "pick_sample",
        "number": s.picked,
        "eps": signs[side] * e.eps[draw],
        "loss": e.losses[s.picked - 1],
        "mirror_loss": e.losses[len(signs) * (draw + 1) - 1 - side],
        "term": e.terms[draw],
        "term_arrow": drawn[draw],
    }
    return {"pick": pick}


def _differences(job: Job) -> dict[str, Any]:
    slope = es.finite_differences(job.settings.loss, job.settings.theta)
    return {"differences_arrow": slope, "differences_length": math.hypot(*slope)}


VIEW = View(
    parts=(
        *TERRAIN,
        Part("draws", _draws, ("seed", "n"), ahead=("n", "seed")),
        Part("estimate", _estimate, ESTIMATE, ahead=_AHEAD, streamed=_STREAMED),
        Part("terms", _terms, ESTIMATE, ahead=_AHEAD, streamed=_STREAMED, when={"terms": [True]}),
        Part("pick", _pick, (*ESTIMATE, "picked"), unless={"picked": [0]}),
        Part("differences", _differences, POINT, streamed=_STREAMED, when={"differences": [True]}),
    ),
    figures=MAP,
)
