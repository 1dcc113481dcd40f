"""The visitor whom a handler is working for: are they the owner, and are they still there?"""

from typing import Any

from gradio.context import LocalContext


def working_for(request: Any) -> None:
    """In a route of our own. Gradio does the same for its handlers."""
    LocalContext.request.set(request)


def is_owner() -> bool:
    """Outside a request, as while the page is built for everyone, nobody is."""
    request = LocalContext.request.get(None)
    return getattr(getattr(request, "state", None), "is_owner", False)


async def has_left() -> bool:
    """A queued event outlives its own request, so the queue is asked. Else the connection tells."""
    blocks, request = LocalContext.blocks.get(None), LocalContext.request.get(None)
    if blocks and (event_id := LocalContext.event_id.get(None)):
        event = blocks._queue.event_ids_to_events.get(event_id)
        return event is None or not event.alive
    return request is not None and bool(await request.is_disconnected())
