"""Give Batch's work to the workers, with the time and the turn that a file's size calls for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from emphasis_app.web.batch.job import BatchJob, Outcome, Output, Preview, emphasise, make_preview
from emphasis_app.web.services.failures import BusyError
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.worker_models import default_model_bytes, model_bytes
from emphasis_app.web.services.workers import Limits, Workers

# Fewer than there are workers, so that previews, downloads and small files always get through.
LARGE_FILES_AT_ONCE = 2
PUBLIC_SECONDS = 15 * 60
OWN_SECONDS = 12 * 3600


class BatchRuns:
    def __init__(self, workers: Workers, model_cache: ModelCache) -> None:
        self._workers, self._models = workers, model_cache
        self._large_files = 0

    async def preview(self, job: BatchJob, output: Output, page: int, cue: int | None) -> Preview:
        limits = self._limits(job)
        return await self._workers.run(make_preview, job, output, page, cue, limits=limits)

    async def emphasise(
        self, job: BatchJob, output: Output, folder: Path, on_progress: Callable[[int, int], object]
    ) -> Outcome:
        """The file is written into `folder`. It is first tried as a small one, with no turn."""
        limits, outcome, work = self._limits(job), None, partial(emphasise, job, output, folder)
        if job.has_default_model or not limits.model_bytes:  # With a large model, none is small.
            outcome = await self._workers.run(work, True, limits=limits, on_progress=on_progress)
        if not outcome:
            slow = replace(limits, seconds=PUBLIC_SECONDS if job.public else OWN_SECONDS)
            with self._turn():
                outcome = await self._workers.run(work, False, limits=slow, on_progress=on_progress)
        assert outcome
        return outcome

    def _limits(self, job: BatchJob) -> Limits:
        if job.has_default_model:
            return Limits(model_bytes=default_model_bytes())
        return Limits(model_bytes=model_bytes(self._models.entry(job.model)))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if self._large_files >= LARGE_FILES_AT_ONCE:
            raise BusyError("The server is busy with other large files. Try again in a minute.")
        self._large_files += 1
        try:
            yield
        finally:
            self._large_files -= 1
