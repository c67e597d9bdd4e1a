"""Loads the app once and serves it on sockets that are already bound."""

import contextlib
import ctypes
import gc
import logging
import os
import platform
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ..statics import compressed, static_files
from .processes import run_in_processes
from .site import Options, Site


def launch(
    sockets: list[socket.socket], options: Options, procs: int, on_started: Callable[[], None]
) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_sockets()
    _share_one_heap()
    # One thread computes in each process. This must be set before NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    gc.disable()
    with ThreadPoolExecutor(1) as beside_imports:
        for name in static_files():
            for encoding in ("br", "gzip"):
                beside_imports.submit(compressed, name, encoding)
        from ..answers import answer, warm_up
        from ..pages import PAGES
        from .rehearsal import rehearse
        from .worker import run

        warm_up()
        # One process is for one user, who would rather start sooner. Several share the results.
        if procs > 1:
            rehearse()
    # Collections then skip all that is loaded so far, and stay short.
    gc.freeze()
    gc.enable()

    run_in_processes(lambda: run(Site(PAGES, answer, options), sockets), procs, on_started)


def _share_one_heap() -> None:
    """glibc gives threads a heap each, and each would keep room for the largest job it has seen."""
    if platform.libc_ver()[0] == "glibc":
        m_arena_max = -8
        ctypes.CDLL(None).mallopt(m_arena_max, 1)


def _allow_many_sockets() -> None:
    """macOS starts a process with room for 256 open files, too few for a lecture hall."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))
