import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

MAX_THREADS = 4  # each may hold a picture of 64 megapixels, and one decoder cannot feed more
Given = TypeVar("Given")
Made = TypeVar("Made")


def in_threads(work: Callable[[Given], Made], things: Iterable[Given]) -> Iterator[Made]:
    """Like `map`, on several cores, and never far ahead of its reader."""
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    pending: deque[Future[Made]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for thing in things:
            pending.append(pool.submit(work, thing))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
