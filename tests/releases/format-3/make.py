"""Wrote the folders beside it: those of format 2, span models, and a run with retired settings.

Run it as that script says, from a checkout of d371680.
"""

import json
import runpy
import shutil
from contextlib import suppress
from pathlib import Path

made = runpy.run_path(str(Path(__file__).parents[1] / "format-2" / "make.py"))

import pytest

from emphasis_core import Emphasizer
from tests.support.spans import tiny_span_run
from training.data.sources import read_corpora
from training.spans.shipping import ship

out, scores = made["OUT"], made["scores"]
run = tiny_span_run(made["SCRATCH"], pytest.MonkeyPatch(), *made["BACKBONE"].values())
for stage in run.recipe.stages:
    run.train(stage, print)
for model in run.recipe.models:
    ship(run, model, out / f"span-{model}")
    documents = Emphasizer.load(out / f"span-{model}").pipe(made["TEXTS"])
    scores[f"span-{model}"] = {d.text: [round(w.score, 7) for w in d.words] for d in documents}
(out / "scores.json").write_text(json.dumps(scores, ensure_ascii=False) + "\n", "utf-8")


def stop_in_second_fold(event):
    if event.fold == 2:
        raise KeyboardInterrupt


retired = {"label_weight": 1, "averaged_epochs": 2, "layer_decay": 0.5}
head = made["PLAIN_HEAD"] | {"line_place": True}
recipe = made["recipe"](
    system="member", corpora=["business"], members=[made["TUNED"] | retired | {"head": head}]
)
folder = out / "retired-settings"
with suppress(KeyboardInterrupt):
    made["train"](made["Run"].open(folder, recipe, read_corpora(["business"]), stop_in_second_fold))
(folder / "recipe.toml").write_text(recipe.to_toml())
shutil.rmtree(folder / "locks")
