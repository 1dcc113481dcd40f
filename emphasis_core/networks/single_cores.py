"""Run tasks side by side, each on one core.

One short passage is thousands of tiny operations. Split between cores they gain little, and each
waits for the slowest core, which doubles their time when a browser is busy on one of them.
"""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch

from emphasis_core.cores import named_threads, usable_cores

Task = TypeVar("Task")
Result = TypeVar("Result")

_starting = threading.Lock()


def on_single_cores(compute: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    with _starting:
        pool = _pool(os.getpid())
    return list(pool.map(compute, tasks))


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits no threads."""
    count, default = named_threads() or usable_cores(), torch.get_num_threads()
    pool, everyone = ThreadPoolExecutor(count), threading.Barrier(count)

    def confine(_: int) -> None:
        torch.get_num_threads()  # A thread's first use of torch would undo the next line.
        torch.set_num_threads(1)
        everyone.wait()

    list(pool.map(confine, range(count)))
    torch.set_num_threads(default)  # Each thread has its own count, but new ones take the last set.
    return pool
