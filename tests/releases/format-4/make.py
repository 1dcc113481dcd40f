"""Wrote the folders beside it: those of format 2, span models, and a fusion in four bits.

Run it as that script says, from a checkout of the commit that added it.
"""

import json
import runpy
import shutil
from pathlib import Path

made = runpy.run_path(str(Path(__file__).parents[1] / "format-2" / "make.py"))

from emphasis_core import Emphasizer
from training.recipes.loading import parse_recipe

out, scores, data = made["OUT"], made["scores"], made["data"]
span_member = made["TUNED"] | {"epochs": 2, "head": {"hidden_size": 16}}
spans = {"system": "spans", "folds": 2, "stop_after_fold": 1, "members": [span_member]}
rounded = made["BACKBONE"] | {"int4_backbone": True, "head": made["PLAIN_HEAD"]}
recipes = {
    "span-member": parse_recipe(spans, "spans"),
    "span-graph": parse_recipe(spans | {"export": "onnx"}, "spans"),
    "fused-graphs": made["recipe"](export="onnx", members=[rounded]),
}
for name, recipe in recipes.items():
    model = made["train"](made["Run"].open(made["SCRATCH"] / name, recipe, data, print))
    documents = Emphasizer.load(shutil.copytree(model, out / name)).pipe(made["TEXTS"])
    scores[name] = {d.text: [round(w.score, 7) for w in d.words] for d in documents}
(out / "scores.json").write_text(json.dumps(scores, ensure_ascii=False) + "\n", "utf-8")
