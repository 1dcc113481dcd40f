"""Write one member's folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from emphasis_core.locations import ASSETS
from emphasis_core.models.checkpoints import describe
from emphasis_core.models.configs import WEIGHTS_FILE, MemberConfig, write_config
from emphasis_core.models.settings import Precision, SpanSettings
from emphasis_core.networks.tagger import BUILT_IN, TAGGER_FILE
from emphasis_core.networks.weights import Weights, join_folds, save_weights
from training.recipes.parts import MemberRecipe


def write_member(
    folder: Path,
    recipe: MemberRecipe,
    folds: Sequence[Weights],
    tagger: str,
    precision: Precision,
    spans: SpanSettings | None = None,
) -> MemberConfig:
    config = MemberConfig(
        backbone=describe(recipe.backbone, recipe.revision),
        reading=recipe.reading,
        head=recipe.head,
        tuning=recipe.tuning,
        lora_scale=recipe.lora_scale,
        int8_backbone=recipe.reads_int8,
        uncased=recipe.uncased,
        calibrated=recipe.learns_strengths,
        tagger=tagger if recipe.head.tag_size else None,
        spans=spans,
    )
    folder.mkdir(parents=True, exist_ok=True)
    save_weights(folder / WEIGHTS_FILE, join_folds(folds), precision)
    if config.tagger == BUILT_IN:  # A copy, so that a later tagger cannot change this member.
        shutil.copyfile(ASSETS / TAGGER_FILE, folder / TAGGER_FILE)
    write_config(folder, config)
    return config
