"""How the tabs' events are sent, and how their errors reach the visitor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypedDict, TypeVar

import gradio as gr
from pydantic import BaseModel, ValidationError

from emphasis_app.web.markup import escape, notice, without_paths
from emphasis_app.web.services.failures import ServerError, explaining_system_errors
from emphasis_core.errors import EmphasisError, unreadable

Request = TypeVar("Request", bound=BaseModel)
Answer = dict[str, Any]


class _EventOptions(TypedDict, total=False):
    api_visibility: Any
    show_progress: Any
    queue: bool
    trigger_mode: Any


PRIVATE: _EventOptions = {"api_visibility": "private"}
QUIET: _EventOptions = {**PRIVATE, "show_progress": "hidden"}
# A direct request saves the queue's polling, and `always_last` lets the last keystroke win.
LIVE: _EventOptions = {**QUIET, "queue": False, "trigger_mode": "always_last"}

_QUEUE_REST_SECONDS = 0.05


def rest_when_idle(page: gr.Blocks) -> None:
    """Gradio looks at its queue every millisecond, so an idle server would never rest.

    This is its own pace on Windows. No keystroke goes through the queue.
    """
    page._queue.sleep_when_free = _QUEUE_REST_SECONDS
    page._queue.progress_update_sleep_when_free = _QUEUE_REST_SECONDS


@contextmanager
def errors_as_toasts() -> Iterator[None]:
    try:
        with explaining_system_errors():
            yield
    except EmphasisError as error:
        raise gr.Error(escape(without_paths(str(error))), print_exception=False) from None


def refused(error: EmphasisError) -> Answer:
    problem = without_paths(str(error))
    status = {"status": error.status} if isinstance(error, ServerError) else {}
    return {"problem": problem, "html": notice(problem, problem=True), **status}


def server_function(
    function: Callable[[Request, str | None], Answer], request_type: type[Request]
) -> Callable[[Any], Answer]:
    """Make a function that a component's script can call with a request and a key.

    A refusal comes back as `problem`, and as markup in `html`. The server's own failure also has
    a `status`.
    """

    def call(arguments: Any) -> Answer:
        try:
            request, key = arguments
            with explaining_system_errors():
                return function(request_type.model_validate(request), key)
        except EmphasisError as error:
            return refused(error)
        except ValidationError as error:
            problem = f"The server cannot use this: {unreadable(error)}. Set it again."
        except (ValueError, TypeError, LookupError):
            problem = "The request cannot be read. Reload the page."
        return refused(EmphasisError(problem))

    call.__name__ = function.__name__
    return call
