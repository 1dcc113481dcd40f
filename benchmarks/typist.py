"""A client that does what the page does as someone types.

Five keys a second, one heatmap request at a time with the latest text, and after each heatmap a
request for the poster and the exports.
"""

import asyncio
import time

import httpx

KEYS_PER_SECOND = 5


class Typist:
    def __init__(self, client: httpx.AsyncClient, component: int) -> None:
        self.client, self.component, self.text = client, component, ""
        self.latencies: list[float] = []
        self.errors: list[str] = []

    async def type(self, seconds: float) -> None:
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

    async def call(self, function: str, expected: str, text: str) -> None:
        request = {
            "component_id": self.component,
            "fn_name": function,
            "data": [{"text": text}, None],
            "session_hash": "typist",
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
