"""What one server process serves, and how."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..exchange import Request, Response
from . import limits
from .scheduler import Job, Scheduler, Share
from .visitor import Answer, IsLong

_DOWNLOADS = "share/"


@dataclass(frozen=True)
class Options:
    prefix: str = ""
    """Empty, or a path with a leading slash and no trailing one."""
    allowed_origins: tuple[str, ...] = ()
    """Lower-case `host` or `host:port`, or `*`."""
    max_visitors: int = limits.VISITORS_PER_PROCESS


@dataclass
class Site:
    pages: Mapping[str, Callable[[Request], Response]]
    answer: Answer
    is_long: IsLong
    options: Options
    scheduler: Scheduler = field(default_factory=Scheduler)
    visitors: int = 0
    door: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting_requests: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._page_shares = {path: self._share_for(path) for path in self.pages}

    def page_job(self, path: str) -> Job:
        return Job(self.scheduler, self._page_shares[path])

    def _share_for(self, path: str) -> Share:
        # Downloads can take seconds, so each kind gets no more time than one visitor would.
        if path.startswith(_DOWNLOADS):
            return Share(self.scheduler.asks)
        return Share(self.scheduler.pages, memory=0.02)
