"""Failures that are the server's and not the input's, each with its HTTP status."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.files import NO_ROOM


class ServerError(EmphasisError):
    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.INTERNAL_SERVER_ERROR) -> None:
        super().__init__(message)
        self.status = status


class BusyError(ServerError):
    def __init__(self, message: str) -> None:
        super().__init__(message, HTTPStatus.TOO_MANY_REQUESTS)


@contextmanager
def explaining_system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            message = "The server's disk is full. Try again later, or tell its owner."
            raise ServerError(message, HTTPStatus.INSUFFICIENT_STORAGE) from None
        raise ServerError(f"The server failed: {brief(error)}. Try again later.") from None
