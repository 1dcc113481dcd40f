"""Wrote the folders beside it. It needs the code of the commit that added it.

From a checkout of that commit: `PYTHONPATH=. python PATH/TO/make.py FOLDER`.
"""

import json
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

OUT = Path(sys.argv[1])
SCRATCH = Path(tempfile.mkdtemp())
os.environ |= {
    "HF_HUB_CACHE": str(Path(__file__).parents[1] / "format-1" / "hub"),
    "HF_HUB_OFFLINE": "1",
}
os.environ |= {"EMPHASIS_HOME": str(SCRATCH), "EMPHASIS_FLOAT32": "1", "OMP_NUM_THREADS": "1"}

from emphasis_core import Emphasizer
from tests.support.making import recipe
from training.data.sources import SAMPLE, read_data
from training.pipeline import train
from training.runs.run import Run

TEXTS = ["Don’t wait for the weather.", "Small habits build tall houses, at $5 a day"]
# Releases may find the words of these lines, and read their stars, in other ways.
AWKWARD = ["Stay❤️**strong** and/or rest", "**今日は**良い天気", "Save **50%**today", "No bold"]
BACKBONE = {"backbone": "team/tiny", "revision": "a" * 40}
PLAIN_HEAD = {"tag_size": 0, "character_size": 0}
TUNED = {**BACKBONE, "tuning": "lora", "frozen_epochs": 0, "backbone_lr": 0.01}
SEARCH = {"trials": 2, "keep": 2, "ranges": {"head_lr": [0.003, 0.03]}}
RECIPES = {
    "finished": recipe(members=[BACKBONE | {"head": PLAIN_HEAD}], search=SEARCH),
    "member": recipe(
        system="member",
        members=[TUNED | {"uncased": True}],
        precision="int8",
        languages=["en", "de"],
    ),
    "onnx": recipe(
        system="member",
        export="onnx",
        serve="refit",
        passages="sentence",
        members=[TUNED | {"head": PLAIN_HEAD | {"output": "sigmoid", "line_place": True}}],
    ),
    "two-stage": recipe(
        system="two-stage", two_stage=BACKBONE | {"ranker": {"hidden_sizes": [8, 4]}}
    ),
}


def stop_in_second_trial(event):
    if (event.kind, event.trial, event.fold) == ("epoch", 2, 2):
        raise KeyboardInterrupt


lines = [*SAMPLE.read_text("utf-8").splitlines()[:30], *AWKWARD]
(OUT / "texts.txt").write_text("\n".join(lines) + "\n", "utf-8")
(OUT / "recipe.toml").write_text(RECIPES["finished"].to_toml())
data, scores = read_data(OUT / "texts.txt", OUT / "texts.txt"), {}
for name, each in RECIPES.items():
    model = train(Run.open(SCRATCH / name, each, data, print))
    shutil.copytree(model.parent if name == "finished" else model, OUT / name)
    documents = Emphasizer.load(OUT / name).pipe(TEXTS)
    scores[name] = {d.text: [round(word.score, 7) for word in d.words] for d in documents}
with suppress(KeyboardInterrupt):
    train(Run.open(OUT / "half-finished", RECIPES["finished"], data, stop_in_second_trial))
for locks in OUT.glob("*/locks"):
    shutil.rmtree(locks)
(OUT / "scores.json").write_text(json.dumps(scores, ensure_ascii=False) + "\n", "utf-8")
