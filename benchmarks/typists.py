"""Twenty clients type for a minute on loopback, first alone and then beside a training job.

A client does what the page does: five keys a second, one heatmap request at a time with the
latest text, and after each heatmap a request for the poster and the exports.
"""

import asyncio
import os
import tempfile
import time
from contextlib import AsyncExitStack
from typing import Any

import httpx
import numpy as np

from benchmarks.measuring import EMPHASIS, served_app, texts
from training.data.sources import SAMPLE
from training.jobs import queue
from training.recipes.loading import load_recipe, parse_recipe
from training.recipes.recipe import merge
from training.runs.events import read_events

CLIENTS, SECONDS, KEYS_PER_SECOND = 20, 60, 5


class Typist:
    def __init__(self, client: httpx.AsyncClient, handlers: dict[str, int], text: str) -> None:
        self.client, self.handlers, self.text = client, handlers, text
        self.session = os.urandom(6).hex()
        self.latencies: list[float] = []
        self.errors: list[str] = []

    async def type(self, delay: float) -> None:
        await asyncio.sleep(delay)
        started, poster = time.perf_counter(), None
        while (elapsed := time.perf_counter() - started) < SECONDS:
            keys = int(elapsed * KEYS_PER_SECOND)
            await self._call(
                "show_heatmap",
                'class="heatmap',
                self.text[: 1 + keys % len(self.text)],
                "fast",
                0,
                None,
            )
            self.latencies.append(time.perf_counter() - started - elapsed)
            if poster is None or poster.done():
                poster = asyncio.create_task(
                    self._call("show_outputs", "<img", None, "editorial", "square")
                )
            await asyncio.sleep(started + (keys + 1) / KEYS_PER_SECOND - time.perf_counter())
        if poster:
            await poster

    async def _call(self, handler: str, expected: str, *data: Any) -> None:
        request = {"fn_index": self.handlers[handler], "data": data, "session_hash": self.session}
        try:
            answer = await self.client.post("/gradio_api/run/predict", json=request)
            if expected not in answer.raise_for_status().json()["data"][0]:
                self.errors.append(f"{handler}: {answer.text[:200]}")
        except httpx.HTTPError as error:
            self.errors.append(f"{handler}: {error!r}")


async def measure(address: str, label: str) -> float:
    dependencies = httpx.get(f"{address}/config", timeout=30).json()["dependencies"]
    handlers = {dependency["api_name"]: dependency["id"] for dependency in dependencies}
    # The server closes a connection after 5 idle seconds. A browser retries if it races with that;
    # httpx does not, so it gives connections up sooner.
    limits = httpx.Limits(keepalive_expiry=2)
    async with AsyncExitStack() as clients:
        typists = []
        for text in texts(CLIENTS):
            client = httpx.AsyncClient(base_url=address, timeout=30, limits=limits)
            typists.append(Typist(await clients.enter_async_context(client), handlers, text))
        await asyncio.gather(*(typist.type(n / CLIENTS) for n, typist in enumerate(typists)))
    latencies = [1000 * latency for typist in typists for latency in typist.latencies]
    median, tail = np.percentile(latencies, [50, 95])
    errors = [error for typist in typists for error in typist.errors]
    print(
        f"{label}: {len(latencies):,} heatmaps, {len(errors)} errors, median {median:.0f} ms, 95th "
        f"percentile {tail:.0f} ms"
    )
    for error in errors[:10]:
        print(error)
    return float(median)


def main() -> None:
    fields = load_recipe("minilm").model_dump(mode="json")
    fields["members"] = [merge(fields["members"][0], {"epochs": 1000})]
    with tempfile.TemporaryDirectory() as home:
        os.environ["EMPHASIS_HOME"] = home
        with served_app() as address:
            alone = asyncio.run(measure(address, "No job"))
            job = queue.submit("load", parse_recipe(fields, "load"), SAMPLE, EMPHASIS)
            try:
                while job.process and not any(event.epoch for event in read_events(job.folder)):
                    time.sleep(1)
                beside = asyncio.run(measure(address, "With a job"))
                print(f"The job is {job.state}, and makes the median {beside / alone:.2f}× as long")
            finally:
                queue.stop(job)


if __name__ == "__main__":
    main()
