"""A few lines of Python that reproduce what is on screen."""

from ..frames import Report
from ..settings import Settings
from .calls import call_for
from .exact_link import sentence

_RESULTS = {
    "explore": "result.gradient",
    "trials": "result.mean",
    "descent": "result.path[:{end}][-1]",  # a run that stops early stays where it stopped
}


def snippet(s: Settings, link: str, report: Report) -> str:
    function, arguments = call_for(s)
    # Values enter through repr alone, so typed text stays inside its quotes.
    loss = f"es.formula({s.formula!r})" if s.formula else f"es.landscape({s.landscape!r})"
    shift = f".shifted({s.offset!r})" if s.offset else ""
    keywords = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    result = _RESULTS[s.view].format(end=s.generation + 1)
    meaning = sentence(f"snippet_{s.view}", s.lang, generation=s.generation)
    return f"""\
import es_core as es

# {link}
loss = {loss}{shift}
theta = {s.theta!r}
result = es.{function.__name__}(loss, theta, {keywords})
print({result}.tolist())  # {meaning}
"""
