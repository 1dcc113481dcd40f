"""The Compare tab's cost against one bare pass through each backbone, and its peak memory."""

from typing import cast

import torch

from benchmarks.measuring import median_ms, peak_gb, texts
from emphasis_app.web.comparison import compare, members_by_backbone
from emphasis_app.web.shelf import Shelf
from emphasis_core.models.checkpoints import fetch
from emphasis_core.models.member import Member
from emphasis_core.text.splitting import split_text


def main() -> None:
    shelf = Shelf()
    for entry in map(shelf.entry, ("distfuse", "two-stage")):
        for checkpoint in entry.backbones:
            fetch(checkpoint.name, checkpoint.revision)
        for part in entry.members or (entry,):
            shelf.model(part).predict([split_text("Warm up")[0].passage])
    shelf.emphasizer("fast")("Warm up")
    ensemble = shelf.entry("distfuse")
    groups = members_by_backbone(ensemble)
    backbones = {cast(Member, shelf.model(member)).backbone for member in ensemble.members}

    @torch.inference_mode()
    def bare(text: str) -> None:
        for backbone in backbones:
            backbone.model(**backbone.tokenizer(text, return_tensors="pt").to(backbone.device))

    def comparison(text: str) -> None:
        list(compare(shelf, text, split_text(text)[0], ensemble, list(groups)))

    floor, ours = (median_ms(work, texts(40)) for work in (bare, comparison))
    print(f"One bare pass through each of {len(backbones)} backbones: {floor:.0f} ms")
    print(f"A comparison of {len(ensemble.members)} members: {ours:.0f} ms, {ours / floor:.2f}×")
    print(f"Peak memory with every shipped model loaded: {peak_gb():.2f} GB")


if __name__ == "__main__":
    main()
