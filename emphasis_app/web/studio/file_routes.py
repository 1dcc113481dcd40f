"""Kits and posters come and go here as they are. In JSON they would hold up every keystroke.

Each lies in a scratch folder, which a worker reads or writes, until its request ends.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from emphasis_app.web.gradio_bodies import KIT_ROUTE
from emphasis_app.web.gradio_events import Answer, refused, server_function
from emphasis_app.web.gradio_visitors import working_for
from emphasis_app.web.services.kit_files import KitFiles
from emphasis_app.web.studio.draft import Draft
from emphasis_app.web.studio.handlers import Studio
from emphasis_core import EmphasisError

# The others wait unread, so they take neither memory nor disk.
_FILES_AT_ONCE = 4
_TRANSFER_SECONDS = 300


def file_routes(studio: Studio, kit_files: KitFiles) -> list[Route]:
    turns = anyio.Semaphore(_FILES_AT_ONCE)

    async def take_in(request: Request, scratch: Path) -> Response:
        """`key` is the file's place in a kit, or `kit` for a whole one."""
        key, name = (request.query_params.get(each, "")[:80] for each in ("key", "name"))
        try:
            async with turns:
                file = await _saved(request, scratch / "file", name)
                await kit_files.read(key, name, file, scratch / "answer.json")
        except EmphasisError as error:
            return _refusal(refused(error))
        return FileResponse(scratch / "answer.json")

    async def hand_out(request: Request, scratch: Path) -> Response:
        """It is called as a server function is. An answer in JSON says why there is no file."""

        def download(draft: Draft, format: str | None) -> Answer:
            return studio.download(draft, format, scratch / "file")

        arguments = await request.json() if await request.body() else None
        refusal = await anyio.to_thread.run_sync(server_function(download, Draft), arguments)
        if refusal:
            return _refusal(refusal)
        return FileResponse(scratch / "file", media_type="application/octet-stream")

    routes = {KIT_ROUTE: take_in, "/download": hand_out}
    return [Route(path, _WithScratch(each), methods=["POST"]) for path, each in routes.items()]


@dataclass(frozen=True)
class _WithScratch:
    """An ASGI app, so that the folder lasts until the response is sent, and no longer."""

    respond: Callable[[Request, Path], Awaitable[Response]]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        working_for(request := Request(scope, receive))
        with TemporaryDirectory(prefix="emphasis-file-") as scratch, suppress(ClientDisconnect):
            response = await self.respond(request, Path(scratch))
            with anyio.move_on_after(_TRANSFER_SECONDS):
                await response(scope, receive, send)


def _refusal(answer: Answer) -> Response:
    return JSONResponse(answer, answer.get("status", 200))


async def _saved(request: Request, path: Path, name: str) -> Path:
    with anyio.move_on_after(_TRANSFER_SECONDS) as timer, path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    if timer.cancelled_caught:
        raise EmphasisError(f"{name} took too long to arrive. Try again, or choose a smaller file.")
    if not path.stat().st_size:
        raise EmphasisError(f"{name} is empty. Choose another file.")
    return path
