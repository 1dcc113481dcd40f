"""The server's side of Batch's work: whose it is, whether it may start, and how far it has come."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from anyio.to_thread import run_sync

from emphasis_app.web.batch.job import BatchJob, Outcome, Output, Preview, emphasise, make_preview
from emphasis_app.web.services.failures import BusyError
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.store import Store
from emphasis_app.web.services.worker import Result
from emphasis_app.web.services.worker_models import model_bytes
from emphasis_app.web.services.workers import Limits, Workers
from emphasis_core import EmphasisError

# Fewer than there are workers, so that previews, downloads and small files always get through.
LARGE_FILES_AT_ONCE = 2
PUBLIC_SECONDS = 15 * 60
OWN_SECONDS = 12 * 3600

_PROGRESS_SECONDS = 0.5


class CancelledError(EmphasisError):
    """The visitor has asked for the work to stop."""


class Progress(NamedTuple):
    """The total is 0 until the file has been read."""

    done: int = 0
    total: int = 0


class BatchRuns:
    """A `visitor` is any name for one open page."""

    def __init__(self, workers: Workers, model_cache: ModelCache, store: Store) -> None:
        self._workers, self._models, self._store = workers, model_cache, store
        self._visitors: dict[asyncio.Task[Any], str] = {}
        self._large_files = 0

    async def preview(self, visitor: str, job: BatchJob, page: int) -> Preview:
        work = self._workers.run(make_preview, job, page, limits=self._limits(job))
        with self._started(visitor, work) as task:
            await asyncio.wait([task])
            return _result(task)

    async def run(
        self, visitor: str, job: BatchJob, output: Output
    ) -> AsyncIterator[Progress | Outcome]:
        """The last item is the outcome, whose file is in the store."""
        latest = Progress()

        def note(done: int, total: int) -> None:
            nonlocal latest
            latest = Progress(done, total)

        with self._started(visitor, self._emphasise(job, output, note)) as task:
            told = None
            while not task.done():
                if latest != told:
                    yield (told := latest)
                await asyncio.wait([task], timeout=_PROGRESS_SECONDS)
            yield _result(task)

    def cancel(self, visitor: str) -> None:
        for task, owner in self._visitors.items():
            if owner == visitor and not task.cancelling():
                task.cancel()

    async def _emphasise(
        self, job: BatchJob, output: Output, on_progress: Callable[[int, int], None]
    ) -> Outcome:
        limits, outcome = self._limits(job), None
        with TemporaryDirectory(prefix="emphasis-result-") as scratch:
            work = partial(emphasise, job, output, Path(scratch))
            if not limits.model_bytes:  # With a large model, no file is small.
                outcome = await self._workers.run(work, True, on_progress=on_progress)
            if not outcome:
                limits = replace(limits, seconds=PUBLIC_SECONDS if job.public else OWN_SECONDS)
                with self._turn():
                    outcome = await self._workers.run(
                        work, False, limits=limits, on_progress=on_progress
                    )
            assert outcome
            return replace(outcome, file=await run_sync(self._store.add, outcome.file))

    def _limits(self, job: BatchJob) -> Limits:
        return Limits(model_bytes=model_bytes(self._models.entry(job.model)))

    @contextmanager
    def _started(
        self, visitor: str, work: Coroutine[Any, Any, Result]
    ) -> Iterator[asyncio.Task[Result]]:
        task = asyncio.create_task(work)
        self._visitors[task] = visitor
        task.add_done_callback(self._visitors.pop)
        try:
            yield task
        finally:
            if not task.cancelling():
                task.cancel()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if self._large_files >= LARGE_FILES_AT_ONCE:
            raise BusyError("The server is busy with other large files. Try again in a minute.")
        self._large_files += 1
        try:
            yield
        finally:
            self._large_files -= 1


def _result(task: asyncio.Task[Result]) -> Result:
    if task.cancelled():
        raise CancelledError("Cancelled.")
    return task.result()
