"""One table: our models and a bare roberta-base pass, each in a process of its own."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import psutil

from benchmarks.measuring import median_ms, peak_gb, texts

Many = Callable[[Sequence[str]], Any]

# Each system, and how many texts to time it on in batch.
SYSTEMS = {
    "fast": 1024,
    "distfuse-small": 256,
    "distfuse": 64,
    "two-stage": 64,
    "roberta-base": 128,
}
# Single texts and batches take turns, so that a slow spell of the machine falls on both.
ROUNDS = 3


def _open(name: str) -> Many:
    if name == "roberta-base":
        import torch

        from emphasis_core.networks.backbone import Backbone
        from emphasis_core.networks.batching import in_batches

        bare = Backbone("FacebookAI/roberta-base")

        @torch.inference_mode()
        def read(batch: list[str]) -> Any:
            return bare.model(**bare.tokenizer(batch, padding=True, return_tensors="pt"))[0]

        return lambda batch: in_batches(batch, lambda indices: read([batch[i] for i in indices]))
    from emphasis_core import Emphasizer

    emphasizer = Emphasizer.load(name)
    return lambda batch: list(emphasizer.pipe(batch))


def measure(name: str) -> dict[str, Any]:
    born = psutil.Process().create_time()
    run = _open(name)
    run(["Start before you're ready."])
    start_up = time.time() - born
    singles, rates, inputs = [], [], texts(ROUNDS * SYSTEMS[name])
    for batch in (inputs[turn::ROUNDS] for turn in range(ROUNDS)):
        singles.append(median_ms(lambda text: run([text]), batch[: len(batch) // 6]))
        started = time.perf_counter()
        run(batch)
        rates.append(len(batch) / (time.perf_counter() - started))
    return {
        "single": statistics.median(singles),
        "rate": statistics.median(rates),
        "memory": peak_gb(),
        "start": start_up,
    }


def main() -> None:
    from training.packaging.card import markdown_table

    command = [sys.executable, "-m", "benchmarks.speed"]
    results = {name: json.loads(subprocess.check_output([*command, name])) for name in SYSTEMS}
    rows = (
        [
            name,
            f"{r['single']:.1f} ms ({r['single'] / results['roberta-base']['single']:.2f}×)",
            f"{r['rate']:.0f}",
            f"{r['memory']:.2f} GB",
            f"{r['start']:.1f} s",
        ]
        for name, r in results.items()
    )
    header = ["System", "One text", "Texts a second in batch", "Memory", "Start-up"]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(sys.argv[1])))
    else:
        main()
