"""Batch's two requests. The server remembers no visitor, and one who hangs up ends their work."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio
from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from emphasis_app.web.batch.form import BatchForm
from emphasis_app.web.batch.job import BatchJob, Output
from emphasis_app.web.batch.run import BatchRuns
from emphasis_app.web.gradio_events import Answer, refused
from emphasis_app.web.gradio_files import store
from emphasis_app.web.gradio_visitors import is_owner, working_for
from emphasis_app.web.markup import progress_bar
from emphasis_app.web.services.failures import explaining_system_errors
from emphasis_app.web.services.kit_files import KitFiles
from emphasis_app.web.widgets.table_pickers import offering
from emphasis_core.errors import EmphasisError, unreadable
from emphasis_core.formats.catalog import format_of

Respond = Callable[[BatchForm, BatchJob, Output], Awaitable[Response]]

_PROGRESS_SECONDS = 0.5
_CHUNK_BYTES = 1_000_000
_UNBUFFERED = {"X-Accel-Buffering": "no", "Cache-Control": "no-store"}


def batch_routes(runs: BatchRuns, kit_files: KitFiles) -> list[Route]:
    async def preview(form: BatchForm, job: BatchJob, output: Output) -> Response:
        seen = await runs.preview(job, output, form.page, form.cue)
        answer = {
            "html": seen.markup,
            "pickers": offering(seen.columns, seen.sheets, form.options),
            "has_design": bool(output.design),
            "has_revisions": format_of(job.path).has_revisions,
        }
        return JSONResponse(answer)

    async def result(_: BatchForm, job: BatchJob, output: Output) -> Response:
        steps = _steps(runs, job, output)
        return StreamingResponse(steps, headers=_UNBUFFERED, media_type="application/octet-stream")

    def route(path: str, respond: Respond) -> Route:
        async def endpoint(request: Request) -> Response:
            """The browser may first be asked for the file again, or for those of its kit."""
            working_for(request)
            try:
                form = _read_form(await request.body())
                if not (source := store().find(form.upload)):
                    return JSONResponse({"needs_upload": True})
                if form.has_design(source) and (missing := kit_files.missing(form.design.kit)):
                    return JSONResponse(missing)
                job = form.job(source, public=not is_owner())
                return await respond(form, job, form.wanted(source, kit_files))
            except EmphasisError as error:
                answer = refused(error)
                return JSONResponse(answer, answer.get("status", 200))

        return Route(path, endpoint, methods=["POST"])

    return [route("/batch-preview", preview), route("/batch-result", result)]


def _read_form(body: bytes) -> BatchForm:
    try:
        return BatchForm.model_validate_json(body)
    except ValidationError as error:
        message = f"The server cannot use this: {unreadable(error)}. Set it again."
        raise EmphasisError(message) from None


async def _steps(runs: BatchRuns, job: BatchJob, output: Output) -> AsyncIterator[bytes]:
    """Lines of JSON about the progress. The last is a refusal, or is followed by the file."""
    progress = [(0, 0)]

    def note(done: int, total: int) -> None:
        progress[0] = done, total

    try:
        with explaining_system_errors(), TemporaryDirectory(prefix="emphasis-result-") as scratch:
            work = asyncio.create_task(runs.emphasise(job, output, Path(scratch), note))
            try:
                while not work.done():
                    yield _line({"progress": _progress(*progress[0])})
                    await asyncio.wait([work], timeout=_PROGRESS_SECONDS)
            finally:
                work.cancel()
            outcome = work.result()
            about = {"name": output.name, "size": outcome.file.stat().st_size}
            yield _line({"html": outcome.markup, "has_design": outcome.has_design, **about})
            async with await anyio.open_file(outcome.file, "rb") as file:
                while chunk := await file.read(_CHUNK_BYTES):
                    yield chunk
    except EmphasisError as error:
        yield _line(refused(error))


def _line(answer: Answer) -> bytes:
    return f"{json.dumps(answer)}\n".encode()


def _progress(done: int, total: int) -> str:
    label = f"{done:,} of {total:,} texts" if total else "Reading the file…"
    return progress_bar(label, done, total)
