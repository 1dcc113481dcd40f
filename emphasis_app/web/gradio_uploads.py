"""Make room in the store for an upload, before any of it is stored."""

from http import HTTPStatus

from anyio.to_thread import run_sync
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from emphasis_app.web.services.store import Store
from emphasis_core.files import MAX_FILE_BYTES

UPLOAD_ROUTE = "/gradio_api/upload"


def is_route(scope: Scope, route: str) -> bool:
    """The whole path counts, since other routes end in a name of the visitor's choosing."""
    return bool(scope.get("path", "").removeprefix(scope.get("root_path", "")) == route)


class RoomForUploads:
    """ASGI middleware. Gradio limits each file, but not their sum."""

    def __init__(self, app: ASGIApp, store: Store) -> None:
        self._app, self._store = app, store
        self._arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_route(scope, UPLOAD_ROUTE):
            return await self._app(scope, receive, send)
        declared = Headers(scope=scope).get("content-length", "")
        size = int(declared) if declared.isdecimal() else MAX_FILE_BYTES
        # Eviction trusts Content-Length, so declared sizes alone must not empty the store.
        if self._arriving + size > self._store.limit / 2:
            refusal = "This server is taking in other files just now. Try again in a minute."
            response = PlainTextResponse(refusal, HTTPStatus.TOO_MANY_REQUESTS)
            return await response(scope, receive, send)
        self._arriving += size
        try:
            await run_sync(self._store.make_room, self._arriving)
            return await self._app(scope, receive, send)
        finally:
            self._arriving -= size
