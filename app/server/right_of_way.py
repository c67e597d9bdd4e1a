"""Makes computing wait while the event loop has something to do.

Side by side, the loop loses the interpreter at each of its system calls. On busy cores, getting it
back takes milliseconds, and so a burst of small messages would take hundreds.
"""

import selectors
import threading
import time
from typing import Any

# A loop that is never idle gets half the time, in spells of this length.
_LONGEST_WAIT_SECONDS = 0.02


class RightOfWay:
    def __init__(self) -> None:
        self.loop_is_idle = threading.Event()
        self.loop_is_idle.set()
        self._excused_until = 0.0

    def give_way(self) -> float:
        """Called by the thread that computes. Returns the seconds that it waited."""
        if self.loop_is_idle.is_set() or (began := time.perf_counter()) < self._excused_until:
            return 0.0
        if not self.loop_is_idle.wait(_LONGEST_WAIT_SECONDS):
            self._excused_until = time.perf_counter() + _LONGEST_WAIT_SECONDS
        return time.perf_counter() - began


class WatchedSelector(selectors.DefaultSelector):
    """An event loop is idle while it waits in its selector."""

    def __init__(self, right_of_way: RightOfWay) -> None:
        super().__init__()
        self._is_idle = right_of_way.loop_is_idle

    def select(self, timeout: float | None = None) -> Any:
        if timeout == 0:
            return super().select(0)
        self._is_idle.set()
        try:
            return super().select(timeout)
        finally:
            self._is_idle.clear()
