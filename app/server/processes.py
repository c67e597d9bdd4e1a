"""Runs the server in one process, or in several that are replaced when they die."""

import logging
import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from pathlib import Path

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RESTART_PAUSE_SECONDS = 0.2

log = logging.getLogger(__name__)


def stop_on_signals() -> None:
    """The server holds nothing worth saving and pages reconnect, so it stops at once."""

    def stop(*_: object) -> None:
        workers = multiprocessing.active_children()
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()
        os._exit(0)

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)


def available_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores this process may run on, or its container's CPU quota if that is less."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if (cgroup / names[0]).exists():
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdigit():
                return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def run_in_processes(serve: Callable[[], None], count: int, on_started: Callable[[], None]) -> None:
    if count == 1:
        on_started()
        serve()
        return
    workers = [_start(serve) for _ in range(count)]
    on_started()
    while True:
        wait([worker.sentinel for worker in workers])
        time.sleep(_RESTART_PAUSE_SECONDS)
        for place, worker in enumerate(workers):
            if not worker.is_alive():
                log.warning("Worker %s ended (%s). Starting another.", worker.pid, worker.exitcode)
                workers[place] = _start(serve)


def _start(serve: Callable[[], None]) -> multiprocessing.process.BaseProcess:
    def work() -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        serve()

    # Forked, so that workers share the loaded libraries and warm caches.
    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    # A signal in the middle of the fork would be lost, or run the parent's handler in the child.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    worker.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    return worker


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
