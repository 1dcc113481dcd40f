"""What the benchmarks share: texts, timers and a served app."""

import os
import random
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import httpx

from training.data.sources import SAMPLE, read_data

if TYPE_CHECKING:
    from playwright.sync_api import Page

EMPHASIS = [sys.executable, "-m", "emphasis_app.cli"]


def texts(count: int) -> list[str]:
    """Pairs of the sample's sentences: about 14 tokens each, a little over the corpus's 12."""
    sentences = [example.passage.text for example in read_data(SAMPLE).train]
    draws = random.Random(0)
    return [" ".join(draws.sample(sentences, 2)) for _ in range(count)]


def median_ms(work: Callable[[str], object], inputs: Sequence[str]) -> float:
    work(inputs[0])
    return 1000 * statistics.median(seconds(work, text) for text in inputs)


def seconds(work: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    work(text)
    return time.perf_counter() - started


def peak_gb(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


@contextmanager
def served_app() -> Iterator[str]:
    """Yields the address. The server is this process's only child."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*EMPHASIS, "serve", "--port", str(port)], env=os.environ) as app:
        try:
            for _ in range(240):
                with suppress(httpx.TransportError):
                    httpx.get(f"{address}/config", timeout=30)
                    break
                time.sleep(0.5)
            yield address
        finally:
            app.kill()


@contextmanager
def chromium_page(address: str) -> Iterator["Page"]:
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("There is no chromium on PATH. Install it and run this again.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(address)
        yield page
