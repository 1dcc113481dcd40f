"""The owner signs in once, and every tab then knows them. widgets/sign_in.py is the form."""

from http import HTTPStatus

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from emphasis_app.web.gradio_bodies import refusal
from emphasis_app.web.services.access import OWNER_COOKIE, Access
from emphasis_core import EmphasisError


class MarkOwner:
    """ASGI middleware. `gradio_visitors.is_owner` reads its mark."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            mark = {"is_owner": self._access.is_owner(Headers(scope=scope))}
            scope["state"] = scope.get("state", {}) | mark
        await self._app(scope, receive, send)


def sign_in_route(access: Access) -> Route:
    """POST takes the password as a JSON string, and DELETE signs out."""
    guesses = CapacityLimiter(1)  # Wrong guesses wait here, and hold none of the handlers' threads.

    async def respond(request: Request) -> Response:
        if request.method == "DELETE":
            return _with_cookie(request, "; Max-Age=0")
        given = await request.json() if await request.body() else ""
        try:
            await to_thread.run_sync(access.require_owner, given, request.headers, limiter=guesses)
        except EmphasisError as error:
            return refusal(HTTPStatus.FORBIDDEN, str(error))
        return _with_cookie(request, access.token)

    return Route("/sign-in", respond, methods=["POST", "DELETE"])


def _with_cookie(request: Request, value: str) -> Response:
    """A Space shows the page in a frame on another site, where only a partitioned cookie is kept.

    That takes HTTPS. Gradio drops the cookies of requests that another site's page makes.
    """
    is_secure = request.headers.get("origin", "").startswith("https:")
    reach = "SameSite=None; Secure; Partitioned" if is_secure else "SameSite=Strict"
    cookie = f"{OWNER_COOKIE}={value}; HttpOnly; {reach}"
    return Response(status_code=HTTPStatus.NO_CONTENT, headers={"Set-Cookie": cookie})
