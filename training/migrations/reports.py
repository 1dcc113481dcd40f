"""Bring a report.json of formats 1 to 3, which has no version of its own, to today's form."""

from pathlib import Path
from typing import Any

import numpy as np

from emphasis_core.models.configs import read_config
from emphasis_core.models.protocol import estimate_strengths
from training.migrations.recipes import upgrade_recipe
from training.recipes.caveats import held_out_caveats
from training.recipes.recipe import Recipe

_PHRASE_FIGURES = {
    "usable": "Usable",
    "f1": "F1",
    "roles": "Roles right",
    "agreed_usable": "Usable, between two markings",
    "agreed_f1": "F1, between two markings",
}


def upgrade_report(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    if "format_version" in fields:
        return fields
    version, fields = read_config(folder).format_version, dict(fields)
    fields["recipe"] = upgrade_recipe(fields["recipe"])
    if version == 1:  # Its predictions are shares.
        shares = (np.array(text, np.float32) for text in fields.get("dev_predictions", ()))
        fields["dev_predictions"] = [estimate_strengths(text).tolist() for text in shares]
    if "caveats" not in fields:
        recipe = Recipe.model_validate(fields["recipe"])
        fields["caveats"] = {"held_out": " ".join(held_out_caveats(recipe))}
    fields["caveats"]["phrases"] = fields["caveats"].pop("message", "")
    fields["phrases"] = list(map(_phrase_result, fields.pop("message", ())))
    corpora = {result["corpus"].split(",")[0] for result in fields.get("corpora", ())}
    if fields.get("verdict") and corpora & {"quotes", "slides"}:  # `fast` trained on these.
        others = [each for each in fields["verdict"]["contestants"] if each["name"] != "fast"]
        fields["verdict"] |= {"contestants": others, "gain_over_shipped": None}
    return fields


def _phrase_result(old: dict[str, Any]) -> dict[str, Any]:
    figures = {name: old[key] for key, name in _PHRASE_FIGURES.items()}
    return {"corpus": old["kind"], "texts": old["texts"], "figures": figures}
