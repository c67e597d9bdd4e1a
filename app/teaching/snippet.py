"""A few lines of Python that reproduce what is on screen."""

from ..frames import Report
from ..settings import Settings
from .calls import call_for
from .exact_link import sentence

# What each view prints, under the message that says what it is.
_PRINTED = {
    "explore": {"snippet_g_hat": "result.gradient"},
    "trials": {"snippet_mean": "result.mean"},
    # The slice keeps a run that stopped early where it stopped.
    "descent": {"snippet_now": "result.path[:{end}][-1]", "snippet_end": "result.path[-1]"},
}


def snippet(s: Settings, link: str, report: Report) -> str:
    function, arguments = call_for(s)
    # Values enter through repr alone, so typed text stays inside its quotes.
    loss = f"es.formula({s.formula!r})" if s.formula else f"es.landscape({s.landscape!r})"
    shift = f".shifted({s.offset!r})" if s.offset else ""
    keywords = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    lines = [
        "import es_core as es",
        "",
        f"# {link}",
        f"loss = {loss}{shift}",
        f"theta = {s.theta!r}",
        f"result = es.{function.__name__}(loss, theta, {keywords})",
    ]
    for key, value in _PRINTED[s.view].items():
        meaning = sentence(key, s.lang, generation=s.generation)
        lines.append(f"print({value.format(end=s.generation + 1)}.tolist())  # {meaning}")
    return "\n".join(lines) + "\n"
