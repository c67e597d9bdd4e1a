"""Reports how far a long job has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import checks

# True shows a bar. A callable is given the fraction done, and may raise to cancel the job.
Progress = bool | Callable[[float], object] | None
Advance = Callable[[int], object]


def unreported(amount: int) -> None:
    """Stands in where nobody is watching."""


@contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Advance]:
    """Gives a function to call with each amount of work done, out of `total`."""
    if progress is None or progress is False:
        yield unreported
    elif progress is True:
        from tqdm.auto import tqdm  # slow to import

        with tqdm(total=total) as bar:
            yield bar.update
    elif callable(progress):
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            progress(min(done / total, 1.0))

        yield advance
    else:
        raise checks.refusal("progress", "True, False or a callable", progress)
