"""Let an earlier release's run carry on, with the recipe and the examples that it had."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from emphasis_core.files import write_whole
from emphasis_core.models.configs import FORMAT_VERSION
from emphasis_core.models.protocol import estimate_strengths, normalize
from training.data.bold import read_bold_texts
from training.data.example import Example, fingerprint
from training.data.sources import Data, is_corpus_file, read_corpora, read_data
from training.migrations.format_1 import read_bold_lines_as_format_1
from training.migrations.format_2 import split_as_format_2
from training.migrations.recipes import upgrade_recipe
from training.recipes.loading import load_recipe, parse_recipe, preset_names, read_fields
from training.recipes.recipe import Recipe

RUN_FILE = "run.json"
_BUSINESS = Path(__file__).with_name("business.txt")


def upgrade_record(fields: dict[str, Any]) -> dict[str, Any]:
    """The file itself stays as it is, because its digest names the run's studies."""
    if fields["format_version"] == FORMAT_VERSION:
        return fields
    upgraded = {"recipe": upgrade_recipe(fields["recipe"])}
    return fields | upgraded | {"always_by_match": fields["format_version"] == 1}


def recipe_for(folder: Path, preset_or_path: str | Path) -> Recipe:
    """Presets change between releases, so an earlier release's run keeps its own copy of one."""
    earlier, is_preset = _earlier_record(folder), str(preset_or_path) in preset_names()
    if is_preset:
        return parse_recipe(earlier["recipe"], RUN_FILE) if earlier else load_recipe(preset_or_path)
    is_stored = bool(earlier) or Path(preset_or_path).parent == folder
    fields = upgrade_recipe(read_fields(preset_or_path), only_if_off=not is_stored)
    return parse_recipe(fields, Path(preset_or_path).name)


def data_for(folder: Path, recipe: Recipe, file: Path | None, dev: Path | None) -> Data:
    """The user's `file`, or else the recipe's corpora."""
    earlier = _earlier_record(folder)
    if not file:
        has_business = earlier and "business" in recipe.corpora
        return _with_business(recipe, dev) if has_business else read_corpora(recipe.corpora, dev)
    data = read_data(file, dev, recipe.passage_kind)
    if not earlier or earlier["data"] == fingerprint(data.train) or is_corpus_file(file):
        return data
    if earlier["format_version"] == 1:
        return replace(data, train=read_bold_lines_as_format_1(file))
    return replace(data, train=read_bold_texts(file, split_as_format_2)[0])


def upgrade_scores(folder: Path, examples: Sequence[Example]) -> None:
    """Format 1 stored each text's shares. Converting them twice changes nothing."""
    earlier = _earlier_record(folder)
    if not earlier or earlier["format_version"] > 1 or (folder / "model").exists():
        return
    for path in folder.glob("trials/*/*/fold-*.scores.safetensors"):
        stored = load(path.read_bytes())
        ends = np.cumsum([len(examples[text].tokens) for text in stored["texts"]])[:-1]
        strengths = [estimate_strengths(normalize(own)) for own in np.split(stored["scores"], ends)]
        write_whole(path, save(stored | {"scores": np.concatenate(strengths)}))


def _earlier_record(folder: Path) -> dict[str, Any] | None:
    """Whoever reads the record in full says what is wrong with a damaged one."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads((folder / RUN_FILE).read_bytes())
        return upgrade_record(fields) if fields["format_version"] < FORMAT_VERSION else None
    return None


@dataclass(frozen=True)
class _BusinessLine(Example):
    @cached_property
    def shares(self) -> np.ndarray:
        """Its one labeller stood for 60% of a crowd."""
        return 0.6 * super().shares


def _with_business(recipe: Recipe, dev: Path | None) -> Data:
    """Format 3 had a third corpus, of bullets and notices."""
    data = read_corpora(filter("business".__ne__, recipe.corpora), dev)
    lines = read_bold_texts(_BUSINESS)[0]
    business = [_BusinessLine(e.ids, e.tokens, e.labels, corpus="business") for e in lines]
    order = list(recipe.corpora)
    train = sorted([*data.train, *business], key=lambda example: order.index(example.corpus))
    credit = "business bullets and notices, model-written and model-labelled"
    return replace(data, train=train, credit="; ".join(filter(None, (data.credit, credit))))
