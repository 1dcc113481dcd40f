"""One table: our models, a bare roberta-base pass and KeyBERT, each in a process of its own."""

import importlib.util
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
SYSTEMS = {"fast": 1024, "distfuse-small": 256, "distfuse": 64, "two-stage": 64}
SYSTEMS |= {"roberta-base": 128, "KeyBERT": 256}
# Single texts and batches take turns, so that a slow spell of the machine falls on both.
ROUNDS = 3


def _open(name: str) -> Many:
    if name == "KeyBERT":
        from keybert import KeyBERT

        keywords = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
        return lambda batch: keywords.extract_keywords(list(batch), top_n=100)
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


def _dev_score(name: str, run: Many) -> str:
    import numpy as np

    from emphasis_core.models.catalog import find_model
    from emphasis_core.models.configs import read_config
    from training.data.corpus import read_corpus
    from training.data.shared_tasks import QUOTES
    from training.evaluation.metric import Matches

    if name not in ("KeyBERT", "roberta-base"):
        return f"{read_config(find_model(name)).dev_score:.1f}"
    if name == "roberta-base" or not QUOTES.is_at_hand:
        return ""
    dev = read_corpus(QUOTES.file("dev.txt"))
    found = map(dict, run([example.passage.text for example in dev]))
    scores = [
        np.array([s.get(t.lower(), -1) for t in e.passage.tokens])
        for e, s in zip(dev, found, strict=True)
    ]
    return f"{Matches.of([example.shares for example in dev], scores).mean:.1f}"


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
        "dev": _dev_score(name, run),
    }


def main() -> None:
    from training.packaging.card import markdown_table

    names = [name for name in SYSTEMS if name != "KeyBERT" or importlib.util.find_spec("keybert")]
    command = [sys.executable, "-m", "benchmarks.speed"]
    results = {name: json.loads(subprocess.check_output([*command, name])) for name in names}
    rows = (
        [
            name,
            r["dev"],
            f"{r['single']:.1f} ms ({r['single'] / results['roberta-base']['single']:.2f}×)",
            f"{r['rate']:.0f}",
            f"{r['memory']:.2f} GB",
            f"{r['start']:.1f} s",
        ]
        for name, r in results.items()
    )
    header = ["System", "Dev", "One text", "Texts a second in batch", "Memory", "Start-up"]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(sys.argv[1])))
    else:
        main()
