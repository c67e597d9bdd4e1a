"""Trials and Descent: single changes, drags and playback."""

import math
from itertools import product

from es_lab.app.settings import STOPS

from .dragging import DISPLAY_RATE, record_drag, repeated
from .explore import choosing
from .latency import input_to_paint, stepping
from .proxy import proxied
from .report import Row

VIEWS = {"trials": ("n", "sigma"), "descent": ("n", "sigma", "eta")}
_DRAGS = [
    *((view, "sigma", n) for view in VIEWS for n in (20, 400)),
    *((view, "n", 400) for view in VIEWS),
    ("descent", "eta", 20),
    ("explore", "offset", 20),
]
# Beyond these rates, θ's readout stands still or the run has ended.
_SPANS = {"n": (2, 400), "eta": (1e-4, 0.5)}


def measure(bench):
    """Trials and Descent on the ripples: input to paint against plain Panel's σ slider"""
    with bench.visit("panel") as visit:
        panel = input_to_paint(visit, stepping(visit, "sigma"))
    with bench.visit("lab", landscape="ripples") as visit:
        switches = choosing(visit, "view", ["explore", *VIEWS])
        for view, switch in zip(VIEWS, switches, strict=False):
            yield Row(
                f"{view}: first opening", _opening(visit, view, switch), "ms", ("≤", 2), panel
            )
        switches = choosing(visit, "view", ["explore", *VIEWS])
        yield Row(
            "view, opened before", input_to_paint(visit, switches, None), "ms", ("≤", 2), panel
        )

    for view, sliders in VIEWS.items():
        with bench.visit("lab", landscape="ripples", view=view) as visit:
            button = visit.page.get_by_role("button", name="Resample")
            changes = {name: lambda name=name, v=visit: stepping(v, name) for name in sliders}
            changes["resample"] = lambda v=visit, b=button: [lambda: v.click(b)]
            for name, actions in changes.items():
                time = input_to_paint(visit, actions(), None)
                yield Row(f"{view}: {name}", time, "ms", ("≤", 2), panel)

    for n in (20, 400, 10_000):
        with bench.visit("lab", landscape="wells", view="descent", steps=500, n=n) as visit:
            rate = _playback_rate(visit)
            yield Row(f"playback, N = {n:,}", rate, "/s", ("≥", 0.9 * DISPLAY_RATE))


def drags(bench):
    """Drags whose frames are streamed, on the ripples, with none at hand when the finger lands"""
    with proxied(bench.url("lab"), round_trip=0.15) as proxy:
        ways = {
            "": (None, 1),
            ", 150 ms of round trip": (proxy.url, 1),
            ", CPU slowed 4×": (None, 4),
        }
        for (view, setting, n), (note, (url, slowdown)) in product(_DRAGS, ways.items()):
            link = {"landscape": "ripples", "view": view, "n": n, "generation": 50}
            with bench.visit("lab", url=url, **link) as visit:
                if setting == "offset":
                    visit.unfold()
                rate = _drag_rate(visit, setting, slowdown)
            yield Row(f"{view}: {setting}, N = {n}{note}", rate, "/s", ("≥", 30))


def _opening(visit, view, switch):
    """From the click to the frame after the main figure has its data, building it included."""
    visit.page.evaluate(_WATCH_OPENING, view)
    switch()
    visit.settle(pause=1500)
    return visit.page.evaluate("opening")


_WATCH_OPENING = """view => addEventListener("pointerup", ({ timeStamp }) => {
  const isFilled = () => view === "trials"
    ? Bokeh.documents.some((doc) => doc.get_model_by_name("tips")?.data.x.length)
    : /\\d/.test(document.querySelector("[data-testid=loss-es]").textContent);
  window.opening = new Promise((resolve) => {
    const check = () => isFilled()
      ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(check);
    check();
  });
}, { once: true })"""


def _drag_rate(visit, setting, slowdown=1, hover=0):
    """Paints of a new answer per second. The pointer is on the slider for `hover` ms before."""
    low, high = _SPANS.get(setting, (-math.inf, math.inf))
    stops = zip(STOPS[setting], visit.slider_positions(setting), strict=True)
    places = [place for stop, place in stops if low <= stop <= high]
    visit.cdp.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    visit.page.evaluate(_WATCH_READOUTS)
    visit.page.mouse.move(*places[0])
    visit.page.wait_for_timeout(hover)
    moves = record_drag(visit, places[0], repeated(places[1:] + places[-2::-1]))["changes"]
    first, last = moves[0]["at"], moves[-1]["at"]
    answers = sum(first <= at <= last for at in visit.page.evaluate("answers"))
    return answers / (last - first) * 1000


_WATCH_READOUTS = """() => {
  window.answers = [];
  const readouts = document.querySelectorAll("[data-testid^=g-hat], [data-testid=theta]");
  const observer = new MutationObserver(() => answers.push(performance.now()));
  readouts.forEach((readout) => observer.observe(readout, { characterData: true, subtree: true }));
}"""


def _playback_rate(visit):
    visit.click(visit.page.get_by_role("button", name="Play"))
    visit.page.evaluate("probe.start(true)")
    visit.page.wait_for_timeout(3000)
    record = visit.page.evaluate("probe.stop()")
    paints = {paint["versions"].get("samples"): paint["at"] for paint in record["paints"]}
    return (len(paints) - 1) / (max(paints.values()) - min(paints.values())) * 1000
