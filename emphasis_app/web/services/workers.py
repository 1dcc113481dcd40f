"""Work whose cost a visitor chooses runs in worker processes, so that keystrokes never wait for it.

The pool is AnyIO's. Each worker is a new interpreter with pipes of its own, so nothing is forked,
and killing one harms no other. Cancelling a call kills its worker. This file adds the limits.
"""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVarTuple

import psutil
from anyio import BrokenWorkerProcess, CapacityLimiter, from_thread, to_process

from emphasis_app.web.markup import duration
from emphasis_app.web.services.failures import BusyError, ServerError, explaining_system_errors
from emphasis_app.web.services.worker import Result, Status, TaskError, perform
from emphasis_core.errors import EmphasisError

Arguments = TypeVarTuple("Arguments")

WORKERS = 4
# With those that wait. Each may hold one of Gradio's 40 threads, and keystrokes need the rest.
MAX_TASKS = 24

_WATCH_SECONDS = 0.1
# A worker that is left larger than this, beside its model, is replaced.
_RESTING_BYTES = 600_000_000
_SMALLER = "Try something smaller, or use the `emphasis` command on a computer of your own."


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    memory_bytes: int = 2_000_000_000
    """How much the worker may grow in the task."""
    model_bytes: int = 0
    """What it may take on top of that, and keep, for a large model."""


class Workers:
    """`has_left` tells whether the visitor for whom the caller is working has gone."""

    def __init__(self, has_left: Callable[[], Awaitable[bool]]) -> None:
        self._has_left = has_left
        self._limiter = CapacityLimiter(WORKERS)
        self._tasks = 0

    async def run(
        self,
        function: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        limits: Limits | None = None,
        on_progress: Callable[[int, int], object] = lambda *_: None,
    ) -> Result:
        """The function, its arguments and its result are pickled. Failures are EmphasisErrors."""
        if self._tasks >= MAX_TASKS:
            raise BusyError("The server is busy with other visitors' work. Try again in a minute.")
        self._tasks += 1
        try:
            with explaining_system_errors(), TemporaryDirectory(prefix="emphasis-task-") as folder:
                status_file = Path(folder, "status")
                task = partial(perform, os.getpid(), status_file, function, *arguments)
                call = asyncio.create_task(self._call(task, status_file, limits or Limits()))
                try:
                    await self._watch(call, status_file, limits or Limits(), on_progress)
                finally:
                    call.cancel()
                    await asyncio.gather(call, return_exceptions=True)
                return call.result()
        except MemoryError:
            raise ServerError(f"The server ran out of memory for this. {_SMALLER}") from None
        except BrokenWorkerProcess:
            raise ServerError(
                "The process that was doing this was ended, perhaps for lack of memory. Try again, "
                "or try something smaller.",
                HTTPStatus.SERVICE_UNAVAILABLE,
            ) from None
        except TaskError as error:
            logging.getLogger(__name__).error("A worker's task failed.\n%s", error)
            raise ServerError("The server failed at this, and its log says why.") from None
        finally:
            self._tasks -= 1

    def run_from_thread(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """For a handler that is not `async`, which Gradio runs in one of its threads."""
        return from_thread.run(lambda: self.run(function, *arguments))

    async def _call(self, task: Callable[[], Result], status_file: Path, limits: Limits) -> Result:
        call = partial(to_process.run_sync, task, cancellable=True, limiter=self._limiter)
        try:
            return await call()
        except BrokenWorkerProcess:
            if Status.read(status_file):
                raise
            return await call()  # That worker had died while idle, which is not the task's fault.
        finally:
            status = Status.read(status_file)
            if status and _resident_bytes(status) > _RESTING_BYTES + limits.model_bytes:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(status.pid).kill()

    async def _watch(
        self,
        call: asyncio.Task[Result],
        status_file: Path,
        limits: Limits,
        on_progress: Callable[[int, int], object],
    ) -> None:
        """Returns when the call has ended, and raises if it should. Waiting costs it no time."""
        deadline = None
        while not (await asyncio.wait([call], timeout=_WATCH_SECONDS))[0]:
            if await self._has_left():
                raise EmphasisError("The page stopped answering, so the work did. Try again.")
            if not (status := Status.read(status_file)):
                continue
            deadline = deadline or time.monotonic() + limits.seconds
            if time.monotonic() > deadline:
                raise EmphasisError(
                    f"This took over {duration(limits.seconds)}, the server's limit. {_SMALLER}"
                )
            allowed = limits.memory_bytes + limits.model_bytes
            if _resident_bytes(status) - status.bytes_at_start > allowed:
                raise EmphasisError(
                    f"This took over {allowed / 1e9:.2g} GB of memory, the server's limit. "
                    + _SMALLER
                )
            on_progress(status.done, status.total)


def _resident_bytes(status: Status) -> int:
    with suppress(psutil.Error):
        return int(psutil.Process(status.pid).memory_info().rss)
    return 0
