"""One client types a quote while another sends the costliest inputs that the limits allow."""

import asyncio
import os
import tempfile
from collections.abc import Awaitable, Callable
from itertools import count

import numpy as np
import psutil

from benchmarks.heavy_visitors import HeavyVisitor
from benchmarks.measuring import served_app, texts
from benchmarks.scaling import FILE_SHAPES, TEXT_SHAPES
from benchmarks.typists import Typist, heatmap_component, new_client
from emphasis_core.text.splitting import MAX_CHARACTERS
from training.packaging.card import markdown_table

SECONDS, ROUNDS = 6, 3
TEXTS = ("line breaks", "combining marks", "prose", "'😀' repeated")
FILES = {"wide-row.csv": 15_000, "stray-cell.xlsx": 4000, "empty-cues.srt": 4000}

Send = Callable[[Typist, int], Awaitable[None]]


def _edit(shape: str, pins: int = 0) -> Send:
    """Each edit is a new text. With pins, it is also rewritten from its start."""
    text = TEXT_SHAPES[shape](MAX_CHARACTERS)

    async def send(sender: Typist, turn: int) -> None:
        edited = text[turn * 7 :] if pins else text[: -1 - turn] + "b"
        pinned = [{"start": start, "word": "the", "on": True} for start in range(pins)]
        await sender.call("heatmap", "passages", edited, pins=pinned)
        await sender.call("outputs", "poster", edited, pins=pinned)

    return send


def _upload(address: str, name: str) -> Send:
    visitor, content = HeavyVisitor(address), FILE_SHAPES[name](FILES[name])

    async def send(_sender: Typist, _turn: int) -> None:
        await asyncio.to_thread(visitor.preview, name, content)

    return send


async def beside(address: str, send: Send, turns: "count[int]") -> float:
    """The 95th percentile of the typist's keystrokes, in milliseconds."""
    component = heatmap_component(address)
    async with new_client(address) as first, new_client(address) as second:
        typist = Typist(first, component, "typist", texts(1)[0])
        sender = Typist(second, component, "sender", "")
        typing = asyncio.create_task(typist.type(0, SECONDS))
        while not typing.done():
            await send(sender, next(turns))
    if errors := typist.errors + sender.errors:
        raise RuntimeError(errors[0])
    return 1000 * float(np.percentile(typist.latencies, 95))


def main() -> None:
    with tempfile.TemporaryDirectory() as uploads:
        os.environ["GRADIO_TEMP_DIR"] = uploads
        with served_app() as address:
            senders = {shape: _edit(shape) for shape in TEXTS}
            senders["1,000 pins in a rewrite"] = _edit("prose", pins=1000)
            senders |= {name: _upload(address, name) for name in FILES}
            (server,) = psutil.Process().children()
            tails: dict[str, list[float]] = {name: [] for name in senders}
            turns, memory = count(), []
            for _ in range(ROUNDS):
                for name, send in senders.items():
                    tails[name].append(asyncio.run(beside(address, send, turns)))
                memory.append(f"{server.memory_info().rss / 1e6:.0f} MB")
    rows = ([name, f"{max(own):.0f} ms"] for name, own in tails.items())
    print(markdown_table(["The other client sends", "95th percentile, worst round"], rows))
    print(f"The server's memory after each round: {', '.join(memory)}")


if __name__ == "__main__":
    main()
