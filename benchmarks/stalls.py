"""One client types while another does heavy work. Then the work is repeated, to see what grows.

The heavy visitor is a process of its own, so that its own work delays no typist's clock.
"""

import argparse
import asyncio
import multiprocessing
import os
import statistics
import sys
import tempfile
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.heavy_visitors import HeavyVisitor
from benchmarks.measuring import served_app, texts
from benchmarks.typist import Typist, heatmap_component, new_client
from training.packaging.card import markdown_table

ACTIONS = {
    "Downloads a 4096 × 4096 poster with a photo": HeavyVisitor.download_poster,
    "Uploads a 5 kB workbook with a merged column": HeavyVisitor.upload_workbook,
    "Reruns a 43 MB deck in another colour": HeavyVisitor.rerun_deck,
    "Sends a 40 MB kit, then a body of 200 MB": HeavyVisitor.send_kit,
}
IDLE_SECONDS = 10


def act(address: str, name: str, turn: int) -> None:
    ACTIONS[name](HeavyVisitor(address), turn)


async def keystrokes(address: str, work: Future[None] | None) -> list[float]:
    """The typist's waits in milliseconds, for as long as the work lasts."""
    async with new_client(address) as client:
        typist = Typist(client, heatmap_component(address))
        for text in texts(10_000):
            typist.text = text
            await typist.type(2 if work else IDLE_SECONDS)
            if not work or work.done():
                break
    if work:
        work.result()
    if typist.errors:
        raise RuntimeError(typist.errors[0])
    return [1000 * latency for latency in typist.latencies]


def footprint(server: psutil.Process, folder: Path) -> list[str]:
    """In MB: the server's memory, its workers', and all in its temporary folder."""
    workers = 0
    for worker in server.children():
        with suppress(psutil.NoSuchProcess):
            workers += worker.memory_info().rss
    disk = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return [f"{size / 1e6:.0f}" for size in (server.memory_info().rss, workers, disk)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    waits: dict[str, list[float]] = {name: [] for name in ACTIONS}
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TMPDIR": folder, "GRADIO_TEMP_DIR": folder}
        with served_app() as address:
            (server,) = psutil.Process().children()
            idle = statistics.median(asyncio.run(keystrokes(address, None)))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as visitor:
                for turn in range(1, rounds + 1):
                    for name in ACTIONS:
                        work = visitor.submit(act, address, name, turn)
                        waits[name] += asyncio.run(keystrokes(address, work))
                    sizes.append([str(turn), *footprint(server, Path(folder))])
                    longest = (f"{max(own) / idle:.1f}×" for own in waits.values())
                    print("So far:", *sizes[-1], f"{idle:.1f} ms", *longest, file=sys.stderr)
    print(f"Alone, a keystroke's median wait is {idle:.1f} ms.\n")
    rows = (
        [name, f"{len(own):,}", f"{statistics.median(own) / idle:.1f}×", f"{max(own) / idle:.1f}×"]
        for name, own in waits.items()
    )
    print(markdown_table(["The other client", "Keystrokes", "Median wait", "Longest wait"], rows))
    print()
    print(markdown_table(["Round", "Server, MB", "Workers, MB", "Disk, MB"], sizes))


if __name__ == "__main__":
    main()
