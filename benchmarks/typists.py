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
    def __init__(self, client: httpx.AsyncClient, component: int, name: str, text: str) -> None:
        self.client, self.component, self.name, self.text = client, component, name, text
        self.latencies: list[float] = []
        self.errors: list[str] = []

    async def type(self, delay: float, seconds: float = SECONDS) -> None:
        await asyncio.sleep(delay)
        started, poster = time.perf_counter(), None
        while (elapsed := time.perf_counter() - started) < seconds:
            keys = int(elapsed * KEYS_PER_SECOND)
            text = self.text[: 1 + keys % len(self.text)]
            await self.call("heatmap", "passages", text)
            self.latencies.append(time.perf_counter() - started - elapsed)
            if poster is None or poster.done():
                poster = asyncio.create_task(self.call("outputs", "poster", text))
            await asyncio.sleep(started + (keys + 1) / KEYS_PER_SECOND - time.perf_counter())
        if poster:
            await poster

    async def call(self, function: str, expected: str, text: str, **draft: Any) -> None:
        request = {
            "component_id": self.component,
            "fn_name": function,
            "data": [{"text": text, **draft}, None],
            "session_hash": self.name,
        }
        try:
            answer = await self.client.post("/gradio_api/component_server", json=request)
            if expected not in answer.raise_for_status().json():
                self.errors.append(f"{function}: {answer.text[:200]}")
        except httpx.HTTPError as error:
            self.errors.append(f"{function}: {error!r}")


def heatmap_component(address: str) -> int:
    components = httpx.get(f"{address}/config", timeout=30).json()["components"]
    return int(next(c["id"] for c in components if c["props"].get("elem_id") == "heatmap"))


def new_client(address: str) -> httpx.AsyncClient:
    # The server closes a connection after 5 idle seconds. A browser retries if it races with that;
    # httpx does not, so it gives connections up sooner.
    return httpx.AsyncClient(base_url=address, timeout=60, limits=httpx.Limits(keepalive_expiry=2))


async def measure(address: str, label: str) -> float:
    component = heatmap_component(address)
    async with AsyncExitStack() as clients:
        typists = [
            Typist(await clients.enter_async_context(new_client(address)), component, str(n), text)
            for n, text in enumerate(texts(CLIENTS))
        ]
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
