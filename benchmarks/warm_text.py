"""One warm text through each model, against a bare roberta-base pass.

They take short turns in one process, so that a slow spell of the machine falls on all.
"""

import statistics
from argparse import ArgumentParser

import torch

from benchmarks.measuring import median_ms, texts
from emphasis_core import Emphasizer
from emphasis_core.networks.backbone import Backbone

ROUNDS, TEXTS = 15, 7


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["fast", "prose"], metavar="MODEL")
    models = list(map(Emphasizer.load, parser.parse_args().models))
    bare = Backbone("FacebookAI/roberta-base")

    @torch.inference_mode()
    def bare_pass(text: str) -> None:
        bare.model(**bare.tokenizer(text, return_tensors="pt").to(bare.device))

    ratios: dict[str, list[float]] = {model.name: [] for model in models}
    for turn in range(ROUNDS):
        own = texts(ROUNDS * TEXTS)[turn::ROUNDS]
        floor = median_ms(bare_pass, own)
        for model in models:
            ratios[model.name].append(median_ms(model, own) / floor)
    for name, found in ratios.items():
        spread = f"{min(found):.2f}× to {max(found):.2f}× in {ROUNDS} rounds"
        print(f"{name}: {statistics.median(found):.2f}× the bare pass ({spread})")


if __name__ == "__main__":
    main()
