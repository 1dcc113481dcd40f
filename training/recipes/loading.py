"""Recipes from presets and from users' TOML files."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.files import read_text
from emphasis_core.locations import ASSETS
from training.recipes.recipe import Recipe, merge

PRESETS = ASSETS / "presets"


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load_recipe(preset_or_path: str | Path) -> Recipe:
    return parse_recipe(read_fields(preset_or_path), Path(preset_or_path).name)


def read_fields(preset_or_path: str | Path) -> dict[str, Any]:
    """With those of the preset that the recipe `extends` beneath its own."""
    is_preset = str(preset_or_path) in preset_names()
    path = PRESETS / f"{preset_or_path}.toml" if is_preset else Path(preset_or_path)
    if not path.is_file():
        raise EmphasisError(
            f"{preset_or_path} is neither a preset nor a file. "
            f"Use a TOML file or one of {', '.join(preset_names())}."
        )
    try:
        fields = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise EmphasisError(
            f"{path.name} is not valid TOML: {error}. Correct that line."
        ) from error
    if (base := fields.pop("extends", None)) is None:
        return fields
    if base not in preset_names():
        raise EmphasisError(
            f"{path.name} extends {base}, which is no preset. "
            f"Use one of {', '.join(preset_names())}."
        )
    return dict(merge(read_fields(base), fields))


def parse_recipe(fields: Mapping[str, Any], source: str) -> Recipe:
    try:
        return Recipe.model_validate(fields)
    except ValueError as error:
        raise EmphasisError(
            f"{source}: {brief(error)}. Correct the setting; docs/training.md lists them all."
        ) from error
