"""Answers a browser's asks: decks of frames, or the reading of something typed."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cachetools import LRUCache

from .exchange import LastReply
from .frames import Part, Report
from .reading import read_typed, window_around_theta
from .settings import FIELDS, LESSON_SEED, Settings
from .views import PARTS
from .wire import pack

_MAX_WANTS = 24
_SLOW = [[name] for name, part in PARTS.items() if part.slow]

# Decks with no seed, or with the lesson's, are the same for a whole class.
_shared_decks: LRUCache[Any, bytes] = LRUCache(maxsize=32_000_000, getsizeof=len)
_shared_lock = threading.Lock()


def answer(ask: Mapping[str, Any], report: Report) -> Iterator[bytes]:
    """Replies to `{settings, wants: [[part, axis], …]}` or `{settings, typed: {name: text}}`.

    Raises ValueError for anything else, or for settings out of bounds.
    """
    match ask:
        case {"settings": dict(values), "typed": dict(texts)}:
            yield _read(Settings.checked(values), texts)
        case {"settings": dict(values), "wants": list(wants)} if len(wants) <= _MAX_WANTS:
            yield from _replies(Settings.checked(values), [_want(w) for w in wants], report)
        case _:
            raise ValueError("not an ask")


def is_long(ask: Mapping[str, Any]) -> bool:
    """Whether an ask, not yet checked, is of a kind that quick ones should go ahead of."""
    match ask:
        case {"settings": dict(values), "wants": list(wants)}:
            is_slow = (want[:1] in _SLOW for want in wants if isinstance(want, list))
            return bool(values.get("formula")) or any(is_slow)
    return False


def packed_deck(part: Part, settings: Settings, axis: str | None, report: Report) -> bytes:
    # A part sees only what it declares, so nothing else of one visitor reaches a shared deck.
    key = {name: getattr(settings, name) for name in part.reads}
    if key.get("seed", LESSON_SEED) != LESSON_SEED:
        return pack(part.deck(key, axis, report))
    identity = (part.name, axis, *(value for name, value in key.items() if name != axis))
    with _shared_lock:
        deck: bytes | None = _shared_decks.get(identity)
    if deck is None:
        deck = pack(part.deck(key, axis, report))
        with _shared_lock:
            _shared_decks[identity] = deck
    return deck


def warm_parts(parts: Iterable[Part], settings: Settings) -> None:
    for part in parts:
        if all(getattr(settings, name) in values for name, values in part.when.items()):
            for axis in (part.spans, *part.ahead):
                packed_deck(part, settings, axis, lambda _: None)


def _want(want: Any) -> tuple[Part, str | None]:
    match want:
        case [str(name), None | str() as axis] if name in PARTS:
            part = PARTS[name]
            if axis == part.spans or axis in part.ahead:
                return part, axis
    raise ValueError("not a part")


def _replies(
    settings: Settings, wants: list[tuple[Part, str | None]], report: Report
) -> Iterator[bytes]:
    """Quick decks travel together; what is ready leaves before slower work starts."""
    ready: list[bytes] = []
    was_ahead = False
    for part, axis in wants:
        is_ahead = axis != part.spans
        if ready and (part.slow or is_ahead != was_ahead):
            yield b"".join(ready)
            ready = []
        ready.append(packed_deck(part, settings, axis, report))
        was_ahead = is_ahead
    if ready:
        yield LastReply(b"".join(ready))


def _read(settings: Settings, texts: dict[Any, Any]) -> bytes:
    if not all(name in FIELDS and isinstance(text, str) for name, text in texts.items()):
        raise ValueError("not typed text")
    changes, refusals = read_typed(texts)
    if changes.keys() & {"x", "y"}:
        settings.param.update(changes)
        changes |= window_around_theta(settings)
    return pack({"changes": changes, "refusals": refusals})
