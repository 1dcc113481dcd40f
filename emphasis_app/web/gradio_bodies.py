"""Every request's body has a limit, and JSON is checked before Gradio reads it."""

import json
import re
from http import HTTPStatus
from typing import Any

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emphasis_app.web.gradio_uploads import UPLOAD_ROUTE, is_route
from emphasis_app.web.markup import without_paths
from emphasis_app.web.services.failures import ServerError, explaining_system_errors
from emphasis_core.errors import EmphasisError
from emphasis_core.files import MAX_FILE_BYTES
from emphasis_core.poster.kit import MAX_KIT_BYTES

KIT_ROUTE = "/kit-file"
MAX_JSON_BYTES = 1_000_000
# Gradio walks through every value in Python, in the loop that answers everyone.
MAX_JSON_VALUES = 100_000

_FORM_BYTES = 10_000
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def refusal(status: HTTPStatus, message: str) -> JSONResponse:
    """In the form of Gradio's own errors."""
    return JSONResponse({"error": message}, status)


def replaying(body: bytes, receive: Receive) -> Receive:
    """For the next app, after a middleware has read the body."""
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


class SystemErrors:
    """ASGI middleware. A full disk gets a status and a sentence, in place of a traceback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = scope["type"] != "http"

        async def sending(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            with explaining_system_errors():
                await self._app(scope, receive, sending)
        except ServerError as error:
            if has_begun:
                raise
            await refusal(error.status, without_paths(str(error)))(scope, receive, send)


class BodyLimits:
    """ASGI middleware. Gradio limits the files in an upload, and nothing else."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        app: ASGIApp = self._app
        if is_route(scope, UPLOAD_ROUTE):
            limit = MAX_FILE_BYTES + _FORM_BYTES
        elif is_route(scope, KIT_ROUTE):
            limit = MAX_KIT_BYTES
        else:
            app, limit = self._with_checked_json, MAX_JSON_BYTES
        declared = Headers(scope=scope).get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            message = f"The request is over the limit of {limit / 1e6:.0f} MB. Send less at a time."
            return await refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)(scope, receive, send)
        return await RequestBodyLimitMiddleware(app, limit)(scope, receive, send)

    async def _with_checked_json(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await Request(scope, receive).body()
            body = body and _checked(body)
        except ClientDisconnect:
            return None
        except EmphasisError as error:
            return await refusal(HTTPStatus.BAD_REQUEST, str(error))(scope, receive, send)
        return await self._app(scope, replaying(body, receive), send)


def _checked(body: bytes) -> bytes:
    """Half an emoji, which JavaScript's `slice` leaves, becomes U+FFFD. No offset moves."""
    if body.count(b",") + body.count(b"[") > MAX_JSON_VALUES:
        raise EmphasisError(f"The request has over {MAX_JSON_VALUES:,} values. Send fewer.")
    try:
        parsed = json.loads(body, object_hook=_refuse_remote_file)
        text = json.dumps(parsed, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except EmphasisError:
        raise
    except (ValueError, RecursionError):
        raise EmphasisError("The request's body is not JSON. Send JSON, in UTF-8.") from None
    return _LONE_SURROGATE.sub("\ufffd", text).encode()


def _refuse_remote_file(value: dict[str, Any]) -> dict[str, Any]:
    """Gradio would download it, whatever its size."""
    if "meta" in value and str(value.get("path")).startswith(("http://", "https://")):
        raise EmphasisError("This server fetches no files by address. Upload the file.")
    return value
