"""Shares one process's computing time fairly.

Work runs in threads, so that the event loop stays free, but only the thread that holds the turn
computes. The turn changes hands when a step ends, reports progress or pauses, and goes to whoever
has used the least time lately. Quick asks from light users go before all that, and while they are
kept waiting, heavy users rest between turns.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from .right_of_way import RightOfWay

T = TypeVar("T")

THREADS = 128
THREADS_PER_SHARE = 4
# Long enough for most asks to finish in one turn, however often they report.
_SHORTEST_TURN_SECONDS = 0.006
# A visitor who has used more than this lately is a heavy user, for quick asks and for long ones.
_LIGHT_USE_SECONDS = 1.0
_LIGHT_USE_FOR_LONG_SECONDS = 0.15
# Quick asks go in order of arrival. One that drags on falls back by this many times its use.
_SETBACK = 3
# Taking turns is not enough on busy cores: heavy work also slows the loop and other processes.
_LATE_SECONDS = 0.02  # a wait that shows a crowd
_CROWDED_SECONDS = 1.0  # for how long after it heavy users rest
_REST = 6  # times the length of their turn
# Pages are charged this many times their use, so a flood of them leaves most of the time to asks.
_PAGE_PRICE = 10


class Cancelled(BaseException):
    """Unwinds work that nobody waits for. Not an Exception, so the work cannot swallow it."""


class Share:
    """An account of time used, fading over `memory` seconds. Siblings split their parent's time.

    A visitor's memory spans several drags, to tell one large ask from steady heavy use.
    """

    def __init__(
        self, parent: "Share | None" = None, memory: float = 20.0, price: float = 1.0
    ) -> None:
        self.lineage: tuple[Share, ...] = (*parent.lineage, self) if parent else (self,)
        self.threads = 0
        self._memory = memory
        self._price = price
        # log(time used) + now / memory: unlike the faded time itself, this is constant while idle.
        self.load = -math.inf

    def charge(self, seconds: float) -> None:
        now = time.monotonic()
        self.load = math.log(self.used(now) + max(self._price * seconds, 1e-9)) + now / self._memory

    def used(self, now: float) -> float:
        return math.exp(self.load - now / self._memory)


class Job:
    """One piece of work, done in one or more steps."""

    def __init__(self, scheduler: "Scheduler", owner: Share, *, is_quick: bool = False) -> None:
        self.owner = owner
        self.is_quick = is_quick
        self.began = time.monotonic()
        self.share = Share(owner)
        self.fraction = 0.0
        self._scheduler = scheduler

    def is_heavy(self, now: float) -> bool:
        light = _LIGHT_USE_SECONDS if self.is_quick else _LIGHT_USE_FOR_LONG_SECONDS
        return self.owner.used(now) >= light

    async def run(self, work: Callable[[], T]) -> T:
        """Runs one step. Cancelling the caller drops the step, or stops it at its next report."""
        step = _Step(self, work)
        self._scheduler.add(step)
        try:
            result: T = await asyncio.wrap_future(step.outcome)
        except asyncio.CancelledError:
            self._scheduler.cancel(step)
            raise
        return result

    def report(self, fraction: float) -> None:
        """Called by the work itself; returns when it is this job's turn again."""
        self.fraction = float(fraction)
        self._scheduler.offer_turn()


@dataclass(eq=False)
class _Step:
    job: Job
    work: Callable[[], Any]
    outcome: Future[Any] = field(default_factory=Future)
    turn: threading.Event = field(default_factory=threading.Event)
    has_thread: bool = False
    cancelled: bool = False

    def rank(self, now: float) -> list[float]:
        # A cancelled step only has to unwind, which frees its thread and memory.
        if self.cancelled:
            return []
        job = self.job
        loads = [share.load for share in job.share.lineage]
        if job.is_quick and not job.is_heavy(now):
            # Its owner's use counts too, or a burst on many lanes would all go first.
            setback = _SETBACK * job.share.used(now) + job.owner.used(now) / 4
            loads[-2:] = -math.inf, job.began + setback
        return loads


class Scheduler:
    def __init__(self) -> None:
        from es_core.progress import on_pause  # NumPy must not load before launch has set it up

        # Pages and asks alternate, so that a flood of one kind cannot shut out the other.
        self.pages = Share(memory=0.02, price=_PAGE_PRICE)
        self.asks = Share(memory=0.02)
        self.right_of_way = RightOfWay()
        self._pool = ThreadPoolExecutor(THREADS, "compute", on_pause.set, (self.offer_turn,))
        self._lock = threading.Lock()
        self._waiting: list[_Step] = []
        self._threads = 0
        self._current: _Step | None = None
        self._turn_began = 0.0
        self._crowded_until = self._resting_until = 0.0
        self._alarm: threading.Timer | None = None

    def add(self, step: _Step) -> None:
        with self._lock:
            self._waiting.append(step)
            if self._current is None:
                self._pass_turn()

    def cancel(self, step: _Step) -> None:
        with self._lock:
            step.cancelled = True
            if not step.has_thread:
                self._waiting.remove(step)

    def offer_turn(self) -> None:
        step = self._current
        assert step is not None, "only running work reports"
        self._give_way()
        if not step.cancelled and time.perf_counter() - self._turn_began < _SHORTEST_TURN_SECONDS:
            return
        with self._lock:
            if not step.cancelled:
                step.turn.clear()
                self._waiting.append(step)
                self._pass_turn()
        step.turn.wait()
        if step.cancelled:
            raise Cancelled

    def _give_way(self) -> None:
        # Only the thread that holds the turn gets here. Its wait is not charged to it.
        self._turn_began += self.right_of_way.give_way()

    def _pass_turn(self) -> None:
        now = time.perf_counter()
        if self._current is not None:
            for share in self._current.job.share.lineage:
                share.charge(now - self._turn_began)
            self._note_turn(self._current.job, now - self._turn_began)
        self._turn_began = now
        step = self._current = self._next_step()
        if step is None:
            return
        self._waiting.remove(step)
        step.turn.set()
        if not step.has_thread:
            step.has_thread = True
            self._count_thread(step, +1)
            self._pool.submit(self._execute, step)

    def _note_turn(self, job: Job, seconds: float) -> None:
        now = time.monotonic()
        if job.is_heavy(now):
            if now < self._crowded_until:
                self._resting_until = now + _REST * seconds
        elif job.is_quick and now - job.began - job.share.used(now) > _LATE_SECONDS:
            self._crowded_until = now + _CROWDED_SECONDS

    def _next_step(self) -> _Step | None:
        now = time.monotonic()
        ready = list(filter(self._can_run, self._waiting))
        if ready and now < self._resting_until:
            ready = [step for step in ready if step.cancelled or not step.job.is_heavy(now)]
            if not ready and self._alarm is None:
                self._alarm = threading.Timer(self._resting_until - now, self._end_rest)
                self._alarm.start()
        return min(ready, key=partial(_Step.rank, now=now), default=None)

    def _end_rest(self) -> None:
        with self._lock:
            self._alarm = None
            if self._current is None:
                self._pass_turn()

    def _can_run(self, step: _Step) -> bool:
        # Half the threads are kept for those who have none yet.
        held = step.job.owner.threads
        room = THREADS // 2 if held else THREADS
        return step.has_thread or (self._threads < room and held < THREADS_PER_SHARE)

    def _count_thread(self, step: _Step, change: int) -> None:
        self._threads += change
        step.job.owner.threads += change

    def _execute(self, step: _Step) -> None:
        try:
            if step.outcome.set_running_or_notify_cancel():
                self._give_way()
                step.outcome.set_result(step.work())
        except Cancelled:
            step.outcome.set_result(None)
        except BaseException as error:
            step.outcome.set_exception(error)
        finally:
            with self._lock:
                self._count_thread(step, -1)
                self._pass_turn()
